//! A root cause with all that follows from it, as a tree.

use std::collections::BTreeSet;

use super::Report;
use crate::{Area, Finding};

pub struct Link<'a> {
    pub finding: &'a Finding,
    pub victims: Vec<Link<'a>>,
}

/// No real chain is this deep. The limit is for shared links, which are untrusted.
const DEEPEST: usize = 24;

/// One tree for each root cause. A victim of two causes stands in both trees, once in each.
pub fn chains(findings: &[Finding]) -> Vec<Link<'_>> {
    findings
        .iter()
        .filter(|finding| finding.heads_a_chain())
        .map(|root| grow(findings, root, &mut BTreeSet::from([&*root.id]), 0))
        .collect()
}

fn grow<'a>(
    findings: &'a [Finding],
    finding: &'a Finding,
    seen: &mut BTreeSet<&'a str>,
    depth: usize,
) -> Link<'a> {
    let direct: Vec<&Finding> = findings
        .iter()
        .filter(|one| {
            depth < DEEPEST && one.caused_by.contains(&finding.id) && seen.insert(&one.id)
        })
        .collect();
    Link {
        finding,
        victims: direct
            .into_iter()
            .map(|victim| grow(findings, victim, seen, depth + 1))
            .collect(),
    }
}

impl<'a> Link<'a> {
    /// The victims that need something done even after the cause is fixed, without advice that was already given.
    ///
    /// Advice on a symptom only asks why, which is now known.
    pub fn later_advice(&self) -> Vec<Finding> {
        let mut given: BTreeSet<&String> = self
            .finding
            .cautions
            .iter()
            .chain(&self.finding.next_steps)
            .collect();
        let mut not_yet_given = |texts: &'a [String]| {
            texts
                .iter()
                .filter(|text| given.insert(text))
                .cloned()
                .collect()
        };
        let followers = self
            .followers()
            .into_iter()
            .filter(|one| one.advice_outlasts_cause);
        let trimmed = followers.map(|one| Finding {
            cautions: not_yet_given(&one.cautions),
            next_steps: not_yet_given(&one.next_steps),
            ..one.clone()
        });
        trimmed.filter(|one| !one.next_steps.is_empty()).collect()
    }

    /// Every finding below this one, each before its own victims.
    pub fn followers(&self) -> Vec<&'a Finding> {
        self.victims
            .iter()
            .flat_map(|victim| std::iter::once(victim.finding).chain(victim.followers()))
            .collect()
    }
}

/// Splits the chains into those shown in full and those named in one line. If many applications
/// fail, only the first of them is shown in full.
pub fn in_full_and_in_brief(report: &Report) -> (Vec<Link<'_>>, Vec<Link<'_>>) {
    const FEW: usize = 6;
    let all = chains(&report.findings);
    let is_of_application = |chain: &Link| chain.finding.areas.contains(&Area::Workloads);
    let mut left = if all.iter().filter(|chain| is_of_application(chain)).count() > FEW {
        1
    } else {
        FEW
    };
    all.into_iter().partition(|chain| {
        let is_in_full = !is_of_application(chain) || left > 0;
        left = left.saturating_sub(usize::from(is_of_application(chain)));
        is_in_full
    })
}
