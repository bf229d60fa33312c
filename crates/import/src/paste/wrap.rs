//! Joins the pieces of lines that a terminal, `fold` or a mail program broke at its right edge.

use std::{collections::BTreeMap, ops::RangeInclusive};

use crate::logs::Watchlist;
use archive::limits;
use model::{IntoMap, Level, text};
use regex::regex;

use super::{
    block::is_yaml_key,
    clean::Line,
    command::Command,
    descriptions::outline::key_and_value,
    failure,
    tables::{self, header},
};

const SCREEN_WIDTHS: RangeInclusive<u16> = 60..=400;

pub(crate) fn unwrapped<'a>(lines: Vec<Line<'a>>, watchlist: &Watchlist) -> Vec<Line<'a>> {
    let found = likely_widths(&lines)
        .into_iter()
        .map(|width| breaks(&lines, width));
    let Some(breaks) = found.max_by_key(|breaks| (breaks.at_edge, breaks.boundaries.len())) else {
        return lines;
    };
    let is_cut_anywhere = breaks.at_edge > 1 && breaks.at_edge * 2 > breaks.boundaries.len();
    let is_glued = |at: usize, boundary: Boundary| match boundary {
        Boundary::Edge | Boundary::EdgeOfRow if is_cut_anywhere => Some(true),
        Boundary::Edge => Some(splits_word(
            &lines,
            at,
            breaks.boundaries.len() == 1,
            watchlist,
        )),
        Boundary::Trimmed => Some(false),
        Boundary::BeforeWord if !is_cut_anywhere => Some(false),
        Boundary::BeforeWord | Boundary::EdgeOfRow => None,
    };
    let joins: BTreeMap<usize, bool> = breaks
        .boundaries
        .iter()
        .filter_map(|&(at, boundary)| Some((at, is_glued(at, boundary)?)))
        .into_map();
    if joins.is_empty() {
        return lines;
    }
    let mut joined: Vec<Line> = Vec::new();
    for (at, line) in lines.into_iter().enumerate() {
        match joined
            .last_mut()
            .filter(|start| start.text.len() < limits::LINE)
            .zip(joins.get(&at))
        {
            Some((start, true)) => start.glue(&line),
            Some((start, false)) => start.append(&line),
            None => joined.push(line),
        }
    }
    joined
}

/// No wrapped line is wider than the screen, but a paste may also hold text that was not wrapped.
fn likely_widths(lines: &[Line]) -> Vec<u16> {
    let mut times: BTreeMap<u16, usize> = BTreeMap::new();
    let may_be_wrapped = |above: &Line, below: &Line| {
        let is_lone_fragment = above.indent() > 0
            && !below.text.is_empty()
            && below.text.bytes().all(|byte| byte.is_ascii_lowercase());
        is_usual(above.width) && (is_lone_fragment || (above.is_log() && !below.is_log()))
    };
    for pair in lines
        .windows(2)
        .filter(|pair| may_be_wrapped(&pair[0], &pair[1]))
    {
        *times.entry(pair[0].width).or_default() += 1;
    }
    let commonest = times
        .into_iter()
        .filter(|&(_, times)| times > 1)
        .max_by_key(|&(_, times)| times);
    let widest = lines.iter().map(|line| line.width).max();
    let widest_message = lines
        .iter()
        .filter(|line| is_message(line))
        .map(|line| line.width)
        .max();
    let mut widths: Vec<u16> = [commonest.map(|(width, _)| width), widest_message, widest]
        .into_iter()
        .flatten()
        .collect();
    widths.dedup();
    widths.retain(|width| SCREEN_WIDTHS.contains(width));
    widths
}

fn is_usual(width: u16) -> bool {
    SCREEN_WIDTHS.contains(&width) && (width.is_multiple_of(4) || width.is_multiple_of(10))
}

/// Why a line may be the rest of the one above it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Boundary {
    /// The line above fills the screen.
    Edge,
    /// The same in a table, whose rows may also just be of one length.
    EdgeOfRow,
    /// The line above is one column short: trackers trim a space that fell in the last column.
    Trimmed,
    /// The next word would not have fitted.
    BeforeWord,
}

