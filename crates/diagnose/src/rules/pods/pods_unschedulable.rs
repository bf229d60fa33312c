use std::collections::BTreeMap;

use model::{
    ObjectRef, Place, Pod, SourcedText,
    text::{
        self,
        excerpt::clip,
        go_error,
        time::MINUTE,
        words::{agree, list},
    },
};

use super::failing::{Failing, Side, is_often_harmless};
use crate::{
    Case,
    components::Component,
    join::{
        pods::{self, Trouble},
        relations,
    },
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
    },
    rules::Rule,
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "pods-unschedulable",
    explanation: "Platform pods have found no Node for 10 minutes. They usually follow from missing or cordoned Nodes. Otherwise \
        the scheduler is replayed to say what they lack.",
    reads: &[("Node", &["spec.taints"])],
    check: |case| check(case, Side::Platform),
};

pub(crate) const OF_APPLICATIONS: Rule = Rule {
    name: "application-unschedulable",
    explanation: "An application's pods find no Node. They follow from a claim that is not bound, or from Nodes that are down. \
        Otherwise the scheduler is replayed to say what they ask for that no Node has. They get five minutes unless that is for good.",
    check: |case| check(case, Side::Applications),
    ..Rule::BASE
};

/// From 4.21 the scheduler says this, where it used to name the taint.
const SOME_TAINT: &str = "untolerated taint(s)";

fn check(case: &Case, side: Side) -> Vec<Draft> {
    let all = Failing::all(case, side, |pod, trouble| {
        let Trouble::Unscheduled(refusal) = trouble else {
            return None;
        };
        let words = refusal.as_ref().map_or("", |refusal| &refusal.text);
        // The scheduler's words are the same for different selectors and claims.
        let key = match side {
            Side::Platform => waits_for_a_volume(words).to_string(),
            Side::Applications => {
                let selector =
                    pods::spec(case, pod).map(|spec| relations::labels(spec.get("nodeSelector")));
                format!(
                    "{} {selector:?} {:?}",
                    go_error::normalised(words),
                    claims(case, pod)
                )
            }
        };
        Some((key, refusal))
    });
    all.iter().map(|failing| draft(case, failing)).collect()
}

fn waits_for_a_volume(refusal: &str) -> bool {
    text::holds(refusal, "PersistentVolumeClaim")
}

fn claims(case: &Case, pod: &Pod) -> Vec<ObjectRef> {
    let volumes = pods::spec(case, pod)
        .into_iter()
        .flat_map(|spec| spec.get("volumes").items());
    let names = volumes.filter_map(|volume| volume.at("persistentVolumeClaim.claimName").string());
    names
        .map(|name| {
            ObjectRef::new(
                model::KindRef::parse("PersistentVolumeClaim"),
                pod.meta.namespace(),
                &name,
            )
        })
        .collect()
}

/// The taints that keep pods off Nodes, as `{key: value}`, each where its first Node has it.
fn taints(case: &Case) -> BTreeMap<String, Place> {
    let mut found = BTreeMap::new();
    for taint in case
        .fields_of("Node")
        .flat_map(|(_, node)| node.at("spec.taints").items())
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

fn draft(case: &Case, failing: &Failing<Option<SourcedText>>) -> Draft {
    let (pod, refusal) = (failing.pods[0], failing.sign.as_ref());
    let whole = refusal.map_or("", |refusal| &refusal.text);
    let words = whole
        .split(" preemption:")
        .next()
        .unwrap_or_default()
        .trim_end_matches(['.', ',', ' ']);
    let taints = if words.contains(SOME_TAINT) {
        taints(case)
    } else {
        BTreeMap::new()
    };
    let (failure, summary) = match refusal {
        Some(_) => (
            "cannot be scheduled",
            format!("The scheduler says: {}.", clip(words, 300)),
        ),
        None => (
            "is Pending without a Node",
            "The input holds no word of the scheduler on it.".to_owned(),
        ),
    };
    let draft = match failing.side {
        Side::Platform => failing
            .draft(case, &RULE, failure, &summary)
            .keyed_by_error(whole)
            .aged(failing.age(case), 10 * MINUTE),
        Side::Applications => failing
            .draft(case, &OF_APPLICATIONS, failure, &summary)
            .keyed_by_error(words)
            .aged(failing.age(case), 5 * MINUTE),
    };
    let (absent, present): (Vec<_>, Vec<_>) = claims(case, pod)
        .into_iter()
        .partition(|claim| words.contains(&format!("\"{}\" not found", claim.name)));
    let is_for_a_volume = waits_for_a_volume(words);
    // What is applied together comes within moments.
    let draft = if absent.is_empty() || failing.side == Side::Platform {
        draft
    } else {
        Draft {
            grace: MINUTE / 3,
            ..draft
        }
    };
    // Where every Node is Ready, the replay says more than that none takes pods.
    let may_lack_workers =
        failing.side == Side::Platform || !case.cluster.nodes.iter().all(model::Node::is_ready);
    // The platform's pods are meant to fit the Nodes. An application's may ask for anything.
    let lacks_nodes = match failing.side {
        Side::Platform => !is_for_a_volume && !draft.is_young(),
        Side::Applications => text::holds_any(
            words,
            &["unschedulable", "node.kubernetes.io/", "no nodes available"],
        ),
    };
    draft
        .effect(agree(
            failing.pods.len(),
            "This pod cannot be scheduled",
            "These pods cannot be scheduled",
        ))
        .warning()
        .and((!taints.is_empty()).then(|| {
            format!(
                "Nodes are tainted with {}.",
                list(&taints.keys().collect::<Vec<_>>(), 3)
            )
        }))
        .quote(
            refusal.map_or(&pod.phase.place, |refusal| &refusal.place),
            "nodes are available",
        )
        .clues(refusal.map(|refusal| Clue::status(refusal.clone(), Source::Pod)))
        .clues(naming_taints(words, &taints))
        .clues(failing.events(case))
        .step(format!(
            "Read why each Node is ruled out: `{}`",
            failing.describe()
        ))
        .depends_on(
            Basis::Shared,
            present
                .into_iter()
                .map(Target::Object)
                .chain(absent.into_iter().map(Target::Absent)),
        )
        .depends_on_if(
            !is_for_a_volume && may_lack_workers,
            Basis::Shared,
            [Target::NoWorkers],
        )
        .depends_on_if(
            refusal.is_none(),
            Basis::Shared,
            [Target::Part(Component::SCHEDULER)],
        )
        .depends_on_if(
            is_for_a_volume && failing.side == Side::Platform,
            Basis::DIRECT,
            [Target::Part(Component::STORAGE)],
        )
        .depends_on_if(lacks_nodes, Basis::DIRECT, [Target::AnyNode])
        .depends_on_if(
            lacks_nodes && failing.side == Side::Platform,
            Basis::DIRECT,
            [Component::WORKERS, Component::MASTERS].map(Target::Part),
        )
        .common_if(
            failing.side == Side::Platform && failing.pods.iter().all(|pod| is_often_harmless(pod)),
        )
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

#[cfg(test)]
mod application_tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_selector_at_once() {
        on_platforms(Ipi, |mut lab| {
            let message =
                "0/5 nodes are available: 2 node(s) didn't match Pod's node affinity/selector.";

            let pod = lab
                .unscheduled_pod("shop", "cart", 1, message)
                .set("spec/containers", json!([{"name": "cart"}]))
                .set("spec/nodeSelector", json!({"disk": "ssd"}));
            lab.list("shop", "pods", [pod]);
            lab.has_root(
                "application-unschedulable",
                "No Node has the label disk=ssd",
            );
        });
    }
}
