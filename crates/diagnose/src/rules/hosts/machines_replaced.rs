use model::{
    Event, KindRef, ObjectRef,
    text::{time::HOUR, words::count},
};
use regex::regex;

use super::wording::DELETING_DESTROYS;
use crate::{
    Case,
    components::Component,
    rank::{dependency::Target, draft::Draft, naming},
    rules::{Rule, applications::alike},
};

pub(crate) const RULE: Rule = Rule {
    name: "machines-replaced",
    explanation: "A MachineHealthCheck has deleted three Machines of one set within two hours, before any of them had a Node. The one \
        that exists then always looks young.",
    reads: &[(KIND, &["spec.nodeStartupTimeout"])],
    check,
};

const KIND: &str = "MachineHealthCheck.machine.openshift.io";
const LEAST: usize = 3;

fn check(case: &Case) -> Vec<Draft> {
    let is_recent = |event: &&Event| {
        event.reason == "MachineDeleted"
            && case
                .cluster
                .age(event.last)
                .is_some_and(|age| age < 2 * HOUR)
    };
    // The message has namespace/check/machine/node, and the last is empty for a Machine without a Node.
    let keyed = |event: &&Event| {
        let found = regex!(r"Machine ([^/ ]+)/([^/ ]+)/([^/ ]+)-[^-/ ]+/ ")
            .captures(&event.message.text)?;
        Some([1, 2, 3].map(|group| found[group].to_owned()))
    };
    let deletions = case
        .cluster
        .events
        .iter()
        .filter(is_recent)
        .filter_map(|event| keyed(&event).map(|key| (key.clone(), (key, event))));
    alike(deletions)
        .iter()
        .filter(|group| group.len() >= LEAST)
        .filter_map(|group| draft(case, group))
        .collect()
}

fn draft(case: &Case, deletions: &[([String; 3], &Event)]) -> Option<Draft> {
    let [namespace, check, set] = &deletions[0].0;
    let waiting: Vec<&str> = case
        .cluster
        .machines
        .iter()
        .filter(|machine| machine.meta.name.starts_with(set) && !machine.is_linked())
        .map(|machine| &*machine.meta.name)
        .collect();
    waiting.first()?;
    let id = ObjectRef::new(KindRef::parse(KIND), namespace, check);
    let timeout = case
        .fields(&id)
        .and_then(|fields| fields.at("spec.nodeStartupTimeout").sourced_text());
    let title = format!("MachineHealthCheck {check} deletes each new Machine before it can join");
    let summary = format!(
        "It has replaced {} of {set} that had no Node after its nodeStartupTimeout of {}. These hosts need longer, or cannot join at all.",
        count(deletions.len(), "Machine"),
        timeout.as_ref().map_or("10m", |timeout| &timeout.text)
    );
    let draft = Draft::new(&RULE, title, summary)
        .certainty(report::Certainty::Likely)
        .about([id.clone()])
        .about_named(model::Kind::Machine, &waiting)
        .quotes(&timeout)
        .quotes(deletions.iter().rev().take(2).map(|(_, event)| &event.message))
        .step(format!("Raise nodeStartupTimeout, or pause the check, and see whether the next host joins: `{}`", naming::command("edit", &id)))
        .caution(DELETING_DESTROYS)
        .affects(waiting.iter().map(|name| Target::machine(name)).chain([Target::Part(Component::WORKERS), Target::Whole(Component::WORKERS)]))
        .aged(deletions.iter().filter_map(|(_, event)| case.cluster.age(event.last)).max(), 0);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_third_deletion_shows_that_the_young_machine_will_not_join() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.machine("metal-zzzzz", 4)
                    .set("status/phase", "Provisioned"),
            );
            for number in 1..=3 {
                lab.is_quiet();
                let name = lab.host(&format!("metal-{number}xxxx"));
                let event = lab
                    .object("v1", "Event", &name, 0)
                    .set("metadata/namespace", "openshift-machine-api")
                    .set("type", "Normal")
                    .set("reason", "MachineDeleted");
                let message = format!(
                    "Machine openshift-machine-api/workers/{name}/ has been remediated by requesting to delete Machine object"
                );
                lab.add(
                    event
                        .set("message", message)
                        .set("lastTimestamp", lab.ago(12 * number))
                        .set("involvedObject", json!({"kind": "Machine", "name": name})),
                );
            }
            lab.has_root("machines-replaced", "nodeStartupTimeout");
        });
    }
}
