//! What a verdict says of each area, and of evidence that is damaged.

use model::Install;
use report::{Area, Report, State, checks::CheckState, update::checklist};
use serde_json::json;
use synthetic::Lab;

use crate::support::*;

fn lab() -> Lab {
    Lab::new("GCP", Install::Ipi)
}

#[track_caller]
fn inconclusive(report: &Report, area: Area) -> &str {
    let check = report
        .checks
        .iter()
        .find(|check| check.area == area)
        .unwrap();
    assert!(
        check.inconclusive && check.state != CheckState::Ok,
        "{check:?}"
    );
    &check.text
}

#[test]
fn an_area_is_not_fine_against_its_own_count() {
    let mut lab = lab();
    let young = lab
        .object("apps/v1", "Deployment", "cart", 1)
        .set("metadata/namespace", "shop");
    lab.list("shop", "deployments", [young]);
    let stale = lab.pod("openshift-dns", "dns").set(
        "status/conditions",
        [lab.condition("Ready", "False", 1, "")],
    );
    lab.add(stale);
    let report = lab.report();
    assert_eq!(
        inconclusive(&report, Area::Workloads),
        "0 of 1 application workload is ready."
    );
    assert_eq!(
        inconclusive(&report, Area::Pods),
        "1 of 2 platform pods are ready."
    );
    assert!(plain(&report).contains("Inconclusive: Pods, Workloads."));
}

#[test]
fn an_operator_that_has_just_become_available_has_failed() {
    let mut lab = lab();
    lab.add(lab.operator("dns").set(
        "status/conditions",
        [lab.condition("Available", "True", 4, "")],
    ));
    let lanes = lab.report().timeline.lanes;
    let recovered: Vec<_> = lanes
        .iter()
        .filter_map(|lane| Some((&*lane.operator, lane.recovered?)))
        .collect();
    assert_eq!(recovered, [("dns", lab.ago(4))]);
}

#[test]
fn damaged_evidence_is_a_gap_and_makes_the_verdict_partial() {
    let cut_list = "---\napiVersion: apps/v1\nitems:\n- apiVersion: apps/v1\n  kind: Deployment\n  metadata:\n    name: a\n";
    for (path, text) in [
        (
            "monitoring/prometheus/rules.json",
            r#"{"data":{"groups":[{"#,
        ),
        ("monitoring/prometheus/rules.json", ""),
        ("etcd_info/endpoint_status.json", ""),
        (
            "namespaces/openshift-etcd/pods/etcd-lab-master-0/etcd/etcd/logs/current.log",
            "",
        ),
        ("nodes/lab-master-0/dmesg", ""),
        ("namespaces/openshift-dns/apps/deployments.yaml", cut_list),
        ("namespaces/openshift-dns/apps/deployments.yaml", ""),
        (
            "namespaces/shop/policy/poddisruptionbudgets.yaml",
            &cut_list.replace("Deployment", "PodDisruptionBudget"),
        ),
    ] {
        let mut lab = lab();
        assert_eq!(lab.report().verdict.state, State::Healthy);
        lab.file(path, text);
        let report = lab.report();
        assert!(unreadable(&report).contains(path), "{path}");
        assert_eq!(report.verdict.state, State::Partial, "{path}");
    }
}

#[test]
fn an_area_with_a_damaged_file_is_not_fine() {
    let mut lab = lab();
    lab.etcd_status(90_000_000, &[]);
    lab.file("etcd_info/alarm_list.json", r#"{"alarms":[{"#);
    assert!(inconclusive(&lab.report(), Area::Etcd).ends_with("but not all of it could be read."));
}

#[test]
fn a_webhook_without_pods_and_only_a_paused_master_pool_hinder_an_update() {
    let sections = |lab: &Lab| {
        let report = lab.report();
        checklist(&report, None)
            .sections
            .iter()
            .map(|(heading, _)| *heading)
            .collect::<Vec<_>>()
    };
    for (pool, expected) in [("worker", &[][..]), ("master", &["What will stall it"])] {
        let mut lab = lab();
        let pool = lab.object(
            "machineconfiguration.openshift.io/v1",
            "MachineConfigPool",
            pool,
            600,
        );
        lab.add(pool.set("spec/paused", true));
        assert_eq!(sections(&lab), expected);
    }
    let finding = |id: &str, rule: &str, causes: &[&str]| json!({"id": id, "rule": rule, "caused_by": causes, "areas": ["workloads"]});
    let mut report = lab().report();
    let chain = [
        finding("a", "application-unschedulable", &[]),
        finding("b", "webhook-without-backend", &["a"]),
    ];
    report.findings = serde_json::from_value(json!(chain)).unwrap();
    assert_eq!(checklist(&report, None).sections[0].1[0].id, "a");
    report.findings.pop();
    assert!(checklist(&report, None).sections.is_empty());
}

#[test]
fn of_csrs_that_name_no_host_only_the_last_quarter_of_an_hour_is_approved() {
    let row = |age: u32| {
        format!(
            "csr-a{age:04}   {age}m   kubernetes.io/kube-apiserver-client-kubelet   {}   Pending\n",
            model::BOOTSTRAPPER
        )
    };
    let table = "$ oc get csr\n".to_owned() + &[17, 18, 32, 33, 47, 48].map(row).concat();
    let text = json!(read("pasted.txt", table).findings[0].next_steps).to_string();
    assert!(
        text.contains("approve csr-a0017 csr-a0018`")
            || text.contains("approve csr-a0018 csr-a0017`"),
        "{text}"
    );
}

#[test]
fn advice_names_the_real_unit_and_warns_before_a_deletion() {
    for (line, advice) in [
        (
            "Error: mount.nfs: rpc.statd is not running but is required for remote locking",
            "systemctl status rpc-statd`",
        ),
        (
            "Error: FirewallD is not running",
            "systemctl status firewalld`",
        ),
        (
            "Error: CustomResourceDefinition a exists and cannot be imported: invalid ownership metadata",
            "A CRD takes all its objects",
        ),
        (
            "error: unable to retrieve the complete list of server APIs: apps.openshift.io/v1: stale GroupVersion discovery",
            "Never delete an APIService of the platform",
        ),
    ] {
        let findings = json!(read("pasted.txt", line).findings).to_string();
        assert!(findings.contains(advice), "{findings}");
    }
}
