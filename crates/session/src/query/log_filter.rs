//! Picks the lines of some logs by text, level and time, and merges or folds them.

use std::{cmp::Reverse, io::BufRead};

use archive::lines;
use model::{
    Level, Order, Stamp,
    log_header::Header,
    text::{route::Route, time::Time},
};
use rustc_hash::FxHashMap;

use super::{
    library::Library,
    matcher::Matcher,
    message_key::message_key,
    safe_lines::{self, SafeBlock},
    safe_search::SafeSearch,
};

/// A filtered view keeps this many rows, of 16 bytes each.
const MOST_ROWS: usize = 6_000_000;
const MOST_PATTERNS: usize = 100_000;
const MOST_CONTEXT: u32 = 100;

#[derive(Clone, Copy)]
pub struct Row {
    /// Index into the files.
    pub source: u32,
    /// From 0.
    pub line: u32,
    /// Since the epoch, where rows are merged by it.
    nanoseconds: i64,
}

impl Row {
    pub(super) fn new(source: u32, line: u32) -> Self {
        Self {
            source,
            line,
            nanoseconds: 0,
        }
    }
}

/// A line that a filter lets through.
pub struct Passed<'b> {
    pub row: Row,
    pub header: Header<'b>,
    /// The lines around it, and where in them it lies with its end.
    pub block: &'b SafeBlock<'b>,
    pub range: std::ops::Range<usize>,
}

#[derive(Default)]
pub(super) struct Picked {
    pub rows: Vec<Row>,
    /// If folded, how many like lines each row stands for.
    pub counts: Vec<u32>,
    /// Whether there were more rows than are kept.
    pub is_cut: bool,
}

pub struct LogFilter {
    pub(super) search: Option<SafeSearch>,
    /// The field that is wrong, and how.
    pub error: Option<(String, String)>,
    /// More texts that a line must have, or with false must not have.
    terms: Vec<(SafeSearch, bool)>,
    /// The keys of messages: those to keep, if any are named, and those to hide.
    kept: Vec<u64>,
    hidden: Vec<u64>,
    /// Lines to give on each side of one that passes.
    context: u32,
    least: Level,
    from: Option<Time>,
    to: Option<Time>,
    is_folded: bool,
    is_merged: bool,
    now: Option<Time>,
}

impl LogFilter {
    pub fn of(route: &Route, now: Option<Time>, is_merged: bool) -> Self {
        let (from, to) = route.range_near(now);
        let matcher = Matcher::of(route);
        let error = match (&matcher, from, to) {
            (Err(error), ..) => Some(("text".to_owned(), error.clone())),
            (_, None, _) if route.has("from") => Some(time_error("from")),
            (_, _, None) if route.has("to") => Some(time_error("to")),
            (_, Some(from), Some(to)) if to < from => {
                Some(("to".to_owned(), "This is before From".to_owned()))
            }
            _ => None,
        };
        let least = match route.get("level") {
            "error" => Level::Error,
            "warning" => Level::Warning,
            _ => Level::Info,
        };
        let keys = |name: &str| {
            route
                .get(name)
                .split(',')
                .filter_map(|key| u64::from_str_radix(key, 16).ok())
                .collect()
        };
        let term = |(text, is_wanted): (&str, bool)| {
            Some((
                SafeSearch::new(Matcher::of(&Route::default().with("text", text)).ok()??),
                is_wanted,
            ))
        };
        Self {
            terms: terms(route.get("also")).filter_map(term).collect(),
            kept: keys("keep"),
            hidden: keys("hide"),
            context: route.get("context").parse().unwrap_or(0).min(MOST_CONTEXT),
            search: matcher.ok().flatten().map(SafeSearch::new),
            error,
            least,
            from,
            to,
            is_folded: route.has("fold"),
            is_merged,
            now,
        }
    }

