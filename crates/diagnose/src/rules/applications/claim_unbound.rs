use model::{
    ObjectRef,
    document::Field,
    is_platform_namespace,
    store::Stored,
    text::{go_error, time::MINUTE},
};
use report::Certainty;

use super::{alike, called_all, of_application};
use crate::{
    Case,
    components::Component,
    follow::binder::{self, Unbound},
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
    },
    rules::Rule,
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "claim-unbound",
    explanation: "An application's volume claim has lost its volume, or cannot get one. The volume binder is replayed to say why. \
        A provisioner gets five minutes, and a claim that only waits for its first pod is fine.",
    reads: binder::READS,
    check,
};

fn check(case: &Case) -> Vec<Draft> {
    let claims = case
        .fields_of("PersistentVolumeClaim")
        .filter(|(claim, _)| !is_platform_namespace(claim.namespace()));
    let unbound = claims.filter_map(|(claim, fields): (Stored, Field)| {
        binder::replay(case, claim, fields).map(|why| (why.reason.clone(), (claim, why)))
    });
    alike(unbound)
        .iter()
        .map(|group| draft(case, group))
        .collect()
}

/// A provisioner is usually named after the workload that runs it.
fn provisioners(case: &Case, reason: &str) -> Vec<Target> {
    let workloads = super::namespaces(case).flat_map(|namespace| &namespace.workloads);
    workloads
        .filter(|workload| workload.id.name.contains('-') && reason.contains(&*workload.id.name))
        .map(|workload| Target::Object(workload.id.clone()))
        .collect()
}

fn draft(case: &Case, group: &[(Stored, Unbound)]) -> Draft {
    let (first, why) = &group[0];
    let ids: Vec<ObjectRef> = group.iter().map(|(claim, _)| claim.id()).collect();
    let start = format!(
        "{}: not bound, as ",
        called_all(&ids).replace("PersistentVolumeClaim", "Claim")
    );
    let room = if why.is_of_a_provisioner {
        120usize.saturating_sub(start.len()).max(50)
    } else {
        300
    };
    let title = start + &go_error::innermost(&why.reason, room);
    let mut draft = of_application(
        &RULE,
        title,
        format!("No pod that uses it can start. The reason: {}.", why.reason),
    )
    .certainty(why.certainty)
    .about(ids.iter().cloned())
    .keyed_by_error(&*why.reason)
    .quotes(&why.evidence)
    .table(why.table.clone())
    .clues(
        why.evidence
            .iter()
            .take(1)
            .map(|message| Clue::status(message.clone(), Source::Resource)),
    )
    .step(why.step.clone())
    .affects(ids.into_iter().map(Target::Object))
    .depends_on_if(
        why.is_of_a_provisioner,
        Basis::Named,
        provisioners(case, &why.reason),
    )
    .depends_on_if(
        why.is_of_a_provisioner,
        Basis::DIRECT,
        [Target::Part(Component::STORAGE)],
    )
    .aged(
        case.cluster.age(first.created()),
        if why.is_of_a_provisioner {
            5 * MINUTE
        } else {
            MINUTE / 3
        },
    );
    if why.certainty == Certainty::Suspected {
        let differences = [
            "It asks for more space than any free volume has",
            "It asks for an access mode that no free volume has",
            "Its selector matches no free volume",
        ];
        let test = format!(
            "{} -o yaml",
            crate::rank::naming::command("get", &first.id())
        );
        draft = draft.one_of(differences.map(|difference| (difference, &test)));
    }
    draft
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_a_reason() {
        on_platforms(Ipi, |mut lab| {
            let claim = lab
                .object("v1", "PersistentVolumeClaim", "data", 3600)
                .set("metadata/namespace", "shop")
                .set("status/phase", "Pending");
            lab.list("shop", "persistentvolumeclaims", [claim]);
            lab.is_quiet();
            let error = r#"storageclass.storage.k8s.io "fast" not found"#;
            lab.list(
                "shop",
                "events",
                [lab.event(
                    ["PersistentVolumeClaim", "shop", "data"],
                    60,
                    "ProvisioningFailed",
                    error,
                )],
            );
            lab.has_root("claim-unbound", "fast");
        });
    }
}
