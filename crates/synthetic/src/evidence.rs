//! What etcd, Prometheus, the kernel and the API server record beside the objects.

use model::text::time::MINUTE;
use serde_json::{Value, json};

use super::{Lab, Object};

/// The raft id of the first master. In hex it is `1bbc`.
const FIRST_MEMBER: usize = 7100;

impl Lab {
    /// What `etcdctl` reports of three members, of which some may be down.
    pub fn etcd_status(&mut self, size: u64, down: &[usize]) {
        let url = |index: usize, port: u16| {
            format!(
                "https://{}:{port}",
                Self::address(&format!("master-{index}"))
            )
        };
        let name = |index: usize| self.host(&format!("master-{index}"));
        let member = |index: usize| json!({"ID": FIRST_MEMBER + index, "name": name(index), "peerURLs": [url(index, 2380)]});
        let status = |index: usize| {
            let header = json!({"member_id": FIRST_MEMBER + index});
            let status = json!({"header": header, "version": "3.5.10", "leader": FIRST_MEMBER + 1,
                "dbSize": size, "dbSizeInUse": size / 10 * 8});
            json!({"Endpoint": url(index, 2379), "Status": status})
        };
        let health = |index: usize| {
            let error = down.contains(&index).then_some("context deadline exceeded");
            json!({"endpoint": url(index, 2379), "health": error.is_none(), "took": "11ms", "error": error})
        };
        let files = [
            (
                "member_list",
                json!({"members": (0..3).map(member).collect::<Value>()}),
            ),
            (
                "endpoint_status",
                (0..3)
                    .filter(|index| !down.contains(index))
                    .map(status)
                    .collect(),
            ),
            ("endpoint_health", (0..3).map(health).collect()),
        ];
        files.iter().for_each(|(name, report)| {
            self.file(&format!("etcd_info/{name}.json"), &report.to_string())
        });
    }

    /// `line` is the fields of a JSON line, or a plain line as etcd 3.3 wrote it.
    pub fn etcd_log(&mut self, host: &str, age: i64, line: &str) {
        let line = if line.starts_with('"') {
            format!(r#"{{"level":"warn",{line}}}"#)
        } else {
            line.to_owned()
        };
        let path = format!(
            "namespaces/openshift-etcd/pods/etcd-{}/etcd/etcd/logs/current.log",
            self.host(host)
        );
        self.file(&path, &format!("{} {line}\n", self.ago(age)));
    }

    /// An alert that has fired for half an hour, and whose words repeat its labels.
    pub fn alert(&self, name: &str, severity: &str, labels: &[(&str, &str)]) -> Object {
        let subjects: Vec<&str> = labels.iter().map(|(_, value)| *value).collect();
        let description = format!("Something is wrong with {}.", subjects.join(" and "));
        let alert = json!({"state": "firing", "activeAt": self.ago(30), "annotations": {"description": description}});
        let all = labels
            .iter()
            .copied()
            .chain([("alertname", name), ("severity", severity)]);
        all.fold(Object(alert), |alert, (label, value)| {
            alert.set(&format!("labels/{label}"), value)
        })
    }

    /// Writes these alerts, in place of any earlier ones.
    pub fn alerts(&mut self, alerts: impl IntoIterator<Item = Object>) {
        let rules: Value = alerts
            .into_iter()
            .map(|alert| json!({"alerts": [alert.0]}))
            .collect();
        let report = json!({"data": {"groups": [{"rules": rules}]}});
        self.files.insert(
            format!("{}/monitoring/prometheus/rules.json", Self::ROOT),
            report.to_string(),
        );
    }

    /// Adds lines, each with its age, to the log of a kernel that booted with the cluster.
    pub fn dmesg(&mut self, host: &str, lines: &[(i64, &str)]) {
        let path = format!("nodes/{}/dmesg", self.host(host));
        self.file(
            &path,
            &format!(
                "[    0.000001] audit: type=2000 audit({}.000:1): initialized\n",
                self.ago(Self::AGE).0
            ),
        );
        for (age, line) in lines {
            self.file(
                &path,
                &format!("[{:5}.000001] {line}\n", (Self::AGE - age) * MINUTE),
            );
        }
    }

    /// A connectivity check. One that fails has done so for some minutes, with some error.
    pub fn probe(&self, source: &str, target: &str, failure: Option<(i64, &str)>) -> Object {
        let name = format!("network-check-source-{}-to-{target}", self.host(source));
        let (status, (age, message)) = (
            if failure.is_some() { "False" } else { "True" },
            failure.unwrap_or((500, "succeeded")),
        );
        self.object(
            "controlplane.operator.openshift.io/v1alpha1",
            "PodNetworkConnectivityCheck",
            &name,
            500,
        )
        .set("metadata/namespace", "openshift-network-diagnostics")
        .set(
            "spec/targetEndpoint",
            format!("{}:8080", Self::address(target)),
        )
        .set("status/successes", [json!({"time": self.ago(age)})])
        .set(
            "status/outages",
            failure.map(|_| [json!({"start": self.ago(age)})]),
        )
        .condition(self.condition("Reachable", status, age, message))
    }

    /// An audit event. `asked` is a verb and a resource, as in `get pods/log`.
    pub fn request(&self, age: i64, user: &str, asked: &str, code: u16) -> Object {
        let (verb, resource) = asked.split_once(' ').unwrap_or((asked, ""));
        let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
        Object(json!({
            "apiVersion": "audit.k8s.io/v1",
            "auditID": "1",
            "stage": "ResponseComplete",
            "verb": verb,
            "user": {"username": user},
            "objectRef": {"resource": resource, "subresource": subresource},
            "responseStatus": {"code": code},
            "annotations": {"authorization.k8s.io/decision": if code == 403 { "forbid" } else { "allow" }},
            "requestReceivedTimestamp": self.ago(age),
            "stageTimestamp": self.ago(age),
        }))
    }

    pub fn audit(&mut self, times: usize, request: Object) {
        self.file(
            &format!(
                "audit_logs/kube-apiserver/{}-audit.log",
                self.host("master-0")
            ),
            &format!("{}\n", request.0).repeat(times),
        );
    }

    /// Says in its managedFields that `manager` has set one field of its spec.
    pub fn edited(&self, object: Object, age: i64, manager: &str, field: &str) -> Object {
        let entry = json!({"manager": manager, "time": self.ago(age), "fieldsV1": {"f:spec": {format!("f:{field}"): {}}}});
        object.set("metadata/managedFields", [entry])
    }
}
