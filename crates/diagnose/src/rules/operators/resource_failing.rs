use crate::components::Component;
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::failing,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    ObjectRef,
    digest::Failing,
    failure::Mode,
    text::{go_error, holds_any, time::MINUTE, words::count},
};

pub(crate) const RULE: Rule = Rule {
    name: "resource-failing",
    explanation: "The status of an object of the platform or of one of its operators has said for 15 minutes that it \
        fails: a Subscription, a HostedCluster, a CephCluster, a Running Machine, or any other that has no rule of its \
        own. Objects of one kind with one message are one finding.",
    check,
    ..Rule::BASE
};

const CLAIM: &str = "PersistentVolumeClaim";

fn check(case: &Case) -> Vec<Draft> {
    let mut all = failing::judged(case);
    all.retain(|one| {
        !failing::is_of_an_application(&one.object) && !is_left_to_claim_unbound(case, &one.object)
    });
    let mut groups: BTreeMap<_, Vec<&Failing>> = BTreeMap::new();
    for &one in &all {
        let error = go_error::normalised(&one.faults[0].message.text);
        groups
            .entry((&one.object.kind.name, error))
            .or_default()
            .push(one);
    }
    all.retain(|one| !failing::is_often_harmless(&one.object.kind));
    let by_owner = failing::by_owner(&all);
    let of_group = |group: &Vec<&Failing>| {
        let owner = &group[0].object;
        let owned = by_owner
            .get(&(owner.namespace(), &*owner.name))
            .into_iter()
            .flatten();
        let owned = owned.filter(|one| one.object.kind != owner.kind);
        draft(case, group).depends_on(
            Basis::Named,
            owned.map(|one| Target::Object(one.object.clone())),
        )
    };
    groups.values().map(of_group).collect()
}

/// Whether it is an application's claim that the store holds. The rule for those knows why one may rightly wait.
fn is_left_to_claim_unbound(case: &Case, object: &ObjectRef) -> bool {
    &*object.kind.name == CLAIM
        && !model::is_platform_namespace(object.namespace())
        && case.store.get(object).is_some_and(|claim| {
            failing::shows_the_rest(case)
                || claim.fields().is_some_and(|fields| {
                    crate::follow::binder::replay(case, claim, fields).is_some()
                })
        })
}

fn draft(case: &Case, group: &[&Failing]) -> Draft {
    let (first, fault) = (group[0], failing::most_telling(group[0]));
    let (id, kind) = (&first.object, &*first.object.kind.name);
    let who = if group.len() == 1 {
        format!("{} is", naming::at_start(id))
    } else {
        format!("{} are", count(group.len(), kind))
    };
    let error = &*fault.message.text;
    let others = first
        .faults
        .iter()
        .filter(|other| other.message.text != error);
    let messages: Vec<_> = [fault]
        .into_iter()
        .chain(others)
        .map(|one| &one.message)
        .collect();
    let events = case.events_of(id);
    let waits_for_pods = holds_any(
        error,
        &["deployment", "deadline", "timeout", "connection", "unpack"],
    );
    let summary = format!(
        "{} says: {}.",
        naming::name_or(&id.name, "It"),
        go_error::innermost(error, 420)
    );
    let age = |one: &&Failing| failing::age(case, one, &one.faults[0]);
    let draft = Draft::new(
        &RULE,
        format!("{who} failing{}", go_error::gist(error, 90)),
        summary,
    )
    .symptom()
    .warning()
    .about(group.iter().map(|one| one.object.clone()))
    .keyed([kind])
    .keyed_by_error(&*first.faults[0].message.text)
    .quotes(messages.iter().copied().take(2))
    .clues(
        messages
            .iter()
            .map(|&message| Clue::status(message.clone(), Source::Resource)),
    )
    .clues(
        events
            .iter()
            .map(|event| Clue::event(event, Some(Source::Resource))),
    )
    .step(format!(
        "Read its status and events: `{}`",
        naming::command("describe", id)
    ))
    .affects(broken_by(kind))
    .depends_on(Basis::Shared, needed_by(case, first))
    .usually_depends_on(if waits_for_pods {
        vec![
            Target::NoWorkers,
            Target::Part(Component::API),
            Target::Part(Component::NETWORK),
        ]
    } else {
        Vec::new()
    })
    .aged(group.iter().filter_map(age).max(), 15 * MINUTE);
    if !failing::shows_the_rest(case) {
        draft
    } else if kind == "InstallPlan" || (kind == CLAIM && events.is_empty()) {
        // Its Subscription speaks for a plan, and a claim may rightly wait for its first pod.
        draft.common_if(true)
    } else if failing::is_often_harmless(&id.kind) {
        draft.mild_unless(false)
    } else {
        draft
    }
}

fn broken_by(kind: &str) -> Option<Target> {
    match kind {
        "BareMetalHost" => Some(Target::Whole(Component::WORKERS)),
        CLAIM | "CephCluster" | "StorageCluster" => Some(Target::Part(Component::STORAGE)),
        _ => None,
    }
}

