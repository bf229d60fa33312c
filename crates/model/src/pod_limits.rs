//! Which pods stay in memory when there are too many. The choice does not depend on the order in which they came.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Cluster, Object, Order, Pod, is_central};

/// How many pods are kept. One takes about 3 kB.
#[derive(Clone, Copy)]
pub struct PodLimits {
    /// Those that run well or have ended.
    pub quiet: usize,
    pub troubled: usize,
}

impl Default for PodLimits {
    fn default() -> Self {
        Self {
            quiet: 25_000,
            troubled: 35_000,
        }
    }
}

/// While pods are being added, the limits are applied each time this many more have come.
const PODS_BETWEEN_TRIMS: usize = 5000;

fn is_quiet(pod: &Pod) -> bool {
    pod.is_sound() || pod.is_finished()
}

impl Cluster {
    /// Runs `add`, and now and then applies the default limits.
    pub(crate) fn adding_pods(&mut self, add: impl FnOnce(&mut Self)) {
        let before = self.pods.seen() / PODS_BETWEEN_TRIMS;
        add(self);
        if self.pods.seen() / PODS_BETWEEN_TRIMS > before {
            self.trim_pods(PodLimits::default());
        }
    }

    /// Keeps the platform's pods first. Then it keeps one pod of each workload before the second of any, so that a crowd
    /// with one fault does not push out a lone pod with another.
    pub fn trim_pods(&mut self, limits: PodLimits) {
        for (quiet, most) in [(true, limits.quiet), (false, limits.troubled)] {
            let pods = self.pods.iter().filter(|pod| is_quiet(pod) == quiet);
            if pods.clone().count() <= most {
                continue;
            }
            let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
            let mut ranked = Vec::new();
            for pod in pods {
                let workload = (pod.meta.namespace(), pod.workload());
                let number = counts.entry(workload).or_default();
                *number += 1;
                ranked.push(((!is_central(workload.0), *number, workload), pod));
            }
            ranked.order_by_key(|(rank, _)| *rank);
            let surplus: BTreeSet<String> =
                ranked[most..].iter().map(|(_, pod)| pod.key()).collect();
            self.pods.leave_out(&surplus);
            self.has_lost_troubled_pods |= !quiet;
        }
    }
}
