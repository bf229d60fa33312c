//! Where each operator's pods run, and what it usually fails with.
//!
//! These are patterns, not upstream's rules. So a dependency holds only if the operator's message fits it, or is missing.

use crate::{
    model::Cluster,
    rules::engine::draft::{Need, Target},
    signatures::Part,
    text,
};

/// Namespaces that do not follow from the operator's name.
const NAMESPACES: &[(&str, &[&str])] = &[
    ("authentication", &["openshift-oauth-apiserver"]),
    ("csi-snapshot-controller", &["openshift-cluster-storage-operator"]),
    ("ingress", &["openshift-ingress-canary"]),
    ("machine-approver", &["openshift-cluster-machine-approver"]),
    (
        "network",
        &[
            "openshift-ovn-kubernetes",
            "openshift-sdn",
            "openshift-multus",
            "openshift-network-diagnostics",
            "openshift-network-node-identity",
        ],
    ),
    ("node-tuning", &["openshift-cluster-node-tuning-operator"]),
    ("openshift-controller-manager", &["openshift-route-controller-manager"]),
    ("openshift-samples", &["openshift-cluster-samples-operator"]),
    ("operator-lifecycle-manager-catalog", &["openshift-operator-lifecycle-manager"]),
    ("operator-lifecycle-manager-packageserver", &["openshift-operator-lifecycle-manager"]),
    ("storage", &["openshift-cluster-storage-operator", "openshift-cluster-csi-drivers"]),
];

pub(crate) fn namespaces(cluster: &Cluster, operator: &str) -> Vec<String> {
    let stem = operator.trim_start_matches("openshift-");
    let listed = NAMESPACES
        .iter()
        .filter(|(name, _)| *name == operator)
        .flat_map(|(_, all)| all.iter().map(|one| (*one).to_owned()));
    // Operators also relate the shared namespaces that they merely read.
    let related = cluster
        .operators
        .get(operator)
        .into_iter()
        .flat_map(|one| &one.related_namespaces)
        .filter(|namespace| namespace.contains(stem));
    let by_name = [format!("openshift-{stem}"), format!("openshift-{stem}-operator")];
    let mut all: Vec<String> = by_name
        .into_iter()
        .filter(|namespace| namespace != "openshift-config")
        .chain(listed)
        .chain(related.cloned())
        .collect();
    all.sort();
    all.dedup();
    all
}

pub(crate) fn owner_of<'c>(cluster: &'c Cluster, namespace: &str) -> Option<&'c str> {
    cluster
        .operators
        .iter()
        .map(|one| &*one.meta.name)
        .find(|name| namespaces(cluster, name).iter().any(|one| one == namespace))
}

/// The operator built from a repository such as `cluster-dns-operator`.
pub(crate) fn operator_named_like<'c>(cluster: &'c Cluster, component: &str) -> Option<&'c str> {
    let stem = component.trim_start_matches("cluster-").trim_end_matches("-operator");
    cluster.operators.get(stem).or(cluster.operators.get(component)).map(|one| &*one.meta.name)
}

struct Dependency {
    /// Empty for every operator.
    operators: &'static [&'static str],
    on: fn() -> Vec<Target>,
    /// Words of which the message must hold one. Empty for any message.
    hints: &'static [&'static str],
}

const ROUTES: &[&str] = &[
    "route",
    "ingress",
    "apps.",
    "healthz",
    "oauth-openshift",
    "oauthclient",
    "well-known",
    "canary",
    "endpoints",
    "replicas",
];
const ROLLOUT: &[&str] = &[
    "node",
    "daemonset",
    "replica",
    "instances are unavailable",
    "member",
    "rollout",
    "roll out",
    "pods",
    "pool",
    "deployment",
    "unavailable",
];
const API: &[&str] = &[
    "unable to handle the request",
    "connection refused",
    "deadline exceeded",
    "timeout",
    "timed out",
    "apiservice",
    "etcdserver",
    "EOF",
    "PreconditionNotReady",
    "nodes are active",
    "revision",
    "no route to host",
    "leader",
    "503",
    "not ready",
    "unavailable",
    "no endpoints",
];
const ON_WORKERS: &[&str] = &[
    "ingress",
    "authentication",
    "console",
    "monitoring",
    "image-registry",
    "kube-storage-version-migrator",
    "csi-snapshot-controller",
];

