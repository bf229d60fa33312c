//! The names by which `oc get` knows a kind.

use crate::model::{Kind, KindRef};

/// Those of Kubernetes' and OpenShift's kinds that [`Kind`] does not have.
const SHORT_NAMES: &[(&str, &str)] = &[
    ("bc", "BuildConfig"),
    ("catsrc", "CatalogSource"),
    ("cj", "CronJob"),
    ("crd", "CustomResourceDefinition"),
    ("ctrcfg", "ContainerRuntimeConfig"),
    ("dc", "DeploymentConfig"),
    ("deploy", "Deployment"),
    ("ds", "DaemonSet"),
    ("ep", "Endpoints"),
    ("hpa", "HorizontalPodAutoscaler"),
    ("idms", "ImageDigestMirrorSet"),
    ("ing", "Ingress"),
    ("is", "ImageStream"),
    ("istag", "ImageStreamTag"),
    ("itms", "ImageTagMirrorSet"),
    ("limits", "LimitRange"),
    ("mc", "MachineConfig"),
    ("mhc", "MachineHealthCheck"),
    ("net-attach-def", "NetworkAttachmentDefinition"),
    ("netpol", "NetworkPolicy"),
    ("ns", "Namespace"),
    ("og", "OperatorGroup"),
    ("pc", "PriorityClass"),
    ("pdb", "PodDisruptionBudget"),
    ("pv", "PersistentVolume"),
    ("quota", "ResourceQuota"),
    ("rc", "ReplicationController"),
    ("rs", "ReplicaSet"),
    ("sa", "ServiceAccount"),
    ("sc", "StorageClass"),
    ("scc", "SecurityContextConstraints"),
    ("sts", "StatefulSet"),
    ("svc", "Service"),
];

/// Whether `word` is the kind's singular, plural or short name, perhaps with the start of its group after a dot.
pub(crate) fn is_called(kind: &KindRef, word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let (name, group) = word.split_once('.').unwrap_or((&word, ""));
    let is_short =
        || SHORT_NAMES.contains(&(name, &kind.name)) || Kind::of_word(name, None).is_some_and(|known| kind.is(known));
    let is_long = kind.name.eq_ignore_ascii_case(name) || kind.plural().eq_ignore_ascii_case(name);
    (is_long || is_short()) && kind.group.starts_with(group)
}
