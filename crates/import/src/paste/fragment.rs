//! Finds out which object a piece of YAML, JSON or `oc describe` output belongs to.

use std::collections::BTreeSet;

use crate::objects::{self, pasted::UNKNOWN_KIND};
use model::{
    Cluster, Fidelity, Kind, KindRef, Meta, ObjectRef, Pod,
    document::{Data, Field, Span, Value},
    text,
};

use super::{command::Command, kinds, sink::Sink, tree};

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

/// Adds `object`, and returns the identity that it was given. No object is fuller than `most`.
pub(super) fn add(
    sink: &mut Sink,
    object: Field,
    most: Fidelity,
    command: &Command,
    whole_text: &str,
) -> Option<ObjectRef> {
    if object.get("baseDomain").exists()
        && let Some(config) = objects::install_config_of(object)
    {
        sink.cluster.install_config = Some(config);
        return None;
    }
    let kind = kind_of(object, command)?;
    let typed = Kind::of_word(&kind.name, None).filter(|typed| kind.is(*typed));
    let name = object
        .at("metadata.name")
        .string()
        .or(command.name.clone())
        .or_else(|| name_among_known(sink.cluster, typed?, whole_text));
    let unnamed = if kind.is(Kind::Version) {
        "version"
    } else {
        Meta::UNNAMED
    };
    let name = name.as_deref().unwrap_or(unnamed);
    let is_whole = ["kind", "metadata.creationTimestamp"]
        .iter()
        .all(|path| object.at(path).exists())
        && object.get("spec").exists()
        && object.get("status").exists();
    let fidelity = if is_whole {
        most
    } else {
        most.min(Fidelity::Partial)
    };
    let namespace = match object.at("metadata.namespace").text() {
        "" if !kinds::is_cluster_wide(&kind) => command.namespace.as_deref().unwrap_or_default(),
        own => own,
    };
    let identity = [
        ("apiVersion", &*kinds::api_version(&kind)),
        ("kind", &kind.name),
        ("metadata.name", name),
        ("metadata.namespace", namespace),
    ];
    sink.add(
        &kind,
        tree::completed(object, &identity).root(),
        fidelity,
        None,
    );
    Some(ObjectRef::new(kind, namespace, name))
}

fn kind_of(object: Field, command: &Command) -> Option<KindRef> {
    let (has_name, has_status) = (
        object.at("metadata.name").exists(),
        object.get("status").exists(),
    );
    let has_complaint =
        object.at("status.conditions").exists() || object.at("status.message").exists();
    let stated = match (object.get("kind").text(), object.get("apiVersion").text()) {
        ("", _) => None,
        (name, "") => kinds::of_word(name),
        (name, version) => Some(KindRef::of_object(name, version)),
    };
    match stated {
        // A reference to an object states a kind too, and so does the API's refusal of a request.
        Some(kind) => {
            let is_typed = Kind::of_object(&kind.name, object.get("apiVersion").text()).is_some();
            (has_name || has_complaint || is_typed).then_some(kind)
        }
        None if has_status || has_name => command
            .kind
            .clone()
            .or_else(|| kind_by_shape(object).map(KindRef::from))
            .or(has_complaint.then(|| UNKNOWN_KIND.into())),
        None => None,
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
