use model::{
    Container, Level, Order, Pod,
    text::{
        go_error,
        time::{MINUTE, Time},
        words::count,
    },
};
use report::Certainty;
use std::cmp::Reverse;

use super::Pick;
use crate::{
    Case, Draft,
    join::pods::{self, End},
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        needs,
    },
    rules::Rule,
    signatures::Source,
    window::Window,
};

pub(crate) const RULE: Rule = Rule {
    name: "container-ended",
    explanation: "In an answer: a container has ended and was started again, or its pod was evicted. Kubernetes keeps only the last \
        end of each container.",
    ..Rule::BASE
};

/// A crowd of restarts has a few causes, and weighing each would take long.
const MOST: usize = 300;
const LAST_ERRORS: usize = 8;

/// Each container that has ended before its work was done, with the time.
pub(crate) fn ends<'c>(case: &Case<'c>) -> impl Iterator<Item = (&'c Pod, &'c Container, Time)> {
    let containers = case
        .cluster
        .pods
        .iter()
        .flat_map(|pod| pod.containers.iter().map(move |container| (pod, container)));
    containers.filter_map(|(pod, container)| {
        let exit = container.exit.as_ref()?;
        let has_done_its_work =
            exit.code == Some(0) && (container.is_init || container.restarts == 0);
        (!has_done_its_work).then_some((pod, container, case.cluster.time(exit.finished)?))
    })
}

pub(crate) fn observe(case: &Case, pick: Pick) -> Vec<Draft> {
    let mut all: Vec<_> = ends(case)
        .filter(|(pod, _, time)| pick.takes(&pod.id(), Window::at(*time)))
        .collect();
    all.order_by_key(|(pod, _, time)| (!pick.is_asked(&pod.id()), Reverse(*time)));
    all.truncate(MOST);
    all.order_by_key(|(pod, _, time)| (!pick.is_asked(&pod.id()), *time));
    all.into_iter()
        .filter_map(|(pod, container, time)| draft(case, pod, container, time))
        .collect()
}

fn draft(case: &Case, pod: &Pod, container: &Container, time: Time) -> Option<Draft> {
    let (exit, (end, logs)) = (
        container.exit.as_ref()?,
        pods::last_end(case, pod, container),
    );
    let who = if container.name == pod.workload() {
        container.name.clone()
    } else {
        format!("{} ({})", pod.workload(), container.name)
    };
    let code = exit
        .code
        .filter(|&code| code != 0)
        .map(|code| format!(" with code {code}"))
        .unwrap_or_default();
    let words = end.last_words().map(|words| last_line(&words.text));
    let (title, certainty) = match (&pod.message, end) {
        (Some(message), _) => (
            format!(
                "{who} was stopped: {}",
                go_error::innermost(&message.text, 200)
            ),
            Certainty::Established,
        ),
        (_, End::OutOfMemory(_)) => (
            format!("{who} was killed for the memory that it took (OOMKilled)"),
            Certainty::Established,
        ),
        (_, End::Probe(event)) => (
            format!(
                "The kubelet killed {who}, as its probe failed: {}",
                go_error::innermost(&event.message.text, 80)
            ),
            Certainty::Suspected,
        ),
        (_, End::Killed) => (format!("{who} was killed from outside"), Certainty::Symptom),
        (_, End::Unknown(_)) => (format!("{who} ended{code}"), Certainty::Symptom),
        (_, End::Crash(_) | End::Error(_)) => (
            format!(
                "{who} ended{code}{}",
                go_error::gist(words.unwrap_or_default(), 70)
            ),
            Certainty::Symptom,
        ),
    };
    let summary = format!(
        "Container {} of pod {} ended at {}{code}, and has had {} in all.",
        container.name,
        pod.meta.name,
        time.spoken(),
        count(container.restarts as usize, "restart")
    );
    let is_late = |line: &&model::LogLine| {
        let logged = line
            .time
            .and_then(|stamp| stamp.resolve(case.cluster.now()));
        line.level != Level::Info && logged.is_none_or(|logged| time.since(logged) < 2 * MINUTE)
    };
    let of_logs = logs.iter().flat_map(|log| {
        log.lines
            .iter()
            .rev()
            .filter(is_late)
            .take(LAST_ERRORS)
            .map(|line| Clue::line(log, line, Some(Source::Pod)))
    });
    let mut clues: Vec<Clue> = of_logs.collect();
    if clues.is_empty() {
        clues.extend(
            end.last_words()
                .map(|words| Clue::status(words.clone(), Source::Pod)),
        );
    }
    let event = if let End::Probe(event) = end {
        Some(&event.message)
    } else {
        None
    };
    let draft = Draft::new(&RULE, title, summary)
        .certainty(certainty)
        .and(words.map(|words| format!("Its last words: {}.", go_error::innermost(words, 300))))
        .about([pod.id()])
        .keyed([pod.workload(), &container.name])
        .keyed_by_error(words)
        .effect("This container ended")
        .quotes(
            pod.message
                .iter()
                .chain(event)
                .chain(end.last_words())
                .chain([&exit.reason]),
        )
        .clues(clues)
        .depends_on(Basis::DIRECT, pod.node.as_deref().map(Target::node))
        .depends_on(
            Basis::Usual { distance: 1 },
            needs::of_error(words.unwrap_or_default()),
        );
    Some(draft.during(case, Window::at(time)))
}

