//! Words the headline, and what was checked to reach it.

use diagnose::rules::NOT_APPLIED;
use import::is_whole;
use model::{
    Cluster, Gap, Pod, Status, is_platform_namespace,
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
        (0, 0) if findings.iter().any(|one| one.rule == NOT_APPLIED) => (
            State::Partial,
            "No fault found, but a rule could not judge every object".to_owned(),
        ),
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

/// What the input shows of one area.
pub(super) struct Summary {
    pub text: String,
    /// Whether that is enough to call the area fine, if it has no finding.
    pub is_conclusive: bool,
}

impl Summary {
    pub(super) fn conclusive(text: String) -> Self {
        Self {
            text,
            is_conclusive: true,
        }
    }

    pub(super) fn conclusive_only_if(self, condition: bool) -> Self {
        Self {
            is_conclusive: self.is_conclusive && condition,
            ..self
        }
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
pub(super) fn share<T>(
    all: impl Iterator<Item = T>,
    is_good: impl Fn(&T) -> bool,
    noun: &str,
    state: &str,
) -> Option<Summary> {
    let (good, total) = all.fold((0, 0), |(good, total), one| {
        (good + usize::from(is_good(&one)), total + 1)
    });
    (total > 0).then(|| Summary {
        text: format!(
            "{good} of {} {} {state}",
            count(total, noun),
            agree(total, "is", "are")
        ),
        is_conclusive: good == total,
    })
}

pub(super) fn operators(cluster: &Cluster) -> Option<Summary> {
    share(
        collected(&cluster.operators),
        |one| one.failures().next().is_none(),
        "operator",
        "available and not degraded",
    )
}

pub(super) fn nodes(cluster: &Cluster) -> Option<Summary> {
    share(cluster.nodes.iter(), |one| one.is_ready(), "Node", "Ready")
        .map(|summary| summary.conclusive_only_if(cluster.nodes.is_collected()))
}

pub(super) fn platform_pods(cluster: &Cluster) -> Option<Summary> {
    let lasting = cluster
        .pods
        .iter()
        .filter(|pod| !pod.is_finished() && !pod.is_one_off());
    let pods = lasting.filter(|pod| is_platform_namespace(pod.meta.namespace()));
    // On a Node that has gone silent, only the condition changes. The containers stay as they were last reported.
    let is_ready = |pod: &&Pod| {
        pod.conditions
            .get("Ready")
            .is_none_or(|ready| ready.status == Status::True)
            && !pod.containers.is_empty()
            && pod.containers.iter().all(|container| container.ready)
    };
    share(pods, is_ready, "platform pod", "ready")
        .map(|summary| summary.conclusive_only_if(cluster.pods.is_collected()))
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
    ];
    let scanned = (logs > 0).then(|| {
        format!(
            "{} {} scanned for crashes and known errors",
            count(logs, "log"),
            agree(logs, "was", "were")
        )
    });
    lines
        .into_iter()
        .flatten()
        .map(|summary| summary.text)
        .chain(scanned)
        .collect()
}
