use std::collections::BTreeSet;

use crate::{Case, Draft, rank::naming, rules::Rule};
use model::{
    Kind, Layout, Log, LogLine, ObjectRef, Stamp,
    text::{
        excerpt::clip,
        time::{MINUTE, Seconds},
    },
};
use regex::regex;
use report::Certainty;

use super::{called, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "pod-failing-in-journal",
    explanation: "In `kind export logs` or `minikube logs`, which have no pods, the kubelet has failed three times to start a pod, and still \
        did so in the last five minutes of its journal.",
    check,
    ..Rule::BASE
};

/// The longest that the kubelet backs off, and a little more.
const STILL: Seconds = 6 * MINUTE;

fn check(case: &Case) -> Vec<Draft> {
    let is_kubelets = |log: &&&Log| {
        log.source.is("kubelet")
            && [Layout::KindLogs, Layout::MinikubeLogs]
                .iter()
                .any(|layout| case.cluster.layouts.contains(layout))
            && !case.cluster.pods.is_collected()
    };
    let drafts = case.journals().iter().filter(is_kubelets).flat_map(|log| {
        log.lines
            .iter()
            .rev()
            .filter_map(|line| draft(case, log, line))
    });
    let mut seen = BTreeSet::new();
    drafts
        .filter(|draft| seen.insert(draft.subjects.clone()))
        .collect()
}

fn draft(case: &Case, log: &Log, line: &LogLine) -> Option<Draft> {
    let found = regex!(r#"Error syncing pod.* with (\w+): .* pod="([^/"]+)/([^"]+)""#)
        .captures(&line.message.text)?;
    let (Stamp::Exact(end) | Stamp::NoYear(end), Stamp::Exact(time) | Stamp::NoYear(time)) =
        (log.last_time?, line.time?);
    let (reason, pod) = (&found[1], ObjectRef::new(Kind::Pod, &found[2], &found[3]));
    let last_line = case
        .logs_of(&pod)
        .into_iter()
        .find_map(|log| log.last_line.as_ref());
    let draft = of_application(
        &RULE,
        format!("{} does not run: {reason}", called(&pod)),
        format!("The kubelet says: {}.", clip(&line.message.text, 300)),
    )
    .certainty(Certainty::Suspected)
    .and(last_line.map(|said| format!("Its own log ends: {}.", clip(&said.text, 200))))
    .keyed([reason])
    .quote(&line.message.place, reason)
    .quotes(last_line)
    .step(format!(
        "Read its state and events: `{}`",
        naming::command("describe", &pod)
    ))
    .about([pod]);
    (line.count >= 3 && end.since(time) < STILL).then_some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_the_failure_to_last_to_the_end() {
        let exported = |end: &str| {
            let error = r#""Error syncing pod, skipping" err="failed to start with CrashLoopBackOff: back-off" pod="shop/cart""#;
            let failure = format!(
                "Mar 10 10:00:00 kind-control-plane kubelet[1]: E0310 10:00:00.1 1 pod_workers.go:1] {error}\n"
            );
            let journal = failure.repeat(3)
                + &format!(
                    "Mar 10 {end} kind-control-plane kubelet[1]: I0310 {end}.1 1 a.go:1] fine\n"
                );
            diagnosed(
                "logs/kind-control-plane/kubelet.log",
                journal.as_bytes(),
                Default::default(),
            )
        };
        assert_eq!(
            exported("10:01:00")[0].title,
            "Pod shop/cart does not run: CrashLoopBackOff"
        );
        assert!(
            exported("11:00:00")
                .iter()
                .all(|finding| finding.severity == report::Severity::Info)
        );
    }
}
