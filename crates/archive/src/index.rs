//! What the first pass notes, so that any member can be read again from any line.
//!
//! Offsets and lines count in the *base*: the stream that is left when the outer compression is undone.

use std::{
    cell::RefCell,
    io::{self, BufRead, Read},
    ops::Range,
    rc::Rc,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{gzip::Checkpoints, sniff::Format, stream::read_buffered};

/// Bytes between two marks. They take 16 bytes each.
const MARK_EVERY: u64 = 512 << 10;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mark {
    pub offset: u64,
    pub lines: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub members: Vec<Member>,
    /// The compression around the base, the outermost first.
    pub(super) layers: Vec<Format>,
    pub(super) is_zip: bool,
    pub(super) checkpoints: Rc<RefCell<Checkpoints>>,
    pub(super) marks: Vec<Mark>,
    #[serde(skip)]
    at: Mark,
    /// Where the base's current entry starts, and its first member.
    #[serde(skip)]
    entry: (Mark, usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub path: Arc<str>,
    pub size: Option<u64>,
    /// The entry of the base that holds it, and the length of that entry's path. None if it was never reached.
    pub(super) entry: Option<(Range<u64>, usize)>,
    /// The range of the base's lines that it takes, if it is stored there without compression.
    pub(super) lines: Option<Range<u64>>,
}

impl Index {
    /// For a file that the first pass did not open.
    pub(crate) fn of_unread(path: &str, size: u64) -> Self {
        let mut index = Self::default();
        index.add(&path.into(), Some(size), false);
        index
    }

    /// A smaller index for reading only `members`. None if the compression allows no seeking.
    pub fn excerpt(&self, members: impl Iterator<Item = usize>) -> Option<Self> {
        if !matches!(self.layers[..], [] | [Format::Gzip]) {
            return None;
        }
        let members: Vec<Member> = members.map(|member| self.members[member].clone()).collect();
        let starts = members
            .iter()
            .filter_map(|member| Some(member.entry.as_ref()?.0.start));
        let checkpoints = Rc::new(self.checkpoints.borrow().leading_to(starts)?.into());
        Some(Self {
            members,
            layers: self.layers.clone(),
            is_zip: self.is_zip,
            checkpoints,
            ..Self::default()
        })
    }

    pub(super) fn begin_entry(&mut self) {
        self.entry = (self.at, self.members.len());
    }

    pub(super) fn add(&mut self, path: &Arc<str>, size: Option<u64>, is_plain_in_base: bool) {
        self.members.push(Member {
            path: path.clone(),
            size,
            entry: None,
            lines: is_plain_in_base.then_some(0..0),
        });
    }

    pub(super) fn end_entry(&mut self, path: &str) {
        let (start, first) = self.entry;
        for member in &mut self.members[first..] {
            member.entry = Some((start.offset..self.at.offset, path.len()));
            if member.lines.is_some() {
                (member.lines, member.size) = (
                    Some(start.lines..self.at.lines),
                    Some(self.at.offset - start.offset),
                );
            }
        }
        self.begin_entry();
    }
}

/// The base, counting what is taken from it.
pub(super) struct Tracked<'a> {
    pub base: &'a mut dyn BufRead,
    pub index: &'a RefCell<Index>,
}

impl BufRead for Tracked<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.base.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        if length == 0 {
            return;
        }
        let taken = self
            .base
            .fill_buf()
            .map_or(&[][..], |bytes| &bytes[..length]);
        let index = &mut *self.index.borrow_mut();
        index.at.offset += length as u64;
        index.at.lines += memchr::memchr_iter(b'\n', taken).count() as u64;
        if index.at.offset - index.marks.last().map_or(0, |last| last.offset) >= MARK_EVERY {
            index.marks.push(index.at);
        }
        self.base.consume(length);
    }
}

impl Read for Tracked<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
