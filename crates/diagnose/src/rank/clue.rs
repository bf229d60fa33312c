//! A text that may say why something fails, for the signatures to read.

use crate::signatures::{Mark, Peer, Rank, Signature, Source};
use model::{Condition, Event, Log, LogLine, SourcedText};
use regex::regex;

#[derive(Clone, Debug)]
pub struct Clue {
    pub message: SourcedText,
    pub source: Option<Source>,
    pub container: Option<String>,
    /// A status counts as repeated without end.
    pub count: u32,
    /// From a log near the failing thing, which also holds errors that do not matter.
    pub is_indirect: bool,
    pub weight: Weight,
}

/// How much it takes for a signature to make a cause of a clue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// Not worded or logged as an error. A signature must know this very message.
    Faint,
    /// An error such as healthy components log too. A general signature must find a reason in it.
    Slight,
    Full,
}

impl Clue {
    pub fn status(message: SourcedText, source: Source) -> Self {
        Self {
            message,
            source: Some(source),
            container: None,
            count: u32::MAX,
            is_indirect: false,
            weight: Weight::Full,
        }
    }

    /// One clue for each sub-condition: a merged message is several unrelated sentences.
    pub fn condition(condition: &Condition, source: Source) -> Vec<Self> {
        Self::parts(condition.sourced_text(), source)
    }

    /// The same for a condition's reason and message.
    pub fn parts(SourcedText { text, place }: SourcedText, source: Source) -> Vec<Self> {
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

    pub fn event(event: &Event, source: Option<Source>) -> Self {
        let message = SourcedText {
            text: format!("{}: {}", event.reason, event.message.text),
            place: event.message.place.clone(),
        };
        Self {
            message,
            source,
            container: None,
            count: event.count,
            is_indirect: false,
            weight: Weight::Full,
        }
    }

    pub fn line(log: &Log, line: &LogLine, source: Option<Source>) -> Self {
        Self {
            message: line.message.clone(),
            source,
            container: log.source.container.clone(),
            count: line.count,
            is_indirect: false,
            weight: Weight::Full,
        }
    }

    /// Whether it is a field of an object, rather than an event or a log line.
    pub(crate) fn is_of_an_object(&self) -> bool {
        self.source.is_some() && self.count == u32::MAX
    }

    /// Whether `signature`, which knows its text, may name a cause on its strength.
    pub(crate) fn suffices_for(&self, signature: &Signature) -> bool {
        match signature.rank() {
            _ if signature.has(Mark::AdvisesOnPanic) => false,
            Rank::Strong => true,
            _ if self.is_indirect => !signature.entry.weak,
            Rank::Weak | Rank::CatchAll => true,
            Rank::GeneralReason => self.weight != Weight::Faint,
            // Where an object says that it cannot reach some part of the cluster, that part is the place to look.
            Rank::GeneralEffect if self.source.is_some() && signature.has(Mark::CallsPeer) => {
                self.weight == Weight::Full
                    && Peer::of(&self.message.text)
                        .is_some_and(|peer| !peer.is_inside_the_cluster())
            }
            // An operator's word that an object is missing is checked against the objects instead.
            Rank::GeneralEffect => {
                self.weight == Weight::Full && self.source != Some(Source::Operator)
            }
        }
    }

    pub(crate) fn indirect(self) -> Self {
        Self {
            is_indirect: true,
            ..self
        }
    }
}
