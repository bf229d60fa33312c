//! Rules for log lines that stand alone, because the input has no objects to judge them by.

registry! {
    install_failed,
    log_error,
}

use std::collections::BTreeSet;

use super::Case;
use crate::{
    model::{Layout, Log, Place},
    rules::engine::clue::Clue,
    signatures::Source,
    text::{self, time::MINUTE},
};

/// Whether the objects beside the logs show a cluster that works, so that the logs are of the past.
pub(crate) fn shows_health(case: &Case) -> bool {
    let cluster = case.cluster;
    let has_failure = cluster.operators.iter().any(|one| one.failures().next().is_some())
        || case
            .hosts
            .iter()
            .any(|host| host.blocker.is_some() || host.node.is_some_and(|node| !node.is_ready() || node.cordoned))
        || cluster
            .version()
            .is_some_and(|version| version.conditions.when("Progressing", crate::model::Status::True).is_some());
    cluster.shows_all_operators() && !has_failure
}

/// Pasted logs, and those of an installer's bundle, which exists only because something failed.
fn lone_logs<'c>(case: &Case<'c>) -> impl Iterator<Item = &'c Log> {
    let cluster = case.cluster;
    let is_bundle = cluster.layouts.contains(&Layout::InstallerBundle);
    let has_gather = cluster.layouts.iter().any(|layout| matches!(layout, Layout::MustGather | Layout::Insights))
        || (cluster.layouts.contains(&Layout::CiArtifacts) && cluster.operators.is_collected());
    cluster
        .logs
        .iter()
        .filter(move |log| if log.source.pasted { !has_gather } else { is_bundle && log.source.pod.is_none() })
}

/// The lines and events that no rule has claimed, the newest first.
pub(crate) fn lone_clues(case: &Case) -> Vec<Clue> {
    let cluster = case.cluster;
    let claimed: BTreeSet<&Place> =
        case.hosts.iter().flat_map(|host| &host.errors).map(|error| &error.said.place).collect();
    let is_of_working_machine = |clue: &Clue| {
        text::names(&clue.said.text).any(|word| {
            cluster.machines.get(word).is_some_and(|machine| machine.is_linked())
                && text::holds(&clue.said.text, "machine")
        })
    };
    let of_log = |log: &'_ Log| -> Vec<Clue> {
        // An install's early errors pass. Only those still logged at the end count.
        let end = log.last_time.and_then(|time| time.resolve(cluster.now()));
        let is_late = |line: &&crate::model::LogLine| {
            log.source.pasted
                || line
                    .time
                    .and_then(|time| time.resolve(cluster.now()))
                    .zip(end)
                    .is_none_or(|(time, end)| end.since(time) < 10 * MINUTE)
        };
        let source = log.source.is_installer().then_some(Source::Installer).filter(|_| !log.source.pasted);
        log.lines
            .iter()
            .rev()
            .filter(is_late)
            .map(|line| Clue { is_indirect: !log.source.pasted, ..Clue::line(log, line, source) })
            .collect()
    };
    let events = cluster
        .events
        .iter()
        .rev()
        .filter(|_| !cluster.is_gathered() && cluster.events.len() < 500)
        .map(|event| Clue::event(event, None));
    let all = lone_logs(case).flat_map(of_log).chain(events);
    all.filter(|clue| !claimed.contains(&clue.said.place) && !is_of_working_machine(clue)).take(20_000).collect()
}
