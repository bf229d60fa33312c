//! Leaves out the causes that the user knows to be wrong, so that the choice is made again without them.

use report::fingerprint::{Generaliser, fingerprint};

use super::draft::{Draft, Origin, Significance};
use crate::Case;

fn is_ruled_out(case: &Case, generaliser: &Generaliser, draft: &Draft) -> bool {
    case.focus.ruled_out.contains(&fingerprint(
        &draft.finding.rule,
        &generaliser.key(&draft.key),
    ))
}

/// Takes the cause out of each rule's draft that is ruled out. What it observed stays, since that is still so.
pub(crate) fn withdraw(case: &Case, drafts: &mut [Draft]) {
    if case.focus.ruled_out.is_empty() {
        return;
    }
    let generaliser = Generaliser::of(case.cluster);
    for draft in drafts
        .iter_mut()
        .filter(|draft| draft.origin == Origin::Rule && is_ruled_out(case, &generaliser, draft))
    {
        let withdrawn = std::mem::take(draft);
        *draft = match withdrawn.observed.clone() {
            Some(observed) => {
                let mut symptom = Draft {
                    key: Vec::new(),
                    rivals: Vec::new(),
                    observed: None,
                    ..withdrawn
                }
                .symptom()
                .table(Vec::new())
                .keyed([&observed.0]);
                (symptom.finding.title, symptom.finding.summary) = observed;
                symptom
            }
            _ => Draft {
                dependencies: Vec::new(),
                links: Vec::new(),
                ..withdrawn
            }
            .significance(Significance::Note)
            .and("You have ruled this out as a cause.".to_owned()),
        };
    }
    let is_withdrawn: Vec<bool> = drafts
        .iter()
        .map(|draft| draft.significance == Significance::Note)
        .collect();
    for draft in drafts {
        draft.links.retain(|link| !is_withdrawn[link.cause]);
    }
}

/// Bars the signatures whose findings are ruled out. Returns whether there was a new one, so that all must be weighed again.
pub(super) fn bar_signatures(case: &Case, drafts: &[Draft]) -> bool {
    if case.focus.ruled_out.is_empty() {
        return false;
    }
    let generaliser = Generaliser::of(case.cluster);
    let mut is_new = false;
    for draft in drafts
        .iter()
        .filter(|draft| is_ruled_out(case, &generaliser, draft))
    {
        if let Origin::Signature { group, .. } = &draft.origin {
            is_new |= case
                .barred
                .borrow_mut()
                .insert((draft.finding.rule.clone(), group.clone()));
        }
    }
    is_new
}
