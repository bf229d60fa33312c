//! A log that is too long to hand over whole. One helper scans each piece while the next is being unpacked.

use crate::{
    digest::audit::{self, AuditReader},
    encoding,
    layout::{origin::file_name, route::Content},
    objects::index::ToolReport,
    paste::long::Tables,
    pipeline::{
        batch::{Batch, Parser, Task},
        outcome::Outcome,
    },
};
use archive::{
    BUFFER,
    lines::{self, Splitter},
    sniff,
};
use model::{document::Syntax, log_header::Header};

use super::line_reader::LineReader;

pub(crate) struct LongLog<'p> {
    task: Task,
    reader: LineReader<'p>,
    splitter: Splitter,
    /// For a log that lies in no layout, and may have anything between its lines.
    tables: Option<Tables>,
    bytes: u64,
}

impl<'p> LongLog<'p> {
    /// None unless the file is plainly a log. `start` is only looked at.
    pub(crate) fn begin(parser: &'p Parser, task: &Task, start: &[u8]) -> Option<Self> {
        let (path, head) = (&task.path, encoding::plain_head(start)?);
        if !task.is_typed
            || sniff::foreign(head).is_some()
            || ToolReport::at(path, &parser.intake).is_some()
        {
            return None;
        }
        let starts_as_log = || {
            Syntax::of(head).is_none()
                && lines::of(head)
                    .next()
                    .is_some_and(|line| Header::parse(line).is_present())
        };
        let (reader, tables) = match task.route().content {
            Content::Log(source) => (LineReader::of_log(path, source, &parser.watchlist), None),
            Content::Audit => (LineReader::Audit(AuditReader::new(path)), None),
            Content::Unknown if audit::is_start_of_one(head) => {
                (LineReader::Audit(AuditReader::new(path)), None)
            }
            Content::Unknown if starts_as_log() && !file_name(path).contains("dmesg") => (
                LineReader::of_loose_log(path, start, &parser.watchlist),
                Some(Tables::default()),
            ),
            _ => return None,
        };
        Some(Self {
            task: task.clone(),
            reader,
            splitter: Splitter::default(),
            tables,
            bytes: 0,
        })
    }

    pub(crate) fn feed(&mut self, piece: &[u8]) {
        self.bytes += piece.len() as u64;
        for chunk in piece.chunks(BUFFER) {
            if let Some(tables) = &mut self.tables {
                tables.look_in(chunk);
            }
            self.splitter
                .feed(chunk, &mut |block| self.reader.take_block(block));
        }
    }

    /// If the log `is_cut_short`, no gap is added here: the reader of the archive reports that error.
    pub(crate) fn finish(mut self, is_cut_short: bool) -> Batch {
        let cut_lines = self
            .splitter
            .finish(&mut |block| self.reader.take_block(block))
            .cut_lines;
        let mut batch = Batch::of(&self.task);
        let facts = batch.facts.get_or_insert_default();
        let (outcome, gave_facts) =
            self.reader
                .finish(cut_lines, &mut facts.cluster, &mut batch.store.digests);
        let outcome = match (
            outcome,
            self.tables.and_then(|tables| tables.problem("a log")),
        ) {
            (Outcome::Read, Some(problem)) => Outcome::Partly(problem),
            (outcome, _) => outcome,
        };
        if gave_facts || (outcome.has_facts() && !is_cut_short) {
            facts.count_file(self.task.route().layout, self.bytes);
        }
        if !is_cut_short {
            outcome.note_in(facts, &self.task.path, self.task.is_picked);
        }
        batch
    }
}
