use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{clue::Clue, naming},
    rules::Rule,
    signatures::Source,
};
use model::{
    Container, Pod, Status,
    text::{go_error, words::shell},
};

use super::{
    POD_GRACE, about, described, event_clues, is_often_harmless, judged, oc, pod_age,
    with_dependencies,
};

pub(crate) const RULE: Rule = Rule {
    name: "pod-not-starting",
    explanation: "A platform pod has had a Node for 10 minutes, and its containers have not started or are not \
        ready. One that runs without being ready counts only if its operator is failing.",
    check,
    ..Rule::BASE
};

const COVERED_ELSEWHERE: [&str; 4] = [
    "CrashLoopBackOff",
    "ImagePullBackOff",
    "ErrImagePull",
    "InvalidImageName",
];

fn check(case: &Case) -> Vec<Draft> {
    let mut groups: BTreeMap<_, Vec<&Pod>> = BTreeMap::new();
    for pod in
        judged(case).filter(|pod| pod.conditions.when("PodScheduled", Status::False).is_none())
    {
        let waits = |is: &dyn Fn(&str) -> bool| {
            pod.containers
                .iter()
                .filter_map(|one| one.waiting.as_ref())
                .any(|waiting| is(&waiting.reason))
        };
        let is_unready = |one: &Container| !one.ready && one.exit.is_none();
        let has_waited = case
            .cluster
            .age(
                pod.conditions
                    .get("Ready")
                    .map_or(pod.meta.created, |ready| ready.since),
            )
            .is_none_or(|age| age >= POD_GRACE);
        if !waits(&|reason| COVERED_ELSEWHERE.contains(&reason))
            && pod.containers.iter().any(is_unready)
            && has_waited
        {
            groups
                .entry((pod.meta.namespace(), pod.workload(), waits(&|_| true)))
                .or_default()
                .push(pod);
        }
    }
    groups
        .into_iter()
        .map(|((_, _, is_waiting), pods)| draft(case, &pods, is_waiting))
        .collect()
}

fn draft(case: &Case, pods: &[&Pod], is_waiting: bool) -> Draft {
    let pod = pods[0];
    let statuses = pod
        .containers
        .iter()
        .filter_map(|container| container.waiting.as_ref())
        .map(|waiting| Clue::status(waiting.message.clone(), Source::Pod));
    let mut clues: Vec<Clue> = statuses
        .filter(|clue| clue.message.text.contains(' '))
        .collect();
    clues.extend(event_clues(case, pods));
    let error = clues.first().map(|clue| clue.message.clone());
    let logs = case
        .logs_of(&pod.id())
        .into_iter()
        .flat_map(|log| case.log_clues(log, Source::Pod))
        .map(Clue::indirect);
    let state = if is_waiting {
        "cannot start"
    } else {
        "does not become ready"
    };
    let detail = error
        .as_ref()
        .map(|error| format!(": {}", go_error::innermost(&error.text, 70)))
        .unwrap_or_default();
    let draft = Draft::new(
        &RULE,
        format!(
            "{} {state}{detail}",
            naming::name_or(pod.workload(), "The pod")
        ),
        format!("This affects {}.", described(pods)),
    )
    .symptom()
    .suspect_if(is_waiting && error.is_some())
    .warning_if(true)
    .and(error.as_ref().map(|error| {
        format!(
            "The kubelet says: {}.",
            go_error::innermost(&error.text, 350)
        )
    }))
    .keyed_by_error(error.as_ref().map(|error| &*error.text))
    .quotes(&error)
    .places([&pod.phase.place])
    .clues(clues)
    .clues(logs)
    .step(format!(
        "Read the pod's events: `{} describe pod {}`",
        oc(pod.meta.namespace.as_deref()),
        shell(&pod.meta.name)
    ))
    .supporting_if(!is_waiting || is_often_harmless(pod))
    .aged(pod_age(case, pods), POD_GRACE);
    with_dependencies(case, about(draft, pods), pods)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_pod_that_runs_unready_counts_only_with_its_operator() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.pod("openshift-console", "console")
                    .set("status/containerStatuses/0/ready", false),
            );
            lab.is_quiet();
            lab.add(lab.unavailable("console", 30, "no pod answers"));
            assert_eq!(lab.chain(), ["pod-not-starting", "operator-failing"]);
        });
    }
}
