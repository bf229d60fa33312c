use model::{
    Pod, SourcedText, Status,
    text::{
        self, go_error,
        time::{MINUTE, Seconds},
    },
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
    name: "pod-not-starting",
    explanation: "A platform pod has had a Node for 10 minutes, and its containers have not started or are not ready. \
        One that runs without being ready counts only if its operator is failing.",
    check: |case| {
        not_started(case, Side::Platform)
            .into_iter()
            .chain(not_ready(case, Side::Platform))
            .collect()
    },
    ..Rule::BASE
};

pub(crate) const OF_APPLICATIONS: Rule = Rule {
    name: "application-cannot-start",
    explanation: "An application's pod has a Node, and its containers cannot be made: a Secret, ConfigMap or key is missing, \
        a volume does not mount, or the pod gets no network.",
    check: |case| not_started(case, Side::Applications),
    ..Rule::BASE
};

pub(crate) const OF_RUNNING_APPLICATIONS: Rule = Rule {
    name: "application-not-ready",
    explanation: "An application's container runs without being ready, so its Service sends it nothing. That is a fault after five \
        minutes, or at once if its readiness probe does not fit the container.",
    check: |case| not_ready(case, Side::Applications),
    ..Rule::BASE
};

/// Volumes and networks often take a few tries.
const PATIENCE: Seconds = 10 * MINUTE;

/// Starting takes this long on a healthy cluster, and is not even worth a note.
const NORMAL_START: Seconds = MINUTE;

fn unready_for(case: &Case, pod: &Pod) -> Option<Seconds> {
    pod.conditions
        .when("Ready", Status::False)
        .and_then(|ready| case.cluster.age(ready.since))
        .or(case.cluster.age(pod.meta.created))
}

fn not_started(case: &Case, side: Side) -> Vec<Draft> {
    let all = Failing::all(case, side, |pod, trouble| {
        let Trouble::CannotStart(error) = trouble else {
            return None;
        };
        let least_age = if side == Side::Platform || error.is_none() {
            PATIENCE
        } else {
            0
        };
        let key = match (side, error) {
            (Side::Applications, Some(error)) => go_error::innermost(&error.text, 160),
            _ => format!("{}/{}", pod.meta.namespace(), pod.workload()),
        };
        unready_for(case, pod)
            .is_none_or(|age| age >= least_age)
            .then_some((key, error))
    });
    let draft = |failing: &Failing<Option<&SourcedText>>| {
        let error = failing.sign.map_or("", |error| &error.text);
        let rule = if side == Side::Platform {
            &RULE
        } else {
            &OF_APPLICATIONS
        };
        draft(case, failing, rule, "cannot start", failing.sign)
            .keyed_by_error(failing.sign.map(|error| &*error.text))
            .depends_on_if(
                side == Side::Applications && text::holds_any(error, &["network", "CNI"]),
                Basis::DIRECT,
                [Target::Part(Component::NETWORK)],
            )
            .depends_on(Basis::Shared, absent_secret(failing.pods[0], error))
            .depends_on_if(
                text::holds(error, "volume") && !error.contains("not found"),
                Basis::DIRECT,
                [Target::Whole(Component::STORAGE)],
            )
            .common_if(side == Side::Platform && is_often_harmless(failing.pods[0]))
    };
    all.iter().map(draft).collect()
}

fn absent_secret(pod: &Pod, error: &str) -> Option<Target> {
    let (kind, name) = model::failure::Failure::parse(error)?.object?;
    kind.starts_with("secret").then(|| {
        Target::Absent(model::ObjectRef::new(
            model::KindRef::parse("Secret"),
            pod.meta.namespace(),
            &name,
        ))
    })
}

