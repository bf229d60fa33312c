//! etcd's members, from what `etcdctl` reported and what each one logged.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::join::evidence::nodes::NodeNames;
use model::{
    Order, Place, SourcedText,
    digest::{EtcdLog, EtcdSign, Series},
    document::Field,
    store::{Reads, Store, made_up},
    text::{quantity, time::Time},
};

use super::nodes::host_in;

pub(super) const READS: &[Reads] = &[
    (made_up::ETCD_ALARM, &[]),
    (made_up::ETCD_HEALTH, &[]),
    (made_up::ETCD_MEMBER, &[]),
    (made_up::ETCD_OBJECTS, &[]),
    (made_up::ETCD_STATUS, &[]),
];

pub struct Etcd<'s> {
    /// By name.
    pub members: Vec<Member<'s>>,
    /// Whether `etcdctl` was heard at all.
    pub has_status: bool,
    pub alarms: Vec<Alarm>,
    pub quota: Option<u64>,
    /// The largest first, or without sizes the most numerous.
    pub objects: Vec<Population>,
    /// When each raft term that a log tells of got its leader.
    pub terms: BTreeMap<u64, (Time, Place)>,
}

#[derive(Default)]
pub struct Member<'s> {
    /// Its Node's. Empty for a log that was given alone.
    pub name: String,
    pub id: Option<String>,
    pub listed: Option<Field<'s>>,
    pub status: Option<Field<'s>>,
    pub health: Option<Field<'s>>,
    pub has_log: bool,
    /// Whether most members are in another cluster than this one.
    is_astray: bool,
    pub signs: BTreeMap<EtcdSign, Series>,
    /// By the id of the peer.
    pub drifts: BTreeMap<String, Series>,
}

pub struct Alarm {
    pub member_id: String,
    pub name: String,
    pub place: Place,
}

pub struct Population {
    /// As `oc get` takes it. Custom resources are counted by their API group.
    pub resource: String,
    pub count: u64,
    pub bytes: Option<u64>,
    pub place: Place,
}

/// As etcd's logs write it.
fn hex(id: Field) -> Option<String> {
    id.number::<u64>().map(|id| format!("{id:x}"))
}

/// Older releases list a socket for each member that nothing can reach.
pub fn is_network_endpoint(endpoint: &str) -> bool {
    !endpoint.starts_with("unix")
}

impl<'s> Etcd<'s> {
    pub(super) fn new(store: &'s Store, nodes: &NodeNames) -> Self {
        let all = |kind: &str| store.fields_of(kind).map(|(_, fields)| fields);
        let mut etcd = Self {
            members: Vec::new(),
            has_status: [made_up::ETCD_STATUS, made_up::ETCD_HEALTH]
                .iter()
                .any(|kind| store.has(kind)),
            alarms: all(made_up::ETCD_ALARM).map(alarm).collect(),
            quota: None,
            objects: all(made_up::ETCD_OBJECTS).flat_map(populations).collect(),
            terms: BTreeMap::new(),
        };
        for listed in all(made_up::ETCD_MEMBER) {
            let name = listed.get("name").string().unwrap_or_else(|| {
                nodes.name(
                    listed
                        .get("peerURLs")
                        .items()
                        .next()
                        .map_or("", Field::text),
                )
            });
            etcd.members.push(Member {
                name,
                id: hex(listed.get("ID")),
                listed: Some(listed),
                ..Member::default()
            });
        }
        for entry in all(made_up::ETCD_STATUS) {
            let (status, endpoint) = (entry.get("Status"), entry.get("Endpoint").text());
            etcd.quota = etcd.quota.or(status
                .get("dbSizeQuota")
                .number()
                .filter(|&quota| quota > 0));
            etcd.alarms
                .extend(alarms_in(status.get("errors"), &etcd.alarms));
            let id = hex(status.at("header.member_id"));
            let member = etcd.at_endpoint(endpoint, id.as_deref(), nodes);
            (member.id, member.status) = (id, Some(status));
        }
        for health in all(made_up::ETCD_HEALTH)
            .filter(|health| is_network_endpoint(health.get("endpoint").text()))
        {
            etcd.alarms
                .extend(alarms_in(health.get("error"), &etcd.alarms));
            etcd.at_endpoint(health.get("endpoint").text(), None, nodes)
                .health = Some(health);
        }
        // Before 3.6 the status has no quota, and the line that logs it is soon rotated away.
        etcd.quota = etcd.quota.or(store.digests.etcd_quota);
        etcd.find_strays();
        store
            .digests
            .etcd_logs
            .iter()
            .for_each(|log| etcd.add_log(log));
        etcd.members.order_by(|a, b| a.name.cmp(&b.name));
        etcd.objects
            .order_by_key(|population| Reverse((population.bytes, population.count)));
        etcd
    }

