//! The views of objects, events and alerts.

use synthetic::Object;

use super::*;

fn in_shop(lab: &Lab, version: &str, kind: &str, name: &str) -> Object {
    lab.object(version, kind, name, 100)
        .set("metadata/namespace", "shop")
}

#[test]
fn an_event_that_repeats_is_in_every_range_that_it_spans() {
    let mut lab = example();
    let event = lab
        .event(["Pod", "shop", "web"], 10, "NetworkNotReady", "no CNI")
        .set("metadata/namespace", "shop");
    lab.list("shop", "events", [event.set("firstTimestamp", lab.ago(30))]);
    let bytes = lab.tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let mut between = |from: &str, to: &str| {
        sheet(
            &mut explorer,
            &format!("view=moment&from=2025-03-10 {from}&to=2025-03-10 {to}&text=CNI"),
            None,
        )
    };
    let row = "09:30:00|Warning event|Pod/web|12|NetworkNotReady (repeated until 2025-03-10 09:50:00): no CNI";
    assert!(between("09:40", "09:42").contains(row));
    assert_eq!(
        [between("09:20", "09:29"), between("09:51", "09:59")],
        ["Nothing matches.\n"; 2]
    );
}

#[test]
fn an_owner_is_of_the_group_that_its_reference_names() {
    let mut lab = example();
    for version in ["config.openshift.io/v1", "operator.openshift.io/v1"] {
        lab.add(lab.object(version, "Network", "cluster", 100));
    }
    let owner =
        json!([{"apiVersion": "operator.openshift.io/v1", "kind": "Network", "name": "cluster"}]);
    lab.list(
        "shop",
        "configmaps",
        [lab.config_map("shop", "script")
            .set("metadata/ownerReferences", owner)],
    );
    let bytes = lab.tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let owner = link(
        &mut explorer,
        "view=object&kind=ConfigMap&namespace=shop&name=script",
        "Network cluster",
    );
    assert!(sheet(&mut explorer, &owner, None).contains("apiVersion: operator.openshift.io/v1"));
}

