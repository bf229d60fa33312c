//! An object as it is compared: decoded, and without what changes all the time.

use import::objects::x509;
use model::{KindRef, document::Field};
use serde_json::{Map, Value};

use crate::query::machine_config::{self, Part};

const RESTLESS_KINDS: [&str; 6] = [
    "Event",
    "Lease",
    "APIRequestCount",
    "PackageManifest",
    "PodNetworkConnectivityCheck",
    "ControllerRevision",
];

/// The fields that change all the time. They are left out at any depth.
const VOLATILE_FIELDS: [&str; 10] = [
    "resourceVersion",
    "managedFields",
    "selfLink",
    "observedGeneration",
    "lastGeneration",
    "lastHeartbeatTime",
    "lastProbeTime",
    "lastUpdateTime",
    "renewTime",
    "lastScaleTime",
];

/// The annotations that change all the time, by the ends of their keys.
const VOLATILE_ANNOTATIONS: [&str; 3] = [
    "/last-applied-configuration",
    "/leader",
    "/last-change-trigger-time",
];

pub(super) fn always_changes(kind: &KindRef) -> bool {
    RESTLESS_KINDS.contains(&&*kind.name)
}

pub(super) fn is_machine_config(kind: &KindRef) -> bool {
    &*kind.name == "MachineConfig"
}

pub(super) fn tree(kind: &KindRef, object: Field) -> Value {
    let mut tree = object.to_json();
    remove(&mut tree, "", &["kind", "apiVersion"]);
    remove(&mut tree, "/metadata", &["generation"]);
    if let Some(annotations) = tree
        .pointer_mut("/metadata/annotations")
        .and_then(Value::as_object_mut)
    {
        annotations.retain(|key, _| !VOLATILE_ANNOTATIONS.iter().any(|end| key.ends_with(end)));
    }
    match &*kind.name {
        "Node" => remove(&mut tree, "/status", &["images"]),
        "CronJob" => remove(
            &mut tree,
            "/status",
            &["lastScheduleTime", "lastSuccessfulTime", "active"],
        ),
        "HorizontalPodAutoscaler" => remove(&mut tree, "/status", &["currentMetrics"]),
        "ConfigMap" => decode_config_map(&mut tree),
        "MachineConfig" if tree.is_object() => {
            let text = |part: Part| {
                part.attributes
                    .iter()
                    .map(|line| format!("{line}\n"))
                    .collect::<String>()
                    + &part.text
            };
            tree["spec"] = machine_config::parts(object.get("spec"))
                .into_iter()
                .map(|(name, part)| (name, text(part)))
                .collect();
        }
        _ => {}
    }
    drop_empty_fields(&mut tree);
    tree
}

pub(super) fn remove(tree: &mut Value, holder: &str, keys: &[&str]) {
    if let Some(fields) = tree.pointer_mut(holder).and_then(Value::as_object_mut) {
        fields.retain(|key, _| !keys.contains(&&**key));
    }
}

/// One tool writes an empty field that another leaves out.
fn drop_empty_fields(tree: &mut Value) {
    match tree {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        Value::Object(fields) => fields.retain(|key, value| {
            // The keys under `data` are the user's own, so none of them is left out.
            if key != "data" {
                drop_empty_fields(value);
            }
            let is_empty_holder = ["annotations", "labels", "status"].contains(&&**key)
                && value.as_object().is_some_and(Map::is_empty);
            !value.is_null() && !is_empty_holder && !VOLATILE_FIELDS.contains(&&**key)
        }),
        _ => {}
    }
}

fn decode_config_map(tree: &mut Value) {
    let mut each = |holder: &str, decode: fn(&str) -> Option<Value>| {
        let values = tree
            .get_mut(holder)
            .and_then(Value::as_object_mut)
            .into_iter()
            .flat_map(Map::values_mut);
        values.for_each(|value| *value = value.as_str().and_then(decode).unwrap_or(value.take()));
    };
    // Operators write their operands' configuration as one line of JSON.
    each("data", |text| {
        serde_json::from_str(text).ok().filter(Value::is_object)
    });
    each("binaryData", |encoded| {
        Some(machine_config::as_text(x509::base64(encoded)?).into())
    });
}
