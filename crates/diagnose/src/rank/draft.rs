//! A finding before it is linked.

use std::collections::BTreeSet;

use crate::rules::Rule;
use model::{
    Kind, ObjectRef, Place, SourcedText,
    text::{go_error, time::Seconds},
};
use report::{Area, Certainty, Evidence, Finding, Obstacle, Severity, fingerprint::KeyPart};

use super::{
    clue::Clue,
    dependency::{Basis, CauseLink, Dependency, Layer, Target},
};

const MOST_EVIDENCE: usize = 6;
const MOST_REMARKS: usize = 4;

/// When a draft becomes an alarm.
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    /// Its id, subjects and causes are filled in last.
    pub finding: Finding,
    pub subjects: Vec<ObjectRef>,
    pub key: Vec<KeyPart>,
    pub alarm_policy: AlarmPolicy,
    /// Worth a word only if nothing else is an alarm.
    pub is_last_resort: bool,
    pub age: Option<Seconds>,
    pub affects: BTreeSet<Target>,
    pub dependencies: Vec<Dependency>,
    pub clues: Vec<Clue>,
    /// A symptom that ends at an error of its own. If nothing explains it, that error is the suspect.
    pub quotes_an_error: bool,
    /// Advice on a symptom usually only asks why, which its cause answers.
    pub advice_outlasts_cause: bool,
    /// The title and summary to use if it turns out to be too young for an alarm.
    pub note: Option<(String, String)>,
    /// How the reason for a link starts, where its subjects do not say enough.
    pub effect: Option<String>,
    pub links: Vec<CauseLink>,
    pub areas: BTreeSet<Area>,
    pub is_of_signature: bool,
    /// The alerts and signatures that tell of this same cause. One with its rule's name does so too.
    pub also_called: &'static [&'static str],
    /// Sentences from other sources, for which the summary makes room.
    pub remarks: Vec<String>,
    /// If it is only supporting and supports nothing, it becomes a note rather than being dropped.
    pub is_worth_a_note: bool,
    /// It stays an alarm even where all that it follows from is young.
    pub is_never_excused: bool,
    pub obstacle: Option<Obstacle>,
    /// An alarm below another, and otherwise not worth a word.
    pub is_only_a_victim: bool,
}

impl Draft {
    /// An error whose cause is established, until told otherwise.
    pub(crate) fn new(rule: &Rule, title: impl Into<String>, summary: impl Into<String>) -> Self {
        let finding = Finding {
            rule: rule.name.to_owned(),
            title: title.into(),
            summary: summary.into(),
            ..Finding::default()
        };
        Self {
            finding,
            ..Self::default()
        }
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
        Self {
            quotes_an_error,
            ..self
        }
    }

    pub(crate) fn warning_if(mut self, is_mild: bool) -> Self {
        self.finding.severity = if is_mild {
            Severity::Warning
        } else {
            Severity::Error
        };
        self
    }

    pub(crate) fn alarm_policy(self, alarm_policy: AlarmPolicy) -> Self {
        Self {
            alarm_policy,
            ..self
        }
    }

    pub(crate) fn or_noted(self, title: String, summary: String) -> Self {
        Self {
            note: Some((title, summary)),
            ..self
        }
    }

    pub(crate) fn supporting_if(self, is_supporting: bool) -> Self {
        if is_supporting {
            self.alarm_policy(AlarmPolicy::Supporting)
        } else {
            self
        }
    }

    /// An alarm if it is going on. Otherwise it may still explain another, and is a note if it does not.
    pub(crate) fn alarm_if(self, is_going_on: bool) -> Self {
        Self {
            is_worth_a_note: true,
            ..self.supporting_if(!is_going_on)
        }
    }

    pub(crate) fn never_excused_if(self, is_never_excused: bool) -> Self {
        Self {
            is_never_excused,
            ..self
        }
    }

    pub(crate) fn in_area(mut self, area: Area) -> Self {
        self.areas.insert(area);
        self
    }

    /// A note on the checklist for the next update.
    pub(crate) fn obstacle(self, obstacle: Obstacle) -> Self {
        Self {
            obstacle: Some(obstacle),
            ..self.alarm_policy(AlarmPolicy::Note)
        }
    }

    pub(crate) fn is_of_an_application(&self) -> bool {
        self.areas.contains(&Area::Workloads)
    }

