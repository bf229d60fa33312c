//! Findings and the links between them.
//!
//! A rule looks at one kind of state and says what that state affects and what could explain it. The engine links
//! the drafts of all rules, and asks the signatures about whatever is left unexplained.

/// Declares the modules of a folder's rules, and lists them as its `RULES`.
macro_rules! registry {
    ($($rule:ident,)*) => {
        $(pub(crate) mod $rule;)*

        pub(super) const RULES: &[&$crate::rules::Rule] = &[$(&$rule::RULE),*];
    };
}

mod alerts;
mod api;
mod applications;
mod certificates;
mod changes;
#[cfg(test)]
mod check;
mod engine;
mod etcd;
mod hosts;
mod kernel;
mod logs;
mod network;
mod nodes;
mod objects;
mod operators;
mod pods;
mod updates;

use engine::draft::Draft;
pub(crate) use engine::{
    area::Area,
    detail::{Detail, LinkReason, Obstacle},
    diagnose_in_detail,
    focus::Focus,
};
pub use engine::{
    case::Case,
    diagnose,
    finding::{Evidence, Finding, Severity},
};
pub use hosts::wording::describe_check;

use crate::store::Reads;

pub struct Rule {
    /// Stable: scripts match on it.
    pub name: &'static str,
    /// For users: when it fires, and why that matters.
    pub explanation: &'static str,
    /// What it needs of kinds that the typed cluster lacks.
    reads: &'static [Reads],
    check: fn(&Case) -> Vec<Draft>,
}

impl Rule {
    const BASE: Self = Self { name: "", explanation: "", reads: &[], check: |_| Vec::new() };
}

/// Every rule, from hosts up to operators.
pub const RULES: &[&Rule] = constcat::concat_slices!([&Rule]:
    hosts::RULES, nodes::RULES, kernel::RULES, network::RULES, etcd::RULES, api::RULES, pods::RULES, operators::RULES,
    applications::RULES, updates::RULES,
    certificates::RULES, changes::RULES, alerts::RULES, logs::RULES
);

/// The fields that the store must keep for the rules.
pub(crate) fn reads() -> impl Iterator<Item = Reads> {
    let shared = crate::evidence::READS.iter().chain(crate::workloads::READS).copied();
    RULES.iter().map(|rule| rule.reads).chain(shared).flatten().copied()
}
