//! Decides which drafts are alarms. The others become notes, or are dropped.

use std::collections::BTreeSet;

use crate::Draft;
use report::{Certainty, Severity};

use super::{draft::AlarmPolicy, link::ancestors};

/// Gives all that is no alarm the severity `Info`, and takes it out of the chains.
pub(crate) fn decide(drafts: &mut [Draft]) {
    let mut is_alarm = alarms(drafts);
    let has_better = drafts
        .iter()
        .zip(&is_alarm)
        .any(|(draft, &is_alarm)| is_alarm && !draft.is_last_resort);
    for (index, draft) in drafts
        .iter_mut()
        .enumerate()
        .filter(|(_, draft)| has_better && draft.is_last_resort)
    {
        (draft.alarm_policy, is_alarm[index]) = (AlarmPolicy::Supporting, false);
    }
    for (index, draft) in drafts.iter_mut().enumerate() {
        draft
            .links
            .retain(|link| is_alarm[index] && is_alarm[link.cause]);
        if !is_alarm[index] {
            draft.finding.severity = Severity::Info;
            if draft.is_worth_a_note && draft.alarm_policy == AlarmPolicy::Supporting {
                draft.alarm_policy = AlarmPolicy::Note;
            }
        } else if draft.quotes_an_error && draft.links.is_empty() && !draft.names_a_cause() {
            draft.finding.certainty = Certainty::Suspected;
        }
    }
}

fn alarms(drafts: &[Draft]) -> Vec<bool> {
    let all = || 0..drafts.len();
    let above: Vec<BTreeSet<usize>> = all().map(|index| ancestors(drafts, index)).collect();
    let follows = |index: usize, policy: AlarmPolicy| {
        above[index]
            .iter()
            .any(|&cause| drafts[cause].alarm_policy == policy)
    };

    // What follows only from something young passes with it, as operators do while a master reboots.
    let is_excused = |index: usize| {
        let mut roots = above[index]
            .iter()
            .map(|&cause| &drafts[cause])
            .filter(|cause| cause.links.is_empty());
        !drafts[index].is_never_excused
            && follows(index, AlarmPolicy::Young)
            && roots.all(Draft::is_young)
    };
    let is_firm =
        |index: usize| drafts[index].alarm_policy == AlarmPolicy::Alarm && !is_excused(index);
    let mut is_alarm: Vec<bool> = all().map(is_firm).collect();

    // The chain above an alarm is kept whole.
    for &cause in all()
        .filter(|&index| is_firm(index))
        .flat_map(|index| &above[index])
    {
        is_alarm[cause] |= drafts[cause].alarm_policy == AlarmPolicy::Supporting
            || follows(cause, AlarmPolicy::Alarm);
    }

    for index in all().filter(|&index| drafts[index].is_only_a_victim) {
        is_alarm[index] |= above[index].iter().any(|&cause| is_alarm[cause]);
    }
    // Something young will not pass while a named cause stands above it.
    let is_named_alarm = |cause: &usize| is_alarm[*cause] && drafts[*cause].names_a_cause();
    let is_explained: Vec<bool> = above
        .iter()
        .map(|causes| causes.iter().any(is_named_alarm))
        .collect();
    for index in all().filter(|&index| is_explained[index] && drafts[index].is_young()) {
        is_alarm[index] = true;
        above[index]
            .iter()
            .filter(|&&cause| is_explained[cause])
            .for_each(|&cause| is_alarm[cause] = true);
    }
    is_alarm
}
