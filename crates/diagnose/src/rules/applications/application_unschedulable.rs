use crate::{
    Case, Draft,
    join::relations,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    Condition, KindRef, ObjectRef, Pod, Status,
    text::{
        self,
        excerpt::clip,
        go_error,
        time::{MINUTE, Seconds},
    },
};

use super::pods::{self, Failing};

pub(crate) const RULE: Rule = Rule {
    name: "application-unschedulable",
    explanation: "An application's pods have found no Node for five minutes. They follow from a claim that is not bound, or \
        from Nodes that are down. Otherwise the finding says what they ask for that no Node has.",
    reads: &[(
        "Pod",
        &["spec.nodeSelector", "spec.volumes.persistentVolumeClaim"],
    )],
    check,
};

const PATIENCE: Seconds = 5 * MINUTE;

/// Words of the scheduler, what they mean, and what to do. Masters' taints are in nearly every message, so they go last.
const CAUSES: [(&str, &str, &str); 7] = [
    (
        "persistentvolumeclaim",
        "its volume claim is missing or not bound",
        "Create the claim, or see why it is not bound.",
    ),
    (
        "Insufficient",
        "no Node has room for its requests",
        "Lower its requests, or add Nodes.",
    ),
    (
        "anti-affinity",
        "its anti-affinity rules out every Node",
        "Make the rule a preferred one, or add Nodes. A rollout needs a spare Node, or maxUnavailable.",
    ),
    (
        "free ports",
        "its host port is taken on every Node",
        "Drop the hostPort, or run fewer replicas.",
    ),
    (
        "volume node affinity",
        "its volume is in a zone without a Node for it",
        "Add a Node where its volume is.",
    ),
    (
        "selector",
        "no Node matches its node selector or affinity",
        "Label a Node to match, or correct the selector.",
    ),
    (
        "taint",
        "it tolerates no Node's taints",
        "Add a toleration, or remove the taint.",
    ),
];

fn check(case: &Case) -> Vec<Draft> {
    let failing = Failing::all(case, |pod| {
        let condition = pod
            .conditions
            .when("PodScheduled", Status::False)
            .filter(|one| one.reason != "SchedulingGated")?;
        // The scheduler's words are the same for different selectors and claims.
        let asked: Vec<String> = selector(case, pod)
            .into_iter()
            .chain(claims(case, pod).iter().map(ObjectRef::key))
            .collect();
        Some((
            format!("{} {asked:?}", go_error::normalised(&condition.message)),
            condition,
        ))
    });
    failing.map(|failing| draft(case, &failing)).collect()
}

fn selector(case: &Case, pod: &Pod) -> Vec<String> {
    pods::fields(case, pod)
        .map(|fields| relations::labels(fields.at("spec.nodeSelector")))
        .unwrap_or_default()
}

fn claims(case: &Case, pod: &Pod) -> Vec<ObjectRef> {
    let volumes = pods::fields(case, pod)
        .into_iter()
        .flat_map(|fields| fields.at("spec.volumes").items());
    let names = volumes.filter_map(|volume| volume.at("persistentVolumeClaim.claimName").string());
    names
        .map(|name| {
            ObjectRef::new(
                KindRef::parse("PersistentVolumeClaim"),
                pod.meta.namespace(),
                &name,
            )
        })
        .collect()
}

fn draft(case: &Case, failing: &Failing<&Condition>) -> Draft {
    let (condition, pod) = (failing.sign, failing.first());
    let message = condition
        .message
        .split(" preemption:")
        .next()
        .unwrap_or_default()
        .trim_end_matches(['.', ',', ' ']);
    let cause = CAUSES
        .iter()
        .find(|(words, ..)| text::holds(message, words));
    let why = cause
        .map(|(_, meaning, _)| format!(", as {meaning}"))
        .unwrap_or_default();
    let selector = selector(case, pod);
    let wants_nodes = text::holds_any(
        message,
        &["unschedulable", "node.kubernetes.io/", "no nodes available"],
    );
    failing
        .draft(
            &RULE,
            &format!("cannot be scheduled{why}"),
            &format!("The scheduler says: {}.", clip(message, 350)),
        )
        .and(
            (!selector.is_empty()).then(|| format!("Its node selector is {}.", selector.join(","))),
        )
        .effect("It cannot be scheduled")
        .keyed_by_error(message)
        .quote(&condition.place, "nodes are available")
        .clues(Clue::condition(condition, Source::Pod))
        .step(cause.map(|(.., step)| (*step).to_owned()))
        .step(format!("Read what it asks for: `{}`", failing.describe()))
        .depends_on(
            Basis::Shared,
            claims(case, pod)
                .into_iter()
                .map(Target::Object)
                .chain([Target::NoWorkers]),
        )
        .usually_depends_on(wants_nodes.then_some(Target::AnyNode))
        .aged(failing.age(case), PATIENCE)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_selector_after_five_minutes() {
        on_platforms(Ipi, |mut lab| {
            let message =
                "0/5 nodes are available: 2 node(s) didn't match Pod's node affinity/selector.";
            lab.list(
                "shop",
                "pods",
                [lab.unscheduled_pod("shop", "cart", 1, message)],
            );
            lab.is_quiet();
            let pod = lab
                .unscheduled_pod("shop", "cart", 3600, message)
                .set("spec/nodeSelector", json!({"disk": "ssd"}));
            lab.list("shop", "pods", [pod]);
            lab.has_root("application-unschedulable", "node selector is disk=ssd");
        });
    }
}
