//! One file for each view that is a [`Sheet`].

mod alerts;
mod api;
pub(super) mod certificates;
mod change;
mod changes;
mod etcd;
mod events;
mod files;
pub mod find;
mod hosts;
mod logs;
mod machine_configs;
pub(super) mod moment;
mod network;
mod node;
mod nodes;
mod object;
pub mod resources;
mod timeline;
mod update;
mod workloads;

use model::text::route::Route;
use report::sheet::Sheet;

use super::explorer::Explorer;

pub fn build(explorer: &Explorer, route: &Route) -> Sheet {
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
        "hosts" => hosts::sheet,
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
