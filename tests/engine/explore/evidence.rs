use model::Install;

use super::*;

fn audit_line(stage: &str, user: &str, verb: &str, code: u16) -> String {
    let event = json!({
        "apiVersion": "audit.k8s.io/v1", "auditID": "1", "stage": stage, "verb": verb, "user": {"username": user},
        "objectRef": {"resource": "secrets", "namespace": "shop", "name": "key"}, "responseStatus": {"code": code},
        "requestReceivedTimestamp": "2025-03-10T09:58:00.000000Z", "stageTimestamp": "2025-03-10T09:58:01.500000Z",
    });
    format!("{event}\n")
}

#[test]
fn checks_say_what_the_verdict_rests_on() {
    let state = |lab: &Lab, area: &str| {
        let report = json!(
            engine_with(&[("a.tar", &lab.tar())])
                .report(&Selection::Newest)
                .unwrap()
        );
        let check = report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|check| check["area"] == area)
            .unwrap();
        format!(
            "{} {} {}",
            report["verdict"]["state"], check["state"], check["command"]
        )
    };
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.working_host("worker-a", true);
    assert_eq!(
        state(&lab, "api"),
        r#""healthy" "not-collected" "oc adm must-gather -- /usr/bin/gather_audit_logs""#
    );
    lab.file(
        "etcd_info/endpoint_health.json",
        r#"[{"endpoint":"https://10.0.0.1:2379","health":true}]"#,
    );
    assert_eq!(state(&lab, "etcd"), r#""healthy" "ok" null"#);
    lab.file(
        "etcd_info/alarm_list.json",
        r#"{"alarms":[{"memberID":1,"alarm":1}]}"#,
    );
    assert_eq!(state(&lab, "etcd"), r#""faulty" "alarm" null"#);
    assert_eq!(state(&lab, "operators"), r#""faulty" "ok" null"#);
}

#[test]
fn the_api_view_counts_each_request_once_and_filters() {
    let watch = audit_line("ResponseStarted", "ann", "watch", 200)
        + &audit_line("ResponseComplete", "ann", "watch", 200);
    let log = watch
        + &audit_line("ResponseComplete", "bob", "get", 403).repeat(3)
        + r#"{"apiVersion":"audit.k8s"#;
    let (packed, plain) = (gzip(log.as_bytes()), log.as_bytes());
    let mut explorer = explorer(&[("audit.log.gz", &packed), ("copy.log", plain)]);
    assert_eq!(unreadable(explorer.report()), "");
    let all = sheet(&mut explorer, "view=api", None);
    assert!(
        all.contains("4 of 4 requests") && all.contains("bob|3|75%") && all.contains("1.5 s"),
        "{all}"
    );
    let filtered = sheet(&mut explorer, "view=api&status=200", None);
    assert!(
        filtered.contains("ann|1|100%") && !filtered.contains("bob"),
        "{filtered}"
    );
}

#[test]
fn a_damaged_audit_log_is_a_gap_and_people_get_stand_ins() {
    let line = audit_line("ResponseComplete", "roberta", "delete", 200);
    let report = engine_with(&[("audit.log", format!("{line}oops\n{line}").as_bytes())])
        .report(&Selection::Newest)
        .unwrap();
    assert!(
        unreadable(&report)
            .contains("1 line that no audit event could be read from, from line 2 on")
    );
    assert!(
        json!(report)
            .to_string()
            .contains("Secret shop/key was deleted by roberta")
    );
    assert!(!json!(report.anonymous(&[])).to_string().contains("roberta"));
}

#[test]
fn the_views_of_etcd_a_node_and_the_network_show_their_sources() {
    let mut lab = example();
    let node = lab
        .node("master-0")
        .set("status/allocatable", json!({"cpu": "4", "pods": "10"}));
    let pod = lab.pod("shop", "cart").set(
        "spec/containers",
        [json!({"resources": {"requests": {"cpu": "1500m"}}})],
    );
    [node, pod].into_iter().for_each(|object| lab.add(object));
    let tar = lab.tar();
    let mut explorer = explorer(&[("a.tar", &tar)]);
    let expected = [
        ("view=etcd", "Slow applies|4|410 ms|1.3 s"),
        ("view=etcd", "91 MB of 8.6 GB"),
        (
            "view=node&name=demo-master-0",
            "cpu|1.50 cores|4.00 cores|37%",
        ),
        (
            "view=node&name=demo-master-0",
            "Container at its memory limit|exporter|1|2025-03-10 06:40:00",
        ),
        (
            "view=node&name=demo-master-1",
            "kernel's log is not in the input",
        ),
        (
            "view=network",
            "reachable||demo-master-0|Pod on demo-master-1",
        ),
    ];
    for (view, words) in expected {
        let shown = sheet(&mut explorer, view, None);
        assert!(shown.contains(words), "{words} in {shown}");
    }
}

#[test]
fn a_revision_shows_its_diff_without_credentials() {
    let mut lab = example();
    for (revision, image, password) in [
        (1, "cart:1", "CANARYoldCANARY"),
        (2, "cart:2", "CANARYnewCANARY"),
    ] {
        let container =
            json!({"image": image, "env": [{"name": "DB_PASSWORD", "value": password}]});
        let set = lab.object(
            "apps/v1",
            "ReplicaSet",
            &format!("cart-{revision}"),
            100 - revision,
        );
        lab.add(
            set.set("metadata/namespace", "shop")
                .set(
                    "metadata/annotations/deployment.kubernetes.io~revision",
                    revision.to_string(),
                )
                .set(
                    "metadata/ownerReferences",
                    [json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "cart"})],
                )
                .set("spec/template/spec/containers", [container]),
        );
    }
    let tar = lab.tar();
    let mut explorer = explorer(&[("a.tar", &tar)]);
    let change = link(&mut explorer, "view=changes", "the pod template, in cart-2");
    let diff = format!("{:?}", sheet_at(&mut explorer, &change, None));
    assert!(
        diff.contains("cart:1") && diff.contains("cart:2") && !diff.contains("CANARY"),
        "{diff}"
    );
    let edit = link(&mut explorer, "view=changes", "spec.noProxy");
    assert!(format!("{:?}", sheet_at(&mut explorer, &edit, None)).contains(".example.com"));
}

#[test]
fn a_workload_shows_the_service_that_misses_it() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let object = |version, kind| {
        lab.object(version, kind, "cart", 60)
            .set("metadata/namespace", "shop")
    };
    let deployment = object("apps/v1", "Deployment")
        .set("spec/template/metadata/labels", json!({"app": "cart"}));
    let service = object("v1", "Service").set("spec/selector", json!({"app": "kart"}));
    lab.list("shop", "deployments", [deployment]);
    lab.list("shop", "services", [service]);
    lab.list("shop", "pods", [lab.pod("shop", "cart")]);
    let shown = sheet(
        &mut explorer(&[("a.tar", &lab.tar())]),
        "view=workloads",
        None,
    );
    assert!(
        shown.contains(
            "0 of 1|Service cart > Deployment cart|Service shop/cart: its selector matches no pod"
        ),
        "{shown}"
    );
}

#[test]
fn changes_name_the_person_that_an_audit_log_knows() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.file(
        "audit_logs/kube-apiserver/lab-master-0-audit.log",
        &audit_line("ResponseComplete", "ann", "delete", 200),
    );
    let changes = sheet(
        &mut explorer(&[("a.tar", &lab.tar())]),
        "view=changes",
        None,
    );
    assert!(
        changes.contains("ann") && changes.contains("deleted") && changes.contains("key"),
        "{changes}"
    );
}
