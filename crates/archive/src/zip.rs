//! Steps through a zip by its local headers.
//!
//! The `zip` crate needs the directory at the end, which a cut download lacks and an inner archive cannot seek to.

use std::io::{self, BufRead, ErrorKind, Read};

use super::{
    Spot, Walker,
    compression::xz,
    error::{Stopped, corrupt, refusal},
    stream::{buffered, drain, read_buffered},
    window::Window,
    zip_directory::{self, Seen},
    zip_fields::{little_endian, member_name, take},
    zstd::Zstd,
};

const LOCAL_HEADER: [u8; 4] = *b"PK\x03\x04";
const DESCRIPTOR: [u8; 4] = *b"PK\x07\x08";
const STORED: u16 = 0;

struct LocalHeader {
    name: String,
    method: u16,
    encrypted: bool,
    zip64: bool,
    /// Whether the sizes and checksum follow the data.
    has_descriptor: bool,
    checksum: u32,
    packed_size: u64,
    size: u64,
}

pub(super) async fn walk(
    walker: &mut Walker<'_>,
    spot: Spot<'_>,
    archive: &mut dyn BufRead,
) -> io::Result<()> {
    let mut name = String::new();
    let outcome = members(walker, spot, archive, &mut name).await;
    walker.end_entry(spot, &name);
    outcome.map_err(|error| Stopped::at(error, &name))
}

async fn members(
    walker: &mut Walker<'_>,
    spot: Spot<'_>,
    archive: &mut dyn BufRead,
    name: &mut String,
) -> io::Result<()> {
    let mut seen = Seen::default();
    loop {
        walker.end_entry(spot, name);
        match take::<4>(archive)? {
            LOCAL_HEADER => {}
            // A split archive starts with this mark.
            DESCRIPTOR if name.is_empty() => continue,
            zip_directory::ENTRY => {
                name.clear();
                return seen.check(walker, spot, archive);
            }
            [b'P', b'K', 5, 6] | [b'P', b'K', 6, 6 | 8] => return drain(archive),
            _ => return Err(corrupt("a zip header is damaged")),
        }
        let entry = LocalHeader::read(archive)?;
        name.clone_from(&entry.name);
        if entry.encrypted {
            return Err(refusal(
                "is an encrypted zip. Unpack it with its password and give the folder",
            ));
        }
        let checksum = if !entry.has_descriptor {
            sized_member(walker, spot, &entry, archive).await?
        } else if entry.method == STORED {
            let mut content = UntilDescriptor::new(archive, entry.zip64);
            Some(visit(walker, spot, &entry, &mut content).await?.0)
        } else {
            let (checksum, size) =
                visit(walker, spot, &entry, decoder(&entry, &mut *archive)?).await?;
            let first = take::<4>(archive)?;
            let stated = if first == DESCRIPTOR {
                take::<4>(archive)?
            } else {
                first
            };
            drain(&mut Window::new(
                archive,
                if entry.zip64 || size >= u64::from(u32::MAX) {
                    16
                } else {
                    8
                },
            ))?;
            verified(walker, spot, &entry, checksum, u32::from_le_bytes(stated))
        };
        seen.add(&entry.name, checksum);
    }
}

/// Returns the member's checksum if it matches the stated one, and otherwise reports the member as damaged.
fn verified(
    walker: &mut Walker,
    spot: Spot,
    entry: &LocalHeader,
    checksum: u32,
    stated: u32,
) -> Option<u32> {
    if checksum != stated {
        walker.report(
            &spot.member_path(&entry.name),
            &corrupt("its checksum is wrong"),
        );
    }
    (checksum == stated).then_some(checksum)
}

/// With its size known, a damaged member can be stepped over. Returns the checksum of a sound one.
async fn sized_member(
    walker: &mut Walker<'_>,
    spot: Spot<'_>,
    entry: &LocalHeader,
    archive: &mut dyn BufRead,
) -> io::Result<Option<u32>> {
    let mut packed = Window::new(archive, entry.packed_size);
    let read = match decoder(entry, &mut packed) {
        Ok(plain) => visit(walker, spot, entry, plain).await,
        Err(error) => Err(error),
    };
    let checksum = match read {
        Err(error) if packed.archive_failed || walker.is_over_limit() => return Err(error),
        Err(error) => {
            walker.report(&spot.member_path(&entry.name), &error);
            None
        }
        Ok((checksum, _)) => verified(walker, spot, entry, checksum, entry.checksum),
    };
    drain(&mut packed).map(|()| checksum)
}

