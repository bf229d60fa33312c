//! Replaces private names with stand-ins. One name always gets the same stand-in.
//!
//! Names that are known go first, wherever they stand. What is left is told by its shape.

mod domains;
mod names;
mod private;
mod shapes;

use std::collections::BTreeMap;

use model::text::{route::Route, time::Time};

use super::Report;
use domains::Domains;
use names::Names;

pub use private::is_persons;

/// What the receiver of such a report is told.
pub const NOTICE: &str =
    "Names and addresses in this report are stand-ins, so its commands will not run as they are.";

/// Fields that hold the report's own words, which a program reads back.
const FIXED_FIELDS: &str = "rule findings caused_by cause fingerprint link severity certainty state kind health steps \
    area areas change command now role outcome status version platform install";

/// The stand-ins of one report, for any text of its input.
pub struct StandIns {
    names: Names,
    domains: Domains,
    numbers: Numbers,
    /// By its stand-in, each address or domain that an answer has shown.
    shown: BTreeMap<String, String>,
}

impl StandIns {
    /// `words` are the user's own, and go even within other words.
    pub fn of(report: &Report, words: &[String]) -> Self {
        let mut stand_ins = Self {
            names: Names::of(report, words),
            domains: Domains::default(),
            numbers: Numbers::default(),
            shown: BTreeMap::new(),
        };
        // A first round learns the domains, so that they are known out of context too.
        report.visit_texts(&mut |field, text| drop(stand_ins.in_field(report, field, text)));
        stand_ins
    }

    fn put_in(&mut self, text: &str) -> String {
        let text = shapes::replaced(&self.names.replaced(text), &mut self.numbers);
        self.domains.replaced(&text, &mut self.numbers)
    }

    pub fn put_in_and_remember(&mut self, text: &str) -> String {
        let changed = self.put_in(text);
        let words = |text| {
            dotted_word()
                .find_iter(text)
                .map(|word| word.as_str())
                .collect::<Vec<_>>()
        };
        let (old, new) = (words(text), words(&changed));
        let pairs = new
            .iter()
            .zip(&old)
            .filter(|(stand_in, name)| old.len() == new.len() && stand_in != name);
        self.shown
            .extend(pairs.map(|(stand_in, name)| ((*stand_in).to_owned(), (*name).to_owned())));
        changed
    }

    /// With the real names again, for a question that was put in stand-ins. A regular expression may escape their dots.
    pub fn taken_out(&self, text: &str) -> String {
        let real = |word: &regex::Captures| {
            self.shown
                .get(&word[0].replace('\\', ""))
                .map_or(&word[0], String::as_str)
                .to_owned()
        };
        self.names.restored(&dotted_word().replace_all(text, real))
    }

    fn in_field(&mut self, report: &Report, field: &str, text: &str) -> String {
        let is_fixed = match field {
            // A pin's place is an address, in which names are escaped.
            "place" => {
                return Route::from(text.to_owned())
                    .map_values(|value| self.in_field(report, "", value))
                    .into();
            }
            "id" => report.findings.iter().any(|finding| finding.id == text),
            "source" => report
                .input
                .clusters
                .iter()
                .all(|choice| choice.source != text),
            _ => FIXED_FIELDS.split(' ').any(|fixed| fixed == field) || is_time(text),
        };
        if is_fixed {
            text.to_owned()
        } else {
            self.put_in(text)
        }
    }
}

pub(super) fn anonymous(report: &Report, words: &[String]) -> Report {
    let mut report = report.clone();
    if let Some(comparison) = &mut report.comparison {
        comparison.with_values_as_text();
    }
    let report = &report;
    let mut stand_ins = StandIns::of(report, words);
    // Failing that, nothing is better than a report that still has the names.
    let mut anonymous = report
        .map_texts(&mut |field, text| stand_ins.in_field(report, field, text))
        .unwrap_or_default();
    anonymous.private_names.clear();
    anonymous.stand_ins = Some(NOTICE.to_owned());
    anonymous
}

fn dotted_word() -> &'static regex::Regex {
    regex::regex!(r"[A-Za-z0-9-]+(?:\\?\.[A-Za-z0-9-]+)+")
}

fn is_time(text: &str) -> bool {
    text.ends_with('Z') && Time::parse(text).is_some_and(|time| time.to_string() == text)
}

/// The number in the stand-in of each thing that is told by its shape.
#[derive(Default)]
struct Numbers(BTreeMap<(&'static str, String), usize>);

impl Numbers {
    fn of(&mut self, class: &'static str, text: &str) -> usize {
        let next = self.0.len() + 1;
        *self
            .0
            .entry((class, text.to_ascii_lowercase()))
            .or_insert(next)
    }
}
