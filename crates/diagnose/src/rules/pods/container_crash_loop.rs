use model::{
    Crash, Log, Pod, SourcedText,
    install::is_installers_last_word,
    text::{
        go_error,
        time::MINUTE,
        words::{count, shell},
    },
};

use super::{
    crashes_without_pods,
    failing::{Failing, Side, is_often_harmless},
};
use crate::{
    Case,
    components::Component,
    join::pods::{End, Ending, Trouble},
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
    },
    rules::{Rule, logs},
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "container-crash-loop",
    explanation: "A platform container is held back from starting again, or has restarted three times, the last within 15 minutes. \
        The finding quotes its last words. One that is running and ready again counts only if its operator is failing.",
    check: |case| {
        of_pods(case, Side::Platform)
            .into_iter()
            .chain(of_lone_logs(case))
            .collect()
    },
    ..Rule::BASE
};

pub(crate) const OF_APPLICATIONS: Rule = Rule {
    name: "application-crashing",
    explanation: "An application's container keeps ending. The finding gives its memory limit if it was killed for memory, what is \
        wrong with its liveness probe if that killed it, and otherwise its last error.",
    check: |case| of_pods(case, Side::Applications),
    ..Rule::BASE
};

/// The containers that have ended lately, by workload. Applications that end with one error are one group.
pub(super) fn endings<'c>(case: &Case<'c>, side: Side) -> Vec<Failing<'c, Ending<'c>>> {
    Failing::all(case, side, |pod, trouble| {
        let Trouble::Ends(ending) = trouble else {
            return None;
        };
        let key = match (side, ending.end) {
            (Side::Applications, End::Crash(Crash { message, .. }) | End::Error(message)) => {
                go_error::normalised(&message.text)
            }
            _ => format!(
                "{}/{}/{}",
                pod.meta.namespace(),
                pod.workload(),
                ending.container.name
            ),
        };
        Some((format!("{key} {}", ending.is_looping), ending))
    })
}

fn of_pods(case: &Case, side: Side) -> Vec<Draft> {
    let is_panic = |failing: &Failing<Ending>| {
        side == Side::Platform && matches!(failing.sign.end, End::Crash(crash) if crash.is_panic)
    };
    let is_worth_a_draft =
        |failing: &Failing<Ending>| side == Side::Platform || failing.sign.is_looping;
    endings(case, side)
        .iter()
        .filter(|failing| !is_panic(failing) && is_worth_a_draft(failing))
        .map(|failing| draft(case, failing))
        .collect()
}

fn draft(case: &Case, failing: &Failing<Ending>) -> Draft {
    let Ending {
        container,
        end,
        is_looping,
        ..
    } = failing.sign;
    let (pod, last_words) = (failing.pods[0], end.last_words());
    let failure = match (end, last_words) {
        (End::OutOfMemory(_), _) => "keeps being killed for memory".to_owned(),
        (End::Probe(_), _) => "keeps being restarted, as its liveness probe fails".to_owned(),
        (End::Killed, _) => format!(
            "{} killed from outside",
            if is_looping { "keeps being" } else { "was" }
        ),
        (_, Some(words)) => format!("keeps crashing: {}", go_error::innermost(&words.text, 70)),
        (_, None) => "keeps crashing".to_owned(),
    };
    let code = container
        .exit
        .as_ref()
        .and_then(|exit| exit.code)
        .map(|code| format!(", last with exit code {code}"))
        .unwrap_or_default();
    let which = if container.name.is_empty() {
        "It".to_owned()
    } else {
        format!("Container {}", container.name)
    };
    let told = last_words
        .map(|words| {
            format!(
                " Its last words are: {}.",
                go_error::innermost(&words.text, 330)
            )
        })
        .unwrap_or_default();
    let summary = format!(
        "{which} has restarted {}{code}.{told}",
        count(container.restarts as usize, "time")
    );
    let (evidence, error) = match end {
        End::OutOfMemory(reason) => (Some(reason), "OOMKilled: out of memory"),
        End::Probe(event) => (Some(&event.message), &*event.message.text),
        _ => (last_words, last_words.map_or("", |words| &words.text)),
    };
    let draft = match failing.side {
        Side::Platform => failing
            .draft(case, &RULE, &failure, &summary)
            .keyed([&container.name]),
        Side::Applications => failing.draft(case, &OF_APPLICATIONS, &failure, &summary),
    };
    let is_told = failing.side == Side::Platform || !matches!(end, End::Unknown(_));
    let draft = draft
        .keyed_by_error(if is_told {
            last_words.map(|words| &*words.text)
        } else {
            None
        })
        .quotes(evidence)
        .places([&container.restarts_place])
        .clues(clues(case, failing))
        .step(format!(
            "Read how it ends: `{}`",
            read_log(pod, &container.name)
        ))
        // A log that is pasted beside a crashing pod is probably its own.
        .depends_on_if(
            failing.sign.logs.is_empty(),
            Basis::LastResort,
            [Target::LoneLog],
        )
        // The platform's containers restart once or twice whenever something below them does.
        .aged(
            failing.sign.age(case, pod),
            if failing.side == Side::Platform && container.restarts < 3 {
                5 * MINUTE
            } else {
                0
            },
        );
    let draft = failing.running_on_nodes(case, draft, error);
    if failing.side == Side::Platform {
        weighed_as_the_platforms(failing, draft)
    } else {
        draft
    }
}

