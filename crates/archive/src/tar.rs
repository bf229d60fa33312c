//! Steps through a tar stream. The `tar` crate parses the headers; its reader would copy every skipped byte.

use std::io::{self, BufRead, Read};

use tar::{EntryType, Header, PaxExtensions};

use super::{
    Spot, Walker,
    error::{Stopped, corrupt, refusal},
    limits,
    sniff::is_tar_header,
    stream::drain,
    tar_end::End,
    window::Window,
};

const BLOCK: usize = 512;

/// What the headers before a member say about it.
#[derive(Default)]
struct Extension {
    name: Option<String>,
    size: Option<u64>,
}

pub(super) async fn walk(
    walker: &mut Walker<'_>,
    spot: Spot<'_>,
    archive: &mut dyn BufRead,
) -> io::Result<()> {
    let mut name = String::new();
    members(walker, spot, archive, &mut name)
        .await
        .map_err(|error| Stopped::at(error, &name))
}

async fn members(
    walker: &mut Walker<'_>,
    spot: Spot<'_>,
    archive: &mut dyn BufRead,
    name: &mut String,
) -> io::Result<()> {
    let mut extension = Extension::default();
    let mut block = Vec::with_capacity(BLOCK);
    let mut end = End::default();
    loop {
        block.clear();
        if (&mut *archive).take(BLOCK as u64).read_to_end(&mut block)? < BLOCK {
            return if end.zeros > 0 {
                check(&end)
            } else {
                Err(io::ErrorKind::UnexpectedEof.into())
            };
        }
        // Reading on after the end marker takes in joined archives, and reaches the compressor's checksum.
        if block == [0; BLOCK] {
            end.zeros += BLOCK as u64;
            continue;
        }
        if !is_tar_header(&block) {
            let is_after_end = end.zeros > 0 && end.is_sound() && !has_another_header(archive)?;
            return if is_after_end {
                Ok(())
            } else {
                Err(corrupt("a tar header is damaged"))
            };
        }
        if end.zeros > 0
            && let Err(hole) = check(&std::mem::take(&mut end))
        {
            walker.report(spot.path, &Stopped::at(hole, name));
        }
        let header = Header::from_byte_slice(&block);
        let size = match header.entry_type() {
            EntryType::GNULongName | EntryType::XHeader => extension.read(header, archive)?,
            EntryType::GNULongLink | EntryType::XGlobalHeader => {
                skip(archive, header.entry_size()?)?
            }
            kind => {
                let Extension {
                    name: long_name,
                    size,
                } = std::mem::take(&mut extension);
                *name = long_name
                    .unwrap_or_else(|| String::from_utf8_lossy(&header.path_bytes()).into_owned());
                let size = size.map_or_else(|| header.entry_size(), Ok)?;
                let mut content = Window::new(archive, size);
                let is_file = (kind.is_file() || kind.is_contiguous()) && !name.ends_with('/');
                walker.begin_entry(spot);
                let read = if is_file {
                    walker
                        .member(spot, name, Some(size), &mut content, |content| {
                            content.archive_failed
                        })
                        .await
                } else {
                    Ok(())
                };
                let read = read.and_then(|()| drain(&mut content));
                walker.end_entry(spot, name);
                read?;
                end.note_member(name, content.ends_in_zeros);
                size
            }
        };
        end.used += BLOCK as u64 + size + skip(archive, size.wrapping_neg() % BLOCK as u64)?;
    }
}

fn check(end: &End) -> io::Result<()> {
    if end.is_sound() {
        Ok(())
    } else {
        Err(corrupt(
            "it has zeros in place of data, as an unfinished download has",
        ))
    }
}

/// Reads to the end. Other bytes may follow an archive, but a header among them means that the zeros were a hole.
fn has_another_header(archive: &mut dyn BufRead) -> io::Result<bool> {
    let mut block = Vec::with_capacity(BLOCK);
    while (&mut *archive).take(BLOCK as u64).read_to_end(&mut block)? == BLOCK {
        if is_tar_header(&block) {
            return Ok(true);
        }
        block.clear();
    }
    Ok(false)
}

impl Extension {
    fn read(&mut self, header: &Header, archive: &mut dyn BufRead) -> io::Result<u64> {
        let size = header.entry_size()?;
        if size > limits::NAME {
            return Err(refusal(format!(
                "has a member whose name or header is over {} MiB",
                limits::NAME >> 20
            )));
        }
        let mut data = Vec::new();
        Window::new(archive, size).read_to_end(&mut data)?;
        let text = |bytes: &[u8]| {
            String::from_utf8_lossy(bytes)
                .trim_end_matches('\0')
                .to_owned()
        };
        if header.entry_type() == EntryType::GNULongName {
            self.name = Some(text(&data));
            return Ok(size);
        }
        for record in PaxExtensions::new(&data).flatten() {
            match record.key_bytes() {
                b"path" => self.name = Some(text(record.value_bytes())),
                b"size" => self.size = text(record.value_bytes()).parse().ok(),
                _ => {}
            }
        }
        Ok(size)
    }
}

fn skip(archive: &mut dyn BufRead, length: u64) -> io::Result<u64> {
    drain(&mut Window::new(archive, length)).map(|()| length)
}
