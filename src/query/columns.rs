//! The columns that `oc get` shows for each kind, and whether an object looks unhealthy.

use crate::{
    document::{Field, jsonpath},
    model::Status,
    text::{
        redact::redact,
        time::{Time, age},
    },
};

/// One value of a table, without credentials.
#[derive(Clone, Default)]
pub(crate) struct Datum {
    pub text: String,
    /// What it sorts by before its text.
    pub order: Option<i64>,
}

impl Datum {
    pub(super) fn text(text: &str) -> Self {
        Self { text: redact(text).into_owned(), order: text.parse().ok() }
    }

    pub(crate) fn time(time: Option<Time>) -> Self {
        time.map_or_else(Self::default, |time| Self { text: time.tabular(), order: Some(time.0) })
    }
}

#[derive(Clone)]
pub(crate) enum Source {
    Path(String),
    Age(String),
    Computed(fn(Field) -> String),
}

pub(crate) type Column = (String, Source);

impl Source {
    pub(crate) fn datum(&self, object: Field, now: Option<Time>) -> Datum {
        match self {
            Self::Path(path) => Datum::text(&jsonpath::text(object, path)),
            Self::Computed(compute) => Datum::text(&compute(object)),
            Self::Age(path) => match (Time::parse(&jsonpath::text(object, path)), now) {
                (Some(time), Some(now)) => Datum { text: age(now.since(time)), order: Some(now.since(time)) },
                (time, _) => Datum::time(time),
            },
        }
    }
}

fn condition(kind: &str, field: &str) -> String {
    format!(".status.conditions[?(@.type==\"{kind}\")].{field}")
}

