//! What the input never held, how to get it, and whether a verdict can stand without it.

use std::collections::BTreeSet;

use model::{
    Cluster, Gap, GapKind, Kind, Layout,
    text::words::{count, list},
};

use super::collector_log::is_cut_short;

/// A kind of object that the input has none of.
struct MissingKind {
    plural: &'static str,
    /// Its name among CI's artifacts.
    file: &'static str,
    command: &'static str,
    /// Every cluster has some, and none can be called healthy without them.
    is_essential: bool,
}

const fn kind(
    plural: &'static str,
    file: &'static str,
    command: &'static str,
    is_essential: bool,
) -> MissingKind {
    MissingKind {
        plural,
        file,
        command,
        is_essential,
    }
}

const OPERATORS: MissingKind = kind(
    "ClusterOperators",
    "clusteroperators.json",
    "oc get clusteroperators -o json",
    true,
);
const NODES: MissingKind = kind("Nodes", "nodes.json", "oc get nodes -o json", true);
const MACHINES: MissingKind = kind(
    "Machines",
    "machines.json",
    "oc -n openshift-machine-api get machines.machine.openshift.io -o json",
    false,
);
const CSRS: MissingKind = kind("CSRs", "csr.json", "oc get csr -o json", false);
const PODS: MissingKind = kind("pods", "pods.json", "oc get pods -A -o json", true);

enum Lack {
    Kind(MissingKind),
    /// An essential kind was listed, and the list is empty.
    Objects,
    RecentCsrs,
    PodLogs,
    SomePodLogs {
        lacking: usize,
        all: usize,
    },
    /// A cluster-info dump has only some, unless it was asked for all.
    Namespaces,
    /// The gather is of one product, and has nothing on the operators around it.
    RestOfCluster(&'static str),
    /// Insights collects little, by design.
    Insights,
    /// Nothing shows that all was collected, since a person picked it out.
    Collector,
    KindsOfLine {
        path: String,
    },
    /// So many pods found no room in memory.
    RoomForPods(usize),
}

/// Whether the absence of findings means that the cluster is healthy.
pub fn is_whole(cluster: &Cluster, gaps: &[Gap]) -> bool {
    let is_tolerable = |lack: &Lack| match lack {
        Lack::Kind(kind) => !kind.is_essential,
        Lack::RecentCsrs | Lack::Insights | Lack::RestOfCluster(_) | Lack::KindsOfLine { .. } => {
            true
        }
        Lack::RoomForPods(_) => !cluster.has_lost_troubled_pods,
        Lack::Namespaces
        | Lack::Objects
        | Lack::PodLogs
        | Lack::SomePodLogs { .. }
        | Lack::Collector => false,
    };
    lacks(cluster).iter().all(is_tolerable)
        && gaps
            .iter()
            .all(|gap| gap.kind != GapKind::Unreadable && !is_cut_short(gap))
}

/// CI lists every kind that it knows, and leaves an empty file for one that the cluster lacks.
pub(crate) fn empty_list(path: &str, kind: Kind) -> Gap {
    let text = format!(
        "{path} is empty: the cluster has no {} API, or listing it failed.",
        kind.name()
    );
    Gap {
        kind: GapKind::NotCollected,
        text,
    }
}

fn lacks(cluster: &Cluster) -> Vec<Lack> {
    if cluster.is_plain_kubernetes {
        return lacks_of_kubernetes(cluster);
    }
    let has_layout = |layout: Layout| cluster.layouts.contains(&layout);
    let product = product(cluster);
    let is_microshift = cluster
        .config_maps
        .get("kube-public/microshift-version")
        .is_some();
    let expects_operators = product.is_none() && !is_microshift;
    // The installer's bundle never has Machines, and platform None has no Machine controller.
    let expects_machines =
        expects_operators && !cluster.is_on("None") && !cluster.is_on("External");
    let essential_counts = [
        cluster.operators.count(),
        cluster.nodes.count(),
        cluster.pods.count(),
    ];
    let has_pod_logs = cluster.logs.iter().any(|log| log.source.pod.is_some());
    let unlogged = if has_pod_logs && !has_layout(Layout::Insights) {
        cluster.pods_lacking_logs()
    } else {
        None
    };
    let lacks = [
        (!cluster.operators.is_collected() && expects_operators).then_some(Lack::Kind(OPERATORS)),
        product.map(Lack::RestOfCluster),
        (!cluster.nodes.is_collected()).then_some(Lack::Kind(NODES)),
        (!cluster.machines.is_collected() && expects_machines).then_some(Lack::Kind(MACHINES)),
        (!cluster.csrs.is_collected() && !has_layout(Layout::MustGather))
            .then_some(Lack::Kind(CSRS)),
        (!cluster.pods.is_collected()).then_some(Lack::Kind(PODS)),
        essential_counts.contains(&Some(0)).then_some(Lack::Objects),
        (!cluster.csrs.is_collected() && has_layout(Layout::MustGather))
            .then_some(Lack::RecentCsrs),
        (!has_pod_logs).then_some(Lack::PodLogs),
        unlogged.map(|(lacking, all)| Lack::SomePodLogs { lacking, all }),
        has_layout(Layout::Insights).then_some(Lack::Insights),
        room_for_pods(cluster),
        (!has_layout(Layout::MustGather) && !cluster.has_dump()).then_some(Lack::Collector),
    ];
    let capped = cluster.logs.iter().filter(|log| log.is_capped).take(20);
    lacks
        .into_iter()
        .flatten()
        .chain(capped.map(|log| Lack::KindsOfLine {
            path: log.path.to_string(),
        }))
        .collect()
}

/// The product whose own must-gather image made this gather. Such an image collects no ClusterOperators.
fn product(cluster: &Cluster) -> Option<&'static str> {
    const PRODUCTS: [(&str, &str); 10] = [
        ("openshift-storage", "Data Foundation"),
        ("openshift-cnv", "Virtualization"),
        ("kubevirt-hyperconverged", "Virtualization"),
        ("openshift-adp", "OADP"),
        ("openshift-gitops", "GitOps"),
        ("openshift-local-storage", "Local Storage"),
        ("openshift-logging", "Logging"),
        ("openshift-mtv", "Migration Toolkit"),
        ("openshift-pipelines", "Pipelines"),
        ("open-cluster-management", "Advanced Cluster Management"),
    ];
    if cluster.operators.is_collected() || !cluster.layouts.contains(&Layout::MustGather) {
        return None;
    }
    let has_pods = |namespace: &str| {
        cluster
            .pods
            .iter()
            .any(|pod| pod.meta.namespace() == namespace)
    };
    let (_, name) = PRODUCTS
        .into_iter()
        .find(|(namespace, _)| has_pods(namespace))?;
    // With these pods it is a gather of the platform that has lost its ClusterOperators.
    (!has_pods("openshift-cluster-version")).then_some(name)
}

