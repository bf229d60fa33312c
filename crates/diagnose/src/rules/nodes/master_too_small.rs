use model::{
    Kind,
    document::Field,
    text::{quantity, words::bytes},
};
use report::Certainty;

use crate::{
    Case,
    components::Component,
    join::evidence::nodes::short,
    rank::{dependency::Target, draft::Draft},
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "master-too-small",
    explanation: "A master has less than the 4 CPUs or 16 GB that OpenShift needs, and its description shows that its pods have requested \
        nearly all of it. That counts only if something fails with it.",
    reads: &[(
        "Node",
        &["status.capacity", "status.allocatable", "status.requested"],
    )],
    check,
};

/// The documented minimums. A host reports a little less memory than it was given.
pub(crate) const LEAST: [(&str, f64); 2] = [("cpu", 4.0), ("memory", 15e9)];
const NEARLY_ALL: f64 = 0.9;

fn check(case: &Case) -> Vec<Draft> {
    let is_master = |name: &str| {
        case.cluster
            .nodes
            .get(name)
            .is_some_and(model::Node::is_master)
            && !case.cluster.is_plain_kubernetes
    };
    case.fields_of("Node")
        .filter(|(node, _)| is_master(node.name()))
        .find_map(|(node, fields)| draft(node.name(), fields.get("status")))
        .into_iter()
        .collect()
}

fn draft(node: &str, status: Field) -> Option<Draft> {
    let amount =
        |part: &str, resource: &str| quantity::parse(status.get(part).get(resource).text());
    let share =
        |resource: &str| Some(amount("requested", resource)? / amount("allocatable", resource)?);
    let is_short = |(resource, least): &&(&str, f64)| {
        amount("capacity", resource).is_some_and(|has| has < *least)
            && share(resource).is_some_and(|share| share >= NEARLY_ALL)
    };
    let (resource, _) = LEAST.iter().find(is_short)?;
    let size = format!(
        "{} CPUs and {} of memory",
        amount("capacity", "cpu")?,
        bytes(amount("capacity", "memory")? as u64)
    );
    let summary = format!(
        "The minimum is 4 CPUs and 16 GB, and more for a single Node. Its pods have requested {:.0}% of its {resource}, so further ones cannot start.",
        100.0 * share(resource)?
    );
    let draft = Draft::new(
        &RULE,
        format!("Master {} is too small: it has {size}", short(node)),
        summary,
    )
    .certainty(Certainty::Likely)
    .common_if(true)
    .about_named(Kind::Node, [node])
    .places([
        &status.get("capacity").get(resource).place(),
        &status.get("requested").get(resource).place(),
    ])
    .step("Give the {VM} more CPUs and memory, and start it again.".to_owned())
    .affects(
        [Component::MASTERS, Component::INSTALL, Component::WORKERS]
            .into_iter()
            .flat_map(|one| [Target::Part(one), Target::Whole(one)]),
    );
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_small_and_full_master_explains_operators_that_lack_pods() {
        let paste = |cpus: u32| {
            format!(
                "$ oc get co\nNAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE   MESSAGE\n\
             etcd   4.18.1    False       True          True       11h     StaticPodsAvailable: 0 nodes are active\n\
             $ oc describe node m-1\nName:               m-1\nRoles:              master\nLabels:             node-role.kubernetes.io/master=\nUnschedulable:      false\n\
             Capacity:\n  cpu:     {cpus}\n  memory:  32Gi\nAllocatable:\n  cpu:     1500m\n  memory:  31Gi\n\
             Allocated resources:\n  Resource  Requests     Limits\n  --------  --------     ------\n  cpu       1480m (98%)  0 (0%)\n"
            )
        };
        pasted(&paste(2), &["master-too-small"]);
        pasted(&paste(8), &["operator-failing"]);
    }
}
