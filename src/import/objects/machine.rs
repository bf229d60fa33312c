use super::{conditions, explained, node::addresses};
use crate::{
    document::Field,
    model::{Machine, MachineSet, Meta, Phase},
};

pub(crate) fn machine(meta: Meta, object: Field) -> Machine {
    let (metadata, status) = (object.get("metadata"), object.get("status"));
    let label = |name: &str| metadata.get("labels").get(&format!("machine.openshift.io/cluster-api-{name}")).string();
    let provider = status.get("providerStatus");
    let mut all_conditions = conditions(status.get("conditions"));
    all_conditions.0.extend(conditions(provider.get("conditions")).0);
    let node_ref = status.at("nodeRef.name").string();
    let phase = match Phase::parse(status.get("phase").text()) {
        _ if meta.deleted.is_some() => Phase::Deleting,
        // Before 4.3 no Machine had a phase.
        Phase::Absent if node_ref.is_some() => Phase::Running,
        Phase::Absent if !meta.is_full() && !metadata.get("creationTimestamp").exists() => Phase::Unknown,
        phase => phase,
    };
    let state_annotation = metadata.get("annotations").get("machine.openshift.io/instance-state");
    let owner = metadata.get("ownerReferences").items().find(|owner| owner.get("kind").text() == "MachineSet");
    Machine {
        role: label("machine-role"),
        machine_set: owner.and_then(|owner| owner.get("name").string()).or_else(|| label("machineset")),
        phase,
        phase_place: status.get("phase").said().map_or_else(|| meta.place.clone(), |phase| phase.place),
        provider_id: object.at("spec.providerID").string(),
        provider_kind: object.at("spec.providerSpec.value.kind").string(),
        addresses: addresses(status.get("addresses")),
        node_ref,
        error: explained(status.get("errorReason"), status.get("errorMessage")),
        instance_state: provider.get("instanceState").or(provider.get("vmState")).or(state_annotation).said(),
        conditions: all_conditions,
        meta,
    }
}

pub(crate) fn machine_set(meta: Meta, object: Field) -> MachineSet {
    let (desired, status) = (object.at("spec.replicas"), object.get("status"));
    MachineSet {
        desired: desired.number(),
        desired_place: desired.place(),
        current: status.get("replicas").number().or(meta.is_full().then_some(0)),
        error: explained(status.get("errorReason"), status.get("errorMessage")),
        meta,
    }
}
