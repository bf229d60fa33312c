//! A paste may show a fault and then its end. What has passed is no sign of anything.

use super::clean::Line;
use crate::{
    model::{Cluster, SourcedText},
    text::{holds, holds_any},
};

/// A line that says all is well, and words of the complaints that it ends.
const RECOVERIES: &[(&str, &[&str])] = &[
    ("operation successful", &["evict", "drain"]),
    ("drain complete", &["evict", "drain"]),
    (" drained", &["evict", "drain"]),
    ("NodeReady", &["NotReady", "not ready", "CNI"]),
    ("GET result: OK", &["GET error", "GET result"]),
    ("Ignition finished successfully", &["ignition"]),
    ("for bootstrapping to complete...", &["Kubernetes API", ":6443"]),
    ("TriggeredScaleUp", &["FailedScheduling", "nodes are available"]),
    ("Successfully assigned", &["FailedScheduling", "nodes are available"]),
    ("Successfully pulled image", &["Failed to pull", "ErrImagePull", "ImagePullBackOff", "Back-off pulling"]),
    ("SuccessfulAttachVolume", &["FailedAttachVolume", "Multi-Attach"]),
    ("ProvisioningSucceeded", &["ProvisioningFailed", "failed to provision", "ExternalProvisioning"]),
    ("AddedInterface", &["FailedCreatePodSandBox"]),
    // The API lets the request through in spite of this webhook.
    ("failing open", &["failed calling webhook"]),
];

pub(crate) fn forget_what_passed(cluster: &mut Cluster, path: &str, lines: &[Line]) {
    for (recovery, ended) in RECOVERIES {
        let Some(last) = lines.iter().rfind(|line| line.text.contains(recovery)) else { continue };
        // The same complaint may be logged once more, right after it was let through.
        let until = last.number + u32::from(*recovery == "failing open");
        let has_passed = |said: &SourcedText, reason: &str| {
            &*said.place.path == path
                && said.place.line <= until
                && (holds_any(&said.text, ended) || ended.iter().any(|word| holds(reason, word)))
        };
        cluster.events.retain(|event| !has_passed(&event.message, &event.reason));
        cluster
            .logs
            .iter_mut()
            .filter(|log| &*log.path == path)
            .for_each(|log| log.lines.retain(|line| !has_passed(&line.said, "")));
    }
}
