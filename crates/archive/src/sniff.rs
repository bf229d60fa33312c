//! Tells from a file's first bytes which archive it is, or that it holds no cluster data.

use serde::{Deserialize, Serialize};

/// How many bytes are needed: one tar header.
pub const HEAD: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
    Zip,
    Tar,
}

impl Format {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => {
                Some(Self::Zip)
            }
            _ if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) => {
                Some(Self::Tar)
            }
            _ if head.len() >= HEAD && is_tar_header(&head[..HEAD]) => Some(Self::Tar),
            _ => None,
        }
    }
}

/// Recognises files that hold no cluster data, such as a login page. Returns the rest of a sentence that starts with
/// the name of the file.
pub fn foreign(head: &[u8]) -> Option<&'static str> {
    const BINARY: &str = "is binary data of no known format";
    const MAGIC: &[(&[u8], &str)] = &[
        (
            b"\x89PNG",
            "is a PNG image. If it shows a terminal, paste the text instead",
        ),
        (
            b"\xff\xd8\xff",
            "is a JPEG image. If it shows a terminal, paste the text instead",
        ),
        (b"GIF8", "is a GIF image"),
        (b"RIFF", "is an image or a recording"),
        (b"%PDF-", "is a PDF document"),
        (
            b"7z\xbc\xaf\x27\x1c",
            "is a 7-Zip archive. Unpack it and give the folder",
        ),
        (
            b"Rar!\x1a\x07",
            "is a RAR archive. Unpack it and give the folder",
        ),
        (
            b"\x04\x22\x4d\x18",
            "is compressed with LZ4. Unpack it first",
        ),
        (b"\x7fELF", "is a program"),
        (b"Salted__", "is encrypted with OpenSSL. Decrypt it first"),
        (
            b"-----BEGIN PGP MESSAGE",
            "is encrypted with PGP. Decrypt it first",
        ),
        (
            b"version https://git-lfs",
            "is a Git LFS pointer, not the file that it points to",
        ),
        (
            b"This file contained potentially sensitive",
            "is only CI's redaction notice: its content was removed",
        ),
    ];
    if let Some((_, what)) = MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Some(what);
    }
    if !head.trim_ascii_start().starts_with(b"<") {
        return is_binary(&head[..head.len().min(2 * HEAD)]).then_some(BINARY);
    }
    let start = String::from_utf8_lossy(&head[..head.len().min(HEAD)])
        .trim_start()
        .to_ascii_lowercase();
    if ["<!doctype html", "<html", "<head"]
        .iter()
        .any(|tag| start.starts_with(tag) || (start.starts_with('<') && start.contains(tag)))
    {
        return Some(
            "is an HTML page, probably a login or error page saved in place of the file. Download it again",
        );
    }
    if start.starts_with("<?xml") && start.contains("<error>") {
        return Some(
            "is a storage server's error message, saved in place of the file. Download it again",
        );
    }
    is_binary(head).then_some(BINARY)
}

/// Whether a block of 512 bytes has the checksum of a tar header.
pub(super) fn is_tar_header(block: &[u8]) -> bool {
    const FIELD: std::ops::Range<usize> = 148..156;
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let stated = std::str::from_utf8(&block[FIELD])
        .unwrap_or_default()
        .trim_matches(['\0', ' ']);
    u32::from_str_radix(stated, 8) == Ok(sum(block) - sum(&block[FIELD]) + 8 * u32::from(b' '))
}

/// Logs may hold NUL bytes and a little damage, so this asks for a share of other control bytes.
fn is_binary(head: &[u8]) -> bool {
    let odd = head
        .iter()
        .filter(|byte| matches!(byte, 1..=6 | 14..=26 | 28..=31))
        .count();
    odd * 25 > head.len()
}
