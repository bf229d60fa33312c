//! Pods and their containers.

use serde::{Deserialize, Serialize};

use super::{Conditions, Kind, KindRef, Meta, ObjectRef, Place, SourcedText, object::object};
use crate::text::time::Time;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pod {
    pub meta: Meta,
    pub node: Option<String>,
    /// The kind and name of its controller.
    pub owner: Option<(String, String)>,
    pub phase: SourcedText,
    /// The pod's own reason and message, as after an eviction.
    pub message: Option<SourcedText>,
    /// The security context constraint that admitted it.
    pub scc: Option<SourcedText>,
    pub conditions: Conditions,
    pub containers: Vec<Container>,
}

object!(Pod, |it| format!("{}/{}", it.meta.namespace(), it.meta.name));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Container {
    pub name: String,
    pub ready: bool,
    pub restarts: u32,
    pub restarts_place: Place,
    pub waiting: Option<Waiting>,
    /// How it last ended, now or in its previous run.
    pub exit: Option<Exit>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Waiting {
    pub reason: String,
    pub message: SourcedText,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exit {
    pub code: Option<i64>,
    pub reason: SourcedText,
    pub message: Option<SourcedText>,
    pub finished: super::When,
    pub started: Option<Time>,
    /// A panic or fatal line in the message.
    pub crash: Option<super::Crash>,
}

pub fn is_platform_namespace(namespace: &str) -> bool {
    namespace.starts_with("openshift-") || namespace.starts_with("kube-") || namespace == "assisted-installer"
}

impl Pod {
    pub(crate) fn id(&self) -> ObjectRef {
        ObjectRef::of(Kind::Pod, &self.meta)
    }

    /// Its Deployment or DaemonSet, or for a static pod its name without the Node's.
    pub fn workload(&self) -> &str {
        let name = self.meta.name.as_str();
        match &self.owner {
            Some((kind, owner)) if kind == "ReplicaSet" => owner.rsplit_once('-').map_or(owner, |(stem, _)| stem),
            Some((kind, owner)) if kind != "Node" && kind != "ConfigMap" => owner,
            _ => {
                let on_node = self.node.as_ref().and_then(|node| name.strip_suffix(node.as_str())?.strip_suffix('-'));
                on_node.unwrap_or_else(|| generated_from(name))
            }
        }
    }

    /// The same as an object, if the pod has a controller.
    pub(crate) fn workload_id(&self) -> Option<ObjectRef> {
        let kind = match self.owner.as_ref()?.0.as_str() {
            "ReplicaSet" => "Deployment",
            "Job" => "Job.batch",
            "Node" | "ConfigMap" => return None,
            other => other,
        };
        Some(ObjectRef::new(KindRef::parse(kind), self.meta.namespace(), self.workload()))
    }

    /// Runs once and may fail without harm: installers, pruners, jobs, debug pods.
    pub fn is_one_off(&self) -> bool {
        let name = &self.meta.name;
        self.owner.as_ref().is_some_and(|(kind, _)| kind == "Job")
            || ["installer-", "revision-pruner-", "must-gather-", "collect-profiles-"]
                .iter()
                .any(|start| name.starts_with(start))
            || name.contains("-debug")
            || self.meta.namespace().starts_with("openshift-must-gather")
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase.text.as_str(), "Succeeded" | "Failed" | "Completed")
    }
}

/// `name` without the suffixes that Kubernetes generates, which use no vowels.
fn generated_from(name: &str) -> &str {
    let mut stem = name;
    for lengths in [5..=5, 6..=10] {
        match stem.rsplit_once('-') {
            Some((rest, suffix)) if lengths.contains(&suffix.len()) && !suffix.contains(['a', 'e', 'i', 'o', 'u']) => {
                stem = rest
            }
            _ => break,
        }
    }
    stem
}
