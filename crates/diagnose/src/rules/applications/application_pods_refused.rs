use crate::{
    Case, Draft,
    join::workloads::Workload,
    rank::{clue::Clue, dependency::Target, naming},
    rules::Rule,
    signatures::Source,
};
use model::{
    ObjectRef, SourcedText, When,
    text::{excerpt::clip, words::count},
};

use super::{GRACE, alike, called, called_all, namespaces, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "application-pods-refused",
    explanation: "An application has fewer pods than it wants, and the API refuses to create more: by a quota, a \
        LimitRange, Pod Security, an SCC, a missing service account or a webhook.",
    check,
    ..Rule::BASE
};

/// Words of the refusal, who refuses, and what to do.
const CAUSES: [(&str, &str, &str); 8] = [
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

type Refused<'a, 'c> = (&'a Workload<'c>, SourcedText, When);

fn check(case: &Case) -> Vec<Draft> {
    let workloads = namespaces(case).flat_map(|namespace| &namespace.workloads);
    let refused = workloads.filter_map(|workload| refusal(case, workload));
    alike(refused.map(|one| (without_pod(&one.1.text).to_owned(), one)))
        .iter()
        .map(|group| draft(case, group))
        .collect()
}

/// A Deployment says it in a condition. The other kinds have only events.
fn refusal<'a, 'c>(case: &Case<'c>, workload: &'a Workload<'c>) -> Option<Refused<'a, 'c>> {
    if workload.wanted > 0
        && let Some(condition) = workload.when("ReplicaFailure", "True")
    {
        return Some((
            workload,
            condition.get("message").sourced_text()?,
            condition.get("lastTransitionTime").when(),
        ));
    }
    let is_short = workload.existing < workload.wanted;
    let event = case
        .all_events_of(&workload.id)
        .find(|event| is_short && event.reason == "FailedCreate")?;
    Some((workload, event.message.clone(), workload.stored.created()))
}

fn without_pod(refusal: &str) -> &str {
    refusal
        .split_once("is forbidden: ")
        .map_or(refusal, |(_, why)| why)
}

fn draft(case: &Case, group: &[Refused]) -> Draft {
    let (first, said, since) = &group[0];
    let ids: Vec<ObjectRef> = group
        .iter()
        .map(|(workload, ..)| workload.id.clone())
        .collect();
    let cause = CAUSES.iter().find(|(words, ..)| said.text.contains(words));
    let title = format!(
        "{}: {}",
        called_all(&ids),
        cause.map_or("its pods are refused", |(_, who, _)| who)
    );
    let summary = format!(
        "{} has {} of {}, and the API refuses new ones: {}.",
        called(&first.id),
        first.existing,
        count(first.wanted as usize, "pod"),
        clip(without_pod(&said.text), 420)
    );
    // A webhook that stops its own pods is the cause, and no victim of them.
    let is_by_webhook = Target::webhook_in(&said.text).is_some();
    of_application(&RULE, title, summary)
        .and((first.existing >= first.wanted).then(|| "So its rollout cannot go on.".to_owned()))
        .about(ids.iter().cloned())
        .keyed_by_error(without_pod(&said.text))
        .effect("These pods cannot be created")
        .quotes(group.iter().map(|(_, said, _)| said).take(3))
        .clues([Clue::status(said.clone(), Source::Pod)])
        .step(cause.map(|(.., step)| (*step).to_owned()))
        .step(format!(
            "Read the whole refusal: `{}`",
            naming::command("describe", &first.id)
        ))
        .affects_if(!is_by_webhook, ids.into_iter().map(Target::Object))
        .aged(case.age_of(*since), GRACE)
}

#[cfg(test)]
mod tests {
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
