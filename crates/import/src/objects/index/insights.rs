//! The kinds in an Insights archive. Most of its objects state none, so their paths must.

use model::KindRef;

const CONFIG: &str = "config.openshift.io";
const ADMISSION: &str = "admissionregistration.k8s.io";
const MACHINE_CONFIG: &str = "machineconfiguration.openshift.io";
const REGISTRY: &str = "imageregistry.operator.openshift.io";

/// A file or folder under `config/`, and the kind and group of what it holds. [`model::Kind`]'s are routed.
const KINDS: &[(&str, &str, &str)] = &[
    ("apiserver.json", "APIServer", CONFIG),
    ("authentication.json", "Authentication", CONFIG),
    (
        "clusteroperator/imageregistry.operator.openshift.io/config/",
        "Config",
        REGISTRY,
    ),
    (
        "clusteroperator/imageregistry.operator.openshift.io/imagepruner/",
        "ImagePruner",
        REGISTRY,
    ),
    (
        "containerruntimeconfigs/",
        "ContainerRuntimeConfig",
        MACHINE_CONFIG,
    ),
    ("crd/", "CustomResourceDefinition", "apiextensions.k8s.io"),
    ("featuregate.json", "FeatureGate", CONFIG),
    ("hostsubnet/", "HostSubnet", "network.openshift.io"),
    ("image.json", "Image", CONFIG),
    ("ingress.json", "Ingress", CONFIG),
    ("machineconfigs/", "MachineConfig", MACHINE_CONFIG),
    (
        "mutatingwebhookconfigurations/",
        "MutatingWebhookConfiguration",
        ADMISSION,
    ),
    ("network.json", "Network", CONFIG),
    ("oauth.json", "OAuth", CONFIG),
    ("pdbs/", "PodDisruptionBudget", "policy"),
    ("persistentvolumes/", "PersistentVolume", KindRef::CORE),
    ("proxy.json", "Proxy", CONFIG),
    ("schedulers/", "Scheduler", CONFIG),
    ("storage/storageclasses/", "StorageClass", "storage.k8s.io"),
    (
        "validatingwebhookconfigurations/",
        "ValidatingWebhookConfiguration",
        ADMISSION,
    ),
];

pub(super) fn kind_at(path: &str) -> Option<KindRef> {
    if !path.ends_with(".json") {
        return None;
    }
    let below_config = path.split_once("/config/").map(|(_, rest)| rest);
    let rest = path.strip_prefix("config/").or(below_config)?;
    KINDS
        .iter()
        .find(|(start, ..)| rest.starts_with(start))
        .map(|(_, name, group)| KindRef::new(name, group))
}
