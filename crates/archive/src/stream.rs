//! Small helpers for buffered streams.

use std::io::{self, BufRead, BufReader, Read};

/// The size of every buffer between two layers of a stream.
pub const BUFFER: usize = 256 << 10;

pub(crate) fn buffered<R: Read>(reader: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER, reader)
}

/// Reads `content` to its end without keeping it.
pub fn drain(content: &mut dyn BufRead) -> io::Result<()> {
    loop {
        match content.fill_buf()?.len() {
            0 => return Ok(()),
            length => content.consume(length),
        }
    }
}

/// `Read::read` for a type whose own logic is in `BufRead`.
pub fn read_buffered(source: &mut impl BufRead, into: &mut [u8]) -> io::Result<usize> {
    let length = source.fill_buf()?.read(into)?;
    source.consume(length);
    Ok(length)
}
