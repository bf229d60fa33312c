//! Bounds the memory that facts take. The platform's own namespaces are always kept whole, and the others while they fit.
//!
//! It counts by estimates that are the same on every platform, so that the page and the command line cut alike.

use std::collections::BTreeSet;

use model::{
    Cluster, Gap, GapKind, Log, Meta, Run, is_central,
    store::Store,
    text::words::{count, list},
};

use super::facts::Facts;

/// From here on, a new namespace keeps only its trouble. About 4 GiB of a gather fit.
const FOR_ALL: usize = 128 << 20;
/// From here on, no namespace keeps more than its failing pods, which `Pod::has_room` bounds by their number.
const FOR_TROUBLE: usize = 224 << 20;

#[derive(Default)]
pub struct Budget {
    spent: usize,
    /// Namespaces of which something has been kept. They stay whole for as long as there is any room.
    begun: BTreeSet<String>,
}

impl Budget {
    /// Takes out of one member's facts what finds no room.
    pub fn fit(&mut self, facts: &mut Facts, store: &mut Store, for_queries: bool) {
        let cluster = &mut facts.cluster;
        for namespace in namespaces(cluster, store)
            .into_iter()
            .filter(|namespace| !is_central(namespace))
        {
            if self.spent < FOR_ALL {
                self.begun.insert(namespace.to_owned());
            } else if self.spent >= FOR_TROUBLE || !self.begun.contains(namespace) {
                facts.set_aside.insert(namespace.to_owned());
            }
        }
        if !facts.set_aside.is_empty() {
            let is_aside = |namespace: &str| facts.set_aside.contains(namespace);
            store.set_aside(for_queries, is_aside);
            keep_only_trouble(cluster, is_aside, self.spent < FOR_TROUBLE);
        }
        self.spent = self.spent.saturating_add(weight(cluster, store));
    }
}

fn namespaces<'c>(cluster: &'c Cluster, store: &'c Store) -> BTreeSet<&'c str> {
    let metas = (cluster.pods.iter().map(|one| &one.meta))
        .chain(
            cluster
                .config_maps
                .iter()
                .chain(cluster.secrets.iter())
                .map(|one| &one.meta),
        )
        .chain(cluster.leases.iter().map(|one| &one.meta))
        .chain(cluster.resources.iter().map(|one| &one.meta));
    let mut all = BTreeSet::new();
    all.extend(
        metas
            .map(Meta::namespace)
            .chain(store.namespaces_of_facts()),
    );
    all.extend(
        cluster
            .logs
            .iter()
            .filter_map(|log| log.source.namespace.as_deref()),
    );
    all.extend(cluster.events.iter().map(|event| &*event.namespace));
    all
}

fn keep_only_trouble(cluster: &mut Cluster, is_aside: impl Fn(&str) -> bool, has_room: bool) {
    let is_trouble = |log: &Log| log.crash.is_some() || log.source.run == Run::Previous;
    cluster
        .pods
        .leave_out(|pod| is_aside(pod.meta.namespace()) && pod.is_sound());
    cluster.logs.retain(|log| {
        !log.source.namespace.as_deref().is_some_and(&is_aside) || (has_room && is_trouble(log))
    });
    cluster
        .events
        .retain(|event| !is_aside(&event.namespace) || has_room);
    cluster
        .config_maps
        .forget(|one| is_aside(one.meta.namespace()));
    cluster.secrets.forget(|one| is_aside(one.meta.namespace()));
    cluster.leases.forget(|one| is_aside(one.meta.namespace()));
    cluster.bundles.forget(|one| is_aside(one.meta.namespace()));
    cluster
        .resources
        .forget(|one| is_aside(one.meta.namespace()));
    cluster.transitions.clear();
}

