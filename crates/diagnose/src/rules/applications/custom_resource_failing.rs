use model::text;
use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    join::failing,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    digest::Failing,
    text::{excerpt::clip, go_error, time::MINUTE},
};
use report::Certainty;

use super::{alike, called_all, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "custom-resource-failing",
    explanation: "The status of an application's custom resource has said for fifteen minutes that it fails. One whose \
        owner fails too is left to the owner, and one that is stopped or paused on purpose is fine.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut all = failing::judged(case);
    all.retain(|one| failing::is_of_an_application(&one.object));
    let names: BTreeSet<(&str, &str)> = all
        .iter()
        .map(|one| (one.object.namespace(), &*one.object.name))
        .collect();
    let has_failing_owner = |one: &Failing| {
        one.owner.as_deref().is_some_and(|owner| {
            owner != &*one.object.name && names.contains(&(one.object.namespace(), owner))
        })
    };
    let own = all.iter().copied().filter(|one| !has_failing_owner(one));
    let keyed = own.map(|one| {
        let error = go_error::normalised(&failing::most_telling(one).message.text);
        ((&one.object.kind, error), one)
    });
    alike(keyed)
        .iter()
        .map(|group| draft(case, group, &all))
        .collect()
}

/// Its events, and the errors that a controller logs about it. A status often says only that something failed.
fn said_elsewhere(case: &Case, object: &model::ObjectRef) -> Vec<Clue> {
    let events = case
        .events_of(object)
        .into_iter()
        .map(|event| Clue::event(event, Some(Source::Resource)));
    let is_about_it = |line: &&model::LogLine| {
        text::holds(&line.message.text, &object.kind.name)
            && text::mentions(&line.message.text, &object.name)
    };
    let lines = case.cluster.logs.iter().flat_map(|log| {
        case.recent_errors(log)
            .filter(is_about_it)
            .map(move |line| Clue::line(log, line, Some(Source::Resource)))
    });
    events.take(2).chain(lines.take(2)).collect()
}

fn draft(case: &Case, group: &[&Failing], all: &[&Failing]) -> Draft {
    let (first, fault) = (group[0], failing::most_telling(group[0]));
    let ids: Vec<_> = group.iter().map(|one| one.object.clone()).collect();
    let (message, kind) = (&fault.message, &first.object.kind);
    let gist = go_error::gist(&message.text, 60);
    let title = format!("{}: {}{gist}", called_all(&ids), fault.state);
    let workloads = failing::own_workloads(case, first);
    let age = |one: &&Failing| failing::age(case, one, failing::most_telling(one));
    let elsewhere = said_elsewhere(case, &first.object);
    let reason = elsewhere
        .iter()
        .max_by_key(|clue| clue.message.text.len())
        .map(|clue| &clue.message);
    let summary = format!("It says: {}.", clip(&message.text, 300));
    // An event may call a ClusterSecretStore a SecretStore.
    let is_named = |other: &&&Failing| {
        let names_it = |clue: &Clue| {
            text::mentions(&clue.message.text, &other.object.name)
                && text::holds(
                    &clue.message.text,
                    other.object.kind.name.trim_start_matches("Cluster"),
                )
        };
        other.object.kind != *kind && elsewhere.iter().any(names_it)
    };
    let needed: Vec<Target> = all
        .iter()
        .filter(is_named)
        .map(|other| Target::Object(other.object.clone()))
        .collect();
    // Many kinds exist to make a Secret of their own name.
    let secrets = ids.iter().map(|id| {
        Target::Absent(model::ObjectRef::new(
            model::KindRef::parse("Secret"),
            id.namespace(),
            &id.name,
        ))
    });
    let broken: Vec<Target> = secrets
        .chain(ids.iter().cloned().map(Target::Object))
        .collect();
    let draft = of_application(&RULE, title, summary)
        .certainty(Certainty::Suspected)
        .about(ids)
        .keyed([&*kind.name])
        .keyed_by_error(&*message.text)
        .and(reason.map(|reason| {
            format!(
                "Its controller says: {}.",
                go_error::innermost(&reason.text, 250)
            )
        }))
        .quotes([message])
        .quotes(reason)
        .clues([Clue::status(message.clone(), Source::Resource)])
        .clues(elsewhere.iter().cloned())
        .affects(broken)
        .depends_on(Basis::Named, needed)
        .step(format!(
            "Read its status and events, and then its operator's log: `{}`",
            naming::command("describe", &first.object)
        ))
        .depends_on(Basis::Named, workloads.into_iter().map(Target::Object))
        .aged(group.iter().filter_map(age).max(), 15 * MINUTE);
    if failing::is_often_harmless(kind) && failing::shows_the_rest(case) {
        draft.mild_unless(false)
    } else {
        draft
    }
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

#[cfg(test)]
mod chain_tests {
    use crate::rules::check::*;

    #[test]
    fn a_missing_secret_leads_to_the_resource_that_should_make_it_and_on_to_what_that_names() {
        let mut lab = Lab::new("AWS", Ipi);
        for (kind, name) in [("ExternalSecret", "db"), ("SecretStore", "vault")] {
            let object = lab
                .object("external-secrets.io/v1", kind, name, 900)
                .set("metadata/namespace", "shop");
            lab.add(object.condition(lab.condition(
                "Ready",
                "False",
                30,
                &format!("{name} cannot be used"),
            )));
        }
        lab.add(lab.event(
            ["ExternalSecret", "shop", "db"],
            2,
            "UpdateFailed",
            "the SecretStore vault is not ready",
        ));
        lab.add(lab.waiting_pod(
            "shop",
            "cart",
            "CreateContainerConfigError",
            r#"secret "db" not found"#,
        ));
        lab.has_root("custom-resource-failing", "SecretStore shop/vault");
        assert_eq!(lab.chain().len(), 3);
    }
}
