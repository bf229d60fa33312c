//! Cutting text to size. `…` marks each cut.

use super::{find, redact::redact};

/// The first `most` bytes of `text`, ending on a whole character.
pub fn head(text: &str, most: usize) -> &str {
    &text[..floor(text, most)]
}

fn floor(text: &str, at: usize) -> usize {
    (0..=at.min(text.len()))
        .rev()
        .find(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

/// `text` on one line of at most `most` characters, without credentials or control characters.
pub fn clip(text: &str, most: usize) -> String {
    // Redacting comes first: a cut could hide the marker by which a credential is known.
    let safe = redact(text);
    let words = safe
        .split(|c: char| c.is_whitespace() || is_unprintable(c))
        .filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    if line.chars().count() <= most {
        return line;
    }
    let kept: String = line.chars().take(most.saturating_sub(1)).collect();
    let at_word = kept
        .rfind(' ')
        .filter(|&space| kept.len() - space < 16)
        .unwrap_or(kept.len());
    format!(
        "{}…",
        kept[..at_word].trim_end_matches([',', ':', ';', ' '])
    )
}

/// Control characters, and those that reorder the text around them.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// About `most` bytes of one line, verbatim but for credentials, placed so that `focus` shows.
pub fn around(line: &str, focus: &str, most: usize) -> String {
    let safe = redact(line);
    let safe = safe.trim();
    let wanted_end =
        find(safe, head(focus, 40)).map_or(0, |at| at + focus.len().min(most * 2 / 3) + most / 6);
    let mut start = floor(safe, wanted_end.min(safe.len()).saturating_sub(most));
    if start > 0 {
        start += safe[start..]
            .find(' ')
            .filter(|&space| space < 30)
            .map_or(0, |space| space + 1);
    }
    let end = floor(safe, start + most);
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    let middle = safe[start..end].replace(|c| is_unprintable(c) && c != '\t', "…");
    format!("{}{middle}{}", cut(start > 0), cut(end < safe.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_focus() {
        let line = format!(
            "{}disk is full {}",
            "before ".repeat(100),
            "after ".repeat(100)
        );
        let quote = around(&line, "disk is full", 120);
        assert!(
            quote.starts_with("…before") && quote.contains("disk is full") && quote.ends_with('…')
        );
        assert!(line.contains(quote.trim_matches('…')));
    }

    #[test]
    fn clipped_text_is_one_clean_line() {
        assert_eq!(clip("a\n\u{1b}[31m  b", 20), "a [31m b");
        assert_eq!(clip("één twee drie vier", 12), "één twee…");
    }
}
