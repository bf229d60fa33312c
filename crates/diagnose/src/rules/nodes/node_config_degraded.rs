use crate::components::Component;
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::Source,
};
use model::{
    IntoMap, Kind, Node, SourcedText,
    text::{
        self, go_error,
        time::{HOUR, MINUTE, Seconds},
        words::{agree, shell},
    },
};
use regex::regex;

use super::{named, some};

pub(crate) const RULE: Rule = Rule {
    name: "node-config-degraded",
    explanation: "The machine-config daemon cannot bring a Node to its config, or has kept it cordoned for over an \
        hour. Its pool, and any upgrade, stops there. Nodes with the same reason are one finding.",
    reads: &[(CONFIG_NODE, &["spec.pool.name", "status.conditions"])],
    check,
};

const CONFIG_NODE: &str = "MachineConfigNode.machineconfiguration.openshift.io";

struct Stuck<'c> {
    name: &'c str,
    node: Option<&'c Node>,
    pool: Option<&'c str>,
    reason: SourcedText,
    age: Option<Seconds>,
}

fn check(case: &Case) -> Vec<Draft> {
    let mut by_name: BTreeMap<&str, Stuck> = told_by_pools(case)
        .chain(told_by_config_nodes(case))
        .map(|stuck| (stuck.name, stuck))
        .into_map();
    for node in case.cluster.nodes.iter() {
        let cordoned_for = case.cluster.age(node.cordoned_since.into());
        let is_slow = node.config.current != node.config.desired
            && node.is_ready()
            && cordoned_for.is_some_and(|age| age > HOUR);
        let reason = node
            .config
            .reason
            .clone()
            .or(node.config.state.clone().map(|state| SourcedText {
                text: String::new(),
                ..state
            }));
        if (node.config.is_degraded() || is_slow)
            && let Some(reason) = reason
        {
            let age = by_name
                .get(&*node.meta.name)
                .and_then(|told| told.age)
                .max(cordoned_for);
            by_name.insert(
                &node.meta.name,
                Stuck {
                    name: &node.meta.name,
                    node: Some(node),
                    pool: node.config.pool(),
                    reason,
                    age,
                },
            );
        }
    }
    let mut groups: BTreeMap<String, Vec<Stuck>> = BTreeMap::new();
    for stuck in by_name.into_values() {
        groups
            .entry(go_error::normalised(
                &stuck.reason.text.replace(stuck.name, ""),
            ))
            .or_default()
            .push(stuck);
    }
    groups.values().map(|nodes| draft(case, nodes)).collect()
}

/// From 4.19 each Node's progress has an object of its own.
fn told_by_config_nodes<'c>(case: &Case<'c>) -> impl Iterator<Item = Stuck<'c>> {
    case.fields_of(CONFIG_NODE).filter_map(|(stored, fields)| {
        let degraded = fields
            .get("status")
            .condition("NodeDegraded")
            .filter(|condition| condition.get("status").is_true())?;
        Some(Stuck {
            name: stored.name(),
            node: case.cluster.nodes.get(stored.name()),
            pool: Some(fields.at("spec.pool.name").text()).filter(|pool| !pool.is_empty()),
            reason: degraded
                .get("message")
                .or(degraded.get("reason"))
                .sourced_text()?,
            age: case.age_of(degraded.get("lastTransitionTime").time()),
        })
    })
}

/// `Node a is reporting: "why"`, for Nodes that the input does not show in full.
fn told_by_pools<'c>(case: &Case<'c>) -> impl Iterator<Item = Stuck<'c>> {
    let cluster = case.cluster;
    let of_pools = cluster.pools.iter().flat_map(|pool| {
        pool.failures()
            .map(|failure| (Some(&*pool.meta.name), failure))
    });
    let of_operator = cluster
        .operators
        .get("machine-config")
        .into_iter()
        .flat_map(|operator| operator.failures())
        .map(|failure| (None, failure));
    of_operator
        .chain(of_pools)
        .filter(|(_, failure)| failure.message.contains("is reporting"))
        .flat_map(move |(pool, failure)| {
            let reports = regex!(r"Node ([^ ]+) is reporting: ").captures_iter(&failure.message);
            reports.filter_map(move |found| {
                let (name, rest) = (
                    found.get(1)?.as_str(),
                    &failure.message[found.get(0)?.end()..],
                );
                let node = cluster.nodes.get(name);
                let reason = text::split_quoted(rest).map_or(rest, |(reason, _)| reason);
                let reason = SourcedText {
                    text: text::unescape(reason),
                    place: failure.place.clone(),
                };
                node.is_none_or(|node| node.config.state.is_none() || node.config.is_degraded())
                    .then(|| Stuck {
                        name,
                        node,
                        pool,
                        reason,
                        age: cluster.age(failure.since),
                    })
            })
        })
}