    /// Whether every line is a row, in the order of its file.
    pub fn changes_nothing(&self) -> bool {
        self.search.is_none()
            && self.terms.is_empty()
            && self.kept.is_empty()
            && self.hidden.is_empty()
            && self.least == Level::Info
            && !self.is_folded
            && !self.needs_time()
    }

    fn needs_time(&self) -> bool {
        self.is_merged || self.from.is_some() || self.to.is_some()
    }

    pub(super) fn pick(&mut self, library: &Library, files: &[usize]) -> Picked {
        let (mut picked, mut patterns) = (Picked::default(), FxHashMap::default());
        let is_folded = self.is_folded;
        for (source, &file) in (0..).zip(files) {
            library.read(&[file], &mut |_, content| {
                let start = picked.rows.len();
                let lines = self.scan(
                    source,
                    library.path(file),
                    content,
                    |Passed { row, header, .. }| {
                        if is_folded {
                            picked.fold(row, message_key(header.body), &mut patterns)
                        } else {
                            picked.push(row)
                        }
                    },
                );
                if self.context > 0 && !is_folded {
                    picked.surround(start, self.context, lines);
                }
            });
        }
        if is_folded {
            let mut counted: Vec<(Row, u32)> = picked.rows.into_iter().zip(picked.counts).collect();
            counted.order_by_key(|&(_, count)| Reverse(count));
            (picked.rows, picked.counts) = counted.into_iter().unzip();
        } else if self.is_merged {
            picked
                .rows
                .order_by_key(|row| (row.nanoseconds, row.source, row.line));
        }
        picked
    }

    /// Returns how many lines there were in all.
    pub fn scan(
        &mut self,
        source: u32,
        path: &str,
        content: &mut dyn BufRead,
        mut keep: impl FnMut(Passed),
    ) -> u32 {
        let (needs_time, mut next_line) = (self.needs_time(), 0_u32);
        // A line without a time continues the one before.
        let (mut time, mut nanoseconds) = (None, 0);
        // A failed read is recorded by the library, and reported with the answer.
        let _ = safe_lines::blocks_while(path, content, |safe| {
            let block = safe.raw();
            let mut matching = self
                .search
                .as_mut()
                .map(|search| search.lines(safe))
                .unwrap_or_default()
                .into_iter()
                .peekable();
            let with_terms: Vec<_> = self
                .terms
                .iter_mut()
                .map(|(term, _)| term.lines(safe))
                .collect();
            let mut start = 0;
            for text in lines::of(block) {
                let (line, matches) = (
                    next_line,
                    self.search.is_none() || matching.next_if(|line| line.start == start).is_some(),
                );
                (next_line, start) = (line.saturating_add(1), start + text.len());
                if !matches && !needs_time {
                    continue;
                }
                let header = Header::parse(text);
                if needs_time && let Some(own) = time_of(&header, self.now) {
                    time = Some(own);
                    nanoseconds = own
                        .0
                        .saturating_mul(1_000_000_000)
                        .saturating_add(header.nanoseconds().into());
                }
                if matches
                    && self.is_in_range(time)
                    && header.severity() >= self.least
                    && self.has_terms(&with_terms, start - text.len())
                    && self.is_of_wanted_message(&header)
                {
                    keep(Passed {
                        row: Row {
                            source,
                            line,
                            nanoseconds,
                        },
                        header,
                        block: safe,
                        range: start - text.len()..start,
                    });
                }
            }
            true
        });
        next_line
    }

    /// `with_terms` has the lines of a block that each term is in.
    fn has_terms(&self, with_terms: &[Vec<std::ops::Range<usize>>], line_start: usize) -> bool {
        self.terms
            .iter()
            .zip(with_terms)
            .all(|((_, is_wanted), lines)| {
                lines
                    .binary_search_by_key(&line_start, |line| line.start)
                    .is_ok()
                    == *is_wanted
            })
    }

