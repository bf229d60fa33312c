//! Finds out which object a piece of YAML, JSON or `oc describe` output belongs to.

use std::collections::BTreeSet;

use crate::objects::{self, Context};
use model::{
    Cluster, Fidelity, Kind, Meta, Object, Pod,
    document::{Data, Field, Span, Value},
    text,
};

use super::command::Command;

/// How many pods of a table are searched for the one that a piece belongs to.
const PODS_SEARCHED: usize = 1000;

/// Puts a piece cut from inside an object back at its place in one. `after_list` has the keys that follow a list.
pub(super) fn completed<'a>(value: Value<'a>, after_list: Value<'a>) -> Value<'a> {
    let has = |value: &Value, key: &str| matches!(&value.data, Data::Map(entries) if entries.iter().any(|(name, _)| name == key));
    let map = |entries| Value {
        data: Data::Map(entries),
        span: Span::Lines(0, 0),
    };
    let items = if let Data::List(items) = &value.data {
        &items[..]
    } else {
        std::slice::from_ref(&value)
    };
    let list = if items
        .iter()
        .any(|item| has(item, "type") && has(item, "status") && !has(item, "metadata"))
    {
        Some("conditions")
    } else {
        items
            .iter()
            .any(|item| has(item, "lastState") || has(item, "restartCount"))
            .then_some("containerStatuses")
    };
    let of_status = [
        "conditions",
        "phase",
        "providerStatus",
        "errorMessage",
        "containerStatuses",
    ];
    if let Some(list) = list {
        let mut status = if let Data::Map(entries) = after_list.data {
            entries
        } else {
            Vec::new()
        };
        status.push((list.into(), value));
        map(vec![("status".into(), map(status))])
    } else if of_status.iter().any(|key| has(&value, key)) {
        map(vec![("status".into(), value)])
    } else {
        value
    }
}

/// Adds `object` to `cluster`, and returns the kind, namespace and name that it was given.
pub(super) fn add(
    cluster: &mut Cluster,
    object: Field,
    command: &Command,
    whole_text: &str,
) -> Option<(Kind, String, String)> {
    if object.get("baseDomain").exists()
        && let Some(config) = objects::install_config_of(object)
    {
        cluster.install_config = Some(config);
        return None;
    }
    let stated = object.get("kind").text();
    let has_conditions = object.at("status.conditions").exists();
    let kind = match Kind::of_object(stated, object.get("apiVersion").text()) {
        None if stated.is_empty() && object.get("status").exists() => {
            command.kind.or_else(|| kind_by_shape(object))
        }
        known => known,
    };
    let kind = kind.or((has_conditions || object.at("status.message").exists())
        .then_some(Kind::Resource("Object")))?;
    let own_name = object.at("metadata.name").string();
    let name = own_name
        .or(command.name.clone())
        .or_else(|| name_among_known(cluster, kind, whole_text));
    let name = name.unwrap_or_else(|| {
        if kind == Kind::Version {
            "version"
        } else {
            Meta::UNNAMED
        }
        .to_owned()
    });
    let is_whole =
        !stated.is_empty() && object.get("spec").exists() && object.get("status").exists();
    let fidelity = if is_whole {
        Fidelity::Full
    } else {
        Fidelity::Partial
    };
    let mut namespace = object
        .at("metadata.namespace")
        .string()
        .or(command.namespace.clone());
    let row = (kind == Kind::Pod)
        .then(|| row_of_pod(cluster, &name, namespace.as_deref()))
        .flatten();
    namespace = namespace.or_else(|| row.as_ref()?.meta.namespace.clone());
    objects::add(
        cluster,
        kind,
        object,
        Context {
            name: Some(&name),
            namespace: namespace.as_deref(),
            fidelity,
        },
    );
    if let Some(row) = row
        && let Some(pod) = cluster
            .pods
            .get_mut(&row.key())
            .filter(|pod| !pod.meta.is_full())
    {
        fill_from_row(pod, row);
    }
    Some((kind, namespace.unwrap_or_default(), name))
}

fn row_of_pod(cluster: &Cluster, name: &str, namespace: Option<&str>) -> Option<Pod> {
    let is_it = |pod: &&Pod| {
        pod.meta.name == name && namespace.is_none_or(|own| own == pod.meta.namespace())
    };
    cluster
        .pods
        .iter()
        .take(PODS_SEARCHED)
        .find(is_it)
        .filter(|pod| pod.meta.fidelity == Fidelity::Row)
        .cloned()
}

