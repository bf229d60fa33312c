//! Text as people save it: with a byte order mark, in UTF-16, or with terminal colours.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Read},
};

use archive::{input::Input, peek::Peeked};
use regex::regex;

/// Enough to tell what a text is.
const HEAD: usize = 4096;

/// Runs `read` on `content` as plain UTF-8.
pub fn as_utf8<T>(
    content: &mut dyn BufRead,
    read: impl FnOnce(&mut Peeked<&mut dyn BufRead>) -> T,
) -> T {
    let mut content = Peeked::new(content, 4);
    let (mark, big_endian) = encoding_of(content.head());
    if mark > 0 {
        content.consume(mark);
    }
    match big_endian {
        Some(big_endian) => without_colours(
            &mut BufReader::new(Utf16 {
                content,
                big_endian,
                high: None,
            }),
            read,
        ),
        None => without_colours(&mut content, read),
    }
}

/// The start of a text that needs no decoding, as [`as_utf8`] would show it.
pub(crate) fn plain_head(start: &[u8]) -> Option<&[u8]> {
    Some(&start[..start.len().min(HEAD)])
        .filter(|head| encoding_of(head) == (0, None) && !has_colours(head))
}

fn has_colours(head: &[u8]) -> bool {
    memchr::memmem::find(head, b"\x1b[").is_some()
}

/// The length of its byte order mark, and for UTF-16 whether it is big-endian.
fn encoding_of(head: &[u8]) -> (usize, Option<bool>) {
    match *head {
        [0xef, 0xbb, 0xbf, ..] => (3, None),
        [0xff, 0xfe, ..] => (2, Some(false)),
        [0xfe, 0xff, ..] => (2, Some(true)),
        [9..=126, 0, 9..=126, 0, ..] => (0, Some(false)),
        [0, 9..=126, 0, 9..=126, ..] => (0, Some(true)),
        _ => (0, None),
    }
}

fn without_colours<T>(
    content: &mut dyn BufRead,
    read: impl FnOnce(&mut Peeked<&mut dyn BufRead>) -> T,
) -> T {
    let mut content = Peeked::new(content, HEAD);
    if !has_colours(content.head()) {
        return read(&mut content);
    }
    let mut plain = BufReader::new(Colourless {
        content,
        state: Escape::Outside,
    });
    read(&mut Peeked::new(&mut plain, HEAD))
}

/// `line` without colour codes, for those that start late in a text.
pub(crate) fn strip_colours(line: &str) -> Cow<'_, str> {
    if !line.contains('\x1b') {
        return Cow::Borrowed(line);
    }
    regex!(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07]*\x07").replace_all(line, "")
}

struct Utf16<R> {
    content: R,
    big_endian: bool,
    /// The first half of a surrogate pair.
    high: Option<u16>,
}

impl<R: BufRead> Read for Utf16<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while written + 8 <= into.len() && !self.content.fill_buf()?.is_empty() {
            let mut pair = [0; 2];
            if self.content.read_exact(&mut pair).is_err() {
                break;
            }
            let unit = if self.big_endian {
                u16::from_be_bytes(pair)
            } else {
                u16::from_le_bytes(pair)
            };
            if self.high.is_none() && (0xd800..0xdc00).contains(&unit) {
                self.high = Some(unit);
                continue;
            }
            for letter in char::decode_utf16(self.high.take().into_iter().chain([unit])) {
                written += letter
                    .unwrap_or(char::REPLACEMENT_CHARACTER)
                    .encode_utf8(&mut into[written..])
                    .len();
            }
        }
        Ok(written)
    }
}

#[derive(Clone, Copy)]
enum Escape {
    Outside,
    Started,
    Parameters,
}

struct Colourless<R> {
    content: R,
    state: Escape,
}

impl<R: Read> Read for Colourless<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            let (length, mut kept) = (self.content.read(into)?, 0);
            for at in 0..length {
                self.state = match (self.state, into[at]) {
                    (_, 0x1b) => Escape::Started,
                    (Escape::Started, b'[') | (Escape::Parameters, b' '..=b'?') => {
                        Escape::Parameters
                    }
                    (Escape::Parameters, b'@'..=b'~') => Escape::Outside,
                    (_, byte) => {
                        into[kept] = byte;
                        kept += 1;
                        Escape::Outside
                    }
                };
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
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
