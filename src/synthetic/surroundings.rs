//! What the example has beside its fault, so that every view has something to show.

use super::Lab;

const DEFINITION: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tapes.backup.example.com
spec:
  group: backup.example.com
  names:
    kind: Tape
  versions:
  - name: v1
    storage: true
    additionalPrinterColumns:
    - jsonPath: .spec.shelf
      name: Shelf
      type: string
";

pub(crate) fn add(lab: &mut Lab) {
    lab.file(
        "cluster-scoped-resources/apiextensions.k8s.io/customresourcedefinitions/tapes.backup.example.com.yaml",
        DEFINITION,
    );
    lab.add(
        lab.object("backup.example.com/v1", "Tape", "weekly", 300)
            .set("metadata/namespace", "backup")
            .set("spec/shelf", "B7"),
    );
    machine_configs(lab);
    etcd(lab);
    let alert = |name: &str, severity: &str, message: &str| {
        let labels = format!(r#""labels":{{"alertname":"{name}","severity":"{severity}"}}"#);
        let annotations = format!(r#""annotations":{{"description":"{message}"}}"#);
        format!(r#"{{"alerts":[{{{labels},{annotations},"state":"firing","activeAt":"{}"}}]}}"#, lab.ago(520))
    };
    let alerts = [
        alert("Watchdog", "none", "This always fires, to show that alerting works."),
        alert("MachineWithoutValidNode", "warning", "A Machine has no Node."),
    ]
    .join(",");
    lab.file("monitoring/prometheus/rules.json", &format!(r#"{{"data":{{"groups":[{{"rules":[{alerts}]}}]}}}}"#));
    let line = format!(
        "{} stderr F I0310 00:15:00.000000       1 main.go:12] Connected to vCenter with password=example-only\n",
        lab.ago(586)
    );
    let pod = super::objects::pod_name("machine-api-controllers");
    lab.file(&format!("namespaces/openshift-machine-api/pods/{pod}/machine-controller/machine-controller/logs/rotated/0.log.20250310-002000"), &line);
}

fn machine_configs(lab: &mut Lab) {
    const VERSION: &str = "machineconfiguration.openshift.io/v1";
    for (name, server) in [("rendered-worker-1a2b", "pool"), ("rendered-worker-3c4d", "time")] {
        let source = format!("data:,server%20{server}.example.com%20iburst%0Amakestep%201.0%203%0Artcsync%0A");
        let files = serde_json::json!([{"path": "/etc/chrony.conf", "mode": 420, "contents": {"source": source}}]);
        lab.add(lab.object(VERSION, "MachineConfig", name, 590).set("spec/config/storage/files", files));
    }
    let pool = lab
        .object(VERSION, "MachineConfigPool", "worker", Lab::AGE)
        .condition(lab.condition("Updating", "True", 590, ""));
    let pool = pool.set("status/machineCount", 0).set("status/updatedMachineCount", 0);
    lab.add(
        pool.set("status/configuration/name", "rendered-worker-1a2b")
            .set("spec/configuration/name", "rendered-worker-3c4d"),
    );
}

fn etcd(lab: &mut Lab) {
    let list = |item: &dyn Fn(u32, String) -> String| {
        (0..3)
            .map(|id| item(id, format!("https://{}", Lab::address(&format!("master-{id}")))))
            .collect::<Vec<_>>()
            .join(",")
    };
    let members = list(&|id, url| {
        format!(r#"{{"ID":{},"name":"{}-master-{id}","peerURLs":["{url}:2380"]}}"#, 7100 + id, lab.prefix)
    });
    let statuses = list(&|id, _| {
        format!(
            r#"{{"Status":{{"header":{{"member_id":{}}},"version":"3.5.10","leader":7101,"dbSize":91000000}}}}"#,
            7100 + id
        )
    });
    let health = list(&|_, url| format!(r#"{{"endpoint":"{url}:2379","health":true,"took":"11ms"}}"#));
    lab.file("etcd_info/member_list.json", &format!(r#"{{"members":[{members}]}}"#));
    lab.file("etcd_info/endpoint_status.json", &format!("[{statuses}]"));
    lab.file("etcd_info/endpoint_health.json", &format!("[{health}]"));
}
