//! Words the headline, and what was checked to reach it.

use import::is_whole;
use model::{
    Cluster, Gap, is_platform_namespace,
    text::words::{agree, count},
};
use report::{Certainty, Finding, State, Verdict};

pub(super) fn build(cluster: &Cluster, findings: &[Finding], gaps: &[Gap]) -> Verdict {
    let (symptoms, causes): (Vec<&Finding>, Vec<&Finding>) = findings
        .iter()
        .filter(|one| one.is_root_cause())
        .partition(|one| one.certainty == Certainty::Symptom);
    let unexplained = || {
        format!(
            "{} whose cause is not in the input",
            count(symptoms.len(), "failure")
        )
    };
    let (state, headline) = match (causes.len(), symptoms.len()) {
        (0, 0) if is_whole(cluster, gaps) => (State::Healthy, "No fault found".to_owned()),
        (0, 0) => (
            State::Partial,
            "No fault in what was read, but the input is partial".to_owned(),
        ),
        (0, _) => (State::Faulty, unexplained()),
        (found, 0) => (
            State::Faulty,
            format!("{} found", count(found, "root cause")),
        ),
        (found, _) => (
            State::Faulty,
            format!("{}, and {}", count(found, "root cause"), unexplained()),
        ),
    };
    Verdict {
        state,
        headline,
        checked: checked(cluster),
    }
}

/// All of them, or none if the kind was not collected and its objects are known only from being mentioned.
fn collected<T: model::Object>(objects: &model::Objects<T>) -> impl Iterator<Item = &T> {
    objects
        .is_collected()
        .then(|| objects.iter())
        .into_iter()
        .flatten()
}

/// Such as `2 of 3 Nodes are Ready`. None if there are none at all.
fn share<T>(
    all: impl Iterator<Item = T>,
    is_good: impl Fn(&T) -> bool,
    noun: &str,
    state: &str,
) -> Option<String> {
    let (good, total) = all.fold((0, 0), |(good, total), one| {
        (good + usize::from(is_good(&one)), total + 1)
    });
    (total > 0).then(|| {
        format!(
            "{good} of {} {} {state}",
            count(total, noun),
            agree(total, "is", "are")
        )
    })
}

pub(super) fn operators(cluster: &Cluster) -> Option<String> {
    share(
        collected(&cluster.operators),
        |one| one.failures().next().is_none(),
        "operator",
        "available and not degraded",
    )
}

pub(super) fn nodes(cluster: &Cluster) -> Option<String> {
    share(cluster.nodes.iter(), |one| one.is_ready(), "Node", "Ready")
}

pub(super) fn platform_pods(cluster: &Cluster) -> Option<String> {
    let lasting = cluster
        .pods
        .iter()
        .filter(|pod| !pod.is_finished() && !pod.is_one_off());
    let pods = lasting.filter(|pod| is_platform_namespace(pod.meta.namespace()));
    share(
        pods,
        |one| !one.containers.is_empty() && one.containers.iter().all(|container| container.ready),
        "platform pod",
        "ready",
    )
}

fn checked(cluster: &Cluster) -> Vec<String> {
    let logs = cluster.logs.len();
    let lines = [
        operators(cluster),
        nodes(cluster),
        share(
            collected(&cluster.machines),
            |one| one.is_linked(),
            "Machine",
            "linked to a Node",
        ),
        share(
            collected(&cluster.csrs),
            |one| !one.is_pending(),
            "CSR",
            "answered",
        ),
        share(
            cluster.pools.iter(),
            |one| !one.is_degraded(),
            "MachineConfigPool",
            "not degraded",
        ),
        platform_pods(cluster),
        (logs > 0).then(|| {
            format!(
                "{} {} scanned for crashes and known errors",
                count(logs, "log"),
                agree(logs, "was", "were")
            )
        }),
    ];
    lines.into_iter().flatten().collect()
}
