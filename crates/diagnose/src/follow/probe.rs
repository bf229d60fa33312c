//! Holds a failing probe against the container that it probes.

use model::{Container, Event, document::Field, failure::Mode};
use report::Certainty;

use super::pod::{FailingPod, Reason};
use crate::join::pods;

/// Few servers listen sooner than this many seconds after their start.
const SHORTEST_START: i64 = 15;

const LONGEST_FAILING_RUN: i64 = 600;

pub(super) fn replay(failing: &FailingPod, status: &Container, event: &Event) -> Option<Reason> {
    let error = &event.message.text;
    let kind = ["Liveness", "Readiness", "Startup"]
        .into_iter()
        .find(|kind| error.contains(&format!("{kind} probe")))?
        .to_ascii_lowercase();
    let spec = failing.spec;
    let container = spec.and_then(|spec| pods::container_in(spec, &status.name));
    let probe = container
        .map(|container| container.get(&format!("{kind}Probe")))
        .filter(|probe| probe.exists());
    let whose = format!("The {kind} probe of {}", failing.who);
    let fix = |what: &str| vec![format!("{what}: `{}`", failing.edit)];
    let mode = Mode::of(error).unwrap_or(Mode::Failed);
    let mismatch = Reason {
        places: probe.iter().map(|probe| probe.place()).collect(),
        grace: Some(0),
        ..Reason::default()
    };

    // A probe that does not fit its container never passes, so no run lasts.
    let last_run = status
        .exit
        .as_ref()
        .and_then(|exit| Some(exit.finished.at?.since(exit.started?)));
    let has_passed_before = last_run.is_some_and(|run| run > LONGEST_FAILING_RUN);
    if let (Some(spec), Some(container), Some(probe)) = (spec, container, probe)
        && mode.is_lost_call()
        && !has_passed_before
        && let Some((asked, served)) = wrong_port(spec, container, probe)
    {
        return Some(Reason {
            title: format!("{whose} asks port {asked}, and it serves {served}"),
            table: vec![
                vec!["Probe's port".to_owned(), "Container's ports".to_owned()],
                vec![asked.to_owned(), served],
            ],
            certainty: if mode == Mode::Refused {
                Certainty::Established
            } else {
                Certainty::Likely
            },
            steps: fix("Point the probe at the port that the container serves"),
            ..mismatch
        });
    }
    if mode == Mode::WrongProtocol {
        let (spoken, other) = if error.contains("malformed HTTP") {
            ("HTTP", "another protocol, such as gRPC")
        } else if error.contains("to HTTPS") {
            ("HTTPS", "plain HTTP")
        } else {
            ("another protocol", "its own")
        };
        return Some(Reason {
            title: format!("{whose} speaks {spoken} to a port with {other}"),
            steps: fix("Give the probe the protocol of that port"),
            ..mismatch
        });
    }
    if let Some(code) = regex::regex!(r"statuscode: (40[0-5])").captures(error) {
        let path = probe
            .and_then(|probe| probe.at("httpGet.path").string())
            .unwrap_or("its path".to_owned());
        return Some(Reason {
            title: format!("{whose} gets {} for {path}", &code[1]),
            steps: fix("Give the probe a path that the container serves to anyone"),
            ..mismatch
        });
    }
    if kind == "liveness"
        && !has_passed_before
        && mode.is_lost_call()
        && let (Some(container), Some(probe)) = (container, probe)
        && let Some(allowed) = time_to_start(container, probe)
    {
        return Some(Reason {
            title: format!("{whose} kills it {allowed} s after its start, before it is up"),
            detail: "Its delay, period and failure threshold leave the container no time to start."
                .to_owned(),
            certainty: Certainty::Likely,
            steps: fix("Add a startupProbe, or raise initialDelaySeconds and failureThreshold"),
            ..mismatch
        });
    }
    None
}

fn port_of(probe: Field<'_>) -> &str {
    ["httpGet", "tcpSocket", "grpc"]
        .into_iter()
        .map(|kind| probe.get(kind).get("port"))
        .find(|port| port.exists())
        .map_or("", Field::text)
}

/// The probe's port and those of its container, if no container of the pod declares it and no other probe uses it.
fn wrong_port<'c>(
    spec: Field<'c>,
    container: Field<'c>,
    probe: Field<'c>,
) -> Option<(&'c str, String)> {
    let asked = port_of(probe);
    let mut declared = spec
        .get("containers")
        .items()
        .flat_map(|one| one.get("ports").items());
    let is_declared = declared
        .any(|port| port.get("containerPort").text() == asked || port.get("name").text() == asked);
    let uses = ["livenessProbe", "readinessProbe", "startupProbe"]
        .into_iter()
        .filter(|kind| port_of(container.get(kind)) == asked)
        .count();
    // Istio points every probe at its own agent.
    let is_rewritten = probe.at("httpGet.path").text().starts_with("/app-health/");
    let served: Vec<&str> = container
        .get("ports")
        .items()
        .map(|port| port.get("containerPort").text())
        .collect();
    (!asked.is_empty() && !is_declared && uses == 1 && !is_rewritten && !served.is_empty())
        .then(|| (asked, served.join(", ")))
}

/// How many seconds the probe lets the container take, if that is too few.
fn time_to_start(container: Field, probe: Field) -> Option<i64> {
    let number = |key: &str, default: i64| probe.get(key).number().unwrap_or(default);
    let allowed = number("initialDelaySeconds", 0)
        .saturating_add(number("periodSeconds", 10).saturating_mul(number("failureThreshold", 3)));
    (allowed <= SHORTEST_START && !container.get("startupProbe").exists()).then_some(allowed)
}
