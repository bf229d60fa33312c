use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
    },
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Crash, Event, Level, Log, SourcedText,
    install::is_installers_last_word,
    text::{go_error, words::count},
};

use super::{Restarting, crashes_without_pods, event_clues, is_often_harmless, with_dependencies};

pub(crate) const RULE: Rule = Rule {
    name: "container-crash-loop",
    explanation: "A platform container has restarted three times, the last within 15 minutes. The finding quotes its \
        last words. One that is running and ready again counts only if its operator is failing.",
    check,
    ..Rule::BASE
};

const SIGKILL: i64 = 137;

fn check(case: &Case) -> Vec<Draft> {
    let with_pods = Restarting::all(case)
        .into_iter()
        .filter(|one| one.crash().is_none_or(|crash| !crash.is_panic))
        .map(|one| of_pods(case, &one));
    let is_installer = |log: &Log, crash: &Crash| {
        log.source.is_installer() || is_installers_last_word(&crash.message.text)
    };
    let alone = crashes_without_pods(case)
        .filter(|(log, crash)| !crash.is_panic && !is_installer(log, crash));
    with_pods
        .chain(alone.map(|(log, crash)| of_log(case, log, crash)))
        .collect()
}

fn of_pods(case: &Case, restarting: &Restarting) -> Draft {
    let (container, who) = (restarting.container, restarting.name());
    let exit = container.exit.as_ref();
    let ended_run = restarting.logs.first();
    let last_error = ended_run
        .and_then(|log| {
            log.lines
                .iter()
                .rev()
                .take(3)
                .find(|line| line.level >= Level::Error)
        })
        .map(|line| &line.message);
    let is_out_of_memory = exit.is_some_and(|exit| exit.reason.text == "OOMKilled");
    // A program that is killed from outside has no last words.
    let was_killed = !is_out_of_memory
        && !restarting.is_looping
        && exit.is_some_and(|exit| exit.code == Some(SIGKILL));
    let last_words = restarting
        .crash()
        .map(|crash| &crash.message)
        .or(last_error)
        .or(ended_run.and_then(|log| log.last_line.as_ref()));
    let last_words = if is_out_of_memory || was_killed {
        None
    } else {
        last_words.or(exit.and_then(|exit| exit.message.as_ref()))
    };
    let is_probe = |event: &&Event| event.message.text.starts_with("Liveness probe failed");
    let probe = if is_out_of_memory || last_words.is_some() {
        None
    } else {
        case.events_of(&restarting.pods[0].id())
            .into_iter()
            .find(is_probe)
    };
    let detail = last_words
        .map(|said| format!(": {}", go_error::innermost(&said.text, 70)))
        .unwrap_or_default();
    let ending = exit
        .and_then(|exit| exit.code)
        .map(|code| format!(", last with exit code {code}"))
        .unwrap_or_default();
    let summary = format!(
        "It has restarted {} on {}{ending}.",
        count(container.restarts as usize, "time"),
        count(restarting.pods.len(), "pod")
    );
    let of_status = exit
        .into_iter()
        .flat_map(|exit| [Some(&exit.reason), exit.message.as_ref()])
        .flatten()
        .chain(last_words);
    let of_logs = restarting.logs.iter().take(2).flat_map(|log| {
        log.lines
            .iter()
            .rev()
            .take(12)
            .map(move |line| Clue::line(log, line, Some(Source::Pod)).indirect())
    });
    let in_container = |said: &SourcedText| Clue {
        container: Some(container.name.clone()).filter(|name| !name.is_empty()),
        ..Clue::status(said.clone(), Source::Pod)
    };
    let is_up_again = restarting.pods.iter().all(|pod| {
        pod.containers
            .iter()
            .all(|one| one.ready || one.name != container.name)
    });
    let title = match &restarting.pods[0].node {
        _ if is_out_of_memory => format!("{who} keeps being killed for memory"),
        _ if probe.is_some() => format!("{who} keeps being restarted, as its liveness probe fails"),
        Some(node) if was_killed => format!("{who} on {node} was killed from outside"),
        _ => format!("{who} keeps crashing{detail}"),
    };
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .suspect_if(restarting.crash().is_some() || last_error.is_some() || probe.is_some())
        .quotes(probe.map(|event| &event.message))
        .and(last_words.map(|said| {
            format!(
                "Its last words are: {}.",
                go_error::innermost(&said.text, 350)
            )
        }))
        .keyed([&container.name])
        .keyed_by_error(last_words.map(|said| &*said.text))
        .quotes(last_words)
        .quotes(
            exit.map(|exit| &exit.reason)
                .filter(|reason| reason.text == "OOMKilled"),
        )
        .places([&container.restarts_place])
        .clues(of_status.map(in_container))
        .clues(of_logs)
        .clues(
            event_clues(case, &restarting.pods)
                .into_iter()
                .map(Clue::indirect),
        )
        .step(format!("Read how it ends: `{}`", restarting.read_log()))
        .supporting_if(
            !restarting.is_looping
                || (is_up_again && !is_out_of_memory)
                || is_often_harmless(restarting.pods[0]),
        );
    // A log that is pasted beside a crashing pod is probably its own.
    let draft = draft.depends_on(
        Basis::LastResort,
        restarting.logs.is_empty().then_some(Target::LoneLog),
    );
    let mut draft = with_dependencies(case, restarting.about(draft), &restarting.pods);
    // A container that has come back is too weak a reason for anything but its own operator.
    draft.affects.retain(|target| {
        !is_up_again || (restarting.is_looping && matches!(target, Target::PodsIn(_)))
    });
    draft
}

