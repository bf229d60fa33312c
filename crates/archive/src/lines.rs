//! Lines from a stream, without copying them.

use std::io::{self, BufRead};

use crate::limits;

/// Calls `each` with runs of whole lines. A line longer than [`limits::SEARCHED_LINE`] is cut; returns how many were.
///
/// What came before an error is still given out.
pub fn blocks(content: &mut dyn BufRead, mut each: impl FnMut(&[u8])) -> io::Result<usize> {
    blocks_while(content, |block| {
        each(block);
        true
    })
}

/// Like [`blocks`], but stops when `wants_more` returns false.
pub fn blocks_while(
    content: &mut dyn BufRead,
    wants_more: impl FnMut(&[u8]) -> bool,
) -> io::Result<usize> {
    read_up_to(limits::SEARCHED_LINE, content, wants_more).map(|tally| tally.cut_lines)
}

pub struct Tally {
    pub cut_lines: usize,
    /// Whether the last line had a line end of its own.
    pub has_line_end: bool,
}

/// Like [`blocks_while`], but cuts lines at [`limits::LINE`], and also tells whether the last line was complete.
pub fn read(content: &mut dyn BufRead, wants_more: impl FnMut(&[u8]) -> bool) -> io::Result<Tally> {
    read_up_to(limits::LINE, content, wants_more)
}

fn read_up_to(
    longest: usize,
    content: &mut dyn BufRead,
    mut wants_more: impl FnMut(&[u8]) -> bool,
) -> io::Result<Tally> {
    let mut splitter = Splitter {
        longest,
        ..Splitter::default()
    };
    let goes_on = std::cell::Cell::new(true);
    let mut each = |block: &[u8]| goes_on.set(goes_on.get() && wants_more(block));
    let outcome = loop {
        let bytes = match content.fill_buf() {
            Ok([]) => break Ok(()),
            Ok(bytes) => bytes,
            Err(error) => break Err(error),
        };
        splitter.feed(bytes, &mut each);
        let length = bytes.len();
        content.consume(length);
        if !goes_on.get() {
            return Ok(Tally {
                cut_lines: splitter.cut_lines,
                has_line_end: true,
            });
        }
    };
    let tally = splitter.finish(&mut each);
    outcome.map(|()| tally)
}

/// Makes blocks of whole lines from pieces that end anywhere.
pub struct Splitter {
    unfinished: Vec<u8>,
    longest: usize,
    cut_lines: usize,
}

impl Default for Splitter {
    fn default() -> Self {
        Self {
            unfinished: Vec::new(),
            longest: limits::LINE,
            cut_lines: 0,
        }
    }
}

impl Splitter {
    pub fn feed(&mut self, bytes: &[u8], each: &mut impl FnMut(&[u8])) {
        let mut rest = bytes;
        if !self.unfinished.is_empty()
            && let Some(end) = memchr::memchr(b'\n', rest)
        {
            self.add(&rest[..end]);
            self.give(each);
            rest = &rest[end + 1..];
        }
        let (whole, tail) = rest.split_at(memchr::memrchr(b'\n', rest).map_or(0, |end| end + 1));
        if !whole.is_empty() {
            each(whole);
        }
        self.add(tail);
    }

    pub fn finish(mut self, each: &mut impl FnMut(&[u8])) -> Tally {
        let has_line_end = self.unfinished.is_empty();
        if !has_line_end {
            self.give(each);
        }
        Tally {
            cut_lines: self.cut_lines,
            has_line_end,
        }
    }

    fn add(&mut self, bytes: &[u8]) {
        self.unfinished
            .extend_from_slice(&bytes[..bytes.len().min(self.longest - self.unfinished.len())]);
    }

    fn give(&mut self, each: &mut impl FnMut(&[u8])) {
        self.cut_lines += usize::from(self.unfinished.len() == self.longest);
        self.unfinished.push(b'\n');
        each(&self.unfinished);
        self.unfinished.clear();
    }
}

/// The lines of a block, each with its line end.
pub fn of(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', block)
        .map(move |end| &block[std::mem::replace(&mut start, end + 1)..=end])
}

/// The number of line ends.
pub fn count(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}
