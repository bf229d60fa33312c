//! `diff`.

use model::{Install, text::time::Time};
use serde_json::{Value, json};
use synthetic::{Lab, Object};

use super::run;

/// The exit code and the output.
fn diff(sides: [&Lab; 2], flags: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, lab) in ["a.tar", "b.tar"].into_iter().zip(sides) {
        std::fs::write(folder.path().join(name), lab.tar()).unwrap();
    }
    let (code, out, error) = run(
        folder.path(),
        &[&["diff", "a.tar", "b.tar"], flags].concat(),
        b"",
    );
    assert!(code < 2, "{error}");
    (code, out)
}

fn as_json(sides: [&Lab; 2]) -> Value {
    serde_json::from_str(&diff(sides, &["--json"]).1).unwrap()
}

fn in_shop(lab: &Lab, kind: &str, name: &str) -> Object {
    lab.object("v1", kind, name, 600)
        .set("metadata/namespace", "shop")
}

fn rolled_out(lab: &Lab, hash: &str, count: usize) -> Vec<Object> {
    let owner = json!([{"kind": "ReplicaSet", "name": format!("cart-{hash}")}]);
    let pod = |number| {
        lab.pod("shop", &format!("cart-{hash}-{number}"))
            .set("metadata/ownerReferences", &owner)
    };
    (0..count).map(pod).collect()
}

