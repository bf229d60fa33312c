//! `kubectl cluster-info dump`: JSON Lists, and logs between marks. A folder has them in files, and standard output in a row.

use std::io::{self, BufRead, Read};

use archive::{limits, read_buffered};
use model::LogSource;

const START: &[u8] = b"==== START logs for container ";
const END: &[u8] = b"==== END logs for container ";
const LISTS: [&str; 7] = [
    "daemonsets",
    "deployments",
    "events",
    "pods",
    "replicasets",
    "replication-controllers",
    "services",
];

/// A comment, or the command, that someone left above the dump.
fn is_preamble(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with('#') || line.contains("cluster-info")
}

/// No other tool indents a List by four and starts it with its items' kind.
fn listed_kind(head: &str) -> Option<&str> {
    let mut lines = head.lines().skip_while(|line| is_preamble(line));
    lines.next().filter(|first| *first == "{")?;
    lines
        .next()?
        .strip_prefix(r#"    "kind": ""#)?
        .strip_suffix(r#"List","#)
        .filter(|kind| !kind.is_empty())
}

/// Whether this is all of a dump, as standard output gives it.
pub fn is_whole(head: &str) -> bool {
    listed_kind(head) == Some("Node")
}

/// The root of the dump that a file is a part of. Its path alone cannot tell, since the names are common ones.
pub fn root<'p>(path: &'p str, head: &str) -> Option<&'p str> {
    let file = path.rsplit('/').next()?;
    let above = |folders: usize| {
        &path[..path
            .rmatch_indices('/')
            .nth(folders)
            .map_or(0, |(slash, _)| slash + 1)]
    };
    match file.strip_suffix(".json") {
        _ if head.as_bytes().starts_with(START) => {
            Some(if file == "logs.txt" { above(2) } else { path })
        }
        Some("nodes") if is_whole(head) => Some(above(0)),
        Some(name) if LISTS.contains(&name) && listed_kind(head).is_some() => Some(above(1)),
        _ => is_whole(head).then_some(path),
    }
}

pub enum LogPart<'l> {
    Start(LogSource),
    Line(u32, &'l [u8]),
    End,
}

/// Reads the Lists, with an empty line for each line of a log. The logs go to `take`.
pub struct Lists<'c, F> {
    content: &'c mut dyn BufRead,
    take: F,
    line: Vec<u8>,
    given: usize,
    number: u32,
    is_in_log: bool,
    is_in_preamble: bool,
}

impl<'c, F: FnMut(LogPart)> Lists<'c, F> {
    pub fn new(content: &'c mut dyn BufRead, take: F) -> Self {
        Self {
            content,
            take,
            line: Vec::new(),
            given: 0,
            number: 0,
            is_in_log: false,
            is_in_preamble: true,
        }
    }

    fn next_line(&mut self) -> io::Result<()> {
        self.line.clear();
        self.given = 0;
        (&mut *self.content)
            .take(limits::LINE as u64)
            .read_until(b'\n', &mut self.line)?;
        let (number, has_end) = (self.number.saturating_add(1), self.line.ends_with(b"\n"));
        self.number += u32::from(has_end && self.number < u32::MAX);
        self.is_in_preamble = self.is_in_preamble
            && !self.line.is_empty()
            && !self.line.starts_with(START)
            && is_preamble(&String::from_utf8_lossy(&self.line));
        if let Some(source) = self.line.strip_prefix(START).and_then(source) {
            self.is_in_log = true;
            (self.take)(LogPart::Start(source));
        } else if self.is_in_log && !self.line.is_empty() {
            // A log may lack its last line end.
            let end = memchr::memmem::rfind(&self.line, END);
            (self.take)(LogPart::Line(
                number,
                &self.line[..end.unwrap_or(self.line.len())],
            ));
            if end.is_some() {
                self.is_in_log = false;
                (self.take)(LogPart::End);
            }
        } else if !self.is_in_preamble {
            return Ok(());
        }
        self.line = vec![if has_end { b'\n' } else { b' ' }];
        Ok(())
    }
}

/// From `<container> of pod <namespace>/<pod> ====`.
fn source(mark: &[u8]) -> Option<LogSource> {
    let (container, pod) = std::str::from_utf8(mark)
        .ok()?
        .trim_end()
        .strip_suffix(" ====")?
        .split_once(" of pod ")?;
    let (namespace, pod) = pod.split_once('/')?;
    let [namespace, pod, container] = [namespace, pod, container].map(|name| Some(name.to_owned()));
    Some(LogSource {
        namespace,
        pod,
        container,
        ..LogSource::default()
    })
}

impl<F: FnMut(LogPart)> BufRead for Lists<'_, F> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.given >= self.line.len() {
            self.next_line()?;
        }
        Ok(&self.line[self.given..])
    }

    fn consume(&mut self, length: usize) {
        self.given += length;
    }
}

impl<F: FnMut(LogPart)> Read for Lists<'_, F> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
