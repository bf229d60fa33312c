//! One file for each view that is a [`Sheet`].

mod alerts;
mod api;
pub(super) mod certificates;
mod change;
mod changes;
mod etcd;
mod events;
mod files;
pub(crate) mod find;
#[cfg(feature = "cli")]
mod hosts;
mod logs;
mod machine_configs;
pub(super) mod moment;
mod network;
mod node;
mod nodes;
mod object;
pub(crate) mod resources;
#[cfg(feature = "cli")]
mod timeline;
mod update;
mod workloads;

use super::{Explorer, Route, sheet::Sheet};

pub(crate) fn build(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = match route.get("view") {
        "alerts" => alerts::sheet,
        "certificates" => certificates::sheet,
        "api" => api::sheet,
        "change" => change::sheet,
        "changes" => changes::sheet,
        "network" => network::sheet,
        "node" => node::sheet,
        "nodes" => nodes::sheet,
        "etcd" => etcd::sheet,
        "events" => resources::events,
        "files" => files::sheet,
        "find" => find::sheet,
        "logs" => logs::sheet,
        // The page draws these two from the same rows of the report.
        #[cfg(feature = "cli")]
        "hosts" => hosts::sheet,
        #[cfg(feature = "cli")]
        "timeline" => timeline::sheet,
        "machineconfigs" => machine_configs::sheet,
        "moment" => moment::sheet,
        "update" => update::sheet,
        "workloads" => workloads::sheet,
        "object" => object::sheet,
        _ => resources::sheet,
    };
    sheet(explorer, route)
}