fn weighed_as_the_platforms(failing: &Failing<Ending>, draft: Draft) -> Draft {
    let Ending {
        container,
        end,
        is_looping,
        ..
    } = failing.sign;
    let is_up_again = failing
        .pods
        .iter()
        .flat_map(|pod| &pod.containers)
        .all(|one| one.ready || one.name != container.name);
    let is_common = !is_looping
        || (is_up_again && !matches!(end, End::OutOfMemory(_)))
        || is_often_harmless(failing.pods[0]);
    let mut draft = with_only_its_job(draft.common_if(is_common), &container.name);
    // A container that has come back is too weak a reason for anything but its own operator.
    draft
        .affects
        .retain(|target| !is_up_again || (is_looping && matches!(target, Target::PodsIn(_))));
    draft
}

/// One container breaks only its own job, and a proxy beside it none.
pub(super) fn with_only_its_job(mut draft: Draft, container: &str) -> Draft {
    if container.starts_with("kube-rbac-proxy") {
        draft
            .affects
            .retain(|target| !matches!(target, Target::Part(_)));
    } else if container.ends_with("-controller")
        && draft
            .affects
            .remove(&Target::Part(Component::MACHINE_CONTROLLER))
    {
        draft
            .affects
            .insert(Target::Controller(container.to_owned()));
    }
    draft
}

fn clues(case: &Case, failing: &Failing<Ending>) -> Vec<Clue> {
    let Ending {
        container,
        end,
        logs,
        ..
    } = &failing.sign;
    let of_exit = container
        .exit
        .iter()
        .flat_map(|exit| [Some(&exit.reason), exit.message.as_ref()])
        .flatten();
    let own = |message: &SourcedText| Clue {
        container: Some(container.name.clone()).filter(|name| !name.is_empty()),
        pod: Some(failing.pods[0].id()),
        ..Clue::status(message.clone(), Source::Pod)
    };
    let lines = logs.iter().take(2).flat_map(|log| {
        log.lines
            .iter()
            .rev()
            .take(12)
            .map(move |line| Clue::line(log, line, Some(Source::Pod)))
    });
    end.last_words()
        .into_iter()
        .chain(of_exit)
        .map(own)
        .chain(lines.chain(failing.events(case)).map(Clue::nearby))
        .collect()
}

pub(super) fn read_log(pod: &Pod, container: &str) -> String {
    let namespace = pod
        .meta
        .namespace
        .as_ref()
        .map(|namespace| format!(" -n {}", shell(namespace)))
        .unwrap_or_default();
    let which = if container.is_empty() {
        "--all-containers".to_owned()
    } else {
        format!("-c {}", shell(container))
    };
    format!(
        "oc{namespace} logs {} {which} --previous",
        shell(&pod.meta.name)
    )
}

