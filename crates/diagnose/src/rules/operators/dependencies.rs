//! What each operator usually fails with.
//!
//! These are patterns, not upstream's rules. So a dependency holds only if the operator's message fits it, or is missing.

use crate::{
    rank::dependency::{Basis, Dependency, Layer, Target},
    signatures::Part,
};
use model::{Cluster, text};

/// The operator built from a repository such as `cluster-dns-operator`.
pub(crate) fn operator_named_like<'c>(cluster: &'c Cluster, component: &str) -> Option<&'c str> {
    let stem = component
        .trim_start_matches("cluster-")
        .trim_end_matches("-operator");
    cluster
        .operators
        .get(stem)
        .or(cluster.operators.get(component))
        .map(|one| &*one.meta.name)
}

struct UsualDependency {
    layer: Layer,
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

const DEPENDENCIES: &[UsualDependency] = &[
    UsualDependency {
        layer: Layer::Routes,
        operators: &["authentication", "console", "monitoring"],
        on: || {
            vec![
                Target::operator("ingress"),
                Target::WholePart(Part::Ingress),
            ]
        },
        hints: ROUTES,
    },
    UsualDependency {
        layer: Layer::Routes,
        operators: &["ingress"],
        on: || vec![Target::WholePart(Part::Ingress)],
        hints: &[],
    },
    UsualDependency {
        layer: Layer::AnyWorker,
        operators: ON_WORKERS,
        on: || vec![Target::NoWorkers],
        hints: &[],
    },
    UsualDependency {
        layer: Layer::AnyWorker,
        operators: &["machine-api", "network", "storage", "insights", "dns"],
        on: || vec![Target::NoWorkers],
        hints: &[
            "worker",
            "schedul",
            "other operators",
            "initializing",
            "starting up",
            "deploy",
        ],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["machine-api"],
        on: || vec![Target::Part(Part::Workers)],
        hints: &["worker", "replica", "initializing"],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["control-plane-machine-set"],
        on: || vec![Target::Part(Part::Masters)],
        hints: &[],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["machine-config"],
        on: || vec![Target::Part(Part::Pools)],
        hints: &["pool", "MCP", "node"],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["image-registry"],
        on: || {
            vec![
                Target::WholePart(Part::Registry),
                Target::WholePart(Part::Storage),
            ]
        },
        hints: &[],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["storage", "monitoring"],
        on: || vec![Target::WholePart(Part::Storage)],
        hints: &[],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["etcd"],
        on: || vec![Target::WholePart(Part::Etcd)],
        hints: &[],
    },
    UsualDependency {
        layer: Layer::OwnPart,
        operators: &["network", "dns"],
        on: || vec![Target::Part(Part::Network), Target::WholePart(Part::Dns)],
        hints: &[],
    },
    UsualDependency {
        layer: Layer::Masters,
        operators: &[],
        on: || vec![Target::Part(Part::Masters)],
        hints: ROLLOUT,
    },
    UsualDependency {
        layer: Layer::Nodes,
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
    UsualDependency {
        layer: Layer::MoreWorkers,
        operators: &["ingress", "monitoring", "image-registry"],
        on: || vec![Target::Part(Part::Workers)],
        hints: &["schedul", "replicas", "pending"],
    },
    UsualDependency {
        layer: Layer::Login,
        operators: &["console"],
        on: || vec![Target::operator("authentication")],
        hints: ROUTES,
    },
    UsualDependency {
        layer: Layer::Etcd,
        operators: &[],
        on: || vec![Target::Part(Part::Etcd)],
        hints: API,
    },
    UsualDependency {
        layer: Layer::Api,
        operators: &[],
        on: || vec![Target::Part(Part::Api)],
        hints: API,
    },
    UsualDependency {
        layer: Layer::Network,
        operators: &[],
        on: || vec![Target::Part(Part::Network), Target::Part(Part::Dns)],
        hints: API,
    },
    UsualDependency {
        layer: Layer::OpenShiftApi,
        operators: &[
            "authentication",
            "console",
            "monitoring",
            "image-registry",
            "openshift-samples",
            "ingress",
            "openshift-controller-manager",
        ],
        on: || vec![Target::operator("openshift-apiserver")],
        hints: API,
    },
    UsualDependency {
        layer: Layer::PodCreation,
        operators: &[],
        on: || {
            vec![
                Target::WholePart(Part::Admission),
                Target::WholePart(Part::Images),
            ]
        },
        hints: ROLLOUT,
    },
];

/// What `operator` usually fails with, given all that it says.
pub(crate) fn of_operator(operator: &str, said: &str) -> Vec<Dependency> {
    let fits = |one: &UsualDependency| {
        (one.operators.is_empty() || one.operators.contains(&operator))
            && (one.hints.is_empty() || said.trim().is_empty() || text::holds_any(said, one.hints))
    };
    DEPENDENCIES
        .iter()
        .filter(|one| fits(one))
        .map(|one| Dependency {
            on: (one.on)(),
            basis: Basis::Usual(one.layer),
        })
        .collect()
}

/// The same for one of its pods, which its operator's own state does not explain.
pub(crate) fn of_pod(owner: &str, said: &str) -> Vec<Dependency> {
    let mut dependencies = of_operator(owner, said);
    let is_about_placement = |target: &Target| {
        matches!(
            target,
            Target::AnyNode | Target::Part(Part::Workers | Part::Pools)
        ) || *target == Target::operator(owner)
    };
    dependencies
        .iter_mut()
        .for_each(|dependency| dependency.on.retain(|target| !is_about_placement(target)));
    dependencies
}

/// The operators that run on workers and need no other operator, nor storage.
pub(crate) fn needing_only_workers() -> impl Iterator<Item = &'static str> {
    let needs_more = |name: &&str| {
        let mut targets = DEPENDENCIES
            .iter()
            .filter(|one| one.layer <= Layer::OwnPart && one.operators.contains(name))
            .flat_map(|one| (one.on)());
        targets.any(|target| matches!(target, Target::Object(_) | Target::WholePart(Part::Storage)))
    };
    ON_WORKERS
        .iter()
        .copied()
        .filter(move |name| !needs_more(name))
}