    pub(crate) fn also_called(self, also_called: &'static [&'static str]) -> Self {
        Self {
            also_called,
            ..self
        }
    }

    /// Adds what another source says of it, with room for the line that shows it.
    pub(crate) fn remark(&mut self, area: Area, sentence: String, place: &Place, focus: &str) {
        self.areas.insert(area);
        if !self.remarks.contains(&sentence) && self.remarks.len() < MOST_REMARKS {
            self.remarks.push(sentence);
            let evidence = &mut self.finding.evidence;
            if let Some(new) = Evidence::of(place, focus).filter(|new| !evidence.contains(new)) {
                evidence.truncate(MOST_EVIDENCE - 1);
                evidence.push(new);
            }
        }
    }

    /// An age that the input does not give is no reason for silence.
    pub(crate) fn aged(mut self, age: Option<Seconds>, grace: Seconds) -> Self {
        if self.alarm_policy == AlarmPolicy::Alarm && age.is_some_and(|age| age < grace) {
            self.alarm_policy = AlarmPolicy::Young;
        }
        Self { age, ..self }
    }

    pub(crate) fn about(mut self, subjects: impl IntoIterator<Item = ObjectRef>) -> Self {
        self.subjects.extend(subjects);
        self
    }

    /// For kinds whose names are unique in the cluster.
    pub(crate) fn about_named(
        self,
        kind: Kind,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        self.about(
            names
                .into_iter()
                .map(|name| ObjectRef::named(kind, name.as_ref())),
        )
    }

    /// Adds names of workloads, operators or functions to its fingerprint.
    pub(crate) fn keyed(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.key.extend(
            names
                .into_iter()
                .map(|name| KeyPart::Name(name.as_ref().to_owned())),
        );
        self
    }

    /// Adds an error to its fingerprint.
    pub(crate) fn keyed_by_error<'a>(mut self, error: impl Into<Option<&'a str>>) -> Self {
        self.key
            .extend(error.into().map(|error| KeyPart::Message(error.to_owned())));
        self
    }

    /// Words that go before "because", such as `These pods cannot be scheduled`.
    pub(crate) fn effect(self, effect: impl Into<String>) -> Self {
        Self {
            effect: Some(effect.into()),
            ..self
        }
    }

    pub(crate) fn only_as_victim(self) -> Self {
        Self {
            is_only_a_victim: true,
            ..self.alarm_policy(AlarmPolicy::Supporting)
        }
    }

    pub(crate) fn last_resort(self) -> Self {
        Self {
            is_last_resort: true,
            ..self
        }
    }

    pub(crate) fn with_lasting_advice(self) -> Self {
        Self {
            advice_outlasts_cause: true,
            ..self
        }
    }

    pub(crate) fn quote(mut self, place: &Place, focus: &str) -> Self {
        let evidence = &mut self.finding.evidence;
        if evidence.len() < MOST_EVIDENCE {
            let is_new = |new: &Evidence| {
                evidence
                    .iter()
                    .all(|old| (&old.path, old.line) != (&new.path, new.line))
            };
            let new = Evidence::of(place, focus).filter(is_new);
            evidence.extend(new);
        }
        self
    }

    /// Quotes the lines where each message comes to its point.
    pub(crate) fn quotes<'a>(self, all: impl IntoIterator<Item = &'a SourcedText>) -> Self {
        all.into_iter()
            .take(MOST_EVIDENCE)
            .fold(self, |draft, said| {
                draft.quote(&said.place, &go_error::innermost(&said.text, 120))
            })
    }

    pub(crate) fn places<'a>(self, places: impl IntoIterator<Item = &'a Place>) -> Self {
        places
            .into_iter()
            .take(3)
            .fold(self, |draft, place| draft.quote(place, ""))
    }

    pub(crate) fn step(mut self, step: impl Into<Option<String>>) -> Self {
        self.finding.next_steps.extend(step.into());
        self
    }

    pub(crate) fn caution(mut self, caution: impl Into<Option<&'static str>>) -> Self {
        self.finding
            .cautions
            .extend(caution.into().map(str::to_owned));
        self
    }

    /// Adds a sentence to the summary.
    pub(crate) fn and(mut self, sentence: impl Into<Option<String>>) -> Self {
        if let Some(sentence) = sentence.into() {
            self.finding.summary = format!("{} {sentence}", self.finding.summary);
        }
        self
    }

    pub(crate) fn affects(mut self, targets: impl IntoIterator<Item = Target>) -> Self {
        self.affects.extend(targets);
        self
    }

    pub(crate) fn affects_if(
        self,
        condition: bool,
        targets: impl IntoIterator<Item = Target>,
    ) -> Self {
        if condition {
            self.affects(targets)
        } else {
            self
        }
    }

    pub(crate) fn depends_on_if(
        self,
        condition: bool,
        basis: Basis,
        targets: impl IntoIterator<Item = Target>,
    ) -> Self {
        if condition {
            self.depends_on(basis, targets)
        } else {
            self
        }
    }

    pub(crate) fn depends_on(
        self,
        basis: Basis,
        targets: impl IntoIterator<Item = Target>,
    ) -> Self {
        self.dependencies([Dependency {
            on: targets.into_iter().collect(),
            basis,
        }])
    }

    pub(crate) fn usually_depends_on(self, targets: impl IntoIterator<Item = Target>) -> Self {
        self.depends_on(Basis::Usual(Layer::Direct), targets)
    }

    pub(crate) fn dependencies(
        mut self,
        dependencies: impl IntoIterator<Item = Dependency>,
    ) -> Self {
        self.dependencies.extend(
            dependencies
                .into_iter()
                .filter(|dependency| !dependency.on.is_empty()),
        );
        self
    }

    pub(crate) fn clues(mut self, clues: impl IntoIterator<Item = Clue>) -> Self {
        self.clues.extend(clues.into_iter().take(400));
        self
    }

    /// Whatever fails, a webhook that its own error names stands above it.
    pub(crate) fn depend_on_named_webhook(&mut self) {
        let webhook = self
            .clues
            .iter()
            .filter(|clue| !clue.is_indirect)
            .find_map(|clue| Target::webhook_in(&clue.message.text));
        self.dependencies.extend(webhook.map(|webhook| Dependency {
            on: vec![webhook],
            basis: Basis::Named,
        }));
    }

    /// The indices of the drafts that it follows from.
    pub(crate) fn causes(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|link| link.cause)
    }

    pub(crate) fn is_young(&self) -> bool {
        self.alarm_policy == AlarmPolicy::Young
    }

    pub(crate) fn names_a_cause(&self) -> bool {
        self.finding.certainty != Certainty::Symptom
    }
}
