//! Nodes and MachineConfigPools to their typed forms.

use model::{Address, Cluster, ConfigState, Fidelity, Meta, Node, Pool, document::Field};

use super::fields::conditions;

pub(super) fn add(cluster: &mut Cluster, meta: Meta, object: Field) {
    let (metadata, spec, status) = (
        object.get("metadata"),
        object.get("spec"),
        object.get("status"),
    );
    let annotations = metadata.get("annotations");
    let config = |name: &str| annotations.get(&format!("machineconfiguration.openshift.io/{name}"));
    let roles = metadata
        .get("labels")
        .entries()
        .filter_map(|(label, _)| label.strip_prefix("node-role.kubernetes.io/"));
    let mut roles: Vec<String> = roles.map(str::to_owned).collect();
    if roles.is_empty() {
        roles.extend(metadata.get("labels").get("kubernetes.io/role").string());
    }
    let is_master_taint = |taint: Field| {
        [
            "node-role.kubernetes.io/master",
            "node-role.kubernetes.io/control-plane",
        ]
        .contains(&taint.get("key").text())
    };
    let node = Node {
        roles,
        conditions: conditions(status.get("conditions")),
        heartbeat: status
            .get("conditions")
            .items()
            .filter_map(|one| one.get("lastHeartbeatTime").time())
            .max(),
        cordoned: spec.get("unschedulable").is_true(),
        cordoned_since: spec
            .get("taints")
            .items()
            .find(|taint| taint.get("key").text().ends_with("/unschedulable"))
            .and_then(|taint| taint.get("timeAdded").time()),
        master_taint: (spec.exists() && meta.fidelity > Fidelity::Row)
            .then(|| spec.get("taints").items().any(is_master_taint)),
        provider_id: spec.get("providerID").string(),
        addresses: addresses(status.get("addresses")),
        machine: annotations
            .get("machine.openshift.io/machine")
            .text()
            .split_once('/')
            .map(|(_, name)| name.to_owned())
            .or_else(|| annotations.get("cluster.x-k8s.io/machine").string()),
        kubelet_version: status.at("nodeInfo.kubeletVersion").string(),
        config: ConfigState {
            state: config("state").sourced_text(),
            reason: config("reason").sourced_text(),
            current: config("currentConfig").string(),
            desired: config("desiredConfig").string(),
        },
        meta,
    };
    // A dead Node's last heartbeat says nothing of the time now.
    if node.is_ready() {
        cluster.tick(node.heartbeat);
        // Only `oc describe node` prints the lease.
        cluster.tick(object.at("lease.renewTime").time());
    }
    cluster.nodes.insert(node);
}

pub(super) fn addresses(list: Field) -> Vec<Address> {
    let address = |item: Field| {
        let address = item.get("address").sourced_text()?;
        Some(Address {
            kind: item.get("type").string()?,
            address: address.text,
            place: address.place,
        })
    };
    list.items().filter_map(address).collect()
}

pub(super) fn pool(meta: Meta, object: Field) -> Pool {
    let (paused, status) = (object.at("spec.paused"), object.get("status"));
    Pool {
        meta,
        conditions: conditions(status.get("conditions")),
        paused: if paused.is_true() {
            paused.sourced_text()
        } else {
            None
        },
        machines: status.get("machineCount").number(),
        updated: status.get("updatedMachineCount").number(),
    }
}
