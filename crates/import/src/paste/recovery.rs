//! A paste may show a fault and then its end. What has passed is no sign of anything.

use model::{
    Cluster, Meta, SourcedText,
    text::{holds, holds_any},
};
use regex::regex;

use super::clean::Line;

/// Only this many of the newest lines are looked at for each kind of recovery.
const MOST_RECOVERIES: usize = 20;

/// A line that says all is well, and words of the complaints that it ends.
const RECOVERIES: &[(&str, &[&str])] = &[
    ("operation successful", &["evict", "drain"]),
    ("drain complete", &["evict", "drain"]),
    (" drained", &["evict", "drain"]),
    ("NodeReady", &["NotReady", "not ready", "CNI"]),
    ("GET result: OK", &["GET error", "GET result"]),
    ("Ignition finished successfully", &["ignition"]),
    (
        "for bootstrapping to complete...",
        &["Kubernetes API", ":6443"],
    ),
    (
        "TriggeredScaleUp",
        &["FailedScheduling", "nodes are available"],
    ),
    (
        "Successfully assigned",
        &["FailedScheduling", "nodes are available"],
    ),
    (
        "Successfully pulled image",
        &[
            "Failed to pull",
            "ErrImagePull",
            "ImagePullBackOff",
            "Back-off pulling",
        ],
    ),
    (
        "SuccessfulAttachVolume",
        &["FailedAttachVolume", "Multi-Attach"],
    ),
    (
        "ProvisioningSucceeded",
        &[
            "ProvisioningFailed",
            "failed to provision",
            "ExternalProvisioning",
        ],
    ),
    ("AddedInterface", &["FailedCreatePodSandBox"]),
    // The API lets the request through in spite of this webhook.
    ("failing open", &["failed calling webhook"]),
];

/// `commands` has the numbers of the lines with a command.
pub(crate) fn forget_what_passed(
    cluster: &mut Cluster,
    path: &str,
    lines: &[Line],
    commands: &[u32],
) {
    let command_of = |line: u32| commands.partition_point(|&command| command <= line);
    for output in lines.chunk_by(|a, b| command_of(a.number) == command_of(b.number)) {
        forget_before(cluster, path, output);
    }
}

/// The events below another command are of other objects, and stay.
fn forget_before(cluster: &mut Cluster, path: &str, lines: &[Line]) {
    for (recovery, ended) in RECOVERIES {
        let is_let_through = *recovery == "failing open";
        let is_recovery = |line: &&Line| {
            line.text.contains(recovery) && (is_let_through || !is_denial(&line.text))
        };
        for line in lines.iter().rev().filter(is_recovery).take(MOST_RECOVERIES) {
            // The same complaint may be logged once more, right after it was let through.
            let until = line.number + u32::from(is_let_through);
            let has_passed = |message: &SourcedText, reason: &str, object: &str| {
                &*message.place.path == path
                    && message.place.line <= until
                    && (holds_any(&message.text, ended)
                        || ended.iter().any(|word| holds(reason, word)))
                    && !is_about_another(&line.text, &message.text, object)
            };
            cluster.events.retain(|event| {
                event.message.place.line < lines[0].number
                    || !has_passed(&event.message, &event.reason, &event.name)
            });
            for log in cluster.logs.iter_mut().filter(|log| &*log.path == path) {
                log.lines.retain(|line| !has_passed(&line.message, "", ""));
                log.passed.retain(|line| !has_passed(&line.message, "", ""));
            }
        }
    }
}

/// Such as "could not be drained".
fn is_denial(line: &str) -> bool {
    holds_any(
        line,
        &[
            "not be ",
            "not been ",
            "not drained",
            "error:",
            "failed to",
            "unable to",
        ],
    )
}

/// Whether the two name different images, volumes or pods.
fn is_about_another(recovery: &str, complaint: &str, object: &str) -> bool {
    let quoted = |text| {
        Some(
            regex!(r#"(?:image|volume) \\*"([^"\\]+)"#)
                .captures(text)?
                .get(1)?
                .as_str(),
        )
    };
    let is_other_pod = regex!(r"assigned (?:[a-z0-9-]+/)?([a-z0-9.-]+) to")
        .captures(recovery)
        .is_some_and(|pod| !["", Meta::UNNAMED, &pod[1]].contains(&object));
    is_other_pod
        || quoted(recovery)
            .zip(quoted(complaint))
            .is_some_and(|(one, other)| one != other)
}
