//! The lines of a paste, without what terminals, mail and bug trackers do to their letters.

use std::borrow::Cow;

use crate::encoding::strip_colours;
use model::{document::Span, log_header::Header};
use regex::regex;

use super::tree::At;

/// What people put where they have left lines out.
const OMISSIONS: [&str; 9] = [
    "...", "(...)", "[...]", "…", "<snip>", "[snip]", "<...>", "[..]", "....",
];

/// One line as its program wrote it.
#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    /// The number of its first line in the input.
    pub number: u32,
    /// The columns that it took on the screen, with its prefix.
    pub width: u16,
    /// The same width counted in bytes, as the `fold` command does.
    pub byte_width: u16,
    pub text: Cow<'a, str>,
    /// Its one or more lines in the input.
    pub raw: Cow<'a, str>,
}

impl Line<'_> {
    pub(super) fn content(&self) -> &str {
        self.text.trim()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.content().is_empty()
    }

    /// Whether it stands for lines that were left out.
    pub(super) fn is_omission(&self) -> bool {
        OMISSIONS.contains(&self.raw.trim())
    }

    /// Makes the values that stand on it, in a tree of its own.
    pub(super) fn at(&self) -> At {
        At(Span::Lines(0, archive::lines::count(self.raw.as_bytes())))
    }

    pub(super) fn indent(&self) -> usize {
        indent(&self.text)
    }

    pub(super) fn header(&self) -> Header<'_> {
        Header::parse(self.content().as_bytes())
    }

    pub(super) fn is_log(&self) -> bool {
        self.header().is_present()
    }

    /// Adds the rest of a line that was cut, perhaps inside a word.
    pub(crate) fn glue(&mut self, next: &Self) {
        self.text.to_mut().push_str(&next.text);
        self.add_raw(next);
    }

    /// Adds the next words.
    pub(super) fn append(&mut self, next: &Self) {
        let text = self.text.to_mut();
        text.truncate(text.trim_end().len());
        text.extend([" ", next.content()]);
        self.add_raw(next);
    }

    fn add_raw(&mut self, next: &Self) {
        self.raw.to_mut().extend(["\n", &next.raw]);
    }
}

pub(super) fn indent(line: &str) -> usize {
    line.bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

/// The lines of `bare`, which is `text` without its prefixes. A run of blank lines is one.
pub(super) fn lines<'a>(text: &str, bare: &'a str) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    for (number, (shown, bare)) in (1..).zip(text.lines().zip(bare.lines())) {
        if bare.trim_ascii().is_empty() && lines.last().is_none_or(Line::is_blank) {
            continue;
        }
        let raw = strip_colours(bare);
        let text = match &raw {
            Cow::Borrowed(raw) => cleaned(raw),
            Cow::Owned(raw) => cleaned(raw).into_owned().into(),
        };
        let shown = strip_colours(shown);
        let (width, byte_width) = (
            columns(shown.chars()),
            columns(shown.bytes().map(char::from)),
        );
        lines.push(Line {
            number,
            width,
            byte_width,
            text,
            raw,
        });
    }
    lines
}

fn columns(letters: impl Iterator<Item = char>) -> u16 {
    letters.take(2000).fold(0, |column, letter| {
        column + if letter == '\t' { 8 - column % 8 } else { 1 }
    })
}

fn cleaned(raw: &str) -> Cow<'_, str> {
    if raw.contains('&')
        && let Cow::Owned(text) = without_entities(raw)
    {
        return with_plain_letters(&text).into_owned().into();
    }
    with_plain_letters(raw)
}

/// Those that a web page or a ticket's export puts for the letters that HTML reserves.
fn without_entities(text: &str) -> Cow<'_, str> {
    regex!("&(lt|gt|amp|quot|apos|nbsp|#34|#39|#x27);").replace_all(
        text,
        |found: &regex::Captures| match &found[1] {
            "lt" => "<",
            "gt" => ">",
            "amp" => "&",
            "quot" | "#34" => "\"",
            "nbsp" => " ",
            _ => "'",
        },
    )
}

fn with_plain_letters(raw: &str) -> Cow<'_, str> {
    if raw.is_ascii() && !raw.contains('\r') {
        return without_markup(raw);
    }
    let plain = raw
        .replace(['\u{a0}', '\u{202f}'], " ")
        .replace(['“', '”'], "\"")
        .replace(['\r', '\u{200b}', '\u{feff}'], "");
    without_markup(&plain).into_owned().into()
}

fn without_markup(text: &str) -> Cow<'_, str> {
    if text.contains("{code")
        || text.contains("{noformat")
        || text.contains("```")
        || text.contains("~~~")
    {
        return regex!(r"\{(code|noformat)[^}]*\}|^ *(```|~~~)[a-z-]* *$|```")
            .replace_all(text, "");
    }
    let content = text.trim();
    if OMISSIONS.contains(&content) {
        return "".into();
    }
    let inline_code = content
        .strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'));
    inline_code
        .filter(|code| !code.contains('`'))
        .unwrap_or(text)
        .into()
}

/// `texts` as one, each on the line that its number says, counted from `first`.
pub(crate) fn laid_out<T: AsRef<str>>(first: u32, texts: impl Iterator<Item = (u32, T)>) -> String {
    let (mut whole, mut next) = (String::new(), first);
    for (number, text) in texts {
        whole.extend((next..number).map(|_| '\n'));
        whole.extend([text.as_ref(), "\n"]);
        next = number + 1 + archive::lines::count(text.as_ref().as_bytes());
    }
    whole
}
