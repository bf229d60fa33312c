//! What the caller of a read provides (workers and callbacks), and what it may look at while the read goes on.

use diagnose::{Case, diagnose, signatures::Signatures};
use import::{Gather, Importer, pipeline::pool::WorkerPool};
use report::{Certainty, Finding, messages::Provisional};

use crate::build;

/// The workers that a read may use, and the callbacks that follow its progress.
pub struct ReadContext<'m> {
    pub pool: &'m mut dyn WorkerPool,
    /// Called with the number of input bytes that were done since the last call.
    pub progress: &'m dyn Fn(u64),
    /// Called each time parsed files have been merged into the gather.
    pub on_merged: &'m dyn Fn(SoFar),
}

impl<'m> ReadContext<'m> {
    /// A context for a caller that wants no provisional verdict.
    pub fn new(pool: &'m mut dyn WorkerPool, progress: &'m dyn Fn(u64)) -> Self {
        Self {
            pool,
            progress,
            on_merged: &|_| {},
        }
    }
}

/// A read that is under way.
pub struct SoFar<'s> {
    pub(super) importer: &'s Importer,
    pub(super) signatures: &'s Signatures,
}

impl SoFar<'_> {
    /// The cluster and its first three root causes, going by what has been read so far.
    pub fn provisional(&self) -> Option<Provisional> {
        let Gather { cluster, store, .. } = &self.importer.partial_gather()?;
        // Without the version or a Node, there is no cluster to speak of yet.
        if cluster.version().is_none() && cluster.nodes.is_empty() {
            return None;
        }
        let findings = diagnose(&Case::new(cluster, store, self.signatures));
        let worded = |root: Finding| match root.certainty {
            Certainty::Symptom => format!("{} (no cause yet)", root.title),
            _ => root.title,
        };
        let suspects = findings
            .into_iter()
            .filter(Finding::is_root_cause)
            .take(3)
            .map(worded);
        Some(Provisional {
            cluster: build::facts(cluster, store).phrases(),
            suspects: suspects.collect(),
        })
    }
}
