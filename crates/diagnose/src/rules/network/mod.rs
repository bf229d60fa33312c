//! Rules about the network's own connectivity checks.

pub(crate) mod endpoint_unreachable;
pub(crate) mod node_unreachable;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Node,
    text::{
        go_error,
        time::{MINUTE, Seconds},
    },
};
use report::Area;

use crate::{
    Case, Draft,
    case::RECENT,
    join::evidence::probes::{Failure, Peer, Probe},
    rules::Rule,
};

pub(super) const RULES: &[Rule] = &[node_unreachable::RULE, endpoint_unreachable::RULE];

/// A rollout of the network, or of an API server, fails a check or two.
const GRACE: Seconds = 5 * MINUTE;

type Failing<'c> = (&'c Probe<'c>, &'c Failure);

/// The checks that still fail. One whose Node at either end is gone or down says nothing new.
fn failing<'c>(case: &'c Case) -> impl Iterator<Item = Failing<'c>> {
    let is_up = |name: &str| {
        case.cluster
            .nodes
            .get(name)
            .map_or(!case.cluster.nodes.is_collected(), Node::is_ready)
    };
    let probes = case
        .readings
        .probes
        .iter()
        .flatten()
        .filter(move |probe| is_up(&probe.source) && probe.peer.node().is_none_or(is_up));
    let failing = probes.filter_map(|probe| Some((probe, probe.failure.as_ref()?)));
    failing.filter(|(_, failure)| case.age_of(failure.last).is_none_or(|age| age < RECENT))
}

/// A refusal comes from the far end, so the network carried it.
fn is_lost_on_the_way(failure: &Failure) -> bool {
    !failure.is_dns && !failure.message.text.contains("connection refused")
}

/// The Nodes whose checks fail for most Nodes, so that the fault is at their own end.
fn cut_off_sources<'c>(case: &'c Case) -> BTreeSet<&'c str> {
    let mut lost: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (probe, _) in failing(case).filter(|(probe, failure)| {
        matches!(probe.peer, Peer::PodOn(_)) && is_lost_on_the_way(failure)
    }) {
        lost.entry(&probe.source)
            .or_default()
            .extend(probe.peer.node());
    }
    let tried = |source: &str| {
        let own = case
            .readings
            .probes
            .iter()
            .flatten()
            .filter(|probe| probe.source == source && probe.has_run);
        own.filter_map(|probe| probe.peer.node())
            .filter(|node| *node != source)
            .collect::<BTreeSet<_>>()
            .len()
    };
    lost.into_iter()
        .filter(|(source, nodes)| nodes.len() > 1 && 4 * nodes.len() >= 3 * tried(source))
        .map(|(source, _)| source)
        .collect()
}

fn with_checks(case: &Case, draft: Draft, checks: &[Failing]) -> Draft {
    let since = checks.iter().filter_map(|(_, failure)| failure.since).min();
    draft
        .in_area(Area::Network)
        .and(Some(format!(
            "The check says: {}.",
            go_error::innermost(&checks[0].1.message.text, 160)
        )))
        .quotes(checks.iter().map(|(_, failure)| &failure.message).take(3))
        .aged(case.age_of(since), GRACE)
}
