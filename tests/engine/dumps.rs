use mustsee::Selection;
use report::Report;
use serde_json::{Value, json};

use crate::support::*;

const ERROR: &str = "Error: no database at db:5432\n";

/// As the API gives it: only the List says what its items are.
fn list(kind: &str, items: &[Value]) -> String {
    let items: Vec<String> = items.iter().map(|item| format!("        {item}")).collect();
    let head = format!("{{\n    \"kind\": \"{kind}List\",\n    \"apiVersion\": \"v1\",");
    format!(
        "{head}\n    \"items\": [\n{}\n    ]\n}}\n",
        items.join(",\n")
    )
}

fn nodes() -> String {
    let status = json!({"conditions": [{"type": "Ready", "status": "True"}], "nodeInfo": {"kubeletVersion": "v1.30.2"}});
    list(
        "Node",
        &[json!({"metadata": {"name": "a"}, "status": status})],
    )
}

fn crashing(namespace: &str, name: &str) -> Value {
    let state = json!({"waiting": {"reason": "CrashLoopBackOff"}});
    let containers = json!([{"name": "app", "ready": false, "restartCount": 9, "state": state}]);
    json!({"metadata": {"namespace": namespace, "name": name}, "status": {"phase": "Running", "containerStatuses": containers}})
}

fn report_of(files: &[(&str, &str)]) -> Report {
    let files: Vec<(&str, &[u8])> = files
        .iter()
        .map(|(name, text)| (*name, text.as_bytes()))
        .collect();
    engine_with(&files).report(&Selection::Newest).unwrap()
}

#[test]
fn each_dump_is_named_and_advised_as_kubernetes() {
    let (nodes, pods) = (nodes(), list("Pod", &[crashing("shop", "cart")]));
    let log = format!(
        "==== START logs for container app of pod shop/cart \
            ====\n{ERROR}==== END logs for container app of pod shop/cart \
            ====\n"
    );
    let bundle = [
        ("b/cluster-resources/nodes.json", &*nodes),
        ("b/cluster-resources/pods/shop.json", &pods),
        (
            "b/cluster-resources/pods/logs/shop/cart/app-previous.log",
            ERROR,
        ),
    ];
    let folder = [
        ("d/nodes.json", &*nodes),
        ("d/shop/pods.json", &pods),
        ("d/shop/cart/logs.txt", &log),
    ];
    let reports = [
        (report_of(&bundle), "troubleshoot.sh support bundle"),
        (report_of(&folder), "kubectl cluster-info dump"),
        (
            report_of(&[(
                "out.txt",
                &format!(
                    "# from the test cluster\n$ kubectl cluster-info dump\n{nodes}{pods}{log}"
                ),
            )]),
            "kubectl cluster-info dump",
        ),
        (
            report_of(&[("out.txt", &format!("{nodes}{pods}{log}"))]),
            "kubectl cluster-info dump",
        ),
    ];
    for (report, kind) in reports {
        let text = plain(&report);
        assert_eq!(report.input.opened[0].kind, kind);
        assert!(
            report.findings[0].title.contains("no database at db:5432"),
            "{text}"
        );
        assert!(
            text.contains("Kubernetes v1.30.2") && text.contains("kubectl -n shop logs"),
            "{text}"
        );
        assert!(
            !text.contains("oc ") && !text.contains("OpenShift"),
            "{text}"
        );
    }
}

#[test]
fn thousands_of_failing_pods_fit_two_screens() {
    let pods: Vec<Value> = (0..5000)
        .map(|index| crashing(&format!("team-{}", index / 10), &format!("app{index}")))
        .collect();
    let report = report_of(&[("out.txt", &(nodes() + &list("Pod", &pods)))]);
    assert_eq!(report.findings.len(), 4);
    assert!(plain(&report).lines().count() < 100);
}

#[test]
fn minikubes_sections_are_logs_of_their_own() {
    let text = |last_run: &str| {
        format!(
            "\n==> Audit <==\n| start | --driver=docker | minikube |\n\n==> container status <==\n\
            CONTAINER IMAGE CREATED STATE NAME ATTEMPT POD ID POD\n\
            0a1b2c3d4e5f6 2e96e5913fc06 9 seconds ago {last_run} 1a1b2c3d4e5f6 etcd-minikube\n\
            9a1b2c3d4e5f6 2e96e5913fc06 2 minutes ago Exited etcd 0 1a1b2c3d4e5f6 etcd-minikube\n\n\
            ==> etcd [9a1b2c3d4e5f] <==\n\
            F0310 09:58:00.000000       1 main.go:9] open /var/lib/minikube/etcd/wal: no space left on device\n\n\
            ==> kubelet <==\nMar 10 09:58:01 minikube kubelet[7]: I0310 09:58:01.000000 7 kubelet.go:9] \"Started\"\n"
        )
    };
    let report = read("logs.txt", text("Exited etcd 1"));
    let shown = plain(&report);
    assert_eq!(report.input.opened[0].kind, "minikube logs");
    assert_eq!(roots(&report).len(), 1, "{shown}");
    assert_eq!(report.findings[0].evidence[0].line, 11);
    assert!(
        shown.contains("no space left") && !shown.contains("oc "),
        "{shown}"
    );
    assert!(roots(&read("logs.txt", text("Running etcd 1"))).is_empty());
}
