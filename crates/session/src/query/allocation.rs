//! What a Node's pods request, against what the Node has to give.

use model::pod_amount;
use model::{document::Field, store::Stored, text::quantity};

use super::{listing::Row, objects::Objects};

pub struct Allocation {
    pub resource: &'static str,
    pub requested: f64,
    pub allocatable: f64,
}

const RESOURCES: [&str; 4] = ["cpu", "memory", "ephemeral-storage", "pods"];

impl Objects<'_, '_> {
    /// What the pods request of a Node. It is a lower bound if some namespaces were not collected.
    pub fn allocation<'r>(
        self,
        node: Stored,
        pods: impl Iterator<Item = &'r Row>,
    ) -> Vec<Allocation> {
        let mut all = Vec::new();
        self.read(&[node], &mut |_, node, _| {
            let allocatable = |resource: &str| {
                quantity::parse(node.at("status.allocatable").get(resource).text())
            };
            all.extend(RESOURCES.iter().filter_map(|&resource| {
                Some(Allocation {
                    resource,
                    requested: 0.0,
                    allocatable: allocatable(resource)?,
                })
            }));
        });
        let pods: Vec<Stored> = pods.filter_map(|pod| self.find(&pod.id)).collect();
        self.read(&pods, &mut |_, pod, _| {
            if holds_resources(pod) {
                all.iter_mut().for_each(|one| {
                    one.requested += pod_amount(pod.get("spec"), "requests", one.resource)
                });
            }
        });
        all
    }
}

pub fn holds_resources(pod: Field) -> bool {
    !["Succeeded", "Failed"].contains(&pod.at("status.phase").text())
}
