//! How far an install has come, by the lines that the installer and the bootstrap host write.

use crate::text::holds_any;

/// The stages of an install, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Infrastructure,
    Rendering,
    BootstrapEtcd,
    BootstrapApi,
    /// The bootstrap host's API is up, and the masters must take over from it.
    Masters,
    MastersEtcd,
    /// Bootstrap is over.
    Operators,
    Complete,
}

/// The log messages that mark the start of each stage.
const BEGINNINGS: &[(Stage, &[&str])] = &[
    (
        Stage::Complete,
        &["Install complete!", "Cluster is installed"],
    ),
    (
        Stage::Operators,
        &[
            "safe to remove the bootstrap",
            "Destroying the bootstrap resources",
            "ootstrap is complete",
            "bootkube.service complete",
            ":6443 to initialize",
        ],
    ),
    (
        Stage::MastersEtcd,
        &[
            "Waiting for CEO to finish",
            "waiting on condition EtcdRunningInCluster",
        ],
    ),
    (
        Stage::Masters,
        &[
            "for bootstrapping to complete...",
            "for the bootstrap-complete event",
            "Pod Status:",
            "Bootstrap Kube API Initialized",
        ],
    ),
    (
        Stage::BootstrapApi,
        &[
            "for the Kubernetes API at",
            "Starting temporary bootstrap control plane",
        ],
    ),
    (Stage::BootstrapEtcd, &["Waiting for etcd cluster"]),
    (
        Stage::Rendering,
        &[
            " core manifests...",
            "Rendering MCO manifests",
            "Rendering Cluster Version Operator",
        ],
    ),
    (
        Stage::Infrastructure,
        &["Creating infrastructure resources"],
    ),
];

impl Stage {
    pub fn begun_by(message: &str) -> Option<Self> {
        BEGINNINGS
            .iter()
            .find(|(_, words)| words.iter().any(|word| message.contains(word)))
            .map(|(stage, _)| *stage)
    }
}

/// What the installer ends with when bootstrap does not finish, and at any other time.
const BOOTSTRAP_FAILURES: &[&str] = &[
    "Bootstrap failed to complete",
    "waiting for Kubernetes API",
    "wait for bootstrapping to complete",
    "bootstrap process timed out",
];
const OTHER_FAILURES: &[&str] = &[
    "failed to initialize the cluster",
    "Cluster initialization failed",
    "failed to fetch Cluster",
    "failed to create cluster",
    "failed to generate asset",
    "failed to load asset",
    "Error checking cluster operator",
];

pub fn is_bootstrap_failure(message: &str) -> bool {
    holds_any(message, BOOTSTRAP_FAILURES)
}

pub fn is_installers_last_word(message: &str) -> bool {
    is_bootstrap_failure(message) || holds_any(message, OTHER_FAILURES)
}
