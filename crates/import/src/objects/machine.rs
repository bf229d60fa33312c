//! Machines and MachineSets to their typed forms.

use model::{Machine, MachineSet, Meta, Phase, SourcedText, document::Field, text};

use super::{
    fields::{conditions, explained},
    node::addresses,
};

pub(super) fn machine(meta: Meta, object: Field) -> Machine {
    let machine = in_common(ranked(meta, object), object);
    if is_of_cluster_api(object) {
        of_cluster_api(machine, object)
    } else {
        machine
    }
}

fn is_of_cluster_api(object: Field) -> bool {
    object
        .get("apiVersion")
        .text()
        .starts_with("cluster.x-k8s.io/")
}

/// A host may have a Machine of each API. The one that is only a mirror ranks as the older copy.
fn ranked(meta: Meta, object: Field) -> Meta {
    let is_mirror = if is_of_cluster_api(object) {
        object
            .at("metadata.annotations")
            .get("cluster.x-k8s.io/paused")
            .exists()
    } else {
        object.at("status.authoritativeAPI").text() == "ClusterAPI"
    };
    Meta {
        revision: if is_mirror { 0 } else { meta.revision },
        ..meta
    }
}

/// Cluster API v1beta2 has the failure's fields in `status.deprecated.v1beta1`.
fn cluster_api_failure(status: Field) -> Option<SourcedText> {
    [status, status.at("deprecated.v1beta1")]
        .iter()
        .find_map(|at| explained(at.get("failureReason"), at.get("failureMessage")))
}

fn of_cluster_api(mut machine: Machine, object: Field) -> Machine {
    let labels = object.at("metadata.labels");
    let is_master = [
        "cluster.x-k8s.io/control-plane",
        "node-role.kubernetes.io/master",
    ]
    .iter()
    .any(|label| labels.get(label).exists());
    // Its other conditions repeat these, or are False when all is well.
    let telling = [
        "InfrastructureReady",
        "BootstrapReady",
        "BootstrapConfigReady",
        "DrainingSucceeded",
    ];
    let is_only_waiting = |message: &str| {
        text::holds_any(
            message,
            &[
                "completed",
                "waiting",
                "status.ready is false",
                "provisioned is false",
            ],
        )
    };
    machine
        .conditions
        .0
        .retain(|one| telling.contains(&&*one.kind) && !is_only_waiting(&one.message));
    Machine {
        role: is_master.then(|| "master".to_owned()).or(machine.role),
        machine_set: machine
            .machine_set
            .or(labels.get("cluster.x-k8s.io/set-name").string()),
        provider_kind: object.at("spec.infrastructureRef.kind").string(),
        error: cluster_api_failure(object.get("status")),
        ..machine
    }
}

fn in_common(meta: Meta, object: Field) -> Machine {
    let (metadata, status) = (object.get("metadata"), object.get("status"));
    let label = |name: &str| {
        metadata
            .get("labels")
            .get(&format!("machine.openshift.io/cluster-api-{name}"))
            .string()
    };
    let provider = status.get("providerStatus");
    let mut all_conditions = conditions(status.get("conditions"));
    all_conditions
        .0
        .extend(conditions(provider.get("conditions")).0);
    let node_ref = status.at("nodeRef.name").string();
    let phase = match Phase::parse(status.get("phase").text()) {
        _ if meta.deleted.is_some() => Phase::Deleting,
        // Before 4.3 no Machine had a phase.
        Phase::Absent if node_ref.is_some() => Phase::Running,
        Phase::Absent if !meta.is_full() && !metadata.get("creationTimestamp").exists() => {
            Phase::Unknown
        }
        phase => phase,
    };
    let state_annotation = metadata
        .get("annotations")
        .get("machine.openshift.io/instance-state");
    let owner = metadata
        .get("ownerReferences")
        .items()
        .find(|owner| owner.get("kind").text() == "MachineSet");
    Machine {
        role: label("machine-role"),
        machine_set: owner
            .and_then(|owner| owner.get("name").string())
            .or_else(|| label("machineset")),
        phase,
        phase_place: status
            .get("phase")
            .sourced_text()
            .map_or_else(|| meta.place.clone(), |phase| phase.place),
        provider_id: object.at("spec.providerID").string(),
        provider_kind: object.at("spec.providerSpec.value.kind").string(),
        addresses: addresses(status.get("addresses")),
        node_ref,
        error: explained(status.get("errorReason"), status.get("errorMessage")),
        instance_state: provider
            .get("instanceState")
            .or(provider.get("vmState"))
            .or(state_annotation)
            .sourced_text(),
        conditions: all_conditions,
        meta,
    }
}

pub(super) fn machine_set(meta: Meta, object: Field) -> MachineSet {
    let (desired, status) = (object.at("spec.replicas"), object.get("status"));
    MachineSet {
        desired: desired.number(),
        desired_place: desired.place(),
        current: status
            .get("replicas")
            .number()
            .or(meta.is_full().then_some(0)),
        error: explained(status.get("errorReason"), status.get("errorMessage"))
            .or_else(|| cluster_api_failure(status)),
        meta: ranked(meta, object),
    }
}
