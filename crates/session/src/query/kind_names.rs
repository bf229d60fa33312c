//! The names by which `oc get` knows a kind.

use model::{Kind, KindRef};
use regex::regex;

/// A kind that is known without its CRD.
pub(super) struct BuiltIn {
    name: &'static str,
    pub api_version: &'static str,
    /// Joined by commas.
    short_names: &'static str,
    pub is_namespaced: bool,
}

const fn namespaced(
    name: &'static str,
    api_version: &'static str,
    short_names: &'static str,
) -> BuiltIn {
    BuiltIn {
        name,
        api_version,
        short_names,
        is_namespaced: true,
    }
}

const fn global(
    name: &'static str,
    api_version: &'static str,
    short_names: &'static str,
) -> BuiltIn {
    BuiltIn {
        name,
        api_version,
        short_names,
        is_namespaced: false,
    }
}

/// Where two have one name, `oc` means the first.
pub(super) const BUILT_IN: &[BuiltIn] = &[
    namespaced("Pod", "v1", "po"),
    namespaced("Service", "v1", "svc"),
    namespaced("ReplicationController", "v1", "rc"),
    namespaced("ConfigMap", "v1", "cm"),
    namespaced("Endpoints", "v1", "ep"),
    namespaced("Event", "v1", "ev"),
    namespaced("LimitRange", "v1", "limits"),
    global("Namespace", "v1", "ns"),
    global("Node", "v1", "no"),
    global("PersistentVolume", "v1", "pv"),
    namespaced("PersistentVolumeClaim", "v1", "pvc"),
    namespaced("PodTemplate", "v1", ""),
    namespaced("ResourceQuota", "v1", "quota"),
    namespaced("Secret", "v1", ""),
    namespaced("ServiceAccount", "v1", "sa"),
    global("ComponentStatus", "v1", "cs"),
    global("APIService", "apiregistration.k8s.io/v1", ""),
    namespaced("DaemonSet", "apps/v1", "ds"),
    namespaced("Deployment", "apps/v1", "deploy"),
    namespaced("ReplicaSet", "apps/v1", "rs"),
    namespaced("StatefulSet", "apps/v1", "sts"),
    namespaced("ControllerRevision", "apps/v1", ""),
    namespaced("HorizontalPodAutoscaler", "autoscaling/v2", "hpa"),
    namespaced("CronJob", "batch/v1", "cj"),
    namespaced("Job", "batch/v1", ""),
    global("CertificateSigningRequest", "certificates.k8s.io/v1", "csr"),
    namespaced("Ingress", "networking.k8s.io/v1", "ing"),
    global("IngressClass", "networking.k8s.io/v1", ""),
    namespaced("NetworkPolicy", "networking.k8s.io/v1", "netpol"),
    namespaced("PodDisruptionBudget", "policy/v1", "pdb"),
    global("ClusterRole", "rbac.authorization.k8s.io/v1", ""),
    global("ClusterRoleBinding", "rbac.authorization.k8s.io/v1", ""),
    namespaced("Role", "rbac.authorization.k8s.io/v1", ""),
    namespaced("RoleBinding", "rbac.authorization.k8s.io/v1", ""),
    global("CSIDriver", "storage.k8s.io/v1", ""),
    global("CSINode", "storage.k8s.io/v1", ""),
    namespaced("CSIStorageCapacity", "storage.k8s.io/v1", ""),
    global("StorageClass", "storage.k8s.io/v1", "sc"),
    global("VolumeAttachment", "storage.k8s.io/v1", ""),
    global(
        "MutatingWebhookConfiguration",
        "admissionregistration.k8s.io/v1",
        "",
    ),
    global(
        "ValidatingAdmissionPolicy",
        "admissionregistration.k8s.io/v1",
        "",
    ),
    global(
        "ValidatingAdmissionPolicyBinding",
        "admissionregistration.k8s.io/v1",
        "",
    ),
    global(
        "ValidatingWebhookConfiguration",
        "admissionregistration.k8s.io/v1",
        "",
    ),
    global(
        "CustomResourceDefinition",
        "apiextensions.k8s.io/v1",
        "crd,crds",
    ),
    global("PriorityClass", "scheduling.k8s.io/v1", "pc"),
    namespaced("Lease", "coordination.k8s.io/v1", ""),
    global("RuntimeClass", "node.k8s.io/v1", ""),
    namespaced("EndpointSlice", "discovery.k8s.io/v1", ""),
    global("FlowSchema", "flowcontrol.apiserver.k8s.io/v1", ""),
    global(
        "PriorityLevelConfiguration",
        "flowcontrol.apiserver.k8s.io/v1",
        "",
    ),
    namespaced("DeploymentConfig", "apps.openshift.io/v1", "dc"),
    namespaced("BuildConfig", "build.openshift.io/v1", "bc"),
    namespaced("Build", "build.openshift.io/v1", ""),
    namespaced("ImageStream", "image.openshift.io/v1", "is"),
    global("Image", "image.openshift.io/v1", ""),
    namespaced("ImageStreamTag", "image.openshift.io/v1", "istag"),
    global("Project", "project.openshift.io/v1", ""),
    namespaced("Route", "route.openshift.io/v1", ""),
    global(
        "SecurityContextConstraints",
        "security.openshift.io/v1",
        "scc",
    ),
    namespaced("Template", "template.openshift.io/v1", ""),
    global("Group", "user.openshift.io/v1", ""),
    global("Identity", "user.openshift.io/v1", ""),
    global("User", "user.openshift.io/v1", ""),
    global("ClusterOperator", "config.openshift.io/v1", "co"),
    global("ClusterVersion", "config.openshift.io/v1", "cv"),
    global("ImageDigestMirrorSet", "config.openshift.io/v1", "idms"),
    global("ImageTagMirrorSet", "config.openshift.io/v1", "itms"),
    global("Infrastructure", "config.openshift.io/v1", ""),
    namespaced("Machine", "machine.openshift.io/v1beta1", ""),
    namespaced(
        "MachineHealthCheck",
        "machine.openshift.io/v1beta1",
        "mhc,mhcs",
    ),
    namespaced("MachineSet", "machine.openshift.io/v1beta1", ""),
    global(
        "ContainerRuntimeConfig",
        "machineconfiguration.openshift.io/v1",
        "ctrcfg",
    ),
    global("KubeletConfig", "machineconfiguration.openshift.io/v1", ""),
    global(
        "MachineConfig",
        "machineconfiguration.openshift.io/v1",
        "mc",
    ),
    global(
        "MachineConfigPool",
        "machineconfiguration.openshift.io/v1",
        "mcp",
    ),
    namespaced("BareMetalHost", "metal3.io/v1alpha1", "bmh,bmhost"),
    namespaced("CatalogSource", "operators.coreos.com/v1alpha1", "catsrc"),
    namespaced(
        "ClusterServiceVersion",
        "operators.coreos.com/v1alpha1",
        "csv,csvs",
    ),
    namespaced("InstallPlan", "operators.coreos.com/v1alpha1", "ip"),
    namespaced("Subscription", "operators.coreos.com/v1alpha1", "sub,subs"),
    namespaced("OperatorGroup", "operators.coreos.com/v1", "og"),
    namespaced(
        "NetworkAttachmentDefinition",
        "k8s.cni.cncf.io/v1",
        "net-attach-def",
    ),
];

