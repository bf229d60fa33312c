//! `kind export logs`: a folder for each Node, with its journals and its /var/log. It has no objects.

use crate::layout::route::{Content, journal, pod_log};
use model::Run;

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
        ["pods", pod, container, file] if file.ends_with(".log") => {
            let [namespace, pod, _uid] = pod.split('_').collect::<Vec<_>>()[..] else {
                return None;
            };
            pod_log(namespace, pod, container, Run::Current)
        }
        // These are the pods' logs once more.
        ["containers", file] if file.matches('_').count() == 2 => Content::Skip,
        _ => return None,
    })
}
