//! Decides which logs of a transcript were picked out for their errors, and which were printed along with all else.

use std::collections::BTreeMap;

use model::{
    Cluster, Log, LogSource, Pod, is_platform_namespace,
    store::{Store, pasted::LogSection},
};

/// Returns where each log lies, with all that is known of its source.
pub(super) fn settle(
    cluster: &mut Cluster,
    store: &Store,
    logs: &[(LogSection, Log)],
) -> Vec<LogSection> {
    let mut pods: BTreeMap<&str, Vec<&Pod>> = BTreeMap::new();
    for pod in cluster.pods.iter().take_while(|_| !logs.is_empty()) {
        pods.entry(&pod.meta.name).or_default().push(pod);
        // As in `logs deployment/cart`.
        if pod.workload() != pod.meta.name {
            pods.entry(pod.workload()).or_default().push(pod);
        }
    }
    let (mut sections, mut routine) = (Vec::new(), Vec::new());
    for (section, log) in logs {
        let mut section = section.clone();
        // The platform's rules know its errors, and judge them even when the pod looks well.
        let is_routine = match pod_of(&pods, &section.source) {
            Some(pod) => {
                section.source = source_in(pod, store, section.source);
                !is_platform_namespace(pod.meta.namespace())
            }
            None => {
                let node = section
                    .source
                    .node
                    .as_ref()
                    .and_then(|node| cluster.nodes.get(node));
                node.is_some_and(|node| node.is_ready())
            }
        };
        if is_routine {
            let log = Log {
                source: section.source.clone(),
                ..log.clone()
            };
            routine.push((section.clone(), log));
        }
        sections.push(section);
    }
    cluster.logs.retain(|log| {
        let last_line = log.last_line.as_ref().map_or(0, |line| line.place.line);
        !routine
            .iter()
            .any(|(section, _)| section.lines.contains(&last_line) && section.file.path == log.path)
    });
    cluster.logs.extend(routine.into_iter().map(|(_, log)| log));
    sections
}

fn pod_of<'c>(pods: &BTreeMap<&str, Vec<&'c Pod>>, source: &LogSource) -> Option<&'c Pod> {
    let is_there = |pod: &&&Pod| {
        let namespaces = source.namespace.as_ref().zip(pod.meta.namespace.as_ref());
        namespaces.is_none_or(|(stated, own)| stated == own)
    };
    let mut fitting = pods.get(source.pod.as_deref()?)?.iter().filter(is_there);
    match (fitting.next(), fitting.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// Without `-c`, `oc` prints the log of the pod's default container.
fn source_in(pod: &Pod, store: &Store, source: LogSource) -> LogSource {
    let default = || {
        let fields = store.get(&pod.id())?.fields()?;
        let annotated = fields
            .at("metadata.annotations")
            .get("kubectl.kubernetes.io/default-container");
        annotated.string().or_else(|| {
            fields
                .at("spec.containers")
                .items()
                .next()?
                .get("name")
                .string()
        })
    };
    LogSource {
        namespace: pod.meta.namespace.clone().or(source.namespace),
        pod: Some(pod.meta.name.clone()),
        container: source.container.or_else(default),
        ..source
    }
}
