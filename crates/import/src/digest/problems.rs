//! What an object's status says is wrong with it, and the finalizers that hold a deleted one.

use model::{
    KindRef, ObjectRef, SourcedText,
    digest::{Failing, Held},
    document::Field,
    health,
};

/// Whether rules of its own judge the status of this kind. They know more than the status alone tells.
pub(super) fn has_own_rules(kind: &KindRef) -> bool {
    const KINDS: &[(&str, &[&str])] = &[
        (
            KindRef::CORE,
            &["Namespace", "Node", "Pod", "ReplicationController"],
        ),
        ("apiregistration.k8s.io", &["APIService"]),
        (
            "apps",
            &["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"],
        ),
        ("apps.openshift.io", &["DeploymentConfig"]),
        ("autoscaling", &["HorizontalPodAutoscaler"]),
        ("batch", &["Job"]),
        (
            "config.openshift.io",
            &["ClusterOperator", "ClusterVersion"],
        ),
        (
            "controlplane.operator.openshift.io",
            &["PodNetworkConnectivityCheck"],
        ),
        ("machine.openshift.io", &["MachineSet"]),
        (
            "machineconfiguration.openshift.io",
            &["MachineConfigNode", "MachineConfigPool"],
        ),
        ("policy", &["PodDisruptionBudget"]),
        ("project.openshift.io", &["Project"]),
    ];
    KINDS.iter().any(|(group, names)| {
        names.contains(&&*kind.name) && (kind.group.is_empty() || *group == &*kind.group)
    })
}

pub(super) fn held(id: &ObjectRef, object: Field) -> Option<Held> {
    let finalizers = object.at("metadata.finalizers");
    Some(Held {
        object: id.clone(),
        deleted: object.at("metadata.deletionTimestamp").time()?,
        finalizers: SourcedText {
            text: finalizers.strings()?.join(", "),
            place: finalizers.items().next()?.place(),
        },
    })
}

pub(crate) fn failing(id: &ObjectRef, object: Field) -> Option<Failing> {
    let metadata = object.get("metadata");
    // OLM copies a ClusterServiceVersion into every namespace that it serves.
    if metadata.get("deletionTimestamp").exists() || object.at("status.reason").text() == "Copied" {
        return None;
    }
    let faults = health::faults(&id.kind.name, object);
    let mut owners = metadata.get("ownerReferences").items();
    (!faults.is_empty()).then(|| Failing {
        object: id.clone(),
        owner: owners.next().and_then(|owner| owner.get("name").string()),
        created: object.created(),
        faults,
    })
}
