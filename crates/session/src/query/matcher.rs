//! The user's text or regular expression. Either ignores case unless it has a capital letter.

use memchr::memmem::Finder;
use model::text::{holds_any, route::Route};
use regex::{
    bytes::{Regex, RegexBuilder},
    regex,
};
use regex_syntax::{
    ParserBuilder,
    hir::literal::{ExtractKind, Extractor},
};

/// If a match can start with more texts than this, one pass of the regex is quicker than a search for each.
const MOST_STARTS: usize = 8;
const SHORTEST_START: usize = 3;

/// On WASM the regex crate has SIMD only for one text in one case. So the haystack is put in lower case, and each text
/// that a match can start with is looked for on its own.
pub struct Matcher {
    /// The texts that a match can start with. Empty if they are not known.
    starts: Vec<Finder<'static>>,
    regex: Option<Regex>,
    lowered: Option<Vec<u8>>,
}

impl Matcher {
    /// From the route's `text` and `regex`. The error is for the user.
    pub fn of(route: &Route) -> Result<Option<Self>, String> {
        let text = route.get("text");
        if text.is_empty() || !route.has("regex") {
            let (starts, lowered) = (
                vec![Finder::new(text).into_owned()],
                (!has_capital(text)).then(Vec::new),
            );
            return Ok((!text.is_empty()).then_some(Self {
                starts,
                regex: None,
                lowered,
            }));
        }
        let ignores_case = !has_capital(&without_syntax(text));
        // A class, a code or a flag can ask for a capital letter without writing one.
        let is_lowered = ignores_case && !holds_any(text, &["[", "\\x", "\\u", "(?"]);
        Self::of_regex(text, is_lowered, ignores_case && !is_lowered).map(Some)
    }

    fn of_regex(text: &str, is_lowered: bool, folds_case: bool) -> Result<Self, String> {
        let text = &*with_unicode_classes(text);
        let regex = RegexBuilder::new(text)
            .case_insensitive(folds_case)
            .unicode(false)
            .multi_line(true)
            .crlf(true)
            .size_limit(2 << 20)
            .build()
            .map_err(|error| {
                format!(
                    "This is no regular expression: {}",
                    error
                        .to_string()
                        .lines()
                        .last()
                        .unwrap_or_default()
                        .trim_start_matches("error: ")
                )
            })?;
        let starts = starts_of(text, folds_case).unwrap_or_default();
        Ok(Self {
            starts,
            regex: Some(regex),
            lowered: is_lowered.then(Vec::new),
        })
    }

    /// For a caller that decides on case itself.
    pub fn exact(regex: &str, ignores_case: bool) -> Result<Self, String> {
        Self::of_regex(regex, false, ignores_case)
    }

    /// Finds any of `texts`, which are in lower case, in either case.
    pub(super) fn of_any(texts: &[Vec<u8>]) -> Option<Self> {
        let escaped = |text: &Vec<u8>| text.iter().map(|byte| format!("\\x{byte:02x}")).collect();
        let alternatives: Vec<String> = texts.iter().map(escaped).collect();
        Self::of_regex(&alternatives.join("|"), true, false).ok()
    }

    /// Texts in lower case, of which every match has one in some case. None if there are no such texts.
    pub(super) fn literals(&self) -> Option<Vec<Vec<u8>>> {
        let Some(regex) = &self.regex else {
            return Some(vec![self.starts[0].needle().to_ascii_lowercase()]);
        };
        let parsed = ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .build()
            .parse(regex.as_str())
            .ok()?;
        let best = [ExtractKind::Suffix, ExtractKind::Prefix]
            .map(|kind| Extractor::new().kind(kind).extract(&parsed))
            .into_iter()
            .max_by_key(|texts| texts.min_literal_len())
            .filter(|texts| texts.min_literal_len() > Some(0))?;
        let texts = best.literals()?.iter();
        Some(
            texts
                .map(|text| text.as_bytes().to_ascii_lowercase())
                .collect(),
        )
    }

    /// Where the lines of `block` that match lie, without their ends.
    pub fn lines(&mut self, block: &[u8]) -> Vec<std::ops::Range<usize>> {
        let mut found = Vec::new();
        self.each_line(block, |start, line, _| {
            found.push(start..start + line.len())
        });
        found
    }

    pub(super) fn matches(&mut self, line: &[u8]) -> bool {
        !self.lines(&[line, b"\n"].concat()).is_empty()
    }

    /// Calls `each` with every line of `block` that matches: where it starts, its text, and the match within it.
    pub fn each_line(
        &mut self,
        block: &[u8],
        mut each: impl FnMut(usize, &[u8], std::ops::Range<usize>),
    ) {
        if let Some(lowered) = &mut self.lowered {
            lowered.clear();
            lowered.extend_from_slice(block);
            lowered.make_ascii_lowercase();
        }
        let haystack = self.lowered.as_deref().unwrap_or(block);
        let mut next_of_each: Vec<Option<usize>> = self
            .starts
            .iter()
            .map(|finder| finder.find(haystack))
            .collect();
        let mut candidate = |from: usize| match &self.regex {
            Some(regex) if self.starts.is_empty() => {
                regex.find_at(haystack, from).map(|found| found.start())
            }
            _ => {
                for (next, finder) in next_of_each.iter_mut().zip(&self.starts) {
                    if next.is_some_and(|at| at < from) {
                        *next = finder.find(&haystack[from..]).map(|at| from + at);
                    }
                }
                next_of_each.iter().flatten().min().copied()
            }
        };
        let mut from = 0;
        while let Some(at) = (from < block.len())
            .then(|| candidate(from))
            .flatten()
            .filter(|&at| at < block.len())
        {
            let start = memchr::memrchr(b'\n', &block[..at]).map_or(0, |end| end + 1);
            let end = memchr::memchr(b'\n', &block[at..]).map_or(block.len(), |length| at + length);
            // A match may not run on into the next line.
            let hit = match &self.regex {
                Some(regex) => regex
                    .find_at(&haystack[..end], at)
                    .map(|found| found.range()),
                None => Some(at..at + self.starts[0].needle().len()).filter(|hit| hit.end <= end),
            };
            if let Some(hit) = hit {
                each(
                    start,
                    &block[start..end],
                    hit.start - start..hit.end - start,
                );
            }
            from = end + 1;
        }
    }

