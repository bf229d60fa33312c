//! Bytes to a stream of named members. Formats are told by content, and nothing is kept or written to disk.

mod budget;
mod gzip;
pub mod index;
mod inflate;
pub mod input;
pub mod limits;
pub mod lines;
pub mod listing;
pub mod parts;
pub mod peek;
pub mod sniff;
mod tar;
mod tar_end;
pub mod volume;
pub mod waiting;
mod window;
mod zip;
mod zip_directory;
mod zstd;

use std::{
    cell::RefCell,
    io::{self, BufRead, BufReader, ErrorKind, Read},
    sync::Arc,
};

use budget::Budget;
use index::{Index, Tracked};
use peek::Peeked;
use sniff::Format;
use waiting::Pending;

pub const BUFFER: usize = 256 << 10;

/// Receives the files that [`walk`] finds.
pub trait Visitor {
    /// Whether to open a member at all. Compression and inner archives are undone only for wanted ones.
    fn wants(&mut self, path: &str, size: Option<u64>) -> bool;

    /// Takes a plain file. If `content` gives an error, use what came before it and then return the error.
    fn file<'s>(
        &'s mut self,
        path: &'s Arc<str>,
        content: &'s mut dyn BufRead,
    ) -> Pending<'s, io::Result<()>>;

    /// `path` could not be read, or not to its end. `problem` completes a sentence that starts with the path.
    fn unreadable(&mut self, path: &str, problem: &str);
}

/// Reads `input` once, front to back, and gives every plain file in it to `visitor`.
///
/// Members of a file that the user gave directly keep their own paths. Those of an archive inside a folder or
/// another archive are named `outer!/inner`.
pub async fn walk(
    path: &str,
    in_folder: bool,
    input: &mut dyn Read,
    visitor: &mut dyn Visitor,
    index: Option<&RefCell<Index>>,
) {
    let (budget, listing_budget) = (Budget::default(), &Budget::default());
    let mut counted = BufReader::with_capacity(BUFFER, budget.count_input(input));
    let mut walker = Walker {
        visitor,
        budget: &budget,
        listing_budget,
        members: 0,
        outermost: path,
        index,
    };
    if let Err(error) = walker
        .open(
            Spot {
                path: &path.into(),
                outermost: !in_folder,
                depth: 0,
                level: Level::Base,
                size: None,
            },
            &mut counted,
        )
        .await
    {
        walker.report(path, &error);
    }
}

struct Walker<'a> {
    visitor: &'a mut dyn Visitor,
    budget: &'a Budget,
    listing_budget: &'a Budget,
    members: u64,
    outermost: &'a str,
    index: Option<&'a RefCell<Index>>,
}

/// Where in the nest of containers a stream lies.
#[derive(Clone, Copy)]
struct Spot<'a> {
    path: &'a Arc<str>,
    outermost: bool,
    depth: usize,
    level: Level,
    size: Option<u64>,
}

/// How a stream relates to the base of the [`Index`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    /// It is the base, or compression around it.
    Base,
    /// It lies in the base as it is.
    Entry,
    Deeper,
}

impl Spot<'_> {
    fn member_path(&self, name: &str) -> Arc<str> {
        if self.outermost {
            name.into()
        } else {
            format!("{}!/{name}", self.path).into()
        }
    }
}

impl<'a> Walker<'a> {
    async fn open(&mut self, spot: Spot<'_>, content: &mut dyn BufRead) -> io::Result<()> {
        let mut content = Peeked::new(content, sniff::HEAD);
        let format = Format::of(content.head());
        if format.is_some() && spot.depth >= limits::NESTING {
            return Err(refusal(format!(
                "is packed more than {} layers deep",
                limits::NESTING
            )));
        }
        let index = self.index_if_base(spot);
        let inner = Spot {
            depth: spot.depth + 1,
            level: if spot.level == Level::Base {
                Level::Base
            } else {
                Level::Deeper
            },
            size: None,
            ..spot
        };
        match (format, index) {
            (None | Some(Format::Tar | Format::Zip), Some(index)) => {
                index.borrow_mut().is_zip = format == Some(Format::Zip);
                let mut base = Tracked {
                    base: &mut content,
                    index,
                };
                let outcome = self
                    .contents(
                        format,
                        if format.is_some() { inner } else { spot },
                        &mut base,
                    )
                    .await;
                let outcome = outcome.and_then(|()| drain(&mut base));
                if format.is_none() {
                    index.borrow_mut().end_entry(spot.path);
                }
                outcome
            }
            (None, None) => self.contents(format, spot, &mut content).await,
            (Some(Format::Tar | Format::Zip), None) => {
                self.contents(format, inner, &mut content).await
            }
            (Some(format), _) => {
                if let Some(index) = index {
                    index.borrow_mut().layers.push(format);
                }
                let plain = match index {
                    Some(index) if format == Format::Gzip && spot.depth == 0 => {
                        let checkpoints = index.borrow().checkpoints.clone();
                        Box::new(gzip::Gzip::new(&mut content, Some(checkpoints)))
                    }
                    _ => decompressed(format, &mut content),
                };
                Box::pin(self.open(inner, &mut self.budget.limit(plain))).await
            }
        }
    }

    async fn contents(
        &mut self,
        format: Option<Format>,
        spot: Spot<'_>,
        content: &mut dyn BufRead,
    ) -> io::Result<()> {
        match format {
            Some(Format::Zip) => Box::pin(zip::walk(self, spot, content)).await,
            Some(_) => Box::pin(tar::walk(self, spot, content)).await,
            None => {
                self.note(spot.path, spot.size, spot.level != Level::Deeper);
                self.visitor.file(spot.path, content).await
            }
        }
    }

