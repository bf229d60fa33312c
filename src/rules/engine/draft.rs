//! A finding before it is linked.

use std::collections::BTreeSet;

use super::finding::{Evidence, Finding, Severity};
use crate::{
    model::{Condition, Event, Log, LogLine, Place, SourcedText},
    rules::Rule,
    signatures::{Certainty, Part, Source},
    text::{go_error, regex, time::Seconds},
};

const MOST_EVIDENCE: usize = 6;

/// What one finding can break and another can depend on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Machine(String),
    Node(String),
    Pool(String),
    /// The pods of a namespace.
    Namespace(String),
    Operator(String),
    /// One container of the Machine API's pod, which does several jobs.
    Controller(String),
    /// A ConfigMap or Secret, by name.
    Object(String),
    /// What an operator claims is missing, if it is there and if it is not.
    StaleClaim(String),
    TrueClaim(String),
    /// Some Node that is not a master.
    AnyNode,
    /// Not one Node takes ordinary pods.
    NoWorkers,
    Part(Part),
    /// A part, broken by a named cause that reaches all of it, rather than by one failing object.
    WholePart(Part),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AlarmPolicy {
    #[default]
    Alarm,
    /// Within its grace time: a note, unless a real cause explains it.
    Young,
    /// Seen on healthy clusters too. Kept only as a link in the chain of an alarm.
    Supporting,
    Note,
}

/// Things of which any one would explain a draft.
#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub things: Vec<Target>,
    /// A usual dependency, rather than something that the objects share.
    pub is_usual: bool,
}

/// A text that may say why, for the signatures to read.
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub finding: Finding,
    pub alarm_policy: AlarmPolicy,
    pub age: Option<Seconds>,
    pub affects: BTreeSet<Target>,
    /// Tried in order. The first that some other draft affects gives the causes.
    pub needs: Vec<Need>,
    pub clues: Vec<Clue>,
    /// A symptom that ends at an error of its own. If nothing explains it, that error is the suspect.
    pub quotes_an_error: bool,
    /// The title and summary to use if it turns out to be too young for an alarm.
    pub note: Option<(String, String)>,
    /// Indices of other drafts.
    pub causes: Vec<usize>,
}

impl Draft {
    /// An error whose cause is established, until told otherwise.
    pub(crate) fn new(rule: &Rule, title: impl Into<String>, summary: impl Into<String>) -> Self {
        let finding =
            Finding { rule: rule.name.to_owned(), title: title.into(), summary: summary.into(), ..Finding::default() };
        Self { finding, ..Self::default() }
    }

    pub(crate) fn certainty(mut self, certainty: Certainty) -> Self {
        self.finding.certainty = certainty;
        self
    }

    /// It says what is wrong and not why, so its clues go to the signatures.
    pub(crate) fn symptom(self) -> Self {
        self.certainty(Certainty::Symptom)
    }

    pub(crate) fn suspect_if(self, quotes_an_error: bool) -> Self {
        Self { quotes_an_error, ..self }
    }

    pub(crate) fn warning_if(mut self, is_mild: bool) -> Self {
        self.finding.severity = if is_mild { Severity::Warning } else { Severity::Error };
        self
    }

    pub(crate) fn alarm_policy(self, alarm_policy: AlarmPolicy) -> Self {
        Self { alarm_policy, ..self }
    }

    pub(crate) fn or_noted(self, title: String, summary: String) -> Self {
        Self { note: Some((title, summary)), ..self }
    }

    pub(crate) fn supporting_if(self, is_supporting: bool) -> Self {
        if is_supporting { self.alarm_policy(AlarmPolicy::Supporting) } else { self }
    }

    /// An age that the input does not give is no reason for silence.
    pub(crate) fn aged(mut self, age: Option<Seconds>, grace: Seconds) -> Self {
        if self.alarm_policy == AlarmPolicy::Alarm && age.is_some_and(|age| age < grace) {
            self.alarm_policy = AlarmPolicy::Young;
        }
        Self { age, ..self }
    }

    pub(crate) fn subjects(mut self, kind: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.finding
            .subjects
            .extend(names.into_iter().map(|name| format!("{kind}/{}", name.as_ref().trim_start_matches('/'))));
        self
    }

    pub(crate) fn quote(mut self, place: &Place, focus: &str) -> Self {
        let evidence = &mut self.finding.evidence;
        if evidence.len() < MOST_EVIDENCE {
            let is_new = |new: &Evidence| evidence.iter().all(|old| (&old.path, old.line) != (&new.path, new.line));
            let new = Evidence::of(place, focus).filter(is_new);
            evidence.extend(new);
        }
        self
    }

    /// Quotes the lines where each message comes to its point.
    pub(crate) fn quotes<'a>(self, all: impl IntoIterator<Item = &'a SourcedText>) -> Self {
        all.into_iter()
            .take(MOST_EVIDENCE)
            .fold(self, |draft, said| draft.quote(&said.place, &go_error::innermost(&said.text, 120)))
    }

    pub(crate) fn places<'a>(self, places: impl IntoIterator<Item = &'a Place>) -> Self {
        places.into_iter().take(3).fold(self, |draft, place| draft.quote(place, ""))
    }

    pub(crate) fn step(mut self, step: impl Into<Option<String>>) -> Self {
        self.finding.next_steps.extend(step.into());
        self
    }

    pub(crate) fn caution(mut self, caution: impl Into<Option<&'static str>>) -> Self {
        self.finding.cautions.extend(caution.into().map(str::to_owned));
        self
    }

    /// Adds a sentence to the summary.
    pub(crate) fn and(mut self, sentence: impl Into<Option<String>>) -> Self {
        if let Some(sentence) = sentence.into() {
            self.finding.summary = format!("{} {sentence}", self.finding.summary);
        }
        self
    }

    pub(crate) fn affects(mut self, things: impl IntoIterator<Item = Target>) -> Self {
        self.affects.extend(things);
        self
    }

    pub(crate) fn needs(self, things: impl IntoIterator<Item = Target>) -> Self {
        self.needs_in_turn([Need { things: things.into_iter().collect(), is_usual: false }])
    }

    pub(crate) fn usually_needs(self, things: impl IntoIterator<Item = Target>) -> Self {
        self.needs_in_turn([Need { things: things.into_iter().collect(), is_usual: true }])
    }

    pub(crate) fn needs_in_turn(mut self, needs: impl IntoIterator<Item = Need>) -> Self {
        self.needs.extend(needs);
        self
    }

    pub(crate) fn clues(mut self, clues: impl IntoIterator<Item = Clue>) -> Self {
        self.clues.extend(clues.into_iter().take(400));
        self
    }

    pub(crate) fn names_a_cause(&self) -> bool {
        self.finding.certainty != Certainty::Symptom
    }
}
