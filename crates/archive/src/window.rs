//! One member's bytes within its archive.

use std::io::{self, BufRead, ErrorKind, Read};

use super::stream::read_buffered;

/// Like `Take`, but an early end is an error, and it remembers whether the archive itself failed.
pub(crate) struct Window<'a> {
    archive: &'a mut dyn BufRead,
    left: u64,
    pub archive_failed: bool,
    /// Whether its last [`TAIL`] bytes are all zero, as far as they have been read.
    pub ends_in_zeros: bool,
}

/// No text ends in this many zero bytes, even in UTF-16, so they show a file that was padded with zeros.
const TAIL: u64 = 4;

impl<'a> Window<'a> {
    pub(crate) fn new(archive: &'a mut dyn BufRead, length: u64) -> Self {
        Self {
            archive,
            left: length,
            archive_failed: false,
            ends_in_zeros: length > 0,
        }
    }

    pub(crate) fn left(&self) -> u64 {
        self.left
    }
}

impl BufRead for Window<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.left == 0 {
            return Ok(&[]);
        }
        match self.archive.fill_buf() {
            Ok(bytes) if !bytes.is_empty() => {
                let bytes = &bytes[..self.left.min(bytes.len() as u64) as usize];
                let tail =
                    &bytes[self.left.saturating_sub(TAIL).min(bytes.len() as u64) as usize..];
                self.ends_in_zeros &= tail.iter().all(|&byte| byte == 0);
                Ok(bytes)
            }
            ended => {
                self.archive_failed = true;
                Err(ended
                    .err()
                    .unwrap_or_else(|| ErrorKind::UnexpectedEof.into()))
            }
        }
    }

    fn consume(&mut self, length: usize) {
        self.left -= length as u64;
        self.archive.consume(length);
    }
}

impl Read for Window<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
