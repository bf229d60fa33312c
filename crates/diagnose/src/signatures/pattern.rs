//! A signature's regular expressions. Compiling one takes about a millisecond, so loading a pack avoids it.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

const LARGEST_COMPILED: usize = 4 << 20;
/// A pattern of this [`weight`] is still far below [`LARGEST_COMPILED`].
const SURELY_SMALL: usize = 10_000;

pub(super) fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern)
        .case_insensitive(true)
        .size_limit(LARGEST_COMPILED)
        .build()
}

/// Why [`compile`] would fail.
pub(super) fn error_in(pattern: &str) -> Option<String> {
    if regex_syntax::parse(pattern).is_ok_and(|parsed| weight(&parsed) <= SURELY_SMALL) {
        return None;
    }
    compile(pattern)
        .err()?
        .to_string()
        .lines()
        .last()
        .map(str::to_owned)
}

/// Grows with the compiled size: one for each range of characters, as often as it is repeated.
fn weight(pattern: &Hir) -> usize {
    const LEAST: usize = 16;
    let of_parts = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => 0,
        HirKind::Literal(literal) => literal.0.len() * 4,
        HirKind::Class(Class::Unicode(class)) => class.ranges().len(),
        HirKind::Repetition(repeated) => weight(&repeated.sub)
            .saturating_mul(repeated.max.unwrap_or(repeated.min).max(1) as usize),
        HirKind::Capture(group) => weight(&group.sub),
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(weight).fold(0, usize::saturating_add)
        }
    };
    of_parts.saturating_add(LEAST)
}

/// Matches one text. For ASCII, classes without Unicode give the same answer and compile many times faster.
pub(super) fn matches_once(pattern: &str, text: &str) -> bool {
    if pattern.is_ascii()
        && text.is_ascii()
        && let Ok(plain) = regex::bytes::RegexBuilder::new(pattern)
            .case_insensitive(true)
            .unicode(false)
            .build()
    {
        return plain.is_match(text.as_bytes());
    }
    compile(pattern).is_ok_and(|compiled| compiled.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heaviest_pattern_that_is_not_compiled_on_loading_does_compile() {
        for part in [
            r"\w", r"[\w.-]", r"\S", ".", "k", "é", r"\d", "(a|s)", "[a-z]", r"\b\W?",
        ] {
            let is_small =
                |pattern: &String| weight(&regex_syntax::parse(pattern).unwrap()) <= SURELY_SMALL;
            let heaviest = (1..)
                .map(|count| format!("(?:{part}){{{count}}}"))
                .take_while(is_small)
                .last()
                .unwrap();
            assert!(compile(&heaviest).is_ok(), "{heaviest}");
        }
    }

    #[test]
    fn every_kind_of_mistake_is_found_without_a_hit() {
        assert_eq!(error_in(r"(?<a>\w+) on (?<b>[\w.-]+)"), None);
        for wrong in [
            "(",
            r"\p{Nothing}",
            "(?<a>x)(?<a>y)",
            r"(?-u)\xff",
            r"\w{2000}",
        ] {
            assert!(error_in(wrong).is_some(), "{wrong}");
        }
    }
}
