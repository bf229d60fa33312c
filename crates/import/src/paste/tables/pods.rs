//! A pod's status from its row. The row sums up all containers, which become one without a name.

use regex::regex;

use super::rows::{Fields, Row};

/// Why a container has not run yet.
const BEFORE_THE_START: [&str; 9] = [
    "ContainerCreating",
    "CreateContainerConfigError",
    "CreateContainerError",
    "ErrImageNeverPull",
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
    "Pending",
    "PodInitializing",
];

pub(super) fn status(row: &Row) -> Option<Fields> {
    let (at, status) = (row.at, row.cell("STATUS"));
    let (ready, all) = row.cell("READY").split_once('/')?;
    if !status.starts_with(char::is_uppercase) {
        return None;
    }
    // Older clients print no time beside the restarts.
    let restarted = regex!(r"^([0-9]+)(?: \(([^ ]+) ago\))?").captures(row.cell("RESTARTS"))?;
    let (restarts, age) = (
        &restarted[1],
        restarted.get(2).map_or("", |age| age.as_str()),
    );
    let (is_init, reason) = match status.strip_prefix("Init:") {
        Some(progress) if progress.contains('/') => (true, "PodInitializing"),
        Some(reason) => (true, reason),
        None => (false, status),
    };
    let has_failed = matches!(reason, "Error" | "OOMKilled");
    let is_waiting = !has_failed
        && !matches!(
            reason,
            "Running" | "Completed" | "Pending" | "Terminating" | "Evicted"
        );
    let phase = match status {
        "Completed" => "Succeeded",
        "Evicted" | "ContainerStatusUnknown" => "Failed",
        "Error" if restarts == "0" => "Failed",
        _ if is_init || (restarts == "0" && BEFORE_THE_START.contains(&status)) => "Pending",
        _ => "Running",
    };
    let text_if = |holds: bool, text: &str| if holds { at.text(text) } else { None };
    let last_end = at.object([
        ("reason", text_if(has_failed, reason)),
        ("finishedAt", at.text(age)),
    ]);
    let container = at.object([
        (
            "ready",
            at.scalar(if ready == all { "true" } else { "false" }),
        ),
        ("restartCount", at.scalar(restarts)),
        ("state.waiting.reason", text_if(is_waiting, reason)),
        (
            if restarts == "0" {
                "state.terminated"
            } else {
                "lastState.terminated"
            },
            (has_failed || restarts != "0").then_some(last_end),
        ),
    ]);
    let is_unscheduled = status == "Pending" && row.text("NODE").is_none();
    let unscheduled = is_unscheduled.then(|| row.condition("PodScheduled", "False", Vec::new()));
    let statuses = if is_init {
        "status.initContainerStatuses"
    } else {
        "status.containerStatuses"
    };
    Some(vec![
        ("status.phase", at.text(phase)),
        ("status.reason", text_if(status == "Evicted", status)),
        ("status.conditions", at.list(unscheduled)),
        (statuses, at.list([container])),
    ])
}
