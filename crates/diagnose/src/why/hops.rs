//! Says what was checked and found at one hop of a request's way.

use model::{
    Kind, Log, Pod,
    text::{
        go_error,
        time::DAY,
        words::{count, list},
    },
};
use report::{Severity, Table};

use crate::{Case, Draft, components::Component, join::repeats, rank::dependency::Target};

/// Whether a finding breaks the component, or is about its operator, its pods or its settings.
pub(super) fn is_about(case: &Case, draft: &Draft, component: Component) -> bool {
    let (description, namespaces) = (component.description(), case.namespaces_of(component));
    let is_its = |subject: &model::ObjectRef| {
        (subject.kind.is(Kind::Operator) && description.operator.as_deref() == Some(&subject.name))
            || namespaces.contains(subject.namespace())
            || (component == Component::NODES && subject.kind.is_of_a_host())
            || (component == Component::POOLS && subject.kind.is(Kind::Pool))
            || (component == Component::UPGRADE && subject.kind.is(Kind::Version))
    };
    let breaks_it = |target: &Target| matches!(target, Target::Part(broken) | Target::Whole(broken) if *broken == component || broken.provides() == Some(component));
    draft.subjects.iter().any(is_its) || draft.affects.iter().any(breaks_it)
}

fn pods<'c>(case: &Case<'c>, component: Component) -> Vec<&'c Pod> {
    let all = case
        .namespaces_of(component)
        .into_iter()
        .flat_map(|namespace| case.pods_in(namespace));
    all.copied()
        .filter(|pod| !pod.is_finished() && !pod.is_one_off())
        .collect()
}

pub(super) fn logs<'c>(case: &Case<'c>, component: Component) -> impl Iterator<Item = &'c Log> {
    pods(case, component)
        .into_iter()
        .flat_map(|pod| case.logs_of(&pod.id()))
}

/// Adds the hop's row to `way`. `present` is the verdict's investigation.
pub(super) fn check(case: &Case, hop: Component, present: &[Draft], way: &mut Table) {
    let alarm = present
        .iter()
        .find(|draft| draft.finding.severity != Severity::Info && is_about(case, draft, hop));
    let states: Vec<(bool, String)> = [operator(case, hop), readiness(case, hop)]
        .into_iter()
        .flatten()
        .collect();
    let is_fine = if alarm.is_some() {
        Some(false)
    } else {
        states.iter().map(|(is_fine, _)| *is_fine).min()
    };
    let is_settling = alarm.is_none() && is_fine == Some(false);
    let mut sentences: Vec<String> = alarm
        .map(|draft| draft.finding.title.clone())
        .into_iter()
        .collect();
    sentences.extend(states.into_iter().map(|(_, sentence)| sentence));
    sentences.extend(
        [errors(case, hop), alerts(case, hop), last_change(case, hop)]
            .into_iter()
            .flatten(),
    );
    if sentences.is_empty() {
        sentences.push("Nothing of it is in the input".to_owned());
    }
    let found = sentences.join(". ") + ".";
    if is_settling {
        return way.push(None, [hop.name().to_owned(), "unsettled".to_owned(), found]);
    }
    push(way, hop.name(), is_fine, found);
}

pub(super) fn push(way: &mut Table, hop: &str, is_fine: Option<bool>, found: String) {
    let state = is_fine.map_or(
        "not collected",
        |is_fine| if is_fine { "fine" } else { "failing" },
    );
    way.push(is_fine, [hop.to_owned(), state.to_owned(), found]);
}

fn operator(case: &Case, hop: Component) -> Option<(bool, String)> {
    let operator = case
        .cluster
        .operators
        .get(hop.description().operator.as_ref()?)?;
    let state = match (operator.unavailable(), operator.degraded()) {
        (Some(_), _) => "unavailable",
        (None, Some(_)) => "degraded",
        (None, None) => "available and not degraded",
    };
    Some((
        operator.failures().next().is_none(),
        format!("Operator {} is {state}", operator.meta.name),
    ))
}

fn readiness(case: &Case, hop: Component) -> Option<(bool, String)> {
    let (states, noun): (Vec<bool>, &str) = match hop {
        Component::NODES => (
            case.cluster
                .nodes
                .iter()
                .map(model::Node::is_ready)
                .collect(),
            "Node",
        ),
        Component::IMAGES => {
            let pulls = |pod: &Pod| {
                pod.containers.iter().all(|one| {
                    one.waiting
                        .as_ref()
                        .is_none_or(|waiting| !waiting.reason.contains("Image"))
                })
            };
            let (all, failing) = (
                case.cluster.pods.iter().count(),
                case.cluster.pods.iter().filter(|pod| !pulls(pod)).count(),
            );
            return (all > 0).then(|| {
                (
                    failing == 0,
                    format!(
                        "{} of {} have their images",
                        all - failing,
                        count(all, "pod")
                    ),
                )
            });
        }
        _ => (
            pods(case, hop)
                .iter()
                .map(|pod| !pod.containers.is_empty() && pod.containers.iter().all(|one| one.ready))
                .collect(),
            "pod",
        ),
    };
    let ready = states.iter().filter(|&&is_ready| is_ready).count();
    (!states.is_empty()).then(|| {
        (
            ready == states.len(),
            format!("{ready} of {} ready", count(states.len(), noun)),
        )
    })
}

fn errors(case: &Case, hop: Component) -> Option<String> {
    let read = logs(case, hop).count();
    let all = repeats::in_logs(case, logs(case, hop));
    let newest = all
        .iter()
        .filter(|repeating| repeating.has_onset || repeating.is_grave())
        .max_by_key(|repeating| repeating.count);
    (read > 0).then(|| match newest {
        Some(repeating) => format!(
            "Its logs repeat: {}",
            go_error::innermost(&repeating.lines[0].1.message.text, 140)
        ),
        None => format!("No new error repeats in its {}", count(read, "log")),
    })
}

fn alerts(case: &Case, hop: Component) -> Option<String> {
    let starts = &hop.description().alerts;
    if starts.is_empty() {
        return None;
    }
    let firing = case
        .readings
        .alerts
        .as_ref()?
        .iter()
        .filter(|alert| alert.is_firing());
    let mut names: Vec<&str> = firing
        .map(|alert| alert.name)
        .filter(|name| starts.iter().any(|start| name.starts_with(start)))
        .collect();
    names.dedup();
    Some(if names.is_empty() {
        "None of its alerts fires".to_owned()
    } else {
        format!("Firing: {}", list(&names, 3))
    })
}

fn last_change(case: &Case, hop: Component) -> Option<String> {
    let is_its = |kind: &str| hop.description().settings.iter().any(|own| own == kind);
    let change = case.readings.changes.iter().find(|change| {
        (change.user.is_some() || change.tool.is_some()) && is_its(&change.object.kind.name)
    })?;
    (case.age_of(change.time)? < 7 * DAY)
        .then(|| format!("{} at {}", change.sentence(), change.time.spoken()))
}
