//! Where a pod's volume or a PersistentVolume comes from.

use model::{document::Field, text::words::capitalised};

use super::{
    any,
    writer::{Writer, pairs},
};
use crate::query::columns::{UNSET, phrases::or};

/// A type of volume: its key, how `oc` explains it, and for each field a label, a path and the text for its absence.
type Source = (&'static str, &'static str, &'static [[&'static str; 3]]);

const READ_ONLY: [&str; 3] = ["ReadOnly", "readOnly", "false"];
const OPTIONAL: [&str; 3] = ["Optional", "optional", "false"];

const SOURCES: &[Source] = &[
    (
        "configMap",
        "ConfigMap (a volume populated by a ConfigMap)",
        &[["Name", "name", ""], OPTIONAL],
    ),
    (
        "secret",
        "Secret (a volume populated by a Secret)",
        &[["SecretName", "secretName", ""], OPTIONAL],
    ),
    (
        "emptyDir",
        "EmptyDir (a temporary directory that shares a pod's lifetime)",
        &[["Medium", "medium", ""], ["SizeLimit", "sizeLimit", UNSET]],
    ),
    (
        "hostPath",
        "HostPath (bare host directory volume)",
        &[["Path", "path", ""], ["HostPathType", "type", ""]],
    ),
    (
        "persistentVolumeClaim",
        "PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)",
        &[["ClaimName", "claimName", ""], READ_ONLY],
    ),
    (
        "nfs",
        "NFS (an NFS mount that lasts the lifetime of a pod)",
        &[["Server", "server", ""], ["Path", "path", ""], READ_ONLY],
    ),
    (
        "local",
        "LocalVolume (a persistent volume backed by local storage on a node)",
        &[["Path", "path", ""]],
    ),
    (
        "csi",
        "CSI (a Container Storage Interface (CSI) volume source)",
        &[
            ["Driver", "driver", ""],
            ["FSType", "fsType", ""],
            READ_ONLY,
        ],
    ),
    (
        "projected",
        "Projected (a volume that contains injected data from multiple sources)",
        &[],
    ),
    (
        "downwardAPI",
        "DownwardAPI (a volume populated by information about the pod)",
        &[],
    ),
];

pub(super) fn all(writer: &mut Writer, spec: Field) {
    writer.each("Volumes", spec.get("volumes").items(), |writer, volume| {
        writer.under(volume.get("name").text(), |writer| source(writer, volume))
    });
}

/// `holder` has the source under the name of its type, beside other fields.
pub(super) fn source(writer: &mut Writer, holder: Field) {
    let Some(&(key, kind, fields)) = SOURCES.iter().find(|(key, ..)| holder.get(key).exists())
    else {
        let is_source = |(key, value): &(&str, Field)| {
            value.is_map() && !["capacity", "claimRef", "nodeAffinity"].contains(key)
        };
        for (key, source) in holder.entries().filter(is_source) {
            writer.field("Type", capitalised(key));
            any::entries(writer, source);
        }
        return;
    };
    let source = holder.get(key);
    writer.field("Type", kind);
    fields.iter().for_each(|[label, path, absent]| {
        writer.field(label, or(source.get(path).text().to_owned(), absent))
    });
    match key {
        "projected" => source
            .get("sources")
            .items()
            .for_each(|part| projected(writer, part)),
        "downwardAPI" => writer.each("Items", source.get("items").items(), |writer, item| {
            let from = item
                .at("fieldRef.fieldPath")
                .or(item.at("resourceFieldRef.resource"));
            writer.line(&format!("{} -> {}", from.text(), item.get("path").text()));
        }),
        "csi" => {
            writer.stated("VolumeHandle", source.get("volumeHandle"));
            writer.list("VolumeAttributes", pairs(source.get("volumeAttributes")));
        }
        _ => {}
    }
}

fn projected(writer: &mut Writer, part: Field) {
    for (label, key) in [("SecretName", "secret"), ("ConfigMapName", "configMap")]
        .into_iter()
        .filter(|(_, key)| part.get(key).exists())
    {
        writer.field(label, part.get(key).get("name").text());
        writer.field("Optional", part.get(key).get("optional").is_true());
    }
    if part.get("downwardAPI").exists() {
        writer.field("DownwardAPI", true);
    }
    writer.stated(
        "TokenExpirationSeconds",
        part.at("serviceAccountToken.expirationSeconds"),
    );
}
