//! What the loss of one pod, Node or zone would take with it.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    ObjectRef, Order, Pod,
    text::words::{agree, count, list},
};
use report::Topic;

use super::{Urgency, item};
use crate::{Case, Draft, rank::naming, rules::Rule};

pub(super) const ONE_ZONE: Rule = Rule {
    name: "masters-in-one-zone",
    explanation: "In the review: all of three or more masters have the same zone label.",
    reads: &[("Node", &["metadata.labels"])],
    ..Rule::BASE
};

pub(super) const ONE_NODE: Rule = Rule {
    name: "replicas-on-one-node",
    explanation: "In the review: all pods of a Deployment or StatefulSet with several replicas run on one Node.",
    ..Rule::BASE
};

pub(super) const ONE_REPLICA: Rule = Rule {
    name: "single-replica",
    explanation: "In the review: an application that a Route or an Ingress leads to has one replica.",
    ..Rule::BASE
};

pub(super) const RESTARTS: Rule = Rule {
    name: "container-restarts-often",
    explanation: "In the review: a container that runs now has restarted more than ten times, last within a week.",
    ..Rule::BASE
};

const SPREADING: &str =
    "https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/";

pub(super) fn check(case: &Case) -> Vec<Draft> {
    let has_several = case.cluster.nodes.iter().count() > 1;
    let of_replicas = if has_several {
        [one_node(case), one_replica(case)]
    } else {
        [None, None]
    };
    [one_zone(case), restarts(case)]
        .into_iter()
        .chain(of_replicas)
        .flatten()
        .collect()
}

fn one_zone(case: &Case) -> Option<Draft> {
    let masters = case.fields_of("Node").filter(|(node, _)| {
        case.cluster
            .nodes
            .get(node.name())
            .is_some_and(model::Node::is_master)
    });
    let zones: Vec<_> = masters
        .map(|(_, fields)| {
            fields
                .at("metadata.labels")
                .get("topology.kubernetes.io/zone")
                .sourced_text()
        })
        .collect::<Option<_>>()?;
    if zones.len() < 3 || zones.iter().any(|zone| zone.text != zones[0].text) {
        return None;
    }
    let draft = Draft::new(
        &ONE_ZONE,
        format!("All {} masters are in zone {}", zones.len(), zones[0].text),
        "If that zone fails, etcd and the API go with it.",
    )
    .quotes(&zones)
    .step(
        "If the region has three zones, replace the masters one at a time with one in each."
            .to_owned(),
    );
    Some(item(draft, Topic::Resilience, Urgency::Medium, ""))
}

fn one_node(case: &Case) -> Option<Draft> {
    let mut workloads: BTreeMap<ObjectRef, Vec<&Pod>> = BTreeMap::new();
    for pod in case
        .cluster
        .pods
        .iter()
        .filter(|pod| pod.node.is_some() && pod.meta.deleted.is_none() && !pod.is_finished())
    {
        if let Some(id) = pod
            .workload_id()
            .filter(|id| ["Deployment", "StatefulSet"].contains(&&*id.kind.name))
        {
            workloads.entry(id).or_default().push(pod);
        }
    }
    workloads.retain(|_, pods| pods.len() > 1 && pods.iter().all(|pod| pod.node == pods[0].node));
    let (first, pods) = workloads.first_key_value()?;
    let names: Vec<String> = workloads.keys().map(ObjectRef::key).collect();
    let summary = format!(
        "If that Node fails, all go at once. The {} of {} run on {}.",
        count(pods.len(), "pod"),
        first.key(),
        pods[0].node.as_ref()?
    );
    let draft = Draft::new(
        &ONE_NODE,
        format!("All replicas of {} share one Node", list(&names, 2)),
        summary,
    )
    .places(pods.iter().map(|pod| &pod.meta.place))
    .step(format!(
        "Give it a topology spread constraint, or delete one pod so that it is placed anew: `{}`",
        naming::command("delete", &pods[0].id())
    ))
    .about(workloads.keys().take(20).cloned());
    Some(item(draft, Topic::Resilience, Urgency::Medium, SPREADING))
}