    /// Adds a member to the index, if one is being made.
    fn note(&self, path: &Arc<str>, size: Option<u64>, is_plain_in_base: bool) {
        if let Some(index) = self.index {
            index.borrow_mut().add(path, size, is_plain_in_base);
        }
    }

    /// The index, if one is being made and its offsets count in the stream at `spot`.
    fn index_if_base(&self, spot: Spot) -> Option<&'a RefCell<Index>> {
        match spot.level {
            Level::Base => self.index,
            Level::Entry | Level::Deeper => None,
        }
    }

    /// Records that an entry of the archive at `spot` starts at the current offset.
    fn begin_entry(&self, spot: Spot) {
        if let Some(index) = self.index_if_base(spot) {
            index.borrow_mut().begin_entry();
        }
    }

    fn end_entry(&self, spot: Spot, name: &str) {
        if let Some(index) = self.index_if_base(spot) {
            index.borrow_mut().end_entry(&spot.member_path(name));
        }
    }

    /// Opens one member of the archive at `spot`. Its failure is its own, unless `broke_archive` says otherwise.
    async fn member<R: BufRead>(
        &mut self,
        spot: Spot<'_>,
        name: &str,
        size: Option<u64>,
        content: &mut R,
        broke_archive: impl Fn(&R) -> bool,
    ) -> io::Result<()> {
        self.members += 1;
        if self.members > limits::MEMBERS {
            return Err(refusal(format!(
                "has more than {} members; the rest were not read",
                limits::MEMBERS
            )));
        }
        let path = spot.member_path(name);
        let is_entry =
            spot.level == Level::Base && self.index.is_some_and(|index| !index.borrow().is_zip);
        let level = if is_entry {
            Level::Entry
        } else {
            Level::Deeper
        };
        let inner = Spot {
            path: &path,
            outermost: false,
            depth: spot.depth,
            level,
            size,
        };
        if !self.visitor.wants(&path, size) {
            if self.index.is_some() && listing::is_named_like_an_archive(name) {
                return self.list(inner, content).or_else(|error| {
                    if broke_archive(content) {
                        Err(error)
                    } else {
                        Ok(())
                    }
                });
            }
            if self.index.is_some() {
                self.note(
                    &path,
                    size,
                    is_entry && Format::of(content.fill_buf()?).is_none(),
                );
            }
            return Ok(());
        }
        match self.open(inner, content).await {
            Err(error) if broke_archive(content) || self.is_over_limit() => return Err(error),
            Err(error) => self.report(&path, &error),
            Ok(()) => {}
        }
        Ok(())
    }

    fn is_over_limit(&self) -> bool {
        self.members > limits::MEMBERS || self.budget.is_spent()
    }

    fn report(&mut self, path: &str, error: &io::Error) {
        self.visitor
            .unreadable(path, &problem(path, path != self.outermost, error));
    }
}

/// Completes a sentence that starts with `path`, which may be that of a member.
pub fn problem(path: &str, is_inner: bool, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::Unsupported => error.to_string(),
        ErrorKind::OutOfMemory => window_too_large().to_string(),
        ErrorKind::UnexpectedEof if is_inner && parts::stem(path).is_some() => {
            "is one part of a split archive. Unpack the archive around it, and give all parts together".to_owned()
        }
        ErrorKind::UnexpectedEof => format!(
            "is truncated: it ends early{}. The download was cut, or a part is missing",
            error.get_ref().and_then(|inner| inner.downcast_ref::<Stopped>()).map_or("", |stop| &stop.place)
        ),
        ErrorKind::InvalidData | ErrorKind::InvalidInput => format!("is corrupt: {error}"),
        _ => format!("could not be read: {error}"),
    }
}

fn buffered<R: Read>(reader: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER, reader)
}

/// Undoes one layer of compression.
fn decompressed<'a>(format: Format, packed: impl BufRead + 'a) -> Box<dyn BufRead + 'a> {
    match format {
        Format::Gzip => Box::new(gzip::Gzip::new(packed, None)),
        Format::Xz => Box::new(buffered(xz(packed))),
        Format::Zstd => Box::new(buffered(zstd::Zstd::new(packed))),
        Format::Bzip2 => Box::new(buffered(bzip2::bufread::MultiBzDecoder::new(packed))),
        Format::Tar | Format::Zip => Box::new(packed),
    }
}

fn xz<R: Read>(packed: R) -> impl Read {
    lzma_rust2::XzReader::new_mem_limit(packed, true, (limits::DICTIONARY >> 10) as u32 + 1024)
}

/// An error for input that is sound but not taken. `reason` completes a sentence that starts with the path.
pub fn refusal(reason: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, reason.into())
}

fn window_too_large() -> io::Error {
    refusal(format!(
        "was compressed with a window of over {} MiB. Unpack it first",
        limits::DICTIONARY >> 20
    ))
}

fn corrupt(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason.to_owned())
}

/// An error, and how far into an archive it came.
#[derive(Debug)]
struct Stopped {
    cause: String,
    place: String,
}

impl Stopped {
    fn at(error: io::Error, member: &str) -> io::Error {
        if member.is_empty() || error.kind() == ErrorKind::Unsupported {
            return error;
        }
        let inner = error
            .get_ref()
            .and_then(|inner| inner.downcast_ref::<Self>());
        let cause = inner.map_or_else(|| error.to_string(), |stop| stop.cause.clone());
        io::Error::new(
            error.kind(),
            Self {
                cause,
                place: format!(", at {member}"),
            },
        )
    }
}

impl std::fmt::Display for Stopped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.cause, self.place)
    }
}

impl std::error::Error for Stopped {}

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
