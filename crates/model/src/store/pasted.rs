//! What pasted text showed, as it was read.
//!
//! One object may be a row in one file and a description in another, and a table often does not say its namespace. So
//! the pieces wait here, and become objects of the store once all input is in.

use std::{ops::Range, sync::Arc};

use crate::{Fidelity, KindRef, Log, LogSource, Round, document::Kept};
use serde::{Deserialize, Serialize};

use super::{File, Record, Store, Stored};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pasted {
    pub pieces: Vec<Piece>,
    pub lists: Vec<WholeList>,
    /// Each is read as a gather's log would be.
    pub logs: Vec<(LogSection, Log)>,
    /// The namespaces that commands without `-n` said they ran in.
    pub current_namespaces: Vec<String>,
    pub shows_kubectl: bool,
    pub shows_openshift: bool,
}

/// A row, a description or a part of one object, in the API's layout.
#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub kind: KindRef,
    /// Empty for an object of the whole cluster, and where the paste does not say.
    pub namespace: String,
    pub name: String,
    pub fidelity: Fidelity,
    pub round: Round,
    pub file: Arc<File>,
    pub line: u32,
    /// For a row, the line where its table starts.
    pub table: Option<u32>,
    pub tree: Arc<Kept>,
}

/// The output of a command that lists every object of a kind.
#[derive(Clone, Serialize, Deserialize)]
pub struct WholeList {
    pub kind: KindRef,
    /// As for a [`Piece`], or [`Store::ALL_NAMESPACES`].
    pub namespace: String,
    pub file: Arc<File>,
    /// The line where its table starts.
    pub table: u32,
}

/// The lines of a file that are one log.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogSection {
    pub source: LogSource,
    pub file: Arc<File>,
    /// Counted from 1.
    pub lines: Range<u32>,
}

impl Pasted {
    /// Takes what `other` showed, which was given in this round.
    pub fn merge(&mut self, mut other: Self, round: Round) {
        for piece in &mut other.pieces {
            piece.round = piece.round.max(round);
        }
        self.pieces.append(&mut other.pieces);
        self.lists.append(&mut other.lists);
        self.logs.append(&mut other.logs);
        self.current_namespaces
            .append(&mut other.current_namespaces);
        self.shows_kubectl |= other.shows_kubectl;
        self.shows_openshift |= other.shows_openshift;
    }
}

impl Store {
    /// Puts `objects` in the place of those that earlier pieces gave.
    pub fn replace_pasted(&mut self, objects: Vec<Piece>) {
        for records in self.kinds.values_mut() {
            records.retain(|record| record.pasted.is_none());
        }
        for object in objects {
            let revision = object.tree.root().at("metadata.resourceVersion").number();
            self.kinds.entry(object.kind).or_default().push(Record {
                namespace: (!object.namespace.is_empty()).then(|| object.namespace.into()),
                name: object.name.into(),
                revision: revision.unwrap_or(0),
                checksum: None,
                round: object.round,
                file: object.file,
                line: object.line,
                document: None,
                facts: Some(object.tree),
                cached: None,
                is_set_aside: false,
                pasted: Some(object.fidelity),
            });
        }
        self.settle();
    }

    /// The objects that were put together from pieces.
    pub fn pasted_objects(&self) -> impl Iterator<Item = Stored<'_>> {
        self.kinds.iter().flat_map(|(kind, records)| {
            let pasted = records.iter().filter(|record| record.pasted.is_some());
            pasted.map(move |record| Stored { kind, record })
        })
    }
}
