use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Pod, SourcedText,
    text::{go_error, words::shell},
};

use super::{POD_GRACE, about, described, event_clues, is_often_harmless, judged, oc, pod_age};

pub(crate) const RULE: Rule = Rule {
    name: "image-pull",
    explanation: "Platform pods have been unable to pull their images for 10 minutes. Pods are grouped by registry. \
        Catalog pods count only if an operator fails with them, since they fail on healthy disconnected clusters \
        too.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut groups: BTreeMap<(&str, bool), (Vec<&Pod>, &SourcedText)> = BTreeMap::new();
    for pod in judged(case) {
        let mut waits = pod
            .containers
            .iter()
            .filter_map(|container| container.waiting.as_ref());
        if let Some(waiting) = waits.find(|waiting| {
            ["ImagePullBackOff", "ErrImagePull", "InvalidImageName"].contains(&&*waiting.reason)
        }) {
            let registry = waiting
                .message
                .text
                .split('"')
                .nth(1)
                .and_then(|image| Some(image.split_once('/')?.0))
                .unwrap_or_default();
            groups
                .entry((registry, is_often_harmless(pod)))
                .or_insert((Vec::new(), &waiting.message))
                .0
                .push(pod);
        }
    }
    groups
        .into_iter()
        .map(|((registry, is_harmless), (pods, message))| {
            draft(case, registry, &pods, message).supporting_if(is_harmless)
        })
        .collect()
}

fn draft(case: &Case, registry: &str, pods: &[&Pod], message: &SourcedText) -> Draft {
    let events = event_clues(case, pods);
    let error = events
        .iter()
        .map(|clue| &clue.message)
        .find(|said| said.text.contains("Failed to pull"))
        .unwrap_or(message)
        .clone();
    let from = if registry.is_empty() {
        String::new()
    } else {
        format!(" from {registry}")
    };
    let title = format!(
        "{} cannot pull {}{from}",
        model::text::words::count(pods.len(), "pod"),
        model::text::words::agree(pods.len(), "its image", "their images")
    );
    let statuses = pods
        .iter()
        .take(10)
        .flat_map(|pod| &pod.containers)
        .filter_map(|container| {
            Some(Clue::status(
                container.waiting.as_ref()?.message.clone(),
                Source::Pod,
            ))
        });
    let draft = Draft::new(
        &RULE,
        title,
        format!(
            "This affects {}. The kubelet says: {}.",
            described(pods),
            go_error::innermost(&error.text, 330)
        ),
    )
    .symptom()
    .suspect_if(error.text.contains("Failed to pull"))
    .quotes([&error, message])
    .clues(events)
    .clues(statuses)
    .step(format!(
        "Read the whole error in the pod's events: `{} describe pod {}`",
        oc(pods[0].meta.namespace.as_deref()),
        shell(&pods[0].meta.name)
    ))
    .usually_depends_on([Target::WholePart(Part::Images)])
    .aged(pod_age(case, pods), POD_GRACE);
    about(draft, pods)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn catalogs_alone_are_no_alarm() {
        on_platforms(Upi, |mut lab| {
            let message = "Back-off pulling image \"mirror.example.com/a/b:1\"";
            lab.add(lab.waiting_pod(
                "openshift-marketplace",
                "catalog",
                "ImagePullBackOff",
                message,
            ));
            lab.is_quiet();
            lab.add(lab.waiting_pod("openshift-console", "console", "ImagePullBackOff", message));
            assert!(lab.chain().contains(&"image-pull".to_owned()));
        });
    }
}