    /// `line` in three, with the first match in the middle.
    pub fn split(&mut self, line: &str) -> [String; 3] {
        let mut hit = 0..0;
        self.each_line(line.as_bytes(), |_, _, found| hit = found);
        let parts = line
            .get(..hit.start)
            .zip(line.get(hit.clone()))
            .zip(line.get(hit.end..));
        parts
            .map_or(["", "", line], |((before, hit), after)| {
                [before, hit, after]
            })
            .map(str::to_owned)
    }
}

/// The regex works on bytes, so a class such as `[µm]` must turn Unicode on for its characters beyond ASCII.
fn with_unicode_classes(regex: &str) -> std::borrow::Cow<'_, str> {
    let classes = regex!(r"\\.|\[\^?\]?(?:\[:[a-z^]+:\]|\\.|[^\]])*\]");
    classes.replace_all(regex, |found: &regex::Captures| {
        let class = &found[0];
        if class.is_ascii() || !class.starts_with('[') {
            return class.to_owned();
        }
        if class.starts_with("[^") {
            return format!("(?u-i:{class})");
        }
        let beyond_ascii = regex!(r"[^\x00-\x7f](?:-[^\x00-\x7f])?");
        let wide: String = beyond_ascii
            .find_iter(class)
            .map(|item| item.as_str())
            .collect();
        match &*beyond_ascii.replace_all(class, "") {
            "[]" => format!("(?u-i:[{wide}])"),
            ascii => format!("(?:(?u-i:[{wide}])|{ascii})"),
        }
    })
}

fn has_capital(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_uppercase())
}

/// A regex without its codes, escapes, group names and flags, whose capitals stand for no letter.
fn without_syntax(regex: &str) -> std::borrow::Cow<'_, str> {
    regex!(r"\\x[[:xdigit:]]{2}|\\[xuU]\{[[:xdigit:]]*\}|\\.|\(\?P?<[^>]*>|\(\?[A-Za-z-]+")
        .replace_all(regex, "")
}

fn starts_of(regex: &str, folds_case: bool) -> Option<Vec<Finder<'static>>> {
    let parsed = ParserBuilder::new()
        .case_insensitive(folds_case)
        .unicode(false)
        .utf8(false)
        .build()
        .parse(regex)
        .ok()?;
    let starts = Extractor::new().extract(&parsed);
    if starts.len()? > MOST_STARTS || starts.min_literal_len()? < SHORTEST_START {
        return None;
    }
    starts.literals().map(|all| {
        all.iter()
            .map(|one| Finder::new(one.as_bytes()).into_owned())
            .collect()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_line_that_a_regex_matches_is_given_once() {
        let block = "failed: ERROR failed\nfine\nerror\nnext\nan error 7\r\nlast failed";
        let lines = |regex: &str| {
            let (route, mut starts) = (
                super::Route::default().with("text", regex).with("regex", 1),
                Vec::new(),
            );
            let mut matcher = super::Matcher::of(&route).unwrap().unwrap();
            matcher.each_line(block.as_bytes(), |start, _, _| {
                starts.push(block[..start].lines().count() + 1)
            });
            starts
        };
        assert_eq!(lines("error|failed"), [1, 3, 5, 6]);
        assert_eq!(lines("(error|failed)$"), [1, 3, 6]);
        assert_eq!(lines("^(error|fine)"), [2, 3]);
        assert_eq!(lines(r"error\s\w+$"), [1, 5]);
        assert_eq!(lines(r"\w\s\w{4}$"), [0; 0]);
    }

    #[test]
    fn a_regex_may_hold_characters_beyond_ascii() {
        for (regex, line, hit) in [
            (r"\d+µs", "took 12µs", "12µs"),
            (r"\d+[µm]s", "took 12µs", "12µs"),
            (r"\d+[µm]s", "took 12MS", "12MS"),
            (r"[0-9]+(µ|m)?s", "took 12µs", "12µs"),
            (r"[\dµ]+s", "took 12µs", "12µs"),
            (r"\d[^µ]s", "1µs 2ms", "2ms"),
            (r"\[[à-ü]\]", "an [é]", "[é]"),
        ] {
            let route = super::Route::default().with("text", regex).with("regex", 1);
            let mut matcher = super::Matcher::of(&route).unwrap().unwrap();
            assert_eq!(matcher.split(line)[1], hit, "{regex}");
        }
    }

    #[test]
    fn a_regex_without_capitals_ignores_case_however_it_is_written() {
        let hit = |regex: &str| {
            let route = super::Route::default().with("text", regex).with("regex", 1);
            super::Matcher::of(&route)
                .unwrap()
                .unwrap()
                .split("dial: No Such Host")[1]
                .clone()
        };
        for regex in [
            r"no (such|route to) \w+",
            r"\x4eo such host",
            r"[[:upper:]]o such host",
        ] {
            assert_eq!(hit(regex), "No Such Host", "{regex}");
        }
        assert_eq!(hit("No such host"), "");
        assert_eq!(hit("(?-i)no such host"), "");
    }
}
