//! A log to its signals: folded errors, a crash, and operator transitions.

mod crash;
pub(crate) mod fold;
pub(crate) mod header;
mod installer;
mod pieces;
pub(crate) mod status;
mod watchlist;

use std::{
    io::{self, BufRead},
    sync::{Arc, LazyLock},
};

use crash::CrashReader;
pub(crate) use crash::crash_in;
use fold::Folds;
use header::Header;
use installer::InstallerReader;
use memchr::memmem::Finder;
use pieces::Pieces;
use status::StatusReader;
pub use watchlist::Watchlist;

use crate::{
    archive::lines,
    model::{Cluster, Level, Log, LogLine, LogSource, Place, Run, SourcedText},
};

/// Kinds of line kept from an ordinary log, and from one that speaks of single hosts.
const KEPT: usize = 8;
const KEPT_IN_DETAIL: usize = 3000;

/// Info lines that tell a host's story.
const HOST_FRAGMENTS: &[&str] = &[
    "not authorized",
    "requested by address",
    "pending CSRs",
    "failed to find machine",
    "not in range",
    "already exists",
    "already has node ref",
    "not in machine ",
    "No target machine",
    "flow is disabled",
    "error",
    "failed",
    " approved",
];

pub(crate) struct Scanner<'a> {
    log: Log,
    watchlist: &'a Watchlist,
    in_detail: bool,
    folds: Folds,
    crash: CrashReader,
    status: Option<StatusReader>,
    /// False while the block at hand holds no status line, which saves a search in each of its lines.
    may_meet_status: bool,
    installer: Option<InstallerReader>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(path: &Arc<str>, source: LogSource, watchlist: &'a Watchlist) -> Self {
        let container = source.container.as_deref().unwrap_or_default();
        let speaks_of_hosts = [
            "machine-controller",
            "machine-approver",
            "nodelink",
            "machine-config-server",
            "machine-config-controller",
        ];
        let is_installer = source.pasted || source.is_installer();
        let in_detail = is_installer || speaks_of_hosts.iter().any(|name| container.starts_with(name));
        let is_operator = source.pod.as_deref().unwrap_or(container).contains("operator");
        Self {
            watchlist,
            in_detail,
            folds: Folds::new(if in_detail { KEPT_IN_DETAIL } else { KEPT }),
            crash: CrashReader::default(),
            status: (is_operator || source.pasted).then(StatusReader::default),
            may_meet_status: is_operator || source.pasted,
            installer: is_installer.then(InstallerReader::default),
            log: Log { path: path.clone(), source, ..Log::default() },
        }
    }

    /// Scans a whole log. Returns how many lines were cut for their length.
    pub(crate) fn read(&mut self, content: &mut dyn BufRead) -> io::Result<usize> {
        let (mut number, mut pieces) = (0_u32, Pieces::default());
        let may_be_broken = self.log.source.run == Run::Rotated;
        lines::blocks(content, |block| {
            let mut last = None;
            self.may_meet_status = self.status.is_some() && (may_be_broken || may_tell_status(block));
            for line in lines::of(block) {
                number = number.saturating_add(1);
                if may_be_broken && pieces.add(number, line) {
                    pieces.finish(|first, whole, raw| self.take(first, whole, Some(raw)));
                    last = Some((number, line.trim_ascii_end()));
                    continue;
                }
                let line = line.trim_ascii_end();
                if !line.is_empty() {
                    self.take(number, line, None);
                    last = Some((number, line));
                }
            }
            if let Some((number, line)) = last {
                self.note_last(number, line, None);
            }
        })
    }

    /// Takes one line of a paste, which stands as `raw` in the input.
    pub(crate) fn take_pasted(&mut self, number: u32, line: &str, raw: &str) {
        self.take(number, line.as_bytes(), Some(raw));
        self.note_last(number, line.as_bytes(), Some(raw));
    }

    fn note_last(&mut self, number: u32, line: &[u8], raw: Option<&str>) {
        let header = Header::parse(&line[..line.len().min(2000)]);
        self.log.last_time = header.time().or(self.log.last_time);
        self.log.last_line =
            Some(SourcedText { text: header.message(), place: place(&self.log.path, number, line, raw) });
    }

    fn take(&mut self, number: u32, line: &[u8], raw: Option<&str>) {
        static ABOUT_HOSTS: LazyLock<Watchlist> = LazyLock::new(|| Watchlist::new(HOST_FRAGMENTS.iter().copied()));
        // Most lines are plain klog chatter, which only shows that its process lives.
        if !self.in_detail && header::is_gathered_info(line) && !(self.may_meet_status && may_tell_status(line)) {
            return self.crash.take_ordinary();
        }
        let header = Header::parse(line);
        let here = || place(&self.log.path, number, line, raw);
        self.crash.take(&header, here);
        if let Some(status) = self.status.as_mut()
            && self.may_meet_status
            && may_tell_status(header.body)
        {
            status.take(&header.message(), header.time(), &Place::new(&self.log.path, number, ""));
        }
        if let Some(installer) = self.installer.as_mut() {
            let message = header.message();
            if InstallerReader::is_success(&message) {
                *installer = InstallerReader::default();
                self.crash = CrashReader::default();
                self.folds.clear();
            }
            if installer.take(header.level, &message, &here()) {
                return;
            }
        }
        let kept = &header.body[..header.body.len().min(fold::LONGEST_LINE)];
        let is_known = || self.watchlist.knows(kept);
        let is_kept = match header.level {
            Level::Warning | Level::Error | Level::Fatal => true,
            _ if self.in_detail => is_known() || ABOUT_HOSTS.knows(kept),
            Level::Unknown => is_known(),
            Level::Info => false,
        };
        if is_kept {
            let key = if self.in_detail { fold::exact_key(header.body) } else { fold::rough_key(header.body) };
            // All masters share one journal file.
            let key = key ^ header.host.map_or(0, fold::exact_key);
            self.folds.add(key, number, line, raw, is_known);
        }
    }

    pub(crate) fn finish(self, cluster: &mut Cluster) {
        let mut log = self.log;
        log.is_capped = (self.in_detail && self.folds.has_dropped)
            || self.status.as_ref().is_some_and(|status| status.transitions.len() >= StatusReader::MOST);
        for fold in self.folds.finish() {
            let header = Header::parse(&fold.line);
            log.lines.push(LogLine {
                said: SourcedText {
                    text: header.message(),
                    place: place(&log.path, fold.number, &fold.line, fold.raw.as_deref()),
                },
                level: header.level,
                time: header.time(),
                host: header.host.map(|host| String::from_utf8_lossy(host).into_owned()),
                count: fold.count,
            });
        }
        log.crash = self.crash.finish(log.source.pasted);
        cluster.transitions.extend(self.status.into_iter().flat_map(|status| status.transitions));
        self.installer
            .into_iter()
            .flat_map(InstallerReader::finish)
            .for_each(|operator| cluster.operators.insert(operator));
        if !log.source.pasted {
            cluster.tick(log.last_time.and_then(|time| time.exact()));
        }
        if log.last_line.is_some() {
            cluster.logs.push(log);
        }
    }
}

fn place(path: &Arc<str>, number: u32, line: &[u8], raw: Option<&str>) -> Place {
    Place::new(path, number, raw.unwrap_or(&String::from_utf8_lossy(&line[..line.len().min(8000)])))
}

fn may_tell_status(line: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder; 3]> =
        LazyLock::new(|| ["clusteroperator/", "Status for operator ", "Cluster operator "].map(Finder::new));
    FINDERS.iter().any(|finder| finder.find(line).is_some())
}
