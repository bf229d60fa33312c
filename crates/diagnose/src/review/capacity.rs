//! What the pods request of each Node, against what it has.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    IntoMap, Kind, Node,
    document::Field,
    is_platform_namespace,
    store::Store,
    text::{
        quantity,
        words::{count, list},
    },
};
use report::{Table, Topic};

use super::{Urgency, item};
use crate::{
    Case, Draft,
    join::evidence::nodes::short,
    rules::{Rule, nodes::master_too_small},
};

pub(super) const FULL: Rule = Rule {
    name: "node-nearly-full",
    explanation: "In the review: a Node's pods request 90% or more of its CPU or memory, or it runs 90% of the pods that it may.",
    reads: &[("Node", &["status.capacity", "status.allocatable"])],
    ..Rule::BASE
};

pub(super) const SMALL: Rule = Rule {
    name: "node-below-minimum",
    explanation: "In the review: a Node has fewer CPUs or less memory than the documentation asks for its role, and for a master \
        with this many workers.",
    ..Rule::BASE
};

pub(super) const NO_SPARE: Rule = Rule {
    name: "no-spare-worker",
    explanation: "In the review: without the largest worker, the others could not take what its pods request.",
    ..Rule::BASE
};

const MINIMUMS: &str = "https://docs.okd.io/latest/installing/installing_platform_agnostic/installing-platform-agnostic.html";
const SIZING: &str = "https://docs.okd.io/latest/scalability_and_performance/recommended-performance-scale-practices/recommended-control-plane-practices.html";

const RESOURCES: [&str; 3] = ["cpu", "memory", "pods"];
const NEARLY_ALL: f64 = 0.9;
const GIB: f64 = (1u64 << 30) as f64;

/// Each array has the [`RESOURCES`].
struct Load<'c> {
    node: &'c Node,
    status: Field<'c>,
    allocatable: [f64; 3],
    requested: [f64; 3],
    /// By the pods that would have to run elsewhere without this Node.
    movable: [f64; 3],
}

fn loads<'c>(case: &Case<'c>) -> Vec<Load<'c>> {
    let load = |(stored, fields): (model::store::Stored<'c>, Field<'c>)| {
        let status = fields.get("status");
        let [cpu, memory, pods] = RESOURCES.map(|resource| {
            quantity::parse(status.get("allocatable").get(resource).text())
                .filter(|&amount| amount > 0.0)
        });
        Some((
            stored.name(),
            Load {
                node: case.cluster.nodes.get(stored.name())?,
                status,
                allocatable: [cpu?, memory?, pods?],
                requested: [0.0; 3],
                movable: [0.0; 3],
            },
        ))
    };
    let mut all: BTreeMap<&str, Load> = case.fields_of("Node").filter_map(load).into_map();
    for pod in case.cluster.pods.iter().filter(|pod| !pod.is_finished()) {
        let Some(load) = pod.node.as_deref().and_then(|node| all.get_mut(node)) else {
            continue;
        };
        for (at, amount) in [pod.cpu_request, pod.memory_request, 1.0]
            .into_iter()
            .map(f64::from)
            .enumerate()
        {
            load.requested[at] += amount;
            load.movable[at] += if pod.is_bound_to_its_node() {
                0.0
            } else {
                amount
            };
        }
    }
    all.into_values().collect()
}

impl Load<'_> {
    fn share(&self, at: usize) -> f64 {
        self.requested[at] / self.allocatable[at]
    }

    fn is_nearly_full(&self) -> bool {
        (0..RESOURCES.len()).any(|at| self.share(at) >= NEARLY_ALL)
    }

    /// `3.1 of 7.5 cores (41%)`.
    fn usage(&self, at: usize) -> String {
        let (requested, allocatable) = (
            amount(at, self.requested[at]),
            amount(at, self.allocatable[at]),
        );
        format!(
            "{} of {allocatable} ({:.0}%)",
            requested.split(' ').next().unwrap_or_default(),
            100.0 * self.share(at)
        )
    }
}

fn amount(at: usize, amount: f64) -> String {
    match RESOURCES[at] {
        "cpu" => format!("{amount:.1} cores"),
        "memory" => format!("{:.1} GiB", amount / GIB),
        _ => format!("{amount:.0}"),
    }
}

