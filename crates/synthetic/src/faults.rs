//! Faults that have nothing to do with each other, for tests that hold for any fault.

use serde_json::json;

use crate::Lab;

pub struct Fault {
    /// The rule of its root cause.
    pub rule: &'static str,
    /// The kinds of object that show it, as `oc get` takes them. Empty if it takes a log.
    pub kinds: &'static str,

    pub write: fn(&mut Lab),
}

const fn fault(rule: &'static str, kinds: &'static str, write: fn(&mut Lab)) -> Fault {
    Fault { rule, kinds, write }
}

/// Each began 30 minutes ago or less, unless it has to have lasted longer.
pub const FAULTS: &[Fault] = &[
    fault("node-not-ready", "nodes", |lab| {
        lab.add(lab.silent_node("master-2", 30))
    }),
    fault("operator-failing", "clusteroperators", |lab| {
        lab.add(lab.degraded("insights", 25, "The ledger is out of balance"))
    }),
    fault("provider-quota-exceeded", "", |lab| {
        lab.add(lab.machine("worker-new", 28));
        lab.controller_error("worker-new", 2, "VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 32");
    }),
    fault("application-image-pull", "pods", |lab| {
        let error = "Failed to pull image \"registry.example.com/cart:9\": manifest unknown";
        lab.add(
            lab.waiting_pod("shop", "cart", "ErrImagePull", error)
                .of_deployment("cart")
                .set("spec/containers", json!([{"name": "cart"}])),
        );
        lab.add(
            lab.event(
                ["Pod", "shop", &crate::objects::pod_name("cart")],
                1,
                "Failed",
                error,
            )
            .set("metadata/namespace", "shop"),
        );
    }),
    fault("application-crashing", "pods", |lab| {
        let pod = lab
            .crashing_pod("billing", "ledger", 8)
            .of_deployment("ledger")
            .set("spec/containers", json!([{"name": "ledger"}]));
        lab.add(pod.set(
            "status/containerStatuses/0/lastState/terminated/reason",
            "OOMKilled",
        ));
    }),
    fault("service-unmatched", "deployments,services", |lab| {
        lab.add(lab.deployment("wiki", "pages").set("spec/replicas", 1).set(
            "status",
            json!({"replicas": 1, "readyReplicas": 1, "availableReplicas": 1}),
        ));
        lab.add(
            lab.service("wiki", "pages")
                .set("spec/selector/app", "page"),
        );
    }),
];
