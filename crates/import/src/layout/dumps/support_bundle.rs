//! A troubleshoot.sh support bundle.

use crate::layout::route::{Content, pod_log};
use model::{Gap, GapKind, Kind, LogSource, Run, text::excerpt::clip};

/// What the file at `parts` below `cluster-resources` holds.
pub(super) fn content<'a>(parts: &[&'a str]) -> Content<'a> {
    let list = |kind: Kind, file: &'a str| Content::Objects {
        kind,
        namespace: file.strip_suffix(".json"),
        is_list: true,
    };
    match *parts {
        ["nodes.json"] => Content::Objects {
            kind: Kind::Node,
            namespace: None,
            is_list: true,
        },
        ["pods", "logs", namespace, pod, file] if file.ends_with(".log") => {
            let (container, run) = container_and_run(file);
            pod_log(namespace, pod, container, run)
        }
        ["pods", file] => list(Kind::Pod, file),
        ["events", file] => list(Kind::Event, file),
        ["pvcs", file] => list(Kind::Resource("PersistentVolumeClaim"), file),
        [file] if file.ends_with("-errors.json") => Content::CollectorErrors,
        // Each custom resource is there twice, as JSON and as YAML. The typed cluster reads only some kinds.
        ["custom-resources", resource, ..] if parts[parts.len() - 1].ends_with(".json") => {
            let kind = Kind::of_word(resource.trim_end_matches(".json"), None);
            kind.map_or(Content::Skip, |kind| Content::Objects {
                kind,
                namespace: None,
                is_list: false,
            })
        }
        _ => Content::Skip,
    }
}

/// A collector's own folder of logs does not say their namespace.
pub(super) fn collected_log<'a>(parts: &[&'a str]) -> Option<Content<'a>> {
    let [_, .., pod, file] = *parts else {
        return None;
    };
    let (container, run) = container_and_run(Some(file).filter(|file| file.ends_with(".log"))?);
    Some(Content::Log(LogSource {
        pod: Some(pod.to_owned()),
        container: Some(container.to_owned()),
        run,
        ..LogSource::default()
    }))
}

fn container_and_run(file: &str) -> (&str, Run) {
    let stem = file.trim_end_matches(".log");
    stem.strip_suffix("-previous")
        .map_or((stem, Run::Current), |container| (container, Run::Previous))
}

/// Where symbolic links cannot be made, a link becomes a file that holds its target.
pub(crate) fn is_link(head: &[u8]) -> bool {
    head.starts_with(b"../") && !head.trim_ascii().contains(&b'\n')
}

/// What a file such as `pods-errors.json` says was not collected.
pub(crate) fn gap(file: &str, text: &str) -> Option<Gap> {
    let errors: Vec<String> = match serde_json::from_str(text).ok()? {
        serde_json::Value::Object(by_namespace) => by_namespace
            .into_iter()
            .map(|(_, error)| error.to_string())
            .collect(),
        serde_json::Value::Array(errors) => errors.iter().map(ToString::to_string).collect(),
        _ => Vec::new(),
    };
    let (what, error) = (file.trim_end_matches("-errors.json"), errors.first()?);
    Some(Gap {
        kind: GapKind::NotCollected,
        text: format!(
            "The bundle's collector could not list {what}: {}.",
            clip(error.trim_matches('"'), 200)
        ),
    })
}
