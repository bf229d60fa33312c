//! The logs of `hypershift dump`: `namespaces/NAMESPACE/core/pods/logs/POD-CONTAINER[-previous].log`.
//!
//! Both names have dashes. A path alone allows only a guess at where the pod's name ends, which the pods then correct.

use model::{Cluster, Run};

use crate::layout::route::{Content, pod_log};

pub(crate) fn content<'a>(namespace: &str, file: &str) -> Option<Content<'a>> {
    let name = file.trim_end_matches(".gz").strip_suffix(".log")?;
    let (name, run) = match name.strip_suffix("-previous") {
        Some(name) => (name, Run::Previous),
        None => (name, Run::Current),
    };
    let (pod, container) = splits(name)
        .find(is_named_after_container)
        .or_else(|| splits(name).find(ends_a_generated_name))
        .or_else(|| name.rsplit_once('-'))?;
    Some(pod_log(namespace, pod, container, run))
}

/// Every way to read `name` as a pod and a container, the shortest pod first.
fn splits(name: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    name.match_indices('-')
        .map(|(at, _)| (&name[..at], &name[at + 1..]))
}

/// Such as `router-6d9c8b7f54-q8m2v` and `router`.
fn is_named_after_container((pod, container): &(&str, &str)) -> bool {
    let has_suffix = pod
        .rsplit_once('-')
        .is_some_and(|(_, last)| last.len() == 5);
    has_suffix && pod.starts_with(&format!("{container}-"))
}

fn ends_a_generated_name((pod, container): &(&str, &str)) -> bool {
    // Kubernetes numbers pods, or gives them suffixes without vowels.
    let is_generated = |word: &str| {
        word.parse::<u64>().is_ok()
            || ((5..=10).contains(&word.len()) && !word.contains(['a', 'e', 'i', 'o', 'u', 'y']))
    };
    let last = pod.rsplit_once('-').map(|(_, last)| last);
    let next = container.split_once('-').map(|(next, _)| next);
    last.is_some_and(is_generated) && !next.is_some_and(is_generated)
}

/// Gives each such log to the pod that its name starts with.
pub(crate) fn correct_names(cluster: &mut Cluster) {
    for log in &mut cluster.logs {
        let source = &mut log.source;
        let (Some(namespace), Some(pod), Some(container)) =
            (&source.namespace, &source.pod, &source.container)
        else {
            continue;
        };
        if !log.path.contains("/core/pods/logs/") {
            continue;
        }
        let name = format!("{pod}-{container}");
        let exists =
            |(pod, _): &(&str, &str)| cluster.pods.get(&format!("{namespace}/{pod}")).is_some();
        if let Some((pod, container)) = splits(&name).rfind(exists) {
            (source.pod, source.container) = (Some(pod.to_owned()), Some(container.to_owned()));
        }
    }
}
