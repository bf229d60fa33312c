//! A file, or several logs merged by time, as numbered rows that can be filtered and folded.

use archive::lines;
use import::layout::route::{self, Content};
use model::{
    Level, LogSource, Order,
    log_header::Header,
    text::{excerpt, route::Route, time::Time},
};
use report::answer::{LineRow, Lines};

use super::{
    chunks::Chunks,
    library::Library,
    log_filter::{LogFilter, Picked, Row, range_exemption, time_error, time_of},
    matcher::Matcher,
    source_labels::source_labels,
    structured,
};

const MOST_MERGED: usize = 50;
const MOST_IN_A_WINDOW: usize = 1000;
const LONGEST_SHOWN: usize = 20_000;

/// Which rows to give.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// The first row. Without it, the rows are those around the line or time that the route asks for.
    pub first: Option<usize>,
    pub count: usize,
    /// The row whose credentials are to show.
    pub revealed: Option<usize>,
}

enum Rows {
    /// Every line of each file in turn: how many each has.
    All(Vec<usize>),
    Picked(Picked),
}

pub(crate) struct LogView {
    key: Route,
    /// The route without a range of time that does not apply.
    applied: Route,
    files: Vec<usize>,
    rows: Rows,
    matcher: Option<Matcher>,
    /// What all of its windows share.
    shape: Lines,
}

fn key(route: &Route) -> Route {
    let key = route.with("at", "").with("raw", "").with("wrap", "");
    // The line decides whether a range applies.
    if route.has_range() {
        key
    } else {
        key.with("line", "")
    }
}

impl LogView {
    pub(crate) fn is_for(&self, route: &Route) -> bool {
        self.key == key(route)
    }

    pub(crate) fn new(library: &Library, route: &Route) -> Self {
        let paths = || route.get("path").lines();
        let asked: Vec<usize> = paths()
            .take(MOST_MERGED)
            .filter_map(|path| library.find(path))
            .collect();
        let mut seen = std::collections::BTreeSet::new();
        let runs = asked.iter().flat_map(|&file| runs_of(library, file));
        let runs: Vec<usize> = runs.filter(|&file| seen.insert(file)).collect();
        let is_merged = asked.len() > 1;
        let has_other_runs = runs.len() > asked.len();
        let files = if route.has("runs") { runs } else { asked };
        let exemption = range_exemption(library, &files, route);
        let applied = if exemption.is_some() {
            route.without_range()
        } else {
            route.clone()
        };
        let mut filter = LogFilter::of(&applied, library.now, is_merged);
        let rows = if filter.changes_nothing() {
            Rows::All(
                files
                    .iter()
                    .map(|&file| count_lines(library, file))
                    .collect(),
            )
        } else {
            Rows::Picked(filter.pick(library, &files))
        };
        let note = match &rows {
            Rows::Picked(Picked {
                is_cut: true, rows, ..
            }) => Some(format!(
                "Only the first {} rows are shown. Narrow the filter to see the rest.",
                rows.len()
            )),
            _ => (paths().count() > MOST_MERGED)
                .then(|| format!("Only the first {MOST_MERGED} logs are merged.")),
        };
        let paths: Vec<String> = files
            .iter()
            .map(|&file| library.path(file).to_owned())
            .collect();
        let labels = if paths.len() > 1 {
            source_labels(&paths)
        } else {
            Vec::new()
        };
        let shape = Lines {
            paths,
            labels,
            has_other_runs,
            error: filter.error,
            note: note.or(exemption.map(str::to_owned)),
            ..Lines::default()
        };
        Self {
            key: key(route),
            applied,
            files,
            rows,
            matcher: filter.search.map(|search| search.matcher),
            shape,
        }
    }

    pub(crate) fn files(&self) -> &[usize] {
        &self.files
    }

    pub(crate) fn applied(&self) -> &Route {
        &self.applied
    }

    /// Adds `note` to every later window of this view.
    pub(crate) fn keep_note(&mut self, note: String) {
        self.shape.note = Some(note);
    }

    fn total(&self) -> usize {
        match &self.rows {
            Rows::All(counts) => counts.iter().sum(),
            Rows::Picked(picked) => picked.rows.len(),
        }
    }

    fn row(&self, mut at: usize) -> Option<Row> {
        match &self.rows {
            Rows::Picked(picked) => picked.rows.get(at).copied(),
            Rows::All(counts) => (0..).zip(counts).find_map(|(source, &count)| {
                let row = (at < count).then_some(Row::new(source, at as u32));
                at = at.saturating_sub(count);
                row
            }),
        }
    }

    fn row_of_line(&self, route: &Route) -> Option<usize> {
        let line = route.get("line").parse::<u32>().ok()?.checked_sub(1)?;
        let source = self
            .shape
            .paths
            .iter()
            .position(|path| Some(&**path) == route.get("path").lines().next())?;
        match &self.rows {
            Rows::All(counts) => ((line as usize) < counts[source])
                .then(|| counts[..source].iter().sum::<usize>() + line as usize),
            Rows::Picked(picked) => picked
                .rows
                .iter()
                .position(|row| row.source as usize == source && row.line == line),
        }
    }

