//! Tells OpenShift from other distributions of Kubernetes. Each takes a sign of its own, and some input has none.

use model::{Cluster, Layout, Node, store::Store, text};
use regex::regex;

pub(super) fn shows_openshift(cluster: &Cluster, store: &Store) -> bool {
    let of_logs = cluster
        .logs
        .iter()
        .filter_map(|log| log.source.namespace.as_deref());
    let of_pods = cluster.pods.iter().map(|pod| pod.meta.namespace());
    let is_own_node = |node: &Node| {
        // Up to 4.16, OpenShift's kubelets have a commit in their version.
        let has_commit = |version: &str| regex!(r"\+[0-9a-f]{7,}(?:-dirty)?$").is_match(version);
        node.config.current.is_some() || node.kubelet_version.as_deref().is_some_and(has_commit)
    };
    store.pasted.shows_openshift
        || !cluster.operators.is_empty()
        || !cluster.versions.is_empty()
        || !cluster.machines.is_empty()
        || !cluster.pools.is_empty()
        || cluster.nodes.iter().any(is_own_node)
        || of_pods
            .chain(of_logs)
            .any(|namespace| namespace.starts_with("openshift-"))
}

pub(super) fn shows_other(cluster: &Cluster, store: &Store) -> bool {
    let runtimes: Vec<&str> = store
        .fields_of("Node")
        .map(|(_, node)| node.at("status.nodeInfo.containerRuntimeVersion").text())
        .collect();
    let has_other_runtime = !runtimes.is_empty()
        && runtimes
            .iter()
            .all(|runtime| !runtime.is_empty() && !runtime.starts_with("cri-o"));
    let is_other_node = |node: &Node| {
        let has_openshift_role = node
            .roles
            .iter()
            .any(|role| ["master", "worker", "infra", "arbiter"].contains(&role.as_str()));
        node.kubelet_version.as_deref().is_some_and(|version| {
            !has_openshift_role
                || text::holds_any(version, &["-eks", "-gke", "+k3s", "+rke2", "+k0s"])
        })
    };
    store.pasted.shows_kubectl
        || has_other_runtime
        || cluster.nodes.iter().any(is_other_node)
        || [
            Layout::SupportBundle,
            Layout::ClusterInfo,
            Layout::KindLogs,
            Layout::MinikubeLogs,
        ]
        .iter()
        .any(|layout| cluster.layouts.contains(layout))
}