/// A termination message is the end of the log.
fn last_line(text: &str) -> &str {
    text.trim_end().lines().next_back().unwrap_or_default()
}

#[cfg(test)]
pub(crate) mod tests {
    use crate::{rules::check::*, why::Question};

    /// Six operators that lost their leases 100 minutes ago, and one that ran out of memory.
    pub(crate) fn after_lost_leases() -> Lab {
        let mut lab = Lab::new("AWS", Ipi);
        for name in ["ant", "bee", "cat", "dog", "eel", "fox", "hog"] {
            let reason = if name == "hog" { "OOMKilled" } else { "Error" };
            let ended = json!({"exitCode": 1, "reason": reason, "finishedAt": lab.ago(100)});
            let pod = lab
                .pod("openshift-zoo", name)
                .set("status/containerStatuses/0/restartCount", 1);
            lab.add(pod.set("status/containerStatuses/0/lastState/terminated", ended));
            let line = format!(
                "{} F0310 08:20:00.000000       1 main.go:4] {name}: leader election lost\n",
                lab.ago(100)
            );
            lab.raw_log(
                ["openshift-zoo", name, name],
                "previous",
                if name == "hog" { "started\n" } else { &line },
            );
        }
        lab
    }

    #[test]
    fn the_cause_that_explains_most_ends_comes_first() {
        let lab = after_lost_leases();
        let answer = lab.why(Question::Time(lab.ago(101), lab.ago(101))).findings;
        let roots: Vec<&str> = answer
            .iter()
            .filter(|one| one.caused_by.is_empty())
            .map(|one| &*one.title)
            .collect();
        assert_eq!(
            roots,
            [
                "The API did not answer in time, so 6 pods lost the leader lease",
                "hog was killed for the memory that it took (OOMKilled)"
            ]
        );
        assert!(
            answer
                .iter()
                .all(|one| one.until == Some(lab.ago(100)) && !one.is_root_cause())
        );
    }

    #[test]
    fn a_pod_gets_the_shared_cause_with_its_own_line() {
        let answer = after_lost_leases()
            .why(Question::Object(
                "Pod/openshift-zoo/dog-6d9c8b7f54-q8m2v".to_owned().into(),
            ))
            .findings;
        assert_eq!(
            answer.iter().map(|one| &*one.rule).collect::<Vec<_>>(),
            ["leader-lease-lost", "container-ended"]
        );
        assert!(
            answer[0].evidence[0]
                .quote
                .ends_with("dog: leader election lost")
        );
    }
}
