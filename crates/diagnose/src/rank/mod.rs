//! Runs the rules, links their drafts and decides which are alarms.

mod advice;
mod alarms;
pub(crate) mod area;
pub(crate) mod clue;
pub(crate) mod crowd;
pub(crate) mod dependency;
pub(crate) mod draft;
pub(crate) mod explain;
#[cfg(test)]
mod fingerprint_tests;
mod finish;
pub(crate) mod focus;
mod link;
pub(crate) mod naming;
mod order;
mod reason;

use report::Finding;

use super::rules::{objects, operators::shared_suspect};
use crate::{
    Case, Draft,
    rules::{
        self, alerts::alert_firing, certificates::supplied_certificate_unfit,
        changes::change_before_failure,
    },
};

/// All findings: each root cause followed by its victims, the weightiest first, and then the notes.
pub fn diagnose(case: &Case) -> Vec<Finding> {
    let by_rule = rules::all()
        .map(|rule| (rule.check)(case))
        .chain(objects::check(case));
    let mut drafts: Vec<Draft> = by_rule
        .flat_map(|drafts| crowd::thinned_apart(drafts, &case.focus))
        .collect();
    drafts.iter_mut().for_each(Draft::depend_on_named_webhook);
    link::link(&mut drafts);
    alert_firing::add(case, &mut drafts);
    link::link(&mut drafts);
    explain::explain(case, &mut drafts);
    supplied_certificate_unfit::add(case, &mut drafts);
    change_before_failure::add(case, &mut drafts);
    shared_suspect::add(case, &mut drafts);
    alarms::decide(&mut drafts);
    link::shorten(&mut drafts);
    finish::findings(
        case,
        &drafts,
        &focus::narrowed(&case.focus, &drafts, order::of_report(&drafts)),
    )
}
