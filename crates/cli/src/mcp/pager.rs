//! Keeps one page of an answer, and says what was cut.

use std::io::{self, Write};

use model::text::{self, excerpt::head};
use regex::regex;

/// About 4,000 tokens.
const PAGE_BYTES: usize = 16_000;
const LONGEST_LINE: usize = 2000;
/// Lines past the page are only counted, and only so many.
const MOST_COUNTED: usize = 10_000;

#[derive(Default)]
pub(super) struct Pager {
    offset: usize,
    /// How many lines were written, also outside the page.
    lines: usize,
    unfinished: Vec<u8>,
    page: String,
    shown: usize,
    /// Nearly every line of a log starts with the same long path.
    last_path: String,
}

impl Pager {
    pub(super) fn starting_at(offset: usize) -> Self {
        Self {
            offset,
            ..Self::default()
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines == 0
    }

    fn lines_after(&self) -> usize {
        self.lines
            .saturating_sub(self.offset.saturating_add(self.shown))
    }

    fn end_line(&mut self) {
        let bytes = std::mem::take(&mut self.unfinished);
        if self.lines >= self.offset && self.page.len() < PAGE_BYTES {
            let whole = text::lossy(&bytes);
            let line = match regex!(r"^([^\s:]+/[^\s:]+):([0-9]+:.*)$")
                .captures(&whole)
                .map(|found| found.extract())
            {
                Some((_, [path, rest])) => {
                    if self.last_path != path {
                        self.page.extend(["In ", path, ":\n"]);
                        path.clone_into(&mut self.last_path);
                    }
                    rest
                }
                None => &whole,
            };
            let cut = line
                .len()
                .checked_sub(LONGEST_LINE)
                .map(|more| format!("… [{more} more characters were cut]"));
            self.page
                .extend([head(line, LONGEST_LINE), &*cut.unwrap_or_default(), "\n"]);
            self.shown += 1;
        }
        self.lines += 1;
    }

    pub(super) fn page(self) -> String {
        let (end, after) = (self.offset.saturating_add(self.shown), self.lines_after());
        match after {
            0 if self.shown == 0 && self.lines > 0 => {
                format!("The answer has only {} lines.", self.lines)
            }
            0 => self.page,
            _ => {
                let more = if after >= MOST_COUNTED {
                    format!("Over {MOST_COUNTED}")
                } else {
                    after.to_string()
                };
                format!(
                    "{}[{more} more lines were cut. Narrow the question, or call again with offset={end}.]",
                    self.page
                )
            }
        }
    }
}

impl Write for Pager {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.lines_after() >= MOST_COUNTED {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            self.unfinished
                .extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.unfinished.is_empty() {
            self.end_line();
        }
        Ok(())
    }
}
