use std::collections::{BTreeMap, BTreeSet};

use crate::{Case, Draft, join::workloads::Workload, rank::dependency::Target, rules::Rule};
use model::{
    ObjectRef, Pod, SourcedText,
    text::{
        excerpt::clip,
        words::{count, shell},
    },
};

use super::{GRACE, called, namespaces, of_application, pods};

pub(crate) const RULE: Rule = Rule {
    name: "rollout-stuck",
    explanation: "An application's Deployment has passed its progress deadline and lacks ready pods, and no pod of it is \
        there to say why, unless one was evicted.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let is_unready = |pod: &&Pod| {
        pod.containers.is_empty() || pod.containers.iter().any(|container| !container.ready)
    };
    let spoken_for: BTreeSet<ObjectRef> = pods::judged(case)
        .filter(is_unready)
        .map(|pod| pods::owner(case, pod))
        .collect();
    let evicted = case
        .cluster
        .pods
        .iter()
        .filter(|pod| pod.phase.text == "Failed");
    let evictions: BTreeMap<ObjectRef, &SourcedText> = evicted
        .filter_map(|pod| Some((pods::owner(case, pod), pod.message.as_ref()?)))
        .collect();
    let is_open = |workload: &&Workload| {
        workload.ready < workload.wanted
            && workload.when("ReplicaFailure", "True").is_none()
            && !spoken_for.contains(&workload.id)
    };
    let short = namespaces(case)
        .flat_map(|namespace| &namespace.workloads)
        .filter(is_open);
    short
        .filter_map(|workload| draft(case, workload, evictions.get(&workload.id).copied()))
        .collect()
}

fn draft(case: &Case, workload: &Workload, eviction: Option<&SourcedText>) -> Option<Draft> {
    let stuck = workload.when("Progressing", "False")?;
    let summary = format!(
        "{} of {} are ready, and it has passed its deadline.",
        workload.ready,
        count(workload.wanted as usize, "pod")
    );
    let draft = of_application(
        &RULE,
        format!("{}: its rollout is stuck", called(&workload.id)),
        summary,
    )
    .symptom()
    .suspect_if(eviction.is_some())
    .and(eviction.map(|said| format!("One of its pods says: {}", clip(&said.text, 300))))
    .about([workload.id.clone()])
    .keyed([workload.stored.name()])
    .quotes(eviction)
    .places([&stuck.get("reason").or(stuck).place()])
    .step(format!(
        "Look at its pods: `oc -n {} get pods -o wide`",
        shell(workload.id.namespace())
    ))
    .affects([Target::Object(workload.id.clone())])
    .usually_depends_on([Target::AnyNode, Target::NoWorkers])
    .aged(case.age_of(stuck.get("lastTransitionTime").time()), GRACE);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn gives_way_to_a_pod_that_says_why() {
        on_platforms(Ipi, |mut lab| {
            let stuck = json!([{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]);
            let cart = lab
                .object("apps/v1", "Deployment", "cart", 3600)
                .set("metadata/namespace", "shop")
                .set("status/conditions", stuck);
            lab.list("shop", "deployments", [cart]);
            lab.has_root("rollout-stuck", "0 of 1 pod");
            lab.list(
                "shop",
                "pods",
                [lab.crashing_pod("shop", "cart", 9).of_deployment("cart")],
            );
            assert_eq!(lab.chain(), ["application-crashing"]);
        });
    }
}
