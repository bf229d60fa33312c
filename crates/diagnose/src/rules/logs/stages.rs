//! What each stage of an install waits for, and where to look when it does not come.

use crate::components::Component;
use crate::rank::dependency::Target;
use model::install::Stage;

pub(super) struct Wait {
    /// Completes "Bootstrap stops: ".
    pub lack: &'static str,
    pub meaning: &'static str,
    pub steps: &'static [&'static str],
}

/// None once bootstrap is over, and before it begins.
pub(super) fn wait_in(stage: Stage) -> Option<Wait> {
    const BOOTKUBE: &str = "On the bootstrap host, read where it stops: `journalctl -b -u release-image.service -u bootkube.service`";
    Some(match stage {
        Stage::Infrastructure | Stage::Operators | Stage::Complete => return None,
        Stage::Rendering => Wait {
            lack: "the bootstrap host does not finish rendering the manifests",
            meaning: "Each step runs an image of the release, so it needs the \
                registry, the pull secret and valid manifests.",
            steps: &[BOOTKUBE],
        },
        Stage::BootstrapEtcd => Wait {
            lack: "etcd does not become healthy",
            meaning: "Up to 4.3 etcd runs on the masters from the start, so they \
                must have booted, and its DNS records must resolve.",
            steps: &[
                "See whether etcd runs on the bootstrap host, or on the masters: `sudo crictl ps -a --name etcd`",
            ],
        },
        Stage::BootstrapApi => Wait {
            lack: "the bootstrap host's API never answers",
            meaning: "Either that host has not booted or cannot pull the release image, or the API's DNS name and load balancer do \
                not lead to it. The masters play no part yet.",
            steps: &[
                "On the bootstrap host, ask the API directly. If it answers, check DNS and the load balancer: \
                `curl -k https://localhost:6443/readyz`",
                BOOTKUBE,
            ],
        },
        Stage::Masters => Wait {
            lack: "its API is up, but the masters never take over the control plane",
            meaning: "The masters must boot, fetch their Ignition config from port 22623 of api-int, join, and start the pod network \
                and their own API servers. Hosts that do not appear as Nodes point at DNS or the load balancer.",
            steps: &[
                "See whether the masters have joined: `oc --kubeconfig auth/kubeconfig get nodes,csr`",
                "If they have not, open their consoles, and check that the load \
                    balancer passes ports 6443 and 22623 to the bootstrap host.",
                "If they have, see which pods do not run: `oc --kubeconfig auth/kubeconfig get pods -A`",
            ],
        },
        Stage::MastersEtcd => Wait {
            lack: "etcd does not move from the bootstrap host to the masters",
            meaning: "The etcd operator waits until enough masters run a healthy \
                member. They must reach each other on ports 2379 and 2380.",
            steps: &[
                "Read what the operator waits for: `oc --kubeconfig auth/kubeconfig describe clusteroperator etcd`",
            ],
        },
    })
}

/// The parts without which no install finishes.
pub(super) fn needs() -> impl Iterator<Item = Target> {
    let parts = [
        Component::INSTALL,
        Component::MASTERS,
        Component::ETCD,
        Component::API,
        Component::IMAGES,
        Component::NETWORK,
        Component::WORKERS,
        Component::INGRESS,
        Component::POOLS,
    ];
    parts.into_iter().map(Target::Part).chain([Target::LoneLog])
}