fn draft(case: &Case, nodes: &[Stuck]) -> Draft {
    let names: Vec<&str> = nodes.iter().map(|stuck| stuck.name).collect();
    let is_master = |stuck: &Stuck| {
        stuck
            .node
            .map_or(stuck.pool == Some("master"), Node::is_master)
    };
    let (reason, who) = (
        &nodes[0].reason.text,
        some(&names, nodes.iter().all(is_master)),
    );
    let (title, summary) = if reason.is_empty() {
        (
            format!(
                "{who} {} stuck in an update",
                agree(names.len(), "is", "are")
            ),
            format!(
                "{} has been cordoned for over an hour without taking its new config. A drain is probably blocked.",
                named(&names)
            ),
        )
    } else {
        let title = format!(
            "{who} cannot apply {} machine config",
            agree(names.len(), "its", "their")
        );
        (
            title,
            format!(
                "The machine-config daemon on {} says: {}.",
                named(&names),
                go_error::innermost(reason, 380)
            ),
        )
    };
    let daemons = case.cluster.pods.iter().filter(|pod| {
        pod.workload() == "machine-config-daemon"
            && pod
                .node
                .as_deref()
                .is_some_and(|node| names.contains(&node))
    });
    let daemon_logs = daemons.take(5).flat_map(|pod| case.logs_of(&pod.id()));
    let is_drain = reason.is_empty() || text::holds(reason, "drain");
    let controller_logs = case
        .cluster
        .logs
        .iter()
        .filter(|log| is_drain && log.source.is("machine-config-controller"));
    let from_logs = daemon_logs
        .chain(controller_logs)
        .flat_map(|log| case.log_clues(log, Source::Pool))
        .map(Clue::nearby);
    let is_out = |stuck: &&Stuck| {
        stuck
            .node
            .is_none_or(|node| node.cordoned || !node.is_ready())
    };
    Draft::new(&RULE, title, summary)
        .symptom()
        .keyed_by_error(reason.as_str())
        .about_named(Kind::Node, &names)
        .quotes(nodes.iter().map(|stuck| &stuck.reason).take(3))
        .clues(nodes.iter().take(10).map(|stuck| Clue::status(stuck.reason.clone(), Source::Pool)))
        .clues(from_logs)
        .step(format!(
            "Find that Node's daemon, and read its log: `oc -n openshift-machine-config-operator get \
            pods -l k8s-app=machine-config-daemon --field-selector spec.nodeName={}`",
            shell(names[0])
        ))
        .step(is_drain.then(|| "Look for a PodDisruptionBudget that allows no disruption: `oc get pdb -A`".to_owned()))
        .caution(
            "Never delete a rendered MachineConfig. The daemon's log can hold \
            the pull secret, so check it before you share it.",
        )
        .affects(names.iter().map(|name| Target::node(name)).chain([Target::Part(Component::POOLS)]))
        .affects(nodes.iter().filter_map(|stuck| Some(Target::pool(stuck.pool?))))
        .affects(
            nodes
                .iter()
                .filter(is_out)
                .map(|stuck| if is_master(stuck) { Target::Part(Component::MASTERS) } else { Target::AnyNode }),
        )
        .usually_depends_on([Target::Whole(Component::POOLS)])
        .aged(nodes.iter().filter_map(|stuck| stuck.age).max(), 5 * MINUTE)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_rollout_is_fine_and_a_degraded_node_is_not() {
        on_platforms(Upi, |mut lab| {
            let key = |name: &str| {
                format!("metadata/annotations/machineconfiguration.openshift.io~{name}")
            };
            let updating = lab
                .node("worker-a")
                .set("spec/unschedulable", true)
                .set(&key("desiredConfig"), "rendered-worker-2");
            lab.add(updating.clone().set(&key("state"), "Working"));
            lab.is_quiet();
            lab.add(
                updating
                    .set(&key("state"), "Degraded")
                    .set(&key("reason"), "the tape is upside down"),
            );
            lab.has_root("node-config-degraded", "upside down");
        });
    }

    #[test]
    fn reads_a_machine_config_node() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.working_host("worker-a", true);
        let state = lab.object(
            "machineconfiguration.openshift.io/v1",
            "MachineConfigNode",
            "lab-worker-a",
            500,
        );
        lab.add(state.clone().condition(lab.condition(
            "NodeDegraded",
            "False",
            30,
            "This node has not yet entered that phase",
        )));
        lab.is_quiet();
        lab.add(state.condition(lab.condition(
            "NodeDegraded",
            "True",
            30,
            "the tape reel is jammed",
        )));
        lab.has_root("node-config-degraded", "the tape reel is jammed");
    }
}
