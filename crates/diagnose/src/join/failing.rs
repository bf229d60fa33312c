//! The objects whose own status says that they fail, and for which no other rule speaks.

use std::collections::BTreeMap;

use model::{
    Kind, KindRef, ObjectRef, Phase, digest::Failing, health::Fault, is_platform_namespace, text,
    text::time::Seconds,
};

use crate::{Case, join::workloads::Workload};

/// Every failing object that has no rules of its own, once.
pub(crate) fn all<'c>(case: &Case<'c>) -> Vec<&'c Failing> {
    let digested = case.store.digests.failing.iter().filter(|one| {
        let id = &one.object;
        let key = format!("{}/{}/{}", id.kind.name, id.namespace(), id.name);
        case.cluster.resources.get(&key).is_none()
    });
    let typed = case.cluster.resources.iter();
    typed
        .filter_map(|resource| resource.failing.as_ref())
        .chain(digested)
        .collect()
}

/// Those that deserve a finding of their own.
pub(crate) fn judged<'c>(case: &Case<'c>) -> Vec<&'c Failing> {
    let mut all = all(case);
    all.retain(|one| {
        let only_waits = one.faults.iter().all(|fault| fault.is_wait);
        (!only_waits || should_not_wait(&one.object.kind))
            && !is_of_an_operator(case, &one.object)
            && !is_of_a_troubled_host(case, &one.object)
    });
    all
}

fn should_not_wait(kind: &KindRef) -> bool {
    [
        "ClusterServiceVersion",
        "InstallPlan",
        "PersistentVolumeClaim",
    ]
    .contains(&&*kind.name)
}

/// Whether a ClusterOperator's conditions repeat what the object says.
fn is_of_an_operator(case: &Case, object: &ObjectRef) -> bool {
    let (kind, operators) = (&object.kind, &case.cluster.operators);
    if &*kind.name == "CredentialsRequest" {
        return operators.is_collected();
    }
    let is_its_configuration = ["ClusterCSIDriver", "ControllerConfig"].contains(&&*kind.name)
        || (["cluster", "default"].contains(&&*object.name)
            && (kind.group.ends_with("operator.openshift.io")
                || ["config.openshift.io", "machine.openshift.io"].contains(&&*kind.group)));
    is_its_configuration && operators.iter().any(|one| one.failures().next().is_some())
}

/// The rules for hosts judge each Machine but one that runs and has its Node.
fn is_of_a_troubled_host(case: &Case, object: &ObjectRef) -> bool {
    let machine = case.cluster.machines.get(&object.name);
    object.kind.name.ends_with("Machine")
        && machine.is_some_and(|machine| {
            machine.phase != Phase::Running
                || machine.error.is_some()
                || !machine.is_linked()
                || machine.is_powered_off()
        })
}

/// Whether it is a custom resource that users run, rather than a part of Kubernetes or OpenShift.
pub(crate) fn is_of_an_application(object: &ObjectRef) -> bool {
    const PLATFORM: [&str; 5] = [
        ".k8s.io",
        "openshift.io",
        "operators.coreos.com",
        "operatorframework.io",
        "metal3.io",
    ];
    const ADDED: [&str; 6] = [
        "gateway.networking.k8s.io",
        "snapshot.storage.k8s.io",
        "oadp.openshift.io",
        "logging.openshift.io",
        "ocs.openshift.io",
        "observability.openshift.io",
    ];
    let group = &*object.kind.group;
    let is_of_the_platform =
        PLATFORM.iter().any(|ending| group.ends_with(ending)) && !ADDED.contains(&group);
    group.contains('.')
        && !is_of_the_platform
        && !is_platform_namespace(object.namespace())
        && *object.kind.name != *Kind::Machine.name()
}

/// The objects by the namespace and name of their owner.
pub(crate) fn by_owner<'c>(all: &[&'c Failing]) -> BTreeMap<(&'c str, &'c str), Vec<&'c Failing>> {
    let mut owned: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &one in all {
        if let Some(owner) = &one.owner {
            let key = (one.object.namespace(), owner.as_str());
            owned.entry(key).or_default().push(one);
        }
    }
    owned
}

/// Whether healthy clusters have failing objects of this kind. Work that has failed stays, however well later work went,
/// and TuneD reports a setting that a kernel lacks as an error.
pub(crate) fn is_often_harmless(kind: &KindRef) -> bool {
    const WORK: [&str; 5] = ["Build", "InstallPlan", "Migration", "Run", "Workflow"];
    WORK.iter().any(|ending| kind.name.ends_with(ending)) || &*kind.group == "tuned.openshift.io"
}

/// Whether the input shows a cluster, rather than the few objects that someone took for the trouble.
pub(crate) fn shows_the_rest(case: &Case) -> bool {
    case.cluster.operators.is_collected() || case.cluster.nodes.is_collected()
}

/// The longest message usually gives the cause, while the others only say that something has failed, or is awaited.
pub(crate) fn most_telling(failing: &Failing) -> &Fault {
    let weight = |fault: &&Fault| {
        let text = &fault.message.text;
        let message = text
            .split_once(": ")
            .map_or(&**text, |(_, message)| message);
        (!message.starts_with("Waiting for"), message.len())
    };
    let longest = failing.faults.iter().max_by_key(weight);
    longest.unwrap_or(&failing.faults[0])
}

/// For how long the object has had this fault, or else has existed.
pub(crate) fn age(case: &Case, failing: &Failing, fault: &Fault) -> Option<Seconds> {
    match fault.since {
        Some(_) => case.age_of(fault.since),
        None => case.cluster.age(failing.created),
    }
}

/// The workloads that the object has made, or that its message names.
pub(crate) fn own_workloads(case: &Case, failing: &Failing) -> Vec<ObjectRef> {
    let is_own = |workload: &&Workload| {
        let mut owners = workload.fields.at("metadata.ownerReferences").items();
        owners.any(|owner| owner.get("name").text() == &*failing.object.name)
            || text::mentions(&most_telling(failing).message.text, &workload.id.name)
    };
    let namespace = case.topology.namespace(failing.object.namespace());
    let workloads = namespace.into_iter().flat_map(|one| &one.workloads);
    workloads
        .filter(is_own)
        .map(|workload| workload.id.clone())
        .collect()
}
