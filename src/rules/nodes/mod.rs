//! Rules about Nodes and their pools.

pub(crate) mod no_workers;
pub(crate) mod node_config_degraded;
pub(crate) mod node_not_ready;
pub(crate) mod node_pressure;
pub(crate) mod pool_degraded;

use super::{Case, engine::draft::Clue};
use crate::{
    model::Log,
    signatures::Source,
    text::words::{count, list},
};

/// `Node a`, `Master a`, `3 Nodes`.
fn some(names: &[&str], are_masters: bool) -> String {
    match (names, are_masters) {
        ([name], true) if name.len() <= 48 => format!("Master {name}"),
        ([name], false) if name.len() <= 48 => format!("Node {name}"),
        _ => count(names.len(), if are_masters { "master" } else { "Node" }),
    }
}

fn named(names: &[&str]) -> String {
    list(names, if names.first().is_some_and(|name| name.len() > 30) { 2 } else { 3 })
}

/// The recent errors in a Node's journals.
fn journal_clues(case: &Case, node: &str) -> Vec<Clue> {
    let short = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let of_log = |log: &&Log| {
        let is_its =
            |host: Option<&str>| host.or(log.source.node.as_deref()).is_some_and(|host| short(host) == short(node));
        let lines = log.lines.iter().rev().filter(|line| is_its(line.host.as_deref())).take(30);
        lines
            .filter(|line| case.cluster.line_age(line).is_none_or(|age| age < super::engine::case::RECENT))
            .map(|line| Clue::line(log, line, Some(Source::Node)).indirect())
            .collect::<Vec<_>>()
    };
    case.logs_of("").iter().flat_map(of_log).collect()
}
