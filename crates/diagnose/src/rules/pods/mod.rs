//! Rules about the platform's own pods.

pub(crate) mod container_crash_loop;
pub(crate) mod container_panic;
pub(crate) mod image_pull;
pub(crate) mod pod_not_starting;
pub(crate) mod pods_refused;
pub(crate) mod pods_unschedulable;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Container, Crash, Log, Pod, Run, is_platform_namespace,
    text::{
        time::{MINUTE, Seconds},
        words::{count, list, shell},
    },
};

use super::operators::dependencies;
use crate::{
    Case, Draft,
    join::relations::Relation,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::{Part, Source},
};

pub(super) const RULES: &[Rule] = &[
    container_panic::RULE,
    container_crash_loop::RULE,
    image_pull::RULE,
    pods_unschedulable::RULE,
    pod_not_starting::RULE,
    pods_refused::RULE,
];

const POD_GRACE: Seconds = 10 * MINUTE;
const RESTART_WINDOW: Seconds = 15 * MINUTE;
pub(super) const NETWORK_NAMESPACES: [&str; 4] = [
    "openshift-ovn-kubernetes",
    "openshift-sdn",
    "openshift-multus",
    "openshift-network-operator",
];

/// The pods worth judging. On a Node that has stopped reporting, a pod's status is stale.
fn judged<'c>(case: &Case<'c>) -> impl Iterator<Item = &'c Pod> {
    let cluster = case.cluster;
    cluster.pods.iter().filter(move |pod| {
        let is_platform = !cluster.is_gathered() || is_platform_namespace(pod.meta.namespace());
        let down = pod
            .node
            .as_ref()
            .and_then(|name| cluster.nodes.get(name)?.not_ready());
        let speaks_for_itself = down.is_none_or(|ready| {
            ready.status == model::Status::False
                && NETWORK_NAMESPACES.contains(&pod.meta.namespace())
        });
        is_platform
            && speaks_for_itself
            && !pod.is_finished()
            && !pod.is_one_off()
            && pod.meta.deleted.is_none()
    })
}

/// Catalogs fail on healthy disconnected clusters, and guard pods only mirror another pod's readiness.
fn is_often_harmless(pod: &Pod) -> bool {
    pod.meta.namespace() == "openshift-marketplace" || pod.meta.name.contains("-guard-")
}

/// Names the pods as subjects, and says what their failure breaks.
fn about(draft: Draft, pods: &[&Pod]) -> Draft {
    let broken = |pod: &&Pod| {
        let part = match (pod.meta.namespace(), pod.workload()) {
            (_, "machine-approver") => Some(Part::Approver),
            (_, "machine-api-controllers" | "machine-api-operator") => {
                Some(Part::MachineController)
            }
            (
                _,
                "ovnkube-node"
                | "ovnkube-master"
                | "ovnkube-control-plane"
                | "sdn"
                | "multus"
                | "network-operator",
            ) => Some(Part::Network),
            _ => None,
        };
        part.map(Target::Part)
            .into_iter()
            .chain([
                Target::PodsIn(pod.meta.namespace().to_owned()),
                Target::Object(pod.id()),
            ])
            .collect::<Vec<_>>()
    };
    draft
        .about(pods.iter().map(|pod| pod.id()))
        .keyed(workloads(pods))
        .affects(pods.iter().flat_map(broken))
}

/// A pod may fail for what its operator depends on, as the console does without ingress.
fn with_dependencies(case: &Case, draft: Draft, pods: &[&Pod]) -> Draft {
    let said: String = draft
        .clues
        .iter()
        .take(20)
        .map(|clue| format!("{}\n", clue.message.text))
        .collect();
    let nodes: Vec<Target> = pods
        .iter()
        .filter_map(|pod| Some(Target::node(pod.node.as_ref()?)))
        .collect();
    let is_network = pods
        .iter()
        .any(|pod| NETWORK_NAMESPACES.contains(&pod.meta.namespace()));
    let owner = pods
        .first()
        .and_then(|pod| case.namespaces.owner_of(pod.meta.namespace()));
    draft
        .depends_on_if(!is_network, Basis::Related(Relation::RunsOn), nodes)
        .dependencies(dependencies::of_pod(owner.unwrap_or_default(), &said))
}

fn event_clues(case: &Case, pods: &[&Pod]) -> Vec<Clue> {
    pods.iter()
        .take(10)
        .flat_map(|pod| case.events_of(&pod.id()))
        .map(|event| Clue::event(event, Some(Source::Pod)))
        .collect()
}

fn pod_age(case: &Case, pods: &[&Pod]) -> Option<Seconds> {
    pods.iter()
        .map(|pod| case.cluster.age(pod.meta.created))
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max()
}

fn workloads<'p>(pods: &[&'p Pod]) -> BTreeSet<&'p str> {
    pods.iter().map(|pod| pod.workload()).collect()
}

/// `4 pods of router-default and image-registry`
fn described(pods: &[&Pod]) -> String {
    let named: Vec<&str> = workloads(pods)
        .into_iter()
        .map(|name| naming::name_or(name, "some workload"))
        .collect();
    format!("{} of {}", count(pods.len(), "pod"), list(&named, 4))
}

