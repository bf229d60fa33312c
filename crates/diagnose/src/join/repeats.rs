//! The errors that logs still repeat when the gather is taken, with the same failure in many logs as one.

use std::collections::{BTreeMap, BTreeSet};

use model::text::time::Time;
use model::{
    Level, Log, LogLine, Order, Run, Stamp,
    failure::{self, Failure, Mode},
    text::time::{MINUTE, Seconds},
};

use super::addresses::service_named;
use crate::Case;
use crate::window::Window;

/// Start-up makes errors for this long. One that begins later has an onset.
const START_UP: Seconds = 15 * MINUTE;
/// An error that has paused for longer than this, and than three of its usual pauses, has ended.
const SHORTEST_END: Seconds = 5 * MINUTE;
const LONGEST_END: Seconds = 20 * MINUTE;
const LEAST_REPEATS: u32 = 3;
/// A line without a time is current if it is this near its log's end.
const LAST_LINES: u32 = 60;

pub(crate) struct Repeating<'c> {
    pub failure: Failure,
    /// The one that began first stands first.
    pub lines: Vec<(&'c Log, &'c LogLine)>,
    pub count: u32,
    /// How long ago it began.
    pub age: Option<Seconds>,
    /// Whether its first log had been running without it for a while.
    pub has_onset: bool,
    /// When it was last logged, if it has ended.
    pub until: Option<Time>,
}

/// What these logs still repeat, without what healthy components log too.
pub(crate) fn in_logs<'c>(
    case: &Case<'c>,
    logs: impl Iterator<Item = &'c Log>,
) -> Vec<Repeating<'c>> {
    let mut groups: BTreeMap<String, (Failure, Vec<_>)> = BTreeMap::new();
    for log in logs.filter(|log| {
        log.source.run != Run::Rotated && !log.source.pasted && log.source.pod.is_some()
    }) {
        for line in log
            .lines
            .iter()
            .filter(|line| line.level != Level::Info && is_current(case, log, line))
        {
            let text = &line.message.text;
            let says_something =
                Mode::of(text).is_some_and(|mode| mode.is_reason() || mode.is_lost_call());
            if says_something
                && !failure::is_routine(text)
                && let Some(failure) = Failure::parse(text)
            {
                let own_key = || {
                    format!(
                        "{:?} {:?} {}",
                        log.source.namespace, log.source.container, failure.detail
                    )
                };
                groups
                    .entry(failure.shared_key().unwrap_or_else(own_key))
                    .or_insert((failure, Vec::new()))
                    .1
                    .push((log, line));
            }
        }
    }
    let repeating = |(failure, mut lines): (Failure, Vec<(&'c Log, &'c LogLine)>)| {
        lines.order_by_key(|(_, line)| {
            std::cmp::Reverse((age_at(case, line.spell.began), line.spell.count))
        });
        let (first_log, first_line) = lines[0];
        let quiet_start = first_line
            .spell
            .began
            .zip(first_log.first_time)
            .and_then(|(began, start)| began.since(start));
        Repeating {
            failure,
            count: lines
                .iter()
                .map(|(_, line)| line.spell.count)
                .fold(0, u32::saturating_add),
            age: age_at(case, first_line.spell.began),
            until: if lines.iter().any(|(log, line)| is_ongoing(case, log, line)) {
                None
            } else {
                lines
                    .iter()
                    .filter_map(|(_, line)| line.time?.resolve(case.cluster.now()))
                    .max()
            },
            // An error that comes in bouts had none, though its last bout began late.
            has_onset: quiet_start.is_some_and(|quiet| quiet > START_UP)
                && first_line.count < 2 * first_line.spell.count,
            lines,
        }
    };
    groups
        .into_values()
        .map(repeating)
        .filter(|repeating| repeating.count >= LEAST_REPEATS)
        .collect()
}

fn age_at(case: &Case, stamp: Option<Stamp>) -> Option<Seconds> {
    case.age_of(stamp?.resolve(case.cluster.now()))
}

/// Whether it repeats at the time that is being investigated.
fn is_current(case: &Case, log: &Log, line: &LogLine) -> bool {
    let Some(window) = case.window.get() else {
        return is_ongoing(case, log, line);
    };
    let time = |stamp: Option<Stamp>| stamp?.resolve(case.cluster.now());
    time(line.spell.began)
        .zip(time(line.time))
        .is_some_and(|(from, to)| window.overlaps(Window { from, to }))
}

fn is_ongoing(case: &Case, log: &Log, line: &LogLine) -> bool {
    let Some((last, began)) = age_at(case, line.time).zip(age_at(case, line.spell.began)) else {
        return log
            .last_line
            .as_ref()
            .is_some_and(|end| line.message.place.line + LAST_LINES > end.place.line);
    };
    let usual_pause = (began - last) / Seconds::from(line.spell.count.max(2) - 1);
    last <= (3 * usual_pause).clamp(SHORTEST_END, LONGEST_END)
}

impl<'c> Repeating<'c> {
    /// A fault whenever it lasts, whatever the pods say of themselves.
    pub(crate) fn is_grave(&self) -> bool {
        let texts = || {
            self.lines
                .iter()
                .map(|(_, line)| line.message.text.as_str())
        };
        // A server logs its clients' mistakes as its own errors.
        let is_its_own = texts().any(|text| {
            !model::text::holds_any(
                text,
                &["login", "log in", "session", "from client", "upload"],
            )
        });
        match self.failure.mode {
            Mode::Corrupt => is_its_own,
            Mode::Expired => {
                texts().any(|text| model::text::holds_any(text, &["certificate", "x509"]))
            }
            Mode::NoSpace | Mode::NoMemory | Mode::Exhausted | Mode::ReadOnly | Mode::Quota => true,
            // Servers log a bare "Unauthorized" for every stray client.
            Mode::Unauthenticated => is_its_own && !self.failure.detail.starts_with("unauth"),
            _ => false,
        }
    }

    /// Whether a call is lost on its way to something outside the cluster.
    pub(crate) fn leaves_the_cluster(&self, case: &Case) -> bool {
        let Some(peer) = self
            .failure
            .peer
            .as_ref()
            .filter(|peer| !peer.is_loopback())
        else {
            return false;
        };
        let namespace = self.lines[0]
            .0
            .source
            .namespace
            .as_deref()
            .unwrap_or_default();
        let is_own = case.addresses.owner(peer, namespace).is_some()
            || service_named(&peer.host, namespace).is_some()
            || case.addresses.is_of_a_pod(&peer.host);
        self.failure.mode.is_lost_call()
            && !is_own
            && crate::components::Component::on_port(peer.port).is_none()
    }

    pub(crate) fn namespaces(&self) -> BTreeSet<&'c str> {
        self.lines
            .iter()
            .filter_map(|(log, _)| log.source.namespace.as_deref())
            .collect()
    }
}
