//! Parts of a store: what fits in memory, what a first look needs, and what one helper is to read.

use std::collections::BTreeSet;

use crate::{KindRef, is_central};

use super::{Record, Store, Stored};

impl Store {
    /// The namespace of each object that has facts.
    pub fn namespaces_of_facts(&self) -> impl Iterator<Item = &str> {
        self.kinds
            .values()
            .flatten()
            .filter(|record| record.facts.is_some())
            .map(|record| record.key().0)
    }

    /// Drops the facts about these namespaces. Their objects stay listed if `for_queries`.
    pub fn set_aside(&mut self, for_queries: bool, is_aside: impl Fn(&str) -> bool) {
        for records in self.kinds.values_mut() {
            // An object that is no document of its own could not be read again from the input.
            for record in records
                .iter_mut()
                .filter(|record| record.document.is_some() && is_aside(record.key().0))
            {
                (record.facts, record.is_set_aside) = (None, true);
            }
            records.retain(|record| for_queries || !record.is_set_aside);
        }
        for namespaces in self.complete.values_mut() {
            namespaces.retain(|namespace| !is_aside(namespace));
        }
        self.digests
            .edits
            .retain(|edit| !is_aside(edit.object.namespace()));
        self.digests
            .certificates
            .retain(|certificate| !is_aside(certificate.holder.namespace()));
        self.digests
            .pod_shapes
            .retain(|shape| !is_aside(&shape.namespace));
    }
}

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
