//! Rules about pods. Each has one name for the platform's pods and one for applications', and is otherwise the same for both.

pub(crate) mod container_crash_loop;
pub(crate) mod container_panic;
mod failing;
pub(crate) mod image_pull;
pub(crate) mod pod_not_starting;
pub(crate) mod pods_refused;
pub(crate) mod pods_replaced;
pub(crate) mod pods_unschedulable;

use std::collections::BTreeMap;

use model::{Crash, Log, Pod, Run};

use super::Rule;
use crate::Case;
pub(crate) use failing::who;

pub(super) const RULES: &[Rule] = &[
    container_panic::RULE,
    container_crash_loop::RULE,
    container_crash_loop::OF_APPLICATIONS,
    image_pull::RULE,
    image_pull::OF_APPLICATIONS,
    pods_unschedulable::RULE,
    pods_unschedulable::OF_APPLICATIONS,
    pod_not_starting::RULE,
    pod_not_starting::OF_APPLICATIONS,
    pod_not_starting::OF_RUNNING_APPLICATIONS,
    pods_refused::RULE,
    pods_refused::OF_APPLICATIONS,
    pods_replaced::RULE,
];

/// Crashes in logs whose pods are not in the input. In a gather, one counts only if it explains something.
fn crashes_without_pods<'c>(case: &Case<'c>) -> impl Iterator<Item = (&'c Log, &'c Crash)> {
    let cluster = case.cluster;
    let mut by_name: BTreeMap<&str, Vec<&Pod>> = BTreeMap::new();
    for pod in cluster.pods.iter() {
        by_name.entry(&pod.meta.name).or_default().push(pod);
    }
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
    let crashes = cluster
        .logs
        .iter()
        .filter_map(|log| Some((log, log.crash.as_ref()?)));
    crashes.filter(move |(log, _)| is_candidate(log) && !has_pod(log))
}
