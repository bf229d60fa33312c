//! The kinds of object that rules read, under all their names.

use super::KindRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Node,
    Machine,
    MachineSet,
    Csr,
    Operator,
    Version,
    Infrastructure,
    Pool,
    Pod,
    Event,
    ConfigMap,
    Secret,
    Lease,
    /// Read for its conditions alone.
    Resource(&'static str),
}

struct Names {
    kind: Kind,
    name: &'static str,
    group: &'static str,
    short: &'static str,
}

const fn known(kind: Kind, name: &'static str, group: &'static str, short: &'static str) -> Names {
    Names {
        kind,
        name,
        group,
        short,
    }
}

const fn resource(name: &'static str, group: &'static str, short: &'static str) -> Names {
    known(Kind::Resource(name), name, group, short)
}

const KINDS: &[Names] = &[
    known(Kind::Node, "Node", "core", "no"),
    known(Kind::Machine, "Machine", "machine.openshift.io", ""),
    known(Kind::MachineSet, "MachineSet", "machine.openshift.io", ""),
    known(
        Kind::Csr,
        "CertificateSigningRequest",
        "certificates.k8s.io",
        "csr",
    ),
    known(
        Kind::Operator,
        "ClusterOperator",
        "config.openshift.io",
        "co",
    ),
    known(Kind::Version, "ClusterVersion", "config.openshift.io", "cv"),
    known(
        Kind::Infrastructure,
        "Infrastructure",
        "config.openshift.io",
        "",
    ),
    known(
        Kind::Pool,
        "MachineConfigPool",
        "machineconfiguration.openshift.io",
        "mcp",
    ),
    known(Kind::Pod, "Pod", "core", "po"),
    known(Kind::Event, "Event", "core", "ev"),
    known(Kind::ConfigMap, "ConfigMap", "core", "cm"),
    known(Kind::Secret, "Secret", "core", ""),
    known(Kind::Lease, "Lease", "coordination.k8s.io", ""),
    resource("Subscription", "operators.coreos.com", "sub"),
    resource("InstallPlan", "operators.coreos.com", "ip"),
    resource("ClusterServiceVersion", "operators.coreos.com", "csv"),
    resource("ClusterExtension", "olm.operatorframework.io", ""),
    resource("ClusterCatalog", "olm.operatorframework.io", ""),
    resource("CredentialsRequest", "cloudcredential.openshift.io", ""),
    resource("IngressController", "operator.openshift.io", ""),
    resource("BareMetalHost", "metal3.io", "bmh"),
    resource("PersistentVolumeClaim", "core", "pvc"),
];

impl Kind {
    /// From an object's own `kind` and `apiVersion`. Other groups have a `Node` and a `Machine` too.
    pub fn of_object(name: &str, api_version: &str) -> Option<Self> {
        let group = Self::home_group(name, KindRef::group_of(api_version));
        let names = KINDS.iter().find(|names| names.name == name)?;
        (api_version.is_empty() || names.group == group).then_some(names.kind)
    }

    /// The same, and a cluster's own Cluster API Machines and MachineSets count as the Machine API's do.
    pub fn of_object_in(name: &str, api_version: &str, namespace: &str) -> Option<Self> {
        let is_host = namespace == super::CLUSTER_API
            && api_version.starts_with("cluster.x-k8s.io/")
            && name.starts_with("Machine");
        Self::of_object(name, if is_host { "" } else { api_version })
    }

    /// From a word of a path or a command: `machines`, `co`, `machine.machine.openshift.io`.
    pub fn of_word(word: &str, group: Option<&str>) -> Option<Self> {
        let (word, group) = word
            .split_once('.')
            .map_or((word, group), |(word, group)| (word, Some(group)));
        let singular = word.strip_suffix('s').unwrap_or(word);
        let fits = |names: &&Names| {
            names.name.eq_ignore_ascii_case(singular)
                || (!names.short.is_empty() && [word, singular].contains(&names.short))
        };
        KINDS
            .iter()
            .find(fits)
            .filter(|names| {
                group.is_none_or(|group| {
                    names.group.starts_with(Self::home_group(names.name, group))
                })
            })
            .map(|names| names.kind)
    }

    /// The API serves each Event in two groups. It is one object, of the core group.
    pub fn home_group<'a>(name: &str, group: &'a str) -> &'a str {
        if name == "Event" && group.trim_start_matches("v1.") == "events.k8s.io" {
            KindRef::CORE
        } else {
            group
        }
    }

    /// Whether a sound cluster may lack its API, as one without the Machine API or OLM does.
    pub fn is_optional(self) -> bool {
        matches!(
            self,
            Self::Machine | Self::MachineSet | Self::Pool | Self::Resource(_)
        ) && self.group() != KindRef::CORE
    }

    /// The group that a kind's name means when it stands alone.
    pub fn usual_group(name: &str) -> Option<&'static str> {
        let typed = KINDS
            .iter()
            .find(|names| names.name == name)
            .map(|names| names.group);
        typed.or(match name {
            "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet" => Some("apps"),
            "Service"
            | "Namespace"
            | "Endpoints"
            | "PersistentVolume"
            | "ReplicationController"
            | "ServiceAccount" => Some(KindRef::CORE),
            _ => None,
        })
    }

    pub fn group(self) -> &'static str {
        KINDS
            .iter()
            .find(|names| names.kind == self)
            .map_or("core", |names| names.group)
    }

    pub fn name(self) -> &'static str {
        KINDS
            .iter()
            .find(|names| names.kind == self)
            .map_or("Object", |names| names.name)
    }
}
