//! From a Machine that does not join, to what sets it apart from those that did.

use model::{
    Kind, Machine, ObjectRef, Order,
    text::{
        self,
        words::{count, list},
    },
};
use report::Certainty;

use super::{
    Found,
    differences::{self, Difference},
    lead::Lead,
};
use crate::{
    Case,
    rank::{
        draft::{Draft, Significance},
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "machine-differs",
    explanation: "A Machine does not join and nothing says why, but its providerSpec differs from those of the working Machines of its \
        role. Sizes seldom stop a host, so they alone are only a suspicion.",
    reads: &[("Machine", &["spec.providerSpec.value"])],
    ..Rule::BASE
};

const SIZES: &[&str] = &[
    "machineType",
    "instanceType",
    "vmSize",
    "flavor",
    "numC",
    "memory",
    "size",
    "diskGiB",
    "iops",
];
/// Each Machine has its own, or may well.
const PLACEMENT: &[&str] = &["zone", "metadata.", "apiVersion", "ipAddrs"];

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let subjects = lead
        .draft
        .subjects
        .iter()
        .filter(|subject| subject.kind.is(Kind::Machine));
    let failing = subjects
        .filter_map(|subject| case.cluster.machines.get(&subject.name))
        .find(|machine| !machine.is_linked())?;
    if lead.says_why() {
        return None;
    }
    let id = |machine: &Machine| ObjectRef::named(Kind::Machine, &machine.meta.name);
    let spec = |machine: &Machine| {
        Some(case.fields(&id(machine))?.at("spec.providerSpec.value")).filter(|spec| spec.exists())
    };
    let working: Vec<_> = case
        .cluster
        .machines
        .iter()
        .filter(|other| other.is_linked() && other.is_master() == failing.is_master())
        .filter_map(spec)
        .collect();
    let mut found = differences::of(spec(failing)?, &working);
    found.retain(|one| !text::holds_any(&one.path, PLACEMENT));
    found.order_by_key(|one| text::holds_any(&one.path, SIZES));
    let first = found.first()?;
    let suspects: Vec<&Difference> = found
        .iter()
        .filter(|one| !text::holds_any(&one.path, SIZES))
        .collect();
    let mut names: Vec<&str> = if suspects.is_empty() {
        vec![first.name()]
    } else {
        suspects.iter().map(|one| one.name()).collect()
    };
    names.dedup();
    let role = if failing.is_master() {
        "master"
    } else {
        "worker"
    };
    let siblings = count(working.len(), &format!("working {role}"));
    let owner = match &failing.machine_set {
        Some(set) => naming::command("edit", &ObjectRef::named(Kind::MachineSet, set)),
        None => "oc -n openshift-machine-api edit controlplanemachineset cluster".to_owned(),
    };
    let summary = format!(
        "{} has {} {}, where the others have {}. Of all that sets it apart, this is likeliest to keep it from joining.",
        failing.meta.name, first.path, first.own, first.others
    );
    let cause = Draft::new(&RULE, format!("The {role} Machine that does not join differs from the {siblings} in its {}", list(&names, 3)), summary)
        .certainty(if (1..=2).contains(&suspects.len()) && working.len() > 1 { Certainty::Likely } else { Certainty::Suspected })
        .significance(Significance::Common)
        .about([id(failing)])
        .keyed(&names)
        .places(found.iter().map(|one| &one.place))
        .table(differences::table(&found, &failing.meta.name, &siblings))
        .step(format!("Give its template the {} of the working Machines, and then have this one replaced: `{owner}`", text::words::prose(&list(&names, 3))))
        .caution(crate::rules::hosts::wording::DELETING_DESTROYS);
    Some(Found {
        cause,
        way: "this is where it differs from those that work".to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_field_in_which_only_the_failing_machine_differs_is_the_cause() {
        let mut lab = Lab::new("GCP", Ipi);
        let spec = |tag: &str, zone: &str, size: &str| json!({"tags": [tag], "zone": zone, "machineType": size});
        for name in ["worker-a", "worker-b"] {
            lab.add(
                lab.machine(name, 900)
                    .set("status/phase", "Running")
                    .set("status/nodeRef/name", name)
                    .set("spec/providerSpec/value", spec("worker", name, "small")),
            );
        }
        lab.add(
            lab.machine("worker-c", 60)
                .set("status/phase", "Provisioned")
                .set("spec/providerSpec/value", spec("wroker", "c", "large")),
        );
        let root = lab
            .findings()
            .into_iter()
            .find(|one| one.rule == "machine-differs")
            .unwrap();
        assert!(
            root.is_root_cause() && root.title.ends_with("in its tags"),
            "{root:#?}"
        );
        assert_eq!(root.table[1], ["tags", "wroker", "worker"]);
    }
}
