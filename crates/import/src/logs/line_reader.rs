//! The importers that take a file line by line, and so can be given it piece by piece.

use std::sync::Arc;

use crate::{
    digest::{Digester, audit::AuditReader},
    pipeline::outcome::Outcome,
};
use archive::limits;
use model::{Cluster, LogSource, digest::Digests, text::words::count};

use super::{scanner::Scanner, watchlist::Watchlist};

pub(crate) enum LineReader<'w> {
    Log(Box<Scanner<'w>>, Option<Digester>),
    Audit(AuditReader),
}

impl<'w> LineReader<'w> {
    pub(crate) fn of_log(path: &Arc<str>, source: LogSource, watchlist: &'w Watchlist) -> Self {
        let digester = Digester::of_log(path, &source);
        Self::Log(Scanner::new(path, source, watchlist).into(), digester)
    }

    /// For a log whose path does not say whose it is.
    pub(crate) fn of_loose_log(path: &Arc<str>, start: &[u8], watchlist: &'w Watchlist) -> Self {
        Self::Log(
            Scanner::new(path, loose_source(path), watchlist).into(),
            Some(Digester::of_text(path, start)),
        )
    }

    pub(crate) fn take_block(&mut self, block: &[u8]) {
        match self {
            Self::Log(scanner, Some(digester)) => {
                scanner.take_block(block, |number, line| digester.take(number, line))
            }
            Self::Log(scanner, None) => scanner.take_block(block, |_, _| {}),
            Self::Audit(reader) => reader.take_block(block),
        }
    }

    /// Returns whether it gave any facts too.
    pub(crate) fn finish(
        self,
        cut_lines: usize,
        cluster: &mut Cluster,
        digests: &mut Digests,
    ) -> (Outcome, bool) {
        match self {
            Self::Log(scanner, digester) => {
                if let Some(digester) = digester {
                    digester.finish(digests);
                }
                let before = cluster.logs.len();
                scanner.finish(cluster);
                let outcome = match cut_lines {
                    0 => Outcome::Read,
                    _ => Outcome::Partly(format!(
                        "has lines over {} MiB, whose ends were not read",
                        limits::LINE >> 20
                    )),
                };
                (outcome, cluster.logs.len() > before)
            }
            Self::Audit(reader) => {
                let (bad_lines, log) = (reader.bad_lines(), reader.finish());
                let gave_facts = log.is_some();
                digests.audit_logs.extend(log);
                (audit_outcome(bad_lines, gave_facts), gave_facts)
            }
        }
    }
}

fn audit_outcome(bad_lines: Option<(u32, u32)>, gave_facts: bool) -> Outcome {
    match (bad_lines, gave_facts) {
        (None, true) => Outcome::Read,
        (None, false) => Outcome::Stray("holds no finished request".into()),
        (Some(_), false) => Outcome::Unreadable("holds no audit events".into()),
        (Some((lines, first)), true) => Outcome::Partly(format!(
            "has {} that no audit event could be read from, from line {first} on",
            count(lines as usize, "line")
        )),
    }
}

pub(crate) fn loose_source(path: &str) -> LogSource {
    let is_installer = crate::layout::origin::file_name(path).contains("openshift_install");
    LogSource {
        container: is_installer.then(|| LogSource::INSTALLER.to_owned()),
        pasted: true,
        ..LogSource::default()
    }
}
