//! Cuts a JSON stream into documents and Lists into items, by counting brackets, so that no List is ever whole in memory.

use std::io::{self, BufRead, ErrorKind};

use archive::{limits, lines};
use model::document::{Item, Role};

use model::document::is_warning;

/// Calls `each` with every document. Returns how many were over the size limit.
pub fn split(content: &mut dyn BufRead, each: &mut dyn FnMut(Item)) -> io::Result<usize> {
    let mut splitter = Splitter {
        line: 1,
        ..Splitter::default()
    };
    loop {
        let bytes = content.fill_buf()?;
        if bytes.is_empty() {
            return if splitter.depth > 0 {
                Err(ErrorKind::UnexpectedEof.into())
            } else {
                Ok(splitter.oversized)
            };
        }
        splitter.take(bytes, each);
        let length = bytes.len();
        content.consume(length);
    }
}

#[derive(Default)]
struct Splitter {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the line so far, between documents.
    between: Vec<u8>,
    /// The depth of the items, while inside a list of them.
    item_depth: Option<usize>,
    had_items: bool,
    document: Vec<u8>,
    document_line: u32,
    item: Vec<u8>,
    item_line: u32,
    /// Of the first byte that has not been stored.
    line: u32,
    oversized: usize,
}

impl Splitter {
    fn take(&mut self, bytes: &[u8], each: &mut dyn FnMut(Item)) {
        let (mut at, mut stored) = (0, 0);
        while at < bytes.len() {
            if self.in_string {
                at = self.skip_string(bytes, at);
                continue;
            }
            let byte = bytes[at];
            if self.depth == 0 && !self.starts_document(byte) {
                at += 1;
                continue;
            }
            match byte {
                b'"' => self.in_string = true,
                b'{' | b'[' => {
                    if self.depth <= 1 || Some(self.depth) == self.item_depth {
                        self.store(&bytes[std::mem::replace(&mut stored, at)..at]);
                    }
                    self.open(byte);
                }
                b'}' | b']' => {
                    if self.depth <= 2 || Some(self.depth - 1) == self.item_depth {
                        self.store(&bytes[std::mem::replace(&mut stored, at + 1)..=at]);
                    }
                    self.close(each);
                }
                _ => {}
            }
            at += 1;
        }
        self.store(&bytes[stored..]);
    }

    /// Returns where the string ends, or the end of `bytes`.
    fn skip_string(&mut self, bytes: &[u8], from: usize) -> usize {
        let end = memchr::memchr(b'"', &bytes[from..]).map_or(bytes.len(), |length| from + length);
        let backslashes = bytes[from..end]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count();
        let escaped = (backslashes % 2 == 1) != (self.escaped && backslashes == end - from);
        if end == bytes.len() {
            self.escaped = escaped;
            return end;
        }
        (self.in_string, self.escaped) = (escaped, false);
        end + 1
    }

    /// Between documents, a bracket counts unless it is part of a warning.
    fn starts_document(&mut self, byte: u8) -> bool {
        if matches!(byte, b'{' | b'[') && !is_warning(&self.between) {
            return true;
        }
        if byte == b'\n' {
            self.between.clear();
        } else if self.between.len() < 16 {
            self.between.push(byte);
        }
        false
    }

    fn open(&mut self, bracket: u8) {
        if self.depth == 0 {
            self.document_line = self.line;
        }
        if Some(self.depth) == self.item_depth {
            self.item_line = self.line;
        }
        let before = self.document.trim_ascii_end();
        let after_items_key = || {
            before
                .strip_suffix(b":")
                .is_some_and(|key| key.trim_ascii_end().ends_with(b"\"items\""))
        };
        if bracket == b'['
            && self.item_depth.is_none()
            && (self.depth == 0 || (self.depth == 1 && after_items_key()))
        {
            self.document.extend_from_slice(b"[]");
            (self.item_depth, self.had_items) = (Some(self.depth + 1), true);
        }
        self.depth += 1;
    }

    fn close(&mut self, each: &mut dyn FnMut(Item)) {
        self.depth -= 1;
        if Some(self.depth) == self.item_depth {
            self.oversized += give(
                &mut self.item,
                self.item_line,
                Role::InList,
                &self.document,
                each,
            );
        } else if Some(self.depth + 1) == self.item_depth {
            self.item_depth = None;
        }
        if self.depth == 0 {
            let role = if std::mem::take(&mut self.had_items) {
                Role::List
            } else {
                Role::Alone
            };
            self.oversized += give(&mut self.document, self.document_line, role, &[], each);
        }
    }

    /// Adds bytes that all lie in the current item, or all outside it.
    fn store(&mut self, bytes: &[u8]) {
        self.line = self.line.saturating_add(lines::count(bytes));
        let into = match self.item_depth {
            Some(depth) if self.depth > depth => &mut self.item,
            None if self.depth > 0 => &mut self.document,
            _ => return,
        };
        if into.len() <= limits::DOCUMENT {
            into.extend_from_slice(bytes);
        }
    }
}

fn give(
    text: &mut Vec<u8>,
    first_line: u32,
    role: Role,
    list_start: &[u8],
    each: &mut dyn FnMut(Item),
) -> usize {
    let oversized = text.len() > limits::DOCUMENT;
    if !oversized {
        each(Item {
            list_start: &list_start[..list_start.len().min(400)],
            ..Item::whole(text, first_line, role)
        });
    }
    text.clear();
    usize::from(oversized)
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn items_come_out_whole_at_any_chunk_size() {
        let text = "Warning: [x] is old\n{\"items\": [\n{\"a\": \"}\\\"\\\\\", \"items\": \
            [{}]},\n{\"b\": [1]}\n], \"kind\": \"List\"}\n{\"c\": 1}";
        for chunk in 1..text.len() {
            let mut found = Vec::new();
            let mut each = |item: Item| {
                found.push((
                    item.first_line,
                    String::from_utf8_lossy(item.text).into_owned(),
                ))
            };
            split(
                &mut BufReader::with_capacity(chunk, text.as_bytes()),
                &mut each,
            )
            .unwrap();
            let expected = [
                (3, "{\"a\": \"}\\\"\\\\\", \"items\": [{}]}"),
                (4, "{\"b\": [1]}"),
                (2, "{\"items\": [], \"kind\": \"List\"}"),
                (6, "{\"c\": 1}"),
            ];
            assert_eq!(
                found,
                expected.map(|(line, text)| (line, text.to_owned())),
                "{chunk}"
            );
        }
    }
}
