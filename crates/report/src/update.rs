//! The checklist for an update.

use model::{Release, text::words::count};

use super::{Report, State};
use crate::{
    Area, Failure, Finding, Obstacle, Topic, Verdict,
    chain::{Link, chains},
};

/// The rules about applications whose fault keeps a pod from leaving its Node, or from being made again.
const HINDERING_DRAINS: [&str; 4] = [
    "api-service-unavailable",
    "application-pods-refused",
    "budget-blocks-drain",
    "webhook-without-backend",
];

pub(crate) const QUESTION: &str = "What stands in the way of the update?";

pub struct Checklist<'a> {
    pub headline: String,
    /// The sections that have findings, each with its heading.
    pub sections: Vec<(&'static str, Vec<&'a Finding>)>,
    /// A sentence on what the checklist is based on.
    pub scope: &'static str,
    /// Whether the release that was asked for is one that the cluster can be updated to.
    pub is_possible: bool,
}

pub fn checklist<'a>(report: &'a Report, wanted: Option<Release>) -> Checklist<'a> {
    let of = |obstacle| {
        report
            .findings
            .iter()
            .filter(|finding| finding.blocks_update && finding.obstacle == Some(obstacle))
            .collect()
    };
    let failing = chains(&report.findings)
        .into_iter()
        .filter(hinders_an_update)
        .map(|chain| chain.finding);
    let mut sections: Vec<(&str, Vec<&Finding>)> = vec![
        ("Failing now", failing.collect()),
        ("What refuses the update", of(Obstacle::Refuses)),
        ("What will stall it", of(Obstacle::Stalls)),
        ("What will break after it", of(Obstacle::Breaks)),
    ];
    sections.retain(|(_, findings)| !findings.is_empty());
    let own = report.cluster.release();
    let target = Release::update_target(own, wanted);
    let update = target.map_or("an update".to_owned(), |target| {
        format!("the update to {target}")
    });
    let is_partial = own.is_none()
        || report.counts.operators.is_none()
        || report.verdict.state == State::Partial;
    let headline = match sections.iter().map(|(_, findings)| findings.len()).sum() {
        0 if report.cluster.is_plain_kubernetes() => {
            "No fault or budget stands in the way. The other checks need OpenShift".to_owned()
        }
        0 if is_partial => {
            format!("Nothing that was read stands in the way of {update}, but the input is partial")
        }
        0 => format!("Nothing found stands in the way of {update}"),
        number => format!("{} to put right before {update}", count(number, "thing")),
    };
    let scope = "This rests on operators' Upgradeable conditions, acknowledgements, add-ons' version limits, a paused master pool, \
        disruption budgets, alerts, known risks and calls to removed APIs, as far as the input holds them.";
    let mut checklist = Checklist {
        headline,
        sections,
        scope,
        is_possible: true,
    };
    if let Some(wanted) = wanted
        && (wanted.0 < 4 || Some(wanted) <= own || report.cluster.is_plain_kubernetes())
    {
        checklist.refuse(&wanted.to_string());
    }
    checklist
}

/// Whether a cause, or something that follows from it, is of the platform or hinders a drain.
fn hinders_an_update(chain: &Link) -> bool {
    !chain.finding.areas.contains(&Area::Workloads)
        || HINDERING_DRAINS.contains(&&*chain.finding.rule)
        || chain.victims.iter().any(hinders_an_update)
}

impl Checklist<'_> {
    /// For the forms that people read. `verdict` is the report that it was made of.
    pub fn as_report(&self, verdict: &Report) -> Report {
        let listed = self.sections.iter().flat_map(|(_, findings)| findings);
        let item = |finding: &&Finding| Finding {
            topic: finding.obstacle.map(|_| Topic::Update),
            ..(*finding).clone()
        };
        Report {
            verdict: Verdict {
                headline: self.headline.clone(),
                checked: Vec::new(),
                ..verdict.verdict
            },
            question: Some(QUESTION.to_owned()),
            findings: listed.map(item).collect(),
            tables: verdict.update_way.clone(),
            checks: Vec::new(),
            review_items: Default::default(),
            ..verdict.clone()
        }
    }

    /// Fails if the cluster cannot be updated to the release that was asked for.
    pub fn possible(self) -> Result<Self, Failure> {
        if self.is_possible {
            Ok(self)
        } else {
            Err(Failure::new(format!("{}.", self.headline), ""))
        }
    }

    /// Makes the answer say that the cluster cannot be updated to `release`.
    pub fn refuse(&mut self, release: &str) {
        self.headline =
            format!("{release} is no OpenShift release that this cluster can be updated to");
        self.is_possible = false;
    }
}
