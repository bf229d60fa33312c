//! The fields of an object that the cells of its row show.

use model::{KindRef, Status, document::COLUMNS};
use regex::regex;

use super::{cells::Cells, openshift, pods};
use crate::paste::tree::{At, Tree};

/// Each value with its path.
pub(super) type Fields = Vec<(&'static str, Option<Tree>)>;

type Reader = fn(At, &str) -> Option<Tree>;

/// The columns that show one field each: the kinds, the heading, the field, and how its cell is read.
#[rustfmt::skip]
const PLAIN: &[(&[&str], &str, &str, Reader)] = &[
    (&["Pod"], "IP", "status.podIP", At::text),
    (&["Pod", "VolumeAttachment"], "NODE", "spec.nodeName", At::text),
    (&["Node"], "VERSION", "status.nodeInfo.kubeletVersion", At::text),
    (&["Node"], "OS-IMAGE", "status.nodeInfo.osImage", At::text),
    (&["Node"], "KERNEL-VERSION", "status.nodeInfo.kernelVersion", At::text),
    (&["Node"], "CONTAINER-RUNTIME", "status.nodeInfo.containerRuntimeVersion", At::text),
    (&["CertificateSigningRequest"], "SIGNERNAME", "spec.signerName", At::text),
    (&["CertificateSigningRequest"], "REQUESTOR", "spec.username", At::text),
    (REPLICATED, "DESIRED", "spec.replicas", At::scalar),
    (REPLICATED, "CURRENT", "status.replicas", At::scalar),
    (REPLICATED, "UP-TO-DATE", "status.updatedReplicas", At::scalar),
    (REPLICATED, "AVAILABLE", "status.availableReplicas", At::scalar),
    (&["Deployment", "ReplicaSet", "DaemonSet", "Job"], "SELECTOR", "spec.selector", At::selector),
    (&["DaemonSet"], "DESIRED", "status.desiredNumberScheduled", At::scalar),
    (&["DaemonSet"], "CURRENT", "status.currentNumberScheduled", At::scalar),
    (&["DaemonSet"], "READY", "status.numberReady", At::scalar),
    (&["DaemonSet"], "UP-TO-DATE", "status.updatedNumberScheduled", At::scalar),
    (&["DaemonSet"], "AVAILABLE", "status.numberAvailable", At::scalar),
    (&["DaemonSet"], "NODE SELECTOR", "spec.template.spec.nodeSelector", At::pairs),
    (&["CronJob"], "SCHEDULE", "spec.schedule", At::text),
    (&["CronJob"], "SUSPEND", "spec.suspend", At::scalar),
    (&["CronJob"], "LAST SCHEDULE", "status.lastScheduleTime", At::text),
    (&["HorizontalPodAutoscaler"], "REFERENCE", "spec.scaleTargetRef", |at, cell| at.reference(["kind", "name"], cell)),
    (&["HorizontalPodAutoscaler"], "MINPODS", "spec.minReplicas", At::scalar),
    (&["HorizontalPodAutoscaler"], "MAXPODS", "spec.maxReplicas", At::scalar),
    (&["HorizontalPodAutoscaler"], "REPLICAS", "status.currentReplicas", At::scalar),
    (&["PodDisruptionBudget"], "MIN AVAILABLE", "spec.minAvailable", |at, cell| at.scalar(cell.trim_start_matches("N/A"))),
    (&["PodDisruptionBudget"], "MAX UNAVAILABLE", "spec.maxUnavailable", |at, cell| at.scalar(cell.trim_start_matches("N/A"))),
    (&["PodDisruptionBudget"], "ALLOWED DISRUPTIONS", "status.disruptionsAllowed", At::scalar),
    (&["Service"], "TYPE", "spec.type", At::text),
    (&["Service"], "CLUSTER-IP", "spec.clusterIP", At::text),
    (&["Service"], "PORT(S)", "spec.ports", service_ports),
    (&["Service"], "SELECTOR", "spec.selector", At::pairs),
    (&["Endpoints"], "ENDPOINTS", "subsets", At::subsets),
    (&["Ingress"], "CLASS", "spec.ingressClassName", At::text),
    (&["NetworkPolicy"], "POD-SELECTOR", "spec.podSelector", At::selector),
    (&["PersistentVolumeClaim", "PersistentVolume", "Namespace", "Project", "Build"], "STATUS", "status.phase", At::text),
    (&["PersistentVolumeClaim", "PersistentVolume"], "STORAGECLASS", "spec.storageClassName", At::text),
    (&["PersistentVolumeClaim"], "CAPACITY", "status.capacity.storage", At::text),
    (&["PersistentVolumeClaim"], "ACCESS MODES", "status.accessModes", At::access_modes),
    (&["PersistentVolume"], "CAPACITY", "spec.capacity.storage", At::text),
    (&["PersistentVolume"], "ACCESS MODES", "spec.accessModes", At::access_modes),
    (&["PersistentVolume"], "RECLAIM POLICY", "spec.persistentVolumeReclaimPolicy", At::text),
    (&["PersistentVolume"], "CLAIM", "spec.claimRef", |at, cell| at.reference(["namespace", "name"], cell)),
    (&["StorageClass"], "PROVISIONER", "provisioner", At::text),
    (&["StorageClass"], "RECLAIMPOLICY", "reclaimPolicy", At::text),
    (&["StorageClass"], "VOLUMEBINDINGMODE", "volumeBindingMode", At::text),
    (&["VolumeAttachment"], "ATTACHER", "spec.attacher", At::text),
    (&["VolumeAttachment"], "PV", "spec.source.persistentVolumeName", At::text),
    (&["VolumeAttachment"], "ATTACHED", "status.attached", At::scalar),
    (&["APIService"], "SERVICE", "spec.service", |at, cell| at.reference(["namespace", "name"], cell)),
    (&["Secret"], "TYPE", "type", At::text),
    (&["Lease"], "HOLDER", "spec.holderIdentity", At::text),
    (&["Machine"], "PROVIDERID", "spec.providerID", At::text),
    (&["MachineConfigPool"], "CONFIG", "status.configuration.name", At::text),
    (&["MachineConfigPool"], "MACHINECOUNT", "status.machineCount", At::scalar),
    (&["MachineConfigPool"], "READYMACHINECOUNT", "status.readyMachineCount", At::scalar),
    (&["MachineConfigPool"], "UPDATEDMACHINECOUNT", "status.updatedMachineCount", At::scalar),
    (&["MachineConfigPool"], "DEGRADEDMACHINECOUNT", "status.degradedMachineCount", At::scalar),
    (&["BareMetalHost"], "STATE", "status.provisioning.state", At::text),
    (&["BareMetalHost"], "ERROR", "status.errorType", At::text),
];

const REPLICATED: &[&str] = &[
    "Deployment",
    "DeploymentConfig",
    "MachineSet",
    "ReplicaSet",
    "ReplicationController",
    "StatefulSet",
];

pub(super) struct Row<'r> {
    pub cells: Cells<'r>,
    pub at: At,
}

