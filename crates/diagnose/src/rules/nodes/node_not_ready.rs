use crate::components::Component;
use std::collections::BTreeMap;

use model::{
    Condition, Fidelity, IntoMap, Kind, Node, ObjectRef, Status, composed_regex,
    text::{
        self, go_error,
        time::{MINUTE, Seconds, Time, duration},
        words::{agree, shell},
    },
};

use super::{journal_clues, named, some};
use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
    },
    rules::Rule,
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "node-not-ready",
    explanation: "A Node is not Ready. It gets 20 minutes while its config is being updated, 10 if it is new, and 5 if it is cordoned or hosts are joining. If Nodes are not \
        in the input, a master counts as down when operators' messages name it.",
    check,
    ..Rule::BASE
};

struct Down<'c> {
    name: &'c str,
    is_master: bool,
    condition: Condition,
    age: Option<Seconds>,
    grace: Seconds,
    /// Its kubelet's version and the newer one of its peers, if it went down in an update.
    left_behind: Option<[&'c str; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum How {
    Silent,
    NoNetwork,
    Other,
}

impl Down<'_> {
    fn how(&self) -> How {
        match self.condition.sourced_text().text {
            said if text::holds_any(
                &said,
                &["stopped posting", "NodeStatusUnknown", "never posted"],
            ) =>
            {
                How::Silent
            }
            said if text::holds_any(&said, &["NetworkPluginNotReady", "CNI config"]) => {
                How::NoNetwork
            }
            _ => How::Other,
        }
    }
}

fn check(case: &Case) -> Vec<Draft> {
    let mut groups: BTreeMap<_, Vec<Down>> = BTreeMap::new();
    for down in of_nodes(case).into_iter().chain(of_messages(case)) {
        let is_young = down.age.is_some_and(|age| age < down.grace);
        let detail = if down.how() == How::Other {
            go_error::normalised(&down.condition.message)
        } else {
            String::new()
        };
        // Nodes that fell silent days apart did not do so for one reason.
        let is_long_gone =
            down.how() == How::Silent && down.age.is_some_and(|age| age > 2 * text::time::DAY);
        groups
            .entry((
                is_young,
                down.how(),
                detail,
                is_long_gone,
                down.left_behind.is_some(),
            ))
            .or_default()
            .push(down);
    }
    groups.values().map(|nodes| draft(case, nodes)).collect()
}

fn of_nodes<'c>(case: &Case<'c>) -> Vec<Down<'c>> {
    let staying = case
        .hosts
        .iter()
        .filter(|host| host.blocker != Some(crate::join::hosts::Blocker::Deleting))
        .filter_map(|host| host.node);
    let ready = case.cluster.nodes.iter().filter(|node| node.is_ready());
    let newest = ready
        .filter_map(|node| node.kubelet_version.as_deref())
        .max_by_key(|version| numbers(version));
    let down = |node: &'c Node| {
        let mut condition = node.not_ready()?.clone();
        // A table has no message, but an operator may quote the Node's.
        if node.meta.fidelity == Fidelity::Row
            && let Some(told) = named_in_messages(case).find(|(name, _)| *name == node.meta.name)
        {
            condition = Condition {
                place: condition.place,
                ..told.1
            };
        }
        let node_age = case.cluster.age(node.meta.created);
        let age = case
            .cluster
            .age(condition.since)
            .or(node_age.filter(|&age| age < 20 * MINUTE));
        // A table does not say for how long, and every update reboots each Node in turn.
        let age = age.or((node.cordoned && is_rolling_out(case)).then_some(0));
        let is_new = node_age.is_some_and(|age| age < 10 * MINUTE);
        let grace = if node.is_updating() {
            20 * MINUTE
        } else if is_new {
            10 * MINUTE
        } else if node.cordoned || case.is_settling() {
            5 * MINUTE
        } else {
            // Nobody has taken it out, so there is nothing to wait for.
            0
        };
        // A kubelet that still reports what is wrong has not gone down.
        let is_gone = condition.status != Status::False || condition.message.is_empty();
        let versions = node
            .kubelet_version
            .as_deref()
            .zip(newest)
            .map(<[&str; 2]>::from);
        let left_behind = versions.filter(|[own, newest]| {
            let is_older = numbers(own).is_some() && numbers(own) < numbers(newest);
            is_older && is_gone && node.cordoned && node.is_updating()
        });
        Some(Down {
            name: &node.meta.name,
            is_master: node.is_master(),
            condition,
            age,
            grace,
            left_behind,
        })
    };
    staying.filter_map(down).collect()
}