fn of_log(case: &Case, log: &Log, crash: &Crash) -> Draft {
    let who = log
        .source
        .container
        .as_deref()
        .or(log.source.pod.as_deref())
        .unwrap_or("A program");
    let title = format!(
        "{who} exits: {}",
        go_error::innermost(&crash.message.text, 90)
    );
    let fatal = Clue {
        container: log.source.container.clone(),
        source: None,
        ..Clue::status(crash.message.clone(), Source::Pod)
    };
    let is_network = log.source.pod.as_ref().is_some_and(|pod| {
        ["ovnkube", "sdn", "multus"]
            .iter()
            .any(|start| pod.starts_with(start))
    });
    Draft::new(
        &RULE,
        title,
        format!(
            "Its log ends with a fatal error: {}.",
            go_error::innermost(&crash.message.text, 400)
        ),
    )
    .symptom()
    .suspect_if(true)
    .quotes([&crash.message])
    .keyed([who])
    .keyed_by_error(&*crash.message.text)
    .clues([fatal])
    .step(
        "Read the lines before it, and see whether it keeps happening: \
            `oc get pods -A | grep -v -e Running -e Completed`"
            .to_owned(),
    )
    .affects(
        log.source
            .namespace
            .clone()
            .map(Target::PodsIn)
            .into_iter()
            .chain(is_network.then_some(Target::Part(Part::Network))),
    )
    .usually_depends_on(
        [Part::Etcd, Part::Api, Part::Network, Part::Masters].map(Target::WholePart),
    )
    .effect("The program exits")
    .depends_on(Basis::Shared, [Target::line(&crash.message.place)])
    .depends_on(Basis::LastResort, [Target::LoneLog])
    .supporting_if(
        !log.source.pasted
            || is_routine_exit(&crash.message.text)
            || crate::rules::logs::shows_health(case),
    )
}

/// Healthy components end like this when the API is away for a moment, and are started again.
fn is_routine_exit(message: &str) -> bool {
    let routine = [
        "timed out waiting for the condition",
        "leaderelection lost",
        "leader election lost",
        "context canceled",
    ];
    routine
        .iter()
        .any(|words| message.trim().eq_ignore_ascii_case(words))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn quotes_the_fatal_line_from_the_third_restart() {
        on_platforms(Upi, |mut lab| {
            lab.raw_log(
                ["openshift-dns", "dns-default", "dns-default"],
                "previous",
                "F0310 09:58:00.1 1 main.go:9] cannot start: the tape is upside down\n",
            );
            lab.add(lab.crashing_pod("openshift-dns", "dns-default", 2));
            lab.is_quiet();
            lab.add(lab.crashing_pod("openshift-dns", "dns-default", 3));
            lab.has_root("container-crash-loop", "the tape is upside down");
        });
    }

    #[test]
    fn applications_have_a_rule_of_their_own() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.crashing_pod("shop", "basket", 50));
            lab.has_roots(&["application-crashing"]);
        });
    }

    #[test]
    fn a_kill_from_outside_is_no_crash() {
        let mut lab = Lab::new("AWS", Ipi);
        let pod = lab.crashing_pod("openshift-dns", "dns-default", 1);
        lab.add(pod.set(
            "status/containerStatuses/0/lastState/terminated/exitCode",
            137,
        ));
        let namespace = json!([{"resource": "namespaces", "name": "openshift-dns"}]);
        lab.add(
            lab.degraded("dns", 60, "a pod is away")
                .set("status/relatedObjects", namespace),
        );
        lab.has_root("container-crash-loop", "master-0 was killed from outside");
    }
}