/// Estimates the bytes that these facts take, pods aside. A text counts twice: decoded, and as it stands in the input.
fn weight(cluster: &Cluster, store: &Store) -> usize {
    let lines = cluster.logs.iter().flat_map(|log| {
        log.lines
            .iter()
            .chain(&log.passed)
            .map(|line| &line.message)
            .chain(&log.last_line)
    });
    let texts = lines.chain(cluster.events.iter().map(|event| &event.message));
    let names = cluster.config_maps.iter().count()
        + cluster.secrets.iter().count()
        + cluster.leases.iter().count();
    let small_things = names + cluster.logs.len() + cluster.transitions.len();
    let large_things = store.namespaces_of_facts().count() + cluster.resources.iter().count();
    texts
        .map(|message| 300 + 2 * message.text.len())
        .sum::<usize>()
        + 500 * small_things
        + 2500 * large_things
}

/// Sets aside what was kept of these namespaces before, since a rule could take the missing half for a fault.
pub fn settle(set_aside: BTreeSet<&str>, store: &mut Store) -> Option<Gap> {
    if set_aside.is_empty() {
        return None;
    }
    store.set_aside(true, |namespace| set_aside.contains(namespace));
    let names = Vec::from_iter(set_aside);
    let text = format!(
        "The input is larger than the rules keep in memory, so they saw little but the failing pods of {}: {}. \
        Give the folder of such a namespace by itself to have all of it checked.",
        count(names.len(), "namespace"),
        list(&names, 3),
    );
    Some(Gap {
        kind: GapKind::Unreadable,
        text,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Gather, Importer, Watchlist,
        pipeline::{dispatch::Pipeline, pool::NoWorkers},
    };
    use archive::waiting::at_once;
    use model::Install;
    use synthetic::Lab;

    fn read_after_spending(spent: usize, lab: &Lab) -> Gather {
        let mut importer = Importer::new(Watchlist::new([]), Default::default());
        importer.budget = Budget {
            spent,
            begun: ["begun".to_owned()].into(),
        };
        importer.start("a.tar", "a.tar");
        let (parser, mut pool) = (importer.parser(), NoWorkers);
        let mut pipeline = Pipeline::new(&mut importer, &parser, &mut pool, &|_| {});
        at_once(archive::walk(
            "a.tar",
            false,
            &mut lab.tar().as_slice(),
            &mut pipeline,
            None,
        ));
        at_once(pipeline.settle());
        drop(pipeline);
        importer.with_gathers(|_, gathers| gathers[0].clone())
    }

    #[test]
    fn the_platform_and_the_failing_pods_outlast_the_budget_and_a_gap_names_the_rest() {
        let mut lab = Lab::new("AWS", Install::Ipi);
        for namespace in ["begun", "late", "openshift-late"] {
            lab.list(
                namespace,
                "pods",
                [
                    lab.pod(namespace, "fine"),
                    lab.crashing_pod(namespace, "ill", 9),
                ],
            );
            lab.log([namespace, "fine", "fine"], 1, 'E', "the queue is long");
        }
        let all_pods = read_after_spending(0, &lab).cluster.pods.count();
        for (spent, kept, named) in [
            (0, [(2, 1), (2, 1), (2, 1)], None),
            (
                FOR_ALL,
                [(2, 1), (1, 0), (2, 1)],
                Some("1 namespace: late."),
            ),
            (
                FOR_TROUBLE,
                [(1, 0), (1, 0), (2, 1)],
                Some("2 namespaces: begun and late."),
            ),
        ] {
            let Gather { cluster, gaps, .. } = read_after_spending(spent, &lab);
            let pods_and_logs = ["begun", "late", "openshift-late"].map(|namespace| {
                let logs = cluster
                    .logs
                    .iter()
                    .filter(|log| log.source.namespace.as_deref() == Some(namespace));
                (
                    cluster
                        .pods
                        .iter()
                        .filter(|pod| pod.meta.namespace() == namespace)
                        .count(),
                    logs.count(),
                )
            });
            assert_eq!(pods_and_logs, kept, "{spent}");
            assert_eq!(cluster.pods.count(), all_pods);
            let gap = gaps.iter().find(|gap| gap.kind == GapKind::Unreadable);
            assert_eq!(
                gap.map(|gap| gap.text.contains(named.unwrap())),
                named.map(|_| true),
                "{gap:?}"
            );
        }
    }
}
