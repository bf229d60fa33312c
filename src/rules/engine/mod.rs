//! Runs the rules, links their drafts and decides which are alarms.

mod advice;
mod alarms;
pub(crate) mod area;
pub(crate) mod case;
pub(crate) mod clue;
pub(crate) mod crowd;
pub(crate) mod dependency;
pub(crate) mod detail;
pub(crate) mod draft;
pub(crate) mod explain;
pub(crate) mod finding;
mod fingerprint;
mod finish;
pub(crate) mod focus;
mod link;
pub(crate) mod naming;
mod order;
mod reason;

use case::Case;
use detail::Detail;
use draft::Draft;
use finding::Finding;

use super::{RULES, objects, operators::shared_suspect};
use crate::rules::{alerts::alert_firing, certificates::supplied_certificate_unfit, changes::change_before_failure};

/// All findings: each root cause followed by its victims, the weightiest first, and then the notes.
pub fn diagnose(case: &Case) -> Vec<Finding> {
    diagnose_in_detail(case).into_iter().map(|(finding, _)| finding).collect()
}

pub(crate) fn diagnose_in_detail(case: &Case) -> Vec<(Finding, Detail)> {
    let by_rule = RULES.iter().map(|rule| (rule.check)(case)).chain(objects::check(case));
    let mut drafts: Vec<Draft> = by_rule.flat_map(|drafts| crowd::thinned_apart(drafts, &case.focus)).collect();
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
    finish::findings(case, &drafts, &case.focus.narrowed(&drafts, order::of_report(&drafts)))
}
