//! What rules look at: the cluster, with its hosts joined and its events and logs indexed.

use crate::components::Component;
use crate::join::addresses::Addresses;
use crate::window::Window;
use model::{Node, Pod};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::{cell::RefCell, collections::BTreeSet};

use crate::{
    join::namespaces::Namespaces,
    join::{
        evidence::{Readings, alerts::Alert},
        hosts::{self, Blocker, Host, approver::Approver},
        workloads::Topology,
    },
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
    /// The update service's data, if the user has given it.
    pub(crate) graph: Option<&'c model::update_graph::UpdateGraph>,
    /// By the name of their object or pod, which is all that a paste may give. Namesakes are told apart on lookup.
    events: BTreeMap<&'c str, Vec<&'c Event>>,
    logs: BTreeMap<&'c str, Vec<&'c Log>>,
    /// By namespace.
    pods: BTreeMap<&'c str, Vec<&'c Pod>>,
    pub(crate) addresses: Addresses<'c>,
    /// The signatures whose findings the user has ruled out, each with what tells that finding from its others.
    pub(crate) barred: RefCell<BTreeSet<(String, Option<String>)>>,
    /// While the past is investigated, the time that stands in for the present.
    pub(crate) window: Cell<Option<Window>>,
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
        let mut pods: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for pod in cluster.pods.iter() {
            pods.entry(pod.meta.namespace()).or_default().push(pod);
        }
        let hosts = hosts::hosts(cluster, store, &approver);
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
            graph: None,
            events,
            logs,
            pods,
            addresses: Addresses::new(store),
            barred: RefCell::default(),
            window: Cell::default(),
        }
    }

    pub fn with_graph(self, graph: Option<&'c model::update_graph::UpdateGraph>) -> Self {
        Self { graph, ..self }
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

    /// Where a component's pods run.
    pub(crate) fn namespaces_of(&self, component: Component) -> BTreeSet<&str> {
        let description = component.description();
        let of_operator = description
            .operator
            .iter()
            .flat_map(|name| self.namespaces.of(name));
        of_operator
            .chain(&description.namespaces)
            .map(String::as_str)
            .collect()
    }

    pub(crate) fn pods_in(&self, namespace: &str) -> &[&'c Pod] {
        self.pods.get(namespace).map_or(&[], Vec::as_slice)
    }

    /// The declared fields of one object.
    pub(crate) fn fields(&self, id: &ObjectRef) -> Option<Field<'c>> {
        self.store.get(id)?.fields()
    }

    /// Whether what an event complains of has since come right, as its object shows.
    pub(crate) fn has_passed(&self, event: &Event) -> bool {
        let mut pods = self.pods_in(&event.namespace).iter();
        match event.kind.as_str() {
            "Pod" => pods.any(|pod| pod.meta.name == event.name && pod.is_sound()),
            "ReplicaSet" => pods.any(|pod| {
                pod.owner
                    .as_ref()
                    .is_some_and(|(_, owner)| *owner == event.name)
                    || pod.meta.name.starts_with(&format!("{}-", event.name))
            }),
            "Node" => {
                self.cluster
                    .nodes
                    .get(&event.name)
                    .is_some_and(Node::is_ready)
                    && self.cluster.age(event.last).is_some_and(|age| age > RECENT)
            }
            _ => false,
        }
    }

    /// Whether hosts are joining or being updated, so that what lacks a Node may soon have one.
    pub(crate) fn is_settling(&self) -> bool {
        let is_new = |created| {
            self.cluster
                .age(created)
                .is_some_and(|age| age < 20 * MINUTE)
        };
        let is_updating = |node: &Node| node.config.current != node.config.desired;
        self.cluster
            .nodes
            .iter()
            .any(|node| is_updating(node) || is_new(node.meta.created))
            || self
                .cluster
                .machines
                .iter()
                .any(|machine| !machine.is_linked() && is_new(machine.meta.created))
            || self
                .cluster
                .version()
                .is_some_and(|version| version.is_installing() || version.upgrade().is_some())
    }

    /// Whether the input has the pods' own logs, so that there is little more to collect.
    pub(crate) fn has_pod_logs(&self) -> bool {
        self.cluster
            .logs
            .iter()
            .any(|log| log.source.pod.is_some() && !log.source.pasted)
    }

    pub(crate) fn is_ruled_out(&self, signature: &Signature, text: &str) -> bool {
        let barred = self.barred.borrow();
        !barred.is_empty()
            && barred.contains(&(signature.entry.name.clone(), signature.group_of(text)))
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

    /// The signatures that know a clue, the deepest first.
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
}
