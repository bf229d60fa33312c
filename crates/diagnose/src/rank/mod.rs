//! Runs the rules, links their drafts, weighs the causes and decides which are alarms.

mod advice;
pub(crate) mod area;
pub(crate) mod clue;
pub(crate) mod crowd;
pub(crate) mod dependency;
pub(crate) mod draft;
pub(crate) mod explain;
#[cfg(test)]
mod fingerprint_tests;
pub(crate) mod finish;
pub(crate) mod focus;
pub(crate) mod hypothesis;
pub(crate) mod link;
pub(crate) mod naming;
pub(crate) mod needs;
pub(crate) mod policy;
mod reason;
pub(crate) mod second_opinion;
pub(crate) mod wording;

use report::Finding;

use crate::window::Window;
use crate::{
    Case, follow,
    rules::{self, alerts::alert_firing, objects},
};
use draft::Draft;

/// All findings: each root cause followed by its victims, the weightiest first, and then the notes.
pub fn diagnose(case: &Case) -> Vec<Finding> {
    let drafts = decided(case);
    finish::findings(
        case,
        &drafts,
        &focus::narrowed(&case.focus, &drafts, policy::order(&drafts)),
    )
}

/// All that was observed of the present, linked, and with the severity `Info` for what is no alarm.
pub(crate) fn decided(case: &Case) -> Vec<Draft> {
    let mut drafts = investigate(case);
    while second_opinion::bar_signatures(case, &drafts) {
        drafts = investigate(case);
    }
    policy::decide(&mut drafts);
    link::shorten(&mut drafts);
    explain::note_refuted(case, &mut drafts);
    drafts
}

/// Takes the same steps on observations that have ended, with `window` in place of the present. None is an alarm.
pub(crate) fn investigate_past(case: &Case, window: Window, mut drafts: Vec<Draft>) -> Vec<Draft> {
    case.window.set(Some(window));
    link::link_observed(case, &mut drafts);
    explain::explain_symptoms(case, &mut drafts);
    follow::follow_past(case, &mut drafts);
    case.window.set(None);
    policy::decide_past(&mut drafts);
    link::shorten(&mut drafts);
    drafts
}

fn investigate(case: &Case) -> Vec<Draft> {
    // Observe.
    let by_rule = rules::all()
        .map(|rule| (rule.check)(case))
        .chain(objects::check(case));
    let mut drafts: Vec<Draft> = by_rule
        .flat_map(|drafts| crowd::thinned_apart(drafts, &case.focus))
        .collect();
    second_opinion::withdraw(case, &mut drafts);
    link::link_observed(case, &mut drafts);
    alert_firing::add(case, &mut drafts);
    second_opinion::withdraw(case, &mut drafts);
    link::link_observed(case, &mut drafts);
    // Propose and refute.
    explain::explain(case, &mut drafts);
    follow::follow(case, &mut drafts);
    drafts
}