fn of_lone_logs(case: &Case) -> Vec<Draft> {
    let is_of_installer = |log: &Log, crash: &Crash| {
        log.source.is_installer() || is_installers_last_word(&crash.message.text)
    };
    crashes_without_pods(case)
        .filter(|(log, crash)| !crash.is_panic && !is_of_installer(log, crash))
        .map(|(log, crash)| of_log(case, log, crash))
        .collect()
}

fn of_log(case: &Case, log: &Log, crash: &Crash) -> Draft {
    let (source, error) = (&log.source, &crash.message);
    let who = source
        .container
        .as_deref()
        .or(source.pod.as_deref())
        .unwrap_or("A program");
    let fatal = Clue {
        container: source.container.clone(),
        source: None,
        ..Clue::status(error.clone(), Source::Pod)
    };
    let is_its_pod = |workload: &String| {
        source
            .pod
            .as_ref()
            .is_some_and(|pod| pod.starts_with(workload))
    };
    let is_of_network = Component::NETWORK
        .description()
        .workloads
        .iter()
        .any(is_its_pod);
    Draft::new(&RULE, format!("{who} exits: {}", go_error::innermost(&error.text, 90)), format!("Its log ends with a fatal error: {}.", go_error::innermost(&error.text, 400)))
        .symptom()
        .quotes([error])
        .keyed([who])
        .keyed_by_error(&*error.text)
        .clues([fatal])
        .step("Read the lines before it, and see whether it keeps happening: `oc get pods -A | grep -v -e Running -e Completed`".to_owned())
        .affects(source.namespace.clone().map(Target::PodsIn))
        .affects_if(is_of_network, [Target::Part(Component::NETWORK)])
        .usually_depends_on([Component::ETCD, Component::API, Component::NETWORK, Component::MASTERS].map(Target::Whole))
        .effect("The program exits")
        .depends_on(Basis::Shared, [Target::line(&error.place)])
        .depends_on(Basis::LastResort, [Target::LoneLog])
        .common_if(!source.pasted || is_routine_exit(&error.text) || logs::shows_health(case))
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
        let pod = lab.crashing_pod("openshift-dns", "dns-default", 20);
        lab.add(pod.set(
            "status/containerStatuses/0/lastState/terminated/exitCode",
            137,
        ));
        let namespace = json!([{"resource": "namespaces", "name": "openshift-dns"}]);
        lab.add(
            lab.degraded("dns", 60, "a pod is away")
                .set("status/relatedObjects", namespace),
        );
        lab.has_root("container-crash-loop", "keeps being killed from outside");
    }
}

#[cfg(test)]
mod application_tests {
    use crate::rules::check::*;

    #[test]
    fn tells_a_memory_limit_from_a_crash_and_spares_one_restart() {
        on_platforms(Ipi, |mut lab| {
            let once = lab
                .pod("shop", "till")
                .set("status/containerStatuses/0/restartCount", 1);
            lab.list("shop", "pods", [once]);
            lab.is_quiet();
            let hog = lab.crashing_pod("shop", "cart", 9).set(
                "status/containerStatuses/0/lastState/terminated/reason",
                "OOMKilled",
            );
            let hog = hog.set("status/containerStatuses/0/name", "cart").set(
                "spec/containers",
                json!([{"name": "cart", "resources": {"limits": {"memory": "64Mi"}}}]),
            );
            lab.list("shop", "pods", [hog]);
            lab.has_root("application-crashing", "memory limit of 64Mi");
        });
    }
}

#[cfg(test)]
mod probe_tests {
    use crate::rules::check::*;

    #[test]
    fn a_probe_that_failed_hours_ago_is_not_why_it_ends_now() {
        for (age, title) in [(2, "gets 404"), (150, "keeps crashing")] {
            let mut lab = Lab::new("AWS", Ipi);
            lab.add(lab.crashing_pod("shop", "cart", 8).of_deployment("cart"));
            let message = "Liveness probe failed: HTTP probe failed with statuscode: 404";
            lab.add(lab.event(
                ["Pod", "shop", "cart-6d9c8b7f54-q8m2v"],
                age,
                "Unhealthy",
                message,
            ));
            lab.has_root("application-crashing", title);
        }
    }
}
