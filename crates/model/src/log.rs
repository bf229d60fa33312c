//! What is kept of a log: its errors, folded, and how it crashed.

use crate::text::time::Seconds;
use crate::{failure::Mode, text::holds_any};
use std::sync::Arc;

use crate::text::time::{DAY, Time};
use serde::{Deserialize, Serialize};

use super::{Kind, ObjectRef, Place, SourcedText, install::Stage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Info,
    /// The line has no header that says.
    #[default]
    Unknown,
    Warning,
    Error,
    Fatal,
}

/// A log line's time. klog and the journal write no year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stamp {
    /// As if in [`Stamp::LEAP_YEAR`].
    NoYear(Time),
    Exact(Time),
}

impl Stamp {
    pub const LEAP_YEAR: i16 = 2000;

    pub fn exact(self) -> Option<Time> {
        match self {
            Self::Exact(time) => Some(time),
            Self::NoYear(_) => None,
        }
    }

    /// None if only one of the two has a year.
    pub fn since(self, earlier: Self) -> Option<Seconds> {
        match (self, earlier) {
            (Self::Exact(now), Self::Exact(then)) | (Self::NoYear(now), Self::NoYear(then)) => {
                Some(now.since(then))
            }
            _ => None,
        }
    }

    /// In the year that puts it closest before `now`. Collection takes a while, so a day after counts too.
    pub fn resolve(self, now: Option<Time>) -> Option<Time> {
        let Self::NoYear(time) = self else {
            return self.exact();
        };
        let (date, now) = (time.civil(), now?.plus(DAY));
        let in_year =
            |year: i16| Time::from_civil(year, date.month(), date.day(), time.0.rem_euclid(DAY));
        (0..=4)
            .filter_map(|back| in_year(now.civil().year() - back))
            .find(|time| *time <= now)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Run {
    Rotated,
    Previous,
    #[default]
    Current,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LogSource {
    pub namespace: Option<String>,
    pub pod: Option<String>,
    /// A container, a systemd unit or `installer`.
    pub container: Option<String>,
    pub node: Option<String>,
    pub run: Run,
    /// Chosen by a person, not collected with everything else.
    pub pasted: bool,
}

impl LogSource {
    pub const INSTALLER: &str = "installer";

    pub fn is(&self, container: &str) -> bool {
        self.container.as_deref() == Some(container)
    }

    pub fn pod_id(&self) -> Option<ObjectRef> {
        Some(ObjectRef::new(
            Kind::Pod,
            self.namespace.as_deref().unwrap_or_default(),
            self.pod.as_ref()?,
        ))
    }

    /// The installer's own output, or a journal of the bootstrap host.
    pub fn is_installer(&self) -> bool {
        self.pod.is_none()
            && [Self::INSTALLER, "bootkube", "release-image"]
                .iter()
                .any(|name| self.is(name))
    }
}

/// The last of a run of like lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogLine {
    /// Without the header.
    pub message: SourcedText,
    pub level: Level,
    pub time: Option<Stamp>,
    /// The host that a journal line came from.
    pub host: Option<String>,
    pub count: u32,
    pub spell: Spell,
}

/// The last stretch in which a kind of line came without a long pause.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Spell {
    pub began: Option<Stamp>,
    pub count: u32,
}

/// A Go panic, or a fatal exit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Crash {
    pub is_panic: bool,
    pub message: SourcedText,
    /// The first function in the trace that is the component's own, without its import path.
    pub frame: Option<SourcedText>,
    /// That function's file and line, such as `sync.go:330`.
    pub location: Option<String>,
    /// The repository that the function belongs to, such as `machine-config-operator`.
    pub component: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    #[serde(with = "super::own_path")]
    pub path: Arc<str>,
    pub source: LogSource,
    /// In the order of their last occurrence.
    pub lines: Vec<LogLine>,
    /// Errors that stopped before the end of a log that was given alone. They are not among `lines`.
    pub passed: Vec<LogLine>,
    pub crash: Option<Crash>,
    /// The last reboots that the machine config daemon has announced, each with its reason as the message.
    pub reboots: Vec<LogLine>,
    /// The lines that it spans in its file, from its first to its last. A paste may have other things above it.
    pub length: u32,
    pub last_line: Option<SourcedText>,
    pub first_time: Option<Stamp>,
    pub last_time: Option<Stamp>,
    /// Whether it had more lines about hosts, or more transitions, than are kept.
    pub is_capped: bool,
}

impl Log {
    pub fn errors(&self) -> impl DoubleEndedIterator<Item = &LogLine> {
        self.lines
            .iter()
            .filter(|line| line.level >= Level::Warning)
    }

    /// The furthest stage of an install that it tells of.
    pub fn stage(&self) -> Option<(Stage, &LogLine)> {
        let milestones = self
            .lines
            .iter()
            .filter_map(|line| Some((Stage::begun_by(&line.message.text)?, line)));
        milestones.max_by_key(|(stage, _)| *stage)
    }

    /// The error that made its program end: of the last ones, that which says most.
    ///
    /// Java names the cause after "Caused by", and many programs end by saying only that they give up.
    pub fn last_error(&self) -> Option<&SourcedText> {
        const FAREWELLS: &[&str] = &[
            "exiting",
            "shutting down",
            "giving up",
            "--help",
            "aborting",
            "Traceback",
            "no changes made",
            "has failed (exit",
            "run failed",
            "errors found in",
        ];
        const LAST_LINES: u32 = 150;
        let end = self.last_line.as_ref()?.place.line;
        let errors = self
            .lines
            .iter()
            .filter(|line| !matches!(line.level, Level::Info | Level::Warning));
        let last = errors
            .map(|line| &line.message)
            .filter(|error| error.place.line + LAST_LINES > end);
        last.max_by_key(|error| {
            let mode = Mode::of(&error.text).unwrap_or(Mode::Failed);
            let is_near_the_end = error.place.line + 10 > end
                || error.text.contains("Exception")
                || error.text.contains("Error");
            (
                !holds_any(&error.text, FAREWELLS) || mode.is_reason(),
                error.text.starts_with("Caused by"),
                mode.is_reason() && is_near_the_end,
            )
        })
    }

    /// Orders logs the same way however they arrived.
    pub fn order(&self) -> (&LogSource, Option<&Place>) {
        (
            &self.source,
            self.last_line.as_ref().map(|line| &line.place),
        )
    }
}

/// Up to this many lines, someone has picked them out for what they show.
pub const LONGEST_EXCERPT: u32 = 40;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_december_line_in_a_january_gather_is_from_last_year() {
        let line = Stamp::NoYear(Time::from_civil(Stamp::LEAP_YEAR, 12, 31, 60).unwrap());
        assert_eq!(
            line.resolve(Time::parse("2025-01-01T08:00:00Z")),
            Time::parse("2024-12-31T00:01:00Z")
        );
        assert_eq!(line.resolve(None), None);
    }
}
