use model::{
    Kind, Order,
    text::{
        time::{MINUTE, Seconds, duration},
        words::{count, list},
    },
};
use report::{Finding, Topic};

use super::{
    answer::note,
    past::{self, Pick, containers, operators},
};
use crate::{
    Case, Draft,
    rank::{finish, policy},
    rules::Rule,
    window::Window,
};

pub(super) const RULE: Rule = Rule {
    name: "past-incident",
    explanation: "A note: five containers or more ended together, or an operator failed for two minutes after the install, and \
        that is over. It gives the start, the end and the cause.",
    ..Rule::BASE
};

const MOST: usize = 5;
const LEAST_ENDS: usize = 5;
const LEAST_FAILURE: Seconds = 2 * MINUTE;
/// What is no further apart is one incident.
const GAP: Seconds = MINUTE;
/// What ended later may only be pausing.
const QUIET: Seconds = 5 * MINUTE;

/// The last few, in their order.
pub fn incidents(case: &Case) -> Vec<Finding> {
    let drafts = all(case);
    finish::findings(case, &drafts, &Vec::from_iter(0..drafts.len()))
}

pub(super) fn all(case: &Case) -> Vec<Draft> {
    let windows = windows(case);
    windows[windows.len().saturating_sub(MOST)..]
        .iter()
        .filter_map(|&window| draft(case, window))
        .collect()
}

fn windows(case: &Case) -> Vec<Window> {
    let recovered = containers::ends(case).filter(|(_, container, _)| container.ready);
    let bursts = merged(
        recovered.map(|(.., time)| Window::at(time)).collect(),
        GAP / 3,
    );
    let bursts = bursts
        .into_iter()
        .filter(|(_, ends)| *ends >= LEAST_ENDS)
        .map(|(window, _)| window);
    let is_well = |draft: &&Draft| {
        case.cluster
            .operators
            .get(&draft.subjects[0].name)
            .is_none_or(|one| one.failures().next().is_none())
    };
    let failures = operators::observe(case, Pick::all_in(Window::ALWAYS));
    let failures = failures
        .iter()
        .filter(is_well)
        .filter_map(|draft| Window::of(case, draft))
        .filter(|window| window.length() >= LEAST_FAILURE);
    let all = merged(bursts.chain(failures).collect(), GAP)
        .into_iter()
        .map(|(window, _)| window);
    all.filter(|window| case.age_of(window.to).is_some_and(|age| age > QUIET))
        .collect()
}

/// Each with the number of those that it was made of.
fn merged(mut windows: Vec<Window>, gap: Seconds) -> Vec<(Window, usize)> {
    windows.order();
    let mut all: Vec<(Window, usize)> = Vec::new();
    for window in windows {
        match all.last_mut() {
            Some((last, parts)) if last.widened(0, gap).overlaps(window) => {
                (last.to, *parts) = (last.to.max(window.to), *parts + 1)
            }
            _ => all.push((window, 1)),
        }
    }
    all
}

fn draft(case: &Case, window: Window) -> Option<Draft> {
    let drafts = past::investigate(case, Pick::all_in(window), &[], Vec::new());
    let is_effect = |draft: &Draft| {
        [containers::RULE.name, operators::RULE.name].contains(&&*draft.finding.rule)
    };
    let victims = policy::victims(&drafts);
    let explains_an_effect = |root: &usize| {
        policy::chain_from(*root, &victims)
            .into_iter()
            .any(|index| is_effect(&drafts[index]))
    };
    let root = &drafts[past::ranked(case, &drafts, window)
        .into_iter()
        .find(explains_an_effect)?];
    let subjects: Vec<_> = drafts
        .iter()
        .filter(|draft| is_effect(draft))
        .flat_map(|draft| draft.subjects.clone())
        .collect();
    let mut failed: Vec<&str> = subjects
        .iter()
        .filter(|subject| subject.kind.is(Kind::Operator))
        .map(|subject| &*subject.name)
        .collect();
    let ends = subjects.len() - failed.len();
    failed.dedup();
    let effects = [
        (!failed.is_empty()).then(|| format!("{} failed", list(&failed, 4))),
        (ends > 0).then(|| format!("{} ended", count(ends, "container"))),
    ];
    let during = if operators::installed(case).is_none_or(|installed| window.to < installed) {
        ", during the install"
    } else {
        ""
    };
    let summary = format!(
        "From {} on, within {}{during}, {}. That is over.",
        window.from.spoken(),
        duration(window.length()),
        list(&Vec::from_iter(effects.into_iter().flatten()), 2)
    );
    let mut incident = note(Draft::new(&RULE, &root.finding.title, summary))
        .certainty(root.finding.certainty)
        .keyed([&root.finding.rule])
        .about(subjects.into_iter().take(20));
    (incident.finding.evidence, incident.finding.topic) = (
        root.finding.evidence.iter().take(3).cloned().collect(),
        Some(Topic::Incident),
    );
    incident.affects.clone_from(&root.affects);
    Some(incident.during(case, window))
}

#[cfg(test)]
mod tests {
    use super::past::{containers::tests::after_lost_leases, operators::tests::after_an_outage};
    use crate::rules::check::*;

    #[test]
    fn each_has_its_start_its_end_and_its_cause_and_is_no_alarm() {
        let lab = after_an_outage();
        let [outage] = &lab.with_case(super::incidents)[..] else {
            panic!()
        };
        assert!(
            outage.title.starts_with("The DNS server 192.0.2.53"),
            "{outage:#?}"
        );
        assert_eq!(
            (outage.since, outage.until),
            (Some(lab.ago(78)), Some(lab.ago(59)))
        );
        assert!(!outage.is_root_cause());

        let restarts = after_lost_leases().with_case(super::incidents);
        assert!(
            restarts[0].summary.contains("7 containers ended"),
            "{restarts:#?}"
        );
        assert_eq!(Lab::new("AWS", Ipi).with_case(super::incidents), []);
    }
}
