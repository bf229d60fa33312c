use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target, naming},
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    ObjectRef, SourcedText,
    document::Field,
    store::Stored,
    text::{
        self, go_error,
        time::{MINUTE, Seconds},
    },
};

use super::{alike, called_all, is_judged, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "claim-unbound",
    explanation: "An application's volume claim has lost its volume, or has waited for five minutes and its storage class \
        is missing or an event says why. One that only waits for its first pod is fine.",
    reads: &[
        (
            "PersistentVolumeClaim",
            &["spec.storageClassName", "status.phase"],
        ),
        (CLASS, &[]),
    ],
    check,
};

const CLASS: &str = "StorageClass.storage.k8s.io";
const PATIENCE: Seconds = 5 * MINUTE;

fn check(case: &Case) -> Vec<Draft> {
    let claims = case
        .fields_of("PersistentVolumeClaim")
        .filter(|(claim, _)| is_judged(case, claim.namespace()));
    let unbound = claims.filter_map(|(claim, fields)| {
        why(case, claim, fields).map(|(why, said)| (why.clone(), (claim, why, said)))
    });
    alike(unbound)
        .iter()
        .map(|group| draft(case, group))
        .collect()
}

fn why(case: &Case, claim: Stored, fields: Field) -> Option<(String, SourcedText)> {
    let phase = fields.at("status.phase").sourced_text()?;
    match &*phase.text {
        "Lost" => return Some(("its volume is gone".to_owned(), phase)),
        "Pending" => {}
        _ => return None,
    }
    let is_absent = |class: &SourcedText| {
        case.store.has(CLASS) && case.all(CLASS).all(|known| known.name() != class.text)
    };
    let event = case
        .all_events_of(&claim.id())
        .find(|event| event.reason != "WaitForFirstConsumer")
        .map(|event| event.message.clone());
    match fields
        .at("spec.storageClassName")
        .sourced_text()
        .filter(is_absent)
    {
        Some(class) => Some((
            format!("the StorageClass {} does not exist", class.text),
            class,
        )),
        None => event.map(|said| (go_error::innermost(&said.text, 300), said)),
    }
}

fn draft(case: &Case, group: &[(Stored, String, SourcedText)]) -> Draft {
    let (first, why, said) = &group[0];
    let ids: Vec<ObjectRef> = group.iter().map(|(claim, ..)| claim.id()).collect();
    let is_of_a_driver = !text::holds(why, "StorageClass") && !text::holds(why, "storage class");
    of_application(
        &RULE,
        format!("{}: not bound, as {why}", called_all(&ids)),
        format!("No pod that uses it can start. The reason: {why}."),
    )
    .about(ids.iter().cloned())
    .keyed_by_error(&**why)
    .quotes([said])
    .clues([Clue::status(said.clone(), Source::Resource)])
    .step(
        "See which classes there are: `oc get storageclass`. A claim must be made anew to change its class.".to_owned(),
    )
    .step(format!("Read its events: `{}`", naming::command("describe", &first.id())))
    .affects(ids.into_iter().map(Target::Object))
    .usually_depends_on(is_of_a_driver.then_some(Target::Part(Part::Storage)))
    .aged(case.age_of(first.created()), PATIENCE)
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