    fn find_strays(&mut self) {
        let cluster_of = |member: &Member<'s>| {
            member
                .status
                .map(|status| status.at("header.cluster_id").text())
        };
        let ids: Vec<&str> = self.members.iter().filter_map(cluster_of).collect();
        for member in &mut self.members {
            member.is_astray = cluster_of(member)
                .is_some_and(|own| 2 * ids.iter().filter(|id| **id == own).count() <= ids.len());
        }
    }

    fn at_endpoint(
        &mut self,
        endpoint: &str,
        id: Option<&str>,
        nodes: &NodeNames,
    ) -> &mut Member<'s> {
        let name = nodes.name(endpoint);
        let serves = |listed: Field| {
            let mut urls = listed
                .get("clientURLs")
                .items()
                .chain(listed.get("peerURLs").items());
            urls.any(|url| host_in(url.text()) == host_in(endpoint))
        };
        let by_id = self
            .members
            .iter()
            .position(|member| id.is_some() && member.id.as_deref() == id);
        let by_address = || {
            self.members
                .iter()
                .position(|member| member.name == name || member.listed.is_some_and(serves))
        };
        let index = by_id.or_else(by_address);
        self.known_or_new(index, name)
    }

    fn known_or_new(&mut self, index: Option<usize>, name: String) -> &mut Member<'s> {
        let index = index.unwrap_or_else(|| {
            self.members.push(Member {
                name,
                ..Member::default()
            });
            self.members.len() - 1
        });
        &mut self.members[index]
    }

    fn add_log(&mut self, log: &EtcdLog) {
        self.quota = self.quota.or(log.quota);
        for (&term, elected) in &log.terms {
            let first = self.terms.entry(term).or_insert_with(|| elected.clone());
            *first = elected.clone().min(first.clone());
        }
        let name = log.node.clone().unwrap_or_default();
        let index = self.members.iter().position(|member| member.name == name);
        let member = self.known_or_new(index, name);
        member.has_log = true;
        member.id = member.id.take().or(log.own_id.clone());
        log.signs
            .iter()
            .for_each(|(&sign, series)| member.signs.entry(sign).or_default().merge(series));
        log.drifts.iter().for_each(|(peer, series)| {
            member.drifts.entry(peer.clone()).or_default().merge(series)
        });
    }

    pub fn with_id(&self, id: &str) -> Option<&Member<'s>> {
        self.members
            .iter()
            .find(|member| member.id.as_deref() == Some(id))
    }

    /// Those that `etcdctl` knows, without learners, which have no vote yet.
    pub fn voters(&self) -> impl Iterator<Item = &Member<'s>> {
        let has_list = self.members.iter().any(|member| member.listed.is_some());
        let is_known = move |member: &&Member| {
            if has_list {
                member.listed.is_some()
            } else {
                member.health.or(member.status).is_some()
            }
        };
        self.members
            .iter()
            .filter(is_known)
            .filter(|member| !member.is_learner())
    }

    /// The member with the largest database.
    pub fn fullest(&self) -> Option<(&Member<'s>, u64)> {
        self.members
            .iter()
            .filter_map(|member| Some((member, member.size()?)))
            .min_by_key(|(_, size)| Reverse(*size))
    }
}

