//! What the input never held, and how to get it.

use crate::{
    model::{Cluster, Gap, GapKind, Layout},
    text::words::list,
};

pub(crate) fn not_collected(cluster: &Cluster) -> Vec<Gap> {
    let is_must_gather = cluster.layouts.contains(&Layout::MustGather);
    let has_pod_logs = cluster.logs.iter().any(|log| log.source.pod.is_some());
    // The installer's bundle never has Machines, and platform None has no Machine controller.
    let expects_machines = !cluster.is_on("None") && !cluster.is_on("External");
    let kinds = [
        (
            cluster.operators.is_collected(),
            "ClusterOperators",
            "clusteroperators.json",
            "oc get clusteroperators -o json",
        ),
        (cluster.nodes.is_collected(), "Nodes", "nodes.json", "oc get nodes -o json"),
        (
            cluster.machines.is_collected() || !expects_machines,
            "Machines",
            "machines.json",
            "oc -n openshift-machine-api get machines.machine.openshift.io -o json",
        ),
        (cluster.csrs.is_collected() || is_must_gather, "CSRs", "csr.json", "oc get csr -o json"),
        (cluster.pods.is_collected(), "pods", "pods.json", "oc get pods -A -o json"),
    ];
    let missing = kinds.into_iter().filter(|(is_collected, ..)| !is_collected);
    // Whoever pastes a few lines knows that they are not everything.
    if !cluster.is_gathered() && cluster.config_maps.is_empty() && missing.clone().count() > 2 {
        let kinds: Vec<&str> = missing.map(|(_, kind, ..)| kind).chain((!has_pod_logs).then_some("pod logs")).collect();
        let text = format!("The input lacks {}. `oc adm must-gather` collects them all.", list(&kinds, 9));
        return vec![Gap { kind: GapKind::NotCollected, text }];
    }
    let mut texts: Vec<String> = missing
        .map(|(_, kind, file, command)| {
            format!("No {kind} are in the input. Add CI's {file}, or the output of `{command}`.")
        })
        .collect();
    if is_must_gather && !cluster.csrs.is_collected() {
        texts.push(
            "No CSRs are in the gather: they were left out, or none is recent. Issued ones are removed after an hour."
                .into(),
        );
    }
    if !has_pod_logs {
        texts.push("No pod logs are in the input. `oc adm must-gather` collects them with everything else.".into());
    } else if let Some((lacking, all)) =
        cluster.pods_lacking_logs().filter(|_| !cluster.layouts.contains(&Layout::Insights))
    {
        texts.push(format!("The logs of {lacking} of {all} running platform pods are not in the input."));
    }
    if cluster.layouts.contains(&Layout::Insights) {
        texts.push(
            "An Insights archive holds only failing pods and excerpts of their logs, and masks the names in CSRs."
                .into(),
        );
    }
    let capped = cluster.logs.iter().filter(|log| log.is_capped).take(20);
    texts.extend(capped.map(|log| {
        format!("{} was scanned whole, but has more kinds of error or more transitions than are kept.", log.path)
    }));
    texts.into_iter().map(|text| Gap { kind: GapKind::NotCollected, text }).collect()
}
