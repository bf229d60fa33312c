//! Reads one log line by line, and keeps its errors, its crash and its operator transitions.

use model::failure::Mode;
use std::sync::{Arc, LazyLock};

use archive::lines;
use memchr::memmem::Finder;
use model::{
    Cluster, Level, Log, LogLine, LogSource, Place, Run, SourcedText, install::Stage,
    log_header::Header,
};

use super::{
    crash::CrashReader,
    currency::{self, Extent},
    fold::{self, Fold, Folds, Numbered},
    installer::InstallerReader,
    pieces::Pieces,
    runs::{Runs, Turn},
    standing::{self, RunRecord},
    status::StatusReader,
    watchlist::Watchlist,
};

/// Kinds of line kept from an ordinary log, and from one that speaks of single hosts.
const KEPT: usize = 8;
const KEPT_IN_DETAIL: usize = 3000;
/// A log that has no time in this many first lines has no known start.
const FIRST_LINES: u32 = 20;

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
    /// Whether lines that differ in a name or address are kept apart, and far more of them are kept.
    in_detail: bool,

    folds: Folds,
    crash: CrashReader,
    /// Whether the machine config daemon may write to it.
    tells_of_reboots: bool,
    status: Option<StatusReader>,
    /// False while the block at hand holds no status line, which saves a search in each of its lines.
    may_meet_status: bool,
    /// For a log that is given alone, or is the installer's: its operators and its runs.
    alone: Option<(InstallerReader, Runs<RunRecord>)>,
    extent: Extent,
    /// Counted up to [`FIRST_LINES`].
    lines_seen: u32,
    /// The number of the last line that `take_block` has seen.
    number: u32,
    /// The number of the log's first line in its file.
    first_number: Option<u32>,
    pieces: Pieces,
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
        let in_detail = is_installer
            || speaks_of_hosts
                .iter()
                .any(|name| container.starts_with(name));
        let is_operator = source
            .pod
            .as_deref()
            .unwrap_or(container)
            .contains("operator");
        Self {
            watchlist,
            in_detail,

            folds: Folds::new(if in_detail { KEPT_IN_DETAIL } else { KEPT }),
            crash: CrashReader::default(),
            tells_of_reboots: container.starts_with("machine-config-daemon")
                || container == "journal",
            status: (is_operator || source.pasted).then(StatusReader::default),
            may_meet_status: is_operator || source.pasted,
            alone: is_installer.then(Default::default),
            extent: Extent::default(),
            lines_seen: 0,
            number: 0,
            first_number: None,
            pieces: Pieces::default(),
            log: Log {
                path: path.clone(),
                source,
                ..Log::default()
            },
        }
    }

    /// Takes the log's next lines. Each is also passed to `beside`, with its number.
    pub(crate) fn take_block(&mut self, block: &[u8], mut beside: impl FnMut(u32, &[u8])) {
        let (mut number, mut pieces) = (self.number, std::mem::take(&mut self.pieces));
        let may_be_broken = self.log.source.run == Run::Rotated;
        let mut last = None;
        self.may_meet_status = self.status.is_some() && (may_be_broken || may_tell_status(block));
        for line in lines::of(block) {
            number = number.saturating_add(1);
            if may_be_broken && pieces.add(number, line) {
                pieces.finish(|first, whole, raw| {
                    beside(first, whole);
                    self.take(first, whole, Some(raw));
                });
                last = Some((number, line.trim_ascii_end()));
                continue;
            }
            let line = line.trim_ascii_end();
            if !line.is_empty() {
                beside(number, line);
                self.take(number, line, None);
                last = Some((number, line));
            }
        }
        if let Some((number, line)) = last {
            self.note_last(number, line, None);
        }
        (self.number, self.pieces) = (number, pieces);
    }

    /// Takes one line of a log that lies among other things in its file.
    pub(crate) fn take_line(&mut self, number: u32, line: &[u8]) {
        let line = line.trim_ascii_end();
        // kubectl writes this in place of a log that it could not get.
        if !line.is_empty() && !line.starts_with(b"Request log error: ") {
            self.take(number, line, None);
            self.note_last(number, line, None);
        }
    }

    /// Takes one line of a paste, which stands as `raw` in the input.
    pub(crate) fn take_pasted(&mut self, number: u32, line: &str, raw: &str) {
        self.take(number, line.as_bytes(), Some(raw));
        self.note_last(number, line.as_bytes(), Some(raw));
    }

    fn note_last(&mut self, number: u32, line: &[u8], raw: Option<&str>) {
        let header = Header::parse(&line[..line.len().min(2000)]);
        self.log.last_time = header.time().or(self.log.last_time);
        self.log.last_line = Some(SourcedText {
            text: header.message(),
            place: place(&self.log.path, number, line, raw),
        });
    }

    fn take(&mut self, number: u32, line: &[u8], raw: Option<&str>) {
        static ABOUT_HOSTS: LazyLock<Watchlist> =
            LazyLock::new(|| Watchlist::new(HOST_FRAGMENTS.iter().copied()));
        let first = *self.first_number.get_or_insert(number);
        self.log.length = number.saturating_sub(first).saturating_add(1);
        if self.lines_seen < FIRST_LINES {
            self.lines_seen += 1;
            self.log.first_time = self.log.first_time.or_else(|| Header::parse(line).time());
        }
        if self.tells_of_reboots {
            self.note_reboot(number, line, raw);
        }
        // Most lines are plain klog chatter, which only shows that its process lives.
        if !self.in_detail
            && model::log_header::is_gathered_info(line)
            && !(self.may_meet_status && may_tell_status(line))
        {
            return self.crash.take_ordinary();
        }
        let header = Header::parse(line);
        let here = || place(&self.log.path, number, line, raw);
        self.crash.take(&header, here);
        if let Some(status) = self.status.as_mut()
            && self.may_meet_status
            && may_tell_status(header.body)
        {
            status.take(
                &header.message(),
                header.time(),
                &Place::new(&self.log.path, number, ""),
            );
        }
        self.extent.end.ordinal = self.extent.end.ordinal.saturating_add(1);
        let mut is_milestone = false;
        if self.alone.is_some() {
            let (message, path) = (header.message(), self.log.path.clone());
            let stage = Stage::begun_by(&message);
            if self.follow_runs(&header, &message, stage, || place(&path, number, line, raw)) {
                return;
            }
            is_milestone = stage.is_some();
        }
        let kept = &header.body[..header.body.len().min(fold::LONGEST_LINE)];
        let is_known = || is_milestone || self.watchlist.knows(kept);
        let is_kept = match header.level {
            Level::Warning | Level::Error | Level::Fatal => true,
            // General signatures read whatever someone has picked out.
            Level::Unknown
                if self.log.source.pasted && self.extent.is_excerpt() && kept.contains(&b' ') =>
            {
                true
            }
            _ if self.in_detail => is_known() || ABOUT_HOSTS.knows(kept),
            Level::Unknown => is_known() || (self.log.source.pod.is_some() && may_be_error(kept)),
            Level::Info => false,
        };
        if is_kept {
            let key = if self.in_detail {
                fold::exact_key(header.body)
            } else {
                fold::rough_key(header.body)
            };
            // All masters share one journal file.
            let key = key ^ header.host.map_or(0, fold::exact_key);
            let numbered = Numbered {
                number,
                ordinal: self.extent.end.ordinal,
                time: header.time(),
                text: line,
                raw,
            };
            self.folds.add(key, numbered, is_known);
        }
    }

    fn note_reboot(&mut self, number: u32, line: &[u8], raw: Option<&str>) {
        const MOST: usize = 50;
        static ANNOUNCEMENT: LazyLock<Finder> =
            LazyLock::new(|| Finder::new("initiating reboot: "));
        let Some(at) = ANNOUNCEMENT.find(line) else {
            return;
        };
        let (header, reason) = (
            Header::parse(line),
            model::text::lossy(&line[at + ANNOUNCEMENT.needle().len()..]),
        );
        let reboots = &mut self.log.reboots;
        reboots.drain(..reboots.len().saturating_sub(MOST));
        reboots.push(LogLine {
            message: SourcedText {
                text: model::text::excerpt::head(reason.trim_end_matches('"'), 300).to_owned(),
                place: place(&self.log.path, number, line, raw),
            },
            level: Level::Info,
            time: header.time(),
            host: header
                .host
                .map(|host| model::text::lossy(host).into_owned()),
            count: 1,
            spell: model::Spell::default(),
        });
    }

    /// Follows the installer's runs and operator conditions. Returns true if that used the line up.
    fn follow_runs(
        &mut self,
        header: &Header,
        message: &str,
        stage: Option<Stage>,
        place: impl FnOnce() -> Place,
    ) -> bool {
        let Some((installer, runs)) = self.alone.as_mut() else {
            return false;
        };
        let take_run = || RunRecord {
            folds: self.folds.take_all(),
            operators: std::mem::take(installer),
            end: self.extent.end,
        };
        let turn = runs.follow(header.level, message, stage, take_run);
        self.extent.end.time = header.time().or(self.extent.end.time);
        if header.level < Level::Error && currency::is_stop_signal(message) {
            self.extent.stop_signal = Some(self.extent.end);
        }
        if turn.is_some() {
            self.crash = CrashReader::default();
        }
        turn == Some(Turn::Interrupts) || installer.take(header.level, message, place)
    }

    pub(crate) fn finish(mut self, cluster: &mut Cluster) {
        let mut log = self.log;
        let mut folds = self.folds.take_all();
        let mut passed = Vec::new();
        if let Some((operators, runs)) = self.alone {
            if runs.is_installers && log.source.container.is_none() {
                log.source.container = Some(LogSource::INSTALLER.to_owned());
            }
            let last_run = RunRecord {
                folds,
                operators,
                end: self.extent.end,
            };
            let standing = standing::of(runs.finish(last_run), self.extent, log.source.pasted);
            standing
                .operators
                .into_iter()
                .for_each(|operator| cluster.operators.insert(operator));
            (folds, passed) = (standing.current, standing.passed);
        }
        log.is_capped = (self.in_detail && self.folds.has_dropped)
            || self
                .status
                .as_ref()
                .is_some_and(|status| status.transitions.len() >= StatusReader::MOST);
        log.lines = folds.iter().map(|fold| log_line(&log.path, fold)).collect();
        log.passed = passed
            .iter()
            .map(|fold| log_line(&log.path, fold))
            .collect();
        log.crash = self
            .crash
            .finish(log.source.pasted && self.extent.is_excerpt());
        cluster.transitions.extend(
            self.status
                .into_iter()
                .flat_map(|status| status.transitions),
        );
        if !log.source.pasted {
            cluster.tick(log.last_time.and_then(|time| time.exact()));
        }
        if log.last_line.is_some() {
            cluster.logs.push(log);
        }
    }
}

