//! Replaces private names with stand-ins. One name always gets the same stand-in.
//!
//! Names that are known go first, wherever they stand. What is left is told by its shape.

mod domains;
mod encodings;
mod names;
mod private;
mod shapes;

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use model::text::{route::Route, time::Time};

use super::Report;
use domains::Domains;
use names::Names;

pub use private::is_persons;

/// What the receiver of such a report is told.
pub const NOTICE: &str =
    "Names and addresses in this report are stand-ins, so its commands will not run as they are.";

/// Fields that hold the report's own words, which a program reads back.
const FIXED_FIELDS: &str = "rule findings caused_by cause fingerprint severity certainty state kind health steps \
    area areas change command now role outcome status version platform install standing result release";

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
        let mut texts = DefaultHasher::new();
        report.visit_texts(&mut |field, text| {
            text.hash(&mut texts);
            let changed = stand_ins.in_field(report, field, text);
            stand_ins.remember(text, &changed);
        });
        stand_ins.numbers.key = Some(texts.finish());
        stand_ins
    }

    pub fn put_in(&mut self, text: &str) -> String {
        let text = encodings::between_escapes(text, &mut |piece| {
            encodings::within_base64(piece, &mut |plain| self.put_in(plain))
        });
        let (plain, changed) = (encodings::with_plain_signs(&text), self.in_words(&text));
        if plain == text {
            return changed;
        }
        // Escapes are kept, unless one of them lies within a name.
        let plain_changed = self.in_words(&plain);
        if encodings::with_plain_signs(&changed) == plain_changed {
            changed
        } else {
            plain_changed
        }
    }

    fn in_words(&mut self, text: &str) -> String {
        encodings::between_escapes(&self.names.replaced(text), &mut |piece| {
            let piece = shapes::replaced(piece, &mut self.numbers);
            self.domains.replaced(&piece, &mut self.numbers)
        })
    }

    pub fn put_in_and_remember(&mut self, text: &str) -> String {
        let changed = self.put_in(text);
        self.remember(text, &changed);
        changed
    }

    fn remember(&mut self, text: &str, changed: &str) {
        if text == changed {
            return;
        }
        let words = |text| {
            dotted_word()
                .find_iter(text)
                .map(|word| word.as_str())
                .collect::<Vec<_>>()
        };
        let (old, new) = (words(text), words(changed));
        let pairs = new
            .iter()
            .zip(&old)
            .filter(|(stand_in, name)| old.len() == new.len() && stand_in != name);
        self.shown
            .extend(pairs.map(|(stand_in, name)| ((*stand_in).to_owned(), (*name).to_owned())));
    }

    /// The real names behind the stand-ins in `pattern`, in each spelling. None if one of them is not known.
    pub fn real_names_in(&self, pattern: &str) -> Option<Vec<String>> {
        let of_shape = regex::regex!(
            r"(?:198\.1[89]|2[45][0-9])\.[0-9]+\.|2001:db8|02:00:|00000000-|(?:site|name)-[0-9]"
        );
        if of_shape.is_match(&self.taken_out(pattern).replace('\\', "")) {
            return None;
        }
        let plain = pattern.replace('\\', "");
        let shown = dotted_word()
            .find_iter(&plain)
            .filter_map(|word| self.shown.get(word.as_str()));
        let names = shown.map(String::as_str).chain(self.names.behind(&plain));
        let spellings = names.flat_map(|name| {
            [
                name.to_owned(),
                name.replace('.', "-"),
                name.replace(['.', '-'], "_"),
            ]
        });
        Some(spellings.collect())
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

/// `value` with stand-ins in every text. `report` states the names that it may hold.
pub(crate) fn anonymous_value<T>(value: &T, report: &Report, words: &[String]) -> Option<T>
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let (mut stand_ins, mut value) = (
        StandIns::of(report, words),
        serde_json::to_value(value).ok()?,
    );
    crate::texts::each_text(&mut value, "", &mut |field, text| {
        *text = stand_ins.in_field(report, field, text);
    });
    crate::texts::from_value(&value)
}

fn dotted_word() -> &'static regex::Regex {
    regex::regex!(r"[A-Za-z0-9-]+(?:\\?\.[A-Za-z0-9-]+)+")
}

fn is_time(text: &str) -> bool {
    text.ends_with('Z') && Time::parse(text).is_some_and(|time| time.to_string() == text)
}

/// The number in the stand-in of each thing that is told by its shape.
#[derive(Default)]
struct Numbers {
    given: BTreeMap<(&'static str, String), usize>,
    taken: BTreeSet<usize>,
    /// What the report names is numbered in order. All else is met in an order that depends on the command, and so gets
    /// its number from a hash. This is that hash's key, which is drawn from the report's real texts.
    key: Option<u64>,
}

impl Numbers {
    /// The numbers that come from a hash.
    const HASHED: std::ops::Range<usize> = 1 << 17..(1 << 28) - 1;

    fn of(&mut self, class: &'static str, text: &str) -> usize {
        let thing = (class, text.to_ascii_lowercase());
        if let Some(&number) = self.given.get(&thing) {
            return number;
        }
        let mut number = self.given.len() + 1;
        if let Some(key) = self.key {
            let mut hasher = DefaultHasher::new();
            (key, &thing).hash(&mut hasher);
            loop {
                number =
                    Self::HASHED.start + (hasher.finish() % Self::HASHED.len() as u64) as usize;
                if self.taken.insert(number) {
                    break;
                }
                number.hash(&mut hasher);
            }
        }
        self.given.insert(thing, number);
        number
    }
}
