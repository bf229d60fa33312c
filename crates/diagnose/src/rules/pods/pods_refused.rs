use model::{
    Event, ObjectRef, SourcedText, is_platform_namespace,
    text::{
        excerpt::clip,
        go_error,
        time::{MINUTE, Seconds},
        words::{count, list, shell},
    },
};

use crate::{
    Case,
    case::RECENT,
    components::Component,
    join::workloads::Workload,
    rank::{clue::Clue, dependency::Target, draft::Draft, naming},
    rules::{
        Rule,
        applications::{alike, called, called_all, namespaces, of_application},
    },
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "pods-refused",
    explanation: "A failing operator's pods cannot even be created: a webhook, a quota or a security context constraint refuses them.",
    check: of_the_platform,
    ..Rule::BASE
};

pub(crate) const OF_APPLICATIONS: Rule = Rule {
    name: "application-pods-refused",
    explanation: "An application has fewer pods than it wants, and the API refuses to create more: by a quota, a LimitRange, \
        Pod Security, an SCC, a missing service account or a webhook.",
    check: of_applications,
    ..Rule::BASE
};

/// What is applied together comes in any order, so a service account may follow its Deployment by a moment.
const GRACE: Seconds = MINUTE / 3;

/// Words of the refusal, who refuses, and what to do.
const REFUSERS: [(&str, &str, &str); 8] = [
    (
        "exceeded quota",
        "a ResourceQuota is used up",
        "Raise the quota, or lower the replicas or their requests.",
    ),
    (
        "failed quota",
        "a ResourceQuota wants requests or limits",
        "State them on each container, or add a LimitRange with defaults.",
    ),
    (
        " per Container is ",
        "a LimitRange refuses its resources",
        "Bring its requests and limits within the LimitRange.",
    ),
    (
        "violates PodSecurity",
        "Pod Security refuses its pods",
        "Set the securityContext that the message asks for.",
    ),
    (
        "security context constraint",
        "no SCC admits its pods",
        "Drop what the message objects to, or let its service account use an SCC that allows it.",
    ),
    (
        "looking up service account",
        "its service account is missing",
        "Create the service account, or correct serviceAccountName.",
    ),
    (
        "denied the request",
        "a webhook denies its pods",
        "Change the pod as the webhook asks, or ask the policy's owner for an exception.",
    ),
    (
        "failed calling webhook",
        "a webhook cannot be called",
        "See whether the webhook's own pods run.",
    ),
];

fn is_refusal(event: &Event) -> bool {
    event.reason == "FailedCreate" && event.kind != "Machine"
}

fn without_pod(refusal: &str) -> &str {
    refusal
        .split_once("is forbidden: ")
        .map_or(refusal, |(_, why)| why)
}

fn of_the_platform(case: &Case) -> Vec<Draft> {
    let is_current = |event: &&Event| {
        let is_recent = case
            .cluster
            .age(event.last)
            .is_none_or(|age| age < RECENT * 2 / 3);
        is_refusal(event)
            && event.kind != "Job"
            && is_platform_namespace(&event.namespace)
            && event.count > 2
            && is_recent
            && !case.has_passed(event)
    };
    let events = case.cluster.events.iter().rev().filter(is_current);
    alike(events.map(|event| (go_error::normalised(&event.message.text), event)))
        .iter()
        .map(|events| platform_draft(events))
        .collect()
}

fn platform_draft(events: &[&Event]) -> Draft {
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
    .common_if(true)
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
    .usually_depends_on([Target::Part(Component::ADMISSION)])
}

struct Refused<'a, 'c> {
    workload: &'a Workload<'c>,
    message: SourcedText,
    age: Option<Seconds>,
}

fn of_applications(case: &Case) -> Vec<Draft> {
    let refused = namespaces(case)
        .flat_map(|namespace| &namespace.workloads)
        .filter_map(|workload| refusal(case, workload));
    alike(refused.map(|one| (without_pod(&one.message.text).to_owned(), one)))
        .iter()
        .map(|group| application_draft(group))
        .collect()
}

/// A Deployment says it in a condition, which its description prints without the message. Otherwise there are only events.
fn refusal<'a, 'c>(case: &Case<'c>, workload: &'a Workload<'c>) -> Option<Refused<'a, 'c>> {
    let condition = workload.when("ReplicaFailure", "True");
    if workload.wanted == 0 || (condition.is_none() && workload.existing >= workload.wanted) {
        return None;
    }
    let since = condition
        .and_then(|condition| case.cluster.age(condition.get("lastTransitionTime").when()));
    let age = since.or(case.cluster.age(workload.stored.created()));
    let is_its = |event: &&Event| {
        let of_its_replica_set = event.kind == "ReplicaSet"
            && event
                .name
                .rsplit_once('-')
                .is_some_and(|(owner, _)| owner == &*workload.id.name);
        is_refusal(event)
            && (event.about().may_be(&workload.id)
                || (of_its_replica_set && event.namespace == workload.id.namespace()))
    };
    let of_event = || {
        Some(
            case.cluster
                .events
                .iter()
                .rev()
                .find(is_its)?
                .message
                .clone(),
        )
    };
    let message = condition
        .and_then(|condition| condition.get("message").sourced_text())
        .or_else(of_event)?;
    Some(Refused {
        workload,
        message,
        age,
    })
}

fn application_draft(group: &[Refused]) -> Draft {
    let Refused {
        workload: first,
        message,
        age,
    } = &group[0];
    let ids: Vec<ObjectRef> = group.iter().map(|one| one.workload.id.clone()).collect();
    let refuser = REFUSERS
        .iter()
        .find(|(words, ..)| message.text.contains(words));
    let title = format!(
        "{} gets no pods, as {}",
        called_all(&ids),
        refuser.map_or("the API refuses them", |(_, who, _)| who)
    );
    let why = without_pod(&message.text);
    let summary = format!(
        "{} has {} of {}, and the API refuses new ones: {}.",
        called(&first.id),
        first.existing,
        count(first.wanted as usize, "pod"),
        clip(why, 420)
    );
    // A webhook that stops its own pods is the cause, and no victim of them.
    let is_by_webhook = Target::webhook_in(&message.text).is_some();
    of_application(&OF_APPLICATIONS, title, summary)
        .and((first.existing >= first.wanted).then(|| "So its rollout cannot go on.".to_owned()))
        .about(ids.iter().cloned())
        .keyed_by_error(why)
        .effect("These pods cannot be created")
        .quotes(group.iter().map(|one| &one.message).take(3))
        .clues([Clue::status(message.clone(), Source::Pod)])
        .step(refuser.map(|(.., step)| (*step).to_owned()))
        .step(format!(
            "Change what it asks for: `{}`",
            naming::command("edit", &first.id)
        ))
        .affects_if(!is_by_webhook, ids.into_iter().map(Target::Object))
        .aged(*age, if is_by_webhook { 2 * MINUTE } else { GRACE })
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

#[cfg(test)]
mod application_tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_quota() {
        on_platforms(Ipi, |mut lab| {
            let message = r#"pods "cart-1" is forbidden: exceeded quota: team, requested: cpu=1"#;
            let refused = json!([{"type": "ReplicaFailure", "status": "True", "message": message, "lastTransitionTime": lab.ago(3600)}]);
            let cart = lab
                .object("apps/v1", "Deployment", "cart", 3600)
                .set("metadata/namespace", "shop")
                .set("status/conditions", refused);
            lab.list("shop", "deployments", [cart]);
            lab.has_root("application-pods-refused", "exceeded quota: team");
        });
    }
}
