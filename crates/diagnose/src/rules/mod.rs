//! The rules, one a file, in folders by their topic.

pub(crate) mod alerts;
pub(crate) mod api;
pub(crate) mod applications;
pub(crate) mod certificates;
pub(crate) mod changes;
#[cfg(test)]
pub(crate) mod check;
pub(crate) mod etcd;
pub(crate) mod hosts;
pub(crate) mod kernel;
pub(crate) mod logs;
pub(crate) mod network;
pub(crate) mod nodes;
pub(crate) mod objects;
pub(crate) mod operators;
pub(crate) mod pods;
pub(crate) mod updates;

pub use hosts::wording::describe_check;
use model::store::Reads;
pub use objects::NOT_APPLIED;

use crate::{Case, Draft};

pub struct Rule {
    /// Stable: scripts match on it.
    pub name: &'static str,
    /// For users: when it fires, and why that matters.
    pub explanation: &'static str,
    /// The fields that it needs of kinds that the typed cluster lacks.
    pub(crate) reads: &'static [Reads],
    pub(crate) check: fn(&Case) -> Vec<Draft>,
}

impl Rule {
    pub(crate) const BASE: Self = Self {
        name: "",
        explanation: "",
        reads: &[],
        check: |_| Vec::new(),
    };
}

/// Every rule, from hosts up to operators.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    [
        hosts::RULES,
        nodes::RULES,
        kernel::RULES,
        network::RULES,
        etcd::RULES,
        api::RULES,
        pods::RULES,
        operators::RULES,
        applications::RULES,
        updates::RULES,
        certificates::RULES,
        changes::RULES,
        alerts::RULES,
        logs::RULES,
        crate::follow::RULES,
        crate::why::RULES,
        crate::review::RULES,
    ]
    .into_iter()
    .flatten()
}
