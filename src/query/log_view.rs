//! A file, or several logs merged by time, as numbered rows that can be filtered and folded.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Library, chunks::Chunks, matcher::Matcher};
use crate::{
    archive::lines,
    import::{
        log::{fold::pattern_key, header::Header},
        route::{self, Content},
    },
    model::{Level, LogSource},
    text::{
        excerpt,
        redact::{MARK, redact_in_file},
        route::Route,
        time::Time,
    },
};

/// Each takes 16 bytes.
const MOST_ROWS: usize = 6_000_000;
const MOST_PATTERNS: usize = 100_000;
const LONGEST_SHOWN: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub paths: Vec<String>,
    pub total: usize,
    pub first: usize,
    pub rows: Vec<LineRow>,
    /// The row of the line or time that was asked for.
    pub focus: Option<usize>,
    /// Whether its container has other runs, which `runs=all` would add.
    pub has_other_runs: bool,
    /// The field that is wrong, and how.
    pub mistake: Option<(String, String)>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineRow {
    /// Index into the paths.
    pub source: usize,
    pub number: u32,
    /// With the filter's match in the middle.
    pub text: [String; 3],
    /// Its time, and how many bytes at its start say no more than that and its level.
    pub time: Option<Time>,
    pub header: usize,
    pub is_error: bool,
    pub is_warning: bool,
    pub is_masked: bool,
    /// How many like lines it stands for, if folded.
    pub count: Option<u32>,
}

#[derive(Clone, Copy)]
struct Row {
    source: u32,
    line: u32,
    time: u32,
    count: u32,
}

enum Rows {
    /// Every line of each file in turn: how many each has.
    All(Vec<usize>),
    Picked(Vec<Row>),
}

pub(crate) struct LogView {
    key: Route,
    files: Vec<usize>,
    rows: Rows,
    matcher: Option<Matcher>,
    shape: Lines,
}

fn key(route: &Route) -> Route {
    route.with("line", "").with("at", "").with("raw", "")
}

fn time_of(header: &Header, library: &Library) -> Option<Time> {
    // Without a gather's time, lines that have no year can still be put in order.
    header.time()?.resolve(library.now.or(Time::from_civil(crate::model::Stamp::LEAP_YEAR, 12, 30, 0)))
}

/// A line as it may be shown, and whether that hides something. The line `before` may say that it is a credential.
pub(crate) fn masked(path: &str, before: &[u8], line: &[u8]) -> (String, bool) {
    let [before, text] = [&before[before.len().saturating_sub(100)..], &line[..line.len().min(2 * LONGEST_SHOWN)]]
        .map(crate::text::lossy);
    let of_secrets = path.rsplit('/').take(2).any(|part| crate::text::holds(part, "secret"));
    let safe = redact_in_file(&format!("{before}\n{text}"), of_secrets);
    let safe = safe.split_once('\n').map_or(MARK, |(_, line)| line);
    (safe.to_owned(), safe != text)
}

impl LogView {
    pub(crate) fn is_for(&self, route: &Route) -> bool {
        self.key == key(route)
    }

    pub(crate) fn new(library: &Library, route: &Route) -> Self {
        let asked: Vec<usize> = route.get("path").lines().take(50).filter_map(|path| library.find(path)).collect();
        let runs: Vec<usize> = asked.iter().flat_map(|&file| runs_of(library, file)).collect();
        let (has_other_runs, is_merged) = (runs.len() > asked.len(), asked.len() > 1);
        let files = if route.has("runs") { runs } else { asked };
        let matcher = Matcher::of(route);
        let bad_time =
            ["from", "to"].into_iter().find(|key| route.has(key) && route.time_near(key, library.now).is_none());
        let mistake =
            matcher.as_ref().err().map(|mistake| ("text".to_owned(), mistake.clone())).or(bad_time.map(time_mistake));
        let paths = files.iter().map(|&file| library.path(file).to_owned()).collect();
        let shape = Lines { paths, has_other_runs, mistake, ..Lines::default() };
        let mut view =
            Self { key: key(route), files, rows: Rows::All(Vec::new()), matcher: matcher.ok().flatten(), shape };
        let is_filtered = view.matcher.is_some() || ["level", "from", "to", "fold"].iter().any(|key| route.has(key));
        view.rows = if is_filtered || is_merged {
            Rows::Picked(view.pick(library, route, is_merged))
        } else {
            Rows::All(view.files.iter().map(|&file| count_lines(library, file)).collect())
        };
        view
    }

