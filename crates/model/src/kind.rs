//! The table of known kinds: their groups, versions and short names, and which of them the importer reads.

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

/// A kind's entry in the table of known kinds.
pub struct KnownKind {
    pub name: &'static str,
    group: &'static str,
    /// None for a kind whose version, scope and short names are left to its CRD.
    version: Option<&'static str>,
    /// Joined by commas, the usual one first.
    short_names: &'static str,
    pub is_namespaced: bool,
}

const CORE: &str = KindRef::CORE;

const fn namespaced(
    name: &'static str,
    group: &'static str,
    version: &'static str,
    short_names: &'static str,
) -> KnownKind {
    KnownKind {
        name,
        group,
        version: Some(version),
        short_names,
        is_namespaced: true,
    }
}

const fn global(
    name: &'static str,
    group: &'static str,
    version: &'static str,
    short_names: &'static str,
) -> KnownKind {
    KnownKind {
        is_namespaced: false,
        ..namespaced(name, group, version, short_names)
    }
}

const fn custom(name: &'static str, group: &'static str) -> KnownKind {
    KnownKind {
        name,
        group,
        version: None,
        short_names: "",
        is_namespaced: false,
    }
}

const fn resource(known: KnownKind) -> (Kind, KnownKind) {
    (Kind::Resource(known.name), known)
}

/// The kinds that the importer turns into facts.
#[rustfmt::skip]
const IMPORTED: &[(Kind, KnownKind)] = &[
    (Kind::Node, global("Node", CORE, "v1", "no")),
    (Kind::Machine, namespaced("Machine", "machine.openshift.io", "v1beta1", "")),
    (Kind::MachineSet, namespaced("MachineSet", "machine.openshift.io", "v1beta1", "")),
    (Kind::Csr, global("CertificateSigningRequest", "certificates.k8s.io", "v1", "csr")),
    (Kind::Operator, global("ClusterOperator", "config.openshift.io", "v1", "co")),
    (Kind::Version, global("ClusterVersion", "config.openshift.io", "v1", "cv")),
    (Kind::Infrastructure, global("Infrastructure", "config.openshift.io", "v1", "")),
    (Kind::Pool, global("MachineConfigPool", "machineconfiguration.openshift.io", "v1", "mcp")),
    (Kind::Pod, namespaced("Pod", CORE, "v1", "po")),
    (Kind::Event, namespaced("Event", CORE, "v1", "ev")),
    (Kind::ConfigMap, namespaced("ConfigMap", CORE, "v1", "cm")),
    (Kind::Secret, namespaced("Secret", CORE, "v1", "")),
    (Kind::Lease, namespaced("Lease", "coordination.k8s.io", "v1", "")),
    resource(namespaced("Subscription", "operators.coreos.com", "v1alpha1", "sub,subs")),
    resource(namespaced("InstallPlan", "operators.coreos.com", "v1alpha1", "ip")),
    resource(namespaced("ClusterServiceVersion", "operators.coreos.com", "v1alpha1", "csv,csvs")),
    resource(custom("ClusterExtension", "olm.operatorframework.io")),
    resource(custom("ClusterCatalog", "olm.operatorframework.io")),
    resource(custom("CredentialsRequest", "cloudcredential.openshift.io")),
    resource(custom("IngressController", "operator.openshift.io")),
    resource(namespaced("BareMetalHost", "metal3.io", "v1alpha1", "bmh,bmhost")),
    resource(namespaced("PersistentVolumeClaim", CORE, "v1", "pvc")),
];

