use crate::components::Component;
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::evidence::changes::{Action, Change, Record},
    rank::{
        dependency::{CauseLink, Via},
        draft::Significance,
        naming,
    },
    rules::Rule,
};
use model::{
    Kind, ObjectRef, Place, Status, is_platform_namespace,
    text::{
        mentions,
        time::{MINUTE, Seconds, Time, duration},
        words::{capitalised, list},
    },
};
use report::{Area, Certainty, Severity};

use super::machine_config;

pub(crate) const RULE: Rule = Rule {
    name: "change-before-failure",
    explanation: "Someone changed an object in a failure's chain within 15 minutes before it began, or a Node went down \
        while it was taking a new MachineConfig. If nothing else explains the failure, the change is its likely \
        cause. Otherwise the cause mentions it. A change that is merely recent is not reported.",
    // It works on what the other rules have found.
    ..Rule::BASE
};

/// How long a failure may take to show.
const BEFORE: Seconds = 15 * MINUTE;
/// Clocks differ, and an audit log has a request's end.
const AFTER: Seconds = MINUTE;

pub(crate) fn add(case: &Case, drafts: &mut Vec<Draft>) {
    let mut inserted: BTreeMap<&Place, usize> = BTreeMap::new();
    let is_open_root = |draft: &Draft| {
        draft.links.is_empty()
            && draft.may_matter()
            && draft.significance != Significance::Mild
            && !draft.areas.contains(&Area::Changes)
    };
    for index in 0..drafts.len() {
        let root = &drafts[index];
        if !is_open_root(root) {
            continue;
        }
        // In the past, a Node's reboot for a new config is observed as what it is, and is no failure.
        let of_config = if case.window.get().is_none() {
            machine_config::behind(case, root)
        } else {
            None
        };
        let Some((change, onset)) = of_config.or_else(|| in_chain(case, root)) else {
            continue;
        };
        if root.names_a_cause() || root.has_a_reason() {
            let sentence = format!(
                "{} before this began, {}.",
                capitalised(&lead(change, onset)),
                change.sentence()
            );
            drafts[index].remark(
                Area::Changes,
                sentence,
                &change.place,
                change.user.unwrap_or_default(),
            );
            continue;
        }
        let cause = *inserted.entry(&change.place).or_insert_with(|| {
            drafts.push(draft(case, change, onset, &drafts[index]));
            drafts.len() - 1
        });
        drafts[index].links.push(CauseLink {
            cause,
            via: Via::Change(lead(change, onset)),
        });
    }
}

fn lead(change: &Change, onset: Time) -> String {
    Some(onset.since(change.time))
        .filter(|&lead| lead >= 10)
        .map_or("moments".to_owned(), duration)
}

/// A container's failure has no start of its own, so the time since its pod was last ready stands in.
fn onset(case: &Case, root: &Draft) -> Option<Time> {
    let of_pods = || {
        root.subjects
            .iter()
            .filter_map(|subject| {
                case.cluster
                    .pod(subject)?
                    .conditions
                    .when("Ready", Status::False)?
                    .since
                    .at
            })
            .min()
    };
    root.age
        .zip(case.cluster.now())
        .map(|(age, now)| now.plus(-age))
        .or_else(of_pods)
}

fn in_chain<'c>(case: &'c Case, root: &Draft) -> Option<(&'c Change<'c>, Time)> {
    let onset = onset(case, root)?;
    let workloads: Vec<ObjectRef> = root
        .subjects
        .iter()
        .filter_map(|subject| case.cluster.pod(subject)?.workload_id())
        .collect();
    let operators: Vec<&str> = root
        .subjects
        .iter()
        .filter(|subject| subject.kind.is(Kind::Operator))
        .map(|subject| &*subject.name)
        .collect();
    let of_namespaces = root
        .subjects
        .iter()
        .filter_map(|subject| case.namespaces.component_in(subject.namespace()));
    let broken = root.affects.iter().filter_map(|target| {
        if let crate::rank::dependency::Target::Whole(component) = target {
            Some(*component)
        } else {
            None
        }
    });
    let components: Vec<Component> = operators
        .iter()
        .filter_map(|operator| Component::of_operator(operator))
        .chain(of_namespaces)
        .chain(broken)
        .collect();
    let is_its = |change: &&Change| {
        let object = &change.object;
        let is_in_its_namespace = |operator: &&str| {
            case.namespaces
                .of(operator)
                .iter()
                .any(|namespace| namespace == object.namespace())
        };
        let configures = components.iter().any(|component| {
            component
                .description()
                .settings
                .iter()
                .any(|kind| **kind == *object.kind.name)
        }) || operators.iter().any(is_in_its_namespace);
        let is_subject = root.subjects.contains(object) || workloads.contains(object);
        // Everything was created at some time before it failed, and a pod is deleted to mend it.
        let is_telling = !((is_subject && change.action == Action::Created)
            || object.kind.is(Kind::Pod)
            || change.is_generated());
        let is_rollout = change.action == Action::RolledOut
            && is_subject
            && !is_platform_namespace(object.namespace());
        is_telling
            && (is_rollout
                || (change.is_deliberate() && (is_subject || configures || is_named(root, object))))
    };
    let mut just_before = case
        .readings
        .changes
        .iter()
        .filter(|change| (-AFTER..=BEFORE).contains(&onset.since(change.time)));
    Some((just_before.find(is_its)?, onset))
}