fn before_and_after() -> [Lab; 2] {
    [("a", 2, "hunter22"), ("b", 3, "hunter33")].map(|(side, pods, password)| {
        let mut lab = Lab::new("GCP", Install::Ipi);
        lab.list("shop", "pods", rolled_out(&lab, side, pods));
        let settings = json!({"app.conf": format!("port=80\nmode={side}\n"), "config.json": format!(r#"{{"log":{{"level":"{side}"}},"same":1}}"#)});
        lab.list("shop", "configmaps", [in_shop(&lab, "ConfigMap", "cart").set("data", settings)]);
        lab.list("shop", "secrets", [in_shop(&lab, "Secret", "login").set("data/user", password)]);
        let file = json!([{"path": "/etc/a.conf", "contents": {"source": format!("data:,one%0Atwo%3D{side}%0A")}}]);
        lab.add(lab.object("machineconfiguration.openshift.io/v1", "MachineConfig", "99-own", 9).set("spec/config/storage/files", file));
        lab.add(lab.node("master-1").set("metadata/resourceVersion", pods.to_string()).set("status/conditions/0/lastHeartbeatTime", lab.ago(pods as i64)));
        if side == "a" {
            lab.list("shop", "services", [in_shop(&lab, "Service", "cart")]);
        } else {
            lab.add(lab.silent_node("master-0", 60).set("spec/unschedulable", true));
        }
        lab
    })
}

#[test]
fn two_gathers_of_one_cluster_give_findings_and_fields_without_noise() {
    let [before, after] = &before_and_after();
    let found = as_json([before, after]);
    assert!(
        found["findings"]["new"][0]["title"]
            .as_str()
            .unwrap()
            .contains("lab-master-0")
    );
    assert_eq!(
        as_json([after, before])["findings"]["gone"],
        found["findings"]["new"]
    );
    let objects = found["objects"].as_array().unwrap();
    let fields = |subject: &str| {
        objects
            .iter()
            .find(|object| object["subject"] == subject)
            .unwrap()["fields"]
            .clone()
    };
    assert_eq!(
        fields("ConfigMap/shop/cart"),
        json!([
        {"path": "data['app.conf']", "before": "mode=a\n", "after": "mode=b\n"},
        {"path": "data['config.json'].log.level", "before": "a", "after": "b"}])
    );
    assert_eq!(
        fields("MachineConfig/99-own"),
        json!([{"path": "spec['/etc/a.conf']", "before": "two=a\n", "after": "two=b\n"}])
    );
    assert_eq!(
        fields("Secret/shop/login"),
        json!([{"path": "data.user", "before": "[redacted]", "after": "[redacted]"}])
    );
    assert_eq!(
        fields("Node/lab-master-0")[0],
        json!({"path": "spec.unschedulable", "before": null, "after": true})
    );
    assert_eq!(
        found["replaced"],
        json!([{"subject": "Pod/shop/cart-*", "count": 2}])
    );
    assert_eq!(
        (objects.len(), &objects[4]["change"]),
        (5, &json!("added")),
        "the third pod, and neither master-1 nor the Service"
    );
    assert!(
        found["not_compared"][0]
            .as_str()
            .unwrap()
            .contains("Service")
    );
    assert_eq!(diff([after, after], &[]).0, 0);
    assert_eq!(
        diff([before, after], &["--kind", "cm", "--json"])
            .1
            .matches("\"subject\"")
            .count(),
        1
    );
}

#[test]
fn every_form_is_without_credentials_and_a_link_and_the_json_open_again() {
    let ([before, after], folder) = (&before_and_after(), tempfile::tempdir().unwrap());
    for format in ["text", "markdown", "html", "json", "link"] {
        let (code, mut text) = diff([before, after], &["--format", format, "--anonymise"]);
        if ["json", "link"].contains(&format) {
            text = run(folder.path(), &["-"], text.as_bytes()).1;
        }
        assert!(
            code == 1 && text.contains("mode=b") && text.contains("1 new root cause"),
            "{format}: {text}"
        );
        assert!(
            !text.contains("hunter") && !text.contains("lab-master"),
            "{format}: {text}"
        );
    }
}

#[test]
fn of_two_clusters_only_what_is_set_differently_shows() {
    let [staging, production] = [("stage-x7k2p", "10.0.0.1", 1), ("prod-b4nq9", "10.9.0.7", 3)].map(|(name, address, replicas)| {
        let mut lab = Lab::named(name, Time(1_741_600_800), "GCP", Install::Ipi);
        let spec = json!({"replicas": replicas, "bucket": format!("{name}-images"), "peer": format!("https://{address}:443")});
        lab.list("shop", "widgets", [in_shop(&lab, "Widget", "cart").set("spec", spec).set("status/ready", replicas).set("metadata/uid", name)]);
        lab.list("shop", "pods", rolled_out(&lab, "a", replicas));
        lab
    });
    let found = as_json([&staging, &production]);
    assert_eq!(found["is_same_cluster"], false);
    assert_eq!(
        found["objects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|object| &object["fields"])
            .collect::<Vec<_>>(),
        [&json!([{"path": "spec.replicas", "before": 1, "after": 3}])]
    );
}

#[test]
fn the_joined_timeline_has_what_the_later_gather_has_forgotten() {
    let mut before = Lab::new("GCP", Install::Ipi);
    before.add(before.degraded("dns", 90, "It was down"));
    let mut after = Lab::named("lab", before.now.plus(86_400), "GCP", Install::Ipi);
    after.add(after.degraded("etcd", 60, "It is down"));
    let timeline = &as_json([&before, &after])["timeline"];
    let degraded = |name: &str| {
        let lane = timeline["lanes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|lane| lane["operator"] == name)
            .unwrap();
        lane["spans"]
            .as_array()
            .unwrap()
            .iter()
            .find(|span| span["state"] == "degraded")
            .unwrap()["from"]
            .clone()
    };
    assert_eq!(
        [degraded("dns"), degraded("etcd")],
        [json!(before.ago(90)), json!(after.ago(60))]
    );
}

#[test]
fn a_namespace_that_is_gone_is_a_difference() {
    let after = Lab::new("GCP", Install::Ipi);
    let mut before = after.clone();
    before.list("shop", "services", [in_shop(&after, "Service", "cart")]);
    assert_eq!(diff([&before, &after], &[]).0, 1);
    assert_eq!(
        as_json([&before, &after])["overview"],
        json!([{"topic": "Namespace", "name": "shop", "before": "there", "after": "deleted, or not collected"}])
    );
}
