//! What makes pods: a Deployment, a DeploymentConfig, a StatefulSet, a DaemonSet or a Job.

use crate::join::relations;
use model::{
    ObjectRef,
    document::Field,
    store::{Reads, Store, Stored},
};

use super::of_applications;

const FIELDS: &[&str] = &[
    "metadata.ownerReferences.name",
    "metadata.deletionTimestamp",
    "spec.replicas",
    "spec.paused",
    "spec.template.metadata.labels",
    "spec.template.spec.containers.name",
    "spec.template.spec.containers.env.name",
    "spec.template.spec.containers.env.value",
    "spec.template.spec.containers.ports",
    "spec.template.spec.initContainers.ports",
    "spec.template.spec.containers.resources",
    "spec.template.spec.containers.securityContext",
    "spec.template.spec.containers.livenessProbe",
    "spec.template.spec.containers.readinessProbe",
    "spec.template.spec.containers.startupProbe",
    "spec.template.spec.initContainers.name",
    "spec.template.spec.nodeSelector",
    "spec.template.spec.tolerations",
    "spec.template.spec.volumes.persistentVolumeClaim",
    "status.conditions",
    "status.replicas",
    "status.readyReplicas",
    "status.desiredNumberScheduled",
    "status.currentNumberScheduled",
    "status.numberReady",
    "status.active",
    "status.succeeded",
    "status.failed",
];

pub(super) const READS: &[Reads] = &[
    ("Deployment", FIELDS),
    ("DeploymentConfig.apps.openshift.io", FIELDS),
    ("StatefulSet", FIELDS),
    ("DaemonSet", FIELDS),
    ("Job.batch", FIELDS),
];

pub struct Workload<'s> {
    pub stored: Stored<'s>,
    pub id: ObjectRef,
    pub fields: Field<'s>,
    /// Of its pods.
    pub labels: Vec<String>,
    pub wanted: u32,
    pub existing: u32,
    pub ready: u32,
}

pub(super) fn all(store: &Store) -> impl Iterator<Item = Workload<'_>> {
    let objects = READS
        .iter()
        .flat_map(|(kind, _)| of_applications(store, kind));
    objects
        .filter(|(_, fields)| !fields.at("metadata.deletionTimestamp").exists())
        .map(|(stored, fields)| Workload::new(stored, fields))
}

impl<'s> Workload<'s> {
    fn new(stored: Stored<'s>, fields: Field<'s>) -> Self {
        let (id, status) = (stored.id(), fields.get("status"));
        let count = |key: &str| status.get(key).number::<u32>().unwrap_or(0);
        let is_true = |kind: &str| {
            status
                .condition(kind)
                .is_some_and(|condition| condition.get("status").is_true())
        };
        let (wanted, existing, ready) = match &*id.kind.name {
            "DaemonSet" => (
                count("desiredNumberScheduled"),
                count("currentNumberScheduled"),
                count("numberReady"),
            ),
            "Job" => {
                let is_idle = ["Complete", "Failed", "Suspended"].into_iter().any(is_true);
                (u32::from(!is_idle), count("active"), count("active").min(1))
            }
            _ => (
                fields.at("spec.replicas").number().unwrap_or(1),
                count("replicas"),
                count("readyReplicas"),
            ),
        };
        Self {
            stored,
            id,
            fields,
            labels: relations::labels(fields.at("spec.template.metadata.labels")),
            wanted,
            existing,
            ready,
        }
    }

    /// Its condition of this type, if that has this status.
    pub fn when(&self, kind: &str, status: &str) -> Option<Field<'s>> {
        self.fields
            .get("status")
            .condition(kind)
            .filter(|condition| condition.get("status").text() == status)
    }

    pub(crate) fn is_job(&self) -> bool {
        &*self.id.kind.name == "Job"
    }

    pub fn ports(&self) -> impl Iterator<Item = Field<'s>> {
        let spec = self.fields.at("spec.template.spec");
        // A sidecar is an init container that keeps running.
        spec.get("containers")
            .items()
            .chain(spec.get("initContainers").items())
            .flat_map(|container| container.get("ports").items())
    }
}
