//! Where in the input a fact stands.

use std::sync::Arc;

use crate::text::excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    #[serde(with = "super::own_path")]
    pub path: Arc<str>,
    /// Counts from 1.
    pub line: u32,
    /// The input as it stands there. A folded or wrapped message runs over several lines.
    raw: Arc<str>,
}

impl Place {
    const MOST_KEPT: usize = 6000;

    pub fn new(path: &Arc<str>, line: u32, raw: &str) -> Self {
        Self {
            path: path.clone(),
            line,
            raw: excerpt::head(raw, Self::MOST_KEPT).into(),
        }
    }

    /// A place without its text, to save memory on facts that are many and never quoted.
    pub fn without_text(&self) -> Self {
        Self::new(&self.path, self.line, "")
    }

    /// This place and the lines of `next`, if those come right after it.
    pub fn followed_by(&self, next: &Self) -> Self {
        if self.line as usize + self.raw.lines().count() != next.line as usize {
            return self.clone();
        }
        Self::new(
            &self.path,
            self.line,
            &format!("{}\n{}", self.raw, next.raw),
        )
    }

    pub fn lines(&self) -> std::ops::Range<u32> {
        self.line
            ..self
                .line
                .saturating_add(self.raw.lines().count().max(1) as u32)
    }

    /// The one line that shows most of `focus`, and its number.
    pub fn line_showing(&self, focus: &str) -> (u32, &str) {
        let words: Vec<&str> = focus
            .split([' ', '"', '\'', '\n'])
            .filter(|word| word.len() > 2)
            .take(24)
            .collect();
        let shown = |line: &str| {
            words
                .iter()
                .filter(|word| line.contains(**word))
                .map(|word| word.len())
                .sum::<usize>()
        };
        let lines = (self.line..)
            .zip(self.raw.lines())
            .filter(|(_, line)| !line.trim().is_empty());
        let opens_a_block = |line: &str| regex::regex!(r": [|>][+-]?$").is_match(line);
        lines
            .min_by_key(|(_, line)| (std::cmp::Reverse(shown(line)), opens_a_block(line)))
            .unwrap_or((self.line, ""))
    }
}

/// A text from the input, decoded, with its place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcedText {
    pub text: String,
    pub place: Place,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folded_message_is_quoted_by_the_line_that_matters() {
        let place = Place::new(
            &"a.yaml".into(),
            7,
            "message: 'sync failed because\n  the disk is full'",
        );
        assert_eq!(
            place.line_showing("disk is full"),
            (8, "  the disk is full'")
        );
        assert_eq!(place.line_showing("").0, 7);

        let block = Place::new(&"a.yaml".into(), 7, "message: |-\n  the disk is full");
        assert_eq!(block.line_showing("").0, 8);
    }
}
