use std::collections::{BTreeMap, BTreeSet};

use model::{
    Fidelity, IntoMap, ObjectRef, SourcedText,
    text::{
        excerpt::clip,
        time::MINUTE,
        words::{count, shell},
    },
};

use super::{GRACE, called, namespaces, of_application};
use crate::{
    Case,
    join::{pods, workloads::Workload},
    rank::{dependency::Target, draft::Draft},
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "rollout-stuck",
    explanation: "An application's Deployment has passed its progress deadline and lacks ready pods, or a table shows a workload of \
        some age without any. No pod of it is there to say why, unless one was evicted.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let troubled = case
        .cluster
        .pods
        .iter()
        .filter(|pod| !pod.is_sound() && !pod.is_finished());
    let spoken_for: BTreeSet<(&str, &str)> = troubled
        .map(|pod| (pod.meta.namespace(), pod.workload()))
        .collect();
    let evicted = case
        .cluster
        .pods
        .iter()
        .filter(|pod| pod.phase.text == "Failed");
    let evictions: BTreeMap<ObjectRef, &SourcedText> = evicted
        .filter_map(|pod| Some((pods::owner(case, pod), pod.message.as_ref()?)))
        .into_map();
    let is_open = |workload: &&Workload| {
        workload.ready < workload.wanted
            && !workload.is_job()
            && workload.when("ReplicaFailure", "True").is_none()
            && !spoken_for.contains(&(workload.id.namespace(), &workload.id.name))
    };
    let short = namespaces(case)
        .flat_map(|namespace| &namespace.workloads)
        .filter(is_open);
    short
        .filter_map(|workload| draft(case, workload, evictions.get(&workload.id).copied()))
        .collect()
}

fn draft(case: &Case, workload: &Workload, eviction: Option<&SourcedText>) -> Option<Draft> {
    let ready = format!(
        "{} of {} are ready",
        workload.ready,
        count(workload.wanted as usize, "pod")
    );
    let name = called(&workload.id);
    let draft = match workload.when("Progressing", "False") {
        Some(stuck) => of_application(
            &RULE,
            format!("{name}: its rollout is stuck"),
            format!("{ready}, and it has passed its deadline."),
        )
        .places([&stuck.get("reason").or(stuck).place()])
        .aged(
            case.cluster.age(stuck.get("lastTransitionTime").when()),
            GRACE,
        ),
        // A row has no conditions, so its age must do for the deadline.
        None if workload.stored.fidelity() == Fidelity::Row && workload.ready == 0 => {
            of_application(
                &RULE,
                format!("{name} has no pod that is ready"),
                format!("{ready}."),
            )
            .places([&workload.stored.place()])
            .aged(case.cluster.age(workload.stored.created()), 10 * MINUTE)
        }
        None => return None,
    };
    let draft = draft
        .symptom()
        .and(eviction.map(|message| format!("One of its pods says: {}", clip(&message.text, 300))))
        .about([workload.id.clone()])
        .keyed([workload.stored.name()])
        .quotes(eviction)
        .step(format!(
            "Look at its pods: `oc -n {} get pods -o wide`",
            shell(workload.id.namespace())
        ))
        .affects([Target::Object(workload.id.clone())])
        .depends_on(
            crate::rank::dependency::Basis::Shared,
            [Target::Object(workload.id.clone())],
        )
        .usually_depends_on([Target::AnyNode, Target::NoWorkers]);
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
