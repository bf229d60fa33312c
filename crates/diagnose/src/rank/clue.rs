//! A text that may say why something fails, with what is known of who wrote it and when.

use model::{Condition, Event, Log, LogLine, ObjectRef, SourcedText, Stamp, When};
use regex::regex;

use crate::signatures::Source;

#[derive(Clone, Debug)]
pub(crate) struct Clue {
    pub message: SourcedText,
    pub source: Option<Source>,
    pub seen: Seen,
    /// The pod whose log or event it is.
    pub pod: Option<ObjectRef>,
    pub container: Option<String>,
    pub bearing: Bearing,
}

/// When, and how often.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Seen {
    /// An object says it, and goes on saying it.
    Status,
    Events {
        last: When,
        count: u32,
    },
    Log {
        last: Option<Stamp>,
        count: u32,
    },
}

/// How closely a clue bears on the failure, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    /// The failing thing's own error.
    Direct,
    /// Its own error, but one that healthy components log too.
    Routine,
    /// Its own words, which are not those of an error.
    Faint,
    /// From a log near it, which also holds errors that do not matter.
    Nearby,
}

impl Clue {
    pub(crate) fn status(message: SourcedText, source: Source) -> Self {
        Self {
            message,
            source: Some(source),
            seen: Seen::Status,
            pod: None,
            container: None,
            bearing: Bearing::Direct,
        }
    }

    /// One clue for each sub-condition: a merged message is several unrelated sentences.
    pub(crate) fn condition(condition: &Condition, source: Source) -> Vec<Self> {
        Self::parts(condition.sourced_text(), source)
    }

    /// The same for a condition's reason and message.
    pub(crate) fn parts(SourcedText { text, place }: SourcedText, source: Source) -> Vec<Self> {
        let starts = regex!(r"\n[A-Za-z_]*(Degraded|Available|Progressing|Upgradeable): ")
            .find_iter(&text)
            .map(|found| found.start() + 1);
        let bounds: Vec<usize> = std::iter::once(0)
            .chain(starts.take(50))
            .chain([text.len()])
            .collect();
        bounds
            .windows(2)
            .map(|pair| {
                Self::status(
                    SourcedText {
                        text: text[pair[0]..pair[1]].trim().to_owned(),
                        place: place.clone(),
                    },
                    source,
                )
            })
            .collect()
    }

    pub(crate) fn event(event: &Event, source: Option<Source>) -> Self {
        Self {
            message: SourcedText {
                text: format!("{}: {}", event.reason, event.message.text),
                place: event.message.place.clone(),
            },
            source,
            seen: Seen::Events {
                last: event.last,
                count: event.count,
            },
            pod: (event.kind == "Pod").then(|| event.about()),
            container: None,
            bearing: Bearing::Direct,
        }
    }

    pub(crate) fn line(log: &Log, line: &LogLine, source: Option<Source>) -> Self {
        Self {
            message: line.message.clone(),
            source,
            seen: Seen::Log {
                last: line.time,
                count: line.count,
            },
            pod: log.source.pod_id(),
            container: log.source.container.clone(),
            bearing: Bearing::Direct,
        }
    }

    pub(crate) fn nearby(self) -> Self {
        Self {
            bearing: Bearing::Nearby,
            ..self
        }
    }

    pub(crate) fn is_nearby(&self) -> bool {
        self.bearing == Bearing::Nearby
    }

    /// Whether it is a field of an object, rather than an event or a log line.
    pub(crate) fn is_of_an_object(&self) -> bool {
        self.source.is_some() && matches!(self.seen, Seen::Status)
    }

    /// Whether it has come this often. A status counts as repeated without end.
    pub(crate) fn repeats(clues: &[&Self], least: u32) -> bool {
        let mut sum = 0u32;
        clues.iter().any(|clue| match clue.seen {
            Seen::Status => true,
            Seen::Events { count, .. } | Seen::Log { count, .. } => {
                sum = sum.saturating_add(count);
                sum >= least
            }
        })
    }
}
