//! Runs the rules, links their drafts and decides which are alarms.

pub(crate) mod case;
pub(crate) mod draft;
pub(crate) mod explain;
pub(crate) mod finding;
mod link;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use case::Case;
use draft::{AlarmPolicy, Draft};
use finding::{Finding, Severity};
use link::ancestors;

use super::{RULES, logs, operators::shared_suspect};
use crate::{
    model::Meta,
    signatures::{Certainty, for_platform},
    text::{excerpt::clip, redact::redact, regex},
};

const LONGEST_TITLE: usize = 120;
const LONGEST_SUMMARY: usize = 600;

/// All findings: each root cause followed by its victims, the weightiest first, and then the notes.
pub fn diagnose(case: &Case) -> Vec<Finding> {
    let mut drafts: Vec<Draft> = RULES.iter().flat_map(|rule| (rule.check)(case)).collect();
    link::link(&mut drafts);
    explain::explain(case, &mut drafts);
    shared_suspect::add(case, &mut drafts);
    let mut is_alarm = alarms(&drafts);
    // Errors that nothing knows are worth a word only when there is nothing better to say.
    let has_better =
        (0..drafts.len()).any(|index| is_alarm[index] && drafts[index].finding.rule != logs::log_error::RULE.name);
    for (index, draft) in drafts.iter_mut().enumerate() {
        if has_better && draft.finding.rule == logs::log_error::RULE.name {
            (draft.alarm_policy, is_alarm[index]) = (AlarmPolicy::Supporting, false);
        }
    }
    for (index, draft) in drafts.iter_mut().enumerate() {
        draft.causes.retain(|&cause| is_alarm[index] && is_alarm[cause]);
        if !is_alarm[index] {
            draft.finding.severity = Severity::Info;
        } else if draft.quotes_an_error && draft.causes.is_empty() && !draft.names_a_cause() {
            draft.finding.certainty = Certainty::Suspected;
        }
    }
    link::shorten(&mut drafts);
    let notes =
        (0..drafts.len()).filter(|&index| !is_alarm[index] && drafts[index].alarm_policy != AlarmPolicy::Supporting);
    let order: Vec<usize> = in_chains(&drafts, &is_alarm).into_iter().chain(notes).collect();
    finish(case, &drafts, &order)
}

fn alarms(drafts: &[Draft]) -> Vec<bool> {
    let above: Vec<BTreeSet<usize>> = (0..drafts.len()).map(|index| ancestors(drafts, index)).collect();
    let has = |index: usize, alarm_policy: AlarmPolicy| {
        above[index].iter().any(|&cause| drafts[cause].alarm_policy == alarm_policy)
    };
    // What follows only from something young passes with it, as operators do while a master reboots.
    let is_excused = |index: usize| {
        has(index, AlarmPolicy::Young)
            && above[index]
                .iter()
                .all(|&cause| !drafts[cause].causes.is_empty() || drafts[cause].alarm_policy == AlarmPolicy::Young)
    };
    let mut is_alarm: Vec<bool> =
        (0..drafts.len()).map(|index| drafts[index].alarm_policy == AlarmPolicy::Alarm && !is_excused(index)).collect();
    let firm: Vec<usize> = (0..drafts.len()).filter(|&index| is_alarm[index]).collect();
    for &cause in firm.iter().flat_map(|&index| &above[index]) {
        is_alarm[cause] |= drafts[cause].alarm_policy == AlarmPolicy::Supporting || has(cause, AlarmPolicy::Alarm);
    }
    let explained: Vec<bool> = above
        .iter()
        .map(|causes| causes.iter().any(|&cause| is_alarm[cause] && drafts[cause].names_a_cause()))
        .collect();
    for index in (0..drafts.len()).filter(|&index| explained[index] && drafts[index].alarm_policy == AlarmPolicy::Young)
    {
        is_alarm[index] = true;
        above[index].iter().filter(|&&cause| explained[cause]).for_each(|&cause| is_alarm[cause] = true);
    }
    is_alarm
}

