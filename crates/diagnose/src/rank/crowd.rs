//! Keeps a verdict short where one rule has found hundreds of things.

use crate::Draft;
use model::Order;
use report::Focus;
use std::collections::BTreeMap;

/// Of one rule or signature, this many findings stand alone.
pub(super) const MOST_OF_A_KIND: usize = 20;
/// Big clusters always have broken applications, and `-n` shows the rest.
const MOST_OF_APPLICATIONS: usize = 3;
const MOST_SUBJECTS: usize = 200;
const MOST_CLUES: usize = 200;

/// The drafts of one rule, with all past the first few of each significance merged into one.
pub(crate) fn thinned(drafts: Vec<Draft>) -> Vec<Draft> {
    let most = if drafts.iter().all(Draft::is_of_an_application) {
        MOST_OF_APPLICATIONS
    } else {
        MOST_OF_A_KIND
    };
    if drafts.len() <= most + 1 {
        return drafts;
    }
    let mut by_significance: BTreeMap<_, Vec<Draft>> = BTreeMap::new();
    for draft in drafts {
        by_significance
            .entry((draft.significance, draft.is_young()))
            .or_default()
            .push(draft);
    }
    let thin = |mut alike: Vec<Draft>| {
        if alike.len() > most + 1 {
            alike.order_by_key(|draft| (draft.finding.severity, !draft.names_a_cause()));
            let rest = alike.split_off(most);
            alike.extend(merged(rest));
        }
        alike
    };
    by_significance.into_values().flat_map(thin).collect()
}

/// The same apart for what the user asked about, so that it is not merged into a crowd elsewhere.
pub(super) fn thinned_apart(drafts: Vec<Draft>, focus: &Focus) -> Vec<Draft> {
    let (asked, others) = drafts
        .into_iter()
        .partition(|draft| super::focus::names(focus, draft));
    [asked, others].into_iter().flat_map(thinned).collect()
}

fn merged(drafts: Vec<Draft>) -> Option<Draft> {
    let number = drafts.len();
    let mut rest = drafts.into_iter();
    let mut all = rest.next()?;
    all.finding.summary = format!(
        "There are too many to list. The first of them: {}",
        all.finding.summary
    );
    all.finding.title = format!(
        "{number} more findings of one kind, such as: {}",
        all.finding.title
    );
    (all.key, all.observed) = Default::default();
    for draft in rest {
        // What explains or excuses the first need not do so for the rest.
        all.dependencies
            .retain(|own| draft.dependencies.iter().any(|other| other.on == own.on));
        all.age = all.age.zip(draft.age).map(|(one, other)| one.max(other));
        all.clues.extend(
            draft
                .clues
                .into_iter()
                .take(MOST_CLUES.saturating_sub(all.clues.len()).min(2)),
        );
        all.subjects.extend(draft.subjects);
        all.affects.extend(draft.affects);
    }
    all.subjects.truncate(MOST_SUBJECTS);
    Some(all)
}
