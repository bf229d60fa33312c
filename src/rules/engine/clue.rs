//! A text that may say why something fails, for the signatures to read.

use crate::{
    model::{Condition, Event, Log, LogLine, SourcedText},
    signatures::Source,
    text::regex,
};

#[derive(Clone, Debug)]
pub(crate) struct Clue {
    pub said: SourcedText,
    pub source: Option<Source>,
    pub container: Option<String>,
    /// A status counts as repeated without end.
    pub count: u32,
    /// From a log near the failing thing, which also holds errors that do not matter.
    pub is_indirect: bool,
}

impl Clue {
    pub(crate) fn status(said: SourcedText, source: Source) -> Self {
        Self { said, source: Some(source), container: None, count: u32::MAX, is_indirect: false }
    }

    /// One clue for each sub-condition: a merged message is several unrelated sentences.
    pub(crate) fn condition(condition: &Condition, source: Source) -> Vec<Self> {
        let SourcedText { text, place } = condition.said();
        let starts = regex!(r"\n[A-Za-z_]*(Degraded|Available|Progressing|Upgradeable): ")
            .find_iter(&text)
            .map(|found| found.start() + 1);
        let bounds: Vec<usize> = std::iter::once(0).chain(starts.take(50)).chain([text.len()]).collect();
        bounds
            .windows(2)
            .map(|pair| {
                Self::status(
                    SourcedText { text: text[pair[0]..pair[1]].trim().to_owned(), place: place.clone() },
                    source,
                )
            })
            .collect()
    }

    pub(crate) fn event(event: &Event, source: Option<Source>) -> Self {
        let said = SourcedText {
            text: format!("{}: {}", event.reason, event.message.text),
            place: event.message.place.clone(),
        };
        Self { said, source, container: None, count: event.count, is_indirect: false }
    }

    pub(crate) fn line(log: &Log, line: &LogLine, source: Option<Source>) -> Self {
        Self {
            said: line.said.clone(),
            source,
            container: log.source.container.clone(),
            count: line.count,
            is_indirect: false,
        }
    }

    pub(crate) fn indirect(self) -> Self {
        Self { is_indirect: true, ..self }
    }
}
