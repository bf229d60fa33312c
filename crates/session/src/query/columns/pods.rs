//! The columns of Pods and Events.

use import::objects::event::EventFields;
use model::document::Field;

use super::column::{Clock, Column, NONE, age, computed, number, path, timed};

pub(super) fn columns(kind: &str, group: &str) -> Option<Vec<Column>> {
    Some(match (kind, group) {
        ("Pod", "core") => vec![
            computed("Ready", ready),
            computed("Status", pod_status),
            timed("Restarts", restarts),
            age(),
            path("IP", ".status.podIP").or(NONE).on_the_page(),
            path("Node", ".spec.nodeName").or(NONE).on_the_page(),
            path("Nominated Node", ".status.nominatedNodeName")
                .or(NONE)
                .wide(),
            computed("Readiness Gates", readiness_gates).or(NONE).wide(),
        ],
        ("Event", "core") => vec![
            timed("Last Seen", |event, clock| clock.age(last_seen(event))),
            path("Type", ".type"),
            path("Reason", ".reason"),
            computed("Object", |event| {
                let about = EventFields::of(event).involved;
                format!(
                    "{}/{}",
                    about.get("kind").text().to_lowercase(),
                    about.get("name").text()
                )
                .trim_end_matches('/')
                .to_owned()
            }),
            computed("Subobject", |event| {
                EventFields::of(event)
                    .involved
                    .get("fieldPath")
                    .text()
                    .to_owned()
            })
            .wide(),
            computed("Source", |event| {
                let host = event
                    .at("source.host")
                    .string()
                    .or(event.get("reportingInstance").string());
                [reporter(event)]
                    .into_iter()
                    .chain(host)
                    .collect::<Vec<_>>()
                    .join(", ")
            })
            .wide(),
            computed("Message", |event| {
                EventFields::of(event).message.text().trim().to_owned()
            }),
            timed("First Seen", |event, clock| {
                clock.age(EventFields::of(event).first)
            })
            .wide(),
            computed("Count", |event| {
                EventFields::of(event)
                    .count
                    .number()
                    .unwrap_or(1_u64)
                    .to_string()
            })
            .wide(),
            path("Name", ".metadata.name").wide(),
        ],
        _ => return None,
    })
}

pub fn last_seen(event: Field<'_>) -> Field<'_> {
    let EventFields { first, last, .. } = EventFields::of(event);
    last.or(first)
}

pub fn reporter(event: Field) -> String {
    [
        "source.component",
        "reportingComponent",
        "reportingController",
    ]
    .iter()
    .find_map(|path| event.at(path).string())
    .unwrap_or_default()
}

fn is_sidecar(pod: Field, status: Field) -> bool {
    let is_it = |container: Field| container.get("name").text() == status.get("name").text();
    pod.at("spec.initContainers")
        .items()
        .any(|container| is_it(container) && container.get("restartPolicy").text() == "Always")
}

/// The first init container that the pod waits for, and how many came before it.
fn pending_init_container(pod: Field<'_>) -> Option<(usize, Field<'_>)> {
    let is_done = |status: Field| {
        status.at("state.terminated.exitCode").text() == "0"
            || (status.get("started").is_true() && is_sidecar(pod, status))
    };
    pod.at("status.initContainerStatuses")
        .items()
        .enumerate()
        .find(|(_, status)| !is_done(*status))
}

fn is_true(pod: Field, condition: &str) -> bool {
    pod.get("status")
        .condition(condition)
        .is_some_and(|condition| condition.get("status").is_true())
}

fn is_initialised(pod: Field) -> bool {
    pending_init_container(pod).is_none() || is_true(pod, "Initialized")
}

/// The statuses of the containers that run for as long as the pod does.
fn long_running(pod: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    let sidecars = pod
        .at("status.initContainerStatuses")
        .items()
        .filter(move |status| is_sidecar(pod, *status));
    sidecars.chain(pod.at("status.containerStatuses").items())
}

fn ready(pod: Field) -> String {
    let sidecars = pod
        .at("spec.initContainers")
        .items()
        .filter(|one| one.get("restartPolicy").text() == "Always");
    let total = (pod.at("spec.containers").items().count() + sidecars.count())
        .max(long_running(pod).count());
    let is_ready = |status: &Field| {
        status.get("ready").is_true()
            && !status.at("state.waiting").exists()
            && !status.at("state.terminated").exists()
    };
    format!("{}/{total}", long_running(pod).filter(is_ready).count())
}

fn restarts(pod: Field, clock: Clock) -> String {
    let statuses: Vec<Field> = if is_initialised(pod) {
        long_running(pod).collect()
    } else {
        pod.at("status.initContainerStatuses").items().collect()
    };
    let count = statuses
        .iter()
        .map(|status| number(*status, "restartCount"))
        .fold(0, u64::saturating_add);
    let ends = statuses
        .iter()
        .map(|status| status.at("lastState.terminated.finishedAt"));
    match ends
        .filter(|end| end.time().is_some())
        .max_by_key(|end| end.time())
    {
        Some(end) if count > 0 => format!("{count} ({} ago)", clock.age(end)),
        _ => count.to_string(),
    }
}

/// Why a container does not run.
fn stopped_by(status: Field) -> Option<String> {
    let ended = status.at("state.terminated");
    let by_number = || match number(ended, "signal") {
        0 => format!("ExitCode:{}", ended.get("exitCode").text()),
        signal => format!("Signal:{signal}"),
    };
    status
        .at("state.waiting.reason")
        .or(ended.get("reason"))
        .string()
        .or_else(|| ended.exists().then(by_number))
}

fn pod_status(pod: Field) -> String {
    let (phase, reason) = (
        pod.at("status.phase").text(),
        pod.at("status.reason").string(),
    );
    if pod.at("metadata.deletionTimestamp").exists() && !matches!(phase, "Succeeded" | "Failed") {
        return if reason.as_deref() == Some("NodeLost") {
            "Unknown"
        } else {
            "Terminating"
        }
        .to_owned();
    }
    let of_init = pending_init_container(pod).map(|(done, status)| {
        let progress = || format!("{done}/{}", pod.at("spec.initContainers").items().count());
        format!(
            "Init:{}",
            stopped_by(status)
                .filter(|reason| reason != "PodInitializing")
                .unwrap_or_else(progress)
        )
    });
    let containers = || pod.at("status.containerStatuses").items();
    let of_containers = if is_initialised(pod) {
        containers().find_map(stopped_by)
    } else {
        None
    };
    let is_gated = pod
        .get("status")
        .condition("PodScheduled")
        .is_some_and(|one| one.get("reason").text() == "SchedulingGated");
    let status = of_containers
        .or(of_init)
        .or(is_gated.then(|| "SchedulingGated".to_owned()))
        .or(reason);
    let has_running = containers()
        .any(|status| status.get("ready").is_true() && status.at("state.running").exists());
    match status.as_deref().unwrap_or(phase) {
        "Completed" if has_running && is_true(pod, "Ready") => "Running",
        "Completed" if has_running => "NotReady",
        status => status,
    }
    .to_owned()
}

fn readiness_gates(pod: Field) -> String {
    let gates: Vec<bool> = pod
        .at("spec.readinessGates")
        .items()
        .map(|gate| is_true(pod, gate.get("conditionType").text()))
        .collect();
    if gates.is_empty() {
        String::new()
    } else {
        format!(
            "{}/{}",
            gates.iter().filter(|is_open| **is_open).count(),
            gates.len()
        )
    }
}
