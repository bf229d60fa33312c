use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::Blocker,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    Kind, MachineSet, ObjectRef,
    text::{
        go_error,
        words::{count, shell},
    },
};

use super::{controller, leftover_machines, machine_grace};

pub(crate) const RULE: Rule = Rule {
    name: "machine-set-short",
    explanation: "A MachineSet wants Machines and has made none of them. A webhook refuses them, or its controller \
        is not running.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let cluster = case.cluster;
    let has_leftovers = !case.blocked(Blocker::Leftover).is_empty();
    let is_leftover = |set: &MachineSet| {
        has_leftovers
            && leftover_machines::machine_sets(cluster).any(|one| one.meta.name == set.meta.name)
    };
    let has_machines = |set: &MachineSet| {
        cluster.machines.iter().any(|machine| {
            machine
                .meta
                .name
                .starts_with(&format!("{}-", set.meta.name))
                || machine.machine_set.as_ref() == Some(&set.meta.name)
        })
    };
    let is_short = |set: &&MachineSet| {
        set.desired > Some(0)
            && set.current == Some(0)
            && set.meta.deleted.is_none()
            && !has_machines(set)
            && !is_leftover(set)
    };
    cluster
        .machine_sets
        .iter()
        .filter(is_short)
        .map(|set| draft(case, set))
        .collect()
}

fn draft(case: &Case, set: &MachineSet) -> Draft {
    let name = &set.meta.name;
    let events = case.events_of(&ObjectRef::named(Kind::MachineSet, name));
    let error = set
        .error
        .as_ref()
        .or(events.first().map(|event| &event.message));
    let logs = case
        .cluster
        .logs
        .iter()
        .filter(|log| log.source.is("machineset-controller"));
    let wanted = count(set.desired.unwrap_or(0) as usize, "Machine");
    Draft::new(&RULE, format!("MachineSet {name} wants {wanted} and has none"), "Its controller has not created them.")
        .symptom()
        .warning()
        .and(error.map(|error| format!("It says: {}.", go_error::innermost(&error.text, 300))))
        .about_named(Kind::MachineSet, [name])
        .keyed_by_error(error.map(|error| &*error.text))
        .quotes(error)
        .places([&set.desired_place])
        .clues(error.map(|error| Clue::status(error.clone(), Source::Machine)))
        .clues(logs.flat_map(|log| case.log_clues(log, Source::Machine)))
        .step(format!(
            "Read its events: `oc -n openshift-machine-api describe machinesets.machine.openshift.io {}`",
            shell(name)
        ))
        .step(
            "Read its controller's log: `oc -n openshift-machine-api logs \
            deploy/machine-api-controllers -c machineset-controller`"
                .to_owned(),
        )
        .affects([Target::Part(Component::WORKERS)])
        .depends_on(Basis::Shared, controller("machineset-controller"))
        .aged(case.cluster.age(set.meta.created), machine_grace(case))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_set_of_zero_is_fine() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.machine_set(0, 0).set("metadata/name", "infra"));
            lab.is_quiet();
            lab.add(lab.machine_set(2, 0).set("metadata/name", "infra"));
            lab.has_root("machine-set-short", "wants 2 Machines");
        });
    }
}
