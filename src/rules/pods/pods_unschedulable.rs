use super::{POD_GRACE, about, described, event_clues, is_often_harmless, judged, oc, pod_age};
use crate::{
    model::{Condition, Pod, Status},
    rules::{
        Case, Draft, Rule,
        engine::{
            clue::Clue,
            dependency::{Basis, Target},
        },
    },
    signatures::{Part, Source},
    text::{
        self,
        excerpt::clip,
        words::{agree, count, shell},
    },
};

pub(crate) const RULE: Rule = Rule {
    name: "pods-unschedulable",
    explanation: "Platform pods have found no Node for 10 minutes. They usually follow from missing or cordoned \
        Nodes; otherwise the scheduler's message says what they lack.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let unscheduled = judged(case)
        .filter(|pod| pod.node.is_none())
        .filter_map(|pod| Some((pod, pod.conditions.when("PodScheduled", Status::False)?)));
    let (for_volumes, for_nodes): (Vec<_>, Vec<_>) =
        unscheduled.partition(|(_, condition)| text::holds(&condition.message, "PersistentVolumeClaim"));
    [(for_volumes, false), (for_nodes, true)]
        .into_iter()
        .filter(|(group, _)| !group.is_empty())
        .map(|(group, wants_nodes)| draft(case, &group, wants_nodes))
        .collect()
}

fn draft(case: &Case, group: &[(&Pod, &Condition)], wants_nodes: bool) -> Draft {
    let pods: Vec<&Pod> = group.iter().map(|(pod, _)| *pod).collect();
    let (pod, condition) = group.iter().find(|(pod, _)| pod.workload().starts_with("router")).unwrap_or(&group[0]);
    let says = Some(clip(&condition.message, 300))
        .filter(|message| !message.is_empty())
        .map(|message| format!("The scheduler says: {message}"));
    let draft = Draft::new(
        &RULE,
        format!("{} cannot be scheduled", count(pods.len(), "platform pod")),
        format!("No Node takes {}.", described(&pods)),
    )
    .symptom()
    .effect(agree(pods.len(), "This pod cannot be scheduled", "These pods cannot be scheduled"))
    .keyed_by_error(&*condition.message)
    .suspect_if(says.is_some())
    .warning_if(true)
    .and(says)
    .quote(&condition.place, "nodes are available")
    .clues(group.iter().take(20).flat_map(|(_, condition)| Clue::condition(condition, Source::Pod)))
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
        draft.depends_on(Basis::Shared, [Target::NoWorkers]).usually_depends_on([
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
}