fn in_chains(drafts: &[Draft], is_alarm: &[bool]) -> Vec<usize> {
    let mut victims: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        draft.causes.iter().for_each(|&cause| victims.entry(cause).or_default().push(index));
    }
    let chain = |root: usize| {
        let (mut chain, mut seen, mut open) = (Vec::new(), BTreeSet::new(), vec![root]);
        while let Some(index) = open.pop() {
            if seen.insert(index) {
                chain.push(index);
                open.extend(victims.get(&index).into_iter().flatten().rev());
            }
        }
        chain
    };
    let mut chains: Vec<Vec<usize>> =
        (0..drafts.len()).filter(|&index| is_alarm[index] && drafts[index].causes.is_empty()).map(chain).collect();
    chains.sort_by_key(|chain| {
        let root = &drafts[chain[0]];
        (
            chain.iter().map(|&index| drafts[index].finding.severity).min(),
            !root.names_a_cause(),
            Reverse(chain.len()),
            root.finding.certainty,
            Reverse(root.age),
        )
    });
    let mut seen = BTreeSet::new();
    chains.into_iter().flatten().filter(|&index| seen.insert(index)).collect()
}

fn finish(case: &Case, drafts: &[Draft], order: &[usize]) -> Vec<Finding> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut ids: BTreeMap<usize, String> = BTreeMap::new();
    for &index in order {
        let rule = drafts[index].finding.rule.as_str();
        ids.insert(index, format!("{rule}-{}", counts.entry(rule).and_modify(|count| *count += 1).or_insert(1)));
    }
    let finding = |index: &usize| {
        let draft = &drafts[*index];
        let mut finding = draft.finding.clone();
        // The wording is written for VMs, which most hosts are.
        let fitted = |text: &str| {
            if text.contains(Meta::UNNAMED) && !text.contains('`') {
                without_placeholder(text)
            } else if case.is_on("BareMetal") {
                regex!(r"(?-u:\b)VM(s?)(?-u:\b)").replace_all(text, "server$1").into_owned()
            } else {
                text.to_owned()
            }
        };
        let advice = |texts: &[String]| -> Vec<String> {
            texts
                .iter()
                .filter_map(|text| for_platform(text, case.platform.as_ref()))
                .map(|text| fitted(&text))
                .collect()
        };
        let safe = |texts: &[String]| {
            texts.iter().map(|text| redact(text).replace(crate::text::excerpt::is_unprintable, " ")).collect()
        };
        let mut seen = BTreeSet::new();
        finding.subjects.retain(|subject| seen.insert(subject.clone()));
        let is_passing = finding.severity == Severity::Info && draft.alarm_policy != AlarmPolicy::Note;
        if let Some(note) = draft.note.clone().filter(|_| is_passing) {
            (finding.title, finding.summary) = note;
        }
        let summary = if is_passing {
            format!("{} It is too early to call this a fault.", finding.summary)
        } else {
            finding.summary.clone()
        };
        Finding {
            id: ids[index].clone(),
            title: clip(&fitted(&finding.title), LONGEST_TITLE),
            summary: clip(&fitted(&summary), LONGEST_SUMMARY),
            subjects: safe(&finding.subjects),
            caused_by: draft.causes.iter().filter_map(|cause| ids.get(cause).cloned()).collect(),
            next_steps: if is_passing { Vec::new() } else { safe(&advice(&finding.next_steps)) },
            cautions: if is_passing { Vec::new() } else { safe(&advice(&finding.cautions)) },
            since: case.cluster.now().zip(draft.age).map(|(now, age)| now.plus(-age)),
            ..finding
        }
    };
    order.iter().map(finding).collect()
}

/// A command needs the placeholder for a name that a paste lacks. A sentence does not.
fn without_placeholder(text: &str) -> String {
    let name = Meta::UNNAMED;
    text.replace(&format!("Object {name} "), "An object ").replace(&format!(" {name} "), " ").replacen(
        &format!("{name} says"),
        "It says",
        1,
    )
}
