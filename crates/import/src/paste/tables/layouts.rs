//! Which kind a header or a row is of, when no command says so.

use std::sync::LazyLock;

use model::KindRef;
use regex::{RegexSet, regex};

use super::{Table, cells::Columns};
use crate::paste::kinds;

pub(super) struct Layout {
    kind: &'static str,
    /// The headings that no kind further down has all of, joined by commas.
    telling: &'static str,
    /// Its wide header after NAME, if its rows are worth reading without one.
    usual: &'static str,
}

const fn layout(kind: &'static str, telling: &'static str, usual: &'static str) -> Layout {
    Layout {
        kind,
        telling,
        usual,
    }
}

#[rustfmt::skip]
const LAYOUTS: &[Layout] = &[
    layout("Pod", "READY,STATUS,RESTARTS", "READY STATUS RESTARTS AGE IP NODE NOMINATED NODE READINESS GATES"),
    layout("Node", "STATUS,ROLES", "STATUS ROLES AGE VERSION INTERNAL-IP EXTERNAL-IP OS-IMAGE KERNEL-VERSION CONTAINER-RUNTIME"),
    layout("Event", "LAST SEEN,REASON", ""),
    layout("CertificateSigningRequest", "REQUESTOR,CONDITION", "AGE SIGNERNAME REQUESTOR REQUESTEDDURATION CONDITION"),
    layout("MachineConfigPool", "CONFIG,UPDATED,UPDATING", "CONFIG UPDATED UPDATING DEGRADED MACHINECOUNT READYMACHINECOUNT UPDATEDMACHINECOUNT DEGRADEDMACHINECOUNT AGE"),
    layout("HostedCluster.hypershift.openshift.io", "KUBECONFIG,PROGRESS,AVAILABLE", ""),
    layout("NodePool.hypershift.openshift.io", "CLUSTER,AUTOSCALING,AUTOREPAIR", ""),
    layout("ClusterOperator", "AVAILABLE,PROGRESSING,DEGRADED", "VERSION AVAILABLE PROGRESSING DEGRADED SINCE MESSAGE"),
    layout("ClusterVersion", "VERSION,AVAILABLE,PROGRESSING", "VERSION AVAILABLE PROGRESSING SINCE STATUS"),
    layout("Machine", "TYPE,REGION,ZONE", "PHASE TYPE REGION ZONE AGE NODE PROVIDERID STATE"),
    layout("DaemonSet", "DESIRED,CURRENT,READY,UP-TO-DATE,NODE SELECTOR", "DESIRED CURRENT READY UP-TO-DATE AVAILABLE NODE SELECTOR AGE"),
    layout("Deployment", "UP-TO-DATE,AVAILABLE", "READY UP-TO-DATE AVAILABLE AGE CONTAINERS IMAGES SELECTOR"),
    layout("ControlPlaneMachineSet.machine.openshift.io", "DESIRED,UPDATED,UNAVAILABLE,STATE", ""),
    layout("MachineSet", "DESIRED,CURRENT,READY,AVAILABLE", "DESIRED CURRENT READY AVAILABLE AGE"),
    layout("ReplicaSet", "DESIRED,CURRENT,READY", "DESIRED CURRENT READY AGE CONTAINERS IMAGES SELECTOR"),
    layout("DeploymentConfig", "REVISION,DESIRED,CURRENT", ""),
    layout("Job", "COMPLETIONS,DURATION", "STATUS COMPLETIONS DURATION AGE CONTAINERS IMAGES SELECTOR"),
    layout("CronJob", "SCHEDULE,SUSPEND", ""),
    layout("HorizontalPodAutoscaler", "REFERENCE,TARGETS", ""),
    layout("PodDisruptionBudget", "ALLOWED DISRUPTIONS", "MIN AVAILABLE MAX UNAVAILABLE ALLOWED DISRUPTIONS AGE"),
    layout("Service", "CLUSTER-IP,PORT(S)", "TYPE CLUSTER-IP EXTERNAL-IP PORT(S) AGE SELECTOR"),
    layout("EndpointSlice", "ADDRESSTYPE,ENDPOINTS", ""),
    layout("Endpoints", "ENDPOINTS", "ENDPOINTS AGE"),
    layout("Route", "HOST/PORT,SERVICES", ""),
    layout("Ingress", "HOSTS,ADDRESS,PORTS", ""),
    layout("NetworkPolicy", "POD-SELECTOR", "POD-SELECTOR AGE"),
    layout("PersistentVolume", "RECLAIM POLICY,CLAIM", ""),
    layout("PersistentVolumeClaim", "STATUS,VOLUME,CAPACITY", "STATUS VOLUME CAPACITY ACCESS MODES STORAGECLASS VOLUMEATTRIBUTESCLASS AGE"),
    layout("StorageClass", "PROVISIONER", ""),
    layout("VolumeAttachment", "ATTACHER,PV", ""),
    layout("ResourceQuota", "REQUEST,LIMIT", ""),
    layout("APIService", "SERVICE,AVAILABLE", "SERVICE AVAILABLE AGE"),
    layout("ClusterServiceVersion", "DISPLAY,REPLACES,PHASE", "DISPLAY VERSION REPLACES PHASE"),
    layout("Subscription", "PACKAGE,SOURCE,CHANNEL", ""),
    layout("InstallPlan", "CSV,APPROVAL,APPROVED", ""),
    layout("CatalogSource", "DISPLAY,TYPE,PUBLISHER", ""),
    layout("BareMetalHost", "CONSUMER,ONLINE", ""),
    layout("MachineConfig", "GENERATEDBYCONTROLLER", ""),
    layout("Secret", "TYPE,DATA", "TYPE DATA AGE"),
    layout("ConfigMap", "DATA", "DATA AGE"),
    layout("ServiceAccount", "SECRETS", "SECRETS AGE"),
];

