//! Turns linked drafts into findings: numbered, cut to size, fitted to the platform and free of credentials.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    ObjectRef,
    failure::{Mode, is_routine},
    text::{
        excerpt::{clip, is_unprintable},
        go_error, kubectl,
        redact::redact,
    },
};
use report::{
    Alternative, Certainty, Finding, LinkReason, Severity,
    fingerprint::{Generaliser, fingerprint},
};

use super::{
    advice::Setting,
    area,
    clue::Clue,
    dependency::{CauseLink, Via},
    draft::{Origin, Rival, Significance},
    link::ancestors,
    naming::VM,
    reason::reason,
};
use crate::{
    Case, Draft,
    rules::{logs, nodes::node_not_ready},
};

const LONGEST_TITLE: usize = 120;
const LONGEST_SUMMARY: usize = 600;
const LONGEST_CELL: usize = 160;
const LONGEST_REASON: usize = 300;

/// The drafts with the indices in `order`.
pub(crate) fn findings(case: &Case, drafts: &[Draft], order: &[usize]) -> Vec<Finding> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut ids: BTreeMap<usize, String> = BTreeMap::new();
    for &index in order {
        let rule = drafts[index].finding.rule.as_str();
        let count = counts.entry(rule).or_default();
        *count += 1;
        ids.insert(index, format!("{rule}-{count}"));
    }
    let generaliser = if order.is_empty() {
        Generaliser::default()
    } else {
        Generaliser::of(case.cluster)
    };
    let setting = Setting {
        platform: case.platform.as_ref(),
        cluster: case.cluster,
        is_before_cluster: logs::is_before_cluster(case),
    };
    let alternative = |rival: &Rival| {
        let finding = worded(case, &setting, &rival.draft);
        Alternative {
            title: finding.title,
            fingerprint: fingerprint(&finding.rule, &generaliser.key(&rival.draft.key)),
            why_not: rival.why_not.clone(),
            evidence: finding.evidence.into_iter().take(2).collect(),
            test: finding
                .next_steps
                .iter()
                .find_map(|step| Some(step.split('`').nth(1)?.to_owned())),
        }
    };
    let finished = |&index: &usize| {
        let draft = &drafts[index];
        let is_root = draft.links.is_empty()
            && (draft.finding.severity != Severity::Info || draft.finding.topic.is_some());
        let (objects, links) = (subjects(draft), links(drafts, draft, &ids));
        let mut finding = worded(case, &setting, draft);
        if is_root && !finding.next_steps.is_empty() {
            for caution in cautions_about_masters(drafts, index) {
                if !finding.cautions.contains(caution) {
                    finding.cautions.push(caution.clone());
                }
            }
        }
        Finding {
            id: ids[&index].clone(),
            subjects: objects.iter().map(ObjectRef::subject).collect(),
            objects,
            caused_by: links.iter().map(|link| link.cause.clone()).collect(),
            links,
            fingerprint: fingerprint(&draft.finding.rule, &generaliser.key(&draft.key)),
            areas: area::of(draft),
            blocks_update: draft.finding.obstacle.is_some()
                && draft.finding.severity == Severity::Info,
            advice_outlasts_cause: draft.finding.advice_outlasts_cause
                || draft.finding.certainty == Certainty::Established,
            error: is_root.then(|| error(drafts, index)).flatten(),
            alternatives: if is_root {
                draft.rivals.iter().map(alternative).collect()
            } else {
                Vec::new()
            },
            ..finding
        }
    };
    order.iter().map(finished).collect()
}

/// Whatever took a master out of service, etcd's quorum is at stake while it is mended.
fn cautions_about_masters(drafts: &[Draft], root: usize) -> impl Iterator<Item = &String> {
    (0..drafts.len())
        .filter(move |&index| {
            drafts[index].finding.rule == node_not_ready::RULE.name
                && ancestors(drafts, index).contains(&root)
        })
        .flat_map(|index| &drafts[index].finding.cautions)
}