/// What must work for the object to be healthy.
fn needed_by(case: &Case, failing: &Failing) -> Vec<Target> {
    let (id, namespace) = (&failing.object, failing.object.namespace());
    let has_own_reason =
        Mode::of(&failing::most_telling(failing).message.text).is_some_and(Mode::is_reason);
    match &*id.kind.name {
        // Its namespace also holds the pods that fail for want of it.
        "ClusterServiceVersion" | "CephCluster" | "StorageCluster" | "HostedControlPlane"
            if !has_own_reason =>
        {
            vec![Target::PodsIn(namespace.to_owned())]
        }
        "HostedCluster" => vec![Target::PodsIn(format!("{namespace}-{}", id.name))],
        "Machine" => {
            let machine = case.cluster.machines.get(&id.name);
            let node = machine.and_then(|machine| machine.node_ref.as_deref());
            node.map(Target::node).into_iter().collect()
        }
        _ => {
            let workloads = failing::own_workloads(case, failing);
            workloads.into_iter().map(Target::Object).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_failed_subscription_is_an_alarm_after_a_while() {
        on_platforms(Upi, |mut lab| {
            let subscription = lab
                .object(
                    "operators.coreos.com/v1alpha1",
                    "Subscription",
                    "logging",
                    90,
                )
                .set("metadata/namespace", "shop");
            lab.add(subscription.clone().condition(lab.condition(
                "InstallPlanFailed",
                "True",
                2,
                "the tape is upside down",
            )));
            lab.is_quiet();
            lab.add(subscription.condition(lab.condition(
                "InstallPlanFailed",
                "True",
                60,
                "the tape is upside down",
            )));
            assert!(lab.chain().contains(&"resource-failing".to_owned()));
        });
    }

    #[test]
    fn reads_progressing_of_olm_v1_by_its_reason() {
        let mut lab = Lab::new("AWS", Ipi);
        let extension = lab.object(
            "olm.operatorframework.io/v1",
            "ClusterExtension",
            "tapes",
            60,
        );
        let extension = extension.condition(lab.condition(
            "Progressing",
            "True",
            40,
            "the tape reel is jammed",
        ));
        lab.add(
            extension
                .clone()
                .set("status/conditions/0/reason", "Succeeded"),
        );
        lab.is_quiet();
        lab.add(extension.set("status/conditions/0/reason", "Retrying"));
        lab.has_root("resource-failing", "ClusterExtension tapes is failing");
    }

    #[test]
    fn sees_an_object_of_any_kind_and_titles_the_condition_that_says_why() {
        for (version, kind, condition) in [
            (
                "hypershift.openshift.io/v1beta1",
                "HostedCluster",
                "ValidReleaseImage",
            ),
            (
                "hypershift.openshift.io/v1beta1",
                "NodePool",
                "ValidMachineConfig",
            ),
            ("operator.openshift.io/v1", "IngressController", "Admitted"),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            let object = lab
                .object(version, kind, "tapes", 60)
                .set("metadata/namespace", "clusters")
                .condition(lab.condition(
                    "Available",
                    "False",
                    40,
                    "Waiting for all of the rest to be healthy",
                ))
                .condition(lab.condition(condition, "False", 40, "the reel is jammed"));
            lab.add(object);
            lab.has_root(
                "resource-failing",
                &format!("{kind} tapes is failing: the reel is jammed"),
            );
        }
    }

    #[test]
    fn a_ready_ceph_cluster_fails_by_its_gravest_check() {
        let mut lab = Lab::new("AWS", Ipi);
        let ceph = json!({"health": "HEALTH_ERR", "lastChanged": lab.ago(3600), "details": {
            "MON_CLOCK_SKEW": {"severity": "HEALTH_WARN", "message": "clock skew detected on mon.b, mon.c"},
            "OSD_FULL": {"severity": "HEALTH_ERR", "message": "1 full osd(s)"},
        }});
        let cluster = lab
            .object("ceph.rook.io/v1", "CephCluster", "ocs", 600)
            .set("metadata/namespace", "openshift-storage")
            .set("status/phase", "Ready");
        lab.add(cluster.clone().set("status/ceph/health", "HEALTH_OK"));
        lab.is_quiet();
        lab.add(cluster.set("status/ceph", ceph));
        lab.has_root("resource-failing", "OSD_FULL: 1 full osd(s)");

        lab.add(lab.crashing_pod("openshift-storage", "noobaa-core", 9));
        let findings = lab.findings();
        let full = findings.iter().find(|one| one.rule == "resource-failing");
        assert!(full.unwrap().is_root_cause(), "{findings:#?}");
    }

    #[test]
    fn running_machines_with_one_bad_condition_are_one_finding() {
        let mut lab = Lab::new("AWS", Ipi);
        for name in ["worker-a", "worker-b"] {
            let condition = lab.condition("InstanceExists", "Unknown", 40, "the reel is jammed");
            lab.working_host(name, true);
            let machine = lab
                .provisioned(name, Lab::AGE + 5)
                .set("status/phase", "Running")
                .set("status/nodeRef/name", lab.host(name))
                .condition(condition);
            lab.add(machine.set("status/conditions/0/reason", "ErrorCheckingProvider"));
        }
        lab.has_root("resource-failing", "2 Machines are failing");
    }
}