/// The other kinds that `oc get` knows without a CRD.
#[rustfmt::skip]
const OTHERS: &[KnownKind] = &[
    namespaced("Service", CORE, "v1", "svc"),
    namespaced("ReplicationController", CORE, "v1", "rc"),
    namespaced("Endpoints", CORE, "v1", "ep"),
    namespaced("LimitRange", CORE, "v1", "limits"),
    global("Namespace", CORE, "v1", "ns"),
    global("PersistentVolume", CORE, "v1", "pv"),
    namespaced("PodTemplate", CORE, "v1", ""),
    namespaced("ResourceQuota", CORE, "v1", "quota"),
    namespaced("ServiceAccount", CORE, "v1", "sa"),
    global("ComponentStatus", CORE, "v1", "cs"),
    global("APIService", "apiregistration.k8s.io", "v1", ""),
    namespaced("DaemonSet", "apps", "v1", "ds"),
    namespaced("Deployment", "apps", "v1", "deploy"),
    namespaced("ReplicaSet", "apps", "v1", "rs"),
    namespaced("StatefulSet", "apps", "v1", "sts"),
    namespaced("ControllerRevision", "apps", "v1", ""),
    namespaced("HorizontalPodAutoscaler", "autoscaling", "v2", "hpa"),
    namespaced("CronJob", "batch", "v1", "cj"),
    namespaced("Job", "batch", "v1", ""),
    namespaced("Ingress", "networking.k8s.io", "v1", "ing"),
    global("IngressClass", "networking.k8s.io", "v1", ""),
    namespaced("NetworkPolicy", "networking.k8s.io", "v1", "netpol"),
    namespaced("PodDisruptionBudget", "policy", "v1", "pdb"),
    global("ClusterRole", "rbac.authorization.k8s.io", "v1", ""),
    global("ClusterRoleBinding", "rbac.authorization.k8s.io", "v1", ""),
    namespaced("Role", "rbac.authorization.k8s.io", "v1", ""),
    namespaced("RoleBinding", "rbac.authorization.k8s.io", "v1", ""),
    global("CSIDriver", "storage.k8s.io", "v1", ""),
    global("CSINode", "storage.k8s.io", "v1", ""),
    namespaced("CSIStorageCapacity", "storage.k8s.io", "v1", ""),
    global("StorageClass", "storage.k8s.io", "v1", "sc"),
    global("VolumeAttachment", "storage.k8s.io", "v1", ""),
    global("MutatingWebhookConfiguration", "admissionregistration.k8s.io", "v1", ""),
    global("ValidatingAdmissionPolicy", "admissionregistration.k8s.io", "v1", ""),
    global("ValidatingAdmissionPolicyBinding", "admissionregistration.k8s.io", "v1", ""),
    global("ValidatingWebhookConfiguration", "admissionregistration.k8s.io", "v1", ""),
    global("CustomResourceDefinition", "apiextensions.k8s.io", "v1", "crd,crds"),
    global("PriorityClass", "scheduling.k8s.io", "v1", "pc"),
    global("RuntimeClass", "node.k8s.io", "v1", ""),
    namespaced("EndpointSlice", "discovery.k8s.io", "v1", ""),
    global("FlowSchema", "flowcontrol.apiserver.k8s.io", "v1", ""),
    global("PriorityLevelConfiguration", "flowcontrol.apiserver.k8s.io", "v1", ""),
    namespaced("DeploymentConfig", "apps.openshift.io", "v1", "dc"),
    namespaced("BuildConfig", "build.openshift.io", "v1", "bc"),
    namespaced("Build", "build.openshift.io", "v1", ""),
    namespaced("ImageStream", "image.openshift.io", "v1", "is"),
    global("Image", "image.openshift.io", "v1", ""),
    namespaced("ImageStreamTag", "image.openshift.io", "v1", "istag"),
    global("Project", "project.openshift.io", "v1", ""),
    namespaced("Route", "route.openshift.io", "v1", ""),
    global("SecurityContextConstraints", "security.openshift.io", "v1", "scc"),
    namespaced("Template", "template.openshift.io", "v1", ""),
    global("Group", "user.openshift.io", "v1", ""),
    global("Identity", "user.openshift.io", "v1", ""),
    global("User", "user.openshift.io", "v1", ""),
    global("ImageDigestMirrorSet", "config.openshift.io", "v1", "idms"),
    global("ImageTagMirrorSet", "config.openshift.io", "v1", "itms"),
    namespaced("MachineHealthCheck", "machine.openshift.io", "v1beta1", "mhc,mhcs"),
    global("ContainerRuntimeConfig", "machineconfiguration.openshift.io", "v1", "ctrcfg"),
    global("KubeletConfig", "machineconfiguration.openshift.io", "v1", ""),
    global("MachineConfig", "machineconfiguration.openshift.io", "v1", "mc"),
    namespaced("CatalogSource", "operators.coreos.com", "v1alpha1", "catsrc"),
    namespaced("OperatorGroup", "operators.coreos.com", "v1", "og"),
    namespaced("NetworkAttachmentDefinition", "k8s.cni.cncf.io", "v1", "net-attach-def"),
];

impl KnownKind {
    /// The kinds that can be listed and named without their CRD.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        let imported = IMPORTED.iter().map(|(_, known)| known);
        imported
            .chain(OTHERS)
            .filter(|known| known.version.is_some())
    }

    pub fn of(kind: &KindRef) -> Option<&'static Self> {
        Self::built_in().find(|known| known.name == &*kind.name && known.kind().may_be(kind))
    }

    pub fn kind(&self) -> KindRef {
        KindRef::new(self.name, self.group)
    }

    /// `v1` or `apps/v1`.
    pub fn api_version(&self) -> String {
        let version = self.version.unwrap_or_default();
        if self.group == CORE {
            version.to_owned()
        } else {
            format!("{}/{version}", self.group)
        }
    }

    pub fn short_names(&self) -> impl Iterator<Item = &'static str> {
        self.short_names.split_terminator(',')
    }
}

impl Kind {
    /// From an object's own `kind` and `apiVersion`. Other groups have a `Node` and a `Machine` too.
    pub fn of_object(name: &str, api_version: &str) -> Option<Self> {
        let group = Self::home_group(name, KindRef::group_of(api_version));
        let (kind, known) = IMPORTED.iter().find(|(_, known)| known.name == name)?;
        (api_version.is_empty() || known.group == group).then_some(*kind)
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
        let (kind, known) = IMPORTED.iter().find(|(_, known)| {
            known.name.eq_ignore_ascii_case(singular)
                || known
                    .short_names()
                    .next()
                    .is_some_and(|short| short == word || short == singular)
        })?;
        group
            .is_none_or(|group| known.group.starts_with(Self::home_group(known.name, group)))
            .then_some(*kind)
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
        let imported = IMPORTED
            .iter()
            .find(|(_, known)| known.name == name)
            .map(|(_, known)| known.group);
        imported.or(match name {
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
        self.known().map_or(CORE, |known| known.group)
    }

    pub fn name(self) -> &'static str {
        self.known().map_or("Object", |known| known.name)
    }

    fn known(self) -> Option<&'static KnownKind> {
        IMPORTED
            .iter()
            .find(|(kind, _)| *kind == self)
            .map(|(_, known)| known)
    }
}
