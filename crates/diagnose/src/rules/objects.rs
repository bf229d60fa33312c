//! Runs the packs' rules over objects.

use crate::{
    Case, Draft,
    rank::{dependency::Target, draft::AlarmPolicy},
    signatures::{Judged, ObjectRule, Weight, fill},
};
use model::{
    document::{Field, jsonpath},
    is_platform_namespace,
    store::Stored,
};
use report::{Area, Finding, Obstacle};

/// The drafts of each rule.
pub(crate) fn check(case: &Case) -> Vec<Vec<Draft>> {
    case.signatures
        .object_rules()
        .iter()
        .map(|rule| drafts(case, rule))
        .collect()
}

fn drafts(case: &Case, rule: &ObjectRule) -> Vec<Draft> {
    let objects = case.store.all(&rule.kind).into_iter().flatten();

    let Judged { hits, unjudged } =
        rule.judge(objects.filter_map(|stored| Some((stored, stored.fields()?))));
    let refusal = unjudged.map(|why| {
        let title = format!(
            "The rule {} could not judge every object",
            rule.definition.name
        );
        Draft {
            finding: finding(rule, title, why),
            ..Draft::default()
        }
        .alarm_policy(AlarmPolicy::Note)
    });
    refusal
        .into_iter()
        .chain(
            hits.into_iter()
                .map(|(stored, fields)| draft(rule, stored, fields)),
        )
        .collect()
}

fn finding(rule: &ObjectRule, title: String, summary: String) -> Finding {
    let (name, link) = (rule.definition.name.clone(), rule.definition.link.clone());
    Finding {
        rule: name,
        title,
        summary,
        pack: rule.pack.clone(),
        link,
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
        Weight::Warning => draft.warning_if(true),
        Weight::Info => draft.alarm_policy(AlarmPolicy::Note),
        Weight::BlocksUpdate => draft.obstacle(Obstacle::Stalls),
    }
}