fn operator(name: &str) -> Target {
    Target::Operator(name.to_owned())
}

/// In the order in which they are tried.
const DEPENDENCIES: &[Dependency] = &[
    Dependency {
        operators: &["authentication", "console", "monitoring"],
        on: || vec![operator("ingress"), Target::WholePart(Part::Ingress)],
        hints: ROUTES,
    },
    Dependency { operators: &["ingress"], on: || vec![Target::WholePart(Part::Ingress)], hints: &[] },
    Dependency { operators: ON_WORKERS, on: || vec![Target::NoWorkers], hints: &[] },
    Dependency {
        operators: &["machine-api", "network", "storage", "insights", "dns"],
        on: || vec![Target::NoWorkers],
        hints: &["worker", "schedul", "other operators", "initializing", "starting up", "deploy"],
    },
    Dependency {
        operators: &["machine-api"],
        on: || vec![Target::Part(Part::Workers)],
        hints: &["worker", "replica", "initializing"],
    },
    Dependency { operators: &["control-plane-machine-set"], on: || vec![Target::Part(Part::Masters)], hints: &[] },
    Dependency {
        operators: &["machine-config"],
        on: || vec![Target::Part(Part::Pools)],
        hints: &["pool", "MCP", "node"],
    },
    Dependency {
        operators: &["image-registry"],
        on: || vec![Target::WholePart(Part::Registry), Target::WholePart(Part::Storage)],
        hints: &[],
    },
    Dependency { operators: &["storage", "monitoring"], on: || vec![Target::WholePart(Part::Storage)], hints: &[] },
    Dependency { operators: &["etcd"], on: || vec![Target::WholePart(Part::Etcd)], hints: &[] },
    Dependency {
        operators: &["network", "dns"],
        on: || vec![Target::Part(Part::Network), Target::WholePart(Part::Dns)],
        hints: &[],
    },
    Dependency { operators: &[], on: || vec![Target::Part(Part::Masters)], hints: ROLLOUT },
    Dependency {
        operators: &[
            "dns",
            "network",
            "machine-config",
            "monitoring",
            "image-registry",
            "storage",
            "ingress",
            "node-tuning",
        ],
        on: || vec![Target::AnyNode],
        hints: ROLLOUT,
    },
    Dependency {
        operators: &["ingress", "monitoring", "image-registry"],
        on: || vec![Target::Part(Part::Workers)],
        hints: &["schedul", "replicas", "pending"],
    },
    Dependency { operators: &["console"], on: || vec![operator("authentication")], hints: ROUTES },
    Dependency { operators: &[], on: || vec![Target::Part(Part::Etcd)], hints: API },
    Dependency { operators: &[], on: || vec![Target::Part(Part::Api)], hints: API },
    Dependency { operators: &[], on: || vec![Target::Part(Part::Network), Target::Part(Part::Dns)], hints: API },
    Dependency {
        operators: &[
            "authentication",
            "console",
            "monitoring",
            "image-registry",
            "openshift-samples",
            "ingress",
            "openshift-controller-manager",
        ],
        on: || vec![operator("openshift-apiserver")],
        hints: API,
    },
    Dependency {
        operators: &[],
        on: || vec![Target::WholePart(Part::Admission), Target::WholePart(Part::Images)],
        hints: ROLLOUT,
    },
];

/// What `operator` usually fails with, given all that it says.
pub(crate) fn of_operator(operator: &str, said: &str) -> Vec<Need> {
    let fits = |one: &Dependency| {
        (one.operators.is_empty() || one.operators.contains(&operator))
            && (one.hints.is_empty() || said.trim().is_empty() || text::holds_any(said, one.hints))
    };
    // Every operator gets a need for each dependency, so that all try the same one in the same turn.
    DEPENDENCIES
        .iter()
        .map(|one| Need { things: if fits(one) { (one.on)() } else { Vec::new() }, is_usual: true })
        .collect()
}

/// The same for one of its pods, which its operator's own state does not explain.
pub(crate) fn of_pod(owner: &str, said: &str) -> Vec<Need> {
    let mut needs = of_operator(owner, said);
    let is_about_placement = |thing: &Target| {
        matches!(thing, Target::AnyNode | Target::Part(Part::Workers | Part::Pools)) || *thing == operator(owner)
    };
    needs.iter_mut().for_each(|need| need.things.retain(|thing| !is_about_placement(thing)));
    needs
}