impl<'r> Row<'r> {
    /// Empty if the table has no such column.
    pub(super) fn cell(&self, heading: &str) -> &'r str {
        let found = self.cells.iter().find(|(own, _)| *own == heading);
        found.map_or("", |(_, cell)| cell)
    }

    pub(super) fn text(&self, heading: &str) -> Option<Tree> {
        self.at.text(self.cell(heading))
    }

    pub(super) fn condition(&self, kind: &str, status: &str, more: Fields) -> Tree {
        let own = [
            ("type", self.at.text(kind)),
            ("status", self.at.text(status)),
        ];
        self.at.object(own.into_iter().chain(more))
    }

    /// None if it cannot be a row of this kind.
    pub(super) fn fields(&self, kind: &KindRef) -> Option<Fields> {
        let (at, kind) = (self.at, &*kind.name);
        let mut fields = vec![
            (
                "metadata.creationTimestamp",
                self.text("AGE").or(self.text("CREATED AT")),
            ),
            ("metadata.labels", at.pairs(self.cell("LABELS"))),
        ];
        for (_, heading, path, read) in PLAIN.iter().filter(|(kinds, ..)| kinds.contains(&kind)) {
            fields.push((path, read(at, self.cell(heading))));
        }
        fields.extend(match kind {
            "Pod" => pods::status(self)?,
            "Node" => self.node()?,
            "CertificateSigningRequest" => self.csr()?,
            "ClusterOperator" => openshift::operator(self)?,
            "ClusterVersion" => openshift::version(self)?,
            "Machine" => openshift::machine(self),
            "Route" => openshift::route(self),
            "Job" => self.job(),
            "ResourceQuota" => self.quota(),
            "PersistentVolumeClaim" if self.cell("STATUS") != "Pending" => {
                vec![("spec.volumeName", self.text("VOLUME"))]
            }
            "DaemonSet" => vec![self.containers()],
            _ if REPLICATED.contains(&kind) => self.replicas(kind),
            _ => self.any(),
        });
        let shown = self
            .cells
            .iter()
            .filter(|(heading, _)| !["NAME", "NAMESPACE"].contains(heading));
        fields.push((
            COLUMNS,
            at.map(shown.map(|&(heading, cell)| (heading, cell, at))),
        ));
        Some(fields)
    }

    fn node(&self) -> Option<Fields> {
        let (at, status) = (self.at, self.cell("STATUS"));
        let ready = match status.split(',').next()? {
            "Ready" => "True",
            "NotReady" => "False",
            "Unknown" => "Unknown",
            _ => return None,
        };
        let roles = self
            .cell("ROLES")
            .split(',')
            .filter(|role| !["", "<none>"].contains(role));
        let labels: Vec<String> = roles
            .map(|role| format!("node-role.kubernetes.io/{role}"))
            .collect();
        let of_roles = at.map(labels.iter().map(|label| (label.as_str(), "", at)));
        let addresses = [("InternalIP", "INTERNAL-IP"), ("ExternalIP", "EXTERNAL-IP")].map(
            |(kind, heading)| {
                Some(at.object([
                    ("type", at.text(kind)),
                    ("address", Some(self.text(heading)?)),
                ]))
            },
        );
        let is_cordoned = status.contains("SchedulingDisabled");
        Some(vec![
            (
                "metadata.labels",
                at.pairs(self.cell("LABELS")).or(of_roles),
            ),
            (
                "spec.unschedulable",
                at.scalar(if is_cordoned { "true" } else { "" }),
            ),
            (
                "status.conditions",
                at.list([self.condition("Ready", ready, Vec::new())]),
            ),
            ("status.addresses", at.list(addresses.into_iter().flatten())),
        ])
    }

    fn csr(&self) -> Option<Fields> {
        let states = self.cell("CONDITION");
        regex!("^(?:Pending|Approved|Denied|Failed)").find(states)?;
        let decided = states.split(',').filter(|state| *state != "Pending");
        let conditions = decided.map(|state| self.condition(state, "True", Vec::new()));
        Some(vec![("status.conditions", self.at.list(conditions))])
    }

    fn containers(&self) -> (&'static str, Option<Tree>) {
        let at = self.at;
        let all = self
            .cell("CONTAINERS")
            .split_terminator(',')
            .zip(self.cell("IMAGES").split(','));
        let containers = all
            .map(|(name, image)| at.object([("name", at.text(name)), ("image", at.text(image))]));
        ("spec.template.spec.containers", at.list(containers))
    }

    fn replicas(&self, kind: &str) -> Fields {
        let (at, ready) = (self.at, self.cell("READY"));
        let (ready, wanted) = ready.split_once('/').unwrap_or((ready, ""));
        let mut fields = vec![
            ("spec.replicas", at.scalar(wanted)),
            ("status.readyReplicas", at.scalar(ready)),
            self.containers(),
        ];
        // A custom resource's table is blank where the API leaves out a zero.
        if kind == "MachineSet" && self.cell("CURRENT").is_empty() {
            fields.push(("status.replicas", at.scalar("0")));
        }
        fields
    }

    fn job(&self) -> Fields {
        let at = self.at;
        let completions = self
            .cell("COMPLETIONS")
            .split(' ')
            .next()
            .unwrap_or_default();
        let (succeeded, wanted) = completions.split_once('/').unwrap_or_default();
        // Older clients print no STATUS.
        let state = match self.cell("STATUS") {
            "" if succeeded == wanted && !wanted.is_empty() => Some("Complete"),
            "" | "Running" | "Terminating" => None,
            state => Some(state),
        };
        vec![
            ("spec.completions", at.scalar(wanted)),
            ("status.succeeded", at.scalar(succeeded)),
            (
                "status.conditions",
                at.list(state.map(|state| self.condition(state, "True", Vec::new()))),
            ),
            self.containers(),
        ]
    }

    fn quota(&self) -> Fields {
        let (at, amounts) = (
            self.at,
            format!("{} {}", self.cell("REQUEST"), self.cell("LIMIT")),
        );
        let all: Vec<[&str; 3]> = regex!(r"([^ ,]+): ([^ /]+)/([^ ,]+)")
            .captures_iter(&amounts)
            .map(|found| found.extract().1)
            .collect();
        vec![
            (
                "status.hard",
                at.map(all.iter().map(|&[name, _, hard]| (name, hard, at))),
            ),
            (
                "status.used",
                at.map(all.iter().map(|&[name, used, _]| (name, used, at))),
            ),
        ]
    }

    /// By custom, a column of True and False shows the condition of its name.
    fn any(&self) -> Fields {
        const CONDITIONS: [&str; 14] = [
            "Accepted",
            "Available",
            "Degraded",
            "Established",
            "Failed",
            "Healthy",
            "Installed",
            "Programmed",
            "Progressing",
            "Ready",
            "Reconciled",
            "Synced",
            "Updated",
            "Updating",
        ];
        let at = self.at;
        let mut message = self.text("MESSAGE");
        if self.cell("STATUS").contains(' ') {
            message = message.or(self.text("STATUS"));
        }
        let conditions: Vec<Tree> = CONDITIONS
            .iter()
            .filter_map(|kind| {
                let cell = self.cell(&kind.to_ascii_uppercase());
                let (status, remark) = cell.split_once(" (").unwrap_or((cell, ""));
                let reason = at
                    .text(remark.trim_end_matches(')'))
                    .or(self.text("REASON"));
                Status::parse(status)?;
                // The row has one reason and one message, which are those of whichever condition is bad.
                let is_good = (status.eq_ignore_ascii_case("true"))
                    != ["Degraded", "Failed", "Progressing", "Updating"].contains(kind);
                let why = if is_good {
                    Vec::new()
                } else {
                    vec![("reason", reason), ("message", message.clone())]
                };
                Some(self.condition(kind, status, why))
            })
            .collect();
        let one_word = |heading: &str| {
            if self.cell(heading).contains(' ') {
                None
            } else {
                self.text(heading)
            }
        };
        vec![
            (
                "status.phase",
                ["PHASE", "STATUS"].into_iter().find_map(one_word),
            ),
            (
                "status.message",
                if conditions.is_empty() { message } else { None },
            ),
            ("status.conditions", at.list(conditions)),
        ]
    }
}

/// `80:30080/TCP,443/TCP`.
fn service_ports(at: At, cell: &str) -> Option<Tree> {
    at.list(cell.split(',').filter_map(|port| {
        let (numbers, protocol) = port.split_once('/')?;
        let (port, of_node) = numbers.split_once(':').unwrap_or((numbers, ""));
        Some(at.object([
            ("port", at.scalar(port)),
            ("nodePort", at.scalar(of_node)),
            ("protocol", at.text(protocol)),
        ]))
    }))
}