fn one_replica(case: &Case) -> Option<Draft> {
    let exposed = case.topology.namespaces().flat_map(|(_, namespace)| {
        let is_exposed = |workload: &&crate::join::workloads::Workload| {
            namespace
                .services_of(workload)
                .any(|service| namespace.entrances_to(service).next().is_some())
        };
        namespace.workloads.iter().filter(move |workload| {
            workload.wanted == 1
                && workload.fields.at("spec.replicas").exists()
                && is_exposed(workload)
        })
    });
    let all: Vec<_> = exposed.collect();
    let (first, names) = (
        all.first()?,
        all.iter()
            .map(|workload| workload.id.key())
            .collect::<Vec<_>>(),
    );
    let title = format!(
        "{} {} requests from outside with one replica",
        list(&names, 2),
        agree(all.len(), "serves", "serve")
    );
    let draft = Draft::new(
        &ONE_REPLICA,
        title,
        "Each drain of its Node, as in every update, is an outage.",
    )
    .places(
        &all.iter()
            .map(|workload| workload.fields.at("spec.replicas").place())
            .collect::<Vec<_>>(),
    )
    .step(format!(
        "If it can run twice, do so: `{} --replicas=2`",
        naming::command("scale", &first.id)
    ))
    .about(all.iter().take(20).map(|workload| workload.id.clone()));
    Some(item(draft, Topic::Resilience, Urgency::Low, ""))
}

fn restarts(case: &Case) -> Option<Draft> {
    let containers = case
        .cluster
        .pods
        .iter()
        .flat_map(|pod| pod.containers.iter().map(move |container| (pod, container)));
    let is_recent = |container: &model::Container| {
        container
            .exit
            .as_ref()
            .and_then(|exit| case.cluster.age(exit.finished))
            .is_some_and(|age| age < 7 * model::text::time::DAY)
    };
    // Each reboot of a Node restarts every container of its DaemonSets and static pods.
    let mut all: Vec<_> = containers
        .filter(|(pod, container)| {
            container.ready
                && container.restarts > 10
                && is_recent(container)
                && !pod.is_bound_to_its_node()
        })
        .collect();
    all.order_by_key(|(_, container)| std::cmp::Reverse(container.restarts));
    let (pod, container) = all.first()?;
    let workloads = Vec::from_iter(
        all.iter()
            .map(|(pod, _)| pod.workload())
            .collect::<BTreeSet<_>>(),
    );
    let summary = format!(
        "Most often {} of {}, with {} restarts. Each is a short outage, and its cause may grow.",
        container.name, pod.meta.name, container.restarts
    );
    let draft = Draft::new(
        &RESTARTS,
        format!(
            "{} {} restarted more than ten times",
            list(&workloads, 3),
            agree(workloads.len(), "has", "have")
        ),
        summary,
    )
    .places(all.iter().map(|(_, container)| &container.restarts_place))
    .step(format!(
        "Read how it last ended: `{} -c {} --previous`",
        naming::command("logs", &pod.id()).replace(" pod ", " "),
        model::text::words::shell(&container.name)
    ))
    .about(all.iter().take(20).map(|(pod, _)| pod.id()));
    Some(item(draft, Topic::Resilience, Urgency::Low, ""))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn masters_and_replicas_that_fail_together() {
        let mut lab = Lab::new("AWS", Ipi);
        let in_zones = |lab: &mut Lab, zones: [&str; 3]| {
            for (index, zone) in zones.into_iter().enumerate() {
                lab.add(
                    lab.node(&format!("master-{index}"))
                        .set("metadata/labels/topology.kubernetes.io~zone", zone),
                );
            }
            lab.reviewed("masters-in-one-zone")
        };
        assert_eq!(
            in_zones(&mut lab, ["a", "a", "a"]),
            ["All 3 masters are in zone a"]
        );
        assert!(in_zones(&mut lab, ["a", "b", "a"]).is_empty());

        let pod = lab.pod("shop", "cart").of_deployment("cart");
        lab.add(pod.clone().set("metadata/name", "cart-2"));
        let ended = json!({"exitCode": 1, "finishedAt": lab.ago(300)});
        lab.add(
            pod.set("status/containerStatuses/0/restartCount", 11)
                .set("status/containerStatuses/0/lastState/terminated", ended),
        );
        assert_eq!(
            lab.reviewed("replicas-on-one-node"),
            ["All replicas of shop/cart share one Node"]
        );
        assert_eq!(
            lab.reviewed("container-restarts-often"),
            ["cart has restarted more than ten times"]
        );
    }

    #[test]
    fn one_replica_counts_only_behind_a_route() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(lab.deployment("shop", "cart").set("spec/replicas", 1));
        lab.add(
            lab.object("v1", "Service", "cart", 500)
                .set("metadata/namespace", "shop")
                .set("spec/selector/app", "cart"),
        );
        assert!(lab.reviewed("single-replica").is_empty());
        lab.add(
            lab.object("route.openshift.io/v1", "Route", "cart", 500)
                .set("metadata/namespace", "shop")
                .set("spec/to/name", "cart"),
        );
        assert_eq!(
            lab.reviewed("single-replica"),
            ["shop/cart serves requests from outside with one replica"]
        );
    }
}
