use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::{relations::Selector, workloads::Workload},
    rank::naming,
    rules::Rule,
};
use model::{IntoMap, Kind, ObjectRef, Pod, document::Field, store::Stored};
use report::Certainty;

use super::{called, of_application};
use crate::join::pods;

pub(crate) const RULE: Rule = Rule {
    name: "budget-blocks-drain",
    explanation: "A Node is cordoned, and one of its pods belongs to an application's PodDisruptionBudget that allows no \
        disruption though all its pods are healthy. A drain waits for that pod for ever.",
    reads: &[
        (KIND, &["spec.selector", "status"]),
        ("Node", &["spec.unschedulable"]),
    ],
    check,
};

const KIND: &str = "PodDisruptionBudget.policy";

fn check(case: &Case) -> Vec<Draft> {
    let cordoned: BTreeMap<&str, Field> = case
        .fields_of("Node")
        .map(|(node, fields)| (node.name(), fields.at("spec.unschedulable")))
        .filter(|(_, cordon)| cordon.is_true())
        .into_map();
    let mut waiting: BTreeMap<&str, Vec<(&Pod, &Workload)>> = BTreeMap::new();
    for pod in case.cluster.pods.iter().filter(|pod| {
        !pod.is_finished()
            && pod
                .node
                .as_deref()
                .is_some_and(|node| cordoned.contains_key(node))
    }) {
        let workload = case.topology.workload(&pods::owner(case, pod));
        waiting
            .entry(pod.meta.namespace())
            .or_default()
            .extend(workload.map(|workload| (pod, workload)));
    }
    let blocked = |(budget, fields): (Stored, Field)| {
        if !spares_none(fields.get("status")) {
            return None;
        }
        let selector = Selector::stated(fields.at("spec.selector"))?;
        let (pod, _) = waiting
            .get(budget.namespace())?
            .iter()
            .find(|(_, workload)| selector.selects(&workload.labels))?;
        let node = pod.node.as_deref()?;
        Some(draft(&budget.id(), fields, pod, node).places([&cordoned[node].place()]))
    };
    case.fields_of(KIND).filter_map(blocked).collect()
}

fn spares_none(status: Field) -> bool {
    let [allowed, healthy, expected] = ["disruptionsAllowed", "currentHealthy", "expectedPods"]
        .map(|key| status.get(key).number::<u32>());
    allowed == Some(0) && expected > Some(0) && healthy >= expected
}

fn draft(id: &ObjectRef, budget: Field, pod: &Pod, node: &str) -> Draft {
    let summary = format!(
        "The Node is cordoned, and the pod {} cannot be evicted from it: the budget wants all {} of its pods to stay.",
        pod.meta.name,
        budget.at("status.expectedPods").text()
    );
    of_application(
        &RULE,
        format!("{} holds up the drain of {node}", called(id)),
        summary,
    )
    .certainty(Certainty::Likely)
    .about([id.clone(), pod.id(), ObjectRef::named(Kind::Node, node)])
    .keyed([&*id.name])
    .also_called(&[
        "drain-blocked",
        "drain-blocked-by-budget",
        "PodDisruptionBudgetAtLimit",
    ])
    .places([&budget.at("status.disruptionsAllowed").place()])
    .step(format!(
        "Run one more replica, or let the budget spare one pod: `{}`",
        naming::command("edit", id)
    ))
    .caution("Deleting the pod gets round the budget, and with it round what the budget protects.")
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_a_cordoned_node() {
        on_platforms(Ipi, |mut lab| {
            let cart = lab.deployment("shop", "cart");
            lab.list("shop", "deployments", [cart]);
            let budget = lab
                .object("policy/v1", "PodDisruptionBudget", "cart", 3600)
                .set("metadata/namespace", "shop");
            let budget = budget.set("spec/selector/matchLabels", json!({"app": "cart"}));
            lab.list(
                "shop",
                "poddisruptionbudgets",
                [budget.set(
                    "status",
                    json!({"disruptionsAllowed": 0, "currentHealthy": 1, "expectedPods": 1}),
                )],
            );
            lab.list(
                "shop",
                "pods",
                [lab.pod("shop", "cart")
                    .of_deployment("cart")
                    .set("spec/nodeName", "spare")],
            );
            assert_eq!(lab.has_roots(&[])[0].rule, "budget-stalls-update");
            lab.list(
                "shop",
                "nodes",
                [lab.object("v1", "Node", "spare", 1)
                    .set("spec/unschedulable", true)],
            );
            lab.has_root("budget-blocks-drain", "holds up the drain of spare");
        });
    }
}
