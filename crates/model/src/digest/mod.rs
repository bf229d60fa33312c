//! What is kept of sources that are too large to keep: counts over time, and a few lines to quote.

use crate::Order;
use std::{cmp::Reverse, collections::BTreeSet};

use serde::{Deserialize, Serialize};

mod audit;
mod etcd;
mod host;
mod object;
mod series;

pub use audit::{AuditLog, Delay, PriorityLevel, Request, RequestGroup};
pub use etcd::{EtcdLog, EtcdSign};
pub use host::{Boot, HostEvent, HostLog, HostSign, HostTime};
pub use object::{ApiUse, ApiUser, Certificate, Edit, Failing, Held, PodShape, VersionCap};
pub use series::Series;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Digests {
    pub etcd_logs: Vec<EtcdLog>,
    pub host_logs: Vec<HostLog>,
    pub audit_logs: Vec<AuditLog>,
    pub priority_levels: Vec<PriorityLevel>,
    pub api_uses: Vec<ApiUse>,
    pub certificates: Vec<Certificate>,
    pub edits: Vec<Edit>,
    pub failing: Vec<Failing>,
    pub held: Vec<Held>,
    pub pod_shapes: BTreeSet<PodShape>,
    pub version_caps: Vec<VersionCap>,
    /// In bytes, as etcd's pods set it.
    pub etcd_quota: Option<u64>,
    /// For a dump without Nodes.
    pub kubernetes_version: Option<String>,
}

impl Digests {
    pub const fn new() -> Self {
        Self {
            etcd_logs: Vec::new(),
            host_logs: Vec::new(),
            audit_logs: Vec::new(),
            priority_levels: Vec::new(),
            api_uses: Vec::new(),
            certificates: Vec::new(),
            edits: Vec::new(),
            failing: Vec::new(),
            held: Vec::new(),
            pod_shapes: BTreeSet::new(),
            version_caps: Vec::new(),
            etcd_quota: None,
            kubernetes_version: None,
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.etcd_logs.extend(other.etcd_logs);
        self.host_logs.extend(other.host_logs);
        self.audit_logs.extend(other.audit_logs);
        self.priority_levels.extend(other.priority_levels);
        self.api_uses.extend(other.api_uses);
        self.certificates.extend(other.certificates);
        self.edits.extend(other.edits);
        self.failing.extend(other.failing);
        self.held.extend(other.held);
        self.pod_shapes.extend(other.pod_shapes);
        self.version_caps.extend(other.version_caps);
        self.etcd_quota = self.etcd_quota.max(other.etcd_quota);
        self.kubernetes_version = self.kubernetes_version.take().max(other.kubernetes_version);
    }

    /// Sorts the digests, so that the order of the input does not matter, and drops duplicates.
    pub fn settle(&mut self) {
        keep_one(&mut self.etcd_logs, |log| (log.path.clone(), ()));
        keep_one(&mut self.host_logs, |log| (log.path.clone(), ()));
        // An audit log that was collected twice has two paths, and may have grown in between.
        keep_one(&mut self.audit_logs, |log| {
            let (first, last) = log.span.unzip();
            (
                (log.first_id.clone(), first, log.is_aggregated()),
                (Reverse(last), log.path.clone()),
            )
        });
        keep_one(&mut self.priority_levels, |level| (level.place.clone(), ()));
        keep_one(&mut self.failing, |one| {
            (one.object.clone(), one.faults[0].message.place.clone())
        });
        keep_one(&mut self.held, |one| {
            (one.object.clone(), one.finalizers.place.clone())
        });
        keep_one(&mut self.version_caps, |cap| {
            (cap.operator.name.clone(), cap.place.clone())
        });
        keep_one(&mut self.api_uses, |used| {
            (used.api.clone(), used.place.clone())
        });
        keep_one(&mut self.certificates, |one| {
            (
                (one.holder.clone(), one.until, one.subject.clone()),
                one.place.clone(),
            )
        });
        keep_one(&mut self.edits, |edit| {
            (
                (edit.time, edit.object.clone(), edit.manager.clone()),
                edit.place.clone(),
            )
        });
    }
}

/// `key` gives an item's identity, and what chooses between two of one identity.
fn keep_one<T, Identity: Ord, Choice: Ord>(
    all: &mut Vec<T>,
    key: impl Fn(&T) -> (Identity, Choice),
) {
    all.order_by_key(&key);
    all.dedup_by_key(|one| key(one).0);
}
