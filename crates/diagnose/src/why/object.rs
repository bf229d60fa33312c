//! Why an object fails now, or last restarted, rebooted, was evicted, replaced or rolled out.

use std::cmp::Reverse;

use model::{Kind, ObjectRef, Order, Status, text::time::MINUTE};

use super::{
    Answer, Rereader,
    answer::{Chains, MOST_TIMES, alarms_and_others},
    hops,
    past::{self, Pick, events},
};
use crate::{
    Case, Draft,
    case::RECENT,
    components::Component,
    join::pods,
    rank::{self, naming},
    window::Window,
};

pub(super) fn answer(case: &Case, object: &ObjectRef, rereader: &dyn Rereader) -> Answer {
    let (asked, present) = (with_parts(case, object), rank::decided(case));
    let (pick, (alarms, others)) = (Pick::only(&asked), alarms_and_others(&present));
    let mut chains = Chains::default();
    let (needed, component) = (
        needed_by(case, object, &asked),
        component_behind(case, object),
    );
    let bears_on_it = |draft: &Draft| {
        pick.concerns(draft)
            || Pick::only(&needed).concerns(draft)
            || component.is_some_and(|one| hops::is_about(case, draft, one))
    };
    chains.add_leading_to(&present, &alarms, bears_on_it);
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
    happenings.order_by_key(|one| {
        (
            is_only_a_warning(one),
            Reverse(Window::of(case, one).map(|own| own.to)),
        )
    });
    let is_young = |draft: &Draft| draft.is_young() && bears_on_it(draft);
    for happening in happenings.iter().take(MOST_TIMES) {
        let age = Window::of(case, happening).and_then(|own| case.age_of(own.to));
        // What has just happened may explain what has just begun to fail. What is older comes after that.
        if age.is_some_and(|age| age > RECENT) {
            chains.add_leading_to(&present, &others, is_young);
        }
        chains.add_happening(case, happening, &asked, &present, &decisions);
    }
    chains.add_leading_to(&present, &others, |draft| {
        is_young(draft) || pick.concerns(draft)
    });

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

/// What the object cannot work without: the Nodes of its pods that are not ready, and what lies behind a Route or a Service.
fn needed_by(case: &Case, object: &ObjectRef, parts: &[ObjectRef]) -> Vec<ObjectRef> {
    let unready = parts
        .iter()
        .filter_map(|part| case.cluster.pod(part))
        .filter(|pod| pod.conditions.when("Ready", Status::False).is_some());
    let mut needed: Vec<ObjectRef> = unready
        .filter_map(|pod| Some(ObjectRef::named(Kind::Node, pod.node.as_ref()?)))
        .collect();
    let Some(namespace) = case.topology.namespace(object.namespace()) else {
        return needed;
    };
    let entrances = namespace
        .entrances
        .iter()
        .filter(|entrance| entrance.id.may_be(object));
    let mut services: Vec<&ObjectRef> = entrances
        .flat_map(|entrance| &entrance.backends)
        .map(|backend| &backend.service)
        .collect();
    services.push(object);
    for service in namespace
        .services
        .iter()
        .filter(|service| services.iter().any(|one| one.may_be(&service.id)))
    {
        needed.push(service.id.clone());
        needed.extend(
            namespace
                .behind(service)
                .flat_map(|workload| with_parts(case, &workload.id)),
        );
    }
    needed
}

/// An operator speaks for its component, and the platform's Routes and Services lead to theirs.
fn component_behind(case: &Case, object: &ObjectRef) -> Option<Component> {
    match &*object.kind.name {
        "ClusterOperator" => Component::of_operator(&object.name),
        "Route" | "Service" => case.namespaces.component_in(object.namespace()),
        _ => None,
    }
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

#[cfg(test)]
mod tests {
    use crate::{rules::check::*, why::Question};

    #[test]
    fn a_pod_that_is_not_ready_fails_with_its_node() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(lab.silent_node("worker-a", 30));
        let pod = lab.pod("shop", "cart").set("spec/nodeName", "lab-worker-a");
        lab.add(pod.condition(lab.condition("Ready", "False", 30, "")));
        let answer = lab
            .why(Question::Object(
                "Pod/shop/cart-6d9c8b7f54-q8m2v".to_owned().into(),
            ))
            .findings;
        assert_eq!(answer[0].rule, "node-not-ready");
    }

    #[test]
    fn an_operator_answers_for_the_pods_of_its_component() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.working_host("worker-a", true);
        lab.add(lab.crashing_pod("openshift-dns", "dns-default", 8));
        let answer = lab
            .why(Question::Object("ClusterOperator/dns".to_owned().into()))
            .findings;
        assert_eq!(answer[0].rule, "container-crash-loop");
    }
}