    /// The first row at or after `wanted`, by halving.
    fn row_of_time(&self, library: &Library, chunks: &mut Chunks, wanted: Time) -> Option<usize> {
        let mut time_at = |at: usize| {
            (at..at + 200).map_while(|at| self.row(at)).find_map(|row| {
                let line =
                    chunks.line(library, self.files[row.source as usize], row.line.into())?;
                time_of(&Header::parse(line), library.now)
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
        wanted: Wanted,
    ) -> Lines {
        let (total, count) = (self.total(), wanted.count.min(MOST_IN_A_WINDOW));
        let jump = route.time_near("at", library.now);
        let focus = match jump {
            _ if wanted.first.is_some() => None,
            Some(time) => self.row_of_time(library, chunks, time),
            None => self.row_of_line(route),
        };
        let first = wanted
            .first
            .unwrap_or(focus.unwrap_or(0).saturating_sub(count / 2));
        let mut lines = Lines {
            total,
            first,
            focus,
            ..self.shape.clone()
        };
        if route.has("at") && jump.is_none() {
            lines.error.get_or_insert_with(|| time_error("at"));
        }
        for at in first..total.min(first.saturating_add(count)) {
            let Some(row) = self.line_row(library, chunks, at, wanted.revealed == Some(at)) else {
                lines.note = Some("The rest could not be read. The file has changed.".to_owned());
                break;
            };
            lines.rows.push(row);
        }
        lines
    }

    fn line_row(
        &mut self,
        library: &Library,
        chunks: &mut Chunks,
        at: usize,
        is_revealed: bool,
    ) -> Option<LineRow> {
        let row = self.row(at)?;
        let file = self.files[row.source as usize];
        let (block, range) = chunks.locate(library, file, row.line.into())?;
        let raw = model::text::lossy(&block.raw()[range.clone()]);
        let text = if is_revealed {
            raw.clone()
        } else {
            block.line(range)
        };
        let is_masked = text != raw;
        let text = printable(&text);
        let header = Header::parse(text.as_bytes());
        let (level, header_length) = (header.severity(), header_length(&text, &header));
        Some(LineRow {
            source: row.source as usize,
            number: row.line.saturating_add(1),
            time: if header_length > 0 {
                header.time().and_then(|time| time.resolve(library.now))
            } else {
                None
            },
            header: header_length,
            structured: text
                .get(header_length..)
                .and_then(|body| structured::of(&text, body)),
            text: match &mut self.matcher {
                Some(matcher) => matcher.split(&text),
                None => [text, String::new(), String::new()],
            },
            is_error: level >= Level::Error,
            is_warning: level == Level::Warning,
            is_masked,
            count: if let Rows::Picked(picked) = &self.rows {
                picked.counts.get(at).copied()
            } else {
                None
            },
        })
    }
}

fn printable(line: &str) -> String {
    let cut = if line.len() > LONGEST_SHOWN {
        "…"
    } else {
        ""
    };
    excerpt::head(line, LONGEST_SHOWN).replace(|c| excerpt::is_unprintable(c) && c != '\t', "·")
        + cut
}

/// How many bytes at the start of `line` say no more than its time and level.
fn header_length(line: &str, header: &Header) -> usize {
    const MESSAGE_KEY: &str = " msg=";
    // A journal's header names the host, and logrus's runs on into its message.
    if header.host.is_some() {
        0
    } else if header.is_logfmt()
        && let Some(at) = line.find(MESSAGE_KEY)
    {
        at + MESSAGE_KEY.len()
    } else {
        line.len() - header.body.len()
    }
}

/// The logs of the file's container, the oldest first. Another collection's are copies or excerpts, and no runs.
fn runs_of(library: &Library, file: usize) -> Vec<usize> {
    let own = route::route(library.path(file));
    let Content::Log(container @ LogSource { pod: Some(pod), .. }) = &own.content else {
        return vec![file];
    };
    let as_run = |(other, path)| {
        let found = route::route(path);
        let Content::Log(source) = found.content else {
            return None;
        };
        let is_same =
            (source.pod_id(), &source.container) == (container.pod_id(), &container.container);
        (is_same && found.root == own.root).then_some((source.run, path, other))
    };
    let siblings = library
        .paths_with(pod)
        .filter(|&(other, _)| other == file || library.size(other) != Some(0));
    let mut runs: Vec<_> = siblings.filter_map(as_run).collect();
    runs.order();
    runs.into_iter().map(|(.., file)| file).collect()
}

fn count_lines(library: &Library, file: usize) -> usize {
    // The last line may have no end, so the tail is read in any case.
    let mut total = 0;
    library.read_near(
        file,
        library.line_ends(file).unwrap_or(0),
        &mut |first, content| {
            total = first as usize;
            let _ = lines::blocks(content, |block| total += lines::count(block) as usize);
        },
    );
    total
}
