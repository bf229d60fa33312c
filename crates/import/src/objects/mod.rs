//! A parsed object to its typed form.

mod config;
mod csr;
pub mod cut;
pub mod documents;
pub mod event;
mod fields;
mod identity;
pub mod index;
pub mod intervals;
pub mod lists;
mod machine;
pub mod mentions;
mod node;
mod operator;
pub(crate) mod pasted;
mod pod;
pub mod x509;

pub use config::{install_config, install_config_of, is_read_config_map};

pub use fields::{Context, explained};

use fields::meta;
use model::{Cluster, ConfigMap, Kind, KindRef, Meta, ObjectRef, Resource, document::Field};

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

fn add_resource(cluster: &mut Cluster, kind: &str, meta: Meta, object: Field) {
    // OLM copies a ClusterServiceVersion into every namespace that it serves.
    if object.at("status.reason").text() == "Copied" {
        return;
    }
    let kind = object
        .get("kind")
        .string()
        .unwrap_or_else(|| kind.to_owned());
    let of_kind = KindRef::of_object(&kind, object.get("apiVersion").text());
    let id = ObjectRef::new(of_kind, meta.namespace(), &meta.name);
    cluster.resources.insert(Resource {
        meta,
        kind,
        failing: crate::digest::problems::failing(&id, object),
    });
}
