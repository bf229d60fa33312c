//! Applications that work, and pods that log.

use std::ops::Range;

use serde_json::json;

use crate::{Lab, Object};

impl Lab {
    /// Selects the pods with `app=name`, on port 8080.
    pub fn service(&self, namespace: &str, name: &str) -> Object {
        self.object("v1", "Service", name, Self::AGE)
            .set("metadata/namespace", namespace)
            .set(
                "spec",
                json!({"selector": {"app": name}, "ports": [{"port": 8080, "targetPort": 8080}]}),
            )
    }

    /// Adds a Deployment with its pod and its Service.
    pub fn application(&mut self, namespace: &str, name: &str) {
        let deployment = self
            .deployment(namespace, name)
            .set(
                "spec/template/spec/containers/0",
                json!({"name": name, "ports": [{"containerPort": 8080}]}),
            )
            .set("status", json!({"replicas": 1, "readyReplicas": 1}));
        self.add(deployment);
        self.add(
            self.pod(namespace, name)
                .of_deployment(name)
                .set("metadata/labels/app", name),
        );
        self.add(self.service(namespace, name));
        // A list shows that no other Service exists.
        self.file(
            &format!("namespaces/{namespace}/core/services.yaml"),
            "apiVersion: v1\nitems: []\nkind: ServiceList\n",
        );
    }

    /// Adds a Ready pod whose log starts two hours ago, and has `error` once in each of these minutes before now.
    pub fn sound_pod_logging(
        &mut self,
        namespace: &str,
        workload: &str,
        minutes: Range<i64>,
        error: &str,
    ) {
        self.add(
            self.pod(namespace, workload)
                .of_deployment(workload)
                .set("metadata/labels/app", workload),
        );
        for age in (0..=120).rev() {
            let (level, message) = if minutes.contains(&age) {
                ('E', error)
            } else {
                ('I', "All is well")
            };
            self.log([namespace, workload, workload], age, level, message);
        }
    }
}