/// Those of a version such as `v1.29.9+5865c5b`.
fn numbers(version: &str) -> Option<[u32; 3]> {
    let mut parts = version
        .trim_start_matches('v')
        .split(['.', '+', '-'])
        .map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

/// Whether an update runs with nothing else wrong, and has taken no more than a master and a worker out.
fn is_rolling_out(case: &Case) -> bool {
    let cluster = case.cluster;
    let is_updating = cluster.version().is_some_and(|version| {
        version.upgrade().is_some() && version.conditions.when("Failing", Status::True).is_none()
    }) || cluster
        .pools
        .iter()
        .any(|pool| pool.conditions.when("Updating", Status::True).is_some());
    is_updating
        && cluster.nodes.iter().filter(|node| !node.is_ready()).count() <= 2
        && !cluster.pools.iter().any(|pool| pool.is_degraded())
        && cluster
            .operators
            .iter()
            .all(|operator| operator.failures().next().is_none())
}

fn of_messages<'c>(case: &Case<'c>) -> Vec<Down<'c>> {
    let by_name: BTreeMap<&str, Condition> = named_in_messages(case)
        .filter(|(name, _)| case.cluster.nodes.get(name).is_none())
        .into_map();
    let down = |(name, condition): (&'c str, Condition)| Down {
        name,
        is_master: true,
        age: case.cluster.age(condition.since),
        condition,
        grace: 5 * MINUTE,
        left_behind: None,
    };
    by_name.into_iter().map(down).collect()
}

/// `The master nodes not ready: node "a" not ready since <time> because <reason> (<message>)`
fn named_in_messages<'c>(case: &Case<'c>) -> impl Iterator<Item = (&'c str, Condition)> {
    let failures = case
        .cluster
        .operators
        .iter()
        .flat_map(|operator| operator.failures())
        .filter(|one| one.message.contains("not ready"));
    failures.flat_map(|failure| {
        let pattern = composed_regex!(concat!(
            r#"node \\?"([^" \\]+)\\?" not ready"#,
            r"(?: since ([0-9-]+ [0-9:]+ [+0-9-]+)[ A-Z]* because ([A-Za-z]+)(?: \(([^\n]*))?)?|",
            r#"master node\(s\) \\?"([^", \\]+)[^"]*" not ready"#
        ));
        pattern.captures_iter(&failure.message).filter_map(|found| {
            let text = |group: usize| found.get(group).map_or("", |group| group.as_str());
            let condition = Condition {
                kind: "Ready".into(),
                status: Status::Unknown,
                reason: text(3).to_owned(),
                message: text(4)
                    .split("), node")
                    .next()?
                    .trim_end_matches(')')
                    .to_owned(),
                since: Time::parse(text(2)).into(),
                place: failure.place.clone(),
            };
            Some((found.get(1).or(found.get(5))?.as_str(), condition))
        })
    })
}

