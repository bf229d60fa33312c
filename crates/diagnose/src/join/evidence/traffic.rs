//! The load on the API servers, from audit logs, APIRequestCounts and priority levels.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use model::{
    Order,
    digest::{ApiUse, ApiUser, AuditLog, PriorityLevel, Request, RequestGroup},
    is_platform_namespace,
    store::Store,
    text::time::{MINUTE, Seconds, Time},
};

/// "Now" for an audit log is its last few minutes. It may have been gathered apart from the objects.
pub(crate) const LATELY: Seconds = 10 * MINUTE;

pub const COLLECT_AUDIT_LOGS: &str = "oc adm must-gather -- /usr/bin/gather_audit_logs";

pub struct Traffic<'s> {
    pub logs: &'s [AuditLog],
    pub api_uses: &'s [ApiUse],
    pub levels: &'s [PriorityLevel],
    /// Of the first and the last request in any log.
    pub span: Option<(Time, Time)>,
}

/// Some groups of requests, as far as they fall into the last minutes of the logs.
#[derive(Default)]
pub(crate) struct Lately<'s> {
    pub requests: u64,
    /// The largest first.
    pub groups: Vec<(&'s RequestGroup, u64)>,
}

impl<'s> Traffic<'s> {
    pub(super) fn new(store: &'s Store) -> Self {
        let digests = &store.digests;
        let spans = digests.audit_logs.iter().filter_map(|log| log.span);
        Self {
            logs: &digests.audit_logs,
            api_uses: &digests.api_uses,
            levels: &digests.priority_levels,
            span: spans.reduce(|(first, last), (from, to)| (first.min(from), last.max(to))),
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = &'s RequestGroup> + use<'s> {
        self.logs.iter().flat_map(|log| &log.groups)
    }

    pub fn requests(&self) -> u64 {
        self.groups().map(|group| u64::from(group.count)).sum()
    }

    /// The start of the last minutes, at the edge of a slot.
    pub(crate) fn lately_from(&self) -> Option<Time> {
        let (_, end) = self.span?;
        let last_logs = self
            .logs
            .iter()
            .filter(|log| log.span.is_some_and(|(_, last)| end.since(last) < LATELY));
        let slot = last_logs
            .map(|log| Seconds::from(log.slot_minutes) * MINUTE)
            .max()?;
        Some(end.plus(-LATELY).floored(slot))
    }

    /// The late requests for which `key` gives something, by that.
    pub(crate) fn lately_by<K: Ord>(
        &self,
        key: impl Fn(&'s RequestGroup) -> Option<K>,
    ) -> BTreeMap<K, Lately<'s>> {
        let mut found: BTreeMap<K, Lately> = BTreeMap::new();
        let Some(from) = self.lately_from() else {
            return found;
        };
        let has_front = self.logs.iter().any(|log| !log.is_aggregated());
        let logs = self
            .logs
            .iter()
            .filter(|log| !(has_front && log.is_aggregated()));
        for group in logs
            .flat_map(|log| &log.groups)
            .filter(|group| group.last >= from)
        {
            let Some(key) = key(group) else { continue };
            let late = group
                .timed_slots()
                .rev()
                .take_while(|(time, _)| *time >= from);
            let requests: u64 = late.map(|(_, requests)| u64::from(requests)).sum();
            let lately = found.entry(key).or_default();
            lately.requests += requests;
            lately.groups.push((group, requests));
        }
        found.values_mut().for_each(|lately| {
            lately
                .groups
                .order_by_key(|(_, requests)| Reverse(*requests))
        });
        found
    }

    pub(crate) fn lately(&self, is_wanted: impl Fn(&RequestGroup) -> bool) -> Lately<'s> {
        self.lately_by(|group| is_wanted(group).then_some(()))
            .into_values()
            .next()
            .unwrap_or_default()
    }

    /// Each user's requests in the current hour and in the last day, by the APIRequestCounts.
    pub fn counted_users(&self) -> BTreeMap<&'s str, Vec<(&'s ApiUse, &'s ApiUser)>> {
        let mut users: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for used in self.api_uses {
            used.users
                .iter()
                .for_each(|user| users.entry(&user.name).or_default().push((used, user)));
        }
        users
    }
}

impl<'s> Lately<'s> {
    pub(crate) fn samples(&self) -> impl Iterator<Item = &'s Request> {
        self.groups
            .iter()
            .filter_map(|(group, _)| group.sample.as_deref())
    }

    pub(crate) fn last(&self) -> Option<Time> {
        self.groups.iter().map(|(group, _)| group.last).max()
    }

    fn slots(&self) -> BTreeSet<Time> {
        self.groups
            .iter()
            .flat_map(|(group, _)| group.timed_slots())
            .map(|(time, _)| time)
            .collect()
    }

    /// When these requests began to come without a pause, which may be long before the last minutes.
    pub(crate) fn began(&self) -> Option<Time> {
        let unbroken = self.slots().into_iter().rev().reduce(|start, earlier| {
            if start.since(earlier) <= LATELY {
                earlier
            } else {
                start
            }
        });
        unbroken.max(self.groups.iter().map(|(group, _)| group.first).min())
    }

    /// Without the minutes in which there were none, so that two bursts do not count as lasting.
    pub(crate) fn lasted(&self) -> Seconds {
        let filled = self.slots().len().saturating_sub(1) as Seconds * MINUTE;
        self.last()
            .zip(self.began())
            .map_or(0, |(last, began)| last.since(began))
            .min(filled)
    }
}

/// The namespace and name of the service account that a user is.
pub fn service_account(user: &str) -> Option<(&str, &str)> {
    user.strip_prefix("system:serviceaccount:")?.split_once(':')
}

/// Whether the user is a part of the platform.
pub(crate) fn is_platform_user(user: &str) -> bool {
    match service_account(user) {
        Some((namespace, _)) => is_platform_namespace(namespace),
        None => user.starts_with("system:") && user != "system:admin",
    }
}
