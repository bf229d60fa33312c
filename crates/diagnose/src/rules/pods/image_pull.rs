use model::{
    Pod, SourcedText, Status,
    failure::Mode,
    text::{go_error, time::MINUTE},
};

use super::failing::{Failing, Side, is_often_harmless};
use crate::{
    Case,
    components::Component,
    join::pods::Trouble,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
    },
    rules::Rule,
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "image-pull",
    explanation: "Platform pods have been unable to pull their images for 10 minutes. Pods are grouped by registry. \
        Catalog pods and Jobs count only if an operator fails with them or an older pod could pull, since they fail on healthy disconnected clusters too.",
    check: |case| check(case, Side::Platform),
    ..Rule::BASE
};

pub(crate) const OF_APPLICATIONS: Rule = Rule {
    name: "application-image-pull",
    explanation: "An application's pods cannot pull an image. The finding says whether the image is absent, the registry refuses, \
        or the registry cannot be reached. Only the last gets two minutes to pass.",
    check: |case| check(case, Side::Applications),
    ..Rule::BASE
};

/// The image that a pull's status or error quotes.
pub(crate) fn image<'t>(status: &'t SourcedText, error: &'t SourcedText) -> Option<&'t str> {
    status
        .text
        .split('"')
        .nth(1)
        .or(error.text.split('"').nth(1))
}

fn check(case: &Case, side: Side) -> Vec<Draft> {
    let all = Failing::all(case, side, |pod, trouble| {
        let Trouble::CannotPull { status, error } = trouble else {
            return None;
        };
        let image = image(status, error);
        // The platform's images all come from one release, and fail together.
        let key = match side {
            Side::Platform => format!(
                "{:?} {}",
                image.and_then(|image| image.split('/').next()),
                is_often_harmless(pod)
            ),
            Side::Applications => image.unwrap_or(pod.workload()).to_owned(),
        };
        Some((key, [status, error]))
    });
    all.iter().map(|failing| draft(case, failing)).collect()
}

fn draft(case: &Case, failing: &Failing<[&SourcedText; 2]>) -> Draft {
    let [status, error] = failing.sign;
    let image = image(status, error).unwrap_or_default();
    let from = image
        .split_once('/')
        .map(|(registry, _)| format!(" from {registry}"))
        .unwrap_or_default();
    let (rule, grace) = if failing.side == Side::Platform {
        (&RULE, 10 * MINUTE)
    } else {
        (&OF_APPLICATIONS, 2 * MINUTE)
    };
    let is_of_own_registry = image.starts_with("image-registry.openshift-image-registry")
        && Mode::of(&error.text) != Some(Mode::Missing);
    failing
        .draft(
            case,
            rule,
            &format!("cannot pull its image{from}"),
            &format!(
                "The kubelet says: {}.",
                go_error::innermost(&error.text, 330)
            ),
        )
        .quotes([error, status])
        .clues([error, status].map(|message| Clue::status(message.clone(), Source::Pod)))
        .clues(failing.events(case))
        .step(format!(
            "Read the whole error in the pod's events: `{}`",
            failing.describe()
        ))
        .depends_on_if(
            is_of_own_registry,
            Basis::DIRECT,
            [Target::Part(Component::REGISTRY)],
        )
        .usually_depends_on([Target::Whole(Component::IMAGES)])
        .aged(failing.age(case), grace)
        .common_if(
            failing.side == Side::Platform
                && is_often_harmless(failing.pods[0])
                && !has_pulled_before(case, failing.pods[0]),
        )
}

/// A disconnected cluster never could pull its default catalogs. Where an older pod still serves one, something has changed.
fn has_pulled_before(case: &Case, pod: &Pod) -> bool {
    let serves = |other: &&Pod| {
        other.workload() == pod.workload() && other.conditions.when("Ready", Status::True).is_some()
    };
    !pod.is_one_off() && case.pods_in(pod.meta.namespace()).iter().any(serves)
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

#[cfg(test)]
mod application_tests {
    use crate::rules::check::*;

    #[test]
    fn folds_the_workloads_of_one_image() {
        on_platforms(Ipi, |mut lab| {
            let error = r#"Back-off pulling image "example.com/cart:2": manifest unknown"#;
            let pods = ["cart", "till"]
                .map(|name| lab.waiting_pod("shop", name, "ImagePullBackOff", error));
            lab.list("shop", "pods", pods);
            let root = lab.has_root("application-image-pull", "The registry has no image cart:2");
            assert!(root.title.contains("and 1 more"));
        });
    }
}
