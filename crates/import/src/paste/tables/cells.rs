//! Cuts a row into the cells of its header's columns, even if its spaces were collapsed and some cells are blank.

use std::{borrow::Cow, ops::Range};

use model::{Status, text::time::parse_age};
use regex::regex;

/// Each cell with its heading.
pub(super) type Cells<'r> = Vec<(&'r str, &'r str)>;

const OF_TWO_WORDS: [&str; 14] = [
    "ACCESS MODES",
    "ALLOWED DISRUPTIONS",
    "CREATED AT",
    "DISPLAY NAME",
    "FIRST SEEN",
    "IMAGE REPOSITORY",
    "LAST SCHEDULE",
    "LAST SEEN",
    "MAX UNAVAILABLE",
    "MIN AVAILABLE",
    "NODE SELECTOR",
    "NOMINATED NODE",
    "READINESS GATES",
    "RECLAIM POLICY",
];

pub(super) struct Columns {
    /// Each heading with its offset.
    all: Vec<(String, usize)>,
    /// Whether the header still has the spaces that `oc` put between its headings.
    is_spaced: bool,
}

/// Markdown and Jira draw tables with bars.
pub(super) fn without_bars(line: &str) -> Cow<'_, str> {
    if line.starts_with('|') || line.ends_with('|') {
        line.replace('|', " ").trim().to_owned().into()
    } else {
        line.into()
    }
}

impl Columns {
    pub(super) fn of(header: &str) -> Self {
        let header = without_bars(header);
        let is_spaced = header.contains("  ");
        let mut all: Vec<(String, usize)> = Vec::new();
        for word in regex!(r"[^ \t]+").find_iter(&header).take(100) {
            let both = all.last().map(|(_, start)| &header[*start..word.end()]);
            let is_one = |both: &&str| {
                OF_TWO_WORDS.contains(both)
                    || (is_spaced
                        && !both.contains("  ")
                        && !both.contains('\t')
                        && !both.starts_with("NAME"))
            };
            match (both.filter(is_one), all.last_mut()) {
                (Some(both), Some((heading, _))) => both.clone_into(heading),
                _ => all.push((word.as_str().to_owned(), word.start())),
            }
        }
        Self { all, is_spaced }
    }

    pub(super) fn has(&self, heading: &str) -> bool {
        self.all.iter().any(|(own, _)| own == heading)
    }

    /// None if `line` is no row below these headings.
    pub(super) fn cells<'r>(&'r self, line: &'r str) -> Option<Cells<'r>> {
        self.aligned(line)
            .or_else(|| self.by_gaps(line))
            .or_else(|| self.by_words(line))
    }

    pub(super) fn aligned<'r>(&'r self, line: &'r str) -> Option<Cells<'r>> {
        if !self.is_spaced {
            return None;
        }
        let mut cells = Vec::new();
        for (index, (heading, start)) in self.all.iter().enumerate() {
            let end = self
                .all
                .get(index + 1)
                .map_or(usize::MAX, |(_, next)| *next);
            let cell = line.get((*start).min(line.len())..end.min(line.len()))?;
            let overflows = end < line.len() && !cell.ends_with(' ');
            if overflows || (cell.starts_with(' ') && !cell.trim().is_empty()) {
                return None;
            }
            cells.push((heading.as_str(), cell.trim()));
        }
        Some(cells).filter(|cells| is_plausible(cells))
    }

    /// For a row that was shifted, as by replacing a name, and has no blank cell.
    fn by_gaps<'r>(&'r self, line: &'r str) -> Option<Cells<'r>> {
        let texts: Vec<&str> = regex!(r"[ \t]{2,}|\t").split(line).collect();
        let cells: Cells = self
            .all
            .iter()
            .map(|(heading, _)| heading.as_str())
            .zip(texts.iter().copied())
            .collect();
        let fits = |(heading, cell): &(&str, &str)| check(heading, cell) != Some(false);
        (texts.len() == self.all.len() && is_plausible(&cells) && cells.iter().all(fits))
            .then_some(cells)
    }

