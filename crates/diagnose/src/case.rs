//! What rules look at: the cluster, with its hosts joined and its events and logs indexed.

use std::collections::BTreeMap;

use crate::{
    join::{
        evidence::{Readings, alerts::Alert},
        hosts::{self, Blocker, Host, approver::Approver},
        workloads::Topology,
    },
    rules::operators::namespaces::Namespaces,
    signatures::{Query, Signature, Signatures, Source},
};
use model::{
    Cluster, Event, Level, Log, LogLine, ObjectRef, Platform, Release, When,
    document::Field,
    store::{Store, Stored},
    text::time::{MINUTE, Seconds},
};
use report::Focus;

use super::rank::clue::Clue;

/// How long the past still explains the present.
pub(crate) const RECENT: Seconds = 30 * MINUTE;

pub struct Case<'c> {
    pub cluster: &'c Cluster,
    pub hosts: Vec<Host<'c>>,
    pub approver: Approver<'c>,
    pub platform: Option<Platform>,
    pub release: Option<Release>,
    pub namespaces: Namespaces<'c>,
    pub readings: Readings<'c>,
    pub topology: Topology<'c>,
    pub focus: Focus,
    pub signatures: &'c Signatures,
    pub store: &'c Store,
    /// By the name of their object or pod, which is all that a paste may give. Namesakes are told apart on lookup.
    events: BTreeMap<&'c str, Vec<&'c Event>>,
    logs: BTreeMap<&'c str, Vec<&'c Log>>,
}

impl<'c> Case<'c> {
    pub fn new(cluster: &'c Cluster, store: &'c Store, signatures: &'c Signatures) -> Self {
        let approver = Approver::new(cluster);
        let (mut events, mut logs): (BTreeMap<_, Vec<_>>, BTreeMap<_, Vec<_>>) = Default::default();
        for event in cluster.events.iter().rev() {
            events.entry(&*event.name).or_default().push(event);
        }
        for log in &cluster.logs {
            logs.entry(log.source.pod.as_deref().unwrap_or_default())
                .or_default()
                .push(log);
        }
        let hosts = hosts::hosts(cluster, &approver);
        let (platform, release) = (cluster.platform(), cluster.release());
        let (topology, focus) = (Topology::new(store), Focus::default());
        let namespaces = Namespaces::new(cluster);
        let readings = Readings::new(store, cluster.now());
        Self {
            cluster,
            hosts,
            approver,
            platform,
            release,
            namespaces,
            readings,
            topology,
            focus,
            signatures,
            store,
            events,
            logs,
        }
    }

    /// The objects of a kind that a rule declares in its `reads`.
    pub fn all(&self, kind: &str) -> impl Iterator<Item = Stored<'c>> + use<'c> {
        self.store.of(kind)
    }

    /// The same, with their declared fields.
    pub fn fields_of(&self, kind: &str) -> impl Iterator<Item = (Stored<'c>, Field<'c>)> + use<'c> {
        self.store.fields_of(kind)
    }

    pub(crate) fn age_of(&self, time: impl Into<When>) -> Option<Seconds> {
        self.cluster.age(time.into())
    }

    /// The alerts with one of these names that fire.
    pub fn firing<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Alert<'c>> {
        self.readings
            .alerts
            .iter()
            .flatten()
            .filter(|alert| alert.is_firing() && names.contains(&alert.name))
    }

    pub(crate) fn host_noun(&self) -> &'static str {
        if self.is_on("BareMetal") {
            "server"
        } else {
            "VM"
        }
    }

    pub fn blocked(&self, blocker: Blocker) -> Vec<&Host<'c>> {
        self.hosts
            .iter()
            .filter(|host| host.blocker == Some(blocker))
            .collect()
    }

    pub fn is_on(&self, platform: &str) -> bool {
        self.platform
            .as_ref()
            .is_some_and(|known| known.is(platform))
    }

    /// The recent Warning events of one object, the newest first.
    pub fn events_of(&self, object: &ObjectRef) -> Vec<&'c Event> {
        self.all_events_of(object)
            .filter(|event| self.cluster.age(event.last).is_none_or(|age| age < RECENT))
            .take(20)
            .collect()
    }

    /// However old, for an object that still shows the failure. A controller that backs off says why only now and then.
    pub(crate) fn all_events_of<'a>(
        &'a self,
        object: &'a ObjectRef,
    ) -> impl Iterator<Item = &'c Event> + use<'a, 'c> {
        let namesakes = self
            .events
            .get(&*object.name)
            .into_iter()
            .flatten()
            .copied();
        namesakes
            .filter(|event| {
                event.namespace.is_empty()
                    || object
                        .namespace
                        .as_deref()
                        .is_none_or(|own| own == event.namespace)
            })
            .filter(|event| event.about().may_be(object))
    }

    pub(crate) fn logs_of(&self, pod: &ObjectRef) -> Vec<&'c Log> {
        let namesakes = self.logs.get(&*pod.name).into_iter().flatten().copied();
        namesakes
            .filter(|log| {
                log.source
                    .pod_id()
                    .is_some_and(|its_pod| its_pod.may_be(pod))
            })
            .collect()
    }

    /// The logs that belong to no pod.
    pub fn journals(&self) -> &[&'c Log] {
        self.logs.get("").map_or(&[], Vec::as_slice)
    }

    /// A log's recent errors, the newest first.
    pub(crate) fn recent_errors(&self, log: &'c Log) -> impl Iterator<Item = &'c LogLine> {
        let is_recent = |line: &&LogLine| {
            log.source.pasted || self.cluster.line_age(line).is_none_or(|age| age < RECENT)
        };
        log.lines
            .iter()
            .rev()
            .filter(|line| line.level != Level::Info)
            .filter(is_recent)
    }

    pub(crate) fn log_clues(&self, log: &'c Log, source: Source) -> impl Iterator<Item = Clue> {
        self.recent_errors(log)
            .take(40)
            .map(move |line| Clue::line(log, line, Some(source)))
    }

    /// The signatures that know a clue, the best first.
    pub(crate) fn signatures_of(&self, clue: &Clue) -> Vec<&'c Signature> {
        let (text, container) = (clue.message.text.as_str(), clue.container.as_deref());
        self.signatures.matching(Query {
            text,
            source: clue.source,
            container,
            platform: self.platform.as_ref(),
            release: self.release,
        })
    }

    /// The best signature for these clues, with the clues that it knows. Of equals, the first.
    pub fn explain<'a>(&self, clues: &'a [Clue]) -> Option<(&'c Signature, Vec<&'a Clue>)> {
        self.explain_all(clues)
            .into_iter()
            .min_by_key(|(signature, _)| signature.rank())
    }

    /// Every signature that is the best for some of these clues, in the order of the clues.
    pub(crate) fn explain_all<'a>(&self, clues: &'a [Clue]) -> Vec<(&'c Signature, Vec<&'a Clue>)> {
        let mut found: Vec<(&Signature, Vec<&Clue>)> = Vec::new();
        for clue in clues {
            let Some(best) = self
                .signatures_of(clue)
                .into_iter()
                .find(|one| clue.suffices_for(one))
            else {
                continue;
            };
            match found
                .iter_mut()
                .find(|(known, _)| std::ptr::eq(*known, best))
            {
                Some((_, its_clues)) => its_clues.push(clue),
                None => found.push((best, vec![clue])),
            }
        }
        found.retain(|(signature, clues)| {
            clues
                .iter()
                .fold(0, |sum: u32, clue| sum.saturating_add(clue.count))
                >= signature.entry.min_count
        });
        found
    }
}
