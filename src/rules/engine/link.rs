//! Gives each draft its causes, without ever closing a circle.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{AlarmPolicy, Draft, Need, Target};
use crate::{
    signatures::Part,
    text::time::{HOUR, MINUTE},
};

/// Links every draft that has no cause yet.
///
/// All drafts try their first need before any tries its second, so that a guess never takes the place of a fact.
pub(crate) fn link(drafts: &mut [Draft]) {
    let mut affecting: BTreeMap<Target, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| draft.alarm_policy != AlarmPolicy::Note) {
        draft.affects.iter().for_each(|thing| affecting.entry(thing.clone()).or_default().push(index));
    }
    let most_needs = drafts.iter().map(|draft| draft.needs.len()).max().unwrap_or(0);
    for turn in 0..most_needs {
        for victim in 0..drafts.len() {
            let Some(need) = drafts[victim].needs.get(turn).filter(|_| drafts[victim].causes.is_empty()) else {
                continue;
            };
            let candidates: BTreeSet<usize> =
                need.things.iter().filter_map(|thing| affecting.get(thing)).flatten().copied().collect();
            let fits = |&cause: &usize| {
                cause != victim
                    && could_cause(&drafts[cause], &drafts[victim], need)
                    && !ancestors(drafts, cause).contains(&victim)
            };
            let mut causes: Vec<usize> = candidates.into_iter().filter(fits).collect();
            if causes.iter().any(|&cause| drafts[cause].alarm_policy != AlarmPolicy::Young) {
                causes.retain(|&cause| drafts[cause].alarm_policy != AlarmPolicy::Young);
            }
            drafts[victim].causes = causes;
        }
    }
}

/// A cause does not begin long after its effect.
fn could_cause(cause: &Draft, victim: &Draft, need: &Need) -> bool {
    let is_young = cause.alarm_policy == AlarmPolicy::Young;
    let Some((cause_age, victim_age)) = cause.age.zip(victim.age) else { return !is_young };
    // At install, operators wait for workers from before the workers' Machines exist.
    let is_about_workers =
        cause.affects.contains(&Target::Part(Part::Workers)) || cause.affects.contains(&Target::NoWorkers);
    match (is_young, need.is_usual) {
        (true, _) => victim_age <= cause_age + if is_about_workers { 45 * MINUTE } else { 10 * MINUTE },
        (false, true) => is_about_workers || victim_age <= cause_age + 3 * HOUR,
        (false, false) => true,
    }
}

/// All that `start` follows from.
pub(crate) fn ancestors(drafts: &[Draft], start: usize) -> BTreeSet<usize> {
    let (mut found, mut open) = (BTreeSet::new(), vec![start]);
    while let Some(index) = open.pop() {
        open.extend(drafts[index].causes.iter().filter(|&&cause| found.insert(cause)));
    }
    found
}

/// Drops each link that a longer path already makes, so that chains read step by step.
pub(crate) fn shorten(drafts: &mut [Draft]) {
    for index in 0..drafts.len() {
        let further: BTreeSet<usize> =
            drafts[index].causes.iter().flat_map(|&cause| ancestors(drafts, cause)).collect();
        drafts[index].causes.retain(|cause| !further.contains(cause));
    }
}
