use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Condition, Resource, SourcedText, Status, is_platform_namespace,
    text::{
        go_error,
        time::MINUTE,
        words::{count, shell},
    },
};

pub(crate) const RULE: Rule = Rule {
    name: "resource-failing",
    explanation: "An OLM Subscription, InstallPlan, ClusterServiceVersion, ClusterExtension or ClusterCatalog, a \
        BareMetalHost or a volume claim has been failing or waiting for 15 minutes. In pasted text, so has any other \
        object with a bad condition.",
    check,
    ..Rule::BASE
};

/// Their operator's own condition speaks for them.
const SPOKEN_FOR: [&str; 2] = ["IngressController", "CredentialsRequest"];

/// The bad conditions. A mere lack of something good counts only with a message that says why.
pub(crate) fn failures(resource: &Resource) -> impl Iterator<Item = &Condition> {
    let says_why =
        |condition: &Condition| condition.status == Status::True || !condition.message.is_empty();
    resource.conditions.iter().filter(move |condition| {
        (condition.status.is_bad_for(&condition.kind) && says_why(condition))
            || is_stuck_in_olm_v1(resource, condition)
    })
}

/// There Progressing is True when all is well too, and only its reason tells.
fn is_stuck_in_olm_v1(resource: &Resource, condition: &Condition) -> bool {
    ["ClusterExtension", "ClusterCatalog"].contains(&&*resource.kind)
        && condition.kind == "Progressing"
        && ["Retrying", "Blocked"].contains(&&*condition.reason)
}

fn complaints(resource: &Resource) -> Vec<SourcedText> {
    let bad_phase = resource.phase.as_ref().filter(|phase| {
        ["Failed", "Pending", "Installing", "InstallReady", "Lost"].contains(&&*phase.text)
    });
    let has_error = resource.kind == "BareMetalHost" || bad_phase.is_some();
    let of_status = if has_error {
        resource.message.clone().or(bad_phase.cloned())
    } else {
        None
    };
    failures(resource)
        .map(Condition::sourced_text)
        .chain(of_status)
        .collect()
}

fn check(case: &Case) -> Vec<Draft> {
    let cluster = case.cluster;
    let is_judged = |one: &&Resource| {
        let is_of_another_rule = cluster.is_gathered()
            && one.kind == "PersistentVolumeClaim"
            && !is_platform_namespace(one.meta.namespace());
        one.meta.deleted.is_none()
            && !is_of_another_rule
            && !(cluster.operators.is_collected() && SPOKEN_FOR.contains(&&*one.kind))
    };
    let mut groups: BTreeMap<_, Vec<&Resource>> = BTreeMap::new();
    for resource in cluster.resources.iter().filter(is_judged) {
        if let Some(complaint) = complaints(resource).first() {
            groups
                .entry((&resource.kind, go_error::normalised(&complaint.text)))
                .or_default()
                .push(resource);
        }
    }
    groups
        .values()
        .map(|resources| draft(case, resources))
        .collect()
}

fn draft(case: &Case, resources: &[&Resource]) -> Draft {
    let (first, said) = (resources[0], complaints(resources[0]));
    let (kind, name) = (&first.kind, &first.meta.name);
    let who = if resources.len() == 1 {
        format!("{} is", naming::at_start(&first.id()))
    } else {
        format!("{} are", count(resources.len(), kind))
    };
    let complaint = said.first().map_or("", |said| &said.text);
    let since = failures(first)
        .next()
        .map_or(first.meta.created, |failure| failure.since);
    let events = case.events_of(&first.id());
    // Old InstallPlans stay Failed, and a claim may rightly wait for its first pod.
    let is_often_harmless = case.cluster.is_gathered()
        && (kind == "InstallPlan" || (kind == "PersistentVolumeClaim" && events.is_empty()));
    let namespace = first
        .meta
        .namespace
        .as_ref()
        .map(|namespace| format!(" -n {}", shell(namespace)))
        .unwrap_or_default();
    let waits_for_pods = model::text::holds_any(
        complaint,
        &["deployment", "deadline", "timeout", "connection", "unpack"],
    );
    let broken = match kind.as_str() {
        "BareMetalHost" => vec![Target::WholePart(Part::Workers)],
        "PersistentVolumeClaim" => vec![Target::Part(Part::Storage)],
        _ => Vec::new(),
    };
    Draft::new(
        &RULE,
        format!("{who} failing{}", go_error::gist(complaint, 60)),
        format!(
            "{} says: {}.",
            naming::name_or(name, "It"),
            go_error::innermost(complaint, 420)
        ),
    )
    .symptom()
    .suspect_if(complaint.contains(' ') && !waits_for_pods)
    .warning_if(true)
    .about(resources.iter().map(|one| one.id()))
    .keyed([kind])
    .keyed_by_error(complaint)
    .quotes(said.iter().take(2))
    .clues(
        said.iter()
            .map(|said| Clue::status(said.clone(), Source::Resource)),
    )
    .clues(
        events
            .iter()
            .map(|event| Clue::event(event, Some(Source::Resource))),
    )
    .step(format!(
        "Read its status and events: `oc{namespace} describe {} {}`",
        shell(&kind.to_ascii_lowercase()),
        shell(name)
    ))
    .supporting_if(is_often_harmless)
    .affects(broken)
    .depends_on_if(
        kind == "ClusterServiceVersion",
        Basis::Shared,
        first.meta.namespace.clone().map(Target::PodsIn),
    )
    .usually_depends_on(
        waits_for_pods
            .then_some([
                Target::NoWorkers,
                Target::Part(Part::Api),
                Target::Part(Part::Network),
            ])
            .into_iter()
            .flatten(),
    )
    .aged(case.cluster.age(since), 15 * MINUTE)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_failed_subscription_is_an_alarm_after_a_while() {
        on_platforms(Upi, |mut lab| {
            let subscription = lab
                .object(
                    "operators.coreos.com/v1alpha1",
                    "Subscription",
                    "logging",
                    90,
                )
                .set("metadata/namespace", "shop");
            lab.add(subscription.clone().condition(lab.condition(
                "InstallPlanFailed",
                "True",
                2,
                "the tape is upside down",
            )));
            lab.is_quiet();
            lab.add(subscription.condition(lab.condition(
                "InstallPlanFailed",
                "True",
                60,
                "the tape is upside down",
            )));
            assert!(lab.chain().contains(&"resource-failing".to_owned()));
        });
    }

    #[test]
    fn reads_progressing_of_olm_v1_by_its_reason() {
        let mut lab = Lab::new("AWS", Ipi);
        let extension = lab.object(
            "olm.operatorframework.io/v1",
            "ClusterExtension",
            "tapes",
            60,
        );
        let extension = extension.condition(lab.condition(
            "Progressing",
            "True",
            40,
            "the tape reel is jammed",
        ));
        lab.add(
            extension
                .clone()
                .set("status/conditions/0/reason", "Succeeded"),
        );
        lab.is_quiet();
        lab.add(extension.set("status/conditions/0/reason", "Retrying"));
        lab.has_root("resource-failing", "ClusterExtension tapes is failing");
    }
}
