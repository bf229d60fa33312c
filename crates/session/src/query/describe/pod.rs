//! The description of a Pod, and of the template of one.

use model::{Order, document::Field};

use super::{
    context::Context,
    pod_parts, volumes,
    writer::{Writer, pairs},
};
use crate::query::columns::{NONE, number, phrases};

pub(super) fn pod(writer: &mut Writer, pod: Field, context: &Context) {
    let (spec, status) = (pod.get("spec"), pod.get("status"));
    writer.name(pod);
    writer.stated("Priority", spec.get("priority"));
    writer.stated("Priority Class Name", spec.get("priorityClassName"));
    writer.stated("Runtime Class Name", spec.get("runtimeClassName"));
    writer.stated("Service Account", spec.get("serviceAccountName"));
    writer.list(
        "Node",
        spec.get("nodeName")
            .string()
            .map(|node| format!("{node}/{}", status.get("hostIP").text())),
    );
    writer.dated("Start Time", status.get("startTime"));
    writer.labels(pod);
    writer.annotations(pod);
    let (deleted, phase) = (
        pod.at("metadata.deletionTimestamp"),
        status.get("phase").text(),
    );
    if deleted.exists() && !matches!(phase, "Succeeded" | "Failed") {
        writer.field(
            "Status",
            format!(
                "Terminating (lasts {})",
                context.objects.clock().age(deleted)
            ),
        );
        writer.field(
            "Termination Grace Period",
            format!("{}s", number(pod, "metadata.deletionGracePeriodSeconds")),
        );
    } else {
        writer.field("Status", phase);
    }
    writer.stated("Reason", status.get("reason"));
    writer.stated("Message", status.get("message"));
    writer.stated(
        "SeccompProfile",
        spec.at("securityContext.seccompProfile.type"),
    );
    writer.field("IP", status.get("podIP").text());
    writer.each("IPs", status.get("podIPs").items(), |writer, address| {
        writer.stated("IP", address.get("ip"))
    });
    writer.controlled_by(pod);
    writer.stated("NominatedNodeName", status.get("nominatedNodeName"));
    pod_parts::containers(writer, pod);
    let state = |kind: &str| {
        format!(
            "{kind}\t{}",
            pod.get("status")
                .condition(kind)
                .map_or(NONE, |condition| condition.get("status").text())
        )
    };
    for (label, list, key) in [
        (
            "Readiness Gates",
            spec.get("readinessGates"),
            "conditionType",
        ),
        ("Conditions", status.get("conditions"), "type"),
    ] {
        let lines: Vec<String> = list.items().map(|one| state(one.get(key).text())).collect();
        if !lines.is_empty() {
            writer.each(
                label,
                ["Type\tStatus".to_owned()].into_iter().chain(lines),
                |writer, line| writer.line(&line),
            );
        }
    }
    volumes::all(writer, spec);
    writer.stated("QoS Class", status.get("qosClass"));
    placement(writer, spec);
}

/// Writes the pod template in a workload's `spec`.
pub(super) fn template(writer: &mut Writer, spec: Field) {
    let (template, spec) = (spec.get("template"), spec.at("template.spec"));
    writer.under("Pod Template", |writer| {
        writer.labels(template);
        if template.at("metadata.annotations").exists() {
            writer.annotations(template);
        }
        writer.stated("Service Account", spec.get("serviceAccountName"));
        pod_parts::containers(writer, template);
        volumes::all(writer, spec);
        writer.stated("Priority Class Name", spec.get("priorityClassName"));
        placement(writer, spec);
    });
}

fn placement(writer: &mut Writer, spec: Field) {
    writer.list("Node-Selectors", pairs(spec.get("nodeSelector")));
    let mut tolerations: Vec<Field> = spec.get("tolerations").items().collect();
    tolerations.order_by_key(|toleration| toleration.get("key").text());
    writer.list("Tolerations", tolerations.into_iter().map(toleration));
    let spread = |one: Field| {
        let [key, action, skew] =
            ["topologyKey", "whenUnsatisfiable", "maxSkew"].map(|key| one.get(key).text());
        format!(
            "{key}:{action} when max skew {skew} is exceeded for selector {}",
            phrases::selector(one.get("labelSelector"))
        )
    };
    if spec.get("topologySpreadConstraints").exists() {
        writer.list(
            "Topology Spread Constraints",
            spec.get("topologySpreadConstraints").items().map(spread),
        );
    }
}

/// `key=value:Effect`, which is how a taint is written too.
pub(super) fn taint(taint: Field) -> String {
    let after = |mark: &str, key: &str| {
        taint
            .get(key)
            .string()
            .map(|text| format!("{mark}{text}"))
            .unwrap_or_default()
    };
    after("", "key") + &after("=", "value") + &after(":", "effect")
}

fn toleration(toleration: Field) -> String {
    let is_for_any =
        toleration.get("operator").text() == "Exists" && !toleration.get("value").exists();
    let length = toleration
        .get("tolerationSeconds")
        .string()
        .map(|seconds| format!(" for {seconds}s"))
        .unwrap_or_default();
    format!(
        "{}{}{length}",
        taint(toleration),
        if is_for_any { " op=Exists" } else { "" }
    )
    .trim_start()
    .to_owned()
}
