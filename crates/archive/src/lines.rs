//! Lines from a stream, without copying them.

use std::io::{self, BufRead};

use crate::limits;
use wide::u8x64;

/// Calls `each` with runs of whole lines. A line longer than [`limits::LINE`] is cut; returns how many were.
///
/// What came before an error is still given out.
pub fn blocks(content: &mut dyn BufRead, mut each: impl FnMut(&[u8])) -> io::Result<usize> {
    blocks_while(content, |block| {
        each(block);
        true
    })
}

/// The same, until `wants_more` says no.
pub fn blocks_while(
    content: &mut dyn BufRead,
    wants_more: impl FnMut(&[u8]) -> bool,
) -> io::Result<usize> {
    read(content, wants_more).map(|tally| tally.cut_lines)
}

pub struct Tally {
    pub cut_lines: usize,
    /// Whether the last line had a line end of its own.
    pub has_line_end: bool,
}

/// The same, with all that is known of the lines afterwards.
pub fn read(
    content: &mut dyn BufRead,
    mut wants_more: impl FnMut(&[u8]) -> bool,
) -> io::Result<Tally> {
    let (mut splitter, goes_on) = (Splitter::default(), std::cell::Cell::new(true));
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
#[derive(Default)]
pub struct Splitter {
    unfinished: Vec<u8>,
    cut_lines: usize,
}

impl Splitter {
    pub fn feed(&mut self, bytes: &[u8], each: &mut impl FnMut(&[u8])) {
        let mut rest = bytes;
        if let Some(end) = memchr::memchr(b'\n', rest).filter(|_| !self.unfinished.is_empty()) {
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
            .extend_from_slice(&bytes[..bytes.len().min(limits::LINE - self.unfinished.len())]);
    }

    fn give(&mut self, each: &mut impl FnMut(&[u8])) {
        self.cut_lines += usize::from(self.unfinished.len() == limits::LINE);
        self.unfinished.push(b'\n');
        each(&self.unfinished);
        self.unfinished.clear();
    }
}

/// The lines of a block, each with its line end.
pub fn of(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    Lines {
        block,
        start: 0,
        scanned: 0,
        ends: 0,
    }
}

/// Finds all line ends of a stride at once: on the page, starting `memchr` for each line costs more than its search.
struct Lines<'a> {
    block: &'a [u8],
    start: usize,
    scanned: usize,
    /// One bit for each line end in the last stride that is still to be given out.
    ends: u64,
}

const STRIDE: usize = 64;

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        while self.ends == 0 {
            let rest = self.block.get(self.scanned..)?;
            self.ends = match rest.first_chunk() {
                Some(stride) => line_ends(stride),
                None => memchr::memchr_iter(b'\n', rest).fold(0, |ends, at| ends | 1 << at),
            };
            self.scanned += STRIDE;
        }
        let end = self.scanned - STRIDE + self.ends.trailing_zeros() as usize + 1;
        self.ends &= self.ends - 1;
        Some(&self.block[std::mem::replace(&mut self.start, end)..end])
    }
}

#[inline(always)]
fn line_ends(stride: &[u8; STRIDE]) -> u64 {
    u8x64::from_array(*stride)
        .simd_eq(u8x64::splat(b'\n'))
        .to_bitmask()
}

pub fn count(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_end_at_every_place_of_a_stride() {
        let mut random = fastrand::Rng::with_seed(9);
        for length in 0..400 {
            let rarity = random.u8(1..100);
            let block: Vec<u8> = (0..length)
                .map(|_| {
                    if random.u8(..rarity) == 0 {
                        b'\n'
                    } else {
                        b'x'
                    }
                })
                .collect();
            let whole = block
                .split_inclusive(|&byte| byte == b'\n')
                .filter(|line| line.ends_with(b"\n"));
            assert!(super::of(&block).eq(whole), "{block:?}");
        }
    }
}
