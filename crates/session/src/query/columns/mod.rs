//! The columns that `oc get` shows for each kind.

mod cluster;
mod column;
mod network;
mod openshift;
pub mod phrases;
pub mod pods;
mod storage;
pub mod workloads;

pub use cluster::{csr_condition, node_roles};
pub use column::{Clock, Column, Datum, NONE, Shown, UNSET, number};
pub(crate) use column::{of_definition, of_row};
pub use openshift::without_definition;

use model::KindRef;

/// The bulky fields that no column of this kind reads.
pub fn unread_fields(kind: &KindRef) -> &'static [&'static str] {
    const OF_PODS: &[&str] = &[
        "managedFields",
        "annotations",
        "affinity",
        "args",
        "command",
        "env",
        "resources",
        "tolerations",
        "volumeMounts",
        "volumes",
    ];
    if kind.is(model::Kind::Pod) {
        OF_PODS
    } else {
        model::document::BULKY_FIELDS
    }
}

/// The columns that an API server has built in for this kind.
pub(super) fn of_server(kind: &KindRef) -> Option<Vec<Column>> {
    let tables = [
        pods::columns,
        workloads::columns,
        network::columns,
        storage::columns,
        cluster::columns,
        openshift::columns,
    ];
    tables
        .iter()
        .find_map(|columns| columns(&kind.name, &kind.group))
}
