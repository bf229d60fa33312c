//! Rules for errors that only logs show: those of pods that look well, and those that stand alone, without any objects.

pub(crate) mod bootstrap_stalled;
pub(crate) mod error_persists;
pub(crate) mod install_failed;
pub(crate) mod log_error;
pub(crate) mod log_error_passed;

mod stages;

use crate::rank::hypothesis::weigh;
use model::failure::{Mode, is_routine};
use std::collections::BTreeSet;

use model::{
    LONGEST_EXCERPT, Layout, Level, Log, LogLine, LogSource, Order,
    install::Stage,
    text::{self, time::MINUTE},
};

use crate::{
    Case, Draft,
    rank::clue::{Bearing, Clue, Seen},
    rules::Rule,
    signatures::Source,
};

pub(super) const RULES: &[Rule] = &[
    error_persists::RULE,
    bootstrap_stalled::RULE,
    install_failed::RULE,
    log_error::RULE,
    log_error_passed::RULE,
];

/// So few lines were pasted for one error.
const PICKED_LINES: u32 = 12;

/// Whether the objects beside the logs show a cluster that works, so that the logs are of the past.
pub(crate) fn shows_health(case: &Case) -> bool {
    let cluster = case.cluster;
    let has_failure = cluster
        .operators
        .iter()
        .any(|one| one.failures().next().is_some())
        || case.hosts.iter().any(|host| {
            host.blocker.is_some()
                || host
                    .node
                    .is_some_and(|node| !node.is_ready() || node.cordoned)
        })
        || cluster.version().is_some_and(|version| {
            version
                .conditions
                .when("Progressing", model::Status::True)
                .is_some()
        });
    // Whoever adds an error to a gather says that the gather does not show it.
    let has_added_error = cluster.has_collector() && cluster.logs.iter().any(is_picked);
    cluster.shows_all_operators() && !has_failure && !has_added_error
}

/// Whether it is a few lines that were given by themselves. A long log holds errors as any does.
fn is_picked(log: &Log) -> bool {
    log.source.pasted && log.length <= PICKED_LINES && !log.path.contains('/')
}

/// Pasted logs, and the journals of an installer's bundle or of `minikube logs`, which exist only because something failed.
fn lone_logs<'c>(case: &Case<'c>) -> impl Iterator<Item = &'c Log> {
    let cluster = case.cluster;
    let is_bundle = [Layout::InstallerBundle, Layout::MinikubeLogs]
        .iter()
        .any(|layout| cluster.layouts.contains(layout));
    let has_gather = cluster
        .layouts
        .iter()
        .any(|layout| matches!(layout, Layout::MustGather | Layout::Insights))
        || (cluster.has_dump() && cluster.operators.is_collected());
    let is_lone = move |log: &&Log| {
        if log.source.pasted {
            !has_gather || is_picked(log)
        } else {
            is_bundle && log.source.pod.is_none()
        }
    };
    cluster.logs.iter().filter(is_lone)
}

/// The bootstrap host's kubelet has no API and no name. Of all that it says, only a failed pull or a full disk matters.
fn is_idle_talk(log: &Log, line: &LogLine) -> bool {
    let is_standalone = log.source.node.as_deref() == Some("bootstrap")
        && (log.source.is("kubelet") || log.source.is("crio"));
    is_standalone && !text::holds_any(&line.message.text, &["pull", "no space left"])
}

/// Whether a whole log is about this error, rather than holding it among much else, as healthy logs hold some for ever.
fn stands_out(log: &Log, length: u32, times: u32) -> bool {
    log.source.is_installer() || length <= LONGEST_EXCERPT || times >= length / 5
}

fn last_line_number(log: &Log) -> u32 {
    log.last_line.as_ref().map_or(0, |line| line.place.line)
}

fn has_objects(case: &Case) -> bool {
    let cluster = case.cluster;
    !(cluster.operators.is_empty()
        && cluster.nodes.is_empty()
        && cluster.pods.is_empty()
        && cluster.machines.is_empty())
}

/// The furthest stage that an install is known to have reached.
fn install_stage<'c>(case: &Case<'c>) -> Option<(Stage, &'c LogLine)> {
    lone_logs(case)
        .filter_map(Log::stage)
        .max_by_key(|(stage, _)| *stage)
}

/// Whether the input shows an install that has no API yet, so that `oc` has nothing to ask.
pub(crate) fn is_before_cluster(case: &Case) -> bool {
    let tells_of_api = |log: &Log| {
        log.lines
            .iter()
            .any(|line| line.message.text.contains("initialize the cluster"))
    };
    !has_objects(case)
        && lone_logs(case).any(|log| log.source.is_installer())
        && !lone_logs(case).any(tells_of_api)
        && install_stage(case).is_none_or(|(stage, _)| stage < Stage::Masters)
}

