use crate::components::Component;
use crate::{
    Case, Draft,
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::{
    Condition, Node, Place,
    text::{self, time::MINUTE, words::count},
};
use regex::regex;

pub(crate) const RULE: Rule = Rule {
    name: "no-workers",
    explanation: "No Node takes ordinary pods, so the routers cannot run, and ingress, authentication, console, \
        monitoring and the registry fail with them. Every install passes through this state. Without Nodes in the \
        input, it is read from operators' messages.",
    check,
    ..Rule::BASE
};

/// What operators say only when there is no worker.
const TELLING: &[&str] = &[
    "Got 0 worker nodes",
    "current running replicas 0",
    "not yet scheduled on any nodes",
];

fn check(case: &Case) -> Vec<Draft> {
    let nodes: Vec<&Node> = case.cluster.nodes.iter().collect();
    let draft = if nodes.iter().any(|node| node.is_master())
        || nodes.iter().any(|node| node.takes_workloads())
    {
        from_nodes(case, &nodes)
    } else {
        from_messages(case)
    };
    let finish = |draft: Draft| {
        let unready = nodes
            .iter()
            .filter(|node| !node.is_master())
            .map(|node| Target::node(&node.meta.name));
        draft
            .symptom()
            .effect("No Node takes ordinary pods")
            .step(
                "See how far the workers got: `oc -n openshift-machine-api \
                get machines.machine.openshift.io` `oc get csr`"
                    .to_owned(),
            )
            .step(
                "If there are no Machines and no CSRs, the workers have not booted: look at their consoles.".to_owned(),
            )
            .affects([Target::NoWorkers])
            .depends_on(Basis::Shared, unready.chain([Target::Part(Component::WORKERS)]))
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
            format!(
                "The only Nodes are {}, which take no ordinary pods.",
                count(nodes.len(), "master")
            ),
        ),
        _ => (
            "No worker is ready to take pods",
            format!(
                "Each of the {} is NotReady or cordoned.",
                count(workers, "worker")
            ),
        ),
    };
    let summary =
        format!("{state} So the routers cannot run, nor anything that is reached through them.");
    let age = if workers == 0 {
        nodes
            .iter()
            .filter_map(|node| case.cluster.age(node.meta.created))
            .max()
    } else {
        None
    };
    let draft = Draft::new(&RULE, title, summary)
        .places(nodes.iter().map(|node| &node.meta.place))
        .aged(age, 40 * MINUTE);
    Some(if draft.is_young() {
        draft
    } else {
        draft.significance(Significance::Common)
    })
}

fn from_messages(case: &Case) -> Option<Draft> {
    let operators = &case.cluster.operators;
    let conditions = operators
        .iter()
        .filter(|one| one.failures().next().is_some())
        .flat_map(|one| one.conditions.iter());
    let mut signs: Vec<(&Place, &str)> = conditions
        .filter_map(|condition| Some((&condition.place, telling_words(&condition.message)?)))
        .collect();
    // Operators that need nothing but a worker fail together only if their pods have nowhere to run.
    let stranded: Vec<&Condition> = crate::rank::needs::needing_only_workers()
        .filter_map(|name| operators.get(name)?.unavailable())
        .collect();
    if stranded.len() > 1 {
        signs.extend(stranded.iter().map(|condition| (&condition.place, "")));
    }
    let summary = "Operators report pods that no Node takes, as when no worker is \
        Ready. No Nodes are in the input to confirm it.";
    let draft = Draft::new(&RULE, "No worker seems to have joined the cluster", summary)
        .significance(Significance::Common);
    (!signs.is_empty()).then(|| {
        signs
            .iter()
            .take(3)
            .fold(draft, |draft, (place, focus)| draft.quote(place, focus))
    })
}

fn telling_words(message: &str) -> Option<&str> {
    let stated = TELLING
        .iter()
        .copied()
        .find(|fragment| text::holds(message, fragment));
    stated.or_else(|| all_nodes_tainted(message))
}

/// The scheduler's words, if it has ruled out every Node for a taint, as it does where there are only masters.
fn all_nodes_tainted(message: &str) -> Option<&str> {
    let refusal = regex!(r"(0/([0-9]+) nodes are available): ([^\n]*)").captures(message)?;
    let counts =
        regex!(r"([0-9]+) node\(s\) had (?:untolerated )?taint").captures_iter(&refusal[3]);
    let tainted = counts
        .filter_map(|found| found[1].parse::<u32>().ok())
        .fold(0, u32::saturating_add);
    (refusal[2].parse().is_ok_and(|all: u32| tainted >= all)).then_some(refusal.get(1)?.as_str())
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
                assert_eq!(
                    lab.chain(),
                    ["no-workers", "operator-failing", "operator-failing"]
                );
                lab.add(lab.node("master-0").set("spec/taints", json!([])));
                lab.has_root("operator-failing", "ingress");
            }
        });
    }

    #[test]
    fn the_scheduler_tells_of_it_for_any_number_of_masters() {
        let row = |refusal: &str| {
            format!("ingress 4.14.9 False True True 2h Some pods are not scheduled: {refusal}\n")
        };
        with_snapshot(|| {
            pasted(
                &row("0/5 nodes are available: 5 node(s) had untolerated taint(s)."),
                &["no-workers"],
            );
            let crowded = pasted(
                &row("0/3 nodes are available: 1 node(s) had taint {a: }, 2 are asleep."),
                &["operator-failing"],
            );
            assert_eq!(crowded.len(), 1);
        });
    }
}
