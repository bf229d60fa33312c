//! Lays out plain text: indented and wrapped lines, and columns.

use std::io::Write;

use model::text::{excerpt::is_unprintable, lossy};
use tabwriter::TabWriter;

/// The column at which prose is wrapped.
pub(crate) const WIDTH: usize = 110;

/// Wraps at `width`, but never at a hyphen, since the names of objects are full of them.
pub(crate) fn wrapping<'a>(width: usize) -> textwrap::Options<'a> {
    textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// `text` with a space for each control character, so that nothing in the input can steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// Replaces the tabs in `text` with at least `gap` spaces, so that the cells of neighbouring lines form columns.
pub fn aligned(text: &str, gap: usize) -> String {
    let mut writer = TabWriter::new(Vec::new()).padding(gap).minwidth(0);
    let bytes = writer
        .write_all(text.as_bytes())
        .ok()
        .and_then(|()| writer.into_inner().ok());
    let aligned = bytes.as_deref().map_or(text.into(), lossy);
    aligned
        .lines()
        .flat_map(|line| [line.trim_end_matches(' '), "\n"])
        .collect()
}
