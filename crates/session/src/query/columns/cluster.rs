//! The columns of Nodes, configuration, access rights and the API's own machinery.

use std::collections::BTreeSet;

use model::{document::Field, text::time};

use super::column::{Column, NONE, UNKNOWN, age, computed, counted, joined, path};

const RBAC: &str = "rbac.authorization.k8s.io";

pub(super) fn columns(kind: &str, group: &str) -> Option<Vec<Column>> {
    let data = || {
        computed("Data", |it| {
            (it.get("data").entries().count() + it.get("binaryData").entries().count()).to_string()
        })
    };
    let created = || path("Created At", ".metadata.creationTimestamp");
    Some(match (kind, group) {
        ("Node", "core") => vec![
            computed("Status", node_status),
            computed("Roles", node_roles).or(NONE),
            age(),
            path("Version", ".status.nodeInfo.kubeletVersion"),
            computed("Internal-IP", |node| address(node, "InternalIP"))
                .or(NONE)
                .on_the_page(),
            computed("External-IP", |node| address(node, "ExternalIP"))
                .or(NONE)
                .wide(),
            path("OS-Image", ".status.nodeInfo.osImage")
                .or(UNKNOWN)
                .wide(),
            path("Kernel-Version", ".status.nodeInfo.kernelVersion")
                .or(UNKNOWN)
                .wide(),
            path(
                "Container-Runtime",
                ".status.nodeInfo.containerRuntimeVersion",
            )
            .or(UNKNOWN)
            .wide(),
        ],
        ("Namespace", "core") => vec![path("Status", ".status.phase"), age()],
        ("ConfigMap", "core") => vec![data(), age()],
        ("Secret", "core") => vec![path("Type", ".type"), data(), age()],
        ("ServiceAccount", "core") => {
            vec![
                computed("Secrets", |it| {
                    it.get("secrets").items().count().to_string()
                }),
                age(),
            ]
        }
        ("ResourceQuota", "core") => {
            vec![
                computed("Request", |it| usage(it, false)),
                computed("Limit", |it| usage(it, true)),
                age(),
            ]
        }
        ("LimitRange", "core")
        | ("CustomResourceDefinition", _)
        | ("Role" | "ClusterRole", RBAC) => vec![created()],
        ("RoleBinding" | "ClusterRoleBinding", RBAC) => vec![
            computed("Role", |it| {
                format!(
                    "{}/{}",
                    it.at("roleRef.kind").text(),
                    it.at("roleRef.name").text()
                )
            }),
            age(),
            computed("Users", |it| subjects(it, "User")).wide(),
            computed("Groups", |it| subjects(it, "Group")).wide(),
            computed("ServiceAccounts", |it| subjects(it, "ServiceAccount")).wide(),
        ],
        ("CertificateSigningRequest", _) => vec![
            age(),
            path("SignerName", ".spec.signerName").or(NONE),
            path("Requestor", ".spec.username"),
            computed("RequestedDuration", |it| {
                it.at("spec.expirationSeconds")
                    .number()
                    .map(time::exact_age)
                    .unwrap_or_default()
            })
            .or(NONE),
            computed("Condition", csr_condition),
        ],
        ("Lease", "coordination.k8s.io") => vec![path("Holder", ".spec.holderIdentity"), age()],
        ("PriorityClass", "scheduling.k8s.io") => vec![
            path("Value", ".value").or("0"),
            path("Global-Default", ".globalDefault").or("false"),
            age(),
            path("PreemptionPolicy", ".preemptionPolicy"),
        ],
        ("RuntimeClass", "node.k8s.io") => vec![path("Handler", ".handler"), age()],
        ("APIService", _) => {
            vec![
                computed("Service", api_service).or("Local"),
                computed("Available", availability),
                age(),
            ]
        }
        ("MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration", _) => {
            vec![
                computed("Webhooks", |it| {
                    it.get("webhooks").items().count().to_string()
                }),
                age(),
            ]
        }
        ("FlowSchema", _) => vec![
            path("PriorityLevel", ".spec.priorityLevelConfiguration.name"),
            counted("MatchingPrecedence", "spec.matchingPrecedence"),
            path("DistinguisherMethod", ".spec.distinguisherMethod.type").or(NONE),
            age(),
            path(
                "MissingPL",
                ".status.conditions[?(@.type=='Dangling')].status",
            )
            .or("?"),
        ],
        ("PriorityLevelConfiguration", _) => vec![
            path("Type", ".spec.type"),
            path(
                "NominalConcurrencyShares",
                ".spec.limited['nominalConcurrencyShares','assuredConcurrencyShares']",
            )
            .or(NONE),
            path("Queues", ".spec.limited.limitResponse.queuing.queues").or(NONE),
            path("HandSize", ".spec.limited.limitResponse.queuing.handSize").or(NONE),
            path(
                "QueueLengthLimit",
                ".spec.limited.limitResponse.queuing.queueLengthLimit",
            )
            .or(NONE),
            age(),
        ],
        _ => return None,
    })
}