#[derive(Default)]
struct Breaks {
    /// By the index of the later piece.
    boundaries: Vec<(usize, Boundary)>,
    at_edge: usize,
}

fn breaks(lines: &[Line], width: u16) -> Breaks {
    let (mut found, mut start) = (Breaks::default(), 0);
    let mut seen = std::collections::BTreeSet::new();
    for at in 1..lines.len() {
        match boundary(&lines[start], &lines[at - 1], &lines[at], width) {
            Some(boundary) => {
                // A line that repeats has the same length whether or not it was cut.
                let is_at_edge = matches!(boundary, Boundary::Edge | Boundary::EdgeOfRow);
                found.at_edge += usize::from(is_at_edge && seen.insert(&lines[at - 1].text));
                found.boundaries.push((at, boundary));
            }
            None => start = at,
        }
    }
    found
}

fn boundary(start: &Line, above: &Line, line: &Line, width: u16) -> Option<Boundary> {
    let word = line.text.split_whitespace().next()?;
    let boundary = match usize::from(width.checked_sub(above.width)?) {
        _ if above.is_blank() => return None,
        _ if above.byte_width == width => Boundary::Edge,
        0 => Boundary::Edge,
        1 => Boundary::Trimmed,
        room if room <= word.len() && above.width > width / 2 => Boundary::BeforeWord,
        _ => return None,
    };
    if line.text.starts_with('\t') || starts_record(start, line) || is_whole_line(start, line) {
        return None;
    }
    let is_more = if is_message(start) {
        boundary == Boundary::Edge || !stands_alone(line)
    } else if start.text.starts_with("  ") || key_and_value(start.content()).is_some() {
        // In YAML, JSON and descriptions, the lines of a value are indented.
        let text = line.content();
        let is_key = (is_yaml_key(text.trim_start_matches("- "))
            && (text.ends_with(':') || text.starts_with("- ")))
            || key_and_value(text).is_some_and(|(key, _)| key.starts_with(char::is_uppercase));
        let has_indentation = start.indent() > 0 || start.content().contains("Message:");
        let is_next = is_key || matches!(text, "}" | "]" | "---") || super::starts_block(text);
        boundary == Boundary::Edge && has_indentation && line.indent() < 2 && !is_next
    } else if let Some(column) = second_column(start) {
        let is_next_row =
            second_column(line) == Some(column) || super::starts_block(line.content());
        let is_rest_of_header =
            header::is_header(start.content()) && header::is_header(line.content());
        return (boundary == Boundary::Edge && (is_rest_of_header || !is_next_row))
            .then_some(Boundary::EdgeOfRow);
    } else if is_trace(start) {
        let is_whole = regex!(r" \+0x[0-9a-f]+$").is_match(&above.text) && word.len() > 4;
        boundary == Boundary::Edge && !is_whole
    } else if Command::parse(start.content()).is_some() {
        return (boundary == Boundary::Edge && !super::starts_block(line.content()))
            .then_some(Boundary::EdgeOfRow);
    } else {
        boundary == Boundary::Edge && start.indent() == 0 && !super::starts_block(line.content())
    };
    (is_more && Command::parse(line.content()).is_none() && !super::is_row(line.content()))
        .then_some(boundary)
}

/// Whether the line ends in running text.
fn is_message(line: &Line) -> bool {
    let is_bare_failure = || line.indent() == 0 && failure::is_labelled(line.content());
    line.is_log() || tables::ends_in_message(line.content()) || is_bare_failure()
}

fn is_trace(line: &Line) -> bool {
    line.text.starts_with('\t') || line.content().starts_with('/')
}

/// A time or a level inside a message may happen to come first on a line.
fn starts_record(start: &Line, line: &Line) -> bool {
    let (header, text) = (line.header(), line.content());
    let has_digit_first = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    if !header.is_present() {
        false
    } else if header.is_logfmt() && !has_digit_first(text) && header.host.is_none() {
        text.starts_with("time=") || text.starts_with("level=")
    } else if header.level == Level::Unknown && has_digit_first(text) {
        header.time().is_some() && (has_digit_first(start.content()) || !start.is_log())
    } else {
        true
    }
}

