//! Adds the objects of one file to a store.

use std::{hash::BuildHasher, num::NonZeroU64, ops::Range, sync::Arc};

use crate::{KindRef, Name, digest::Digests, document::Kept};
use rustc_hash::FxBuildHasher;

use super::{Document, File, Intake, Packed, Record, Store};

/// Text is packed in runs of about this many bytes, so that showing one object unpacks little.
const RUN: usize = 256 << 10;

/// An object as an importer found it.
pub struct Found<'f> {
    pub namespace: &'f str,
    pub name: &'f str,
    pub revision: u64,
    pub line: u32,
    /// Where it lies in the file, and its text.
    pub document: Option<(Document, &'f [u8])>,
    pub facts: Option<Kept>,
}

pub struct Writer<'w> {
    store: &'w mut Store,
    intake: &'w Intake,
    /// Packed bytes that the cache may still take.
    cache_room: &'w mut usize,
    file: Arc<File>,
    /// Shared by the objects that follow each other in it.
    namespace: Option<Name>,
    run: Vec<u8>,
    /// The objects whose text is in the run.
    in_run: Vec<(KindRef, Record, Range<u32>)>,
}

impl<'w> Writer<'w> {
    pub fn new(
        store: &'w mut Store,
        intake: &'w Intake,
        cache_room: &'w mut usize,
        file: File,
    ) -> Self {
        Self {
            store,
            intake,
            cache_room,
            file: Arc::new(file),
            namespace: None,
            run: Vec::new(),
            in_run: Vec::new(),
        }
    }

    pub fn intake(&self) -> &Intake {
        self.intake
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn digests(&mut self) -> &mut Digests {
        &mut self.store.digests
    }

    pub fn mark_collected(&mut self, kind: &KindRef) {
        self.store.mark_collected(kind);
    }

    pub fn mark_complete(&mut self, kind: &KindRef, namespace: &str) {
        self.store.mark_complete(kind, namespace);
    }

    pub fn add(&mut self, kind: &KindRef, found: Found) {
        if self.namespace.as_deref().unwrap_or_default() != found.namespace {
            self.namespace = (!found.namespace.is_empty()).then(|| found.namespace.into());
        }
        let checksum = match found.document {
            Some((_, text)) if self.intake.takes_all => {
                NonZeroU64::new(FxBuildHasher.hash_one(text))
            }
            _ => None,
        };
        let record = Record {
            namespace: self.namespace.clone(),
            name: found.name.into(),
            revision: found.revision,
            checksum,
            round: 0,
            file: self.file.clone(),
            line: found.line,
            document: found.document.map(|(document, _)| document),
            facts: found.facts.map(Arc::new),
            cached: None,
            is_set_aside: false,
            pasted: None,
        };
        let text = match found.document {
            Some((_, text)) if *self.cache_room > 0 && self.intake.caches(kind) => text,
            _ => {
                return self
                    .store
                    .kinds
                    .entry(kind.clone())
                    .or_default()
                    .push(record);
            }
        };
        let start = self.run.len() as u32;
        self.run.extend_from_slice(text);
        self.in_run
            .push((kind.clone(), record, start..self.run.len() as u32));
        if self.run.len() > RUN {
            self.pack();
        }
    }

    fn pack(&mut self) {
        if self.in_run.is_empty() {
            return;
        }
        let packed = Packed::of(&self.run);
        *self.cache_room = self.cache_room.saturating_sub(packed.bytes().len());
        self.run.clear();
        for (kind, record, range) in self.in_run.drain(..) {
            self.store.kinds.entry(kind).or_default().push(Record {
                cached: Some((packed.clone(), range)),
                ..record
            });
        }
    }
}

/// Stores what is still pending, so that the objects before a failed read are kept too.
impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.pack();
    }
}