fn not_ready(case: &Case, side: Side) -> Vec<Draft> {
    let all = Failing::all(case, side, |pod, trouble| {
        let Trouble::NotReady(_, probe) = trouble else {
            return None;
        };
        let is_probed_in_vain =
            side == Side::Applications && probe.is_some_and(|event| event.count >= 3);
        let least_age = if side == Side::Platform {
            PATIENCE
        } else if is_probed_in_vain {
            0
        } else {
            NORMAL_START
        };
        let has_waited =
            !pod.is_one_off() && unready_for(case, pod).is_none_or(|age| age >= least_age);
        has_waited.then(|| {
            (
                format!("{}/{}", pod.meta.namespace(), pod.workload()),
                probe.map(|event| &event.message),
            )
        })
    });
    let draft = |failing: &Failing<Option<&SourcedText>>| match side {
        Side::Platform => draft(case, failing, &RULE, "does not become ready", failing.sign)
            .keyed_by_error(failing.sign.map(|error| &*error.text))
            .common_if(true),
        Side::Applications => Draft {
            grace: 5 * MINUTE,
            ..draft(
                case,
                failing,
                &OF_RUNNING_APPLICATIONS,
                "does not become ready",
                failing.sign,
            )
        },
    };
    all.iter().map(draft).collect()
}

fn draft<T>(
    case: &Case,
    failing: &Failing<T>,
    rule: &Rule,
    state: &str,
    error: Option<&SourcedText>,
) -> Draft {
    let pod = failing.pods[0];
    let (failure, summary) = match error {
        Some(error) => (
            format!("{state}: {}", go_error::innermost(&error.text, 70)),
            format!(
                "The kubelet says: {}.",
                go_error::innermost(&error.text, 350)
            ),
        ),
        None => (
            state.to_owned(),
            "No event in the input says why.".to_owned(),
        ),
    };
    let logs = case
        .logs_of(&pod.id())
        .into_iter()
        .flat_map(|log| case.log_clues(log, Source::Pod))
        .map(Clue::nearby);
    let draft = failing
        .draft(case, rule, &failure, &summary)
        .warning()
        .quotes(error)
        .places([&pod.phase.place])
        .clues(error.map(|error| Clue::status(error.clone(), Source::Pod)))
        .clues(failing.events(case))
        .clues(logs)
        .step(format!("Read the pod's events: `{}`", failing.describe()))
        .aged(
            failing
                .pods
                .iter()
                .map(|pod| unready_for(case, pod))
                .collect::<Option<Vec<_>>>()
                .and_then(|ages| ages.into_iter().max()),
            PATIENCE,
        );
    failing.running_on_nodes(case, draft, error.map_or("", |error| &error.text))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_pod_that_runs_unready_counts_only_with_its_operator() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.pod("openshift-console", "console")
                    .set("status/containerStatuses/0/ready", false),
            );
            lab.is_quiet();
            lab.add(lab.unavailable("console", 30, "no pod answers"));
            assert_eq!(lab.chain(), ["pod-not-starting", "operator-failing"]);
        });
    }
}

#[cfg(test)]
mod application_tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_missing_key() {
        on_platforms(Ipi, |mut lab| {
            let pod = lab.waiting_pod(
                "shop",
                "cart",
                "CreateContainerConfigError",
                "couldn't find key url in ConfigMap shop/db",
            );
            lab.list("shop", "pods", [pod]);
            lab.has_root(
                "application-cannot-start",
                "ConfigMap shop/db has no key url",
            );
        });
    }
}

#[cfg(test)]
mod running_application_tests {
    use crate::rules::check::*;

    #[test]
    fn quotes_the_probe() {
        on_platforms(Ipi, |mut lab| {
            let unready =
                json!([{"type": "Ready", "status": "False", "lastTransitionTime": lab.ago(3600)}]);
            let pod = lab
                .pod("shop", "cart")
                .set("metadata/name", "cart-0")
                .set(
                    "status/containerStatuses/0/lastState/terminated/exitCode",
                    1,
                )
                .set("status/containerStatuses/0/ready", false);
            lab.list("shop", "pods", [pod.set("status/conditions", unready)]);
            let event = lab.event(
                ["Pod", "shop", "cart-0"],
                2,
                "Unhealthy",
                "Readiness probe failed: statuscode: 404",
            );
            lab.list("shop", "events", [event]);
            lab.has_root("application-not-ready", "statuscode: 404");
        });
    }
}
