//! The columns of volumes, claims and what provides them.

use super::{
    column::{Column, NONE, UNSET, age, computed, path},
    phrases,
};

pub(super) fn columns(kind: &str, group: &str) -> Option<Vec<Column>> {
    let attributes = || path("VolumeAttributesClass", ".spec.volumeAttributesClassName").or(UNSET);
    let mode = || path("VolumeMode", ".spec.volumeMode").or(UNSET).wide();
    Some(match (kind, group) {
        ("PersistentVolumeClaim", "core") => vec![
            computed("Status", phrases::phase),
            path("Volume", ".spec.volumeName"),
            path("Capacity", ".status.capacity.storage"),
            computed("Access Modes", |it| {
                phrases::access_modes(it.at("status.accessModes"))
            }),
            computed("StorageClass", phrases::storage_class),
            attributes(),
            age(),
            mode(),
        ],
        ("PersistentVolume", "core") => vec![
            path("Capacity", ".spec.capacity.storage"),
            computed("Access Modes", |it| {
                phrases::access_modes(it.at("spec.accessModes"))
            }),
            path("Reclaim Policy", ".spec.persistentVolumeReclaimPolicy"),
            computed("Status", phrases::phase),
            computed("Claim", phrases::claim),
            computed("StorageClass", phrases::storage_class),
            attributes(),
            path("Reason", ".status.reason"),
            age(),
            mode(),
        ],
        ("StorageClass", "storage.k8s.io") => vec![
            path("Provisioner", ".provisioner"),
            path("ReclaimPolicy", ".reclaimPolicy").or("Delete"),
            path("VolumeBindingMode", ".volumeBindingMode").or("Immediate"),
            path("AllowVolumeExpansion", ".allowVolumeExpansion").or("false"),
            age(),
        ],
        ("VolumeAttachment", "storage.k8s.io") => vec![
            path("Attacher", ".spec.attacher"),
            path("PV", ".spec.source.persistentVolumeName"),
            path("Node", ".spec.nodeName"),
            path("Attached", ".status.attached").or("false"),
            age(),
        ],
        ("CSIDriver", "storage.k8s.io") => vec![
            path("AttachRequired", ".spec.attachRequired").or("true"),
            path("PodInfoOnMount", ".spec.podInfoOnMount").or("false"),
            path("StorageCapacity", ".spec.storageCapacity").or("false"),
            path("TokenRequests", ".spec.tokenRequests[*].audience").or(UNSET),
            path("RequiresRepublish", ".spec.requiresRepublish").or("false"),
            path("Modes", ".spec.volumeLifecycleModes").or(NONE),
            age(),
        ],
        ("CSINode", "storage.k8s.io") => {
            vec![
                computed("Drivers", |it| {
                    it.at("spec.drivers").items().count().to_string()
                }),
                age(),
            ]
        }
        _ => return None,
    })
}
