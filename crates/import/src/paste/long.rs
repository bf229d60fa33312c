//! Text that is too long to hold, and so is streamed as one kind of thing.

use std::io::{self, Read};

use archive::limits;
use memchr::memmem;

use super::command::Command;

const TABLE_STARTS: [&str; 3] = ["\nNAME ", "\nNAMESPACE ", "\nName: "];

pub(crate) fn is_too_long(start: &[u8]) -> bool {
    let filled = || {
        start
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.trim_ascii().is_empty())
    };
    start.len() >= limits::PASTE
        || (start.len() > limits::PASTE_LINES && filled().count() > limits::PASTE_LINES)
}

pub(crate) fn has_tables(text: &[u8]) -> bool {
    TABLE_STARTS
        .iter()
        .any(|start| text.starts_with(&start.as_bytes()[1..]))
        || has_later_tables(text)
}

fn has_later_tables(text: &[u8]) -> bool {
    TABLE_STARTS
        .iter()
        .any(|start| memmem::find(text, start.as_bytes()).is_some())
}

/// Empties the lines with commands at the top, so that the output below starts the text and keeps its line numbers.
pub(crate) fn drop_commands(start: &mut Vec<u8>) {
    let is_command = |line: &&[u8]| {
        let text = String::from_utf8_lossy(line.trim_ascii());
        text.is_empty() || Command::parse(&text).is_some()
    };
    let lines: Vec<&[u8]> = start
        .split_inclusive(|&byte| byte == b'\n')
        .take(20)
        .take_while(is_command)
        .collect();
    let (length, blank) = (
        lines.iter().map(|line| line.len()).sum::<usize>(),
        vec![b'\n'; lines.len()],
    );
    start.splice(..length, blank);
}

/// Completes a sentence that starts with the path.
pub(crate) fn is_over_the_limit() -> String {
    format!(
        "is over {} MiB or {} lines",
        limits::PASTE >> 20,
        limits::PASTE_LINES
    )
}

/// Notes whether a text has a table or a description, which a stream of objects or a log leaves out.
pub(crate) struct Tables {
    /// The end of the last piece, in which a header may have begun.
    tail: Vec<u8>,
    has_any: bool,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            tail: vec![b'\n'],
            has_any: false,
        }
    }
}

impl Tables {
    pub(crate) fn look_in(&mut self, piece: &[u8]) {
        const OVERLAP: usize = 12;
        let (start, rest) = piece.split_at(piece.len().min(OVERLAP));
        self.tail.extend(start);
        self.has_any = self.has_any || has_later_tables(&self.tail) || has_later_tables(piece);
        self.tail
            .extend(&rest[rest.len().saturating_sub(OVERLAP)..]);
        self.tail.drain(..self.tail.len().saturating_sub(OVERLAP));
    }

    pub(crate) fn problem(&self, read_as: &str) -> Option<String> {
        self.has_any.then(|| {
            format!(
                "{}, so it was read as {read_as}, without its tables. Give those apart",
                is_over_the_limit()
            )
        })
    }
}

/// Passes text on, and looks for tables in it.
pub(crate) struct Watched<R> {
    text: R,
    pub tables: Tables,
}

impl<R> Watched<R> {
    pub(crate) fn new(text: R) -> Self {
        Self {
            text,
            tables: Tables::default(),
        }
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.text
            .read(into)
            .inspect(|&length| self.tables.look_in(&into[..length]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_seen_across_reads() {
        for (text, has_tables) in [
            ("{\"a\": \"long enough\"}\nNAMESPACE  NAME\n", true),
            ("{\"a\": \"the NAME is\"}\n", false),
        ] {
            for size in 1..text.len() {
                let mut watched = Watched::new(text.as_bytes());
                while watched.read(&mut vec![0; size]).unwrap() > 0 {}
                assert_eq!(watched.tables.has_any, has_tables, "{size}");
            }
        }
    }
}
