//! Why an object fails now, or last restarted, rebooted, was evicted, replaced or rolled out.

use std::cmp::Reverse;

use model::{Kind, ObjectRef, text::time::MINUTE};

use super::{
    Answer, Rereader,
    answer::{Chains, alarms_and_others},
    past::{self, Pick, events},
    time::SLACK,
};
use crate::{
    Case, Draft,
    join::pods,
    rank::{self, naming},
    window::Window,
};

/// So many separate times are investigated.
const MOST_TIMES: usize = 3;

pub(super) fn answer(case: &Case, object: &ObjectRef, rereader: &dyn Rereader) -> Answer {
    let (asked, present) = (with_parts(case, object), rank::decided(case));
    let (pick, (alarms, others)) = (Pick::only(&asked), alarms_and_others(&present));
    let mut chains = Chains::default();
    chains.add_leading_to(&present, &alarms, |draft| pick.concerns(draft));
    let is_explained = !chains.is_empty();

    let mut decisions = rereader.events_about(object);
    decisions.retain(|event| {
        events::DECISIONS.contains(&&*event.reason)
            && case
                .all_events_of(object)
                .all(|known| known.reason != event.reason)
    });
    let decisions = events::observe(case, pick, &decisions);
    let mut happenings = [
        past::observe(case, pick),
        decisions.clone(),
        rollout_that_made(case, object),
    ]
    .concat();
    // A fault that goes on has made the restarts and the Warnings too.
    happenings.retain(|one| {
        !is_explained || (one.names_a_cause() && one.finding.rule != past::containers::RULE.name)
    });
    let is_only_a_warning =
        |one: &Draft| one.finding.rule == events::RULE.name && !one.names_a_cause();
    happenings.sort_by_key(|one| (is_only_a_warning(one), Reverse(one.finding.until)));
    for happening in happenings.iter().take(MOST_TIMES) {
        let Some(own) = Window::of(case, happening) else {
            continue;
        };
        let subjects = [&asked[..], &happening.subjects].concat();
        let pick = Pick {
            window: Window::at(own.from).widened(SLACK, SLACK),
            asked: &subjects,
            takes_others: true,
        };
        let drafts = past::investigate(case, pick, &present, decisions.clone());
        let is_it = |draft: &Draft| {
            (&draft.finding.rule, &draft.key) == (&happening.finding.rule, &happening.key)
                && draft.age == happening.age
                && pick.concerns(draft)
        };
        chains.add_leading_to(&drafts, &past::ranked(case, &drafts, pick.window), is_it);
    }
    chains.add_leading_to(&present, &others, |draft| pick.concerns(draft));

    let title = format!(
        "Nothing abnormal is on record for {}",
        naming::in_sentence(object)
    );
    let summary = "No finding names it, and no restart, boot, change or Warning of it is on record. Events are kept for three hours.";
    let place = case
        .cluster
        .pod(object)
        .map(|pod| pod.phase.place.clone())
        .or_else(|| Some(case.store.get(object)?.place()));
    chains
        .or_nothing(title, summary, &place)
        .finish(case, Vec::new())
}

/// The object, the pods that it runs, and the other half of its host.
fn with_parts(case: &Case, object: &ObjectRef) -> Vec<ObjectRef> {
    let is_its = |pod: &&model::Pod| {
        let is_controller = pod
            .owner
            .as_ref()
            .is_some_and(|(kind, name)| **kind == *object.kind.name && **name == *object.name);
        is_controller || pods::owner(case, pod).may_be(object)
    };
    let namespace = if &*object.kind.name == "Namespace" {
        &object.name
    } else {
        object.namespace()
    };
    let its_pods = case
        .pods_in(namespace)
        .iter()
        .copied()
        .filter(|pod| namespace != object.namespace() || is_its(pod));
    let halves = case.hosts.iter().map(|host| {
        let node = host
            .node
            .map(|node| ObjectRef::named(Kind::Node, &node.meta.name));
        [
            node,
            host.machine
                .map(|machine| ObjectRef::named(Kind::Machine, &machine.meta.name)),
        ]
    });
    let of_host = halves
        .filter(|halves| halves.iter().flatten().any(|half| half.may_be(object)))
        .flatten()
        .flatten();
    [object.clone()]
        .into_iter()
        .chain(its_pods.map(model::Pod::id))
        .chain(of_host)
        .collect()
}

/// The changes of a pod's workload just before the pod was made. A rollout takes a while to reach each pod.
fn rollout_that_made(case: &Case, object: &ObjectRef) -> Vec<Draft> {
    let Some((pod, created)) = case
        .cluster
        .pod(object)
        .and_then(|pod| Some((pod, pod.meta.created.at?)))
    else {
        return Vec::new();
    };
    let owner = [pods::owner(case, pod)];
    let mut changes = past::observe(
        case,
        Pick {
            window: Window::at(created).widened(0, MINUTE),
            ..Pick::only(&owner)
        },
    );
    changes.retain(|one| one.finding.rule == past::changes::RULE.name);
    changes
}
