//! Bounds the memory that facts take. The platform's own namespaces are kept whole, and the others in as much detail as fits.
//!
//! The detail depends on the sum of all members, and each cut looks at one object alone. When the detail falls, what was
//! kept before is cut too. So the order of the members changes nothing. Sizes are estimates that are the same on every
//! platform, so that the page and the command line cut alike.

use model::{
    Cluster, Gap, GapKind, Kind, Log, Object, Objects, PodLimits, Run, SourcedText, is_central,
    store::{Keep, Store},
};

/// How much may be kept outside the platform's namespaces.
#[derive(Clone, Copy)]
pub struct Limits {
    pub bytes_of_facts: usize,
    pub pods: PodLimits,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes_of_facts: 192 << 20,
            pods: PodLimits::default(),
        }
    }
}

/// Each keeps less than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    All,
    /// Of healthy workloads, only what joins them to Services.
    Outlines,
    /// No logs but crashes and previous runs, and nothing of ConfigMaps, Secrets and edits.
    NoRoutine,
    /// No healthy objects.
    Trouble,
    /// The failing pods, and what the status of other objects says.
    Statuses,
}

/// Those that take any of the budget.
const WEIGHED: [Detail; 4] = [
    Detail::All,
    Detail::Outlines,
    Detail::NoRoutine,
    Detail::Trouble,
];

#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub limits: Limits,
    /// What all members so far would take in each of the [`WEIGHED`] details.
    bytes: [usize; 4],
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            ..Self::default()
        }
    }

    fn detail(&self) -> Detail {
        let mut all = WEIGHED.into_iter().zip(self.bytes);
        all.find(|(_, bytes)| *bytes <= self.limits.bytes_of_facts)
            .map_or(Detail::Statuses, |(detail, _)| detail)
    }

    /// Counts one member. Returns whether the detail has fallen, so that all earlier members must be cut again.
    pub(crate) fn count(&mut self, cluster: Option<&Cluster>, store: &Store) -> bool {
        let before = self.detail();
        let objects = store.bytes_of_facts();
        let (routine, trouble) = cluster.map_or((0, 0), bytes_of_cluster);
        let routine = routine + store.bytes_of_routine_digests();
        let more = [
            trouble + objects.all + routine,
            trouble + objects.outlines + routine,
            trouble + objects.outlines,
            trouble + objects.unhealthy,
        ];
        for (bytes, more) in self.bytes.iter_mut().zip(more) {
            *bytes = bytes.saturating_add(more);
        }
        self.detail() != before
    }

    /// Objects that lose their facts stay listed if `for_queries`.
    pub(crate) fn cut_store(&self, store: &mut Store, for_queries: bool) {
        let keep = match self.detail() {
            Detail::All => return,
            Detail::Outlines | Detail::NoRoutine => Keep::Outlines,
            Detail::Trouble => Keep::Unhealthy,
            Detail::Statuses => Keep::Nothing,
        };
        store.cut_facts(keep, for_queries);
        if self.detail() >= Detail::NoRoutine {
            store.drop_routine_digests();
            let unnamed = [Kind::ConfigMap, Kind::Secret, Kind::Lease];
            store.forget_completeness(|kind| unnamed.into_iter().any(|one| kind.is(one)));
        }
    }

    pub(crate) fn cut_cluster(&self, cluster: &mut Cluster) {
        fn keep_central<T: Object>(objects: &mut Objects<T>) {
            objects.forget(|one| !is_central(one.meta().namespace()));
        }
        let detail = self.detail();
        if detail < Detail::NoRoutine {
            return;
        }
        keep_central(&mut cluster.config_maps);
        keep_central(&mut cluster.secrets);
        keep_central(&mut cluster.leases);
        keep_central(&mut cluster.bundles);
        let keeps_trouble = detail < Detail::Statuses;
        cluster
            .logs
            .retain(|log| is_central_log(log) || (keeps_trouble && is_trouble(log)));
        cluster
            .events
            .retain(|event| keeps_trouble || is_central(&event.namespace));
    }

    /// Says what was cut. Outlines still show every kind of fault, so a verdict can stand on them.
    pub(crate) fn gap(&self) -> Option<Gap> {
        let (kind, seen) = match self.detail() {
            Detail::All => return None,
            Detail::Outlines => (
                GapKind::NotCollected,
                "only the labels and ports of healthy workloads",
            ),
            Detail::NoRoutine => (
                GapKind::Unreadable,
                "no logs but those of crashes and previous runs",
            ),
            Detail::Trouble => (
                GapKind::Unreadable,
                "only what is unhealthy, its warnings and its crashes",
            ),
            Detail::Statuses => (
                GapKind::Unreadable,
                "only the status of failing pods and custom resources",
            ),
        };
        let text = format!(
            "The input is larger than the rules keep in memory, so outside the platform's namespaces they saw {seen}. \
            Give the folder of a namespace by itself to have all of it checked."
        );
        Some(Gap { kind, text })
    }
}

fn is_central_log(log: &Log) -> bool {
    log.source.namespace.as_deref().is_none_or(is_central)
}

fn is_trouble(log: &Log) -> bool {
    log.crash.is_some() || log.source.run == Run::Previous
}

/// A text counts twice: decoded, and as it stands in the input.
fn bytes_of_text(message: &SourcedText) -> usize {
    300 + 2 * message.text.len()
}

fn bytes_of_log(log: &Log) -> usize {
    let lines = log
        .lines
        .iter()
        .chain(&log.passed)
        .map(|line| &line.message);
    500 + lines
        .chain(&log.last_line)
        .map(bytes_of_text)
        .sum::<usize>()
}

/// The bytes of what is routine, and of what shows trouble. Pods have limits of their own.
fn bytes_of_cluster(cluster: &Cluster) -> (usize, usize) {
    fn bytes_of_names<T: Object>(objects: &Objects<T>) -> usize {
        let namespaces = objects.iter().map(|one| one.meta().namespace());
        500 * namespaces
            .filter(|namespace| !is_central(namespace))
            .count()
    }
    let mut routine = bytes_of_names(&cluster.config_maps)
        + bytes_of_names(&cluster.secrets)
        + bytes_of_names(&cluster.leases);
    let events = cluster
        .events
        .iter()
        .filter(|event| !is_central(&event.namespace));
    let mut trouble = events.map(|event| bytes_of_text(&event.message)).sum();
    for log in cluster.logs.iter().filter(|log| !is_central_log(log)) {
        if is_trouble(log) {
            trouble += bytes_of_log(log);
        } else {
            routine += bytes_of_log(log);
        }
    }
    (routine, trouble)
}
