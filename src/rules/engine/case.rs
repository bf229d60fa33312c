//! What rules look at: the cluster, with its hosts joined and its events and logs indexed.

use std::collections::BTreeMap;

use super::draft::Clue;
use crate::{
    hosts::{self, Blocker, Host, approver::Approver},
    model::{Cluster, Event, Level, Log, LogLine, Platform, Release},
    signatures::{Query, Signature, Signatures, Source},
    text::time::{MINUTE, Seconds},
};

/// How long the past still explains the present.
pub(crate) const RECENT: Seconds = 30 * MINUTE;

pub struct Case<'c> {
    pub cluster: &'c Cluster,
    pub hosts: Vec<Host<'c>>,
    pub approver: Approver<'c>,
    pub platform: Option<Platform>,
    pub release: Option<Release>,
    signatures: &'c Signatures,
    events: BTreeMap<(&'c str, &'c str), Vec<&'c Event>>,
    logs: BTreeMap<&'c str, Vec<&'c Log>>,
}

impl<'c> Case<'c> {
    pub fn new(cluster: &'c Cluster, signatures: &'c Signatures) -> Self {
        let approver = Approver::new(cluster);
        let (mut events, mut logs): (BTreeMap<_, Vec<_>>, BTreeMap<_, Vec<_>>) = Default::default();
        cluster
            .events
            .iter()
            .rev()
            .for_each(|event| events.entry((&*event.kind, &*event.name)).or_default().push(event));
        cluster
            .logs
            .iter()
            .for_each(|log| logs.entry(log.source.pod.as_deref().unwrap_or_default()).or_default().push(log));
        let hosts = hosts::hosts(cluster, &approver);
        Self {
            cluster,
            hosts,
            approver,
            platform: cluster.platform(),
            release: cluster.release(),
            signatures,
            events,
            logs,
        }
    }

    pub(in crate::rules) fn blocked(&self, blocker: Blocker) -> Vec<&Host<'c>> {
        self.hosts.iter().filter(|host| host.blocker == Some(blocker)).collect()
    }

    pub(in crate::rules) fn is_on(&self, platform: &str) -> bool {
        self.platform.as_ref().is_some_and(|known| known.is(platform))
    }

    /// The recent Warning events of one object, the newest first.
    pub(in crate::rules) fn events_of(&self, kind: &str, name: &str) -> Vec<&'c Event> {
        let all = self.events.get(&(kind, name)).into_iter().flatten().copied();
        all.filter(|event| self.cluster.age(event.last).is_none_or(|age| age < RECENT)).take(20).collect()
    }

    pub(in crate::rules) fn logs_of(&self, pod: &str) -> &[&'c Log] {
        self.logs.get(pod).map_or(&[], Vec::as_slice)
    }

    /// A log's recent errors, the newest first.
    pub(in crate::rules) fn recent_errors(&self, log: &'c Log) -> impl Iterator<Item = &'c LogLine> {
        let is_recent =
            |line: &&LogLine| log.source.pasted || self.cluster.line_age(line).is_none_or(|age| age < RECENT);
        log.lines.iter().rev().filter(|line| line.level != Level::Info).filter(is_recent)
    }

    pub(in crate::rules) fn log_clues(&self, log: &'c Log, source: Source) -> impl Iterator<Item = Clue> {
        self.recent_errors(log).take(40).map(move |line| Clue::line(log, line, Some(source)))
    }

    /// The signatures that know a clue, the best first.
    pub(in crate::rules) fn signatures_of(&self, clue: &Clue) -> Vec<&'c Signature> {
        let (text, container) = (clue.said.text.as_str(), clue.container.as_deref());
        self.signatures.matching(Query {
            text,
            source: clue.source,
            container,
            platform: self.platform.as_ref(),
            release: self.release,
        })
    }

    /// The best signature for these clues, with the clues that it knows. A weak one only if there is no other.
    pub(in crate::rules) fn explain<'a>(&self, clues: &'a [Clue]) -> Option<(&'c Signature, Vec<&'a Clue>)> {
        self.explain_all(clues).into_iter().min_by_key(|(signature, _)| signature.entry.weak)
    }

    /// Every signature that is the best for some of these clues, in the order of the clues.
    pub(in crate::rules) fn explain_all<'a>(&self, clues: &'a [Clue]) -> Vec<(&'c Signature, Vec<&'a Clue>)> {
        let mut found: Vec<(&Signature, Vec<&Clue>)> = Vec::new();
        for clue in clues {
            let Some(best) = self.signatures_of(clue).into_iter().find(|one| !(clue.is_indirect && one.entry.weak))
            else {
                continue;
            };
            match found.iter_mut().find(|(known, _)| std::ptr::eq(*known, best)) {
                Some((_, its_clues)) => its_clues.push(clue),
                None => found.push((best, vec![clue])),
            }
        }
        found.retain(|(signature, clues)| {
            clues.iter().fold(0, |sum: u32, clue| sum.saturating_add(clue.count)) >= signature.entry.min_count
        });
        found
    }
}
