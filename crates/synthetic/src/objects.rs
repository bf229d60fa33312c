//! Healthy objects, to be bent into faulty ones with [`Object::set`].

use std::net::Ipv4Addr;

use model::BOOTSTRAPPER;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Lab, pkcs10};

#[derive(Clone)]
pub struct Object(pub Value);

impl Object {
    /// Sets the field at a path such as `status/phase`. A key that holds a slash writes it as `~`.
    pub fn set(mut self, path: &str, value: impl Serialize) -> Self {
        let field = path
            .split('/')
            .fold(&mut self.0, |parent, key| match key.parse::<usize>() {
                Ok(index) => &mut parent[index],
                Err(_) => &mut parent[key.replace('~', "/")],
            });
        *field = json!(value);
        self
    }

    /// Sets a condition, in place of any of its type.
    pub fn condition(mut self, condition: Value) -> Self {
        let mut all = self.0["status"]["conditions"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        all.retain(|old| old["type"] != condition["type"]);
        all.push(condition);
        self.0["status"]["conditions"] = all.into();
        self
    }

    pub(super) fn path(&self) -> String {
        let text = |value: &'_ Value| value.as_str().unwrap_or_default().to_owned();
        let (version, name) = (
            text(&self.0["apiVersion"]),
            text(&self.0["metadata"]["name"]),
        );
        let group = version.split_once('/').map_or("core", |(group, _)| group);
        let plural = format!("{}s", text(&self.0["kind"]).to_lowercase());
        match self.0["metadata"]["namespace"].as_str() {
            Some(namespace) if plural == "pods" => {
                format!("namespaces/{namespace}/pods/{name}/{name}.yaml")
            }
            Some(namespace) => format!("namespaces/{namespace}/{group}/{plural}/{name}.yaml"),
            None => format!("cluster-scoped-resources/{group}/{plural}/{name}.yaml"),
        }
    }
}

pub(super) fn pod_name(workload: &str) -> String {
    format!("{workload}-6d9c8b7f54-q8m2v")
}

fn hash(text: &str) -> u32 {
    text.bytes().fold(2_166_136_261, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(16_777_619)
    })
}

impl Lab {
    pub fn address(name: &str) -> Ipv4Addr {
        Ipv4Addr::from(10 << 24 | hash(name) >> 8)
    }

