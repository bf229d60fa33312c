//! Known messages, as data.

mod cost;
mod expression;
mod format;
mod object_rule;
mod pattern;
mod peer;
mod template;

use crate::rank::policy::Depth;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use model::{
    Order, Platform, Release,
    text::{self, go_error},
};
use regex::Regex;

use pattern::compile;

pub use format::{Definition, Source};
pub use format::{Mark, Weight};
pub use object_rule::{Judged, ObjectRule};
pub use peer::Peer;
pub use template::{Values, fill, for_platform, outline};

macro_rules! packs {
    ($($name:literal,)*) => {
        &[$(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".toml"))),*]
    };
}

/// In the order in which they are tried.
const BUILT_IN: &[&str] = packs![
    "machines",
    "images",
    "certificates",
    "network",
    "control-plane",
    "storage",
    "pools",
    "core-operators",
    "nodes",
    "authentication",
    "olm",
    "operators",
    "ovn",
    "bare-metal",
    "hosted-control-planes",
    "agent-installer",
    "bootstrap",
    "install",
    "panics",
    "workloads",
    "general-host",
    "general",
    "objects",
    "review",
];

pub const LARGEST_PACK: u64 = 8 << 20;

pub struct Signature {
    pub entry: Definition,
    /// The name of the user's pack. Built-in signatures have none.
    pub pack: Option<String>,
    marks: Vec<Mark>,
    /// Compiled on the first hit of a fragment: most never are.
    pattern: OnceLock<Option<Regex>>,
    captures: OnceLock<Vec<Regex>>,
}

/// A text, and what is known of where it comes from.
#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    pub text: &'a str,
    pub source: Option<Source>,
    pub container: Option<&'a str>,
    pub platform: Option<&'a Platform>,
    pub release: Option<Release>,
}

#[derive(Default)]
pub struct Signatures {
    all: Vec<Signature>,
    objects: Vec<ObjectRule>,
    /// By each pack, the items of the review that it switches off.
    switched_off: std::collections::BTreeMap<String, Vec<String>>,
    /// Finds every fragment, and gives the index of its signature.
    prefilter: OnceLock<Option<(AhoCorasick, Vec<usize>)>>,
}

impl Signatures {
    pub fn built_in() -> Self {
        let packs = BUILT_IN
            .iter()
            .filter_map(|text| toml::from_str::<format::Pack>(text).ok());
        let mut built_in = Self::default();
        for mut pack in packs {
            let objects = std::mem::take(&mut pack.objects).into_iter();
            built_in
                .objects
                .extend(objects.filter_map(|definition| ObjectRule::new(definition, None).ok()));
            built_in.all.extend(
                pack.into_marked()
                    .map(|(entry, marks)| Signature::new(entry, marks, None)),
            );
        }
        built_in
    }

