//! The page's example: an install on vSphere whose workers never join.

use model::{Install, text::time::Time};

use super::Lab;

const WORKERS: [&str; 3] = ["worker-7xk2p", "worker-b4nq9", "worker-m8zt5"];
const NO_NODE: &str =
    "0/3 nodes are available: 3 node(s) had untolerated taint {node-role.kubernetes.io/master: }.";

pub fn example(prefix: &str, now: Time) -> Lab {
    let mut lab = Lab::named(prefix, now, "VSphere", Install::Ipi);
    let failing = lab.condition(
        "Failing",
        "True",
        520,
        "Cluster operators authentication, console, image-registry, ingress, monitoring are not available",
    );
    lab.add(
        lab.version("4.14.9")
            .set("status/history/0/state", "Partial")
            .condition(failing),
    );
    stuck_workers(&mut lab);
    victims(&mut lab);
    history(&mut lab);
    super::surroundings::add(&mut lab);
    lab
}

fn stuck_workers(lab: &mut Lab) {
    lab.add(lab.machine_set(3, 3));
    for (index, worker) in (0..).zip(WORKERS) {
        let host = lab.host(worker);
        lab.add(
            lab.machine(worker, 585)
                .set("status/providerStatus/instanceState", "poweredOn"),
        );
        for age in (0..5).rev().map(|retry| 4 + index + retry * 15) {
            let csr = lab.client_csr(&host, age);
            let name = csr.0["metadata"]["name"]
                .as_str()
                .unwrap_or_default()
                .to_owned();
            lab.add(csr);
            let approver = [
                "openshift-cluster-machine-approver",
                "machine-approver",
                "machine-approver-controller",
            ];
            lab.log(
                approver,
                age,
                'E',
                &format!("{name}: failed to find machine for node {host}, cannot approve"),
            );
            let error = format!(
                "{host}: error updating machine: lookup {host} on 172.30.0.10:53: no such host"
            );
            lab.log(
                [
                    "openshift-machine-api",
                    "machine-api-controllers",
                    "machine-controller",
                ],
                age,
                'E',
                &error,
            );
        }
    }
    for master in ["master-0", "master-1", "master-2"] {
        lab.add(Lab::approved(
            lab.client_csr(&lab.host(master), Lab::AGE + 1),
        ));
        lab.add(Lab::approved(lab.serving_csr(
            &lab.host(master),
            Lab::address(master),
            Lab::AGE,
        )));
    }
}

fn victims(lab: &mut Lab) {
    for (namespace, workload) in [
        ("openshift-ingress", "router-default"),
        ("openshift-image-registry", "image-registry"),
        (
            "openshift-monitoring",
            "prometheus-operator-admission-webhook",
        ),
    ] {
        lab.add(lab.unscheduled_pod(namespace, workload, 580, NO_NODE));
    }
    let failures = [
        (
            "ingress",
            580,
            "The default ingress controller has no available replicas",
        ),
        (
            "image-registry",
            578,
            "The deployment does not have available replicas",
        ),
        (
            "monitoring",
            565,
            "Rollout of the admission webhook deployment timed out",
        ),
        (
            "authentication",
            575,
            "The route to the OAuth server is not admitted by any router",
        ),
        (
            "console",
            560,
            "The console route is not admitted by any router",
        ),
    ];
    for (name, age, message) in failures {
        lab.add(lab.unavailable(name, age, message).condition(lab.condition(
            "Degraded",
            "True",
            age - 45,
            message,
        )));
    }
}

/// The control plane settles as it does in any install, and etcd stumbles once.
fn history(lab: &mut Lab) {
    let changes = [
        (
            "etcd",
            598,
            "Available set to False (\"No member is up yet\"),Degraded set to False \
                (\"\"),Progressing set to True (\"Rolling out revision 2\")",
        ),
        (
            "etcd",
            310,
            "Degraded changed from False to True (\"2 of 3 members are available\")",
        ),
        (
            "kube-apiserver",
            597,
            "Available set to False (\"0 nodes are active\"),Degraded set to False \
                (\"\"),Progressing set to True (\"Rolling out revision 3\")",
        ),
        (
            "kube-apiserver",
            240,
            "Progressing changed from False to True (\"Rolling out revision 7\")",
        ),
    ];
    let event = |(operator, age, change): (&str, i64, &str)| {
        let message = format!("Status for clusteroperator/{operator} changed: {change}");
        lab.event(
            ["Deployment", "default", operator],
            age,
            "OperatorStatusChanged",
            &message,
        )
        .set("type", "Normal")
    };
    let unscheduled = lab.event(
        [
            "Pod",
            "openshift-ingress",
            &super::objects::pod_name("router-default"),
        ],
        580,
        "FailedScheduling",
        NO_NODE,
    );
    lab.list("default", "events", changes.map(event));
    lab.list(
        "openshift-ingress",
        "events",
        [unscheduled.set("metadata/namespace", "openshift-ingress")],
    );
    lab.add(
        lab.operator("etcd")
            .condition(lab.condition("Degraded", "False", 298, "")),
    );
    lab.add(lab.operator("kube-apiserver").condition(lab.condition(
        "Progressing",
        "False",
        215,
        "",
    )));
}
