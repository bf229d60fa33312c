//! A store in a form that can be written down: what its records share stands once, and they refer to it by number.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    num::NonZeroU64,
    ops::Range,
    sync::Arc,
};

use crate::{Fidelity, KindRef, Name, digest::Digests, document::Kept};
use serde::{Deserialize, Serialize};

use super::{
    Document, File, Packed, Record, Store,
    pasted::{LogSection, Pasted},
};

#[derive(Serialize, Deserialize)]
pub struct SerializedStore {
    files: Vec<Arc<File>>,
    run_lengths: Vec<usize>,
    kinds: Vec<(KindRef, Vec<SerializedRecord>)>,
    digests: Digests,
    complete: BTreeMap<KindRef, BTreeSet<String>>,
    log_sections: Vec<LogSection>,
}

/// Rounds are given later, or no longer matter.
#[derive(Serialize, Deserialize)]
struct SerializedRecord {
    namespace: Option<Name>,
    name: Box<str>,
    revision: u64,
    file: usize,
    checksum: Option<NonZeroU64>,
    line: u32,
    document: Option<Document>,
    facts: Option<Arc<Kept>>,
    cached: Option<(usize, Range<u32>)>,
    is_set_aside: bool,
    pasted: Option<Fidelity>,
}

/// Numbers shared values by their address.
struct Shared<T> {
    numbers: HashMap<usize, usize>,
    all: Vec<T>,
}

impl<T> Shared<T> {
    fn new() -> Self {
        Self {
            numbers: HashMap::new(),
            all: Vec::new(),
        }
    }

    fn number(&mut self, address: usize, value: impl FnOnce() -> T) -> usize {
        *self.numbers.entry(address).or_insert_with(|| {
            self.all.push(value());
            self.all.len() - 1
        })
    }
}

impl SerializedStore {
    /// With the runs of packed text, which are to be written one after the other.
    pub fn of(store: &Store) -> (Self, Vec<Packed>) {
        let (mut files, mut runs) = (Shared::new(), Shared::new());
        let mut serialize_record = |record: &Record| SerializedRecord {
            namespace: record.namespace.clone(),
            name: record.name.clone(),
            file: files.number(Arc::as_ptr(&record.file).addr(), || record.file.clone()),
            revision: record.revision,
            line: record.line,
            checksum: record.checksum,
            document: record.document,
            facts: record.facts.clone(),
            is_set_aside: record.is_set_aside,
            pasted: record.pasted,
            cached: record.cached.as_ref().map(|(packed, range)| {
                (
                    runs.number(packed.bytes().as_ptr().addr(), || packed.clone()),
                    range.clone(),
                )
            }),
        };
        let kinds = store.kinds.iter().map(|(kind, records)| {
            (
                kind.clone(),
                records.iter().map(&mut serialize_record).collect(),
            )
        });
        let serialized = Self {
            kinds: kinds.collect(),
            files: files.all,
            run_lengths: runs
                .all
                .iter()
                .map(|run: &Packed| run.bytes().len())
                .collect(),
            digests: store.digests.clone(),
            complete: store.complete.clone(),
            log_sections: store.log_sections.clone(),
        };
        (serialized, runs.all)
    }

    /// The runs lie in `buffer` from `start` on. None if a number leads nowhere.
    pub fn into_store(self, buffer: Arc<Vec<u8>>, mut start: usize) -> Option<Store> {
        let Self {
            files,
            run_lengths,
            kinds,
            digests,
            complete,
            log_sections,
        } = self;
        let next_run = |length: usize| {
            start += length;
            Packed {
                buffer: buffer.clone(),
                range: start - length..start,
            }
        };
        let runs: Vec<Packed> = run_lengths.into_iter().map(next_run).collect();
        let mut last: Option<Name> = None;
        let mut record = |serialized: SerializedRecord| {
            let SerializedRecord {
                namespace,
                name,
                revision,
                file,
                checksum,
                line,
                document,
                facts,
                cached,
                is_set_aside,
                pasted,
            } = serialized;
            let cached = cached.and_then(|(run, range)| Some((runs.get(run)?.clone(), range)));
            let file = files.get(file)?.clone();
            // Records that follow each other share their namespace again.
            if last != namespace {
                last = namespace;
            }
            Some(Record {
                namespace: last.clone(),
                name,
                revision,
                round: 0,
                checksum,
                file,
                line,
                document,
                facts,
                cached,
                is_set_aside,
                pasted,
            })
        };
        let of_kind = |(kind, records): (KindRef, Vec<SerializedRecord>)| {
            Some((
                kind,
                records
                    .into_iter()
                    .map(&mut record)
                    .collect::<Option<_>>()?,
            ))
        };
        Some(Store {
            kinds: kinds.into_iter().map(of_kind).collect::<Option<_>>()?,
            digests,
            complete,
            log_sections,
            pasted: Pasted::default(),
        })
    }
}

/// A small store as one value, with its packed texts and the pieces of its pastes.
pub mod whole {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
    use serde_bytes::ByteBuf;

    use super::{Pasted, SerializedStore, Store};

    pub fn serialize<S: Serializer>(store: &Store, to: S) -> Result<S::Ok, S::Error> {
        let (serialized, runs) = SerializedStore::of(store);
        let texts: Vec<&[u8]> = runs.iter().map(|run| run.bytes()).collect();
        (serialized, ByteBuf::from(texts.concat()), &store.pasted).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Store, D::Error> {
        let (serialized, texts, pasted) = <(SerializedStore, ByteBuf, Pasted)>::deserialize(from)?;
        let store = serialized
            .into_store(texts.into_vec().into(), 0)
            .ok_or_else(|| Error::custom("a record has no file"))?;
        Ok(Store { pasted, ..store })
    }
}
