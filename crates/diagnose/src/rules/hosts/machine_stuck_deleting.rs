use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::{Blocker, Host},
    rank::{
        dependency::{Basis, Target},
        naming::VM,
    },
    rules::Rule,
};
use model::text::{go_error, time::MINUTE};

use super::{Hosts, by_age, controller, error_clues, quoting_phases, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "machine-stuck-deleting",
    explanation: "A Machine has been Deleting for 30 minutes. A lifecycle hook, a drain that cannot finish or the \
        provider holds it.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let since_deletion = |host: &Host| case.cluster.age(host.machine?.meta.deleted.into());
    let mut drafts = by_age(
        case.blocked(Blocker::Deleting),
        since_deletion,
        30 * MINUTE,
        draft,
    );
    // A host on its way out is not a worker that failed to join.
    for draft in &mut drafts {
        draft.affects.remove(&Target::Part(Component::WORKERS));
    }
    drafts
}

fn draft(hosts: Hosts) -> Draft {
    let error = hosts
        .iter()
        .flat_map(|host| &host.errors)
        .find(|error| !error.is_faint)
        .map(|error| &error.message);
    let title = format!(
        "{} {} still Deleting",
        some(hosts, "Machine"),
        verb(hosts, "is", "are")
    );
    let summary = format!(
        "{} must pass its lifecycle hooks, be drained and lose its {VM}, in that order.",
        named(hosts)
    );
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .keyed_by_error(error.map(|error| &*error.text))
        .warning()
        .and(error.map(|error| {
            format!(
                "The controller says: {}.",
                go_error::innermost(&error.text, 250)
            )
        }));
    quoting_phases(draft.quotes(error), hosts)
        .clues(hosts.iter().flat_map(|host| error_clues(host)))
        .step(format!(
            "Read its Drainable, Drained and Terminable conditions: `{}`",
            describe_machine(hosts)
        ))
        .caution("Removing the finalizer leaves the {VM} running, unknown to the cluster.")
        .depends_on(Basis::Shared, controller("machine-controller"))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn counts_from_the_deletion() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.provisioned("worker-c", 500)
                    .set("metadata/deletionTimestamp", lab.ago(5)),
            );
            lab.is_quiet();
            lab.add(
                lab.provisioned("worker-c", 500)
                    .set("metadata/deletionTimestamp", lab.ago(50)),
            );
            lab.has_root("machine-stuck-deleting", "still Deleting");
        });
    }
}
