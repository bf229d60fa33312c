//! Notices a read that fails, whatever its reader makes of the error.

use std::io::{self, BufRead, Read};

use archive::read_buffered;
use import::encoding;

/// Gives `read` the content as UTF-8. Returns whether all that it asked for could be read.
pub(super) fn as_text(content: &mut dyn BufRead, read: impl FnOnce(&mut dyn BufRead)) -> bool {
    let mut watched = Watched {
        content,
        has_failed: false,
    };
    encoding::as_utf8(&mut watched, |text| read(text));
    !watched.has_failed
}

struct Watched<'c> {
    content: &'c mut dyn BufRead,
    has_failed: bool,
}

impl BufRead for Watched<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.content
            .fill_buf()
            .inspect_err(|_| self.has_failed = true)
    }

    fn consume(&mut self, length: usize) {
        self.content.consume(length);
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
