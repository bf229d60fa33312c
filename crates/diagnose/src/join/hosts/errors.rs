//! The errors that stand in each Machine's way, from its status, its events and its controller's log.

use crate::rank::clue::Seen;
use std::{cmp::Reverse, collections::BTreeMap};

use model::{
    Cluster, IntoMap, Level, Log, LogLine, Machine, Order, Phase, Run, SourcedText, Stamp, Status,
    text::{
        self,
        time::{MINUTE, Seconds},
    },
};

use super::Host;

/// A failing call is retried at least every 17 minutes, so an error that is older has passed.
const PASSED_AFTER: Seconds = 35 * MINUTE;

/// What controllers log as errors while all goes well.
const ROUTINE: &[&str] = &[
    "the object has been modified",
    "Operation cannot be fulfilled",
    "providerID or addresses has not been given",
    "has no node yet",
    "requeuing",
    "requeue-after",
    "requeue in",
    "Instance has not been created",
    "NodeRef not found",
    "eventual-consistency",
    "no instances found",
    "More than one subnet",
    "state still pending",
    "still in provisioning state",
    "nil provisioning state",
    "Unable to set providerID",
    "operation has not completed",
    "No quota found for metric",
    "machine status is",
    "has not finished",
    "in progress",
    "region and zone labels",
    "vSphere cloud provider config",
    "has not been completely created",
    "reconciliation while VM",
    "does not have provisioned Host",
    "being terminated",
    "Machine for node",
    "csr-",
    "has been remediated",
];

#[derive(Clone, Debug)]
pub struct MachineError {
    pub message: SourcedText,
    pub(crate) seen: Seen,
    /// Not worded as an error, or routine. It counts only if a signature knows it.
    pub is_faint: bool,
}

/// A log line about a Machine.
#[derive(Clone, Copy)]
struct Logged<'c> {
    line: &'c LogLine,
    /// Lines of a later run rank higher. An error that has passed ranks as one of a rotated log.
    run: Run,
    /// Someone gave its log alone and the error lasts to the end, so its age does not matter.
    is_picked: bool,
}

pub(super) fn attach(cluster: &Cluster, hosts: &mut [Host]) {
    let is_troubled = |machine: &&Machine| {
        !machine.is_linked()
            || matches!(machine.phase, Phase::Failed | Phase::Deleting)
            || machine.is_powered_off()
    };
    let troubled: BTreeMap<&str, usize> = hosts
        .iter()
        .enumerate()
        .filter_map(|(index, host)| Some((&*host.machine.filter(is_troubled)?.meta.name, index)))
        .into_map();
    if troubled.is_empty() {
        return;
    }
    let mut logged: BTreeMap<usize, Vec<Logged>> = BTreeMap::new();
    let may_tell = |log: &&Log| log.source.is("machine-controller") || log.source.pasted;
    for log in cluster.logs.iter().filter(may_tell) {
        // A Machine that is still in trouble shows that an error about it matters, though the log has moved on.
        let passed = log.passed.iter().map(|line| Logged {
            line,
            run: Run::Rotated,
            is_picked: false,
        });
        let current = log.lines.iter().map(|line| Logged {
            line,
            run: log.source.run,
            is_picked: log.source.pasted,
        });
        for entry in passed.chain(current) {
            let line = entry.line;
            let mut named: Vec<usize> = text::names(&line.message.text)
                .filter_map(|word| troubled.get(word).copied())
                .collect();
            named.dedup();
            // The installer's list of awaited Machines is no error of theirs.
            if let [index] = named[..] {
                logged.entry(index).or_default().push(entry);
            }
            // The bare metal controller does not say for which Machine it finds no host.
            if named.is_empty() && text::holds(&line.message.text, "No available BareMetalHost") {
                let is_hostless = |index: &&usize| {
                    hosts[**index]
                        .machine
                        .is_some_and(|machine| machine.provider_id.is_none())
                };
                troubled
                    .values()
                    .filter(is_hostless)
                    .for_each(|&index| logged.entry(index).or_default().push(entry));
            }
        }
    }
    let mut events: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    cluster
        .events
        .iter()
        .rev()
        .filter(|event| event.kind == "Machine")
        .for_each(|event| events.entry(&*event.name).or_default().push(event));
    for &index in troubled.values() {
        let Some(machine) = hosts[index].machine else {
            continue;
        };
        // Without an instance that runs and has an address, the last error is the reason, however old.
        let has_recovered = !machine.addresses.is_empty()
            && !machine.is_powered_off()
            && machine.phase == Phase::Provisioned;
        let is_current =
            |age: Option<Seconds>| !has_recovered || age.is_none_or(|age| age < PASSED_AFTER);
        let mut lines = logged.remove(&index).unwrap_or_default();
        lines.retain(|entry| entry.is_picked || is_current(cluster.line_age(entry.line)));
        lines.order_by_key(|&Logged { line, run, .. }| {
            Reverse((run, line.time.map(comparable), line.message.place.line))
        });
        let of_log = lines.iter().take(40).map(|Logged { line, .. }| {
            error(
                line.message.clone(),
                Seen::Log {
                    last: line.time,
                    count: line.count,
                },
                line.level < Level::Warning,
            )
        });
        let of_events = events
            .get(&*machine.meta.name)
            .into_iter()
            .flatten()
            .filter(|event| is_current(cluster.age(event.last)));
        let of_events = of_events.map(|event| {
            error(
                event.message.clone(),
                Seen::Events {
                    last: event.last,
                    count: event.count,
                },
                false,
            )
        });
        let terminal = machine.error.iter().map(|message| MachineError {
            message: message.clone(),
            seen: Seen::Status,
            is_faint: false,
        });
        let failed = machine.conditions.iter().filter(|one| {
            one.status != Status::True && !one.message.is_empty() && one.kind != "Paused"
        });
        let failed = failed.filter(|one| {
            !has_recovered
                && (machine.phase == Phase::Deleting
                    || !["Drainable", "Terminable"].contains(&&*one.kind))
        });
        let of_status = failed.map(|one| {
            error(
                SourcedText {
                    text: one.message.clone(),
                    place: one.place.clone(),
                },
                Seen::Status,
                false,
            )
        });
        hosts[index].errors = terminal
            .chain(of_log)
            .chain(of_status)
            .chain(of_events)
            .collect();
    }
}

/// Pasted lines mix stamps with and without a year, and then their order in the text decides.
fn comparable(stamp: Stamp) -> Option<model::text::time::Time> {
    stamp.exact()
}

fn error(message: SourcedText, seen: Seen, is_mild: bool) -> MachineError {
    MachineError {
        is_faint: is_mild || text::holds_any(&message.text, ROUTINE),
        message,
        seen,
    }
}