    fn is_of_wanted_message(&self, header: &Header) -> bool {
        let key = || message_key(header.body);
        (self.kept.is_empty() || self.kept.contains(&key()))
            && (self.hidden.is_empty() || !self.hidden.contains(&key()))
    }

    fn is_in_range(&self, time: Option<Time>) -> bool {
        self.from.is_none_or(|from| time >= Some(from))
            && self.to.is_none_or(|to| time.is_some_and(|time| time <= to))
    }
}

/// Why the route's range of time is not applied to these files, if it would hide what the user opened them for.
pub(super) fn range_exemption(
    library: &Library,
    files: &[usize],
    route: &Route,
) -> Option<&'static str> {
    if !route.has_range() || files.is_empty() {
        return None;
    }
    let has_times = |&file: &usize| {
        !library.path(file).ends_with(".yaml") && time_at(library, file, 0).is_some()
    };
    if !files.iter().any(has_times) {
        return Some("The range of time does not apply, since these lines have no times.");
    }
    let line: u32 = route.get("line").parse().ok()?;
    let file = library.find(route.get("path").lines().next()?)?;
    let is_in_range = time_at(library, file, line)
        .is_some_and(|(number, time)| number <= line && route.overlaps((time, time), library.now));
    (!is_in_range).then_some(
        "The range of time is not applied, since the line that you opened lies outside it.",
    )
}

/// The number and time of the last line up to `line` that has a time, or else of the first after it.
fn time_at(library: &Library, file: usize, line: u32) -> Option<(u32, Time)> {
    let (mut number, mut found) = (0_u32, None);
    library.read(&[file], &mut |_, content| {
        // A failed read is recorded by the library, and reported with the answer.
        let _ = safe_lines::blocks_while(library.path(file), content, |safe| {
            for text in lines::of(safe.raw()) {
                if number >= line && found.is_some() {
                    return false;
                }
                number = number.saturating_add(1);
                if let Some(time) = time_of(&Header::parse(text), library.now) {
                    found = Some((number, time));
                }
            }
            true
        });
    });
    found
}

/// `a "b c" -d`: each text, and whether it is wanted.
fn terms(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let found = regex::regex!(r#"(-?)(?:"([^"]*)"?|(\S+))"#)
        .captures_iter(text)
        .map(|term| term.extract());
    found.map(|(_, [minus, text])| (text, minus.is_empty()))
}

impl Picked {
    /// Adds the lines around the rows from `start` on, which are of one file with this many lines.
    fn surround(&mut self, start: usize, context: u32, lines: u32) {
        let mut next = 0;
        for row in self.rows.split_off(start) {
            let end = row.line.saturating_add(context + 1).min(lines);
            (row.line.saturating_sub(context).max(next)..end)
                .for_each(|line| self.push(Row { line, ..row }));
            next = end;
        }
    }

    fn push(&mut self, row: Row) {
        if self.rows.len() < MOST_ROWS {
            self.rows.push(row)
        } else {
            self.is_cut = true
        }
    }

    /// `patterns` has the row of each pattern so far.
    fn fold(&mut self, row: Row, pattern: u64, patterns: &mut FxHashMap<u64, usize>) {
        match patterns.get(&pattern) {
            Some(&at) => self.counts[at] = self.counts[at].saturating_add(1),
            None if self.rows.len() >= MOST_PATTERNS => self.is_cut = true,
            None => {
                patterns.insert(pattern, self.rows.len());
                self.rows.push(row);
                self.counts.push(1);
            }
        }
    }
}

pub fn time_of(header: &Header, now: Option<Time>) -> Option<Time> {
    // Without a gather's time, lines that have no year can still be put in order.
    header
        .time()?
        .resolve(now.or_else(|| Time::from_civil(Stamp::LEAP_YEAR, 12, 30, 0)))
}

pub(super) fn time_error(key: &str) -> (String, String) {
    (
        key.to_owned(),
        "Write a time in UTC, such as 09:41 or 2025-03-10 09:41:07".to_owned(),
    )
}