fn log_line(path: &Arc<str>, fold: &Fold) -> LogLine {
    let header = Header::parse(&fold.line);
    LogLine {
        message: SourcedText {
            text: header.message(),
            place: place(path, fold.number, &fold.line, fold.raw.as_deref()),
        },
        level: header.level,
        time: header.time(),
        host: header
            .host
            .map(|host| String::from_utf8_lossy(host).into_owned()),
        count: fold.count,
        spell: fold.spell,
    }
}

fn place(path: &Arc<str>, number: u32, line: &[u8], raw: Option<&str>) -> Place {
    Place::new(
        path,
        number,
        raw.unwrap_or(&String::from_utf8_lossy(&line[..line.len().min(8000)])),
    )
}

fn may_tell_status(line: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder; 3]> = LazyLock::new(|| {
        [
            "clusteroperator/",
            "Status for operator ",
            "Cluster operator ",
        ]
        .map(Finder::new)
    });
    FINDERS.iter().any(|finder| finder.find(line).is_some())
}

/// Whether a line without a level is worded like an error. Deeply indented lines are frames of a stack trace.
fn may_be_error(line: &[u8]) -> bool {
    let is_frame = line.starts_with(b"\t")
        || (line.starts_with(b"  ") && !line.trim_ascii_start().starts_with(b"* "));
    // Access logs and settings are full of words such as "timeout" and "replicas".
    let mut modes = Mode::all_in(&line[..line.len().min(400)]).map(|(mode, _)| mode);
    !is_frame && modes.any(|mode| !matches!(mode, Mode::Short | Mode::TimedOut))
}