    /// Gives each word to the next column that can hold it.
    fn by_words<'r>(&'r self, line: &'r str) -> Option<Cells<'r>> {
        // A remark in brackets belongs to the word before it: `3 (5m ago)`.
        let words = regex!(r"[^ \t]+(?: \([^()]*\))?").find_iter(line);
        let words: Vec<Range<usize>> = words.map(|word| word.range()).collect();
        let (mut cells, mut rest, mut is_proven) = (Vec::new(), &words[..], false);
        for (index, (heading, _)) in self.all.iter().enumerate() {
            let later = &self.all[index + 1..];
            let Some(next) = rest.first() else { break };
            let word = &line[next.clone()];
            let has_later =
                |names: &[&str]| later.iter().any(|(own, _)| names.contains(&own.as_str()));
            let is_the_age = parse_age(word).is_some()
                && has_later(&["AGE", "SINCE"])
                && !["DURATION", "LAST SCHEDULE"].contains(&heading.as_str());
            // An operator that never came up may have set only Progressing and Degraded.
            let truths = rest
                .iter()
                .take(3)
                .filter(|word| Status::parse(&line[(*word).clone()]).is_some());
            let lacks_available =
                heading == "AVAILABLE" && has_later(&["DEGRADED"]) && truths.count() == 2;
            let verdict = check(heading, word);
            if verdict == Some(false) || is_the_age || lacks_available {
                cells.push((heading.as_str(), ""));
                continue;
            }
            is_proven |= verdict.is_some() && !heading.starts_with("NAME");
            let length = match heading.as_str() {
                _ if later.is_empty() && verdict.is_none() => rest.len(),
                "OS-IMAGE" | "DISPLAY" | "REQUEST" => rest.len().saturating_sub(later.len()).max(1),
                _ => 1,
            };
            cells.push((heading.as_str(), &line[next.start..rest[length - 1].end]));
            rest = &rest[length..];
        }
        (is_proven && is_plausible(&cells)).then_some(cells)
    }
}

fn is_plausible(cells: &Cells) -> bool {
    let filled = || cells.iter().filter(|(_, cell)| !cell.is_empty());
    filled().count() > 1
        && filled().all(|(heading, cell)| *heading != "AGE" || check(heading, cell) == Some(true))
}

/// Whether `cell` has the form of this column's values. None if it may be anything.
fn check(heading: &str, cell: &str) -> Option<bool> {
    let word = cell.split(' ').next().unwrap_or_default();
    let is_count = word.split('/').all(|part| part.parse::<u32>().is_ok());
    let is_truth = Status::parse(word).is_some();
    let is_age = parse_age(word).is_some() || word.starts_with('<');
    match heading {
        "AGE" | "SINCE" | "REQUESTEDDURATION" => Some(is_age),
        "READY" | "AVAILABLE" | "PROGRESSING" | "DEGRADED" | "UPDATED" | "UPDATING" => {
            Some(is_count || is_truth)
        }
        "RESTARTS" | "DESIRED" | "CURRENT" | "UP-TO-DATE" | "COMPLETIONS" => Some(is_count),
        _ if heading.ends_with("MACHINECOUNT") => Some(is_count),
        "PHASE" => Some(regex!("^[A-Z][a-z]+(?:[A-Z][a-z]+)*$").is_match(word)),
        "PROVIDERID" | "CONTAINER-RUNTIME" => Some(word.contains("://")),
        "SIGNERNAME" => Some(word.contains('/') || word == "<none>"),
        "CAPACITY" if !word.starts_with(|first: char| first.is_ascii_digit()) => Some(false),
        "ACCESS MODES" if !word.starts_with('R') => Some(false),
        "VERSION" | "CONFIG" if is_truth => Some(false),
        "REPLACES" if word.starts_with(char::is_uppercase) => Some(false),
        "NODE" if word.contains("://") => Some(false),
        _ => None,
    }
}
