//! Replaces private names with stand-ins. One name always gets the same stand-in.
//!
//! Names that are known go first, wherever they stand. What is left is told by its shape.

mod domains;
mod names;
mod private;
mod shapes;

use std::collections::BTreeMap;

use domains::Domains;
use names::Names;
pub(crate) use private::names_in;

use super::Analysis;
use crate::text::{route::Route, time::Time};

/// What the receiver of such a report is told.
pub(crate) const NOTICE: &str =
    "Names and addresses in this report are stand-ins, so its commands will not run as they are.";

/// Fields that hold the report's own words, which a program reads back.
const FIXED_FIELDS: &str = "rule findings caused_by cause fingerprint link severity certainty state kind health steps \
    area areas change command now role outcome status version platform install";

/// The stand-ins of one report, for any text of its input.
pub(crate) struct StandIns {
    names: Names,
    domains: Domains,
    numbers: Numbers,
    /// By its stand-in, each address or domain that an answer has shown.
    #[cfg(feature = "cli")]
    shown: BTreeMap<String, String>,
}

impl StandIns {
    /// `words` are the user's own, and go even within other words.
    pub(crate) fn of(report: &Analysis, words: &[String]) -> Self {
        let mut stand_ins = Self {
            names: Names::of(report, words),
            domains: Domains::default(),
            numbers: Numbers::default(),
            #[cfg(feature = "cli")]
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

    #[cfg(feature = "cli")]
    pub(crate) fn put_in_and_remember(&mut self, text: &str) -> String {
        let changed = self.put_in(text);
        let words = |text| dotted_word().find_iter(text).map(|word| word.as_str()).collect::<Vec<_>>();
        let (old, new) = (words(text), words(&changed));
        let pairs = new.iter().zip(&old).filter(|(stand_in, name)| old.len() == new.len() && stand_in != name);
        self.shown.extend(pairs.map(|(stand_in, name)| ((*stand_in).to_owned(), (*name).to_owned())));
        changed
    }

    /// With the real names again, for a question that was put in stand-ins. A regular expression may escape their dots.
    #[cfg(feature = "cli")]
    pub(crate) fn taken_out(&self, text: &str) -> String {
        let real = |word: &regex::Captures| {
            self.shown.get(&word[0].replace('\\', "")).map_or(&word[0], String::as_str).to_owned()
        };
        self.names.restored(&dotted_word().replace_all(text, real))
    }

    fn in_field(&mut self, report: &Analysis, field: &str, text: &str) -> String {
        let is_fixed = match field {
            // A pin's place is an address, in which names are escaped.
            "place" => return Route::from(text.to_owned()).map_values(|value| self.in_field(report, "", value)).into(),
            "id" => report.details.contains_key(text),
            "source" => report.input.clusters.iter().all(|choice| choice.source != text),
            _ => FIXED_FIELDS.split(' ').any(|fixed| fixed == field) || is_time(text),
        };
        if is_fixed { text.to_owned() } else { self.put_in(text) }
    }
}

pub(super) fn anonymous(report: &Analysis, words: &[String]) -> Analysis {
    let mut report = report.clone();
    report.comparison.iter_mut().for_each(|comparison| comparison.with_values_as_text());
    let report = &report;
    let mut stand_ins = StandIns::of(report, words);
    // Failing that, nothing is better than a report that still has the names.
    let mut anonymous =
        report.map_texts(&mut |field, text| stand_ins.in_field(report, field, text)).unwrap_or_default();
    anonymous.report.private_names.clear();
    anonymous.has_stand_ins = true;
    anonymous
}

#[cfg(feature = "cli")]
fn dotted_word() -> &'static regex::Regex {
    crate::text::regex!(r"[A-Za-z0-9-]+(?:\\?\.[A-Za-z0-9-]+)+")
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
        *self.0.entry((class, text.to_ascii_lowercase())).or_insert(next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Engine, Input, Selection,
        report::{
            export::{Format, Options},
            permalink, text,
        },
        synthetic,
    };

    fn example() -> Analysis {
        let mut engine = Engine::default();
        engine.read(&[Input::from_bytes("g", synthetic::example("demo", Time(1_741_600_800)).tar())], &|_| {});
        engine.analyse(&Selection::Newest).unwrap()
    }

    #[test]
    fn every_form_tells_its_reader_of_stand_ins() {
        let report = example();
        for format in [Format::Text, Format::Json, Format::Markdown, Format::Html, Format::Link, Format::ShortLink] {
            let tells = |is_anonymous: bool| {
                let mut shown = report.export(&Options { format, is_anonymous, ..Options::default() });
                if format.is_link() {
                    let opened = permalink::decode_analysis(Route::from(shown).get(Route::SHARE)).unwrap();
                    shown = text::render_analysis(&opened, &|_, text| text.to_owned());
                }
                shown.contains("are stand-ins")
            };
            assert!(tells(true) && !tells(false), "{format:?}");
        }
    }

    #[test]
    fn no_word_of_the_user_breaks_the_report() {
        let report = example();
        let words: Vec<String> = ('a'..='z').chain('0'..='9').chain("/.-: ".chars()).map(String::from).collect();
        let ids = |report: &Analysis| report.findings.iter().map(|one| one.id.clone()).collect::<Vec<_>>();
        assert_eq!(ids(&anonymous(&report, &words)), ids(&report));
    }
}