    fn pick(&mut self, library: &Library, route: &Route, is_merged: bool) -> Vec<Row> {
        let least = match route.get("level") {
            "error" => Level::Error,
            "warning" => Level::Warning,
            _ => Level::Info,
        };
        let (from, to, is_folded) =
            (route.time_near("from", library.now), route.time_near("to", library.now), route.has("fold"));
        let needs_time = is_merged || from.is_some() || to.is_some();
        let (mut rows, mut patterns): (Vec<Row>, FxHashMap<u64, usize>) = Default::default();
        let mut is_cut = false;
        for (source, &file) in (0..).zip(&self.files) {
            let (mut line, mut time) = (0_u32, None);
            let mut take = |text: &[u8], matches: bool| {
                line = line.saturating_add(1);
                if !matches && !needs_time {
                    return;
                }
                let header = Header::parse(text);
                // A line without a time continues the one before.
                time = needs_time.then(|| time_of(&header, library)).flatten().or(time);
                let is_in_range = from.is_none_or(|from| time >= Some(from))
                    && to.is_none_or(|to| time.is_some_and(|time| time <= to));
                if !matches || !is_in_range || header.level < least {
                    return;
                }
                let row = Row { source, line: line - 1, time: time.map_or(0, |time| time.0 as u32), count: 1 };
                match is_folded.then(|| pattern_key(header.body)) {
                    Some(key) if patterns.contains_key(&key) => rows[patterns[&key]].count += 1,
                    _ if rows.len() >= if is_folded { MOST_PATTERNS } else { MOST_ROWS } => is_cut = true,
                    key => {
                        patterns.extend(key.map(|key| (key, rows.len())));
                        rows.push(row);
                    }
                }
            };
            library.read(&[file], &mut |_, content| {
                let mut starts = Vec::new();
                let _ = lines::blocks(content, |block| {
                    starts.clear();
                    self.matcher
                        .iter_mut()
                        .for_each(|matcher| matcher.each_line(block, |start, _, _| starts.push(start)));
                    let (mut hits, mut at) = (starts.iter().peekable(), 0);
                    for text in lines::of(block) {
                        take(text, self.matcher.is_none() || hits.next_if_eq(&&at).is_some());
                        at += text.len();
                    }
                });
            });
        }
        self.shape.note =
            is_cut.then(|| format!("Only the first {} rows are shown. Narrow the filter to see the rest.", rows.len()));
        if is_folded {
            rows.sort_by_key(|row| std::cmp::Reverse(row.count));
        } else if is_merged {
            rows.sort_unstable_by_key(|row| (row.time, row.source, row.line));
        }
        rows
    }

    fn total(&self) -> usize {
        match &self.rows {
            Rows::All(counts) => counts.iter().sum(),
            Rows::Picked(rows) => rows.len(),
        }
    }

    fn row(&self, mut at: usize) -> Option<Row> {
        match &self.rows {
            Rows::Picked(rows) => rows.get(at).copied(),
            Rows::All(counts) => (0..).zip(counts).find_map(|(source, &count)| {
                let row = (at < count).then_some(Row { source, line: at as u32, time: 0, count: 1 });
                at = at.saturating_sub(count);
                row
            }),
        }
    }

    fn row_of_line(&self, route: &Route) -> Option<usize> {
        let line = route.get("line").parse::<u32>().ok()?.checked_sub(1)?;
        let source = self.shape.paths.iter().position(|path| Some(&**path) == route.get("path").lines().next())?;
        match &self.rows {
            Rows::All(counts) => Some(counts[..source].iter().sum::<usize>() + line as usize)
                .filter(|_| (line as usize) < counts[source]),
            Rows::Picked(rows) => rows.iter().position(|row| row.source as usize == source && row.line == line),
        }
    }