/// Gives the member to the visitor, and returns its checksum and size.
async fn visit(
    walker: &mut Walker<'_>,
    spot: Spot<'_>,
    entry: &LocalHeader,
    plain: impl Read,
) -> io::Result<(u32, u64)> {
    let mut summed = Summed {
        plain,
        checksum: flate2::Crc::new(),
        size: 0,
        failed: false,
    };
    let mut content = walker.budget.limit(buffered(&mut summed));
    if !entry.name.ends_with('/') {
        let size = (!entry.has_descriptor).then_some(entry.size);
        walker
            .member(spot, &entry.name, size, &mut content, |content| {
                content.is_exceeded() || content.get_ref().get_ref().failed
            })
            .await?;
    }
    drain(&mut content)?;
    Ok((summed.checksum.sum(), summed.size))
}

fn decoder<'a>(entry: &LocalHeader, packed: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match entry.method {
        STORED => Box::new(packed),
        8 => Box::new(flate2::bufread::DeflateDecoder::new(packed)),
        9 => Box::new(deflate64::Deflate64Decoder::with_buffer(packed)),
        12 => Box::new(bzip2::bufread::BzDecoder::new(packed)),
        93 if !entry.has_descriptor => Box::new(Zstd::new(packed)),
        95 if !entry.has_descriptor => Box::new(xz(packed)),
        method => {
            return Err(refusal(format!(
                "uses zip method {method}. Unpack it and give the folder"
            )));
        }
    })
}

impl LocalHeader {
    fn read(archive: &mut dyn BufRead) -> io::Result<Self> {
        let header = take::<26>(archive)?;
        let field = |at: usize, length: usize| little_endian(&header[at..at + length]);
        let (mut name, mut extra) = (
            vec![0; field(22, 2) as usize],
            vec![0; field(24, 2) as usize],
        );
        archive.read_exact(&mut name)?;
        archive.read_exact(&mut extra)?;
        let mut entry = Self {
            name: member_name(&name),
            method: field(4, 2) as u16,
            encrypted: field(2, 2) & 1 != 0,
            zip64: false,
            has_descriptor: field(2, 2) & 8 != 0,
            checksum: field(10, 4) as u32,
            packed_size: field(14, 4),
            size: field(18, 4),
        };
        let mut records = &extra[..];
        while let Some((header, rest)) = records.split_at_checked(4) {
            let Some((data, rest)) = rest.split_at_checked(little_endian(&header[2..]) as usize)
            else {
                break;
            };
            if header[..2] == [1, 0] {
                entry.zip64 = true;
                let mut values = data.chunks_exact(8).map(little_endian);
                for size in [&mut entry.size, &mut entry.packed_size] {
                    if *size == u64::from(u32::MAX) || data.len() >= 16 {
                        *size = values.next().unwrap_or(*size);
                    }
                }
            }
            records = rest;
        }
        Ok(entry)
    }
}

struct Summed<R> {
    plain: R,
    checksum: flate2::Crc,
    size: u64,
    failed: bool,
}

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.plain.read(into).inspect_err(|_| self.failed = true)?;
        self.checksum.update(&into[..length]);
        self.size += length as u64;
        Ok(length)
    }
}

/// Stored data of unstated size: it ends at a descriptor that gives the size read so far.
struct UntilDescriptor<'a> {
    archive: &'a mut dyn BufRead,
    zip64: bool,
    /// Bytes taken from the archive and not yet given out, of which the first `sure` are data.
    held: Vec<u8>,
    sure: usize,
    given: u64,
    ended: bool,
}

impl<'a> UntilDescriptor<'a> {
    /// The bytes needed to recognise a descriptor: its mark, its checksum and the low half of its first size.
    const TELLING: usize = 12;

    fn new(archive: &'a mut dyn BufRead, zip64: bool) -> Self {
        Self {
            archive,
            zip64,
            held: Vec::new(),
            sure: 0,
            given: 0,
            ended: false,
        }
    }

    fn advance(&mut self) -> io::Result<()> {
        let (before, fresh) = (self.held.len(), self.archive.fill_buf()?);
        if fresh.is_empty() {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        self.held.extend_from_slice(fresh);
        let end = memchr::memmem::find_iter(&self.held, &DESCRIPTOR).find(|&at| {
            let size = self.held.get(at + 8..at + Self::TELLING).map(little_endian);
            size == Some((self.given + at as u64) & u64::from(u32::MAX))
        });
        let Some(end) = end else {
            self.archive.consume(self.held.len() - before);
            self.sure = self.held.len().saturating_sub(Self::TELLING - 1);
            return Ok(());
        };
        self.archive.consume(end + Self::TELLING - before);
        (self.sure, self.ended) = (end, true);
        let wide = self.zip64 || self.given + end as u64 >= u64::from(u32::MAX);
        drain(&mut Window::new(self.archive, if wide { 12 } else { 4 }))
    }
}

impl BufRead for UntilDescriptor<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.sure == 0 && !self.ended {
            self.advance()?;
        }
        Ok(&self.held[..self.sure])
    }

    fn consume(&mut self, length: usize) {
        self.held.drain(..length);
        self.sure -= length;
        self.given += length as u64;
    }
}

impl Read for UntilDescriptor<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