/// Those of a built-in kind, and of OpenShift's own for when their CRDs were not gathered.
pub(crate) fn of_kind(kind: &str, group: &str) -> Option<Vec<Column>> {
    let path = |name: &str, path: &str| (name.to_owned(), Source::Path(path.to_owned()));
    let computed = |name: &str, compute: fn(Field) -> String| (name.to_owned(), Source::Computed(compute));
    let status = |kind: &str| path(kind, &condition(kind, "status"));
    let since = |kind: &str| ("Since".to_owned(), Source::Age(condition(kind, "lastTransitionTime")));
    let label = |name: &str, key: &str| path(name, &format!(".metadata.labels['machine.openshift.io/{key}']"));
    let ready =
        || computed("Ready", |it| format!("{}/{}", number(it, "status.readyReplicas"), number(it, "spec.replicas")));
    let replicas = || {
        vec![
            path("Desired", ".spec.replicas"),
            path("Current", ".status.replicas"),
            path("Ready", ".status.readyReplicas"),
        ]
    };
    let data = || {
        computed("Data", |it| (it.get("data").entries().count() + it.get("binaryData").entries().count()).to_string())
    };
    Some(match (kind, group) {
        ("Pod", "core") => vec![
            computed("Ready", |it| {
                format!(
                    "{}/{}",
                    containers(it).filter(|one| one.get("ready").is_true()).count(),
                    it.at("spec.containers").items().count().max(containers(it).count())
                )
            }),
            computed("Status", pod_status),
            computed("Restarts", |it| {
                containers(it).map(|one| number(one, "restartCount")).fold(0, u64::saturating_add).to_string()
            }),
            path("IP", ".status.podIP"),
            path("Node", ".spec.nodeName"),
        ],
        ("Node", "core") => vec![
            computed("Status", |it| {
                format!(
                    "{}Ready{}",
                    if jsonpath::text(it, &condition("Ready", "status")) == "True" { "" } else { "Not" },
                    if it.at("spec.unschedulable").is_true() { ",SchedulingDisabled" } else { "" }
                )
            }),
            computed("Roles", |it| {
                it.at("metadata.labels")
                    .entries()
                    .filter_map(|(label, _)| label.strip_prefix("node-role.kubernetes.io/"))
                    .collect::<Vec<_>>()
                    .join(",")
            }),
            path("Version", ".status.nodeInfo.kubeletVersion"),
            path("Internal IP", ".status.addresses[?(@.type==\"InternalIP\")].address"),
        ],
        ("CertificateSigningRequest", _) => vec![
            path("Signer", ".spec.signerName"),
            path("Requestor", ".spec.username"),
            computed("Condition", csr_condition),
        ],
        ("Deployment", "apps") => {
            vec![ready(), path("Up to date", ".status.updatedReplicas"), path("Available", ".status.availableReplicas")]
        }
        ("StatefulSet", "apps") => vec![ready()],
        ("ReplicaSet", "apps") | ("ReplicationController", "core") | ("MachineSet", "machine.openshift.io") => {
            replicas()
        }
        ("DaemonSet", "apps") => [
            ("Desired", "desiredNumberScheduled"),
            ("Current", "currentNumberScheduled"),
            ("Ready", "numberReady"),
            ("Up to date", "updatedNumberScheduled"),
            ("Available", "numberAvailable"),
        ]
        .map(|(name, key)| path(name, &format!(".status.{key}")))
        .into(),
        ("Job", "batch") => vec![computed("Completions", |it| {
            format!("{}/{}", number(it, "status.succeeded"), number(it, "spec.completions").max(1))
        })],
        ("CronJob", "batch") => vec![
            path("Schedule", ".spec.schedule"),
            path("Suspend", ".spec.suspend"),
            ("Last schedule".to_owned(), Source::Age(".status.lastScheduleTime".to_owned())),
        ],
        ("Service", "core") => vec![
            path("Type", ".spec.type"),
            path("Cluster IP", ".spec.clusterIP"),
            path("External IP", ".status.loadBalancer.ingress[*].ip"),
            path("Ports", ".spec.ports[*].port"),
        ],
        ("Endpoints", "core") => vec![path("Endpoints", ".subsets[*].addresses[*].ip")],
        ("EndpointSlice", _) => vec![
            path("Address type", ".addressType"),
            path("Ports", ".ports[*].port"),
            path("Endpoints", ".endpoints[*].addresses"),
        ],
        ("ConfigMap", "core") => vec![data()],
        ("Secret", "core") => vec![path("Type", ".type"), data()],
        ("Namespace", "core") => vec![path("Status", ".status.phase")],
        ("PersistentVolumeClaim", "core") => vec![
            path("Status", ".status.phase"),
            path("Volume", ".spec.volumeName"),
            path("Capacity", ".status.capacity.storage"),
            path("Access modes", ".status.accessModes"),
            path("Storage class", ".spec.storageClassName"),
        ],
        ("PersistentVolume", "core") => vec![
            path("Capacity", ".spec.capacity.storage"),
            path("Access modes", ".spec.accessModes"),
            path("Reclaim policy", ".spec.persistentVolumeReclaimPolicy"),
            path("Status", ".status.phase"),
            path("Claim", ".spec.claimRef.name"),
            path("Storage class", ".spec.storageClassName"),
        ],
        ("StorageClass", _) => vec![
            path("Provisioner", ".provisioner"),
            path("Reclaim policy", ".reclaimPolicy"),
            path("Binding mode", ".volumeBindingMode"),
        ],
        ("VolumeAttachment", _) => vec![
            path("Attacher", ".spec.attacher"),
            path("PV", ".spec.source.persistentVolumeName"),
            path("Node", ".spec.nodeName"),
            path("Attached", ".status.attached"),
        ],
        ("PodDisruptionBudget", _) => vec![
            path("Min available", ".spec.minAvailable"),
            path("Max unavailable", ".spec.maxUnavailable"),
            path("Allowed disruptions", ".status.disruptionsAllowed"),
        ],
        ("Route", "route.openshift.io") => vec![
            path("Host", ".spec.host"),
            path("Service", ".spec.to.name"),
            path("Port", ".spec.port.targetPort"),
            path("Termination", ".spec.tls.termination"),
        ],
        ("Lease", _) => vec![path("Holder", ".spec.holderIdentity")],
        ("APIService", _) => vec![path("Service", ".spec.service.name"), status("Available")],
        ("MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration", _) => {
            vec![computed("Webhooks", |it| it.get("webhooks").items().count().to_string())]
        }
        ("ClusterRoleBinding" | "RoleBinding", _) => vec![path("Role", ".roleRef.name")],
        ("ClusterOperator", _) => vec![
            path("Version", ".status.versions[?(@.name==\"operator\")].version"),
            status("Available"),
            status("Progressing"),
            status("Degraded"),
            since("Available"),
        ],
        ("ClusterVersion", _) => vec![
            path("Version", ".status.history[0].version"),
            status("Available"),
            status("Progressing"),
            since("Progressing"),
            path("Status", &condition("Progressing", "message")),
        ],
        ("Machine", "machine.openshift.io") => vec![
            path("Phase", ".status.phase"),
            label("Type", "instance-type"),
            label("Region", "region"),
            label("Zone", "zone"),
            path("Node", ".status.nodeRef.name"),
        ],
        ("MachineConfigPool", _) => vec![
            path("Config", ".status.configuration.name"),
            status("Updated"),
            status("Updating"),
            status("Degraded"),
            path("Machines", ".status.machineCount"),
            path("Ready", ".status.readyMachineCount"),
        ],
        _ => return None,
    })
}