/// `oc -n <namespace>`
fn oc(namespace: Option<&str>) -> String {
    namespace.map_or("oc".to_owned(), |namespace| {
        format!("oc -n {}", shell(namespace))
    })
}

/// One container of one workload that keeps ending, on however many pods.
struct Restarting<'c> {
    pods: Vec<&'c Pod>,
    container: &'c Container,
    /// Of the first pod that has any, the run that ended first.
    logs: Vec<&'c Log>,
    /// Three restarts, one of them recent.
    is_looping: bool,
}

impl<'c> Restarting<'c> {
    fn all(case: &Case<'c>) -> Vec<Self> {
        let mut groups: BTreeMap<_, Self> = BTreeMap::new();
        for (pod, container) in judged(case)
            .flat_map(|pod| pod.containers.iter().map(move |container| (pod, container)))
        {
            let backs_off = container
                .waiting
                .as_ref()
                .is_some_and(|waiting| waiting.reason == "CrashLoopBackOff");
            let ended = container
                .exit
                .as_ref()
                .filter(|exit| exit.code != Some(0) || container.restarts > 0);
            let ended_lately = ended.is_some_and(|exit| {
                case.cluster
                    .age(exit.finished)
                    .map_or(!container.ready, |age| age < RESTART_WINDOW)
            });
            if !(backs_off || ended_lately) {
                continue;
            }
            let mut logs: Vec<&Log> = case
                .logs_of(&pod.id())
                .into_iter()
                .filter(|log| {
                    container.name.is_empty()
                        || log
                            .source
                            .container
                            .as_ref()
                            .is_none_or(|name| *name == container.name)
                })
                .collect();
            logs.sort_by_key(|log| {
                (
                    log.source.run != Run::Previous,
                    log.source.run == Run::Rotated,
                )
            });
            // Someone who pastes a pod that was just killed, or that backs off, has seen it do so before.
            let is_shown = !case.cluster.is_gathered()
                && !container.ready
                && (ended.is_some_and(|exit| exit.reason.text == "OOMKilled")
                    || (backs_off && container.restarts == 0));
            let is_looping = container.restarts >= 3 || is_shown;
            let group = groups
                .entry((pod.meta.namespace(), pod.workload(), &container.name))
                .or_insert(Self {
                    pods: Vec::new(),
                    container,
                    logs: Vec::new(),
                    is_looping,
                });
            group.pods.push(pod);
            group.is_looping |= is_looping;
            if group.logs.is_empty() && !logs.is_empty() {
                (group.logs, group.container) = (logs, container);
                group.pods.rotate_right(1);
            }
        }
        groups.into_values().collect()
    }

    fn crash(&self) -> Option<&'c Crash> {
        let logged = self
            .logs
            .iter()
            .filter(|log| log.source.run != Run::Rotated)
            .find_map(|log| log.crash.as_ref());
        logged.or(self
            .container
            .exit
            .as_ref()
            .and_then(|exit| exit.crash.as_ref()))
    }

    /// The workload, and the container if it has a name of its own.
    fn name(&self) -> String {
        let (workload, container) = (
            naming::name_or(self.pods[0].workload(), "The pod"),
            &self.container.name,
        );
        if container.is_empty() || container == workload {
            workload.to_owned()
        } else {
            format!("{workload}'s container {container}")
        }
    }

    /// One container breaks only its own job, and a proxy beside it none.
    fn about(&self, draft: Draft) -> Draft {
        let (mut draft, name) = (about(draft, &self.pods), &self.container.name);
        if name.starts_with("kube-rbac-proxy") {
            draft
                .affects
                .retain(|target| !matches!(target, Target::Part(_)));
        } else if name.ends_with("-controller")
            && draft.affects.remove(&Target::Part(Part::MachineController))
        {
            draft.affects.insert(Target::Controller(name.clone()));
        }
        draft
    }

    fn read_log(&self) -> String {
        let pod = self.pods[0];
        let container = Some(&self.container.name)
            .filter(|name| !name.is_empty())
            .map_or(" --all-containers".to_owned(), |name| {
                format!(" -c {}", shell(name))
            });
        format!(
            "{} logs {}{container} --previous",
            oc(pod.meta.namespace.as_deref()),
            shell(&pod.meta.name)
        )
    }
}

/// Crashes in logs whose pods are not in the input. In a gather, one counts only if it explains something.
fn crashes_without_pods<'c>(case: &Case<'c>) -> impl Iterator<Item = (&'c Log, &'c Crash)> {
    let cluster = case.cluster;
    let mut by_name: BTreeMap<&str, Vec<&Pod>> = BTreeMap::new();
    cluster
        .pods
        .iter()
        .for_each(|pod| by_name.entry(&pod.meta.name).or_default().push(pod));
    let has_pod = move |log: &Log| {
        log.source.pod_id().is_some_and(|its_pod| {
            by_name
                .get(&*its_pod.name)
                .into_iter()
                .flatten()
                .any(|pod| pod.id().may_be(&its_pod))
        })
    };
    let is_candidate = move |log: &Log| {
        log.source.pasted
            || (log.source.pod.is_some()
                && !cluster.pods.is_collected()
                && log.source.run != Run::Rotated)
    };
    cluster
        .logs
        .iter()
        .filter_map(|log| Some((log, log.crash.as_ref()?)))
        .filter(move |(log, _)| is_candidate(log) && !has_pod(log))
}