pub(super) fn table(case: &Case) -> Table {
    let mut table = Table::new(
        "Requests against each Node's allocatable resources",
        &["Node", "Role", "CPU", "Memory", "Pods"],
    );
    if case.cluster.pods.is_empty() {
        return table;
    }
    for load in loads(case) {
        let role = if load.node.is_master() {
            "master"
        } else {
            "worker"
        };
        table.push(
            Some(!load.is_nearly_full()),
            [short(&load.node.meta.name).to_owned(), role.to_owned()]
                .into_iter()
                .chain([0, 1, 2].map(|at| load.usage(at))),
        );
    }
    table.note = what_the_sums_lack(case);
    table
}

fn what_the_sums_lack(case: &Case) -> String {
    let dropped = case.cluster.pods.left_out();
    if dropped > 0 {
        return format!(
            "The sums lack {} of the input, which were too many to keep.",
            count(dropped, "pod")
        );
    }
    if case.store.is_complete("Pod", Store::ALL_NAMESPACES) {
        return "The sums hold the pods of every namespace.".to_owned();
    }
    let held: BTreeSet<&str> = case
        .cluster
        .pods
        .iter()
        .map(|pod| pod.meta.namespace())
        .collect();
    let applications: Vec<&str> = held
        .iter()
        .copied()
        .filter(|namespace| !is_platform_namespace(namespace))
        .collect();
    let lacking = if applications.is_empty() {
        "every application's namespace".to_owned()
    } else {
        format!(
            "every application's namespace but {}",
            list(&applications, 6)
        )
    };
    format!(
        "The sums hold the pods of {} of the platform, and lack {lacking}. So each is a lower bound. To complete them, add the output of `oc get pods -A -o yaml`.",
        count(held.len() - applications.len(), "namespace")
    )
}

pub(super) fn check(case: &Case, standing: &mut Table) -> Vec<Draft> {
    let loads = loads(case);
    let workers = loads.iter().filter(|load| !load.node.is_master()).count();
    let of_nodes = loads
        .iter()
        .flat_map(|load| [too_small(case, load, workers), nearly_full(load)]);
    of_nodes
        .chain([no_spare(case, &loads, standing)])
        .flatten()
        .collect()
}

fn nearly_full(load: &Load) -> Option<Draft> {
    let at = (0..RESOURCES.len())
        .max_by(|&a, &b| load.share(a).total_cmp(&load.share(b)))
        .filter(|&at| load.share(at) >= NEARLY_ALL)?;
    let what = ["CPU", "memory", "room for pods"][at];
    let title = format!(
        "The pods of {} take {:.0}% of its {what}",
        short(&load.node.meta.name),
        100.0 * load.share(at)
    );
    let draft = Draft::new(
        &FULL,
        title,
        format!(
            "They request {}. Further pods cannot start there, as during a rollout or a drain.",
            load.usage(at)
        ),
    )
    .about_named(Kind::Node, [&load.node.meta.name])
    .keyed([what])
    .places([&load.status.get("allocatable").get(RESOURCES[at]).place()])
    .step("Give the {VM} more, add Nodes, or lower the requests.".to_owned());
    Some(item(
        draft,
        Topic::Capacity,
        if load.share(at) > 1.0 {
            Urgency::High
        } else {
            Urgency::Medium
        },
        "",
    ))
}

fn too_small(case: &Case, load: &Load, workers: usize) -> Option<Draft> {
    let [(_, cpus), (_, memory)] = master_too_small::LEAST;
    // What the documentation has tested, in multiples of the least master.
    let (times, whom, link) = match workers {
        _ if case.cluster.is_plain_kubernetes => return None,
        _ if !load.node.is_master() => (0.5, "a worker".to_owned(), MINIMUMS),
        ..=24 => (1.0, "a master".to_owned(), MINIMUMS),
        25..=120 => (2.0, format!("a master of {workers} workers"), SIZING),
        _ => (4.0, format!("a master of {workers} workers"), SIZING),
    };
    let capacity = load.status.get("capacity");
    let [has_cpus, has_memory] =
        ["cpu", "memory"].map(|resource| quantity::parse(capacity.get(resource).text()));
    let (has_cpus, has_memory) = (has_cpus?, has_memory?);
    let short_of = [
        ("cpu", has_cpus < cpus * times),
        ("memory", has_memory < memory * times),
    ]
    .into_iter()
    .find(|(_, is_short)| *is_short)?
    .0;
    let title = format!(
        "{} is too small for {whom}: it has {has_cpus} CPUs and {} of memory",
        short(&load.node.meta.name),
        amount(1, has_memory)
    );
    let size = format!("{} CPUs and {} GB", cpus * times, 16.0 * times);
    let summary = if link == MINIMUMS {
        format!(
            "The documentation asks for {size}. Below that, its pods are starved or killed under load."
        )
    } else {
        format!("Half of {size} was tested only with fewer workers, so watch its load.")
    };
    let draft = Draft::new(&SMALL, title, summary)
        .about_named(Kind::Node, [&load.node.meta.name])
        .keyed([short_of])
        .places([&capacity.get(short_of).place()])
        .step("Drain it, give the {VM} more, and start it again.".to_owned())
        .caution(
            load.node
                .is_master()
                .then_some("Take one master at a time, or etcd loses its quorum."),
        );
    Some(item(
        draft,
        Topic::Capacity,
        if load.node.is_master() && link == MINIMUMS {
            Urgency::High
        } else {
            Urgency::Medium
        },
        link,
    ))
}

