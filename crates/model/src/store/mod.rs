//! Every object of the input, by its identity. Importers write, and all else reads.
//!
//! The *index* knows where each object lies. The *facts* are the fields that rules declare. The *cache* is packed text,
//! which only spares a query reading the input again: rules do not read it, so it does not change a finding.
//! The *digests* are what was counted in logs, and what was drawn from bulky objects.

mod cut;
mod intake;
pub mod made_up;
mod part;
pub mod pasted;
pub mod serialized;
mod writer;

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroU64,
    ops::Range,
    sync::Arc,
};

use crate::{
    CopyRank, Fidelity, KindRef, Name, ObjectRef, Order, Place, Round, When,
    digest::Digests,
    document::{Field, Kept, Role, Syntax},
};
use serde::{Deserialize, Serialize};

pub use cut::{FactSizes, Keep};
pub use intake::{CACHE_BUDGET, Intake, Reads};
pub use writer::{Found, Writer};

#[derive(Clone, Default)]
pub struct Store {
    /// By namespace and name, once settled. A kind without objects was collected, and the cluster has none.
    kinds: BTreeMap<KindRef, Vec<Record>>,
    /// The namespaces in which the input holds every object of a kind.
    complete: BTreeMap<KindRef, BTreeSet<String>>,
    pub digests: Digests,
    pub pasted: pasted::Pasted,
    /// Where the logs of pods and units lie in pasted text.
    pub log_sections: Vec<pasted::LogSection>,
}

/// A member of the input that holds objects.
#[derive(Serialize, Deserialize)]
pub struct File {
    /// The file or folder that the user gave.
    pub origin: Arc<str>,
    pub path: Arc<str>,
    pub syntax: Syntax,
}

/// Where in its file an object's text lies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Document {
    /// Its number among the documents of the file.
    pub ordinal: u32,
    pub role: Role,
}

/// The texts of some objects of one file, packed together.
#[derive(Clone)]
pub struct Packed {
    /// Those of a store that was read from its index lie in one buffer.
    buffer: Arc<Vec<u8>>,
    range: Range<usize>,
}

#[derive(Clone)]
struct Record {
    namespace: Option<Name>,
    name: Box<str>,
    revision: u64,
    /// A hash of its text. None if no query will follow, or if it is no document of its own.
    checksum: Option<NonZeroU64>,
    round: Round,
    file: Arc<File>,
    line: u32,
    /// None for an object that is no document of its own, which is kept whole instead.
    document: Option<Document>,
    facts: Option<Arc<Kept>>,
    cached: Option<(Packed, Range<u32>)>,
    /// Whether its facts were dropped to save memory. Queries still list it, but rules treat it as
    /// not collected.
    is_set_aside: bool,
    /// How much of it a paste shows. None for an object that was read from a document.
    pasted: Option<Fidelity>,
}

#[derive(Clone, Copy)]
pub struct Stored<'s> {
    kind: &'s KindRef,
    record: &'s Record,
}

impl Store {
    /// Stands for every namespace in [`Self::mark_complete`].
    pub const ALL_NAMESPACES: &str = "*";

    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the input holds every object of a kind in a namespace, so that the absence of one proves something. The
    /// namespace of a cluster-wide kind is empty.
    pub fn is_complete(&self, kind: &str, namespace: &str) -> bool {
        self.complete
            .get(&KindRef::parse(kind))
            .is_some_and(|all| all.contains(namespace) || all.contains(Self::ALL_NAMESPACES))
    }

    pub fn mark_complete(&mut self, kind: &KindRef, namespace: &str) {
        self.complete
            .entry(kind.clone())
            .or_default()
            .insert(namespace.to_owned());
    }

    /// Some objects of this kind were lost with a damaged file.
    pub fn mark_incomplete(&mut self, kind: &KindRef) {
        self.complete.remove(kind);
    }

    pub fn mark_collected(&mut self, kind: &KindRef) {
        self.kinds.entry(kind.clone()).or_default();
    }

    /// The kinds that were collected, with how many objects each has.
    pub fn kinds(&self) -> impl Iterator<Item = (&KindRef, usize)> {
        self.kinds
            .iter()
            .map(|(kind, records)| (kind, records.len()))
    }

