//! A parsed object to its typed form.

mod config;
mod csr;
pub mod cut;
pub mod documents;
pub mod event;
pub mod index;
pub mod intervals;
pub mod lists;
mod machine;
pub mod mentions;
mod node;
mod operator;
mod pod;
pub mod x509;

pub use config::{install_config, install_config_of, is_read_config_map};

use model::{
    Cluster, Condition, Conditions, ConfigMap, Fidelity, Kind, Meta, Resource, SourcedText, Status,
    document::Field,
};

/// What is known of an object from outside it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub name: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub fidelity: Fidelity,
}

/// Adds `object` to `cluster`. Returns false if it has no name.
pub fn add(cluster: &mut Cluster, kind: Kind, object: Field, context: Context) -> bool {
    if kind == Kind::Event {
        event::add(cluster, object, context);
        return true;
    }
    let Some(meta) = meta(object, context) else {
        return false;
    };
    match kind {
        Kind::Node => node::add(cluster, meta, object),
        Kind::Pool => cluster.pools.insert(node::pool(meta, object)),
        Kind::Machine => cluster.machines.insert(machine::machine(meta, object)),
        Kind::MachineSet => cluster
            .machine_sets
            .insert(machine::machine_set(meta, object)),
        Kind::Csr => cluster.csrs.insert(csr::csr(meta, object)),
        Kind::Operator => cluster.operators.insert(operator::operator(meta, object)),
        Kind::Version => operator::add_version(cluster, meta, object),
        Kind::Infrastructure => cluster
            .infrastructures
            .insert(config::infrastructure(meta, object)),
        Kind::Pod => cluster.add_pod(pod::pod(meta, object)),
        Kind::ConfigMap => config::add_config_map(cluster, meta, object),
        Kind::Secret => cluster.secrets.insert(ConfigMap {
            meta,
            ..ConfigMap::default()
        }),
        Kind::Lease => config::add_lease(cluster, meta, object),
        Kind::Resource(name) => add_resource(cluster, name, meta, object),
        Kind::Event => {}
    }
    true
}

fn meta(object: Field, context: Context) -> Option<Meta> {
    // Insights writes CSRs with Go's field names.
    let metadata = object.get("metadata").or(object.get("ObjectMeta"));
    let name = metadata.get("name");
    Some(Meta {
        name: name.string().or(context.name.map(str::to_owned))?,
        namespace: metadata
            .get("namespace")
            .string()
            .or(context.namespace.map(str::to_owned)),
        created: metadata.get("creationTimestamp").time().into(),
        deleted: metadata.get("deletionTimestamp").time(),
        revision: metadata.get("resourceVersion").number().unwrap_or(0),
        fidelity: if metadata.get("creationTimestamp").exists() {
            context.fidelity
        } else {
            context.fidelity.min(Fidelity::Partial)
        },
        place: name.place(),
    })
}

fn conditions(list: Field) -> Conditions {
    let condition = |item: Field| {
        let (kind, message) = (item.get("type"), item.get("message"));
        Some(Condition {
            kind: kind.string()?,
            status: Status::parse(item.get("status").text()).unwrap_or_default(),
            reason: item.get("reason").text().to_owned(),
            message: message.text().trim().to_owned(),
            since: item.get("lastTransitionTime").time().into(),
            place: if message.text().is_empty() {
                kind
            } else {
                message
            }
            .place(),
        })
    };
    Conditions(list.items().filter_map(condition).collect())
}

/// `Reason: message`, at the message's place.
pub fn explained(reason: Field, message: Field) -> Option<SourcedText> {
    match (reason.sourced_text(), message.sourced_text()) {
        (Some(reason), Some(message)) => Some(SourcedText {
            text: format!("{}: {}", reason.text, message.text),
            ..message
        }),
        (reason, message) => message.or(reason),
    }
}

fn add_resource(cluster: &mut Cluster, kind: &str, meta: Meta, object: Field) {
    let status = object.get("status");
    // OLM copies a ClusterServiceVersion into every namespace that it serves.
    if status.get("reason").text() == "Copied" {
        return;
    }
    cluster.resources.insert(Resource {
        meta,
        kind: object
            .get("kind")
            .string()
            .unwrap_or_else(|| kind.to_owned()),
        conditions: conditions(status.get("conditions")),
        phase: status.get("phase").or(status.get("state")).sourced_text(),
        message: explained(
            status.get("reason").or(status.get("errorType")),
            status.get("message").or(status.get("errorMessage")),
        ),
    });
}
