use crate::components::Component;
use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    join::{
        evidence::{nodes::short, probes::Peer},
        relations::Relation,
    },
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::{
    Kind,
    text::words::{count, list, shell},
};
use report::Certainty;

use super::{Failing, GRACE, cut_off_sources, failing, is_lost_on_the_way, with_checks};

pub(crate) const RULE: Rule = Rule {
    name: "node-unreachable",
    explanation: "The network's checks have been unable to reach pods on a Ready Node for 5 minutes. If they fail for most \
        Nodes, the fault is with the Node that checks, or with the whole pod network.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let sources = cut_off_sources(case);
    let (of_sources, others): (Vec<Failing>, Vec<Failing>) =
        failing(case).partition(|(probe, _)| sources.contains(&*probe.source));
    let of_targets: Vec<Failing> = others
        .into_iter()
        .filter(|(probe, failure)| probe.peer.node().is_some() && is_lost_on_the_way(failure))
        .collect();
    let (young, old): (Vec<Failing>, Vec<Failing>) = of_targets
        .into_iter()
        .partition(|(_, failure)| case.age_of(failure.since).is_some_and(|age| age < GRACE));
    let of_source = (!of_sources.is_empty())
        .then(|| of_source(case, &sources.into_iter().collect::<Vec<_>>(), &of_sources));
    [old, young]
        .iter()
        .filter(|checks| !checks.is_empty())
        .map(|checks| of_target(case, checks))
        .chain(of_source)
        .collect()
}

fn of_target(case: &Case, checks: &[Failing]) -> Draft {
    let nodes: Vec<&str> = checks
        .iter()
        .filter_map(|(probe, _)| probe.peer.node())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let which = if let [only] = nodes[..] {
        format!("Node {}", short(only))
    } else {
        count(nodes.len(), "Node")
    };
    let is_host_too = checks
        .iter()
        .any(|(probe, _)| matches!(probe.peer, Peer::ApiServerOn(_)));
    let title = if is_host_too {
        format!("{which} cannot be reached over the network")
    } else {
        format!("Pods on {which} cannot be reached over the pod network")
    };
    let summary = format!(
        "Connections from {} to {} are lost on the way, while other Nodes answer.",
        short(&checks[0].0.source),
        list(&nodes, 2)
    );
    with_checks(case, draft(case, title, summary, &nodes), checks)
}

fn of_source(case: &Case, nodes: &[&str], checks: &[Failing]) -> Draft {
    let title = format!(
        "Pods on {} cannot reach other Nodes over the pod network",
        list(&nodes.iter().map(|node| short(node)).collect::<Vec<_>>(), 2)
    );
    let summary = format!(
        "{} from there fail. That Node is cut off, or no Node reaches another: only that one runs checks.",
        count(checks.len(), "check")
    );
    with_checks(case, draft(case, title, summary, nodes), checks)
        .keyed(["source"])
        .affects([Target::Whole(Component::NETWORK)])
}

fn draft(case: &Case, title: String, summary: String, nodes: &[&str]) -> Draft {
    let pods = || {
        case.cluster.pods.iter().filter(|pod| {
            pod.node
                .as_deref()
                .is_some_and(|node| nodes.contains(&node))
        })
    };
    let has_router = pods().any(|pod| pod.meta.namespace() == "openshift-ingress");
    let has_route_backend = pods().any(|pod| {
        [
            "openshift-authentication",
            "openshift-console",
            "openshift-ingress-canary",
        ]
        .contains(&pod.meta.namespace())
    });
    let network_pods = pods().filter(|pod| Component::NETWORK.runs_in(pod.meta.namespace()));
    Draft::new(&RULE, title, summary)
        .certainty(Certainty::Likely)
        .about_named(Kind::Node, nodes)
        .effect("The Node is cut off")
        .step(format!(
            "Find the network's pods on that Node, and read their logs: `oc get pods \
            -A --field-selector spec.nodeName={} | grep -e ovn -e sdn`",
            shell(nodes[0])
        ))
        .step(
            "Check that UDP 6081 (OVN-Kubernetes) or 4789 (OpenShift SDN) \
            passes between the Nodes, and that their MTUs agree."
                .to_owned(),
        )
        .affects(
            nodes
                .iter()
                .map(|node| Target::node(node))
                .chain([Target::Part(Component::NETWORK)]),
        )
        .affects((has_router || has_route_backend).then_some(Target::Whole(Component::INGRESS)))
        .depends_on(
            Basis::Related(Relation::RunsOn),
            network_pods
                .map(|pod| Target::Object(pod.id()))
                .chain(nodes.iter().map(|node| Target::node(node))),
        )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    const TIMEOUT: &str = "dial tcp 10.128.2.3:8080: i/o timeout";
    const NODES: [&str; 4] = ["master-0", "master-1", "master-2", "worker-b"];

    fn with_failures(mut lab: Lab, failing: &[&str], age: i64, error: &str) -> Lab {
        for node in NODES {
            let failure = failing.contains(&node).then_some((age, error));
            lab.add(lab.probe(
                "worker-a",
                &format!("network-check-target-lab-{node}"),
                failure,
            ));
        }
        lab
    }

    #[test]
    fn blames_the_target_or_the_source() {
        on_platforms(Upi, |lab| {
            let mut one = with_failures(lab.clone(), &["worker-b"], 30, TIMEOUT);
            one.add(one.unavailable(
                "console",
                28,
                "failed to GET route: context deadline exceeded",
            ));
            one.has_root(
                "node-unreachable",
                "Pods on Node lab-worker-b cannot be reached",
            );
            with_failures(lab, &NODES, 30, TIMEOUT)
                .has_root("node-unreachable", "lab-worker-a cannot reach other Nodes");
        });
    }

    #[test]
    fn is_quiet_about_a_young_outage_a_refusal_and_a_node_that_is_down() {
        let mut lab = Lab::new("None", Upi);
        ["worker-a", "worker-b"]
            .iter()
            .for_each(|name| lab.working_host(name, false));
        with_failures(lab.clone(), &["worker-b"], 2, TIMEOUT).is_quiet();
        with_failures(
            lab.clone(),
            &["worker-b"],
            30,
            "connect: connection refused",
        )
        .is_quiet();
        lab.add(lab.silent_node("worker-b", 30));
        assert_eq!(
            with_failures(lab, &["worker-b"], 30, TIMEOUT).chain(),
            ["node-not-ready"]
        );
    }
}