#[test]
fn an_alert_opens_with_its_labels_annotations_and_rule() {
    let alert = |name: &str| json!({"labels": {"alertname": name, "disk": "sda"}, "annotations": {"runbook_url": "https://example.com/r"}});
    let rule = json!({"query": "free_bytes < 10", "duration": 600, "alerts": [alert("DiskFull")]});
    let rules = json!({"data": {"groups": [{"rules": [rule]}]}}).to_string();
    let mut lab = Lab::new("AWS", model::Install::Ipi);
    lab.file("monitoring/prometheus/rules.json", &rules);
    let (bytes, more) = (lab.tar(), json!([alert("DiskSlow")]).to_string());
    let mut explorer = explorer(&[("g", &bytes), ("alerts.json", more.as_bytes())]);
    let mut opened = |name: &str| {
        let fragment = link(&mut explorer, "view=alerts", name);
        sheet(&mut explorer, &fragment, None)
    };
    let text = opened("DiskFull");
    for part in [
        "Fires after: 10 min",
        "disk=sda",
        "runbook_url|https://example.com/r",
        "free_bytes < 10",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert!(opened("DiskSlow").contains("without its rule"));
}

#[test]
fn a_refusal_by_prometheus_is_not_an_absence_of_alerts() {
    let mut lab = Lab::new("AWS", model::Install::Ipi);
    lab.file(
        "monitoring/prometheus/rules.json",
        r#"{"status":"error","error":"unavailable"}"#,
    );
    assert!(
        sheet(&mut explorer(&[("g", &lab.tar())]), "view=alerts", None)
            .starts_with("Alerts were not collected")
    );
}

#[test]
fn selectors_take_sets_whether_typed_or_stated() {
    let mut lab = example();
    let pod = |app: &str| in_shop(&lab, "v1", "Pod", app).set("metadata/labels/app", app);
    lab.list(
        "shop",
        "pods",
        [
            pod("db"),
            pod("guard"),
            pod("web"),
            in_shop(&lab, "v1", "Pod", "bare"),
        ],
    );
    let expressions = json!([{"key": "app", "operator": "In", "values": ["db", "web"]}]);
    lab.add(
        in_shop(&lab, "policy/v1", "PodDisruptionBudget", "two")
            .set("spec/selector/matchExpressions", expressions),
    );
    let bytes = lab.tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let pods = |text: String| {
        let names = text
            .lines()
            .filter_map(|row| row.strip_prefix("shop|")?.split('|').next());
        names.collect::<Vec<_>>().join(" ")
    };
    let table = |selector: &str| format!("view=resources&kind=Pod&namespace=shop&label={selector}");
    for (selector, expected) in [
        ("app in (db,guard)", "db guard"),
        ("app notin (db)", "bare guard web"),
        ("app, app notin(db, web)", "guard"),
        ("app = db", "db"),
        ("app!=db,app!=web", "bare guard"),
        ("!app", "bare"),
    ] {
        assert_eq!(
            pods(sheet(&mut explorer, &table(selector), None)),
            expected,
            "{selector}"
        );
    }
    assert!(sheet(&mut explorer, &table("app among (db)"), None).contains("is no label selector"));
    let budget = sheet(
        &mut explorer,
        "view=object&kind=PodDisruptionBudget&namespace=shop&name=two",
        None,
    );
    assert_eq!(pods(budget), "db web");
}

#[test]
fn go_to_knows_kinds_as_oc_get_does() {
    let mut lab = example();
    let kinds = [
        ("v1", "Service", "svc", "Services"),
        ("v1", "Namespace", "ns", "Namespaces"),
        ("apps/v1", "DaemonSet", "ds", "DaemonSets"),
        ("apps/v1", "StatefulSet", "STS", "StatefulSets"),
        ("apps/v1", "Deployment", "deployment.apps", "Deployments"),
        (
            "storage.k8s.io/v1",
            "StorageClass",
            "storageclasses",
            "StorageClasses",
        ),
        ("config.openshift.io/v1", "Proxy", "proxies", "Proxies"),
        (
            "machineconfiguration.openshift.io/v1",
            "MachineConfig",
            "mc",
            "MachineConfigs",
        ),
    ];
    for (version, kind, ..) in kinds {
        lab.add(in_shop(&lab, version, kind, "console"));
    }
    lab.add(in_shop(&lab, "v1", "Pod", "node-exporter"));
    let bytes = lab.tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let mut first = |typed: &str| {
        sheet(&mut explorer, &format!("view=find&text={typed}"), None)
            .lines()
            .nth(2)
            .unwrap_or_default()
            .to_owned()
    };
    for (_, _, typed, plural) in kinds {
        assert!(
            first(typed).starts_with(&format!("{plural}|all of")),
            "{typed}"
        );
    }
    assert_eq!(
        [first("deployments/console"), first("svc cons")],
        ["console|Deployment shop", "console|Service shop"]
    );
    assert_eq!(first("node exporter"), "node-exporter|Pod shop");
}

#[test]
fn every_change_between_two_machine_configs_shows() {
    let mut lab = example();
    for (name, [device, hash, owner, binary, line, end]) in [
        (
            "old",
            [
                "/dev/sda",
                "$6$salt$firstfirst",
                "root",
                "%01",
                "%0A",
                "%0A",
            ],
        ),
        (
            "new",
            [
                "/dev/sdb",
                "$6$salt$othersecond",
                "core",
                "%02",
                "%0D%0A",
                "",
            ],
        ),
    ] {
        let file = |path: &str, data: &str| json!({"path": path, "contents": {"source": format!("data:,{data}")}});
        let files = [
            Object(file("/owned", "x")).set("user/name", owner).0,
            file("/binary", &format!("%FF{binary}")),
            file("/crlf", &format!("x{line}")),
            file("/open", &format!("x{end}")),
            file("/same", "x"),
        ];
        let config = json!({
            "storage": {"disks": [{"device": device}], "files": files},
            "passwd": {"users": [{"name": "core", "passwordHash": hash}]},
        });
        lab.add(
            lab.object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfig",
                name,
                9,
            )
            .set("spec/config", config),
        );
    }
    let text = sheet(
        &mut explorer(&[("g", &lab.tar())]),
        "view=machineconfigs&name=old&with=new",
        None,
    );
    for part in [
        "6 of 7 files, units and settings differ",
        "[Settings]\n-config.storage.disks[0].device: /dev/sda\n+config.storage.disks[0].device: /dev/sdb\n",
        "[User core]\n-passwordHash: [redacted]\n+passwordHash: [redacted]\n",
        "[/owned]\n-user.name: root\n+user.name: core\n",
        "[/binary]\n-(2 bytes that are no text",
        "[/crlf]\n-x\n+x␍\n",
        "[/open]\n x\n+(no line end)\n",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn an_insights_archive_gives_the_kinds_that_its_files_do_not_state() {
    let object = json!({"metadata": {"name": "one"}, "spec": {}}).to_string();
    let cut_down = json!({"apiVersion": "operator.openshift.io/v1", "kind": "Etcd", "name": "one", "spec": {}});
    let cut_down = cut_down.to_string();
    let files = [
        ("config/node/one.json", "Node", &object),
        ("config/proxy.json", "Proxy", &object),
        (
            "config/pdbs/openshift-monitoring/one.json",
            "PodDisruptionBudget",
            &object,
        ),
        (
            "config/storage/storageclasses/one.json",
            "StorageClass",
            &object,
        ),
        (
            "config/validatingwebhookconfigurations/one.json",
            "ValidatingWebhookConfiguration",
            &object,
        ),
        (
            "config/mutatingwebhookconfigurations/one.json",
            "MutatingWebhookConfiguration",
            &object,
        ),
        ("config/crd/one.json", "CustomResourceDefinition", &object),
        (
            "config/clusteroperator/operator.openshift.io/etcd/one.json",
            "Etcd",
            &cut_down,
        ),
    ];
    let mut members = files.map(|(path, _, text)| (path, text));
    for _ in 0..2 {
        members.reverse();
        let bytes = tar_of(&members);
        let mut explorer = explorer(&[("insights.tar", &bytes)]);
        for (_, kind, _) in files {
            let table = sheet(&mut explorer, &format!("view=resources&kind={kind}"), None);
            assert!(table.contains("\none|"), "{kind}\n{table}");
        }
    }
}

#[test]
fn a_pasted_row_opens_as_an_object() {
    let table = b"$ oc get pods -n shop\nNAME   READY   STATUS    RESTARTS   AGE\ncart   0/1     Pending   0          9m\n";
    let shown = sheet(
        &mut explorer(&[("paste", table)]),
        "view=object&kind=Pod&namespace=shop&name=cart",
        None,
    );
    assert!(shown.contains("phase: Pending"), "{shown}");
}
