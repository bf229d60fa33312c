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
    evidence(lab);
    let line = format!(
        "{} stderr F I0310 00:15:00.000000       1 main.go:12] Connected to vCenter with password=example-only\n",
        lab.ago(586)
    );
    let pod = super::objects::pod_name("machine-api-controllers");
    lab.file(&format!("namespaces/openshift-machine-api/pods/{pod}/machine-controller/machine-controller/logs/rotated/0.log.20250310-002000"), &line);
}

fn machine_configs(lab: &mut Lab) {
    const VERSION: &str = "machineconfiguration.openshift.io/v1";
    for (name, server) in [
        ("rendered-worker-1a2b", "pool"),
        ("rendered-worker-3c4d", "time"),
    ] {
        let source = format!(
            "data:,server%20{server}.example.com%20iburst%0Amakestep%201.0%203%0Artcsync%0A"
        );
        let files = serde_json::json!([{"path": "/etc/chrony.conf", "mode": 420, "contents": {"source": source}}]);
        lab.add(
            lab.object(VERSION, "MachineConfig", name, 590)
                .set("spec/config/storage/files", files),
        );
    }
    let pool = lab
        .object(VERSION, "MachineConfigPool", "worker", Lab::AGE)
        .condition(lab.condition("Updating", "True", 590, ""));
    let pool = pool
        .set("status/machineCount", 0)
        .set("status/updatedMachineCount", 0);
    lab.add(
        pool.set("status/configuration/name", "rendered-worker-1a2b")
            .set("spec/configuration/name", "rendered-worker-3c4d"),
    );
}

/// Adds a little to each source of evidence, and no fault to any.
fn evidence(lab: &mut Lab) {
    lab.etcd_status(91_000_000, &[]);
    lab.etcd_log(
        "master-1",
        590,
        r#""msg":"enabled backend quota","quota-size-bytes":8589934592"#,
    );
    lab.etcd_log(
        "master-1",
        310,
        r#""msg":"raft.node: 1bbd elected leader 1bbd at term 4""#,
    );
    for (age, took) in [(312, 840), (311, 1300), (311, 410), (140, 230)] {
        lab.etcd_log(
            "master-1",
            age,
            &format!(r#""msg":"apply request took too long","took":"{took}ms""#),
        );
    }
    let alert = |name: &str, severity: &str, message: &str| {
        lab.alert(name, severity, &[])
            .set("activeAt", lab.ago(520))
            .set("annotations/description", message)
    };
    lab.alerts([
        alert(
            "Watchdog",
            "none",
            "This always fires, to show that alerting works.",
        ),
        alert(
            "MachineWithoutValidNode",
            "warning",
            "A Machine has no Node.",
        ),
    ]);
    lab.dmesg(
        "master-0",
        &[(
            200,
            "Memory cgroup out of memory: Killed process 4711 (exporter) total-vm:90412kB",
        )],
    );
    for master in ["master-1", "master-2"] {
        lab.add(lab.probe(
            "master-0",
            &format!("network-check-target-{}", lab.host(master)),
            None,
        ));
    }
    for age in (0..12).rev() {
        lab.audit(
            3 + age as usize % 3,
            lab.request(age, "system:kube-scheduler", "update leases", 200),
        );
    }
    let proxy = lab
        .object("config.openshift.io/v1", "Proxy", "cluster", Lab::AGE)
        .set("spec/noProxy", ".example.com");
    lab.add(lab.edited(proxy, 180, "kubectl-edit", "noProxy"));
}
