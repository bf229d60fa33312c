use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
    },
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Condition, Place, Pod, SourcedText, Status,
    text::{
        self,
        excerpt::clip,
        words::{agree, count, list, shell},
    },
};

use super::{POD_GRACE, about, described, event_clues, is_often_harmless, judged, oc, pod_age};

pub(crate) const RULE: Rule = Rule {
    name: "pods-unschedulable",
    explanation: "Platform pods have found no Node for 10 minutes. They usually follow from missing or cordoned \
        Nodes; otherwise the scheduler's message says what they lack.",
    reads: &[("Node", &["spec.taints"])],
    check,
};

/// From 4.21 the scheduler says this, where it used to name the taint.
const SOME_TAINT: &str = "untolerated taint(s)";

fn check(case: &Case) -> Vec<Draft> {
    let unscheduled = judged(case)
        .filter(|pod| pod.node.is_none())
        .filter_map(|pod| Some((pod, pod.conditions.when("PodScheduled", Status::False)?)));
    let (for_volumes, for_nodes): (Vec<_>, Vec<_>) = unscheduled
        .partition(|(_, condition)| text::holds(&condition.message, "PersistentVolumeClaim"));
    [(for_volumes, false), (for_nodes, true)]
        .into_iter()
        .filter(|(group, _)| !group.is_empty())
        .map(|(group, wants_nodes)| draft(case, &group, wants_nodes))
        .collect()
}

/// The taints that keep pods off Nodes, as `{key: value}`, each where its first Node has it.
fn taints(case: &Case) -> BTreeMap<String, Place> {
    let mut found = BTreeMap::new();
    for taint in case
        .all("Node")
        .filter_map(|node| node.fields())
        .flat_map(|node| node.at("spec.taints").items())
    {
        let key = taint.get("key");
        if key.exists() && taint.get("effect").text() != "PreferNoSchedule" {
            found
                .entry(format!("{{{}: {}}}", key.text(), taint.get("value").text()))
                .or_insert_with(|| key.place());
        }
    }
    found
}

/// What an older scheduler would have said, for each taint.
fn naming_taints(message: &str, taints: &BTreeMap<String, Place>) -> Vec<Clue> {
    let clue = |(taint, place): (&String, &Place)| {
        let text = message.replacen(SOME_TAINT, &format!("untolerated taint {taint}"), 1);
        Clue::status(
            SourcedText {
                text,
                place: place.clone(),
            },
            Source::Pod,
        )
    };
    taints.iter().take(20).map(clue).collect()
}

fn draft(case: &Case, group: &[(&Pod, &Condition)], wants_nodes: bool) -> Draft {
    let pods: Vec<&Pod> = group.iter().map(|(pod, _)| *pod).collect();
    let (pod, condition) = group
        .iter()
        .find(|(pod, _)| pod.workload().starts_with("router"))
        .unwrap_or(&group[0]);
    let says = Some(clip(&condition.message, 300))
        .filter(|message| !message.is_empty())
        .map(|message| format!("The scheduler says: {message}"));
    let taints = if condition.message.contains(SOME_TAINT) {
        taints(case)
    } else {
        BTreeMap::new()
    };
    let taint_names: Vec<&String> = taints.keys().collect();
    let draft = Draft::new(
        &RULE,
        format!("{} cannot be scheduled", count(pods.len(), "platform pod")),
        format!("No Node takes {}.", described(&pods)),
    )
    .symptom()
    .effect(agree(
        pods.len(),
        "This pod cannot be scheduled",
        "These pods cannot be scheduled",
    ))
    .keyed_by_error(&*condition.message)
    .suspect_if(says.is_some())
    .warning_if(true)
    .and(says)
    .and((!taints.is_empty()).then(|| format!("Nodes are tainted with {}.", list(&taint_names, 3))))
    .quote(&condition.place, "nodes are available")
    .clues(
        group
            .iter()
            .take(20)
            .flat_map(|(_, condition)| Clue::condition(condition, Source::Pod)),
    )
    .clues(naming_taints(&condition.message, &taints))
    .clues(event_clues(case, &pods))
    .step(format!(
        "Read why each Node is ruled out: `{} describe pod {}`",
        oc(pod.meta.namespace.as_deref()),
        shell(&pod.meta.name)
    ))
    .supporting_if(pods.iter().all(|pod| is_often_harmless(pod)))
    .aged(pod_age(case, &pods), POD_GRACE);
    let draft = about(draft, &pods);
    if wants_nodes && draft.is_young() {
        draft.depends_on(Basis::Shared, [Target::NoWorkers])
    } else if wants_nodes {
        draft
            .depends_on(Basis::Shared, [Target::NoWorkers])
            .usually_depends_on([
                Target::Part(Part::Workers),
                Target::Part(Part::Masters),
                Target::AnyNode,
            ])
    } else {
        draft.usually_depends_on([Target::Part(Part::Storage)])
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_after_ten_minutes() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.unscheduled_pod(
                "openshift-ingress",
                "router-default",
                4,
                "0/5 nodes are available: 5 have no free ports.",
            ));
            lab.is_quiet();
            lab.add(lab.unscheduled_pod(
                "openshift-ingress",
                "router-default",
                40,
                "0/5 nodes are available: 5 have no free ports.",
            ));
            lab.has_root("pods-unschedulable", "no free ports");
        });
    }

    #[test]
    fn the_nodes_name_the_taint_that_the_scheduler_does_not() {
        on_platforms(Ipi, |mut lab| {
            let message = "0/5 nodes are available: 5 node(s) had untolerated taint(s).";
            lab.add(lab.unscheduled_pod("openshift-ingress", "router-default", 40, message));
            let tainted = |lab: &Lab, effect: &str| {
                let taint = json!({"key": "node.cloudprovider.kubernetes.io/uninitialized", "effect": effect});
                lab.node("worker-a").set("spec/taints", [taint])
            };
            lab.add(tainted(&lab, "PreferNoSchedule"));
            lab.has_root(
                "pods-unschedulable",
                "tainted with {node-role.kubernetes.io/master: }.",
            );
            lab.add(tainted(&lab, "NoSchedule"));
            assert!(
                lab.has_roots(&["cloud-node-uninitialized"])[0].evidence[0]
                    .quote
                    .contains("uninitialized")
            );
        });
    }
}
