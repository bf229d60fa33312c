//! What a person has added to a report while working its case.

mod belonging;
pub mod book;
mod marks;

use model::text::{
    excerpt::{clip, is_unprintable},
    redact::redact,
    route::Route,
    time::Time,
};
use serde::{Deserialize, Serialize};

use crate::{Finding, Report, markup::Markup, wording::short_path};

pub const MOST_PINS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Notes {
    /// The cause in their own words.
    pub own_cause: String,
    pub judgements: Vec<Judgement>,
    pub pins: Vec<Pin>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Judgement {
    /// Of the finding. Unlike its id, this outlasts more input.
    pub fingerprint: String,
    pub state: Judged,
    /// Of the finding. A cause that is ruled out leaves the report, and is then known only by this.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// When it was made. Of two on one finding, the later counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Judged {
    #[default]
    Confirmed,
    NotTheCause,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Pin {
    pub kind: PinKind,
    /// The line, the object's name, the range in words or the finding's title.
    pub text: String,
    /// Where it is on the page, as the fragment of an address.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub place: Route,
    pub time: Option<Time>,
    /// The end of a range.
    pub until: Option<Time>,
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PinKind {
    #[default]
    Line,
    Object,
    Range,
    Finding,
}

impl Judged {
    pub fn words(self) -> &'static str {
        match self {
            Self::Confirmed => "Confirmed",
            Self::NotTheCause => "Not the cause",
        }
    }
}

impl Pin {
    /// `path:line` for a pinned line, and the name of its kind for any other pin.
    pub fn source(&self) -> String {
        match self.kind {
            PinKind::Line => format!(
                "{}:{}",
                short_path(self.place.get("path")),
                self.place.get("line")
            ),
            PinKind::Object => "Object".to_owned(),
            PinKind::Range => "Range".to_owned(),
            PinKind::Finding => "Finding".to_owned(),
        }
    }
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn judged(&self, fingerprint: &str) -> Option<Judged> {
        self.judgements
            .iter()
            .find(|one| one.fingerprint == fingerprint)
            .map(|one| one.state)
    }

    pub fn ruled_out(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements
            .iter()
            .filter(|one| one.state == Judged::NotTheCause)
    }

    /// Adds the notes of `other`. Where both have written on one thing, both texts stay, and the later judgement.
    pub fn merge(&mut self, other: &Self) {
        let join = |own: &mut String, its: &str| {
            if its.contains(own.as_str()) {
                its.clone_into(own);
            } else if !own.contains(its) {
                *own = format!("{own}\n{its}");
            }
        };
        join(&mut self.own_cause, &other.own_cause);
        for its in &other.judgements {
            match self
                .judgements
                .iter_mut()
                .find(|own| own.fingerprint == its.fingerprint)
            {
                Some(own) if own.at < its.at => own.clone_from(its),
                Some(_) => {}
                None => self.judgements.push(its.clone()),
            }
        }
        for pin in other.pins.iter().take(MOST_PINS) {
            match self.pins.iter_mut().find(|own| own.place == pin.place) {
                Some(own) => join(&mut own.note, &pin.note),
                None => self.pins.push(pin.clone()),
            }
        }
    }

    /// A copy without credentials, which people paste into notes too.
    fn redacted(&self) -> Self {
        let safe = |text: &str| redact(text).replace(|c| is_unprintable(c) && c != '\n', " ");
        let pin = |pin: &Pin| Pin {
            text: clip(&pin.text, 1000),
            note: safe(&pin.note),
            ..pin.clone()
        };
        Self {
            own_cause: safe(&self.own_cause),
            judgements: self.judgements.clone(),
            pins: self.pins.iter().map(pin).collect(),
        }
    }
}

impl Report {
    /// A copy for sharing that has these notes, redacted, in place of its own.
    pub fn with_notes(&self, notes: &Notes) -> Self {
        Self {
            notes: notes.redacted(),
            ..self.clone()
        }
    }

    /// Each of these judgements with the title of its finding, if that is known.
    pub fn judgements<'a>(
        &'a self,
        notes: &'a Notes,
    ) -> impl Iterator<Item = (&'a Judgement, &'a str)> {
        notes.judgements.iter().filter_map(|one| {
            let finding = self
                .findings
                .iter()
                .find(|finding| finding.fingerprint == one.fingerprint);
            let title = finding.map_or(&one.title, |finding| &finding.title);
            (!title.is_empty()).then_some((one, title.as_str()))
        })
    }

    pub fn judged(&self, finding: &Finding) -> Option<Judged> {
        self.notes.judged(&finding.fingerprint)
    }
}

/// Writes the section of notes, or nothing if there are none.
pub(super) fn write(report: &Report, out: &mut dyn Markup) {
    let Notes {
        own_cause, pins, ..
    } = &report.notes;
    if report.notes.is_empty() {
        return;
    }
    out.heading(3, "Notes on the case");
    if !own_cause.is_empty() {
        out.paragraph(&format!(
            "The cause, as its investigator sees it: {own_cause}"
        ));
    }
    for (judgement, title) in report.judgements(&report.notes) {
        out.paragraph(&format!("{}: {title}", judgement.state.words()));
    }
    for pin in pins {
        out.quote(&pin.source(), &pin.text);
        if !pin.note.is_empty() {
            out.paragraph(&pin.note);
        }
    }
}