impl Member<'_> {
    pub fn size(&self) -> Option<u64> {
        self.status?.get("dbSize").number()
    }

    pub fn in_use(&self) -> Option<u64> {
        self.status?.get("dbSizeInUse").number()
    }

    pub fn is_learner(&self) -> bool {
        self.listed
            .is_some_and(|listed| listed.get("isLearner").is_true())
    }

    pub fn is_leader(&self) -> bool {
        self.status
            .is_some_and(|status| hex(status.get("leader")) == self.id)
    }

    /// Why it is not healthy. An alarm fails every member's check, and says nothing of one.
    pub fn failure(&self) -> Option<SourcedText> {
        if self.is_astray
            && let Some(status) = self.status
        {
            return Some(SourcedText {
                text: "it is in a cluster of its own".to_owned(),
                place: status.at("header.cluster_id").place(),
            });
        }
        let leaderless = || {
            self.status?
                .get("errors")
                .items()
                .find(|error| error.text().contains("no leader"))?
                .sourced_text()
        };
        let unhealthy = || {
            let health = self
                .health
                .filter(|health| !health.get("health").is_true())?;
            health
                .get("error")
                .or(health.get("endpoint"))
                .sourced_text()
                .filter(|error| !error.text.contains("Alarm(s)"))
        };
        leaderless().or_else(unhealthy)
    }
}

fn alarm(alarm: Field) -> Alarm {
    let name = match alarm.get("alarm").text() {
        "1" => "NOSPACE",
        "2" => "CORRUPT",
        other => other,
    };
    Alarm {
        member_id: hex(alarm.get("memberID")).unwrap_or_default(),
        name: name.to_owned(),
        place: alarm.get("alarm").place(),
    }
}

/// A status and a health check repeat the alarms, whose own list may be missing.
fn alarms_in(errors: Field, known: &[Alarm]) -> Vec<Alarm> {
    let stated = |name: &str| {
        let error = errors.items().find(|error| error.text().contains(name))?;
        Some(Alarm {
            member_id: String::new(),
            name: name.to_owned(),
            place: error.place(),
        })
    };
    ["NOSPACE", "CORRUPT"]
        .into_iter()
        .filter(|name| known.iter().all(|alarm| alarm.name != *name))
        .filter_map(stated)
        .collect()
}

/// The resource whose keys start with `prefix`, such as `/kubernetes.io/secrets`.
fn resource_at(prefix: &str) -> String {
    let below_root = prefix
        .strip_prefix('/')
        .and_then(|path| path.split_once('/'))
        .map_or(prefix, |(_, rest)| rest);
    match below_root.split_once('/') {
        Some((group, resource)) if group.contains('.') => format!("{resource}.{group}"),
        // These keys are older than the names of their resources.
        _ => match below_root {
            "minions" => "nodes",
            "controllers" => "replicationcontrollers",
            "ingress" => "ingresses",
            own => own,
        }
        .to_owned(),
    }
}

/// A size as `numfmt --to=iec` writes it, such as `7.0G`, or plain bytes.
fn bytes(size: &str) -> Option<u64> {
    let amount = quantity::parse(&format!("{size}i")).or_else(|| quantity::parse(size))?;
    Some(amount as u64)
}

fn populations(counts: Field) -> Vec<Population> {
    let population = |resource: &str, count: Field, bytes: Option<u64>| {
        Some(Population {
            resource: resource_at(resource),
            count: count.number()?,
            bytes,
            place: count.place(),
        })
    };
    let sized = |entry: Field| {
        population(
            entry.get("object_name").text(),
            entry.get("object_count"),
            bytes(entry.get("object_size").text()),
        )
    };
    let plain = counts
        .entries()
        .filter_map(|(resource, count)| population(resource, count, None));
    counts
        .get("etcd_resources")
        .items()
        .filter_map(sized)
        .chain(plain)
        .collect()
}

pub fn label(sign: EtcdSign) -> &'static str {
    match sign {
        EtcdSign::SlowSync => "Slow syncs",
        EtcdSign::SlowApply => "Slow applies",
        EtcdSign::LateHeartbeat => "Late heartbeats",
        EtcdSign::Election => "Elections",
        EtcdSign::SlowQuorumRead => "Slow quorum reads",
        EtcdSign::FullBuffer => "Dropped messages",
        EtcdSign::ClockDrift => "Clock drifts",
        EtcdSign::NoSpace => "Quota alarms",
    }
}
