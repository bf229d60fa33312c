//! Pods and their containers.

use crate::text::time::Time;
use serde::{Deserialize, Serialize};

use super::{Conditions, Kind, KindRef, Meta, ObjectRef, Place, SourcedText, object::object};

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

object!(Pod, |it| format!(
    "{}/{}",
    it.meta.namespace(),
    it.meta.name
));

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
    namespace.starts_with("openshift-")
        || namespace.starts_with("kube-")
        || namespace == "assisted-installer"
}

/// Whether it is a namespace of the platform itself, or none. They are few in any cluster: generated names have digits.
pub fn is_central(namespace: &str) -> bool {
    namespace.is_empty()
        || (is_platform_namespace(namespace) && !namespace.contains(|c: char| c.is_ascii_digit()))
}

impl Pod {
    /// Bounds memory: a pod takes about 3 kB.
    pub const MOST_KEPT: usize = 60_000;

    /// Whether to keep this pod, given how many are kept already. Healthy and finished pods are
    /// dropped first, and the platform's last.
    pub(super) fn has_room(&self, kept: usize) -> bool {
        const MOST_QUIET: usize = 25_000;
        const MOST_QUIET_AND_CENTRAL: usize = 40_000;
        let most = match (
            self.is_sound() || self.is_finished(),
            is_central(self.meta.namespace()),
        ) {
            (true, false) => MOST_QUIET,
            (true, true) => MOST_QUIET_AND_CENTRAL,
            (false, _) => Self::MOST_KEPT,
        };
        kept < most
    }

    pub fn is_sound(&self) -> bool {
        let runs_well = || {
            !self.containers.is_empty()
                && self
                    .containers
                    .iter()
                    .all(|one| one.ready && one.restarts < 3)
        };
        self.meta.deleted.is_none()
            && (self.phase.text == "Succeeded" || (self.phase.text == "Running" && runs_well()))
    }

    pub fn id(&self) -> ObjectRef {
        ObjectRef::new(Kind::Pod, self.meta.namespace(), &self.meta.name)
    }

    /// Its Deployment or DaemonSet, or for a static pod its name without the Node's.
    pub fn workload(&self) -> &str {
        let name = self.meta.name.as_str();
        match &self.owner {
            Some((kind, owner)) if kind == "ReplicaSet" => {
                owner.rsplit_once('-').map_or(owner, |(stem, _)| stem)
            }
            Some((kind, owner)) if kind != "Node" && kind != "ConfigMap" => owner,
            _ => {
                let on_node = self
                    .node
                    .as_ref()
                    .and_then(|node| name.strip_suffix(node.as_str())?.strip_suffix('-'));
                on_node.unwrap_or_else(|| generated_from(name))
            }
        }
    }

    /// Its workload as a reference, if the pod has a controller.
    pub fn workload_id(&self) -> Option<ObjectRef> {
        let kind = match self.owner.as_ref()?.0.as_str() {
            "ReplicaSet" => "Deployment",
            "Job" => "Job.batch",
            "Node" | "ConfigMap" => return None,
            other => other,
        };
        Some(ObjectRef::new(
            KindRef::parse(kind),
            self.meta.namespace(),
            self.workload(),
        ))
    }

    /// Runs once and may fail without harm: installers, pruners, jobs, debug pods.
    pub fn is_one_off(&self) -> bool {
        let name = &self.meta.name;
        self.owner.as_ref().is_some_and(|(kind, _)| kind == "Job")
            || [
                "installer-",
                "revision-pruner-",
                "must-gather-",
                "collect-profiles-",
            ]
            .iter()
            .any(|start| name.starts_with(start))
            || name.contains("-debug")
            || self.meta.namespace().starts_with("openshift-must-gather")
    }

    pub fn is_finished(&self) -> bool {
        matches!(
            self.phase.text.as_str(),
            "Succeeded" | "Failed" | "Completed"
        )
    }
}

/// `name` without the suffixes that Kubernetes generates, which use no vowels.
fn generated_from(name: &str) -> &str {
    let mut stem = name;
    for lengths in [5..=5, 6..=10] {
        match stem.rsplit_once('-') {
            Some((rest, suffix))
                if lengths.contains(&suffix.len())
                    && !suffix.contains(['a', 'e', 'i', 'o', 'u']) =>
            {
                stem = rest
            }
            _ => break,
        }
    }
    stem
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_pods_give_way_to_failing_ones_and_all_are_counted_once() {
        let mut cluster = crate::Cluster::default();
        let pod = |number: usize, phase: &str| Pod {
            meta: Meta {
                name: number.to_string(),
                namespace: Some("shop".into()),
                fidelity: crate::Fidelity::Full,
                ..Meta::default()
            },
            phase: SourcedText {
                text: phase.into(),
                ..SourcedText::default()
            },
            ..Pod::default()
        };
        (0..26_000)
            .chain(25_990..26_000)
            .for_each(|number| cluster.add_pod(pod(number, "Succeeded")));
        [25_999, 26_000]
            .into_iter()
            .for_each(|number| cluster.add_pod(pod(number, "Pending")));
        assert_eq!(
            (cluster.pods.iter().count(), cluster.pods.count()),
            (25_002, Some(26_001))
        );
        assert!(cluster.pods.get("shop/26000").is_some());
    }
}