    /// Adds a user's pack, ahead of the built-in signatures. Returns its name, or its first error with the line.
    pub fn add_pack(&mut self, text: &str) -> Result<String, String> {
        let at = |offset: usize, error: &str| {
            format!(
                "line {}: {}",
                1 + text::excerpt::head(text, offset).matches('\n').count(),
                error.trim()
            )
        };
        if text.len() as u64 > LARGEST_PACK {
            return Err(format!(
                "it is over {} MiB. Split it into several packs",
                LARGEST_PACK >> 20
            ));
        }
        let stated = regex::regex!(r"(?m)^version *= *([0-9]+)")
            .captures(text)
            .and_then(|found| found[1].parse::<u32>().ok());
        if stated > Some(format::VERSION) {
            return Err(format!(
                "it is for a newer mustsee, which reads more than version {} of the format",
                format::VERSION
            ));
        }
        let mut pack: format::Pack = toml::from_str(text)
            .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
        if !(1..=format::VERSION).contains(&pack.version) {
            return Err(at(
                0,
                &format!("the version must be from 1 to {}", format::VERSION),
            ));
        }
        if let Some((entry, error)) = pack.signatures.iter().find_map(|entry| {
            Some((
                entry,
                error_in(entry.get_ref()).or_else(|| error_in_use(entry.get_ref()))?,
            ))
        }) {
            return Err(at(entry.span().start, &error));
        }
        let is_unknown = |name: &&String| {
            *name != format::ALL
                && pack
                    .signatures
                    .iter()
                    .all(|entry| entry.get_ref().name != **name)
        };
        if let Some(name) = pack.marks.values().flatten().find(is_unknown) {
            return Err(at(
                text.find("[marks]").unwrap_or(0),
                &format!("no signature of this pack is called {name}"),
            ));
        }
        let name = pack.name.clone();
        let checked = |definition| {
            ObjectRule::new(definition, Some(name.clone()))
                .and_then(ObjectRule::with_examples_checked)
        };
        let objects: Result<Vec<ObjectRule>, _> = std::mem::take(&mut pack.objects)
            .into_iter()
            .map(checked)
            .collect();
        let objects = objects.map_err(|(offset, error)| at(offset, &error))?;
        self.objects.retain(|old| old.pack.as_ref() != Some(&name));
        self.objects.extend(objects);
        self.switched_off
            .insert(name.clone(), std::mem::take(&mut pack.switch_off));
        let added = pack
            .into_marked()
            .map(|(entry, marks)| Signature::new(entry, marks, Some(name.clone())));
        self.all.retain(|old| old.pack.as_ref() != Some(&name));
        self.all.splice(0..0, added);
        self.prefilter = OnceLock::new();
        Ok(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Signature> {
        self.all.iter()
    }

    pub fn object_rules(&self) -> &[ObjectRule] {
        &self.objects
    }

    /// Whether a user's pack of this name is in use.
    pub fn has_pack(&self, name: &str) -> bool {
        self.switched_off.contains_key(name)
    }

    /// The names that the packs take out of the review.
    pub fn switched_off(&self) -> impl Iterator<Item = &str> {
        self.switched_off.values().flatten().map(String::as_str)
    }

    pub fn fragments(&self) -> impl Iterator<Item = &str> {
        self.all
            .iter()
            .flat_map(|signature| &signature.entry.contains)
            .map(String::as_str)
    }

    /// Those that make a line worth keeping whatever its level. A general signature's are too common for that.
    pub fn telling_fragments(&self) -> impl Iterator<Item = &str> {
        self.all
            .iter()
            .filter(|one| !one.has(Mark::General))
            .flat_map(|one| &one.entry.contains)
            .map(String::as_str)
    }

    /// The signatures that know this text, the best first.
    pub fn matching(&self, query: Query) -> Vec<&Signature> {
        let prefilter = self.prefilter.get_or_init(|| {
            let owners = self
                .all
                .iter()
                .enumerate()
                .flat_map(|(index, one)| std::iter::repeat_n(index, one.entry.contains.len()));
            Some((
                AhoCorasick::builder()
                    .ascii_case_insensitive(true)
                    .build(self.fragments())
                    .ok()?,
                owners.collect(),
            ))
        });
        let Some((fragments, owners)) = prefilter else {
            return Vec::new();
        };
        let mut candidates: Vec<usize> = fragments
            .find_overlapping_iter(query.text)
            .map(|hit| owners[hit.pattern().as_usize()])
            .collect();
        candidates.order_by_key(|&index| (Depth::of(&self.all[index]), index));
        candidates.dedup();
        candidates
            .into_iter()
            .map(|index| &self.all[index])
            .filter(|signature| signature.accepts(query))
            .collect()
    }
}

fn error_in_naming(name: &str, title: &str, link: Option<&str>) -> Option<&'static str> {
    let is_name = !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    if !is_name {
        Some("`name` must be lower case letters, digits and hyphens")
    } else if title.is_empty() {
        Some("`title` is missing")
    } else {
        link.filter(|link| !link.starts_with("https://"))
            .map(|_| "`link` must start with https://")
    }
}

fn error_in(entry: &Definition) -> Option<String> {
    let bad_regex = entry
        .pattern
        .iter()
        .chain(&entry.captures)
        .find_map(|pattern| Some((pattern, pattern::error_in(pattern)?)));
    if let Some(error) = error_in_naming(&entry.name, &entry.title, entry.link.as_deref()) {
        return Some(error.to_owned());
    }
    let error =
        if entry.contains.is_empty() || entry.contains.iter().any(|fragment| fragment.len() < 3) {
            "`contains` needs fragments of three characters or more".to_owned()
        } else if entry
            .since
            .iter()
            .chain(&entry.until)
            .any(|release| Release::parse(release).is_none())
        {
            "`since` and `until` must be releases such as \"4.12\"".to_owned()
        } else {
            bad_regex
                .map(|(pattern, error)| format!("`{pattern}` is no regular expression: {error}"))?
        };
    Some(error)
}

/// A placeholder that nothing fills, or an example that does not hold.
fn error_in_use(entry: &Definition) -> Option<String> {
    const GIVEN: &[&str] = &[
        "VM",
        "who",
        "attempt",
        "peer",
        "peer_host",
        "peer_port",
        "error",
        "subjects",
        "affected",
        "subject",
        "machine",
        "worker",
        "machineset",
        "namespace",
        "pod",
        "node",
        "pool",
        "csr",
        "operator",
    ];
    let is_filled = |name: &str| {
        GIVEN.contains(&name)
            || entry
                .pattern
                .iter()
                .chain(&entry.captures)
                .any(|pattern| pattern.contains(&format!("<{name}>")))
    };
    let mut wording = [&entry.title, &entry.summary]
        .into_iter()
        .chain(&entry.next_steps)
        .chain(&entry.cautions)
        .map(|text| text.replace("{{", ""));
    let unfilled = wording.find_map(|text| {
        text.split('{')
            .skip(1)
            .filter_map(|rest| Some(rest.split_once('}')?.0))
            .find(|name| !name.contains('|') && !is_filled(name))
            .map(str::to_owned)
    });
    let knows = |text: &&String| {
        text::holds_any(text, &entry.contains)
            && !text::holds_any(text, &entry.unless)
            && entry
                .pattern
                .as_ref()
                .is_none_or(|pattern| pattern::matches_once(pattern, text))
    };
    (unfilled.map(|name| format!("nothing fills {{{name}}}")))
        .or_else(|| {
            entry
                .examples
                .iter()
                .find(|text| !knows(text))
                .map(|text| format!("it does not match its example \"{text}\""))
        })
        .or_else(|| {
            entry
                .counter_examples
                .iter()
                .find(knows)
                .map(|text| format!("it matches its counter-example \"{text}\""))
        })
}

impl Signature {
    fn new(entry: Definition, marks: Vec<Mark>, pack: Option<String>) -> Self {
        Self {
            entry,
            pack,
            marks,
            pattern: OnceLock::new(),
            captures: OnceLock::new(),
        }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    /// What tells this match from others of the same signature that are separate findings.
    pub fn group_of(&self, text: &str) -> Option<String> {
        Some(fill(self.entry.group.as_ref()?, &self.values(text)))
    }

    fn pattern(&self) -> Option<&Regex> {
        self.pattern
            .get_or_init(|| compile(self.entry.pattern.as_ref()?).ok())
            .as_ref()
    }

    fn accepts(&self, query: Query) -> bool {
        let entry = &self.entry;
        let bound = |release: &Option<String>| {
            release
                .as_deref()
                .and_then(Release::parse)
                .zip(query.release)
        };
        query
            .source
            .is_none_or(|source| entry.sources.is_empty() || entry.sources.contains(&source))
            && query.container.is_none_or(|container| {
                entry.containers.is_empty() || text::holds_any(container, &entry.containers)
            })
            && query.platform.is_none_or(|platform| {
                entry.platforms.is_empty() || entry.platforms.iter().any(|name| platform.is(name))
            })
            && bound(&entry.since).is_none_or(|(since, release)| release >= since)
            && bound(&entry.until).is_none_or(|(until, release)| release <= until)
            && !text::holds_any(query.text, &entry.unless)
            && self
                .pattern()
                .is_none_or(|pattern| pattern.is_match(query.text))
    }

    /// The part of `text` from its first known fragment on.
    pub fn focus<'t>(&self, text: &'t str) -> &'t str {
        let start = self
            .entry
            .contains
            .iter()
            .filter_map(|fragment| text::find(text, fragment))
            .min();
        text::excerpt::head(&text[start.unwrap_or(0)..], 120)
    }

