//! The network's own checks: one pod connects to each Node, API server and load balancer every minute.

use crate::join::evidence::nodes::NodeNames;
use model::{
    Place, SourcedText,
    document::Field,
    store::{Reads, Store, Stored},
    text::time::Time,
};
use regex::regex;

const KIND: &str = "PodNetworkConnectivityCheck.controlplane.operator.openshift.io";

pub(super) const READS: &[Reads] = &[(
    KIND,
    &[
        "spec.targetEndpoint",
        "status.conditions",
        "status.failures.time",
        "status.successes.time",
        "status.outages.start",
        "status.outages.end",
    ],
)];

/// What a check connects to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    /// A pod on this Node, over the pod network.
    PodOn(String),
    /// The API server on this master, over the hosts' network.
    ApiServerOn(String),
    LoadBalancer {
        is_internal: bool,
    },
    Service(String),
}

pub struct Probe<'s> {
    pub stored: Stored<'s>,
    /// The Node that checks.
    pub source: String,
    pub peer: Peer,
    /// As its name has it.
    pub target: &'s str,
    pub endpoint: &'s str,
    /// False for a check that has not run yet.
    pub has_run: bool,
    pub has_succeeded: bool,
    pub failure: Option<Failure>,
    /// Each with its end, if it has ended. The newest first.
    pub outages: Vec<(Time, Option<Time>, Place)>,
}

pub struct Failure {
    pub message: SourcedText,
    pub is_dns: bool,
    pub since: Option<Time>,
    pub last: Option<Time>,
}

pub(super) fn all<'s>(store: &'s Store, nodes: &NodeNames) -> Option<Vec<Probe<'s>>> {
    let probes: Vec<Probe> = store
        .fields_of(KIND)
        .filter_map(|(stored, fields)| probe(stored, fields, nodes))
        .collect();
    (!probes.is_empty()).then_some(probes)
}

fn probe<'s>(stored: Stored<'s>, fields: Field<'s>, nodes: &NodeNames) -> Option<Probe<'s>> {
    // A Node's own name may hold "-to-".
    let known_start =
        regex!(r"-to-(?:network-check-target|kubernetes-|openshift-apiserver|load-balancer)")
            .find(stored.name());
    let at = known_start
        .map(|found| found.start())
        .or_else(|| stored.name().find("-to-"))?;
    let (source, target) = (&stored.name()[..at], &stored.name()[at + "-to-".len()..]);
    let status = fields.get("status");
    let reachable = status.condition("Reachable");
    let outage = |outage: Field| {
        Some((
            outage.get("start").time()?,
            outage.get("end").time(),
            outage.get("start").place(),
        ))
    };
    let outages: Vec<_> = status.get("outages").items().filter_map(outage).collect();
    let failure = reachable
        .filter(|condition| condition.get("status").text() == "False")
        .map(|condition| Failure {
            message: condition
                .get("message")
                .or(condition.get("status"))
                .sourced_text()
                .unwrap_or_default(),
            is_dns: condition.get("reason").text() == "DNSError",
            since: outages
                .iter()
                .find(|(_, end, _)| end.is_none())
                .map(|(start, ..)| *start)
                .or(condition.get("lastTransitionTime").time()),
            last: status
                .get("failures")
                .items()
                .filter_map(|failure| failure.get("time").time())
                .max(),
        });
    Some(Probe {
        stored,
        source: nodes.name(source.trim_start_matches("network-check-source-")),
        peer: peer(target, nodes),
        target,
        endpoint: fields.at("spec.targetEndpoint").text(),
        has_run: reachable.is_some(),
        has_succeeded: status.get("successes").exists(),
        failure,
        outages,
    })
}

fn peer(target: &str, nodes: &NodeNames) -> Peer {
    let node_after = |start: &str| target.strip_prefix(start).map(|node| nodes.name(node));
    if target.contains("-service-cluster") {
        Peer::Service(target.to_owned())
    } else if let Some(node) =
        node_after("network-check-target-").or_else(|| node_after("openshift-apiserver-endpoint-"))
    {
        Peer::PodOn(node)
    } else if let Some(node) = node_after("kubernetes-apiserver-endpoint-") {
        Peer::ApiServerOn(node)
    } else if target.starts_with("load-balancer-") {
        Peer::LoadBalancer {
            is_internal: target.ends_with("internal"),
        }
    } else {
        Peer::Service(target.to_owned())
    }
}

impl Peer {
    pub fn node(&self) -> Option<&str> {
        match self {
            Self::PodOn(node) | Self::ApiServerOn(node) => Some(node),
            Self::LoadBalancer { .. } | Self::Service(_) => None,
        }
    }
}
