//! One file for each view that is a [`Sheet`].

mod alerts;
mod certificates;
mod etcd;
mod files;
mod find;
mod logs;
mod machine_configs;
mod moment;
mod object;
mod resources;

use std::io::Read;

use serde_json::Value;

use super::{Explorer, Library, sheet::Sheet};
use crate::{archive::limits, text::route::Route};

pub(crate) fn build(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = match route.get("view") {
        "alerts" => alerts::sheet,
        "certificates" => certificates::sheet,
        "etcd" => etcd::sheet,
        "events" => resources::events,
        "files" => files::sheet,
        "find" => find::sheet,
        "logs" => logs::sheet,
        "machineconfigs" => machine_configs::sheet,
        "moment" => moment::sheet,
        "object" => object::sheet,
        _ => resources::sheet,
    };
    sheet(explorer, route)
}

/// The first JSON file whose path has one of these endings, with its path.
fn json_file<'l>(library: &'l Library, endings: &[&str]) -> Option<(&'l str, Value)> {
    let mut files = library
        .paths()
        .filter(|(_, path)| endings.iter().any(|ending| path.ends_with(ending)) && !path.contains("insights-data/"));
    files.find_map(|(file, path)| {
        let mut bytes = Vec::new();
        library.read(&[file], &mut |_, content| drop(content.take(limits::DOCUMENT as u64).read_to_end(&mut bytes)));
        Some((path, serde_json::from_slice(&bytes).ok()?))
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