fn node_status(node: Field) -> String {
    let ready = node
        .get("status")
        .condition("Ready")
        .map_or("Unknown", |ready| {
            if ready.get("status").is_true() {
                "Ready"
            } else {
                "NotReady"
            }
        });
    joined(
        [ready].into_iter().chain(
            node.at("spec.unschedulable")
                .is_true()
                .then_some("SchedulingDisabled"),
        ),
    )
}

pub fn node_roles(node: Field) -> String {
    let labels = node.at("metadata.labels");
    let by_key = labels
        .entries()
        .filter_map(|(label, _)| label.strip_prefix("node-role.kubernetes.io/"));
    let roles: BTreeSet<&str> = by_key
        .chain([labels.get("kubernetes.io/role").text()])
        .filter(|role| !role.is_empty())
        .collect();
    joined(roles.into_iter())
}

fn address(node: Field, kind: &str) -> String {
    let first = node
        .at("status.addresses")
        .items()
        .find(|address| address.get("type").text() == kind);
    first
        .map_or("", |address| address.get("address").text())
        .to_owned()
}

fn usage(quota: Field, of_limits: bool) -> String {
    let hard = quota
        .at("status.hard")
        .entries()
        .filter(|(name, _)| name.starts_with("limits.") == of_limits);
    let worded = |(name, most): (&str, Field)| {
        format!(
            "{name}: {}/{}",
            quota
                .at("status.used")
                .get(name)
                .string()
                .unwrap_or("0".to_owned()),
            most.text()
        )
    };
    hard.map(worded).collect::<Vec<_>>().join(", ")
}

fn subjects(binding: Field, kind: &str) -> String {
    let of_kind = binding
        .get("subjects")
        .items()
        .filter(|subject| subject.get("kind").text() == kind);
    let worded = |subject: Field| match (kind, subject.get("name").text()) {
        ("ServiceAccount", name) => format!("{}/{name}", subject.get("namespace").text()),
        (_, name) => name.to_owned(),
    };
    of_kind.map(worded).collect::<Vec<_>>().join(", ")
}

pub fn csr_condition(csr: Field) -> String {
    let has = |condition: &&str| csr.get("status").condition(condition).is_some();
    let decision = ["Denied", "Approved"]
        .into_iter()
        .find(has)
        .unwrap_or("Pending");
    let issued = csr.at("status.certificate").exists().then_some("Issued");
    joined(
        [decision]
            .into_iter()
            .chain(Some("Failed").filter(has))
            .chain(issued),
    )
}

fn api_service(api: Field) -> String {
    let service = api.at("spec.service");
    service
        .get("name")
        .string()
        .map(|name| format!("{}/{name}", service.get("namespace").text()))
        .unwrap_or_default()
}

fn availability(api: Field) -> String {
    let Some(condition) = api.get("status").condition("Available") else {
        return "Unknown".to_owned();
    };
    match (condition.get("status"), condition.get("reason").string()) {
        (status, Some(reason)) if !status.is_true() => format!("{} ({reason})", status.text()),
        (status, _) => status.text().to_owned(),
    }
}