/// A cause that was found in an object's fields has no error of its own, but what follows from it has.
fn error(drafts: &[Draft], root: usize) -> Option<String> {
    let is_fact = |link: &CauseLink| {
        link.cause == root && !matches!(&link.via, Via::Dependency(_, basis) if basis.is_guess())
    };
    let is_telling = |clue: &Clue| {
        let text = &clue.message.text;
        !clue.is_nearby() && (!is_routine(text) || Mode::of(text).is_some_and(Mode::is_reason))
    };
    let victims = drafts
        .iter()
        .filter(|draft| draft.links.iter().any(is_fact));
    let of_victims = victims
        .flat_map(|draft| &draft.clues)
        .filter(|clue| is_telling(clue));
    // A signature's clues are those that it matched, wherever they are from.
    let own = drafts[root]
        .clues
        .iter()
        .filter(|clue| is_telling(clue) || drafts[root].origin != Origin::Rule);
    // One word is a state, and no error.
    own.chain(of_victims)
        .map(|clue| go_error::innermost(&clue.message.text, LONGEST_SUMMARY))
        .find(|error| error.contains(' '))
}

/// Each subject once, and without credentials.
fn subjects(draft: &Draft) -> Vec<ObjectRef> {
    let mut seen = BTreeSet::new();
    let distinct = draft
        .subjects
        .iter()
        .filter(|subject| seen.insert(*subject));
    distinct
        .map(|subject| ObjectRef::parse(&safe(&subject.to_string())))
        .collect()
}

/// The links to those of its causes that are in the report.
fn links(drafts: &[Draft], draft: &Draft, ids: &BTreeMap<usize, String>) -> Vec<LinkReason> {
    let link = |link: &CauseLink| {
        Some(LinkReason {
            cause: ids.get(&link.cause)?.clone(),
            reason: clip(
                &reason(draft, &drafts[link.cause], &link.via),
                LONGEST_REASON,
            ),
        })
    };
    draft.links.iter().filter_map(link).collect()
}

fn worded(case: &Case, setting: &Setting, draft: &Draft) -> Finding {
    let mut finding = draft.finding.clone();
    let is_too_young =
        finding.severity == Severity::Info && draft.significance <= Significance::Hint;
    if is_too_young {
        if let Some(observed) = draft.observed.clone() {
            (finding.title, finding.summary) = observed;
        }
        finding.summary += " It is too early to call this a fault.";
        (finding.next_steps, finding.cautions) = Default::default();
    }
    let is_plain = case.cluster.is_plain_kubernetes;
    let fitted = |text: &str| {
        let text = text.replace(VM, case.host_noun());
        if is_plain {
            kubectl::commands(&text)
        } else {
            text
        }
    };
    let advice = |texts: &[String]| {
        let fitting = setting.fitting(texts, &draft.subjects).into_iter();
        fitting
            .filter(|text| !(is_plain && kubectl::needs_openshift(text)))
            .map(|text| safe(&fitted(&text)))
            .collect()
    };
    Finding {
        title: clip(&fitted(&finding.title), LONGEST_TITLE),
        summary: with_remarks(&fitted(&finding.summary), &draft.remarks),
        link: finding
            .link
            .clone()
            .filter(|link| !(is_plain && kubectl::needs_openshift(link))),
        next_steps: advice(&finding.next_steps),
        cautions: advice(&finding.cautions),
        table: finding
            .table
            .iter()
            .map(|row| row.iter().map(|cell| clip(cell, LONGEST_CELL)).collect())
            .collect(),
        since: case
            .cluster
            .now()
            .zip(draft.age)
            .map(|(now, age)| now.plus(-age)),
        ..finding
    }
}

fn with_remarks(summary: &str, remarks: &[String]) -> String {
    let remarks = clip(&remarks.join(" "), LONGEST_SUMMARY / 2);
    let room = if remarks.is_empty() {
        LONGEST_SUMMARY
    } else {
        LONGEST_SUMMARY - 1 - remarks.chars().count()
    };
    format!("{} {remarks}", clip(summary, room))
        .trim()
        .to_owned()
}

fn safe(text: &str) -> String {
    redact(text).replace(is_unprintable, " ")
}
