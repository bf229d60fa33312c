//! What happened at a time, the cause first.

use model::text::time::{MINUTE, Seconds};

use super::{
    Answer,
    answer::{Chains, alarms_and_others},
    past::{self, LEAD, Pick},
};
use crate::{
    Case,
    rank::{self, policy},
    window::Window,
};

/// People give a time to the minute, and clocks differ.
pub(super) const SLACK: Seconds = 2 * MINUTE;

pub(super) fn answer(case: &Case, asked: Window) -> Answer {
    let present = rank::decided(case);
    let (alarms, victims) = (alarms_and_others(&present).0, policy::victims(&present));
    let windows = |root: usize| {
        policy::chain_from(root, &victims)
            .into_iter()
            .filter_map(|index| Window::of(case, &present[index]))
    };
    let mut chains = Chains::default();
    // What began then and still fails comes first, and what had long been failing comes last.
    for &root in alarms.iter().filter(|&&root| {
        windows(root).any(|own| asked.widened(2 * LEAD, 2 * SLACK).contains(own.from))
    }) {
        chains.add(&present, root, &[]);
    }
    for slack in [SLACK, LEAD] {
        let window = asked.widened(slack, slack);
        let drafts = past::investigate(case, Pick::all_in(window), &present, Vec::new());
        let victims = policy::victims(&drafts);
        // What was only looked at as a possible cause, or had long been going on, did not happen then.
        let happened_then = |root: usize| {
            let mut windows = policy::chain_from(root, &victims)
                .into_iter()
                .filter_map(|index| Window::of(case, &drafts[index]));
            windows.any(|own| {
                own.overlaps(window)
                    && (drafts[root].finding.until.is_some() || window.contains(own.from))
            })
        };
        let has_an_alarm = !chains.is_empty();
        for root in past::ranked(case, &drafts, window) {
            let is_part_of_an_alarm = has_an_alarm && drafts[root].finding.until.is_none();
            if happened_then(root) && !is_part_of_an_alarm {
                chains.add(&drafts, root, &[]);
            }
        }
        if !chains.is_empty() {
            break;
        }
    }
    for &root in alarms
        .iter()
        .filter(|&&root| windows(root).any(|own| own.overlaps(asked)))
    {
        chains.add(&present, root, &[]);
    }
    let summary = "No container ended, no operator failed, no Node booted, nothing was changed, no Warning was recorded and no error \
        began in a log within 15 minutes of it. Events are kept for three hours, and only the last end of each container.";
    chains
        .or_nothing(
            "Nothing abnormal is on record for that time".to_owned(),
            summary,
            [],
        )
        .finish(case, Vec::new())
}
