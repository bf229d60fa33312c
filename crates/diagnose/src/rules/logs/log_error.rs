use model::failure::Mode;
use std::{cmp::Reverse, collections::BTreeMap};

use crate::{Case, Draft, rank::draft::Significance, rules::Rule};
use model::{
    Level, Log, LogLine,
    text::{go_error, words::count},
};

use super::{PICKED_LINES, is_idle_talk, last_line_number, lone_logs, shows_health, stands_out};

pub(crate) const RULE: Rule = Rule {
    name: "log-error",
    explanation: "A log that is given alone still logs an error at its end, no signature knows it, and there is \
        nothing else to go by. The most repeated one is a suspicion if it fills the log, and a failure without a cause \
        if a few pasted lines end in it. Otherwise it is a note, since healthy clusters log errors too.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut groups: BTreeMap<String, (u32, &Log, &LogLine)> = BTreeMap::new();
    // The kernel's rules speak for its lines.
    if case
        .readings
        .kernels
        .troubles
        .iter()
        .any(|trouble| trouble.is_excerpt && trouble.sign.is_grave())
    {
        return Vec::new();
    }
    for log in lone_logs(case) {
        let is_unusual = |line: &&LogLine| {
            line.level >= Level::Error
                && !model::failure::is_routine(&line.message.text)
                && !is_idle_talk(log, line)
        };
        for line in log.lines.iter().filter(is_unusual) {
            let group = groups
                .entry(go_error::normalised(&line.message.text))
                .or_insert((0, log, line));
            *group = (group.0.saturating_add(line.count), log, line);
        }
    }
    // Of errors that are as common, the later ones are usually consequences.
    let commonest = groups.into_values().max_by_key(|(times, log, line)| {
        // In an excerpt, a timeout or "not found" is the echo of whatever else it holds.
        let is_echo = Mode::of(&line.message.text)
            .is_some_and(|mode| mode > Mode::Failed && !mode.is_reason());
        (
            log.length <= PICKED_LINES && !is_echo,
            *times,
            Reverse(line.message.place.line),
        )
    });
    commonest
        .map(|(times, log, line)| draft(case, times, log, line))
        .into_iter()
        .collect()
}

fn draft(case: &Case, times: u32, log: &Log, line: &LogLine) -> Draft {
    let summary = format!(
        "It occurs {}: {}. No signature knows it, and a log alone cannot show whether it matters.",
        count(times as usize, "time"),
        go_error::innermost(&line.message.text, 400)
    );
    let length = log.length;
    let is_repeated = times >= 3 && stands_out(log, length, times);
    let ends_well = log.lines.last().is_none_or(|last| {
        last.level == Level::Info || last.message.place.line < last_line_number(log)
    });
    let is_last_word = log.source.pasted && length <= PICKED_LINES && !ends_well;
    let is_the_point = is_repeated || is_last_word;
    Draft::new(
        &RULE,
        format!(
            "The log's main error is: {}",
            go_error::innermost(&line.message.text, 90)
        ),
        summary,
    )
    .symptom()
    .keyed_by_error(&*line.message.text)
    .warning()
    .significance(if is_the_point && !shows_health(case) {
        Significance::Hint
    } else {
        Significance::Aside
    })
    .quotes([&line.message])
    .step(
        "Add the cluster's state: `oc get clusteroperators,nodes,csr` `oc -n \
            openshift-machine-api get machines.machine.openshift.io`"
            .to_owned(),
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn only_an_unusual_error_that_repeats_or_ends_a_short_paste_is_an_alarm() {
        with_snapshot(|| {
            let line = |text: &str| format!("E0310 09:58:00.1 1 sync.go:9] {text}\n");
            pasted(
                &(line("sync failed: the tape is upside down")
                    + "I0310 09:58:01.1 1 sync.go:9] synced\n"),
                &[],
            );
            pasted(
                &line("sync failed: the tape is upside down"),
                &["log-error"],
            );
            pasted(
                "roles \"a\" is forbidden: cannot set\nblockOwnerDeletion if it has no owner\n",
                &["rbac-escalation"],
            );
            pasted(&line("Failed to watch *v1.Pod: unknown").repeat(9), &[]);
            pasted(
                &line("sync failed: the tape is upside down").repeat(3),
                &["log-error"],
            );
        });
    }
}
