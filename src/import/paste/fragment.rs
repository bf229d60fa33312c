//! Finds out which object a piece of YAML, JSON or `oc describe` output belongs to.

use super::command::Command;
use crate::{
    document::{Data, Field, Span, Value},
    import::objects::{self, Context},
    model::{Cluster, Fidelity, Kind, Meta},
    text,
};

/// Puts a piece cut from inside an object back at its place in one.
pub(crate) fn completed(value: Value<'_>) -> Value<'_> {
    let has = |value: &Value, key: &str| matches!(&value.data, Data::Map(entries) if entries.iter().any(|(name, _)| name == key));
    let under =
        |key: &'static str, value| Value { data: Data::Map(vec![(key.into(), value)]), span: Span::Lines(0, 0) };
    let first = if let Data::List(items) = &value.data { items.first().unwrap_or(&value) } else { &value };
    if has(first, "type") && has(first, "status") && !has(first, "metadata") {
        under("status", under("conditions", value))
    } else if ["conditions", "phase", "providerStatus", "errorMessage", "containerStatuses"]
        .iter()
        .any(|key| has(&value, key))
    {
        under("status", value)
    } else {
        value
    }
}

/// Adds `object` to `cluster`, and returns the kind and name that it was given.
pub(crate) fn add(cluster: &mut Cluster, object: Field, command: &Command, whole_text: &str) -> Option<(Kind, String)> {
    if let Some(config) = objects::install_config_of(object).filter(|_| object.get("baseDomain").exists()) {
        cluster.install_config = Some(config);
        return None;
    }
    let stated = object.get("kind").text();
    let has_conditions = object.at("status.conditions").exists();
    let kind = match Kind::of_object(stated, object.get("apiVersion").text()) {
        None if stated.is_empty() => {
            command.kind.filter(|_| object.get("status").exists()).or_else(|| kind_by_shape(object))
        }
        known => known,
    };
    let kind = kind.or((has_conditions || object.at("status.message").exists()).then_some(Kind::Resource("Object")))?;
    let own_name = object.at("metadata.name").string();
    let name = own_name.or(command.name.clone()).or_else(|| name_among_known(cluster, kind, whole_text));
    let name = name.unwrap_or_else(|| if kind == Kind::Version { "version" } else { Meta::UNNAMED }.to_owned());
    let is_whole = !stated.is_empty() && object.get("spec").exists() && object.get("status").exists();
    let fidelity = if is_whole { Fidelity::Full } else { Fidelity::Partial };
    objects::add(
        cluster,
        kind,
        object,
        Context { name: Some(&name), namespace: command.namespace.as_deref(), fidelity },
    );
    Some((kind, name))
}

fn kind_by_shape(object: Field) -> Option<Kind> {
    let status = object.get("status");
    let has = |kinds: &[&str]| status.get("conditions").items().any(|one| kinds.contains(&one.get("type").text()));
    let has_machine_phase = ["Provisioning", "Provisioned"].contains(&status.get("phase").text());
    Some(match () {
        () if status.get("providerStatus").exists()
            || has_machine_phase
            || has(&["InstanceExists", "MachineCreation", "MachineCreated"]) =>
        {
            Kind::Machine
        }
        () if status.get("errorReason").exists() => Kind::Machine,
        () if has(&["NodeDegraded", "RenderDegraded", "Updating"]) => Kind::Pool,
        () if has(&["ReleaseAccepted", "RetrievedUpdates", "Failing"]) => Kind::Version,
        () if has(&["MemoryPressure", "DiskPressure"])
            || status.get("conditions").items().any(|one| one.get("lastHeartbeatTime").exists()) =>
        {
            Kind::Node
        }
        () if status.get("containerStatuses").exists() || has(&["PodScheduled"]) => Kind::Pod,
        () if status.get("relatedObjects").exists() || has(&["Upgradeable"]) => Kind::Operator,
        () => return None,
    })
}

/// A nameless piece that follows a table belongs to the row that it names, or else to the first that looks ill.
fn name_among_known(cluster: &Cluster, kind: Kind, whole_text: &str) -> Option<String> {
    let ill: Vec<&str> = match kind {
        Kind::Machine => cluster.machines.iter().filter(|one| !one.is_linked()).map(|one| &*one.meta.name).collect(),
        Kind::Node => cluster.nodes.iter().filter(|one| !one.is_ready()).map(|one| &*one.meta.name).collect(),
        Kind::Operator => {
            cluster.operators.iter().filter(|one| one.failures().next().is_some()).map(|one| &*one.meta.name).collect()
        }
        Kind::Pool => cluster.pools.iter().filter(|one| one.is_degraded()).map(|one| &*one.meta.name).collect(),
        _ => Vec::new(),
    };
    let may_guess = kind != Kind::Operator || ill.len() == 1;
    ill.iter()
        .find(|name| text::mentions(whole_text, name))
        .or(ill.first().filter(|_| may_guess))
        .map(|name| (*name).to_owned())
}
