//! What the user has asked a verdict to be about.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::link::ancestors;
use crate::{model::ObjectRef, rules::Draft};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Focus {
    /// Empty for all.
    pub namespaces: BTreeSet<String>,
    /// The minor release to update to, such as `4.19`. Otherwise it is the next one.
    pub update_to: Option<String>,
}

impl Focus {
    /// As the page's address states it.
    #[cfg(feature = "web")]
    pub(crate) fn of(route: &crate::text::route::Route) -> Self {
        let namespaces = route.get("only").split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let update_to = Some(route.get("to")).filter(|to| route.get("view") == "update" && !to.is_empty());
        Self { namespaces, update_to: update_to.map(str::to_owned) }
    }

    pub(crate) fn covers(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.contains(namespace)
    }

    /// Whether one of its subjects is in a namespace that was asked for by name.
    pub(super) fn names(&self, draft: &Draft) -> bool {
        let is_named = |subject: &ObjectRef| {
            self.namespaces.contains(if &*subject.kind.name == "Namespace" {
                &*subject.name
            } else {
                subject.namespace()
            })
        };
        draft.subjects.iter().any(is_named)
    }

    /// Of `order`, what is about the namespaces, and all that it follows from.
    pub(super) fn narrowed(&self, drafts: &[Draft], mut order: Vec<usize>) -> Vec<usize> {
        if self.namespaces.is_empty() {
            return order;
        }
        let within = order.iter().copied().filter(|&index| self.names(&drafts[index]));
        let kept: BTreeSet<usize> =
            within.flat_map(|index| ancestors(drafts, index).into_iter().chain([index])).collect();
        order.retain(|index| kept.contains(index));
        order
    }
}
