use crate::{
    model::{Condition, Node, Place},
    rules::{
        Case, Draft, Rule,
        engine::draft::{AlarmPolicy, Target},
    },
    signatures::Part,
    text::{self, time::MINUTE, words::count},
};

pub(crate) const RULE: Rule = Rule {
    name: "no-workers",
    explanation: "No Node takes ordinary pods, so the routers cannot run, and ingress, authentication, console, monitoring and the \
        registry fail with them. Every install passes through this state. Without Nodes in the input, it is read from operators' messages.",
    check,
};

/// What operators say only when there is no worker.
const TELLING: &[&str] =
    &["Got 0 worker nodes", "current running replicas 0", "not yet scheduled on any nodes", "0/3 nodes are available"];

fn check(case: &Case) -> Vec<Draft> {
    let nodes: Vec<&Node> = case.cluster.nodes.iter().collect();
    let draft = if nodes.iter().any(|node| node.is_master()) || nodes.iter().any(|node| node.takes_workloads()) {
        from_nodes(case, &nodes)
    } else {
        from_messages(case)
    };
    let finish = |draft: Draft| {
        let unready = nodes.iter().filter(|node| !node.is_master()).map(|node| Target::Node(node.meta.name.clone()));
        draft
            .symptom()
            .step("See how far the workers got: `oc -n openshift-machine-api get machines.machine.openshift.io` `oc get csr`".to_owned())
            .step("If there are no Machines and no CSRs, the workers have not booted: look at their consoles.".to_owned())
            .affects([Target::NoWorkers])
            .needs(unready.chain([Target::Part(Part::Workers)]))
    };
    draft.map(finish).into_iter().collect()
}

fn from_nodes(case: &Case, nodes: &[&Node]) -> Option<Draft> {
    if nodes.iter().any(|node| node.takes_workloads()) {
        return None;
    }
    let workers = nodes.iter().filter(|node| !node.is_master()).count();
    let (title, state) = match workers {
        0 => (
            "No worker has joined the cluster",
            format!("The only Nodes are {}, which take no ordinary pods.", count(nodes.len(), "master")),
        ),
        _ => (
            "No worker is ready to take pods",
            format!("Each of the {} is NotReady or cordoned.", count(workers, "worker")),
        ),
    };
    let summary = format!("{state} So the routers cannot run, nor anything that is reached through them.");
    let age = nodes.iter().filter_map(|node| case.cluster.age(node.meta.created)).max().filter(|_| workers == 0);
    let draft =
        Draft::new(&RULE, title, summary).places(nodes.iter().map(|node| &node.meta.place)).aged(age, 40 * MINUTE);
    Some(if draft.alarm_policy == AlarmPolicy::Young { draft } else { draft.alarm_policy(AlarmPolicy::Supporting) })
}

fn from_messages(case: &Case) -> Option<Draft> {
    let operators = &case.cluster.operators;
    let conditions =
        operators.iter().filter(|one| one.failures().next().is_some()).flat_map(|one| one.conditions.iter());
    let telling =
        |condition: &'_ Condition| TELLING.iter().find(|fragment| text::holds(&condition.message, fragment)).copied();
    let mut signs: Vec<(&Place, &str)> =
        conditions.filter_map(|condition| Some((&condition.place, telling(condition)?))).collect();
    // These two fail together only if their pods have nowhere to run.
    let down = |name: &str| operators.get(name)?.unavailable();
    if let (Some(ingress), Some(migrator)) = (down("ingress"), down("kube-storage-version-migrator")) {
        signs.extend([(&ingress.place, ""), (&migrator.place, "")]);
    }
    let summary = "Operators report pods that no Node takes, as when no worker is Ready. No Nodes are in the input to confirm it.";
    let draft =
        Draft::new(&RULE, "No worker seems to have joined the cluster", summary).alarm_policy(AlarmPolicy::Supporting);
    (!signs.is_empty()).then(|| signs.iter().take(3).fold(draft, |draft, (place, focus)| draft.quote(place, focus)))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn explains_ingress_unless_the_masters_take_pods() {
        with_snapshot(|| {
            for platform in ["None", "GCP"] {
                let mut lab = Lab::new(platform, Upi);
                lab.is_quiet();
                lab.add(lab.unavailable("ingress", 90, "no replica is up"));
                lab.add(lab.unavailable("console", 90, "its route is not admitted"));
                assert_eq!(lab.chain(), ["no-workers", "operator-failing", "operator-failing"]);
                lab.add(lab.node("master-0").set("spec/taints", json!([])));
                lab.has_root("operator-failing", "ingress");
            }
        });
    }
}
