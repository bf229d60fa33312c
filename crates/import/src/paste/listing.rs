//! A table while its rows are read, and whether it proves to list every object of its kind.

use model::KindRef;

use super::{command::Command, sink::Sink, tables::Table};

pub(super) struct Listing {
    pub table: Table,
    /// The number of its header's line.
    pub line: u32,
    /// Its command lists all, and no row was left out or lost since.
    pub is_whole: bool,
    /// That of its rows. A header alone proves nothing, since `oc` prints none above an empty list.
    kind: Option<KindRef>,
}

impl Listing {
    pub(super) fn new(table: Table, line: u32, is_whole: bool) -> Self {
        Self {
            table,
            line,
            is_whole,
            kind: None,
        }
    }

    /// `is_own` is false for a row that was read by its shape.
    pub(super) fn note_row(&mut self, kind: KindRef, is_kept: bool, is_own: bool) {
        if is_own {
            self.is_whole &= is_kept;
            self.kind.get_or_insert(kind);
        }
    }

    pub(super) fn finish(self, sink: &mut Sink, command: &Command) {
        if self.is_whole
            && let Some(kind) = &self.kind
        {
            sink.add_whole_list(kind, command, None, self.line);
        }
    }
}