/// By sums alone: selectors, taints and the sizes of single pods can only make it worse.
fn no_spare(case: &Case, loads: &[Load], standing: &mut Table) -> Option<Draft> {
    let workers: Vec<&Load> = loads
        .iter()
        .filter(|load| load.node.takes_workloads())
        .collect();
    if loads.len() < 2 || workers.iter().all(|load| load.requested[2] == 0.0) {
        return None;
    }
    let free = |load: &Load, at: usize| (load.allocatable[at] - load.requested[at]).max(0.0);
    let all_free = [0, 1, 2].map(|at| workers.iter().map(|load| free(load, at)).sum::<f64>());
    let mut losses = workers
        .iter()
        .flat_map(|&lost| (0..RESOURCES.len()).map(move |at| (lost, at)));
    let worst = losses.find(|&(lost, at)| lost.movable[at] > all_free[at] - free(lost, at));
    let (is_fine, verdict) = match worst {
        Some(_) => (Some(false), "Its pods do not fit on the others."),
        None if case.store.is_complete("Pod", Store::ALL_NAMESPACES) => {
            (Some(true), "By the sums above, its pods fit on the others.")
        }
        None => (
            None,
            "The pods that were collected fit on the others. Whether the applications' do cannot be told.",
        ),
    };
    standing.push(is_fine, ["Loss of a worker".to_owned(), verdict.to_owned()]);
    let (lost, at) = worst?;
    let summary = format!(
        "Its pods request {} of {}, and the other workers have {} free. An update drains each Node in turn, and pods would wait meanwhile.",
        amount(at, lost.movable[at]),
        RESOURCES[at],
        amount(at, all_free[at] - free(lost, at))
    );
    let draft = Draft::new(
        &NO_SPARE,
        format!(
            "Without {}, its pods would not fit on the other workers",
            short(&lost.node.meta.name)
        ),
        summary,
    )
    .about_named(Kind::Node, [&lost.node.meta.name])
    .places([&lost.status.get("allocatable").get(RESOURCES[at]).place()])
    .step("Add a worker, or lower the requests.".to_owned());
    Some(item(draft, Topic::Capacity, Urgency::Medium, ""))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn sums_the_requests_of_each_node() {
        let mut lab = Lab::new("AWS", Ipi);
        for (name, memory, requested) in [
            ("master-0", "8Gi", "1Gi"),
            ("worker-a", "8Gi", "7680Mi"),
            ("worker-b", "8Gi", "1Gi"),
        ] {
            let size = json!({"cpu": "4", "memory": memory, "pods": "250"});
            lab.add(
                lab.node(name)
                    .set("status/capacity", &size)
                    .set("status/allocatable", &size),
            );
            let containers = json!([{"name": "a", "env": [{"name": "A"}], "resources": {"requests": {"cpu": "500m", "memory": requested}}}]);
            lab.add(
                lab.pod("shop", name)
                    .set("spec/nodeName", lab.host(name))
                    .set("spec/containers", containers),
            );
        }
        assert_eq!(
            lab.reviewed("node-nearly-full"),
            ["The pods of lab-worker-a take 94% of its memory"]
        );
        assert_eq!(
            lab.reviewed("node-below-minimum"),
            ["lab-master-0 is too small for a master: it has 4 CPUs and 8.0 GiB of memory"]
        );
        assert_eq!(
            lab.reviewed("no-spare-worker"),
            ["Without lab-worker-a, its pods would not fit on the other workers"]
        );
        let table = lab.with_case(super::table);
        assert_eq!(
            table.rows[2].cells,
            [
                "lab-worker-b",
                "worker",
                "0.5 of 4.0 cores (12%)",
                "1.0 of 8.0 GiB (12%)",
                "1 of 250 (0%)"
            ]
        );
        assert!(
            table
                .note
                .contains("lack every application's namespace but shop"),
            "{}",
            table.note
        );
    }
}