/// The lines and events that no draft has claimed, the most telling first.
pub(crate) fn lone_clues(case: &Case, drafts: &[Draft]) -> Vec<Clue> {
    let cluster = case.cluster;
    let of_hosts = case
        .hosts
        .iter()
        .flat_map(|host| &host.errors)
        .map(|error| &error.message.place);
    let statuses = drafts
        .iter()
        .flat_map(|draft| &draft.clues)
        .filter(|clue| clue.is_of_an_object())
        .map(|clue| &clue.message.place);
    let claimed: BTreeSet<(&str, u32)> = of_hosts
        .chain(statuses)
        .flat_map(|place| place.lines().map(|line| (&*place.path, line)))
        .collect();
    let is_of_working_machine = |clue: &Clue| {
        let is_linked = |word: &str| {
            cluster
                .machines
                .get(word)
                .is_some_and(|machine| machine.is_linked())
        };
        text::holds(&clue.message.text, "machine") && text::names(&clue.message.text).any(is_linked)
    };
    // Where the objects are in view, their own rules read their events.
    let are_picked =
        !case.has_pod_logs() && !cluster.shows_all_operators() && cluster.events.len() < 500;
    let events = if are_picked { &cluster.events[..] } else { &[] }
        .iter()
        .rev()
        .filter(|event| {
            !case.has_passed(event)
                && !case.store.is_complete(&event.kind, &event.namespace)
                && !is_of_a_namesake(case, event)
        });
    let all = lone_logs(case)
        .flat_map(|log| clues_in(case, log))
        .chain(events.map(|event| Clue::event(event, None)));
    let is_free = |clue: &Clue| {
        !claimed.contains(&(&clue.message.place.path, clue.message.place.line))
            && !is_of_working_machine(clue)
    };
    all.filter(is_free).take(20_000).collect()
}

/// Whether the input shows an object of that kind and name in another namespace, and is thus about that one.
fn is_of_a_namesake(case: &Case, event: &model::Event) -> bool {
    case.all(&event.kind)
        .any(|other| other.name() == event.name && !other.id().may_be(&event.about()))
}

fn clues_in(case: &Case, log: &Log) -> Vec<Clue> {
    let now = case.cluster.now();
    let length = log.length;
    // An install's early errors pass. Of a bundle, only those still logged at the end count.
    let is_late = |line: &LogLine| {
        let times = line
            .time
            .and_then(|time| time.resolve(now))
            .zip(log.last_time.and_then(|time| time.resolve(now)));
        log.source.pasted || times.is_none_or(|(time, end)| end.since(time) < 10 * MINUTE)
    };
    let source = (log.source.is_installer() && !log.source.pasted).then_some(Source::Installer);
    let clue = |line: &LogLine| {
        let clue = Clue::line(log, line, source);
        // Whoever pastes one error has seen it more than once.
        let count = if length <= 3 && line.level >= Level::Error {
            u32::MAX
        } else {
            line.count
        };
        Clue {
            seen: Seen::Log {
                last: line.time,
                count,
            },
            bearing: bearing(log, line),
            ..clue
        }
    };
    let mut lines: Vec<&LogLine> = log
        .lines
        .iter()
        .rev()
        .filter(|line| is_late(line) && !is_idle_talk(log, line))
        .collect();
    // Before its last word, the installer tells at any level what it waits for.
    let has_given_up =
        log.source.is_installer() && log.errors().any(|line| line.level >= Level::Error);
    lines.retain(|line| {
        line.level != Level::Info
            || line.count > 1
            || has_given_up
            || Mode::of(&line.message.text).is_some()
    });
    // The installer's last lines are the consequences of its first error.
    if log.source.is(LogSource::INSTALLER) {
        lines.order_by_key(|line| (line.level < Level::Error, line.message.place.line));
    }
    let clues: Vec<Clue> = lines.into_iter().map(clue).collect();
    let is_unknown_and_short =
        log.source.pasted && length <= PICKED_LINES && weigh(case, &clues, None).best().is_none();
    let joined = is_unknown_and_short
        .then(|| as_one_message(&clues))
        .flatten();
    clues.into_iter().chain(joined).collect()
}

/// A tracker or a YAML writer may have broken one message between its words.
fn as_one_message(clues: &[Clue]) -> Option<Clue> {
    let mut in_order: Vec<&Clue> = clues
        .iter()
        .filter(|clue| clue.bearing != Bearing::Faint)
        .collect();
    in_order.order_by_key(|clue| clue.message.place.line);
    let [first, _, ..] = in_order[..] else {
        return None;
    };
    let mut joined = first.clone();
    joined.message.text = in_order
        .iter()
        .map(|clue| clue.message.text.trim())
        .collect::<Vec<_>>()
        .join(" ");
    Some(joined)
}

fn bearing(log: &Log, line: &LogLine) -> Bearing {
    let is_slight = is_routine(&line.message.text) || !stands_out(log, log.length, line.count);
    if line.level == Level::Info && !log.source.is_installer() {
        Bearing::Faint
    } else if !log.source.pasted {
        Bearing::Nearby
    } else if is_slight && line.level != Level::Fatal {
        Bearing::Routine
    } else {
        Bearing::Direct
    }
}