    /// None if the kind was not collected.
    pub fn all<'s>(&'s self, kind: &KindRef) -> Option<impl Iterator<Item = Stored<'s>> + use<'s>> {
        let (kind, records) = self.kinds.get_key_value(kind)?;
        Some(records.iter().map(move |record| Stored { kind, record }))
    }

    /// Those of a kind that are in one namespace.
    pub fn in_namespace<'s>(&'s self, kind: &KindRef, namespace: &str) -> Vec<Stored<'s>> {
        let Some((kind, records)) = self.kinds.get_key_value(kind) else {
            return Vec::new();
        };
        let from = records.partition_point(|record| record.key().0 < namespace);
        let own = records[from..]
            .iter()
            .take_while(|record| record.key().0 == namespace);
        own.map(|record| Stored { kind, record }).collect()
    }

    /// The objects of a kind as rules declare it, which may be `*.group`.
    pub fn of<'s>(&'s self, kind: &str) -> impl Iterator<Item = Stored<'s>> + use<'s> {
        let asked = KindRef::parse(kind);
        let kinds = self
            .kinds
            .iter()
            .filter(move |(kind, _)| asked.covers(kind));
        let all = kinds
            .flat_map(|(kind, records)| records.iter().map(move |record| Stored { kind, record }));
        all.filter(|stored| !stored.record.is_set_aside)
    }

    /// The declared fields of each object of that kind.
    pub fn fields_of<'s>(
        &'s self,
        kind: &str,
    ) -> impl Iterator<Item = (Stored<'s>, Field<'s>)> + use<'s> {
        self.of(kind)
            .filter_map(|stored| Some((stored, stored.fields()?)))
    }

    pub fn has(&self, kind: &str) -> bool {
        self.kinds.contains_key(&KindRef::parse(kind))
    }

    /// If no object has exactly this identity, one that may have it.
    pub fn get(&self, id: &ObjectRef) -> Option<Stored<'_>> {
        let (kind, records) = self.kinds.get_key_value(&id.kind)?;
        let exact = records
            .binary_search_by(|record| record.key().cmp(&(id.namespace(), &id.name)))
            .ok();
        let stored = |record| Stored { kind, record };
        let mut namesakes = records
            .iter()
            .filter(|record| *record.name == *id.name)
            .map(stored);
        exact
            .map(|index| stored(&records[index]))
            .or_else(|| namesakes.find(|one| one.id().may_be(id)))
    }

    /// Takes the objects of `other`, which was given in this round. The store must be settled before it is read.
    pub fn merge(&mut self, other: Self, round: Round) {
        self.digests.merge(other.digests);
        self.pasted.merge(other.pasted, round);
        for (kind, namespaces) in other.complete {
            self.complete.entry(kind).or_default().extend(namespaces);
        }
        for (kind, mut records) in other.kinds {
            records
                .iter_mut()
                .for_each(|record| record.round = record.round.max(round));
            let own = self.kinds.entry(kind).or_default();
            if own.len() < records.len() {
                std::mem::swap(own, &mut records);
            }
            own.append(&mut records);
        }
    }

    /// Orders the objects, and keeps one copy of each.
    pub fn settle(&mut self) {
        self.digests.settle();
        for records in self.kinds.values_mut() {
            records.order_by(|a, b| a.key().cmp(&b.key()).then_with(|| b.rank().cmp(&a.rank())));
            records.dedup_by(|a, b| a.key() == b.key());
        }
    }
}

impl Record {
    fn key(&self) -> (&str, &str) {
        (self.namespace.as_deref().unwrap_or_default(), &self.name)
    }

    fn rank(&self) -> CopyRank<'_> {
        CopyRank {
            fidelity: self.pasted.unwrap_or(Fidelity::Full),
            revision: self.revision,
            round: self.round,
            path: &self.file.path,
            line: self.line,
        }
    }
}

impl<'s> Stored<'s> {
    pub fn id(self) -> ObjectRef {
        ObjectRef {
            kind: self.kind.clone(),
            namespace: self.record.namespace.clone(),
            name: self.name().into(),
        }
    }

    pub fn namespace(self) -> &'s str {
        self.record.key().0
    }

    pub fn name(self) -> &'s str {
        &self.record.name
    }

    pub fn file(self) -> &'s File {
        &self.record.file
    }

    pub fn line(self) -> u32 {
        self.record.line
    }

    /// Those that some rule has declared. Of a pasted object, all.
    pub fn fields(self) -> Option<Field<'s>> {
        self.record.facts.as_deref().map(Kept::root)
    }

    /// Of its name, if some rule has declared its kind.
    pub fn place(self) -> Place {
        self.fields().map_or_else(
            || Place::new(&self.file().path, self.line(), ""),
            |fields| fields.at("metadata.name").place(),
        )
    }

    pub fn created(self) -> When {
        self.fields().map(Field::created).unwrap_or_default()
    }

    pub fn fidelity(self) -> Fidelity {
        self.record.rank().fidelity
    }

    /// Whether the two objects are known to have the same text, so that comparing them needs no
    /// parsing.
    pub fn has_same_text(self, other: Stored) -> bool {
        self.record.checksum.is_some() && self.record.checksum == other.record.checksum
    }

    pub fn document(self) -> Option<Document> {
        self.record.document
    }

    /// The packed block of the cache that holds its text, and the range within that block.
    pub fn cached(self) -> Option<(&'s Packed, Range<usize>)> {
        self.record
            .cached
            .as_ref()
            .map(|(packed, range)| (packed, range.start as usize..range.end as usize))
    }
}

impl Packed {
    fn of(text: &[u8]) -> Self {
        let buffer = lz4_flex::compress_prepend_size(text).as_slice().to_vec();
        Self {
            range: 0..buffer.len(),
            buffer: buffer.into(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.buffer.get(self.range.clone()).unwrap_or_default()
    }

    pub fn unpacked(&self) -> Vec<u8> {
        lz4_flex::decompress_size_prepended(self.bytes()).unwrap_or_default()
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes(), other.bytes())
    }
}
