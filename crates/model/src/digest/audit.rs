//! The requests in one audit log, counted by who asked for what and how it ended.

use std::sync::Arc;

use crate::{
    Name, Place,
    text::time::{MINUTE, Millis, Seconds, Time},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AuditLog {
    pub path: Arc<str>,
    pub first_id: String,
    /// The times of its first and last request.
    pub span: Option<(Time, Time)>,
    /// How many minutes one slot of counts covers. A log of many hours has wider slots.
    pub slot_minutes: u32,
    pub groups: Vec<RequestGroup>,
    /// The slowest requests, the slowest first. Watches and other streams do not count.
    pub slowest: Vec<Request>,
    /// The last changes that people and their tools made.
    pub writes: Vec<Request>,
    /// Whether it had so many groups that some users count as [`Self::OTHERS`].
    pub is_capped: bool,
}

impl AuditLog {
    pub const OTHERS: &str = "(others)";

    /// Whether it is the log of an aggregated API server. The Kubernetes API server passes requests
    /// on to those, and logs them too.
    pub fn is_aggregated(&self) -> bool {
        ["openshift-apiserver/", "oauth-apiserver/"]
            .iter()
            .any(|folder| self.path.contains(folder))
    }
}

/// What held a request up, where that tells groups apart.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub enum Delay {
    #[default]
    None,
    MutatingWebhook,
    ValidatingWebhook,
    /// A write took long, and the server does not say where.
    Unexplained,
    /// A server that has just started answers 429 until its caches are full.
    ColdCache,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RequestGroup {
    pub user: Name,
    pub verb: Name,
    /// The resource with its subresource, as in `pods/log`, or the start of the path if the request
    /// is for no resource.
    pub resource: Name,
    pub code: u16,
    pub delay: Delay,
    pub count: u32,
    pub first: Time,
    pub last: Time,
    /// The first minute of each slot, counted from the epoch, with its requests. In order.
    pub slots: Vec<(u32, u32)>,
    /// A recent request to quote. Only the largest groups and those that failed have one.
    pub sample: Option<Box<Request>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub time: Time,
    pub user: String,
    pub agent: String,
    pub verb: String,
    pub resource: String,
    pub group: String,
    pub namespace: String,
    pub name: String,
    pub code: u16,
    pub message: String,
    /// Whether RBAC refused it, rather than a quota or a webhook.
    pub is_unauthorised: bool,
    pub took: Millis,
    pub in_webhooks: Millis,
    /// The webhooks that the request's annotations name.
    pub webhooks: Vec<String>,
    pub place: Place,
}

/// A row of an API server's table of priority levels.
#[derive(Clone, Serialize, Deserialize)]
pub struct PriorityLevel {
    pub server: String,
    pub name: String,
    pub waiting: u64,
    /// Counted since the server started.
    pub dispatched: u64,
    pub rejected: u64,
    pub place: Place,
}

impl RequestGroup {
    pub fn timed_slots(&self) -> impl DoubleEndedIterator<Item = (Time, u32)> {
        self.slots
            .iter()
            .map(|&(minute, requests)| (Time(Seconds::from(minute) * MINUTE), requests))
    }

    /// Whether the server throttled these requests. An eviction that a disruption budget refuses
    /// gets 429 too, and does not count.
    pub fn is_throttled(&self) -> bool {
        self.code == 429 && self.delay != Delay::ColdCache && !self.resource.ends_with("/eviction")
    }

    pub fn is_write(&self) -> bool {
        matches!(&*self.verb, "create" | "update" | "patch" | "delete")
    }

    pub fn waited_for_webhook(&self) -> bool {
        matches!(
            self.delay,
            Delay::MutatingWebhook | Delay::ValidatingWebhook
        )
    }
}