/// A part of a description replaces the pod's row, which may have shown what the part lacks.
fn fill_from_row(pod: &mut Pod, row: Pod) {
    pod.node = pod.node.take().or(row.node);
    if pod.phase.text.is_empty() {
        pod.phase = row.phase;
    }
    let Some(summed) = row.containers.into_iter().next() else {
        return;
    };
    match &mut pod.containers[..] {
        [] => pod.containers.push(summed),
        [only] => {
            if only.restarts == 0 {
                (only.restarts, only.restarts_place) = (summed.restarts, summed.restarts_place);
            }
            only.waiting = only.waiting.take().or(summed.waiting);
            match (&mut only.exit, summed.exit) {
                (Some(exit), Some(shown)) => exit.finished.ago = shown.finished.ago,
                (exit, shown) => *exit = exit.take().or(shown),
            }
        }
        _ => {}
    }
}

fn ill_pods(cluster: &Cluster) -> impl Iterator<Item = &Pod> {
    let is_ill =
        |pod: &&Pod| !pod.is_finished() && pod.containers.iter().any(|container| !container.ready);
    cluster.pods.iter().take(PODS_SEARCHED).filter(is_ill)
}

/// The pod that a table shows as failing, if it shows just one.
pub(crate) fn only_ill_pod(cluster: &Cluster) -> Option<&Pod> {
    let mut ill = ill_pods(cluster);
    match (ill.next(), ill.next()) {
        (Some(pod), None) => Some(pod),
        _ => None,
    }
}

fn kind_by_shape(object: Field) -> Option<Kind> {
    let status = object.get("status");
    let has = |kinds: &[&str]| {
        status
            .get("conditions")
            .items()
            .any(|one| kinds.contains(&one.get("type").text()))
    };
    let has_machine_phase = ["Provisioning", "Provisioned"].contains(&status.get("phase").text());
    let has_heartbeat = status
        .get("conditions")
        .items()
        .any(|one| one.get("lastHeartbeatTime").exists());
    if status.get("providerStatus").exists()
        || status.get("errorReason").exists()
        || has_machine_phase
        || has(&["InstanceExists", "MachineCreation", "MachineCreated"])
    {
        Some(Kind::Machine)
    } else if has(&["NodeDegraded", "RenderDegraded", "Updating"]) {
        Some(Kind::Pool)
    } else if has(&["ReleaseAccepted", "RetrievedUpdates", "Failing"]) {
        Some(Kind::Version)
    } else if has(&["MemoryPressure", "DiskPressure"]) || has_heartbeat {
        Some(Kind::Node)
    } else if status.get("containerStatuses").exists() || has(&["PodScheduled"]) {
        Some(Kind::Pod)
    } else if status.get("relatedObjects").exists() || has(&["Upgradeable"]) {
        Some(Kind::Operator)
    } else if has(&["ResolutionFailed", "CatalogSourcesUnhealthy"]) {
        Some(Kind::Resource("Subscription"))
    } else {
        None
    }
}

/// A nameless piece that follows a table belongs to the row that it names, or else to the first that looks ill.
fn name_among_known(cluster: &Cluster, kind: Kind, whole_text: &str) -> Option<String> {
    let ill: Vec<&str> = match kind {
        Kind::Machine => cluster
            .machines
            .iter()
            .filter(|one| !one.is_linked())
            .map(|one| &*one.meta.name)
            .collect(),
        Kind::Node => cluster
            .nodes
            .iter()
            .filter(|one| !one.is_ready())
            .map(|one| &*one.meta.name)
            .collect(),
        Kind::Operator => cluster
            .operators
            .iter()
            .filter(|one| one.failures().next().is_some())
            .map(|one| &*one.meta.name)
            .collect(),
        Kind::Pool => cluster
            .pools
            .iter()
            .filter(|one| one.is_degraded())
            .map(|one| &*one.meta.name)
            .collect(),
        Kind::Pod => ill_pods(cluster).map(|one| &*one.meta.name).collect(),
        _ => Vec::new(),
    };
    let is_one_workload = || {
        ill_pods(cluster)
            .map(Pod::workload)
            .collect::<BTreeSet<_>>()
            .len()
            == 1
    };
    let may_guess = match kind {
        Kind::Operator => ill.len() == 1,
        Kind::Pod => is_one_workload(),
        _ => true,
    };
    let guess = if may_guess { ill.first() } else { None };
    ill.iter()
        .find(|name| text::mentions(whole_text, name))
        .or(guess)
        .map(|name| (*name).to_owned())
}
