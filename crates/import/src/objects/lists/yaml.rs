//! Cuts a YAML stream into documents and Lists into items, by indentation alone.
//!
//! A List may be far larger than memory, most items are of no interest, and one broken item should not cost the rest.

use std::io::{self, BufRead};

use archive::{limits, lines};
use model::{
    document::{Ending, Item, Role, is_warning},
    text::indent,
};

/// Calls `each` with every document. Returns how many were over a size limit.
pub fn split(content: &mut dyn BufRead, each: &mut dyn FnMut(Item)) -> io::Result<usize> {
    let mut splitter = Splitter {
        each,
        line: 0,
        document: Piece::default(),
        item: Piece::default(),
        list: None,
        oversized: 0,
        opens_with_dashes: false,
    };
    // After an error the last piece is not given: it would pass for an object that lacks its status.
    let lines::Tally {
        cut_lines,
        has_line_end,
    } = lines::read(content, |block| {
        lines::of(block).for_each(|line| splitter.take(line));
        true
    })?;
    splitter.end_document(if splitter.opens_with_dashes {
        Ending::EndOfFile { has_line_end }
    } else {
        Ending::Whole
    });
    Ok(cut_lines + splitter.oversized)
}

#[derive(Default)]
struct Piece {
    text: Vec<u8>,
    first_line: u32,
}

impl Piece {
    fn add(&mut self, line: &[u8], number: u32) {
        if self.text.is_empty() {
            self.first_line = number;
        }
        if self.text.len() <= limits::DOCUMENT {
            self.text.extend_from_slice(line);
        }
    }

    fn has_key(&self, key: &[u8]) -> bool {
        lines::of(&self.text).any(|line| line.starts_with(key))
    }

    /// Returns whether it was too large to give.
    fn give(&mut self, role: Role, ending: Ending, each: &mut dyn FnMut(Item)) -> bool {
        let oversized = self.text.len() > limits::DOCUMENT;
        if !oversized && !self.text.trim_ascii().is_empty() {
            let ending = if memchr::memchr(0, &self.text).is_some() {
                Ending::Lost
            } else {
                ending
            };
            each(Item {
                text: &self.text,
                first_line: self.first_line,
                role,
                ending,
                list_start: &[],
            });
        }
        self.text.clear();
        oversized
    }
}

#[derive(Clone, Copy)]
enum List {
    /// After `items:`, with the column of the items' dashes once it is known.
    Open(Option<usize>),
    Closed,
}

struct Splitter<'a> {
    each: &'a mut dyn FnMut(Item),
    line: u32,
    document: Piece,
    item: Piece,
    list: Option<List>,
    oversized: usize,
    opens_with_dashes: bool,
}

impl Splitter<'_> {
    fn take(&mut self, line: &[u8]) {
        self.line = self.line.saturating_add(1);
        if let Some(List::Open(column)) = self.list {
            if column == Some(0) && line[0] == b' ' {
                return self.item.add(line, self.line);
            }
            let depth = indent(line);
            if line[depth..].starts_with(b"- ") && column.is_none_or(|column| column == depth) {
                self.end_item(Ending::Whole);
                self.list = Some(List::Open(Some(depth)));
                return self.item.add(line, self.line);
            }
            if depth > 0 || matches!(line[0], b'\n' | b'\r' | b'#' | 0) {
                return self.item.add(line, self.line);
            }
            self.end_item(Ending::Whole);
            self.list = Some(List::Closed);
        }
        if line[0] == b' ' {
            return self.document.add(line, self.line);
        }
        match line.trim_ascii_end() {
            b"---" | b"..." => {
                self.opens_with_dashes |= self.line == 1;
                self.end_document(Ending::Whole);
            }
            b"items:" => self.list = Some(List::Open(None)),
            b"items: []" | b"items: null" => self.list = Some(List::Closed),
            key => {
                // Output appended to one file has no `---` between its documents.
                if key.starts_with(b"apiVersion:") && self.document.has_key(b"apiVersion:") {
                    self.end_document(Ending::Whole);
                }
                if !(self.document.text.is_empty() && is_warning(key)) {
                    self.document.add(line, self.line);
                }
            }
        }
    }

    fn end_item(&mut self, ending: Ending) {
        self.oversized += usize::from(self.item.give(Role::InList, ending, self.each));
    }

    fn end_document(&mut self, ending: Ending) {
        // `oc` sorts the keys, so `kind` comes after the items. Other tools write it first, or write only `items`.
        let lacks_kind = self.list.is_some()
            && self.document.has_key(b"apiVersion:")
            && !self.document.has_key(b"kind:");
        let ending = if lacks_kind { Ending::Lost } else { ending };
        self.end_item(if lacks_kind {
            Ending::Lost
        } else {
            Ending::Whole
        });
        let role = if self.list.take().is_some() {
            Role::List
        } else {
            Role::Alone
        };
        self.oversized += usize::from(self.document.give(role, ending, self.each));
    }
}