/// Names such as `cluster` and `default` stand in many messages.
fn is_named(root: &Draft, object: &ObjectRef) -> bool {
    let is_near = object.namespace.is_none()
        || object.namespace() == "openshift-config"
        || root
            .subjects
            .iter()
            .any(|subject| subject.namespace == object.namespace);
    let mut words = root
        .clues
        .iter()
        .filter(|clue| !clue.is_nearby())
        .map(|clue| &clue.message.text)
        .chain([&root.finding.summary]);
    let is_distinct =
        object.name.len() > 7 && (object.namespace.is_some() || object.name.contains(['-', '.']));
    is_near
        && is_distinct
        && &*object.kind.name != "Namespace"
        && words.any(|text| mentions(text, &object.name))
}

fn draft(case: &Case, change: &Change, onset: Time, victim: &Draft) -> Draft {
    let object = &change.object;
    let fields = match change.record {
        Record::Fields(fields) if change.action != Action::Created && !fields.is_empty() => {
            Some(format!("That tool has set {}.", list(fields, 4)))
        }
        _ => None,
    };
    let is_machine_config = &*object.kind.name == "MachineConfig";
    let consequence = if is_machine_config {
        "The Node went down while it was taking the config that holds it."
    } else {
        "Nothing else in the input explains the failure."
    };
    let summary = format!(
        "{} at {}, {} before the failure began. {consequence}",
        change.sentence(),
        change.time.spoken(),
        lead(change, onset)
    );
    let title = format!(
        "{} {} was {} just before the failure",
        object.kind.name,
        object.key(),
        change.verb()
    );
    let draft = Draft::new(&RULE, title, summary)
        .in_area(Area::Changes)
        .and(fields)
        .certainty(if is_machine_config {
            Certainty::Likely
        } else {
            Certainty::Suspected
        })
        .warning_if(victim.finding.severity != Severity::Error)
        .significance(Significance::Common)
        .about([object.clone()])
        .keyed([&*object.kind.name, &object.name])
        .quote(&change.place, change.user.unwrap_or_default())
        .aged(case.age_of(change.time), 0);
    match change.action {
        _ if is_machine_config => machine_config::with_advice(draft, object, victim),
        Action::RolledOut => {
            draft.step(format!("Go back to the revision before it: `{}`", naming::command("rollout undo", object)))
        }
        Action::Deleted => draft.step("Restore it from a backup, or from whatever manages it.".to_owned()),
        _ => draft.step(format!(
            "Review the change, and undo it if it fits the failure: `{} -o yaml --show-managed-fields`",
            naming::command("get", object)
        )),
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_the_change_to_be_in_the_chain_and_just_before() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.degraded("authentication", 30, "the login page does not load"));
            let config = |lab: &Lab, kind: &str, age: i64| {
                lab.edited(
                    lab.object("config.openshift.io/v1", kind, "cluster", 500),
                    age,
                    "oc",
                    "templates",
                )
            };
            lab.add(config(&lab, "Scheduler", 33));
            for age in [90, 10] {
                lab.add(config(&lab, "OAuth", age));
                lab.has_roots(&["operator-failing"]);
            }
            lab.add(config(&lab, "OAuth", 33));
            let request = lab
                .request(33, "alice", "patch oauths", 200)
                .set("userAgent", "oc/4.16 (linux)");
            lab.audit(
                1,
                request
                    .set("objectRef/name", "cluster")
                    .set("objectRef/apiGroup", "config.openshift.io"),
            );
            lab.has_root(
                "change-before-failure",
                "OAuth cluster was changed by alice with oc at 2025-03-10 09:27 UTC, 3 min before",
            );
        });
    }

    #[test]
    fn names_the_machine_config_that_a_dead_node_was_taking() {
        on_platforms(Upi, |mut lab| {
            let config = |lab: &Lab, name: &str, age: i64| {
                lab.object(
                    "machineconfiguration.openshift.io/v1",
                    "MachineConfig",
                    name,
                    age,
                )
            };
            for (name, age) in [
                ("rendered-worker-1", 500),
                ("50-old", 400),
                ("99-bond", 90),
                ("rendered-worker-2", 90),
            ] {
                lab.add(config(&lab, name, age));
            }
            let taking = |lab: &Lab, desired: &str| {
                let annotation = |key: &str| {
                    format!("metadata/annotations/machineconfiguration.openshift.io~{key}Config")
                };
                lab.silent_node("worker-a", 40)
                    .set(&annotation("current"), "rendered-worker-1")
                    .set(&annotation("desired"), desired)
            };
            lab.add(taking(&lab, "rendered-worker-1"));
            lab.has_roots(&["node-not-ready"]);
            lab.add(taking(&lab, "rendered-worker-2"));
            lab.has_root("change-before-failure", "MachineConfig 99-bond was created");
        });
    }
}