/// What follows the name in a row of these kinds.
#[rustfmt::skip]
const SHAPES: [(&str, &str); 7] = [
    ("Node", r"(?:Ready|NotReady|Unknown)(?:,[^ ]+)? [^ ]+ AGE [^ ]+"),
    ("CertificateSigningRequest", r"AGE (?:[^ ]+ )?system:[^ ]+ (?:[^ ]+ )?[^ ]*(?:Pending|Approved|Denied|Failed)[^ ]*$"),
    ("MachineConfigPool", r"(?:rendered-[^ ]+ TRUTH TRUTH TRUTH|(?:[^ ]+ )?TRUTH TRUTH TRUTH [0-9]+)"),
    ("ClusterOperator", r"(?:[^ ]+ )?TRUTH TRUTH TRUTH"),
    ("ClusterVersion", r"(?:[^ ]+ )?TRUTH TRUTH"),
    ("Pod", r"[0-9]+/[0-9]+ [A-Z][^ ]* [0-9]+"),
    ("Machine", r"(?:Provisioning|Provisioned|Running|Failed|Deleting) (?:[^ /]+ ){0,3}AGE"),
];

impl Layout {
    fn kind(&self) -> Option<KindRef> {
        kinds::of_word(self.kind)
    }

    fn fits(&self, columns: &Columns) -> bool {
        self.telling.split(',').all(|heading| columns.has(heading))
    }

    pub(super) fn table(&self, has_namespace: bool) -> Table {
        let start = if has_namespace {
            "NAMESPACE NAME"
        } else {
            "NAME"
        };
        Table {
            columns: Columns::of(&format!("{start} {}", self.usual)),
            kind: self.kind(),
        }
    }
}

fn of_name(name: &str) -> Option<&'static Layout> {
    LAYOUTS.iter().find(|layout| {
        layout
            .kind
            .split('.')
            .next()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    })
}

pub(super) fn of_kind(kind: &KindRef) -> Option<&'static Layout> {
    of_name(&kind.name).filter(|layout| !layout.usual.is_empty())
}

/// The command knows best, unless the header is plainly not that of the kind that it `asked` for.
pub(super) fn kind_of(columns: &Columns, asked: Option<&KindRef>) -> Option<KindRef> {
    let by_header = || LAYOUTS.iter().find(|layout| layout.fits(columns))?.kind();
    match asked.map(|kind| of_name(&kind.name)) {
        Some(None) => asked.cloned(),
        Some(Some(own)) if own.fits(columns) => own.kind(),
        _ => by_header().or(asked.cloned()),
    }
}

/// Returns whether the row starts with a namespace too.
pub(super) fn of_shape(line: &str) -> Option<(&'static Layout, bool)> {
    static SET: LazyLock<Option<RegexSet>> = LazyLock::new(|| {
        let patterns = SHAPES.iter().map(|(_, shape)| {
            let shape = shape
                .replace("AGE", "(?:[0-9]+[smhdy])+")
                .replace("TRUTH", "(?:True|False|Unknown)");
            format!("^{shape}(?: |$)")
        });
        RegexSet::new(patterns).ok()
    });
    let words = || line.split([' ', '\t', '|']).filter(|word| !word.is_empty());
    let is_name = |word: &&str| regex!(r"^(?:[a-z0-9.]+/)?[a-z0-9][a-z0-9.:-]*$").is_match(word);
    let after = |name_at: usize| {
        let name = words().nth(name_at).filter(is_name)?;
        let rest: Vec<&str> = words().skip(name_at + 1).take(8).collect();
        let is_possible = |kind: &&str| match *kind {
            "Pod" => true,
            "Machine" => name.contains('-'),
            "ClusterVersion" => name_at == 0 && name.rsplit('/').next() == Some("version"),
            _ => name_at == 0,
        };
        let fitting = SET.as_ref()?.matches(&rest.join(" "));
        fitting
            .iter()
            .map(|index| SHAPES[index].0)
            .find(is_possible)
            .and_then(of_name)
    };
    words().next().filter(is_name)?;
    after(0)
        .map(|layout| (layout, false))
        .or_else(|| Some((after(1)?, true)))
}