/// Whether `line` begins as only a whole line does. Any text has a longest line, which looks as if it filled the screen.
fn is_whole_line(start: &Line, line: &Line) -> bool {
    const COMPARED: usize = 10;
    let beginning = |line: &Line| -> Vec<u8> {
        let letters = line.text.trim_start().bytes().take(COMPARED);
        letters
            .map(|byte| if byte.is_ascii_digit() { b'0' } else { byte })
            .collect()
    };
    let is_like_start = line.content().len() > COMPARED && beginning(start) == beginning(line);
    is_like_start
        || regex!(r#"^(?:\[ *[0-9]+\.[0-9]{6}\] |goroutine [0-9]+ \[|panic: |\[signal |Traceback \(|\{".*\}$|[●○×] )"#)
            .is_match(line.content())
}

fn stands_alone(line: &Line) -> bool {
    let text = line.content();
    text.starts_with("goroutine ")
        || text.starts_with("panic")
        || failure::has_error_label(text)
        || super::starts_block(text)
}

fn second_column(line: &Line) -> Option<usize> {
    let gap = line
        .text
        .find("  ")
        .filter(|&at| at > 0 && !line.text.starts_with('\t'))?;
    Some(gap + super::clean::indent(&line.text[gap..]))
}

/// Whether a line that fills the screen was cut inside a word, where too few others show how the text was wrapped.
fn splits_word(lines: &[Line], at: usize, is_only_break: bool, watchlist: &Watchlist) -> bool {
    let (above, below) = (&lines[at - 1].text, &lines[at].text);
    let end = above.rsplit(' ').next().unwrap_or_default();
    let start = below.split(' ').next().unwrap_or_default();
    if end.is_empty() || start.is_empty() || !above.trim_start().contains(' ') {
        return true;
    }
    let is_known = |boundary: &str| watchlist.knows(format!("{above}{boundary}{below}").as_bytes());
    if is_known("") != is_known(" ") {
        return is_known("");
    }
    if !is_only_break {
        return false;
    }
    let is_gap = |letter: char| !letter.is_alphanumeric();
    let halves =
        [end.rsplit(is_gap).next(), start.split(is_gap).next()].map(Option::unwrap_or_default);
    let word = halves.concat();
    let is_seen_whole = || lines.iter().any(|line| text::holds(&line.text, &word));
    is_usual(lines[at - 1].width) || (!halves.contains(&"") && is_seen_whole())
}

/// Takes the first of `lines`, with those that go on with its error message. Returns how many it took.
pub(crate) fn log_record<'a>(lines: &[Line<'a>]) -> (Line<'a>, usize) {
    let mut record = lines[0].clone();
    let level = record.header().level;
    let is_bare = level == Level::Unknown && failure::is_labelled(record.content());
    // The installer logs at level Debug why it is still waiting.
    let goes_on_failing = record.is_log()
        && model::failure::Mode::of(record.content()).is_some()
        && lines
            .get(1)
            .is_some_and(|next| next.text.starts_with(char::is_lowercase));
    if !(level >= Level::Warning || is_bare || goes_on_failing) || record.text.contains("panic") {
        return (record, 1);
    }
    let is_more = |pair: &&[Line]| {
        let (above, line) = (&pair[0], &pair[1]);
        let is_announced = above.content().ends_with(':') || line.indent() > lines[0].indent();
        let is_cause_of_exit = level == Level::Fatal && failure::has_error_label(line.content());
        !line.is_blank()
            && !line.is_log()
            && (is_announced || !is_bare)
            && (is_cause_of_exit || !stands_alone(line))
    };
    let more = lines.windows(2).take(6).take_while(is_more).count();
    lines[1..=more].iter().for_each(|line| record.append(line));
    (record, 1 + more)
}