impl BuiltIn {
    pub(super) fn of(kind: &KindRef) -> Option<&'static Self> {
        BUILT_IN
            .iter()
            .find(|known| known.name == &*kind.name && known.kind().may_be(kind))
    }

    pub(super) fn kind(&self) -> KindRef {
        KindRef::of_object(self.name, self.api_version)
    }

    pub(super) fn short_names(&self) -> impl Iterator<Item = &'static str> {
        self.short_names.split_terminator(',')
    }
}

/// Whether `word` is the kind's singular, plural or short name, perhaps with its group after a dot.
pub fn is_called(kind: &KindRef, word: &str) -> bool {
    let plural = kind.plural();
    let short_names = BuiltIn::of(kind).into_iter().flat_map(BuiltIn::short_names);
    is_one_of(
        kind,
        short_names
            .map(|name| name as &str)
            .chain([&*kind.name, &plural]),
        word,
    )
}

/// The same for these names. The group may be cut short, and may follow a version.
pub(super) fn is_one_of<'n>(
    kind: &KindRef,
    mut names: impl Iterator<Item = &'n str>,
    word: &str,
) -> bool {
    let (name, group) = word.split_once('.').unwrap_or((word, ""));
    let is_in_group = || {
        let group = regex!(r"^v[0-9]+(?:(?:alpha|beta)[0-9]+)?(?:\.|$)")
            .replace(group, "")
            .to_ascii_lowercase();
        kind.group.starts_with(Kind::home_group(&kind.name, &group))
    };
    names.any(|known| known.eq_ignore_ascii_case(name)) && is_in_group()
}
