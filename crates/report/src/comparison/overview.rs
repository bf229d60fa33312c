//! What differs in the two reports themselves: versions, operators, hosts and configuration.

use std::collections::{BTreeMap, BTreeSet};

use model::{IntoMap, text::words::capitalised};

use super::Difference;
use crate::{Report, SpanState};

/// The state of each thing of one topic, by name. Empty if the input lacks the topic.
type States = BTreeMap<String, String>;

pub(super) fn differences(
    before: &Report,
    after: &Report,
    is_same_cluster: bool,
) -> Vec<Difference> {
    type Reader = fn(&Report) -> States;
    let topics: [(&str, Reader); 4] = [
        ("Version", versions),
        ("Operator", operators),
        ("Host", if is_same_cluster { hosts } else { host_counts }),
        (
            "Configuration",
            if is_same_cluster {
                configuration
            } else {
                |_| States::new()
            },
        ),
    ];
    let mut all = Vec::new();
    for (topic, states) in topics {
        let (old, new) = (states(before), states(after));
        if old.is_empty() || new.is_empty() {
            continue;
        }
        let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
        // A fact that one side does not state may not have been collected.
        let is_known = |name: &&String| {
            matches!(topic, "Operator" | "Host")
                || (old.contains_key(*name) && new.contains_key(*name))
        };
        all.extend(
            names
                .into_iter()
                .filter(is_known)
                .filter(|name| old.get(*name) != new.get(*name))
                .map(|name| Difference {
                    topic: topic.to_owned(),
                    name: name.clone(),
                    before: old.get(name).cloned(),
                    after: new.get(name).cloned(),
                }),
        );
    }
    all
}

fn versions(report: &Report) -> States {
    let facts = [
        ("Release", &report.cluster.version),
        ("Platform", &report.cluster.platform),
    ];
    facts
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value.clone()?)))
        .into_map()
}

fn operators(report: &Report) -> States {
    let word = |state: Option<SpanState>| match state {
        None => "fine",
        Some(SpanState::Unavailable) => "unavailable",
        Some(SpanState::Degraded) => "degraded",
        Some(SpanState::Progressing) => "progressing",
        Some(SpanState::Unknown) => "unknown",
    };
    if report.counts.operators.is_none() {
        return States::new();
    }
    report
        .timeline
        .lanes
        .iter()
        .map(|lane| (lane.operator.clone(), word(lane.now).to_owned()))
        .into_map()
}

fn hosts(report: &Report) -> States {
    let named = report
        .hosts
        .iter()
        .filter(|host| !host.name.is_empty() && report.counts.nodes.is_some());
    named
        .map(|host| {
            (
                host.name.clone(),
                host.node_in_words().unwrap_or("no Node").to_owned(),
            )
        })
        .into_map()
}

fn host_counts(report: &Report) -> States {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for host in report.hosts.iter().filter(|host| host.node.is_some()) {
        *counts
            .entry(format!(
                "{} Nodes",
                capitalised(host.role.as_deref().unwrap_or("other"))
            ))
            .or_default() += 1;
    }
    counts
        .into_iter()
        .map(|(role, count)| (role, count.to_string()))
        .into_map()
}

fn configuration(report: &Report) -> States {
    report
        .configuration
        .facts
        .iter()
        .map(|fact| (fact.name.clone(), fact.value.clone()))
        .into_map()
}
