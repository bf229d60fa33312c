//! The order in which a report gives its findings.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::Draft;
use report::Severity;

use super::draft::AlarmPolicy;

/// The indices of the drafts to report: each chain from its root down, the platform's and the weightiest first, and then the notes.
pub(super) fn of_report(drafts: &[Draft]) -> Vec<usize> {
    let mut victims: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        draft
            .causes()
            .for_each(|cause| victims.entry(cause).or_default().push(index));
    }
    let (alarms, others): (Vec<usize>, Vec<usize>) =
        (0..drafts.len()).partition(|&index| drafts[index].finding.severity != Severity::Info);
    let roots = alarms
        .into_iter()
        .filter(|&index| drafts[index].links.is_empty());
    let mut chains: Vec<Vec<usize>> = roots.map(|root| chain_from(root, &victims)).collect();
    chains.sort_by_cached_key(|chain| {
        let root = &drafts[chain[0]];
        let severity = chain
            .iter()
            .map(|&index| drafts[index].finding.severity)
            .min();
        let is_of_applications = chain
            .iter()
            .all(|&index| drafts[index].is_of_an_application());
        (
            is_of_applications,
            severity,
            !root.names_a_cause(),
            Reverse(chain.len()),
            root.finding.certainty,
            Reverse(root.age),
        )
    });
    let is_note = |index: &usize| drafts[*index].alarm_policy != AlarmPolicy::Supporting;
    let mut seen = BTreeSet::new();
    let chained = chains
        .into_iter()
        .flatten()
        .filter(|&index| seen.insert(index));
    chained.chain(others.into_iter().filter(is_note)).collect()
}

fn chain_from(root: usize, victims: &BTreeMap<usize, Vec<usize>>) -> Vec<usize> {
    let (mut chain, mut seen, mut open) = (Vec::new(), BTreeSet::new(), vec![root]);
    while let Some(index) = open.pop() {
        if seen.insert(index) {
            chain.push(index);
            open.extend(victims.get(&index).into_iter().flatten().rev());
        }
    }
    chain
}
