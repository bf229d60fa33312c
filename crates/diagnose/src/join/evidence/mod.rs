//! What etcd, Prometheus, the network's checks, the kernels and the API servers recorded, joined by member, Node and
//! client. Rules, the timeline and the views all read it here, so that they agree.

pub mod alerts;
pub mod certificates;
pub mod changes;
pub mod etcd;
pub mod kernel;
pub mod nodes;
pub mod probes;
pub mod traffic;

use crate::join::evidence::{
    alerts::Alert, certificates::Certificates, changes::Change, etcd::Etcd, nodes::NodeNames,
    probes::Probe, traffic::Traffic,
};
use model::{
    store::{Reads, Store},
    text::time::Time,
};

/// The fields that the store must keep for it.
pub(crate) const READS: &[&[Reads]] = &[
    alerts::READS,
    certificates::READS,
    changes::READS,
    etcd::READS,
    nodes::READS,
    probes::READS,
];

pub struct Readings<'s> {
    pub nodes: NodeNames<'s>,
    pub etcd: Etcd<'s>,
    /// None if they were not collected.
    pub alerts: Option<Vec<Alert<'s>>>,
    pub probes: Option<Vec<Probe<'s>>>,
    pub kernels: kernel::Kernels<'s>,
    pub traffic: Traffic<'s>,
    pub certificates: Certificates<'s>,
    /// The newest first.
    pub changes: Vec<Change<'s>>,
}

impl<'s> Readings<'s> {
    pub fn new(store: &'s Store, now: Option<Time>) -> Self {
        let nodes = NodeNames::new(store);
        Self {
            etcd: Etcd::new(store, &nodes),
            alerts: alerts::all(store, &nodes),
            probes: probes::all(store, &nodes),
            kernels: kernel::Kernels::new(store, &nodes, now),
            traffic: Traffic::new(store),
            certificates: Certificates::new(store),
            changes: changes::all(store),
            nodes,
        }
    }
}
