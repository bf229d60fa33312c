//! Undoes what terminals, mail and bug trackers do to text.

use std::collections::BTreeMap;

use crate::{
    archive::lines::indent,
    import::{encoding::strip_colours, log::header::Header},
    model::Level,
    text::regex,
};

/// One line as its program wrote it.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Of its first line in the input.
    pub number: u32,
    pub text: String,
    /// Its one or more lines in the input.
    pub raw: String,
}

impl Line {
    pub(crate) fn content(&self) -> &str {
        self.text.trim()
    }

    pub(crate) fn indent(&self) -> usize {
        indent(self.text.as_bytes())
    }

    pub(crate) fn is_log(&self) -> bool {
        Header::parse(self.content().as_bytes()).is_present()
    }

    fn append(&mut self, next: &Self, separator: &str) {
        self.text = format!("{}{separator}{}", self.text, next.text);
        self.raw = format!("{}\n{}", self.raw, next.raw);
    }
}

pub(crate) fn lines(text: &str) -> Vec<Line> {
    let line = |(number, raw): (u32, &str)| Line { number, text: cleaned(raw), raw: strip_colours(raw).into_owned() };
    unwrapped((1..).zip(text.lines()).map(line).collect())
}

fn cleaned(raw: &str) -> String {
    let plain = strip_colours(raw)
        .replace(['\u{a0}', '\u{202f}'], " ")
        .replace(['“', '”'], "\"")
        .replace(['\r', '\u{200b}', '\u{feff}'], "");
    let mut text = plain.as_str();
    while let Some(quoted) = text.trim_start_matches(' ').strip_prefix('>') {
        text = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    if text.contains("{code") || text.contains("{noformat") || text.contains("```") || text.contains("~~~") {
        return regex!(r"\{(code|noformat)[^}]*\}|^ *(```|~~~)[a-z-]* *$|```").replace_all(text, "").into_owned();
    }
    let is_elision =
        matches!(text.trim(), "..." | "(...)" | "[...]" | "…" | "<snip>" | "[snip]" | "<...>" | "[..]" | "....");
    if is_elision { String::new() } else { text.to_owned() }
}

/// Joins the pieces of lines that a terminal broke at its right edge.
fn unwrapped(lines: Vec<Line>) -> Vec<Line> {
    let Some(width) = wrap_width(&lines) else { return lines };
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    let mut last_length = 0;
    for line in lines {
        match joined.last_mut() {
            // Trackers trim a space that fell in the last column.
            Some(previous)
                if (width - 1..=width).contains(&last_length)
                    && previous.text.len() < 16_000
                    && continues(previous, &line) =>
            {
                previous.append(&line, if last_length < width { " " } else { "" });
            }
            _ => joined.push(line.clone()),
        }
        last_length = line.text.chars().count();
    }
    joined
}

fn continues(previous: &Line, line: &Line) -> bool {
    let starts_anew = || {
        line.is_log() || super::command::Command::parse(line.content()).is_some() || super::rows::is_row(line.content())
    };
    !line.content().is_empty()
        && (previous.is_log() || super::rows::ends_in_message(previous.content()))
        && !starts_anew()
}

/// The length at which lines break off most often.
fn wrap_width(lines: &[Line]) -> Option<usize> {
    let mut breaks: BTreeMap<usize, usize> = BTreeMap::new();
    for pair in lines.windows(2).filter(|pair| pair[0].text.len() >= 60 && continues(&pair[0], &pair[1])) {
        *breaks.entry(pair[0].text.chars().count()).or_default() += 1;
    }
    let longest = lines.iter().map(|line| line.text.chars().count()).max()?;
    let is_edge =
        |&(length, times): &(usize, usize)| times > 1 || (length == longest && length % 4 == 0 && length <= 240);
    breaks
        .into_iter()
        .filter(is_edge)
        .max_by_key(|&(_, times)| times)
        .map(|(length, _)| length)
        .filter(|&length| length > 1)
}

/// Takes the first of `lines`, with those that continue its error message. Returns how many it took.
pub(crate) fn log_record(lines: &[Line]) -> (Line, usize) {
    let mut record = lines[0].clone();
    let header = Header::parse(lines[0].content().as_bytes());
    if header.level < Level::Warning || record.text.contains("panic") {
        return (record, 1);
    }
    let is_more = |line: &&Line| {
        let text = line.content();
        !(text.is_empty()
            || line.is_log()
            || text.starts_with("goroutine ")
            || text.starts_with("panic")
            || super::starts_block(text))
    };
    let more: Vec<&Line> = lines[1..].iter().take(6).take_while(is_more).collect();
    more.iter().for_each(|line| record.append(line, " "));
    (record, 1 + more.len())
}