    /// The first row at or after `wanted`, by halving.
    fn row_of_time(&self, library: &Library, chunks: &mut Chunks, wanted: Time) -> Option<usize> {
        let mut time_at = |at: usize| {
            (at..at + 200).map_while(|at| self.row(at)).find_map(|row| {
                time_of(
                    &Header::parse(chunks.line(library, self.files[row.source as usize], row.line.into())?),
                    library,
                )
            })
        };
        let (mut low, mut high) = (0, self.total().checked_sub(1)?);
        while low < high {
            let middle = low + (high - low) / 2;
            if time_at(middle).is_some_and(|time| time < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(low)
    }

    pub(crate) fn window(
        &mut self,
        library: &Library,
        chunks: &mut Chunks,
        route: &Route,
        first: Option<usize>,
        count: usize,
        revealed: Option<usize>,
    ) -> Lines {
        let (total, count) = (self.total(), count.min(1000));
        let focus = match route.time_near("at", library.now) {
            _ if first.is_some() => None,
            Some(time) => self.row_of_time(library, chunks, time),
            None => self.row_of_line(route),
        };
        let first = first.unwrap_or(focus.unwrap_or(0).saturating_sub(count / 2));
        let mut lines = Lines { total, first, focus, ..self.shape.clone() };
        lines.mistake = lines
            .mistake
            .or_else(|| (route.has("at") && route.time_near("at", library.now).is_none()).then(|| time_mistake("at")));
        for at in first..total.min(first + count) {
            let Some(row) = self.row(at) else { break };
            let file = self.files[row.source as usize];
            let before = row
                .line
                .checked_sub(1)
                .and_then(|line| chunks.line(library, file, line.into()))
                .unwrap_or_default()
                .to_vec();
            let Some(bytes) = chunks.line(library, file, row.line.into()) else {
                lines.note =
                    Some("The rest could not be read. The file is cut short, or has been moved or changed.".to_owned());
                break;
            };
            let (text, is_masked) = if revealed == Some(at) {
                (String::from_utf8_lossy(bytes).into_owned(), false)
            } else {
                masked(library.path(file), &before, bytes)
            };
            let text =
                format!("{}{}", excerpt::head(&text, LONGEST_SHOWN), if text.len() > LONGEST_SHOWN { "…" } else { "" });
            let text = text.replace(|c| excerpt::is_unprintable(c) && c != '\t', "·");
            let header = Header::parse(text.as_bytes());
            let (level, time) = (header.level, header.time().and_then(|time| time.resolve(library.now)));
            // A journal's header names the host, and logrus's runs on into its message.
            let header = if header.host.is_some() {
                0
            } else {
                text.find(" msg=").filter(|_| header.is_logfmt()).map_or(text.len() - header.body.len(), |at| at + 5)
            };
            lines.rows.push(LineRow {
                source: row.source as usize,
                number: row.line + 1,
                time: time.filter(|_| header > 0),
                header,
                text: match &mut self.matcher {
                    Some(matcher) => matcher.split(&text),
                    None => [text, String::new(), String::new()],
                },
                is_error: level >= Level::Error,
                is_warning: level == Level::Warning,
                is_masked,
                count: route.has("fold").then_some(row.count),
            });
        }
        lines
    }
}

fn time_mistake(key: &str) -> (String, String) {
    (key.to_owned(), "Write a time in UTC, such as 09:41 or 2025-03-10 09:41:07".to_owned())
}

/// The logs of the file's container, the oldest first.
fn runs_of(library: &Library, file: usize) -> Vec<usize> {
    let path = library.path(file);
    let Content::Log(own @ LogSource { pod: Some(_), .. }) = route::route(path).content else { return vec![file] };
    let pod = own.pod.as_deref().unwrap_or_default();
    let siblings = library.paths_with(pod).filter(|&(other, _)| other == file || library.size(other) != Some(0));
    let mut runs: Vec<_> = siblings
        .filter_map(|(other, path)| match route::route(path).content {
            Content::Log(source)
                if (&source.namespace, &source.pod, &source.container)
                    == (&own.namespace, &own.pod, &own.container) =>
            {
                Some((source.run, path, other))
            }
            _ => None,
        })
        .collect();
    runs.sort();
    runs.into_iter().map(|(.., file)| file).collect()
}

fn count_lines(library: &Library, file: usize) -> usize {
    // The last line may have no end, so the tail is read in any case.
    let mut total = 0;
    library.read_near(file, library.line_ends(file).unwrap_or(0), &mut |first, content| {
        total = first as usize;
        let _ = lines::blocks(content, |block| total += lines::count(block) as usize);
    });
    total
}
