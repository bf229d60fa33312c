use std::collections::BTreeMap;

use super::{lone_logs, shows_health};
use crate::{
    model::{Level, LogLine},
    rules::{Case, Draft, Rule, engine::draft::AlarmPolicy},
    text::{self, go_error, words::count},
};

pub(crate) const RULE: Rule = Rule {
    name: "log-error",
    explanation: "A pasted log holds errors that no signature knows, and there is nothing else to go by. The most \
        repeated one is reported as a suspicion. One that occurs once or twice is a note, since healthy clusters log \
        errors too.",
    check,
    ..Rule::BASE
};

/// What every component logs now and then, or only as a victim.
const EVERYDAY: &[&str] = &[
    "failed to watch",
    "failed to list",
    "watch of",
    "the object has been modified",
    "resource lock",
    "update lock",
    "context canceled",
    "TLS handshake error",
    "connection reset",
    "broken pipe",
    "connection refused",
    "deadline exceeded",
    "not authorized",
    "took too long",
    "unable to handle the request",
    "Timeout or abort",
    "handler timeout",
    "requeu",
    "is deprecated",
    "not finished",
    "failed to find machine",
];

fn check(case: &Case) -> Vec<Draft> {
    let errors = lone_logs(case)
        .flat_map(|log| &log.lines)
        .filter(|line| line.level >= Level::Error && !text::holds_any(&line.said.text, EVERYDAY));
    let mut groups: BTreeMap<String, (u32, &LogLine)> = BTreeMap::new();
    for line in errors {
        let (times, last) = groups.entry(go_error::normalised(&line.said.text)).or_insert((0, line));
        (*times, *last) = (times.saturating_add(line.count), line);
    }
    groups
        .into_values()
        .max_by_key(|(times, line)| (*times, line.said.place.line))
        .map(|(times, line)| draft(case, times, line))
        .into_iter()
        .collect()
}

fn draft(case: &Case, times: u32, line: &LogLine) -> Draft {
    let summary = format!(
        "It occurs {}: {}. No signature knows it, and a log alone cannot show whether it matters.",
        count(times as usize, "time"),
        go_error::innermost(&line.said.text, 400)
    );
    Draft::new(&RULE, format!("The log's main error is: {}", go_error::innermost(&line.said.text, 90)), summary)
        .symptom()
        .last_resort()
        .keyed_by_error(&*line.said.text)
        .suspect_if(true)
        .warning_if(true)
        .alarm_policy(if times < 3 || shows_health(case) { AlarmPolicy::Note } else { AlarmPolicy::Alarm })
        .quotes([&line.said])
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
    fn only_a_repeated_unusual_error_is_an_alarm() {
        with_snapshot(|| {
            let line = |text: &str| format!("E0310 09:58:00.1 1 sync.go:9] {text}\n");
            pasted(&line("sync failed: the tape is upside down"), &[]);
            pasted(&line("Failed to watch *v1.Pod: unknown").repeat(9), &[]);
            pasted(&line("sync failed: the tape is upside down").repeat(3), &["log-error"]);
        });
    }
}