/// The columns of a CRD's stored version.
pub(crate) fn of_definition(definition: Field) -> Vec<Column> {
    let spec = definition.get("spec");
    let stored = spec.get("versions").items().find(|version| version.get("storage").is_true()).unwrap_or(spec);
    let column = |column: Field| {
        let path = column.get("jsonPath").or(column.get("JSONPath")).string()?;
        Some((
            column.get("name").string()?,
            if column.get("type").text() == "date" { Source::Age(path) } else { Source::Path(path) },
        ))
    };
    let columns = stored.get("additionalPrinterColumns").or(spec.get("additionalPrinterColumns")).items();
    columns.filter(|column| number(*column, "priority") == 0).filter_map(column).collect()
}

fn number(object: Field, path: &str) -> u64 {
    object.at(path).number().unwrap_or(0)
}

fn containers(pod: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    pod.at("status.containerStatuses").items()
}

fn pod_status(pod: Field) -> String {
    let reason = |one: Field| one.at("state.waiting.reason").or(one.at("state.terminated.reason")).string();
    let of_init = pod
        .at("status.initContainerStatuses")
        .items()
        .filter_map(reason)
        .find(|reason| reason != "Completed" && reason != "PodInitializing");
    let terminating = pod.at("metadata.deletionTimestamp").exists().then(|| "Terminating".to_owned());
    let own = || {
        pod.at("status.reason")
            .string()
            .or_else(|| containers(pod).find_map(reason))
            .or(pod.at("status.phase").string())
    };
    terminating.or(of_init.map(|reason| format!("Init:{reason}"))).or_else(own).unwrap_or_default()
}

fn csr_condition(csr: Field) -> String {
    let conditions = Some(jsonpath::text(csr, ".status.conditions[*].type")).filter(|all| !all.is_empty());
    conditions.unwrap_or_else(|| "Pending".to_owned())
        + if csr.at("status.certificate").exists() { ",Issued" } else { "" }
}

pub(crate) fn is_bad(condition: Field) -> bool {
    Status::parse(condition.get("status").text()).unwrap_or_default().is_bad_for(condition.get("type").text())
}

pub(crate) fn is_unhealthy(kind: &str, object: Field) -> bool {
    let status = object.get("status");
    match (kind, status.get("phase").text()) {
        ("Event", _) => object.get("type").text() == "Warning",
        ("CertificateSigningRequest", _) => !csr_condition(object).starts_with("Approved"),
        (_, "Succeeded") => false,
        (_, "Failed" | "Pending" | "Provisioning" | "Provisioned" | "Lost" | "Terminating" | "Deleting") => true,
        _ => {
            let has_replicas = matches!(kind, "Deployment" | "StatefulSet" | "ReplicaSet" | "MachineSet");
            (has_replicas && number(object, "spec.replicas") > number(status, "readyReplicas"))
                || number(status, "desiredNumberScheduled") > number(status, "numberReady")
                || status.get("conditions").items().any(is_bad)
        }
    }
}
