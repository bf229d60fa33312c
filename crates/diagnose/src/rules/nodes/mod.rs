//! Rules about Nodes and their pools.

pub(crate) mod address_duplicate;
pub(crate) mod master_too_small;
pub(crate) mod no_workers;
pub(crate) mod node_config_degraded;
pub(crate) mod node_not_ready;
pub(crate) mod node_pressure;
pub(crate) mod pool_degraded;
pub(crate) mod pool_stalled;
pub(crate) mod unit_stopped;

use model::{
    Log,
    text::words::{capitalised, count, list},
};

use crate::{
    Case,
    rank::{clue::Clue, naming},
    rules::Rule,
    signatures::Source,
};

pub(super) const RULES: &[Rule] = &[
    node_not_ready::RULE,
    node_pressure::RULE,
    no_workers::RULE,
    node_config_degraded::RULE,
    pool_degraded::RULE,
    pool_stalled::RULE,
    unit_stopped::RULE,
    master_too_small::RULE,
    address_duplicate::RULE,
];

/// `Node a`, `Master a`, `3 Nodes`.
fn some(names: &[&str], are_masters: bool) -> String {
    let noun = if are_masters { "master" } else { "Node" };
    match names {
        [name] if name.len() <= 48 => capitalised(&naming::with_noun(noun, name)),
        _ => count(names.len(), noun),
    }
}

fn named(names: &[&str]) -> String {
    match names {
        [only] => naming::name_or(only, "the Node").to_owned(),
        _ => list(
            names,
            if names.first().is_some_and(|name| name.len() > 30) {
                2
            } else {
                3
            },
        ),
    }
}

/// The recent errors in a Node's journals.
fn journal_clues(case: &Case, node: &str) -> Vec<Clue> {
    let short = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let of_log = |log: &&Log| {
        let is_its = |host: Option<&str>| {
            host.or(log.source.node.as_deref())
                .is_some_and(|host| short(host) == short(node))
        };
        let lines = log
            .lines
            .iter()
            .rev()
            .chain(log.passed.iter().rev())
            .filter(|line| is_its(line.host.as_deref()))
            .take(30);
        lines
            .filter(|line| {
                case.cluster
                    .line_age(line)
                    .is_none_or(|age| age < crate::case::RECENT)
            })
            .map(|line| Clue::line(log, line, Some(Source::Node)).nearby())
            .collect::<Vec<_>>()
    };
    case.journals().iter().flat_map(of_log).collect()
}
