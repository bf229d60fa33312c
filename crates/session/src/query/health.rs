//! Whether an object looks unhealthy.

use model::{Status, document::Field};

use super::columns::{csr_condition, number};

pub(super) fn is_bad(condition: Field) -> bool {
    Status::parse(condition.get("status").text())
        .unwrap_or_default()
        .is_bad_for(condition.get("type").text())
}

pub(crate) fn is_unhealthy(kind: &str, object: Field) -> bool {
    let status = object.get("status");
    match (kind, status.get("phase").text()) {
        ("Event", _) => object.get("type").text() == "Warning",
        ("CertificateSigningRequest", _) => !csr_condition(object).starts_with("Approved"),
        (_, "Succeeded") => false,
        (
            _,
            "Failed" | "Pending" | "Provisioning" | "Provisioned" | "Lost" | "Terminating"
            | "Deleting",
        ) => true,
        _ => {
            let has_replicas = matches!(
                kind,
                "Deployment" | "StatefulSet" | "ReplicaSet" | "MachineSet"
            );
            (has_replicas && number(object, "spec.replicas") > number(status, "readyReplicas"))
                || number(status, "desiredNumberScheduled") > number(status, "numberReady")
                || status.get("conditions").items().any(is_bad)
        }
    }
}
