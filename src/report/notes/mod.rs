//! What a person has added to a report while working its case.

pub(crate) mod saved_cases;
#[cfg_attr(not(feature = "web"), allow(dead_code))]
pub(crate) mod write_up;

use serde::{Deserialize, Serialize};

use crate::{
    Analysis,
    report::{outline::Markup, text::short_path},
    rules::Finding,
    text::{
        excerpt::{clip, is_unprintable},
        redact::redact,
        route::Route,
        time::Time,
    },
};

pub(crate) const MOST_PINS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Notes {
    /// The cause in their own words.
    pub own_cause: String,
    pub judgements: Vec<Judgement>,
    pub pins: Vec<Pin>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Judgement {
    /// Of the finding. Unlike its id, this outlasts more input.
    pub fingerprint: String,
    pub state: Judged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Judged {
    #[default]
    Confirmed,
    NotTheCause,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Pin {
    pub kind: PinKind,
    /// The line, the object's name, the range in words or the finding's title.
    pub text: String,
    /// Where it is on the page, as the fragment of an address.
    #[cfg_attr(test, schemars(with = "String"))]
    pub place: Route,
    pub time: Option<Time>,
    /// The end of a range.
    pub until: Option<Time>,
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PinKind {
    #[default]
    Line,
    Object,
    Range,
    Finding,
}

impl Judged {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Confirmed => "Confirmed",
            Self::NotTheCause => "Not the cause",
        }
    }
}

impl Pin {
    /// The file and line of a line, and what anything else is.
    pub(crate) fn source(&self) -> String {
        match self.kind {
            PinKind::Line => format!("{}:{}", short_path(self.place.get("path")), self.place.get("line")),
            PinKind::Object => "Object".to_owned(),
            PinKind::Range => "Range".to_owned(),
            PinKind::Finding => "Finding".to_owned(),
        }
    }
}

impl Notes {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn judged(&self, fingerprint: &str) -> Option<Judged> {
        self.judgements.iter().find(|one| one.fingerprint == fingerprint).map(|one| one.state)
    }

    /// Takes what `other` has beyond these. Where both have written on one thing, both texts stay.
    pub(crate) fn merge(&mut self, other: &Self) {
        let join = |own: &mut String, its: &str| {
            if !own.contains(its) {
                *own = format!("{own}\n{its}").trim().to_owned();
            }
        };
        join(&mut self.own_cause, &other.own_cause);
        let unjudged: Vec<Judgement> =
            other.judgements.iter().filter(|one| self.judged(&one.fingerprint).is_none()).cloned().collect();
        self.judgements.extend(unjudged);
        for pin in other.pins.iter().take(MOST_PINS) {
            match self.pins.iter_mut().find(|own| own.place == pin.place) {
                Some(own) => join(&mut own.note, &pin.note),
                None => self.pins.push(pin.clone()),
            }
        }
    }

    /// People paste credentials into notes too.
    fn redacted(&self) -> Self {
        let safe = |text: &str| redact(text).replace(|c| is_unprintable(c) && c != '\n', " ");
        let pin = |pin: &Pin| Pin { text: clip(&pin.text, 1000), note: safe(&pin.note), ..pin.clone() };
        Self {
            own_cause: safe(&self.own_cause),
            judgements: self.judgements.clone(),
            pins: self.pins.iter().map(pin).collect(),
        }
    }
}

impl Analysis {
    /// As it may be passed on with these notes, in place of any that it came with.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub(crate) fn with_notes(&self, notes: &Notes) -> Self {
        Self { notes: notes.redacted(), ..self.clone() }
    }

    pub(crate) fn judged(&self, finding: &Finding) -> Option<Judged> {
        self.notes.judged(self.fingerprint(finding))
    }
}

/// Nothing if there are no notes.
pub(super) fn write(report: &Analysis, out: &mut dyn Markup) {
    let Notes { own_cause, pins, .. } = &report.notes;
    if report.notes.is_empty() {
        return;
    }
    out.heading(3, "Notes on the case");
    if !own_cause.is_empty() {
        out.paragraph(&format!("The cause, as its investigator sees it: {own_cause}"));
    }
    let judged = report
        .findings
        .iter()
        .filter_map(|finding| Some(format!("{}: {}", report.judged(finding)?.words(), finding.title)));
    judged.for_each(|line| out.paragraph(&line));
    for pin in pins {
        out.quote(&pin.source(), &pin.text);
        if !pin.note.is_empty() {
            out.paragraph(&pin.note);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Engine, Input, Selection,
        report::export::{Format, Options},
        synthetic,
    };

    fn read(files: &[(&str, Vec<u8>)]) -> Analysis {
        let mut engine = Engine::default();
        engine.read(&files.iter().map(|(name, bytes)| Input::from_bytes(name, bytes)).collect::<Vec<_>>(), &|_| {});
        engine.analyse(&Selection::Newest).unwrap()
    }

    fn worked() -> (Vec<u8>, Analysis) {
        let gather = synthetic::example("demo", Time(1_741_600_800)).tar();
        let report = read(&[("gather.tar", gather.clone())]);
        let judgement =
            Judgement { fingerprint: report.fingerprint(&report.findings[0]).to_owned(), state: Judged::Confirmed };
        let note = "seen on demo-master-0 with password=hunter22".to_owned();
        let pin = Pin {
            text: "a line".to_owned(),
            place: Route::file("nodes/demo-master-0/dmesg", 7),
            note,
            ..Pin::default()
        };
        let notes = Notes { own_cause: "No DNS records".to_owned(), judgements: vec![judgement], pins: vec![pin] };
        (gather, report.with_notes(&notes))
    }

    #[test]
    fn notes_are_in_every_form_without_credentials_and_with_stand_ins() {
        let (_, report) = worked();
        for format in [Format::Text, Format::Markdown, Format::Html, Format::Json, Format::Link] {
            let mut text = report.export(&Options { format, is_anonymous: true, ..Options::default() });
            if format.is_link() {
                text = read(&[("link", text.into_bytes())]).export(&Options::default());
            }
            assert!(
                text.contains("No DNS records")
                    && text.contains("password=[redacted]")
                    && text.to_lowercase().contains("confirmed"),
                "{text}"
            );
            assert!(!text.contains("demo-master-0") && !text.contains("hunter22"), "{text}");
        }
    }

    #[test]
    fn a_saved_report_beside_its_gather_brings_the_notes_and_beside_another_it_does_not() {
        let (gather, report) = worked();
        let saved = report.export(&Options { format: Format::Json, ..Options::default() }).into_bytes();
        let both = read(&[("gather.tar", gather), ("saved.json", saved.clone())]);
        assert_eq!((&both.notes, &both.gaps), (&report.notes, &report.gaps));
        let other = synthetic::example("other", Time(1_741_600_800)).tar();
        let apart = read(&[("gather.tar", other), ("saved.json", saved)]);
        assert!(
            apart.notes.is_empty()
                && apart.gaps.iter().any(|gap| gap.text.starts_with("saved.json holds notes on another"))
        );
    }

    #[test]
    fn the_owner_is_told_the_confirmed_cause_and_not_one_that_was_ruled_out() {
        let (_, mut report) = worked();
        let title = report.findings[0].title.clone();
        assert!(write_up::for_the_owner(&report).contains(&title));
        report.notes.judgements[0].state = Judged::NotTheCause;
        let letter = write_up::for_the_owner(&report);
        assert!(!letter.contains(&title) && letter.contains("No DNS records"), "{letter}");
    }

    #[test]
    fn a_word_that_an_address_escapes_gets_its_stand_in_too() {
        let (_, mut report) = worked();
        report.notes.pins[0].place = Route::file("Acme Corp/dmesg", 7);
        let place = report.anonymous_without(&["Acme Corp".to_owned()]).notes.pins[0].place.clone();
        assert_eq!(place, Route::file("word-1/dmesg", 7));
    }
}