    /// The captures in `text`, and its error.
    pub fn values(&self, text: &str) -> Values {
        let optional = self.captures.get_or_init(|| {
            self.entry
                .captures
                .iter()
                .filter_map(|pattern| compile(pattern).ok())
                .collect()
        });
        let mut values = Values::new();
        for (pattern, found) in self
            .pattern()
            .into_iter()
            .chain(optional)
            .filter_map(|pattern| Some((pattern, pattern.captures(text)?)))
        {
            for (name, value) in pattern
                .capture_names()
                .flatten()
                .filter_map(|name| Some((name, found.name(name)?)))
            {
                values
                    .entry(name.to_owned())
                    .or_insert_with(|| value.as_str().to_owned());
            }
        }
        for (name, value) in peer::values(text) {
            values.entry(name).or_insert(value);
        }
        // In a long message the known part matters more than the end.
        let (error, focus) = (go_error::innermost(text, 200), self.focus(text));
        let from_focus = || {
            text::excerpt::clip(
                &text::unescape(&text[focus.as_ptr() as usize - text.as_ptr() as usize..]),
                200,
            )
        };
        let shows_focus = text::holds_any(&error, &self.entry.contains)
            || (self.has(Mark::CatchAll)
                && model::failure::Mode::of(&error).is_some_and(model::failure::Mode::is_reason));
        values.entry("error".to_owned()).or_insert_with(|| {
            if shows_focus {
                error
            } else {
                from_focus().trim_end_matches('.').to_owned()
            }
        });
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_packs_are_sound_and_know_their_examples() {
        for text in BUILT_IN {
            Signatures::default().add_pack(text).unwrap();
        }
        for Signature { entry, .. } in Signatures::built_in().iter() {
            assert!(
                !entry.examples.is_empty() && !entry.next_steps.is_empty(),
                "{} lacks examples or advice",
                entry.name
            );
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        let pack = |body: &str| {
            Signatures::default().add_pack(&format!(
                "version = 1\nname = \"t\"\n\n[[signature]]\nname = \"a\"\ntitle = \"A\"\n{body}"
            ))
        };
        assert_eq!(pack("contains = [\"abc\"]"), Ok("t".into()));
        assert_eq!(
            pack("contains = [\"abc\"]\nsummary = \"{b}\""),
            Err("line 4: nothing fills {b}".into())
        );
        assert!(
            pack("contains = [\"abc\"]\nexamples = [\"abd\"]")
                .unwrap_err()
                .contains("does not match its example")
        );
        assert!(
            pack("contain = [\"abc\"]")
                .unwrap_err()
                .starts_with("line 7: unknown field `contain`")
        );
        assert!(
            pack("contains = [\"abc\"]\npattern = \"(\"")
                .unwrap_err()
                .starts_with("line 4: `(` is no regular expression")
        );
    }
}
