use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    case::RECENT,
    rank::{clue::Clue, dependency::Target, draft::AlarmPolicy},
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Event, is_platform_namespace,
    text::{
        go_error,
        words::{list, shell},
    },
};

pub(crate) const RULE: Rule = Rule {
    name: "pods-refused",
    explanation: "A failing operator's pods cannot even be created: a webhook, a quota or a security context \
        constraint refuses them.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let is_refusal = |event: &&Event| {
        let is_current = case
            .cluster
            .age(event.last)
            .is_none_or(|age| age < RECENT * 2 / 3);
        event.reason == "FailedCreate"
            && event.kind != "Machine"
            && event.kind != "Job"
            && is_platform_namespace(&event.namespace)
            && event.count > 2
            && is_current
    };
    // A refusal has passed if a pod of that controller exists.
    let has_pod = |event: &&Event| {
        event.kind == "ReplicaSet"
            && case.cluster.pods.iter().any(|pod| {
                pod.owner
                    .as_ref()
                    .is_some_and(|(_, owner)| *owner == event.name)
            })
    };
    let mut groups: BTreeMap<String, Vec<&Event>> = BTreeMap::new();
    for event in case
        .cluster
        .events
        .iter()
        .rev()
        .filter(is_refusal)
        .filter(|event| !has_pod(event))
    {
        groups
            .entry(go_error::normalised(&event.message.text))
            .or_default()
            .push(event);
    }
    groups.values().map(|events| draft(events)).collect()
}

fn draft(events: &[&Event]) -> Draft {
    let (first, names) = (
        events[0],
        events.iter().map(|event| &*event.name).collect::<Vec<_>>(),
    );
    let title = format!(
        "Pods are refused at creation: {}",
        go_error::innermost(&first.message.text, 85)
    );
    Draft::new(
        &RULE,
        title,
        format!(
            "{} cannot create pods: {}.",
            list(&names, 3),
            go_error::innermost(&first.message.text, 380)
        ),
    )
    .symptom()
    .suspect_if(true)
    .alarm_policy(AlarmPolicy::Supporting)
    .about(
        events
            .iter()
            .filter(|event| event.kind == first.kind)
            .map(|event| event.about()),
    )
    .keyed_by_error(&*first.message.text)
    .effect("These pods cannot be created")
    .quotes(events.iter().map(|event| &event.message).take(3))
    .clues(
        events
            .iter()
            .map(|event| Clue::event(event, Some(Source::Pod))),
    )
    .step(format!(
        "Read the refusals: `oc -n {} get events --field-selector reason=FailedCreate`",
        shell(&first.namespace)
    ))
    .affects(
        events
            .iter()
            .map(|event| Target::PodsIn(event.namespace.clone())),
    )
    .usually_depends_on([Target::Part(Part::Admission)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn counts_only_with_a_failing_operator() {
        on_platforms(Upi, |mut lab| {
            lab.list(
                "openshift-dns",
                "events",
                [lab.event(
                    ["DaemonSet", "openshift-dns", "dns-default"],
                    2,
                    "FailedCreate",
                    "Error creating: the doorman says no",
                )],
            );
            lab.is_quiet();
            lab.add(lab.degraded("dns", 30, "no pod is up"));
            lab.has_root("pods-refused", "the doorman says no");
        });
    }
}
