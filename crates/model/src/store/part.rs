//! Parts of a store: what a first look needs, and what one helper is to read.

use std::collections::BTreeSet;

use crate::{KindRef, is_central};

use super::{Record, Store, Stored};

impl Store {
    /// A copy with only what rules read of the [central](is_central) namespaces.
    pub fn central_part(&self) -> Self {
        let of_kind = |(kind, records): (&KindRef, &Vec<Record>)| {
            let central = records
                .iter()
                .filter(|record| record.facts.is_some() && is_central(record.key().0));
            (kind.clone(), central.cloned().collect())
        };
        let central_namespaces = |(kind, all): (&KindRef, &BTreeSet<String>)| {
            let central = all.iter().filter(|namespace| is_central(namespace));
            (kind.clone(), central.cloned().collect())
        };
        let mut digests = self.digests.clone();
        digests
            .failing
            .retain(|one| is_central(one.object.namespace()));
        digests
            .held
            .retain(|one| is_central(one.object.namespace()));
        Self {
            kinds: self.kinds.iter().map(of_kind).collect(),
            digests,
            complete: self.complete.iter().map(central_namespaces).collect(),
            pasted: self.pasted.clone(),
            log_sections: Vec::new(),
        }
    }

    /// A store of only these objects, with just what is needed to read them again. Those of one
    /// kind must be in order.
    pub fn with_only(objects: &[Stored]) -> Self {
        let mut store = Self::new();
        for Stored { kind, record } in objects.iter().copied() {
            let facts = if record.document.is_none() {
                record.facts.clone()
            } else {
                None
            };
            store.kinds.entry(kind.clone()).or_default().push(Record {
                facts,
                ..record.clone()
            });
        }
        store
    }
}
