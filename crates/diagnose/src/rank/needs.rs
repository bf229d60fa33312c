//! Turns what `components.toml` says that an operator needs into dependencies, as far as its messages fit.

use super::clue::Clue;
use crate::{Case, join::addresses::Owner, rules::applications};
use model::{ObjectRef, failure::Failure, is_platform_namespace};
use model::{failure::Mode, text};

use super::dependency::{Basis, Dependency, Target};
use crate::components::{self, Component, Need, Shows};

/// What `operator` usually fails with, given its messages.
pub(crate) fn of_operator(operator: &str, messages: &[&str]) -> Vec<Dependency> {
    let is_silent = messages.iter().all(|message| message.trim().is_empty());
    let holds = |need: &Need| {
        let is_its = need.of.is_empty() || need.of.iter().any(|name| name == operator);
        is_its && (is_silent || messages.iter().any(|message| fits(need, message)))
    };
    let needs = components::needs()
        .iter()
        .zip(1..)
        .filter(|(need, _)| holds(need));
    needs
        .map(|(need, distance)| Dependency {
            on: targets(need).collect(),
            basis: Basis::Usual { distance },
        })
        .collect()
}

/// The same for one of its pods. Where other pods run says nothing of one that has a Node.
pub(crate) fn of_pod(owner: &str, messages: &[&str]) -> Vec<Dependency> {
    let mut dependencies = of_operator(owner, messages);
    let is_about_placement = |target: &Target| {
        matches!(
            target,
            Target::AnyNode
                | Target::NoWorkers
                | Target::Part(Component::WORKERS | Component::POOLS)
        ) || *target == Target::operator(owner)
    };
    for dependency in &mut dependencies {
        dependency.on.retain(|target| !is_about_placement(target));
    }
    dependencies
}

/// The components whose failure would give any program this error.
pub(crate) fn of_error(error: &str) -> Vec<Target> {
    let components: &[Component] = match Mode::of(error) {
        Some(Mode::Unresolved | Mode::ResolverFails) => &[Component::DNS],
        Some(Mode::TimedOut) if error.contains("lookup ") => &[Component::DNS, Component::NETWORK],
        Some(Mode::TimedOut | Mode::Unreachable) => &[Component::NETWORK],
        _ => &[],
    };
    components.iter().copied().map(Target::Part).collect()
}

/// What must run for the server to answer that the clue could not reach.
pub(super) fn of_peer(case: &Case, clue: &Clue) -> Option<Dependency> {
    let failure = Failure::parse(&clue.message.text)
        .filter(|failure| !failure.mode.is_reason() && failure.mode != Mode::NotFound)?;
    let from = clue.pod.as_ref().map_or("", ObjectRef::namespace);
    Some(match case.addresses.owner(&failure.peer?, from)? {
        Owner::Service(service) | Owner::Route(service)
            if !is_platform_namespace(service.namespace()) =>
        {
            Dependency {
                on: applications::behind(case, &service),
                basis: Basis::Named,
            }
        }
        _ if !failure.mode.is_lost_call() => return None,
        Owner::Service(service) => Dependency {
            on: vec![Target::PodsIn(service.namespace().to_owned())],
            basis: Basis::DIRECT,
        },
        // Routers and load balancers stand between, and each operator knows that it needs those.
        Owner::Route(_) => return None,
        Owner::Node(node) => Dependency {
            on: vec![Target::Object(node)],
            basis: Basis::DIRECT,
        },
    })
}

/// The operators that run on workers, and need neither another operator nor storage.
pub(crate) fn needing_only_workers() -> impl Iterator<Item = &'static str> {
    let needs = components::needs;
    let always_on_workers = needs().iter().filter(|need| {
        need.mentions.is_empty() && targets(need).any(|target| target == Target::NoWorkers)
    });
    let needs_more = move |operator: &&String| {
        let mut own = needs()
            .iter()
            .filter(|need| need.of.contains(operator))
            .flat_map(targets);
        own.any(|target| {
            target == Target::operator("ingress") || target == Target::Whole(Component::STORAGE)
        })
    };
    always_on_workers
        .flat_map(|need| &need.of)
        .filter(move |operator| !needs_more(operator))
        .map(String::as_str)
}

/// A symptom joins a cause only if that can produce this very failure. An error that has a reason of its own is never the
/// effect of a lost call or of too few pods.
fn fits(need: &Need, message: &str) -> bool {
    let Some(shows) = need.shows else {
        return need.mentions.is_empty() || text::holds_any(message, &need.mentions);
    };
    if Mode::of(message).is_some_and(|mode| mode.is_reason() && mode != Mode::Unresolved) {
        return false;
    }
    let is_shown = |mode: Mode| match shows {
        Shows::Call => mode.is_lost_call(),
        Shows::Short => mode == Mode::Short,
    };
    Mode::all_in(message.as_bytes()).any(|(mode, _)| is_shown(mode))
        || text::holds_any(message, &need.mentions)
}

fn targets(need: &Need) -> impl Iterator<Item = Target> {
    need.on.iter().filter_map(|name| match name.as_str() {
        "any node" => Some(Target::AnyNode),
        "no workers" => Some(Target::NoWorkers),
        _ => match (name.strip_prefix("operator "), name.strip_prefix("all of ")) {
            (Some(operator), _) => Some(Target::operator(operator)),
            (_, Some(component)) => Component::named(component).map(Target::Whole),
            _ => Component::named(name).map(Target::Part),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_need_names_what_exists() {
        for need in components::needs() {
            assert_eq!(targets(need).count(), need.on.len(), "{:?}", need.on);
        }
    }

    #[test]
    fn an_error_with_its_own_reason_needs_no_master() {
        let needs_masters = |message| {
            of_operator("authentication", &[message])
                .iter()
                .any(|need| need.on.contains(&Target::Part(Component::MASTERS)))
        };
        assert!(needs_masters("1 of 3 requested instances are unavailable"));
        assert!(!needs_masters("pods cannot write: Read-only file system"));
    }
}
