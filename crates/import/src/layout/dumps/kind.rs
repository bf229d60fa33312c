//! `kind export logs`: a folder for each Node, with its journals and its /var/log. It has no objects.

use std::collections::BTreeMap;

use crate::layout::route::{Content, journal, pod_log};
use model::{LogSource, Run};

pub(super) fn content<'a>(parts: &[&'a str]) -> Option<Content<'a>> {
    let (node, below) = parts.split_first()?;
    let stem = node.trim_end_matches(|c: char| c.is_ascii_digit());
    if !stem.ends_with("-control-plane") && !stem.ends_with("-worker") {
        return None;
    }
    Some(match *below {
        ["kubernetes-version.txt"] => Content::KubernetesVersion,
        // Any cluster's Node may be called a worker, and someone may have saved its journal under that name.
        [file @ ("kubelet.log" | "containerd.log")]
            if node.starts_with("kind-") || stem.ends_with("-control-plane") =>
        {
            journal(file.trim_end_matches(".log"), Some(node))
        }
        ["pods", pod, container, file] if file.contains(".log") => {
            let [namespace, pod, _uid] = pod.split('_').collect::<Vec<_>>()[..] else {
                return None;
            };
            pod_log(
                namespace,
                pod,
                container,
                if file.ends_with(".log") {
                    Run::Current
                } else {
                    Run::Rotated
                },
            )
        }
        // These are the pods' logs once more.
        ["containers", file] if file.matches('_').count() == 2 => Content::Skip,
        _ => return None,
    })
}

/// The kubelet names a container's logs `RESTART.log`, so only its siblings show which run a log is of.
pub fn number_runs<'a>(logs: impl Iterator<Item = (&'a str, &'a mut LogSource)>) {
    let mut by_folder: BTreeMap<&str, Vec<(u32, &mut LogSource)>> = BTreeMap::new();
    for (path, source) in logs.filter(|(_, source)| source.pod.is_some()) {
        if let Some((folder, file)) = path.rsplit_once('/')
            && let Some(Ok(restart)) = file.strip_suffix(".log").map(str::parse)
            && !folder.ends_with("/rotated")
        {
            by_folder.entry(folder).or_default().push((restart, source));
        }
    }
    for runs in by_folder.values_mut() {
        let newest = runs.iter().map(|(restart, _)| *restart).max().unwrap_or(0);
        for (restart, source) in runs {
            source.run = match newest - *restart {
                0 => Run::Current,
                1 => Run::Previous,
                _ => Run::Rotated,
            };
        }
    }
}
