//! Events of both APIs, in YAML and JSON.

use model::{Install, Status, TransitionSource};
use report::Report;
use serde_json::json;
use synthetic::{Lab, Object};

use crate::support::*;

const FLIP: &str =
    "Status for clusteroperator/dns changed: Degraded changed from False to True (\"no tape\")";

/// One Normal event that was seen from 50 minutes ago until 5 minutes ago, in each form that the APIs give it.
fn forms(
    lab: &Lab,
    [kind, name]: [&str; 2],
    reason: &str,
    message: &str,
    count: u32,
) -> [Object; 3] {
    let about = json!({"kind": kind, "namespace": "openshift-dns", "name": name});
    let event = |version: &str| {
        let event = lab
            .object(version, "Event", "e.1", 50)
            .set("metadata/namespace", "openshift-dns");
        event.set("type", "Normal").set("reason", reason)
    };
    let (first, last) = (lab.ago(50), lab.ago(5));
    let core = event("v1")
        .set("involvedObject", &about)
        .set("message", message)
        .set("count", count);
    let newer = || {
        event("events.k8s.io/v1")
            .set("regarding", &about)
            .set("note", message)
    };
    [
        core.set("firstTimestamp", first).set("lastTimestamp", last),
        newer()
            .set("deprecatedFirstTimestamp", first)
            .set("deprecatedLastTimestamp", last)
            .set("deprecatedCount", count),
        newer()
            .set("eventTime", first)
            .set("series", json!({"count": count, "lastObservedTime": last})),
    ]
}

/// The event as a gather's YAML, and as CI's JSON.
fn reports(lab: &Lab, event: &Object) -> [Report; 2] {
    let mut gather = lab.clone();
    gather.add(event.clone());
    let list = json!({"apiVersion": "v1", "items": [event.0], "kind": "List"}).to_string();
    [
        gather.report(),
        try_read(&[("mg.tar", &lab.tar()), ("events.json", list.as_bytes())]).unwrap(),
    ]
}

fn with_pending_claim() -> Lab {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let claim = lab
        .object("v1", "PersistentVolumeClaim", "data", 90)
        .set("metadata/namespace", "openshift-dns");
    lab.add(claim.set("status/phase", "Pending"));
    lab
}

#[test]
fn every_form_gives_transitions() {
    let lab = Lab::new("AWS", Install::Ipi);
    for event in forms(
        &lab,
        ["Deployment", "dns-operator"],
        "OperatorStatusChanged",
        FLIP,
        2,
    ) {
        for report in reports(&lab, &event) {
            let of_events = report
                .transitions
                .iter()
                .filter(|one| one.source == TransitionSource::Event);
            let flips: Vec<_> = of_events.map(|one| (one.status, one.time)).collect();
            assert_eq!(
                flips,
                [(Status::True, lab.ago(50)), (Status::True, lab.ago(5))],
                "{}",
                event.0
            );
        }
    }
}

#[test]
fn in_every_form_a_normal_event_that_keeps_coming_is_a_clue() {
    let lab = with_pending_claim();
    for (count, alarms) in [(3, 0), (200, 1)] {
        for event in forms(
            &lab,
            ["PersistentVolumeClaim", "data"],
            "ExternalProvisioning",
            "it waits",
            count,
        ) {
            assert_eq!(
                reports(&lab, &event).map(|report| roots(&report).len()),
                [alarms; 2],
                "{}",
                event.0
            );
        }
    }
}

#[test]
fn an_event_in_both_apis_counts_once() {
    let mut lab = with_pending_claim();
    let [core, newer, _] = forms(
        &lab,
        ["PersistentVolumeClaim", "data"],
        "ExternalProvisioning",
        "it waits",
        200,
    );
    lab.add(core);
    lab.add(
        newer
            .set("deprecatedCount", 204)
            .set("deprecatedLastTimestamp", lab.ago(4)),
    );
    let cluster = crate::support::cluster_in("a.tar", "a.tar", &lab.tar()).unwrap();
    assert_eq!(
        cluster
            .events
            .iter()
            .map(|event| event.count)
            .collect::<Vec<_>>(),
        [204]
    );
}

#[test]
fn an_event_about_a_namesake_in_another_namespace_is_no_clue() {
    let mut lab = with_pending_claim();
    lab.add(lab.event(
        ["PersistentVolumeClaim", "shop", "data"],
        2,
        "ProvisioningFailed",
        "no tape",
    ));
    assert!(roots(&lab.report()).is_empty());
    lab.add(lab.event(
        ["PersistentVolumeClaim", "openshift-dns", "data"],
        2,
        "ProvisioningFailed",
        "no tape",
    ));
    assert_eq!(roots(&lab.report()), ["resource-failing"]);
}
