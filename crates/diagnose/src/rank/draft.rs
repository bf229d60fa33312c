//! A finding before it is linked.

use super::policy::Depth;
use std::collections::BTreeSet;

use crate::rules::Rule;
use model::{
    Kind, ObjectRef, Place, SourcedText,
    text::{go_error, time::Seconds},
};
use report::{Area, Certainty, Evidence, Finding, Obstacle, Severity, fingerprint::KeyPart};

use super::{
    clue::Clue,
    dependency::{Basis, CauseLink, Dependency, Target},
};

const MOST_EVIDENCE: usize = 6;
const MOST_REMARKS: usize = 4;

/// How much an observation means by itself. `policy` decides from this whether it is an alarm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Significance {
    /// A fault that nothing excuses, not even a rollout above it.
    Critical,
    /// Healthy clusters do not show this for longer than its grace time.
    #[default]
    Fault,
    /// A fault only if nothing else is one.
    Hint,
    /// It is slight, or has ended. It may still explain a fault, and is otherwise a note.
    Mild,
    /// Healthy clusters show this too. It counts only in the chain of a fault.
    Common,
    /// No fault, and no cause of one.
    Note,
    /// A note that would only distract beside an alarm.
    Aside,
}

/// What gave a draft its words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Rule,
    /// `group` tells it from other findings of that signature.
    Signature { group: Option<String>, depth: Depth },
}

/// A cause that was weighed for a draft, and lost or could not be told from it.
#[derive(Clone, Debug)]
pub(crate) struct Rival {
    pub draft: Draft,
    pub why_not: String,
}

/// An observation, and the hypothesis of its cause if it has one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    /// Its id, subjects and causes are filled in last.
    pub finding: Finding,
    pub origin: Origin,
    pub subjects: Vec<ObjectRef>,
    /// What tells its fingerprint from those of its rule's other findings.
    pub key: Vec<KeyPart>,
    pub significance: Significance,
    /// How long before the gather it began.
    pub age: Option<Seconds>,
    /// For how long waiting may cure it.
    pub grace: Seconds,
    /// The texts that may say why.
    pub clues: Vec<Clue>,
    pub rivals: Vec<Rival>,

    pub affects: BTreeSet<Target>,
    pub dependencies: Vec<Dependency>,
    pub links: Vec<CauseLink>,
    /// The alerts and signatures that tell of this same cause. One with its rule's name does so too.
    pub also_called: &'static [&'static str],

    /// A title and a summary that say only what is wrong. They stand if it is too young, or its cause is ruled out.
    pub observed: Option<(String, String)>,
    /// How the reason for a link starts, where its subjects do not say enough.
    pub effect: Option<String>,
    /// Sentences from other sources, for which the summary makes room.
    pub remarks: Vec<String>,
    pub areas: BTreeSet<Area>,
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

    pub(crate) fn warning(self) -> Self {
        self.warning_if(true)
    }

    pub(crate) fn warning_if(mut self, is_mild: bool) -> Self {
        self.finding.severity = if is_mild {
            Severity::Warning
        } else {
            Severity::Error
        };
        self
    }

    pub(crate) fn significance(self, significance: Significance) -> Self {
        Self {
            significance,
            ..self
        }
    }

    pub(crate) fn common_if(self, is_common: bool) -> Self {
        if is_common {
            self.significance(Significance::Common)
        } else {
            self
        }
    }

    pub(crate) fn mild_unless(self, is_going_on: bool) -> Self {
        if is_going_on {
            self
        } else {
            self.significance(Significance::Mild)
        }
    }

    /// When it was last seen, if it is over.
    pub(crate) fn until(mut self, end: Option<model::text::time::Time>) -> Self {
        self.finding.until = end;
        self
    }

    pub(crate) fn observed_as(self, title: String, summary: String) -> Self {
        Self {
            observed: Some((title, summary)),
            ..self
        }
    }

    /// A note on the checklist for the next update.
    pub(crate) fn obstacle(mut self, obstacle: Obstacle) -> Self {
        self.finding.obstacle = Some(obstacle);
        self.significance(Significance::Note)
    }

    pub(crate) fn aged(self, age: Option<Seconds>, grace: Seconds) -> Self {
        Self { age, grace, ..self }
    }

    /// Advice on a symptom usually only asks why, which its cause answers. This advice is still needed then.
    pub(crate) fn with_lasting_advice(mut self) -> Self {
        self.finding.advice_outlasts_cause = true;
        self
    }

    /// Causes that the input allows equally, each with the command that would tell.
    pub(crate) fn one_of(
        mut self,
        causes: impl IntoIterator<Item = (&'static str, impl AsRef<str>)>,
    ) -> Self {
        for (title, test) in causes {
            let finding = Finding {
                rule: self.finding.rule.clone(),
                title: title.to_owned(),
                next_steps: vec![format!("`{}`", test.as_ref())],
                ..Finding::default()
            };
            let draft = Self {
                finding,
                ..Self::default()
            }
            .keyed([title]);
            self.rivals.push(Rival {
                draft,
                why_not: report::Alternative::OPEN.to_owned(),
            });
        }
        self
    }

    /// Both sides of a comparison. The first row is the header.
    pub(crate) fn table(mut self, rows: Vec<Vec<String>>) -> Self {
        self.finding.table = rows;
        self
    }

    pub(crate) fn in_area(mut self, area: Area) -> Self {
        self.areas.insert(area);
        self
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
        self.depends_on(Basis::DIRECT, targets)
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

    /// The indices of the drafts that it follows from.
    pub(crate) fn causes(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|link| link.cause)
    }

    /// Whether it is a fault that waiting may still cure. An age that the input does not give is no reason for silence.
    pub(crate) fn is_young(&self) -> bool {
        matches!(self.significance, Significance::Fault | Significance::Hint)
            && self.age.is_some_and(|age| age < self.grace)
    }

    /// Whether it is an alarm by itself, unless its causes excuse it.
    pub(crate) fn is_fault(&self) -> bool {
        self.significance <= Significance::Fault && !self.is_young()
    }

    /// Whether it is a fault, or may be a link in the chain of one.
    pub(crate) fn may_matter(&self) -> bool {
        self.significance < Significance::Note && !self.is_young()
    }

    /// Its own error, if it ends at one.
    pub(crate) fn error(&self) -> Option<&str> {
        self.key.iter().rev().find_map(|part| match part {
            KeyPart::Message(error) if !error.is_empty() => Some(error.as_str()),
            _ => None,
        })
    }

    /// Whether its own error says why.
    pub(crate) fn has_a_reason(&self) -> bool {
        self.error()
            .and_then(model::failure::Mode::of)
            .is_some_and(model::failure::Mode::is_reason)
    }

    pub(crate) fn names_a_cause(&self) -> bool {
        self.finding.certainty != Certainty::Symptom
    }
}
