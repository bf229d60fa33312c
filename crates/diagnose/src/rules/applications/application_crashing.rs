use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target, naming},
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Container, Event, Level, Log, Pod, Run, SourcedText,
    text::{
        self,
        excerpt::clip,
        go_error,
        time::{MINUTE, Seconds},
        words::{count, shell},
    },
};
use report::Certainty;

use super::pods::{self, Failing};

pub(crate) const RULE: Rule = Rule {
    name: "application-crashing",
    explanation: "An application's container has ended three times or is held back from starting again, and is not running \
        well now. The finding gives its memory limit if it was killed for memory, its liveness probe if that \
        killed it, and otherwise its last error.",
    reads: &[(
        "Pod",
        &["spec.containers.name", "spec.containers.resources.limits"],
    )],
    check,
};

/// A container that is ready may only be between two crashes.
const BETWEEN_CRASHES: Seconds = 5 * MINUTE;

struct Ending<'c> {
    container: &'c Container,
    cause: Cause<'c>,
}

enum Cause<'c> {
    Memory(&'c SourcedText),
    Probe(&'c SourcedText),
    Error(&'c SourcedText),
    /// It says nothing that is worded as an error.
    Unknown(Option<&'c SourcedText>),
}

fn check(case: &Case) -> Vec<Draft> {
    let failing = Failing::all(case, |pod| {
        let container = pod
            .containers
            .iter()
            .find(|container| keeps_ending(case, container))?;
        let cause = cause(case, pod, container);
        let key = match cause {
            Cause::Error(said) => go_error::normalised(&said.text),
            _ => format!(
                "{} {} {}",
                pod.workload(),
                container.name,
                container.exit.as_ref().map_or("", |exit| &exit.reason.text)
            ),
        };
        Some((key, Ending { container, cause }))
    });
    failing.map(|failing| draft(case, &failing)).collect()
}

pub(super) fn keeps_ending(case: &Case, container: &Container) -> bool {
    let backs_off = container
        .waiting
        .as_ref()
        .is_some_and(|waiting| waiting.reason == "CrashLoopBackOff");
    let Some(exit) = &container.exit else {
        return backs_off;
    };
    let is_lately = case
        .cluster
        .age(exit.finished)
        .is_some_and(|age| age < BETWEEN_CRASHES);
    let is_down = !container.ready && container.waiting.is_none() && exit.code != Some(0);
    let is_often = container.restarts >= 3
        || (container.restarts > 0 && exit.reason.text == "OOMKilled" && is_down);
    backs_off || (is_often && (is_down || (is_lately && exit.code != Some(0))))
}

fn cause<'c>(case: &Case<'c>, pod: &'c Pod, container: &'c Container) -> Cause<'c> {
    let exit = container.exit.as_ref();
    if let Some(exit) = exit.filter(|exit| exit.reason.text == "OOMKilled") {
        return Cause::Memory(&exit.reason);
    }
    let is_killed = exit.is_none_or(|exit| matches!(exit.code, Some(0 | 2 | 137 | 143)));
    let is_probe = |event: &Event| {
        text::holds_any(
            &event.message.text,
            &["Liveness probe failed", "Startup probe failed"],
        )
    };
    let mut logs = case.logs_of(&pod.id());
    logs.retain(|log| {
        log.source
            .container
            .as_ref()
            .is_none_or(|name| *name == container.name)
    });
    logs.sort_by_key(|log| {
        (
            log.source.run != Run::Previous,
            log.source.run == Run::Rotated,
        )
    });
    let crash = logs
        .iter()
        .find_map(|log| log.crash.as_ref())
        .map(|crash| &crash.message);
    match pods::event(case, pod, is_probe) {
        Some(probe) if is_killed && crash.is_none() => Cause::Probe(probe),
        _ => {
            let error = crash
                .or_else(|| logs.iter().find_map(|log| last_error(log)))
                .or(exit.and_then(|exit| exit.message.as_ref()));
            error.map_or(
                Cause::Unknown(logs.iter().find_map(|log| log.last_line.as_ref())),
                Cause::Error,
            )
        }
    }
}

/// The last error near its end that says more than that the program gives up.
fn last_error(log: &Log) -> Option<&SourcedText> {
    let end = log.last_line.as_ref()?.place.line;
    let errors = || {
        let errors = log
            .lines
            .iter()
            .rev()
            .filter(|line| !matches!(line.level, Level::Info | Level::Warning));
        errors
            .map(|line| &line.message)
            .filter(move |said| said.place.line + 100 > end)
    };
    let is_farewell = |said: &SourcedText| {
        text::holds_any(
            &said.text,
            &[
                "exiting",
                "shutting down",
                "giving up",
                "--help",
                "aborting",
            ],
        )
    };
    errors()
        .find(|said| !is_farewell(said))
        .or_else(|| errors().next())
}

fn draft(case: &Case, failing: &Failing<Ending>) -> Draft {
    let (Ending { container, cause }, pod) = (&failing.sign, failing.first());
    let code = container.exit.as_ref().and_then(|exit| exit.code);
    let ending = code
        .map(|code| format!(", last with exit code {code}"))
        .unwrap_or_default();
    let restarts = format!(
        "Container {} has restarted {}{ending}.",
        container.name,
        count(container.restarts as usize, "time")
    );
    let logs = format!(
        "oc -n {} logs {} -c {} --previous",
        shell(pod.meta.namespace()),
        shell(&pod.meta.name),
        shell(&container.name)
    );
    let worded = |failure: &str, sentence: &str| {
        failing.draft(&RULE, failure, &format!("{restarts} {sentence}"))
    };
    let draft = match *cause {
        Cause::Memory(reason) => {
            let limit = memory_limit(case, pod, container);
            let at = limit.as_ref().map_or("for memory".to_owned(), |limit| {
                format!("at its memory limit of {}", limit.text)
            });
            worded(
                &format!("killed {at} (OOMKilled)"),
                &format!("The kernel kills it {at}."),
            )
            .quotes([reason])
            .quotes(&limit)
            .step(format!(
                "Raise the limit, or find what takes the memory: `{}`",
                naming::command("edit", &failing.owners[0])
            ))
        }
        Cause::Probe(said) => worded(
            "its probe fails, so the kubelet kills it",
            &format!("The kubelet says: {}.", clip(&said.text, 300)),
        )
        .quotes([said])
        .step(format!(
            "Check the probe's port, path and delay: `{}`",
            failing.describe()
        )),
        Cause::Error(said) => {
            let failure = format!("crashes with {}", go_error::innermost(&said.text, 80));
            worded(
                &failure,
                &format!("Its last error is: {}.", clip(&said.text, 330)),
            )
            .certainty(Certainty::Likely)
            .keyed_by_error(&*said.text)
            .quotes([said])
            .clues([Clue::status(said.clone(), Source::Pod)])
            .step(
                said.text
                    .contains("exec format error")
                    .then(|| "Build the image for the architecture of the Node.".to_owned()),
            )
            .usually_depends_on(lost_parts(&said.text))
        }
        Cause::Unknown(_) if code == Some(0) => worded(
            "ends without an error, and is started again",
            "Its command finishes, and this kind of pod must keep running.",
        )
        .step("Give it a command that keeps running, or run it as a Job.".to_owned()),
        Cause::Unknown(last) => worded(
            "keeps crashing",
            &last.map_or("Its log is not in the input.".to_owned(), |last| {
                format!("Its last line is: {}.", clip(&last.text, 300))
            }),
        )
        .certainty(Certainty::Suspected)
        .quotes(last),
    };
    draft
        .places([&container.restarts_place])
        .step(format!("Read how it ends: `{logs}`"))
}

/// The parts of the platform whose failure would give an application this error.
fn lost_parts(error: &str) -> Vec<Target> {
    let is_lookup = text::holds_any(
        error,
        &["no such host", "lookup ", "name resolution", "UnknownHost"],
    );
    let is_silence = text::holds_any(
        error,
        &["i/o timeout", "no route to host", "network is unreachable"],
    );
    [(is_lookup, Part::Dns), (is_silence, Part::Network)]
        .into_iter()
        .filter(|(fits, _)| *fits)
        .map(|(_, part)| Target::Part(part))
        .collect()
}

fn memory_limit(case: &Case, pod: &Pod, container: &Container) -> Option<SourcedText> {
    let mut containers = pods::fields(case, pod)?.at("spec.containers").items();
    containers
        .find(|one| one.get("name").text() == container.name)?
        .at("resources.limits.memory")
        .sourced_text()
}

#[cfg(test)]
mod tests {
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
