//! The log of a pod or a unit within a transcript, read as a gather's log would be.
//!
//! The same lines are also read as text that someone picked out. Which reading counts depends on what the rest of the
//! input shows, so it is decided once all is in.

use std::{ops::Range, sync::Arc};

use model::{Cluster, LogSource, store::pasted::LogSection};

use super::{clean::Line, sink::Sink};
use crate::logs::{Scanner, Watchlist};

pub(super) struct OpenSection<'a> {
    source: LogSource,
    scanner: Scanner<'a>,
    lines: Range<u32>,
    /// Whether the client printed its own error in place of the log.
    is_refused: bool,
}

impl<'a> OpenSection<'a> {
    pub(super) fn new(
        path: &Arc<str>,
        source: &LogSource,
        first_line: u32,
        watchlist: &'a Watchlist,
    ) -> Self {
        let source = LogSource {
            pasted: false,
            ..source.clone()
        };
        Self {
            scanner: Scanner::new(path, source.clone(), watchlist),
            source,
            lines: first_line..first_line,
            is_refused: false,
        }
    }

    pub(super) fn take(&mut self, lines: &[Line]) {
        for line in lines {
            if line.number >= self.lines.start && !line.is_blank() {
                if self.lines.is_empty() {
                    self.lines.start = line.number;
                    self.is_refused = line.content().starts_with("Error from server");
                }
                self.scanner
                    .take_pasted(line.number, line.text.trim_end(), &line.raw);
                self.lines.end = line.number + 1 + archive::lines::count(line.raw.as_bytes());
            }
        }
    }

    pub(super) fn finish(self, sink: &mut Sink) {
        if self.is_refused {
            return;
        }
        // Its times may be local ones, so they must not move the cluster's clock.
        let mut apart = Cluster::default();
        self.scanner.finish(&mut apart);
        let section = LogSection {
            source: self.source,
            file: sink.file.clone(),
            lines: self.lines,
        };
        sink.pasted
            .logs
            .extend(apart.logs.pop().map(|log| (section, log)));
    }
}