fn room_for_pods(cluster: &Cluster) -> Option<Lack> {
    let left_out = cluster.pods.left_out();
    (left_out > 0).then_some(Lack::RoomForPods(left_out))
}

/// What a dump of plain Kubernetes lacks. Missing logs do not count, since its tools collect only those of failing pods.
fn lacks_of_kubernetes(cluster: &Cluster) -> Vec<Lack> {
    let kind = |plural, command| {
        Lack::Kind(MissingKind {
            plural,
            file: "",
            command,
            is_essential: true,
        })
    };
    let namespaces: BTreeSet<&str> = cluster
        .pods
        .iter()
        .map(|pod| pod.meta.namespace())
        .collect();
    let lacks = [
        (!cluster.nodes.is_collected()).then(|| kind("Nodes", "kubectl get nodes -o json")),
        (!cluster.pods.is_collected()).then(|| kind("pods", "kubectl get pods -A -o json")),
        (cluster.layouts.contains(&Layout::ClusterInfo) && namespaces.len() <= 2)
            .then_some(Lack::Namespaces),
        (!cluster.has_collector()).then_some(Lack::Collector),
        room_for_pods(cluster),
    ];
    lacks.into_iter().flatten().collect()
}

pub(crate) fn not_collected(cluster: &Cluster) -> Vec<Gap> {
    let lacks = lacks(cluster);
    let mut missing: Vec<&str> = lacks.iter().filter_map(Lack::plural).collect();
    // Whoever pastes a few lines knows that they are not everything.
    let is_of_one_host = cluster
        .logs
        .iter()
        .all(|log| log.source.node.is_some() && log.source.pod.is_none())
        && !cluster.logs.is_empty();
    let texts = if (!cluster.has_collector() || is_of_one_host)
        && cluster.config_maps.is_empty()
        && missing.len() > 2
    {
        missing.extend(
            lacks
                .iter()
                .any(|lack| matches!(lack, Lack::PodLogs))
                .then_some("pod logs"),
        );
        vec![format!(
            "The input lacks {}. `oc adm must-gather` collects them all.",
            list(&missing, 9)
        )]
    } else {
        lacks.iter().filter_map(Lack::sentence).collect()
    };
    texts
        .into_iter()
        .map(|text| Gap {
            kind: GapKind::NotCollected,
            text,
        })
        .collect()
}

impl Lack {
    fn plural(&self) -> Option<&'static str> {
        if let Self::Kind(kind) = self {
            Some(kind.plural)
        } else {
            None
        }
    }

    /// None where the report says as much elsewhere, in its counts or its list of inputs.
    fn sentence(&self) -> Option<String> {
        Some(match self {
            Self::Objects | Self::Collector => return None,
            Self::Namespaces => "The dump may hold only kube-system and one more namespace. \
                `kubectl cluster-info dump -A` has them all."
                .into(),
            Self::Kind(MissingKind { plural, file: "", command, .. }) => {
                format!("No {plural} are in the input. Add the output of `{command}`.")
            }
            Self::Kind(MissingKind { plural, file, command, .. }) => {
                format!("No {plural} are in the input. Add CI's {file}, or the output of `{command}`.")
            }
            Self::RecentCsrs => "No CSRs are in the gather: they were left out, or none is \
                    recent. Issued ones are removed after an hour."
                .into(),
            Self::PodLogs => {
                "No pod logs are in the input. `oc adm must-gather` collects them with everything else.".into()
            }
            Self::SomePodLogs { lacking, all } => {
                format!("The logs of {lacking} of {all} running platform pods are not in the input.")
            }
            Self::Insights => "An Insights archive holds only failing pods and excerpts \
                    of their logs, and masks the names in CSRs."
                .into(),
Self::RestOfCluster(product) => format!("This is the gather of {product}, which has no ClusterOperators. `oc adm must-gather` shows the rest of the cluster."),
            Self::RoomForPods(pods) => format!(
                "The rules did not see {}, for lack of memory. They saw the failing ones first, and some of each workload.",
                count(*pods, "pod")
            ),
            Self::KindsOfLine { path } => {
                format!("{path} was scanned whole, but has more kinds of error or more transitions than are kept.")
            }
        })
    }
}
