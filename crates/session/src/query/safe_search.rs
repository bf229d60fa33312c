//! Searches lines as they are shown, so that no result depends on what they hide.
//!
//! Masking every line of a gather would take long. So only those lines are masked and tried that have one of the literal
//! texts that a match needs.

use std::{borrow::Cow, ops::Range};

use model::text::redact::MARK;

use super::{
    matcher::Matcher,
    safe_lines::{self, SafeBlock},
};

pub struct SafeSearch {
    pub matcher: Matcher,
    /// None if any line may match.
    sieve: Option<Sieve>,
}

/// All its texts are in lower case.
struct Sieve {
    /// Every match has one of these.
    literals: Vec<Vec<u8>>,
    real_names: Vec<Vec<u8>>,
    /// Finds both.
    finder: Matcher,
}

impl SafeSearch {
    pub fn new(matcher: Matcher) -> Self {
        Self::with_stand_ins(matcher, Some(Vec::new()))
    }

    /// `real_names` are those behind the stand-ins in the pattern. None if it has one whose name is not known.
    pub fn with_stand_ins(matcher: Matcher, real_names: Option<Vec<String>>) -> Self {
        let sieve = real_names.and_then(|names| Sieve::new(matcher.literals()?, &names));
        Self { matcher, sieve }
    }

    /// Where the lines lie that match once they are masked.
    pub fn lines(&mut self, block: &SafeBlock) -> Vec<Range<usize>> {
        if self.sieve.is_none() && block.is_harmless() {
            return self.matcher.lines(block.raw());
        }
        self.lines_as_shown(block, |line| block.line(line))
    }

    /// Where the lines lie that match as `show` gives them.
    pub fn lines_as_shown<'b>(
        &mut self,
        block: &'b SafeBlock,
        mut show: impl FnMut(Range<usize>) -> Cow<'b, str>,
    ) -> Vec<Range<usize>> {
        let mut lines = match &mut self.sieve {
            Some(sieve) => sieve.finder.lines(block.raw()),
            None => safe_lines::ranges(block.raw()).collect(),
        };
        lines.retain(|line| {
            let (raw, shown) = (&block.raw()[line.clone()], show(line.clone()));
            let is_fair = |sieve: &Sieve| {
                raw == shown.as_bytes() || sieve.passes_by_what_shows(raw, shown.as_bytes())
            };
            self.matcher.matches(shown.as_bytes()) && self.sieve.as_ref().is_none_or(is_fair)
        });
        lines
    }
}

impl Sieve {
    fn new(literals: Vec<Vec<u8>>, real_names: &[String]) -> Option<Self> {
        if literals.iter().any(|literal| may_overlap_mark(literal)) {
            return None;
        }
        let real_names: Vec<Vec<u8>> = real_names
            .iter()
            .map(|name| name.to_ascii_lowercase().into_bytes())
            .collect();
        Some(Self {
            finder: Matcher::of_any(&[&literals[..], &real_names].concat())?,
            literals,
            real_names,
        })
    }

    /// A line must not count only because a guess at what it hides has let it through the sieve.
    fn passes_by_what_shows(&self, raw: &[u8], shown: &[u8]) -> bool {
        let (raw, shown) = (raw.to_ascii_lowercase(), shown.to_ascii_lowercase());
        let has = |line: &[u8], text: &[u8]| memchr::memmem::find(line, text).is_some();
        self.real_names.iter().any(|name| has(&raw, name))
            || self
                .literals
                .iter()
                .any(|text| has(&raw, text) && has(&shown, text))
    }
}

/// Whether a masked line can have `literal` where the line itself has not.
fn may_overlap_mark(literal: &[u8]) -> bool {
    let mark = MARK.as_bytes();
    let agree = |a: &[u8], b: &[u8]| a.iter().zip(b).all(|(a, b)| a == b);
    (0..mark.len()).any(|skip| agree(&mark[skip..], literal))
        || (0..literal.len()).any(|skip| agree(&literal[skip..], mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_guess_finds_what_a_wrong_one_does() {
        let block = SafeBlock::of_log(b"as me with password=hunter2 failed\nfine\n");
        for (pattern, expected) in [
            ("GUESS", 0),
            ("password=GUESS", 0),
            (r"password=(GUESS|\[red)", 1),
            ("GUESS|redacted", 1),
            (r"=(GUESS)?\W", 1),
            ("me.*failed", 1),
        ] {
            for guess in ["hunter", "farmer"] {
                let matcher = Matcher::exact(&pattern.replace("GUESS", guess), false).unwrap();
                assert_eq!(
                    SafeSearch::new(matcher).lines(&block).len(),
                    expected,
                    "{pattern}"
                );
            }
        }
    }
}
