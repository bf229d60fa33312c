use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    SourcedText,
    text::{self, go_error},
};

use super::{
    GRACE,
    pods::{self, Failing},
};

pub(crate) const RULE: Rule = Rule {
    name: "application-image-pull",
    explanation: "An application's pods have been unable to pull an image for two minutes. The finding says whether the \
        image is absent, the registry refuses, or the registry cannot be reached.",
    check,
    ..Rule::BASE
};

const REASONS: &[&str] = &[
    "ImagePullBackOff",
    "ErrImagePull",
    "InvalidImageName",
    "ErrImageNeverPull",
];

/// Words of the error, what they mean, and what to do. Registries say "denied" of an absent image too.
const CAUSES: [(&[&str], &str, &str); 5] = [
    (
        &["toomanyrequests", "rate limit"],
        "the registry limits its pulls",
        "Log in to the registry with a pull secret, or use a mirror.",
    ),
    (
        &["x509:"],
        "the registry's certificate is not trusted",
        "Give the Nodes the registry's CA.",
    ),
    (
        &[
            "no such host",
            "i/o timeout",
            "connection refused",
            "no route to host",
        ],
        "the registry cannot be reached",
        "Check the registry's name, and the Nodes' way to it.",
    ),
    (
        &[
            "unauthorized",
            "denied",
            "authentication required",
            "forbidden",
        ],
        "the registry refuses it, or has no such repository",
        "Check the image's name, and the pod's imagePullSecrets.",
    ),
    (
        &["not found", "manifest unknown", "name unknown"],
        "the registry does not have it",
        "Correct the image's name or tag, or push it.",
    ),
];

fn check(case: &Case) -> Vec<Draft> {
    let failing = Failing::all(case, |pod| {
        let status = &pods::waiting(pod, REASONS)?.message;
        let error = pods::event(case, pod, |event| {
            event.message.text.contains("Failed to pull")
        })
        .unwrap_or(status);
        Some((
            image(&status.text)
                .or(image(&error.text))
                .unwrap_or(pod.workload())
                .to_owned(),
            [error, status],
        ))
    });
    failing.map(|failing| draft(case, &failing)).collect()
}

fn image(message: &str) -> Option<&str> {
    message.split('"').nth(1)
}

fn draft(case: &Case, failing: &Failing<[&SourcedText; 2]>) -> Draft {
    let [error, status] = failing.sign;
    let image = image(&status.text)
        .or(image(&error.text))
        .unwrap_or("its image");
    let cause = CAUSES
        .iter()
        .find(|(words, ..)| text::holds_any(&error.text, words));
    let why = cause
        .map(|(_, meaning, _)| format!(", as {meaning}"))
        .unwrap_or_default();
    let summary = format!(
        "The image {image} cannot be pulled{why}. The kubelet says: {}.",
        go_error::innermost(&error.text, 250)
    );
    let is_internal = image.starts_with("image-registry.openshift-image-registry")
        && !text::holds(&error.text, "unknown");
    failing
        .draft(&RULE, &format!("cannot pull {image}"), &summary)
        .quotes([error, status])
        .clues([Clue::status(error.clone(), Source::Pod)])
        .step(cause.map(|(.., step)| (*step).to_owned()))
        .step(format!("Read the whole error: `{}`", failing.describe()))
        .usually_depends_on(is_internal.then_some(Target::Part(Part::Registry)))
        .usually_depends_on([Target::WholePart(Part::Images)])
        .aged(failing.age(case), GRACE)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn folds_the_workloads_of_one_image() {
        on_platforms(Ipi, |mut lab| {
            let error = r#"Back-off pulling image "example.com/cart:2": manifest unknown"#;
            let pods = ["cart", "till"]
                .map(|name| lab.waiting_pod("shop", name, "ImagePullBackOff", error));
            lab.list("shop", "pods", pods);
            let root = lab.has_root("application-image-pull", "the registry does not have it");
            assert!(root.title.contains("and 1 more"));
        });
    }
}
