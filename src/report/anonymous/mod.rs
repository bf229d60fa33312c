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
use crate::text::time::Time;

/// What the receiver of such a report is told.
pub(super) const NOTICE: &str =
    "Names and addresses in this report are stand-ins, so its commands will not run as they are.";

/// Fields that hold the report's own words, which a program reads back.
const FIXED_FIELDS: &str = "rule findings caused_by cause fingerprint link severity certainty state kind health steps \
    area areas command now role outcome status version platform install";

/// `words` are the user's own, and go even within other words.
pub(super) fn anonymous(report: &Analysis, words: &[String]) -> Analysis {
    let (names, mut domains, mut numbers) = (Names::of(report, words), Domains::default(), Numbers::default());
    let is_fixed = |field: &str, text: &str| match field {
        "id" => report.details.contains_key(text),
        "source" => report.input.clusters.iter().all(|choice| choice.source != text),
        _ => FIXED_FIELDS.split(' ').any(|fixed| fixed == field) || is_time(text),
    };
    let mut change = |field: &str, text: &str| {
        if is_fixed(field, text) {
            return text.to_owned();
        }
        let text = shapes::replaced(&names.replaced(text), &mut numbers);
        domains.replaced(&text, &mut numbers)
    };
    // The first round learns the domains, so that the second knows them out of context too.
    report.visit_texts(&mut |field, text| drop(change(field, text)));
    // Failing that, nothing is better than a report that still has the names.
    let mut anonymous = report.map_texts(&mut change).unwrap_or_default();
    anonymous.report.private_names.clear();
    anonymous.has_stand_ins = true;
    anonymous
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
        text::route::Route,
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
