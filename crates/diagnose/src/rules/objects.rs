//! Runs the packs' rules over objects.

use crate::{
    Case, Draft,
    rank::{dependency::Target, draft::Significance},
    signatures::{Judged, ObjectRule, Weight, fill},
};
use model::{
    document::{Field, jsonpath},
    is_platform_namespace,
    store::Stored,
};
use report::{Area, Finding, Obstacle};

/// The name of the note that a rule has skipped objects. With one, finding nothing proves nothing.
pub const NOT_APPLIED: &str = "rule-not-applied";
const WITHOUT_OBJECTS: &str = "rule-without-objects";

/// The drafts of each rule that is a part of the verdict.
pub(crate) fn check(case: &Case) -> Vec<Vec<Draft>> {
    let rules = case.signatures.object_rules().iter();
    rules
        .filter(|rule| rule.definition.review.is_none())
        .map(|rule| drafts(case, rule))
        .collect()
}

pub(crate) fn drafts(case: &Case, rule: &ObjectRule) -> Vec<Draft> {
    let since = rule
        .definition
        .since
        .as_deref()
        .and_then(model::Release::parse);
    let is_too_small = case
        .cluster
        .nodes
        .count()
        .is_some_and(|nodes| nodes < rule.definition.min_nodes);
    if is_too_small
        || since
            .zip(case.release)
            .is_some_and(|(since, release)| release < since)
    {
        return Vec::new();
    }
    let name = &rule.definition.name;
    if case.store.kinds().all(|(kind, _)| !rule.kind.covers(kind)) {
        if rule.pack.is_none() || rule.definition.review.is_some() {
            return Vec::new();
        }
        let summary = format!(
            "The input has no {}. Either none was collected, or the rule's `kind` is misspelt.",
            rule.definition.kind
        );
        return vec![note(
            rule,
            WITHOUT_OBJECTS,
            format!("The rule {name} had nothing to judge"),
            summary,
        )];
    }
    let Judged { hits, unjudged } = rule.judge(case.fields_of(&rule.definition.kind));
    let refusal = unjudged.map(|why| {
        note(
            rule,
            NOT_APPLIED,
            format!("The rule {name} could not judge every object"),
            why,
        )
    });
    refusal
        .into_iter()
        .chain(
            hits.into_iter()
                .map(|(stored, fields)| draft(rule, stored, fields)),
        )
        .collect()
}

/// A note about a rule. It goes by another name, so that nobody takes it for a hit.
fn note(rule: &ObjectRule, name: &str, title: String, summary: String) -> Draft {
    let finding = Finding {
        rule: name.to_owned(),
        ..finding(rule, title, summary)
    };
    Draft {
        finding,
        ..Draft::default()
    }
    .keyed([&rule.definition.name])
    .significance(Significance::Note)
}

fn finding(rule: &ObjectRule, title: String, summary: String) -> Finding {
    let (name, link) = (rule.definition.name.clone(), rule.definition.link.clone());
    Finding {
        rule: name,
        title,
        summary,
        pack: rule.pack.clone(),
        link,
        topic: rule.definition.review,
        ..Finding::default()
    }
}

fn draft(rule: &ObjectRule, stored: Stored, fields: Field) -> Draft {
    let (definition, values) = (&rule.definition, rule.values(stored, fields));
    let filled = |texts: &[String]| texts.iter().map(|text| fill(text, &values)).collect();
    let finding = Finding {
        next_steps: filled(&definition.next_steps),
        cautions: filled(&definition.cautions),
        ..finding(
            rule,
            fill(&definition.title, &values),
            fill(&definition.summary, &values),
        )
    };
    let quoted = rule
        .quote(fields)
        .and_then(|path| jsonpath::select(fields, path).into_iter().next());
    let draft = Draft {
        finding,
        ..Draft::default()
    }
    .about([stored.id()])
    .keyed([stored.name()])
    .keyed((&*rule.kind.name == "*").then(|| stored.id().kind.name))
    .places([&quoted.map_or_else(|| stored.place(), Field::place)])
    .affects([Target::Object(stored.id())]);
    let is_of_application =
        !stored.namespace().is_empty() && !is_platform_namespace(stored.namespace());
    let draft = if is_of_application {
        draft.in_area(Area::Workloads)
    } else {
        draft
    };
    match definition.severity {
        Weight::Error => draft,
        Weight::Warning => draft.warning(),
        Weight::Info => draft.significance(Significance::Note),
        Weight::BlocksUpdate => draft.obstacle(Obstacle::Stalls),
    }
}
