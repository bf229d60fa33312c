//! Narrows a verdict to the namespaces that the user has asked for.

use std::collections::BTreeSet;

use model::ObjectRef;
use report::Focus;

use super::link::ancestors;
use crate::Draft;

/// Whether one of its subjects is in a namespace that was asked for by name.
pub(super) fn names(focus: &Focus, draft: &Draft) -> bool {
    let is_named = |subject: &ObjectRef| {
        focus
            .namespaces
            .contains(if &*subject.kind.name == "Namespace" {
                &*subject.name
            } else {
                subject.namespace()
            })
    };
    draft.subjects.iter().any(is_named)
}

/// Of `order`, what is about the namespaces, and all that it follows from.
pub(super) fn narrowed(focus: &Focus, drafts: &[Draft], mut order: Vec<usize>) -> Vec<usize> {
    if focus.namespaces.is_empty() {
        return order;
    }
    let within = order
        .iter()
        .copied()
        .filter(|&index| names(focus, &drafts[index]));
    let kept: BTreeSet<usize> = within
        .flat_map(|index| ancestors(drafts, index).into_iter().chain([index]))
        .collect();
    order.retain(|index| kept.contains(index));
    order
}
