use model::{
    Kind, Node, ObjectRef, Pool, Status,
    text::{
        time::{MINUTE, duration},
        words::{agree, count, list, shell},
    },
};

use crate::{
    Case,
    components::Component,
    join::evidence::nodes::short,
    rank::{
        dependency::{Basis, Target},
        draft::Draft,
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "pool-stalled",
    explanation: "A MachineConfigPool has had a new config for 20 minutes and updates no Node, because Nodes that are cordoned or not \
        Ready use up its maxUnavailable. No error says so.",
    reads: &[(
        "MachineConfigPool",
        &["spec.maxUnavailable", "spec.configuration.name"],
    )],
    check,
};

fn check(case: &Case) -> Vec<Draft> {
    case.cluster
        .pools
        .iter()
        .filter(|pool| pool.paused.is_none() && !pool.is_degraded())
        .filter_map(|pool| draft(case, pool))
        .collect()
}

/// A percentage is rounded down, and at least one Node may always go.
fn budget(stated: &str, nodes: usize) -> usize {
    let of_percent = stated
        .strip_suffix('%')
        .and_then(|percent| percent.parse::<usize>().ok())
        .map(|percent| percent.saturating_mul(nodes) / 100);
    of_percent.or(stated.parse().ok()).unwrap_or(1).max(1)
}

fn draft(case: &Case, pool: &Pool) -> Option<Draft> {
    let id = ObjectRef::named(Kind::Pool, &pool.meta.name);
    let (spec, updating) = (
        case.fields(&id)?.get("spec"),
        pool.conditions.when("Updating", Status::True)?,
    );
    let wanted = spec.at("configuration.name").string()?;
    let nodes: Vec<&Node> = case
        .cluster
        .nodes
        .iter()
        .filter(|node| node.config.pool() == Some(&pool.meta.name))
        .collect();
    let waiting = nodes
        .iter()
        .filter(|node| node.config.desired.as_ref() != Some(&wanted))
        .count();
    let away: Vec<&Node> = nodes
        .iter()
        .copied()
        .filter(|node| node.cordoned || !node.is_ready())
        .collect();
    let allowed = budget(spec.get("maxUnavailable").text(), nodes.len());
    if waiting == 0
        || away.len() < allowed
        || nodes
            .iter()
            .any(|node| node.config.current != node.config.desired)
    {
        return None;
    }
    let names: Vec<&str> = away.iter().map(|node| short(&node.meta.name)).collect();
    let is_cordon = away.iter().all(|node| node.is_ready());
    let rendered = case
        .store
        .of(crate::join::evidence::changes::MACHINE_CONFIG)
        .find(|config| config.name() == wanted);
    let age = rendered
        .and_then(|config| case.cluster.age(config.created()))
        .or(case.cluster.age(updating.since));
    let title = format!(
        "Pool {} cannot update while {} {} {}",
        id.name,
        list(&names, 2),
        agree(names.len(), "is", "are"),
        if is_cordon { "cordoned" } else { "down" }
    );
    let summary = format!(
        "Its maxUnavailable is {allowed}, and a Node that is cordoned or not Ready counts against that. So {} still wait for the new config{}.",
        count(waiting, "Node"),
        age.map(|age| format!(", after {}", duration(age)))
            .unwrap_or_default()
    );
    let draft = Draft::new(&RULE, title, summary)
        .warning()
        .about([id.clone()])
        .about_named(Kind::Node, away.iter().map(|node| &node.meta.name))
        .effect("The pool updates no Node")
        .places(
            [&updating.place]
                .into_iter()
                .chain(away.iter().map(|node| &node.meta.place)),
        )
        .step(is_cordon.then(|| {
            format!(
                "If its maintenance is over, uncordon it: `oc adm uncordon {}`",
                shell(&away[0].meta.name)
            )
        }))
        .step(format!(
            "Or raise maxUnavailable, if the other Nodes can spare one more: `{}`",
            naming::command("edit", &id)
        ))
        .affects([Target::Object(id), Target::Part(Component::POOLS)])
        .depends_on(
            Basis::Shared,
            away.iter()
                .filter(|node| !node.is_ready())
                .map(|node| Target::node(&node.meta.name)),
        )
        .aged(age, 20 * MINUTE);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_cordon_holds_the_pool_unless_the_budget_has_room() {
        for (budget, expected) in [(1, &["pool-stalled"][..]), (2, &[])] {
            let mut lab = Lab::new("AWS", Ipi);
            for name in ["a", "b", "c"] {
                let configs = json!({"machineconfiguration.openshift.io/currentConfig": "rendered-worker-1", "machineconfiguration.openshift.io/desiredConfig": "rendered-worker-1"});
                let node = lab
                    .object("v1", "Node", name, 9000)
                    .set("metadata/annotations", configs)
                    .set("spec/unschedulable", name == "c");
                lab.add(node.condition(lab.condition("Ready", "True", 9000, "")));
            }
            let pool = lab.object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfigPool",
                "worker",
                9000,
            );
            lab.add(pool.set("spec", json!({"maxUnavailable": budget, "configuration": {"name": "rendered-worker-2"}})).condition(lab.condition("Updating", "True", 60, "")));
            lab.has_roots(expected);
        }
    }
}
