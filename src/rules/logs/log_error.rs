use std::collections::BTreeMap;

use super::{is_everyday, is_idle_talk, lone_logs, shows_health, stands_out};
use crate::{
    model::{Level, Log, LogLine},
    rules::{Case, Draft, Rule, engine::draft::AlarmPolicy},
    text::{go_error, words::count},
};

pub(crate) const RULE: Rule = Rule {
    name: "log-error",
    explanation: "A log that is given alone still logs an error at its end, no signature knows it, and there is \
        nothing else to go by. The most repeated one is a suspicion if it fills the log, and otherwise a note, since \
        healthy clusters log errors too.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut groups: BTreeMap<String, (u32, &Log, &LogLine)> = BTreeMap::new();
    for log in lone_logs(case) {
        let is_unusual =
            |line: &&LogLine| line.level >= Level::Error && !is_everyday(&line.said.text) && !is_idle_talk(log, line);
        for line in log.lines.iter().filter(is_unusual) {
            let group = groups.entry(go_error::normalised(&line.said.text)).or_insert((0, log, line));
            *group = (group.0.saturating_add(line.count), log, line);
        }
    }
    let commonest = groups.into_values().max_by_key(|(times, _, line)| (*times, line.said.place.line));
    commonest.map(|(times, log, line)| draft(case, times, log, line)).into_iter().collect()
}

fn draft(case: &Case, times: u32, log: &Log, line: &LogLine) -> Draft {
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
        .alarm_policy(if times < 3 || !stands_out(log, times) || shows_health(case) {
            AlarmPolicy::Note
        } else {
            AlarmPolicy::Alarm
        })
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
