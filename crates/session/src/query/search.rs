//! Searches every file, a step at a time, so that results stream in and the user can stop.

use std::collections::BTreeSet;

use archive::lines;
use model::{
    LogSource,
    log_header::Header,
    text::{excerpt, route::Route, time::Time},
};
use report::answer::{FileHits, HitSource, Hits};

use super::{
    library::Library, library::log_source, log_filter::time_of, matcher::Matcher, safe_lines,
    safe_search::SafeSearch,
};

const BYTES_A_STEP: u64 = 48 << 20;
const LINES_A_FILE: usize = 5;
/// The page shows so many files, and beyond them the first of each container. No more are quoted.
const FILES_QUOTED: usize = 200;

fn source(path: &str) -> HitSource {
    let LogSource {
        namespace,
        container,
        ..
    } = log_source(path).unwrap_or_default();
    let in_path = || {
        Some(
            path.split_once("namespaces/")?
                .1
                .split_once('/')?
                .0
                .to_owned(),
        )
    };
    HitSource {
        namespace: namespace.or_else(in_path),
        container,
        first_and_last: None,
    }
}

pub fn step(library: &Library, route: &Route, from: usize) -> Hits {
    let total = library.count();
    let matcher = match Matcher::of(route) {
        Ok(Some(matcher)) => matcher,
        other => {
            return Hits {
                done: total,
                total,
                error: other.err(),
                ..Hits::default()
            };
        }
    };
    let (files, done) = next_files(library, route, from, 1);
    Hits {
        files: in_files(library, matcher, &files),
        done,
        total,
        error: None,
    }
}

/// The files of one step of a search that `workers` share, and where the next step starts.
pub(crate) fn next_files(
    library: &Library,
    route: &Route,
    from: usize,
    workers: usize,
) -> (Vec<usize>, usize) {
    let (mut files, mut bytes, mut done) = (Vec::new(), 0, from);
    // A step starts at a checkpoint, and in a large archive those lie far apart. So later steps are longer.
    let before: u64 = (0..from.min(library.count()))
        .filter_map(|file| library.size(file))
        .sum();
    let wanted = (BYTES_A_STEP * workers as u64).max(before / 8);
    while done < library.count() && (bytes < wanted || library.share_an_entry(done - 1, done)) {
        if library.path(done).contains(route.get("within")) {
            files.push(done);
            bytes += library.weight(done);
        }
        done += 1;
    }
    (files, done)
}

pub(crate) fn in_files(library: &Library, matcher: Matcher, files: &[usize]) -> Vec<FileHits> {
    let mut search = SafeSearch::new(matcher);
    let (mut found, mut groups) = (Vec::new(), BTreeSet::new());
    library.read(files, &mut |file, content| {
        let own = source(library.path(file));
        let group = (own.namespace.clone(), own.container.clone());
        let is_quoted = found.len() < FILES_QUOTED || !groups.contains(&group);
        let (mut count, mut number, mut quoted) = (0, 1_u32, Vec::new());
        let mut times: [Option<Time>; 2] = [None; 2];
        let time_of = |line: &[u8]| time_of(&Header::parse(line), library.now);
        let cut_lines = safe_lines::blocks_while(library.path(file), content, |safe| {
            let (block, mut last) = (safe.raw(), None);
            for line in search.lines(safe) {
                count += 1;
                if count <= LINES_A_FILE as u64 {
                    times[0] = times[0].or_else(|| time_of(&block[line.clone()]));
                }
                if quoted.len() < LINES_A_FILE && is_quoted {
                    quoted.push((
                        number.saturating_add(lines::count(&block[..line.start])),
                        safe.line(line.clone()).into_owned(),
                    ));
                }
                last = Some(line);
            }
            times[1] = last.and_then(|last| time_of(&block[last])).or(times[1]);
            if quoted.len() < LINES_A_FILE {
                number = number.saturating_add(lines::count(block));
            }
            true
        });
        library.note_cut_lines(file, cut_lines);
        if count > 0 {
            let path = library.path(file);
            let lines = quoted
                .into_iter()
                .map(|(number, line)| (number, shortened(search.matcher.split(&line))))
                .collect();
            let first_and_last = times
                .into_iter()
                .flatten()
                .min()
                .zip(times.into_iter().flatten().max());
            let source = HitSource {
                first_and_last,
                ..own
            };
            groups.insert(group);
            found.push(FileHits {
                path: path.to_owned(),
                count,
                source,
                lines,
            });
        }
    });
    found
}

fn shortened([before, hit, after]: [String; 3]) -> [String; 3] {
    let cut = excerpt::head(&before, before.len().saturating_sub(100)).len();
    let before = format!(
        "{}{}",
        if cut > 0 { "…" } else { "" },
        before[cut..].trim_start()
    );
    [
        before,
        excerpt::head(&hit, 200).to_owned(),
        excerpt::head(&after, 200).to_owned(),
    ]
}
