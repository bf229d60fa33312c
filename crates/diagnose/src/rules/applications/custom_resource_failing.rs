use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    join::workloads::Workload,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    ObjectRef,
    digest::{Problem, ProblemKind},
    text::{self, excerpt::clip, go_error, time::MINUTE},
};
use report::Certainty;

use super::{alike, called_all, is_judged, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "custom-resource-failing",
    explanation: "The conditions or the phase of a custom resource have said for fifteen minutes that it fails. One whose \
        owner fails too is left to the owner, and one that is stopped or paused on purpose is fine.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let known: BTreeSet<ObjectRef> = case
        .cluster
        .resources
        .iter()
        .map(|resource| resource.id())
        .collect();
    let problems = case
        .store
        .digests
        .problems
        .iter()
        .filter(|one| one.kind != ProblemKind::Held && !known.contains(&one.object));
    let failing: Vec<&Problem> = problems
        .filter(|one| is_judged(case, one.object.namespace()))
        .collect();
    let names: BTreeSet<(&str, &str)> = failing
        .iter()
        .map(|one| (one.object.namespace(), &*one.object.name))
        .collect();
    let has_failing_owner = |one: &Problem| {
        one.owner.as_deref().is_some_and(|owner| {
            owner != &*one.object.name && names.contains(&(one.object.namespace(), owner))
        })
    };
    let own = failing
        .iter()
        .copied()
        .filter(|one| !has_failing_owner(one));
    alike(own.map(|one| {
        (
            (&one.object.kind, go_error::normalised(&one.message.text)),
            one,
        )
    }))
    .iter()
    .map(|group| draft(case, group))
    .collect()
}

fn draft(case: &Case, group: &[&Problem]) -> Draft {
    let (first, ids) = (
        group[0],
        group
            .iter()
            .map(|one| one.object.clone())
            .collect::<Vec<_>>(),
    );
    let state = if let ProblemKind::BadCondition(state) = &first.kind {
        state.as_str()
    } else {
        "failing"
    };
    let title = format!(
        "{}: {state}{}",
        called_all(&ids),
        go_error::gist(&first.message.text, 60)
    );
    of_application(
        &RULE,
        title,
        format!("It says: {}.", clip(&first.message.text, 450)),
    )
    .certainty(Certainty::Suspected)
    .about(ids)
    .keyed([&*first.object.kind.name])
    .keyed_by_error(&*first.message.text)
    .quotes([&first.message])
    .clues([Clue::status(first.message.clone(), Source::Resource)])
    .step(format!(
        "Read its status and events, and then its operator's log: `{}`",
        naming::command("describe", &first.object)
    ))
    .depends_on(Basis::Named, own_workloads(case, first))
    .aged(
        group.iter().filter_map(|one| case.age_of(one.since)).max(),
        15 * MINUTE,
    )
}

/// Those that it has made, or that its message names.
fn own_workloads(case: &Case, problem: &Problem) -> Vec<Target> {
    let is_own = |workload: &&Workload| {
        let mut owners = workload.fields.at("metadata.ownerReferences").items();
        owners.any(|owner| owner.get("name").text() == &*problem.object.name)
            || text::mentions(&problem.message.text, &workload.id.name)
    };
    let workloads = case
        .topology
        .namespace(problem.object.namespace())
        .into_iter()
        .flat_map(|namespace| &namespace.workloads);
    workloads
        .filter(is_own)
        .map(|workload| Target::Object(workload.id.clone()))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn spares_what_is_paused() {
        on_platforms(Ipi, |mut lab| {
            let database = |reason: &str| {
                let state = json!([{"type": "Ready", "status": "False", "reason": reason, "message": "no bucket", "lastTransitionTime": lab.ago(3600)}]);
                lab.object("db.example.com/v1", "Database", "main", 7200)
                    .set("metadata/namespace", "shop")
                    .set("status/conditions", state)
            };
            let [paused, failed] = [database("Paused"), database("BackupFailed")];
            lab.list("shop", "databases", [paused]);
            lab.is_quiet();
            lab.list("shop", "databases", [failed]);
            lab.has_root("custom-resource-failing", "no bucket");
            lab.list("shop", "pods", [lab.crashing_pod("shop", "cart", 9)]);
            assert_eq!(
                lab.findings()
                    .iter()
                    .filter(|finding| finding.is_root_cause())
                    .count(),
                2
            );
        });
    }
}
