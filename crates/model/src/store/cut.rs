//! Makes the facts outside the [central](is_central) namespaces smaller, and tells beforehand how large they are.

use std::sync::Arc;

use crate::{Kind, KindRef, document::Kept, health, is_central};

use super::{Record, Store};

/// Whose facts stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Those of unhealthy objects, and of healthy ones what a join needs.
    Outlines,
    Unhealthy,
    Nothing,
}

/// Bytes that facts take as they are, and after each cut.
#[derive(Default)]
pub struct FactSizes {
    pub all: usize,
    pub outlines: usize,
    pub unhealthy: usize,
}

/// What shows that a workload is healthy, and which Services lead to it.
const OUTLINE: &[&str] = &[
    "metadata",
    "spec.paused",
    "spec.replicas",
    "spec.template.metadata.labels",
    "spec.template.spec.containers.name",
    "spec.template.spec.containers.ports",
    "status",
];

/// What becomes of a healthy object's facts in an outline.
enum Outline {
    Same,
    Smaller(Kept),
    Dropped,
}

fn is_replica_set(kind: &KindRef) -> bool {
    ["ReplicaSet", "ReplicationController"].contains(&&*kind.name)
}

fn outline(kind: &KindRef, facts: &Kept) -> Outline {
    // Its Deployment or DeploymentConfig stands for it.
    if is_replica_set(kind) {
        Outline::Dropped
    } else if facts.root().at("spec.template.spec").exists() {
        Outline::Smaller(Kept::of(facts.root(), OUTLINE))
    } else {
        Outline::Same
    }
}

/// A pod has facts only if it is in trouble.
fn is_unhealthy(kind: &KindRef, facts: &Kept) -> bool {
    kind.is(Kind::Pod) || !health::faults(&kind.name, facts.root()).is_empty()
}

impl Record {
    /// An object that is no document of its own could not be read again from the input.
    fn facts_to_cut(&self) -> Option<&Kept> {
        if self.document.is_none() || is_central(self.key().0) {
            return None;
        }
        self.facts.as_deref()
    }
}

impl Store {
    pub fn bytes_of_facts(&self) -> FactSizes {
        let mut sizes = FactSizes::default();
        for (kind, records) in &self.kinds {
            for facts in records.iter().filter_map(Record::facts_to_cut) {
                let bytes = facts.bytes();
                sizes.all += bytes;
                if is_unhealthy(kind, facts) {
                    sizes.outlines += bytes;
                    sizes.unhealthy += bytes;
                    continue;
                }
                sizes.outlines += match outline(kind, facts) {
                    Outline::Same => bytes,
                    Outline::Smaller(smaller) => smaller.bytes(),
                    Outline::Dropped => 0,
                };
            }
        }
        sizes
    }

    /// Objects that lose their facts stay listed if `for_queries`.
    pub fn cut_facts(&mut self, keep: Keep, for_queries: bool) {
        for (kind, records) in &mut self.kinds {
            for record in records.iter_mut() {
                let Some(facts) = record.facts_to_cut() else {
                    continue;
                };
                let cut = match keep {
                    Keep::Nothing => Outline::Dropped,
                    _ if is_unhealthy(kind, facts) => Outline::Same,
                    Keep::Unhealthy => Outline::Dropped,
                    Keep::Outlines => outline(kind, facts),
                };
                match cut {
                    Outline::Same => {}
                    Outline::Smaller(smaller) => record.facts = Some(Arc::new(smaller)),
                    Outline::Dropped => (record.facts, record.is_set_aside) = (None, true),
                }
            }
            records.retain(|record| for_queries || !record.is_set_aside);
        }
        self.forget_completeness(|kind| keep != Keep::Outlines || is_replica_set(kind));
        if keep != Keep::Outlines {
            self.digests
                .pod_shapes
                .retain(|shape| is_central(&shape.namespace));
        }
    }

    /// Objects of these kinds were dropped outside the central namespaces, so the absence of one proves nothing there.
    pub fn forget_completeness(&mut self, was_dropped: impl Fn(&KindRef) -> bool) {
        for (kind, namespaces) in &mut self.complete {
            if was_dropped(kind) {
                namespaces.retain(|namespace| is_central(namespace));
            }
        }
    }

    /// The bytes that [`Self::drop_routine_digests`] frees.
    pub fn bytes_of_routine_digests(&self) -> usize {
        let edited = self.digests.edits.iter().map(|edit| &edit.object);
        let holders = self.digests.certificates.iter().map(|one| &one.holder);
        let objects = edited.chain(holders);
        700 * objects
            .filter(|object| !is_central(object.namespace()))
            .count()
    }

    pub fn drop_routine_digests(&mut self) {
        let digests = &mut self.digests;
        digests
            .edits
            .retain(|edit| is_central(edit.object.namespace()));
        digests
            .certificates
            .retain(|one| is_central(one.holder.namespace()));
    }
}
