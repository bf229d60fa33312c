//! Turns text as people save it (with a byte order mark, in UTF-16, or with terminal colours) into plain UTF-8.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use archive::{BUFFER, input::Input, peek::Peeked, read_buffered};

/// So many bytes at the start of a text decide its format, and whether it has colours.
const HEAD: usize = 4096;

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
const UTF16_LE_BOM: &[u8] = b"\xff\xfe";
const UTF16_BE_BOM: &[u8] = b"\xfe\xff";
const ESCAPE: u8 = 0x1b;

/// Runs `read` on `content` as plain UTF-8. UTF-16 is known only by its byte order mark.
pub fn as_utf8<T>(
    content: &mut dyn BufRead,
    read: impl FnOnce(&mut Peeked<&mut dyn BufRead>) -> T,
) -> T {
    let mut content = Peeked::new(content, UTF8_BOM.len());
    let bom = byte_order_mark(content.head());
    if let Some(bom) = bom {
        content.consume(bom.len());
    }
    let code_unit = match bom {
        Some(UTF16_LE_BOM) => u16::from_le_bytes,
        Some(UTF16_BE_BOM) => u16::from_be_bytes,
        _ => return without_colours(&mut content, read),
    };
    let mut decoded = Converted::new(|piece| next_of_utf16(&mut content, code_unit, piece));
    without_colours(&mut decoded, read)
}

/// The head of a text that [`as_utf8`] would leave unchanged. None if the text needs converting.
pub(crate) fn plain_head(start: &[u8]) -> Option<&[u8]> {
    let head = &start[..start.len().min(HEAD)];
    (byte_order_mark(head).is_none() && !has_colours(head)).then_some(head)
}

fn byte_order_mark(head: &[u8]) -> Option<&'static [u8]> {
    [UTF8_BOM, UTF16_LE_BOM, UTF16_BE_BOM]
        .into_iter()
        .find(|bom| head.starts_with(bom))
}

fn has_colours(head: &[u8]) -> bool {
    memchr::memmem::find(head, &[ESCAPE, b'[']).is_some()
}

fn without_colours<T>(
    content: &mut dyn BufRead,
    read: impl FnOnce(&mut Peeked<&mut dyn BufRead>) -> T,
) -> T {
    let mut content = Peeked::new(content, HEAD);
    if !has_colours(content.head()) {
        return read(&mut content);
    }
    let mut plain = Converted::new(|piece| next_without_colours(&mut content, piece));
    read(&mut Peeked::new(&mut plain, HEAD))
}

/// One line without its terminal escape sequences.
pub(crate) fn strip_colours(line: &str) -> Cow<'_, str> {
    if line.contains(char::from(ESCAPE)) {
        anstream::adapter::strip_str(line).to_string().into()
    } else {
        line.into()
    }
}

/// Strips each line by itself, so that an escape sequence that never ends costs only the rest of its line.
fn next_without_colours(content: &mut dyn BufRead, piece: &mut Vec<u8>) -> io::Result<()> {
    let mut line = Vec::new();
    while piece.len() < BUFFER {
        line.clear();
        let outcome = content.take(BUFFER as u64).read_until(b'\n', &mut line);
        let (text, line_end) = line.split_at(line.trim_ascii_end().len());
        if text.contains(&ESCAPE) {
            piece.extend(anstream::adapter::strip_bytes(text).flatten());
        } else {
            piece.extend(text);
        }
        piece.extend(line_end);
        if outcome? == 0 {
            break;
        }
    }
    Ok(())
}

fn next_of_utf16(
    content: &mut dyn BufRead,
    code_unit: fn([u8; 2]) -> u16,
    piece: &mut Vec<u8>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut outcome = content.take(BUFFER as u64).read_to_end(&mut bytes);
    let ends_within_a_surrogate_pair = bytes
        .last_chunk()
        .is_some_and(|&last| (0xd800..0xdc00).contains(&code_unit(last)));
    if ends_within_a_surrogate_pair && outcome.is_ok() {
        outcome = content.take(2).read_to_end(&mut bytes);
    }
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(code_unit).collect();
    *piece = String::from_utf16_lossy(&units).into_bytes();
    outcome.map(drop)
}

/// A reader of the pieces that `next_piece` writes. An empty piece ends it.
struct Converted<F> {
    next_piece: F,
    piece: Cursor<Vec<u8>>,
    /// Held back until the bytes before it have been read.
    failure: Option<io::Error>,
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<()>> Converted<F> {
    fn new(next_piece: F) -> Self {
        Self {
            next_piece,
            piece: Cursor::default(),
            failure: None,
        }
    }
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<()>> BufRead for Converted<F> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece.fill_buf()?.is_empty() && self.failure.is_none() {
            self.piece = Cursor::default();
            self.failure = (self.next_piece)(self.piece.get_mut()).err();
        }
        match self.piece.fill_buf()? {
            [] => self.failure.take().map_or(Ok(&[]), Err),
            bytes => Ok(bytes),
        }
    }

    fn consume(&mut self, length: usize) {
        self.piece.consume(length);
    }
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<()>> Read for Converted<F> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}

/// The start of a file as text, for telling the project's own formats from cluster data.
pub fn start_of(input: &Input, most: u64) -> String {
    let mut bytes = Vec::new();
    if let Ok(file) = (input.open)(0) {
        let _ = as_utf8(&mut BufReader::new(file), |text| {
            text.take(most).read_to_end(&mut bytes)
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(mut bytes: &[u8]) -> String {
        as_utf8(&mut bytes, |text| io::read_to_string(text)).unwrap()
    }

    #[test]
    fn a_surrogate_pair_survives_the_end_of_a_piece() {
        let text = "x".repeat(BUFFER / 2 - 1) + "🙃 end";
        let bytes: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        assert!(converted(&bytes) == text);
    }

    #[test]
    fn an_unfinished_escape_sequence_ends_with_its_line() {
        assert_eq!(
            converted("\x1b[31mréd\x1b[0m\x1b]0;title\r\nnext\n".as_bytes()),
            "réd\r\nnext\n"
        );
    }
}
