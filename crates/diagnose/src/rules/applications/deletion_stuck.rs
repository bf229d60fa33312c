use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    digest::Held,
    document::Field,
    store::Stored,
    text::{
        excerpt::clip,
        time::{MINUTE, Seconds},
        words::shell,
    },
};
use regex::regex;
use report::Certainty;

use super::{alike, called_all, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "deletion-stuck",
    explanation: "A namespace, or an object in an application's namespace, was deleted ten minutes ago and is still there. \
        The finding names the finalizer or the API that holds it.",
    reads: &[(
        "Namespace",
        &["metadata.deletionTimestamp", "status.conditions"],
    )],
    check,
};

const PATIENCE: Seconds = 10 * MINUTE;
/// These say why a namespace stays, the most telling first.
const HOLDS: [&str; 4] = [
    "NamespaceDeletionDiscoveryFailure",
    "NamespaceDeletionContentFailure",
    "NamespaceFinalizersRemaining",
    "NamespaceContentRemaining",
];
const BY_HAND: &str = "Removing a finalizer by hand skips its clean-up, and can leave disks or cloud resources behind.";

fn check(case: &Case) -> Vec<Draft> {
    let namespaces = case
        .fields_of("Namespace")
        .filter(|(stored, _)| !model::is_platform_namespace(stored.name()));
    let held = case.store.digests.held.iter().filter(|one| {
        one.object
            .namespace
            .as_deref()
            .is_some_and(|namespace| !model::is_platform_namespace(namespace))
    });
    let held = alike(held.map(|one| (&one.finalizers.text, one)));
    held.iter()
        .map(|group| of_objects(case, group))
        .chain(namespaces.filter_map(|(stored, fields)| of_namespace(case, stored, fields)))
        .collect()
}

fn of_objects(case: &Case, group: &[&Held]) -> Draft {
    let (first, ids) = (
        group[0],
        group
            .iter()
            .map(|one| one.object.clone())
            .collect::<Vec<_>>(),
    );
    let finalizer = &first.finalizers.text;
    let (summary, step) = if finalizer == "kubernetes.io/pvc-protection" {
        (
            "It was deleted, and stays while a pod uses it.",
            format!(
                "Find the pod under \"Used By\", and delete that: `{}`",
                naming::command("describe", &first.object)
            ),
        )
    } else {
        (
            "It was deleted, and the controller that should remove the finalizer has not done so.",
            format!(
                "Bring that controller back. If it is gone for good, remove the finalizer: `{}`",
                naming::command("edit", &first.object)
            ),
        )
    };
    of_application(
        &RULE,
        format!("{}: held by the finalizer {finalizer}", called_all(&ids)),
        summary,
    )
    .affects(
        ids.iter()
            .map(|id| Target::ObjectsIn(id.namespace().to_owned())),
    )
    .about(ids)
    .keyed([finalizer])
    .quotes([&first.finalizers])
    .step(step)
    .caution(BY_HAND)
    .aged(
        group
            .iter()
            .filter_map(|one| case.age_of(Some(one.deleted)))
            .max(),
        PATIENCE,
    )
}

fn of_namespace(case: &Case, namespace: Stored, fields: Field) -> Option<Draft> {
    let deleted = fields.at("metadata.deletionTimestamp").time()?;
    let mut holds = HOLDS
        .into_iter()
        .filter_map(|kind| fields.get("status").condition(kind));
    let said = holds
        .find(|hold| hold.get("status").is_true())?
        .get("message")
        .sourced_text()?;
    let apis = regex!(r"([a-z0-9.-]+)/v[0-9a-z]+:")
        .captures_iter(&said.text)
        .map(|found| Target::AggregatedApi(found[1].to_owned()));
    let name = namespace.name();
    let draft = of_application(
        &RULE,
        format!("Namespace {name} stays Terminating"),
        format!("It says: {}.", clip(&said.text, 450)),
    )
    .certainty(Certainty::Likely)
    .about([namespace.id()])
    .keyed_by_error(&*said.text)
    .effect("The namespace cannot be deleted")
    .quotes([&said])
    .clues([Clue::status(said.clone(), Source::Resource)])
    .step(format!(
        "Put right what its conditions name, and it goes by itself: `oc get namespace {} -o yaml`",
        shell(name)
    ))
    .caution(BY_HAND)
    .depends_on(
        Basis::Named,
        apis.chain([Target::ObjectsIn(name.to_owned())]),
    )
    .aged(case.age_of(deleted), PATIENCE);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_finalizer_after_ten_minutes() {
        on_platforms(Ipi, |mut lab| {
            let deleted = |age: i64| {
                let database = lab
                    .object("db.example.com/v1", "Database", "main", 7200)
                    .set("metadata/namespace", "shop");
                database
                    .set("metadata/deletionTimestamp", lab.ago(age))
                    .set("metadata/finalizers", json!(["db.example.com/backup"]))
            };
            let [lately, long_ago] = [deleted(1), deleted(3600)];
            lab.list("shop", "databases", [lately]);
            lab.is_quiet();
            lab.list("shop", "databases", [long_ago]);
            lab.has_root("deletion-stuck", "db.example.com/backup");
        });
    }
}
