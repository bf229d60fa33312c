//! Reads the fields that a zip's local headers and its directory have in common.

use std::io::{self, BufRead};

pub(super) fn member_name(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\\', "/")
}

pub(super) fn take<const N: usize>(archive: &mut dyn BufRead) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    archive.read_exact(&mut bytes).map(|()| bytes)
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |value, &byte| value << 8 | u64::from(byte))
}
