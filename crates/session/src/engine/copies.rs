//! Tells whether an archive was given before.

use std::io::{self, BufRead, BufReader, Read};

use archive::{
    input::{Input, Joined},
    sniff::{self, Format},
};

/// Whether the two files, each in its parts, are one archive byte for byte. Text is never a copy, since the order of
/// pastes says which is newer.
pub(super) fn is_same_archive(a: &[Input], b: &[Input]) -> bool {
    let size = |parts: &[Input]| parts.iter().map(|part| part.size).sum::<u64>();
    // A pipe has no size, and can be read only once.
    size(a) > 0 && size(a) == size(b) && is_archive(a) && are_equal(a, b).unwrap_or(false)
}

fn is_archive(parts: &[Input]) -> bool {
    let mut head = Vec::new();
    let read = Joined::new(parts, 0, |_| {})
        .take(sniff::HEAD as u64)
        .read_to_end(&mut head);
    read.is_ok() && Format::of(&head).is_some()
}

fn are_equal(a: &[Input], b: &[Input]) -> io::Result<bool> {
    let mut a = BufReader::with_capacity(archive::BUFFER, Joined::new(a, 0, |_| {}));
    let mut b = BufReader::with_capacity(archive::BUFFER, Joined::new(b, 0, |_| {}));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}