    pub fn object(&self, version: &str, kind: &str, name: &str, age: i64) -> Object {
        Object(
            json!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "creationTimestamp": self.ago(age)}}),
        )
    }

    pub fn condition(&self, kind: &str, status: &str, age: i64, message: &str) -> Value {
        json!({"type": kind, "status": status, "lastTransitionTime": self.ago(age), "message": message})
    }

    pub fn version(&self, version: &str) -> Object {
        let history =
            json!([{"version": version, "state": "Completed", "startedTime": self.ago(Self::AGE)}]);
        let object = self.object(
            "config.openshift.io/v1",
            "ClusterVersion",
            "version",
            Self::AGE,
        );
        object
            .set(
                "spec/clusterID",
                format!("{:08x}-0000-4000-8000-000000000000", hash(&self.prefix)),
            )
            .set("status/desired/version", version)
            .set("status/history", history)
    }

    pub fn operator(&self, name: &str) -> Object {
        let settled = Self::AGE - 10 - i64::from(hash(name) % 15);
        let states = [
            ("Available", "True"),
            ("Degraded", "False"),
            ("Progressing", "False"),
        ];
        let object = self.object("config.openshift.io/v1", "ClusterOperator", name, Self::AGE);
        states.iter().fold(object, |object, (kind, status)| {
            object.condition(self.condition(kind, status, settled, ""))
        })
    }

    pub fn degraded(&self, name: &str, age: i64, message: &str) -> Object {
        self.operator(name)
            .condition(self.condition("Degraded", "True", age, message))
    }

    pub fn unavailable(&self, name: &str, age: i64, message: &str) -> Object {
        self.operator(name)
            .condition(self.condition("Available", "False", age, message))
    }

    fn role(name: &str) -> &'static str {
        if name.starts_with("master") {
            "master"
        } else {
            "worker"
        }
    }

    fn addresses(&self, name: &str) -> Value {
        json!([{"type": "InternalIP", "address": Self::address(name)}, {"type": "InternalDNS", "address": self.host(name)}])
    }

    pub fn node(&self, name: &str) -> Object {
        let taints = if Self::role(name) == "master" {
            json!([{"key": "node-role.kubernetes.io/master", "effect": "NoSchedule"}])
        } else {
            json!([])
        };
        self.object("v1", "Node", &self.host(name), Self::AGE)
            .set(
                &format!(
                    "metadata/labels/node-role.kubernetes.io~{}",
                    Self::role(name)
                ),
                "",
            )
            .set("spec/taints", taints)
            .set("status/addresses", self.addresses(name))
            .condition(self.condition(
                "Ready",
                "True",
                Self::AGE,
                "kubelet is posting ready status",
            ))
    }

    pub fn silent_node(&self, name: &str, age: i64) -> Object {
        self.node(name).condition(self.condition(
            "Ready",
            "Unknown",
            age,
            "Kubelet stopped posting node status.",
        ))
    }

    /// A Machine in Provisioning, with no instance.
    pub fn machine(&self, name: &str, age: i64) -> Object {
        let machine = self
            .object(
                "machine.openshift.io/v1beta1",
                "Machine",
                &self.host(name),
                age,
            )
            .set("metadata/namespace", "openshift-machine-api");
        let machine = machine.set(
            "metadata/labels/machine.openshift.io~cluster-api-machine-role",
            Self::role(name),
        );
        let machine = machine
            .set(
                "spec/providerSpec/value/kind",
                format!("{}MachineProviderSpec", self.platform),
            )
            .set("status/phase", "Provisioning");
        if Self::role(name) == "master" {
            machine
        } else {
            machine.set(
                "metadata/labels/machine.openshift.io~cluster-api-machineset",
                self.host("worker"),
            )
        }
    }

    pub fn provisioned(&self, name: &str, age: i64) -> Object {
        self.machine(name, age)
            .set("status/phase", "Provisioned")
            .set("status/addresses", self.addresses(name))
    }

    pub fn machine_set(&self, desired: u32, current: u32) -> Object {
        let set = self.object(
            "machine.openshift.io/v1beta1",
            "MachineSet",
            &self.host("worker"),
            Self::AGE,
        );
        set.set("metadata/namespace", "openshift-machine-api")
            .set("spec/replicas", desired)
            .set("status/replicas", current)
    }

    fn csr(&self, seed: &str, age: i64, spec: Value) -> Object {
        let name = format!("csr-{:07x}", hash(&format!("{seed} {age}")) >> 4);
        self.object(
            "certificates.k8s.io/v1",
            "CertificateSigningRequest",
            &name,
            age,
        )
        .set("spec", spec)
        .set("status", json!({}))
    }

    /// A Pending client CSR for exactly this Node name.
    pub fn client_csr(&self, node: &str, age: i64) -> Object {
        let spec = json!({
            "signerName": "kubernetes.io/kube-apiserver-client-kubelet",
            "username": BOOTSTRAPPER,
            "groups": ["system:serviceaccounts", "system:serviceaccounts:openshift-machine-config-operator", "system:authenticated"],
            "usages": ["digital signature", "key encipherment", "client auth"],
            "request": pkcs10::request(node, &[], &[]),
        });
        self.csr(node, age, spec)
    }

    pub fn serving_csr(&self, node: &str, address: Ipv4Addr, age: i64) -> Object {
        let spec = json!({
            "signerName": "kubernetes.io/kubelet-serving",
            "username": format!("system:node:{node}"),
            "groups": ["system:nodes", "system:authenticated"],
            "usages": ["digital signature", "key encipherment", "server auth"],
            "request": pkcs10::request(node, &[node], &[address]),
        });
        self.csr(&format!("serving {node}"), age, spec)
    }

    pub fn approved(csr: Object) -> Object {
        csr.condition(json!({"type": "Approved", "status": "True", "reason": "NodeCSRApprove"}))
            .set("status/certificate", "Cg==")
    }

    /// A ready pod on the first master, with one container named like its workload.
    pub fn pod(&self, namespace: &str, workload: &str) -> Object {
        self.object("v1", "Pod", &pod_name(workload), Self::AGE)
            .set("metadata/namespace", namespace)
            .set("spec/nodeName", self.host("master-0"))
            .set("status", json!({"phase": "Running", "containerStatuses": [{"name": workload, "ready": true, "restartCount": 0}]}))
    }

    pub fn waiting_pod(
        &self,
        namespace: &str,
        workload: &str,
        reason: &str,
        message: &str,
    ) -> Object {
        let pod = self
            .pod(namespace, workload)
            .set("status/containerStatuses/0/ready", false);
        pod.set(
            "status/containerStatuses/0/state/waiting",
            json!({"reason": reason, "message": message}),
        )
    }

    pub fn crashing_pod(&self, namespace: &str, workload: &str, restarts: u32) -> Object {
        self.waiting_pod(
            namespace,
            workload,
            "CrashLoopBackOff",
            "back-off restarting failed container",
        )
        .set("status/containerStatuses/0/restartCount", restarts)
        .set(
            "status/containerStatuses/0/lastState/terminated",
            json!({"exitCode": 2, "reason": "Error", "finishedAt": self.ago(2)}),
        )
    }

    pub fn unscheduled_pod(
        &self,
        namespace: &str,
        workload: &str,
        age: i64,
        message: &str,
    ) -> Object {
        let pod = self
            .object("v1", "Pod", &pod_name(workload), age)
            .set("metadata/namespace", namespace)
            .set("status/phase", "Pending");
        pod.condition(self.condition("PodScheduled", "False", age, message))
    }

    pub fn config_map(&self, namespace: &str, name: &str) -> Object {
        self.object("v1", "ConfigMap", name, Self::AGE)
            .set("metadata/namespace", namespace)
    }

    /// A Warning about `[kind, namespace, name]`, seen many times.
    pub fn event(
        &self,
        [kind, namespace, name]: [&str; 3],
        age: i64,
        reason: &str,
        message: &str,
    ) -> Object {
        self.object("v1", "Event", &format!("{name}.{:x}", hash(message)), age)
            .set(
                "involvedObject",
                json!({"kind": kind, "namespace": namespace, "name": name}),
            )
            .set("lastTimestamp", self.ago(age))
            .set("type", "Warning")
            .set("count", 12)
            .set("reason", reason)
            .set("message", message)
    }
}

impl Lab {
    /// Its pods have the label `app` and a port named `http`.
    pub fn deployment(&self, namespace: &str, name: &str) -> Object {
        let containers = json!([{"ports": [{"name": "http", "containerPort": 80}]}]);
        let template =
            json!({"metadata": {"labels": {"app": name}}, "spec": {"containers": containers}});
        self.object("apps/v1", "Deployment", name, 3600)
            .set("metadata/namespace", namespace)
            .set("spec/template", template)
    }
}

impl Object {
    /// Makes this pod one of a Deployment.
    pub fn of_deployment(self, name: &str) -> Self {
        let owner =
            json!({"kind": "ReplicaSet", "name": format!("{name}-6d9c8b7f54"), "controller": true});
        self.set("metadata/ownerReferences", json!([owner]))
    }
}