fn draft(case: &Case, nodes: &[Down]) -> Draft {
    let names: Vec<&str> = nodes.iter().map(|node| node.name).collect();
    let (first, are) = (&nodes[0], agree(nodes.len(), "is", "are"));
    let age = nodes
        .iter()
        .map(|node| node.age)
        .collect::<Option<Vec<_>>>()
        .and_then(|ages| ages.into_iter().max());
    let said = go_error::innermost(&first.condition.message, 260);
    let (what, why) = match (first.how(), first.left_behind) {
        (_, Some([own, newest])) => (
            format!(" and {} not come back from an update", agree(nodes.len(), "has", "have")),
            format!(
                "A cordoned Node still on kubelet {own}, while others run {newest}, was probably drained for the \
                    update. Its host or its kubelet has not started since."
            ),
        ),
        (How::Silent, _) => (
            ": the kubelet stopped reporting".to_owned(),
            "The host is down, cannot reach the API, or its kubelet has stopped. The input does not show which."
                .to_owned(),
        ),
        (How::NoNetwork, _) => (
            ": the pod network has not started".to_owned(),
            "The kubelet runs, but the network plugin has written no configuration.".to_owned(),
        ),
        (How::Other, _) if said.is_empty() => (String::new(), "The input does not say why.".to_owned()),
        (How::Other, _) => (format!(": {}", go_error::innermost(&said, 60)), format!("The kubelet says: {said}.")),
    };
    let masters = nodes.iter().filter(|node| node.is_master).count();
    let has_masters = masters > 0;
    let title = format!(
        "{} {are} NotReady{what}",
        some(&names, nodes.iter().all(|node| node.is_master))
    );
    let summary = format!(
        "{} {} not been Ready{}. {why}",
        named(&names),
        agree(nodes.len(), "has", "have"),
        age.filter(|&age| age > 0)
            .map(|age| format!(" for {}", duration(age)))
            .unwrap_or_default()
    );
    let draft = nodes
        .iter()
        .take(3)
        .fold(Draft::new(&RULE, title, summary), |draft, node| {
            draft.quote(&node.condition.place, &node.condition.message)
        });
    let targets = || names.iter().map(|name| Target::node(name));
    let step = match first.how() {
        _ if first.left_behind.is_some() => {
            "See on its console whether the host has booted. If so, read over SSH \
            what did not start: `systemctl --failed` `journalctl -b -u kubelet -u crio`"
                .to_owned()
        }
        How::Silent => "See whether the host is up. If it is, read its kubelet's \
            journal over SSH: `journalctl -b -u kubelet -u crio`"
            .to_owned(),
        How::NoNetwork => format!(
            "Read the last lines of the network pod on that Node: `oc get \
            pods -A -o wide --field-selector spec.nodeName={}`",
            shell(first.name)
        ),
        How::Other => format!(
            "Read the Node's conditions and events: `oc describe node {}`",
            shell(first.name)
        ),
    };
    let events = names
        .iter()
        .take(10)
        .flat_map(|name| case.events_of(&ObjectRef::named(Kind::Node, name)));
    let suspects = [
        ("The host is down or frozen", "ssh core@NODE uptime"),
        ("Its kubelet has stopped", "systemctl status kubelet crio"),
        (
            "It cannot reach the API",
            "journalctl -b -u kubelet | grep 6443",
        ),
    ];
    draft.symptom().one_of(if first.how() == How::Silent { suspects.to_vec() } else { Vec::new() }).about_named(Kind::Node, &names)
        .effect(agree(nodes.len(), "This Node is not Ready", "These Nodes are not Ready"))
        .keyed([format!("{:?}", first.how())])
        .keyed_by_error((first.how() == How::Other).then_some(&*first.condition.message))
        .step(step)
        .step((first.how() == How::Silent && !case.cluster.csrs.is_collected()).then(|| {
            "Pending CSRs would point at an expired certificate or a changed host name: `oc get csr`".to_owned()
        }))
        .step((masters > 1).then(|| {
            "If oc does not answer, log in to each by SSH or its console: `systemctl status kubelet crio`".to_owned()
        }))
        .caution(match masters {
            0 => None,
            1 => Some("Do not restart or remove a second master while this one is down: etcd would lose its quorum."),
            _ => {
                Some("With two masters down, etcd may have lost its quorum. Do not restart or remove any other master.")
            }
        })
        .clues(nodes.iter().flat_map(|node| Clue::condition(&node.condition, Source::Node)))
        .clues(events.map(|event| Clue::event(event, Some(Source::Node)).nearby()))
        .clues(names.iter().take(5).flat_map(|name| journal_clues(case, name)))
        .affects(targets().chain([if has_masters { Target::Part(Component::MASTERS) } else { Target::AnyNode }]))
        .depends_on(Basis::Shared, targets())
        .usually_depends_on(match first.how() {
            How::NoNetwork => vec![Target::Part(Component::NETWORK)],
            _ => vec![
                Target::Whole(if has_masters { Component::MASTERS } else { Component::WORKERS }),
                Target::Whole(Component::NETWORK),
            ],
        })
        .aged(age, nodes.iter().map(|node| node.grace).min().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn an_update_gets_twenty_minutes_and_excuses_its_victims() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.degraded("etcd", 7, "2 of 3 members are available"));
            lab.add(lab.silent_node("master-1", 9).set(
                "metadata/annotations/machineconfiguration.openshift.io~state",
                "Working",
            ));
            lab.is_quiet();
            lab.add(lab.silent_node("master-1", 9));
            assert_eq!(lab.chain(), ["node-not-ready", "operator-failing"]);
        });
    }

    #[test]
    fn a_master_that_only_messages_name_is_one_cause() {
        with_snapshot(|| {
            let row = |name: &str| {
                format!(
                    "{name} 4.14.9 True False True 9d NodeControllerDegraded: The master nodes not ready: node \
                        \"m-1\" not ready since 2025-01-01 10:00:00 +0000 UTC because NodeStatusUnknown\n"
                )
            };
            assert_eq!(
                pasted(
                    &(row("kube-apiserver") + &row("kube-scheduler")),
                    &["node-not-ready"]
                )
                .len(),
                3
            );
        });
    }

    #[test]
    fn a_cordoned_node_on_an_older_kubelet_was_lost_in_an_update() {
        with_snapshot(|| {
            let is_lost = |status: &str, version: &str| {
                let table = format!(
                    "NAME STATUS ROLES AGE VERSION\na Ready master 9d v1.28.10\nb {status} worker 9d {version}\n"
                );
                pasted(&table, &["node-not-ready"])[0]
                    .title
                    .contains("not come back from an update")
            };
            assert!(is_lost("NotReady,SchedulingDisabled", "v1.28.9+0a1b2c3"));
            assert!(!is_lost("NotReady,SchedulingDisabled", "v1.28.10"));
            assert!(!is_lost("NotReady", "v1.27.4"));
        });
    }
}
