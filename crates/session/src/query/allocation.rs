//! What a Node's pods request, against what the Node has to give.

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
                    one.requested += amount(pod.get("spec"), "requests", one.resource)
                });
            }
        });
        all
    }
}

pub fn holds_resources(pod: Field) -> bool {
    !["Succeeded", "Failed"].contains(&pod.at("status.phase").text())
}

/// A pod's `requests` or `limits`, as the scheduler counts them: sidecars run beside all that starts after them,
/// and other init containers alone.
pub fn amount(spec: Field, side: &str, resource: &str) -> f64 {
    if resource == "pods" {
        return 1.0;
    }
    let stated =
        |holder: Field| quantity::parse(holder.get("resources").get(side).get(resource).text());
    let (mut sidecars, mut while_starting) = (0.0, 0.0_f64);
    for container in spec.get("initContainers").items() {
        let own = stated(container).unwrap_or(0.0);
        while_starting = while_starting.max(sidecars + own);
        if container.get("restartPolicy").text() == "Always" {
            sidecars += own;
        }
    }
    let running = sidecars
        + spec
            .get("containers")
            .items()
            .filter_map(stated)
            .sum::<f64>();
    stated(spec).unwrap_or(running.max(while_starting))
        + quantity::parse(spec.get("overhead").get(resource).text()).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use model::document::{Source, json};

    fn cpu_of(spec: Value) -> f64 {
        let (text, path) = (spec.to_string(), "pod.json".into());
        amount(
            Source::new(&path, &text, 1).field(&json::parse_without(&text, &[]).ok().unwrap()),
            "requests",
            "cpu",
        )
    }

    #[test]
    fn counts_init_containers_sidecars_and_overhead() {
        let asking = |cpu: u32| json!({"resources": {"requests": {"cpu": cpu}}});
        let sidecar = json!({"restartPolicy": "Always", "resources": {"requests": {"cpu": 1}}});
        assert_eq!(
            cpu_of(
                json!({"containers": [asking(2), asking(3), {}], "initContainers": [asking(4), sidecar]})
            ),
            6.0
        );
        assert_eq!(
            cpu_of(json!({"containers": [asking(2)], "initContainers": [sidecar, asking(4)]})),
            5.0
        );
        assert_eq!(
            cpu_of(
                json!({"containers": [asking(2)], "resources": {"requests": {"cpu": 3}}, "overhead": {"cpu": "250m"}})
            ),
            3.25
        );
    }
}
