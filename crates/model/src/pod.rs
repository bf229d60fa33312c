//! Pods and their containers.

use crate::text::time::Time;
use crate::{document::Field, text::quantity};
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
    /// Cores and bytes, as the scheduler counts them.
    pub cpu_request: f32,
    pub memory_request: f32,
}

object!(Pod, |it| format!(
    "{}/{}",
    it.meta.namespace(),
    it.meta.name
));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Container {
    pub name: String,
    pub is_init: bool,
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
    is_of_own_platform(namespace) || is_hosted_control_plane(namespace)
}

fn is_of_own_platform(namespace: &str) -> bool {
    namespace.starts_with("openshift-")
        || namespace.starts_with("kube-")
        || ["assisted-installer", "hypershift"].contains(&namespace)
}

/// HyperShift names it after the HostedCluster's namespace and name. These are the namespaces that its tools choose.
fn is_hosted_control_plane(namespace: &str) -> bool {
    ["clusters-", "local-cluster-", "ocm-production-"]
        .iter()
        .any(|start| namespace.starts_with(start))
}

/// Whether it is a namespace of the platform itself, or none. They are few in any cluster: generated names have digits.
pub fn is_central(namespace: &str) -> bool {
    namespace.is_empty()
        || (is_of_own_platform(namespace) && !namespace.contains(|c: char| c.is_ascii_digit()))
}

impl Pod {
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

    /// Whether it is a DaemonSet's or a static pod, which no drain moves.
    pub fn is_bound_to_its_node(&self) -> bool {
        self.owner
            .as_ref()
            .is_some_and(|(kind, _)| kind == "DaemonSet" || kind == "Node")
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

/// A pod's `requests` or `limits`, as the scheduler counts them: sidecars run beside all that starts after them,
/// and other init containers alone.
pub fn pod_amount(spec: Field, side: &str, resource: &str) -> f64 {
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
    use crate::document::{Source, json};

    fn cpu_of(spec: Value) -> f64 {
        let (text, path) = (spec.to_string(), "pod.json".into());
        pod_amount(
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
