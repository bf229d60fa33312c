//! Bytes to a stream of named members. Formats are told by content, and nothing is kept or written to disk.

mod budget;
mod compression;
mod error;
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
mod stream;
mod tar;
mod tar_end;
pub mod volume;
pub mod waiting;
mod window;
mod zip;
mod zip_directory;
mod zip_fields;
mod zstd;

use std::{
    cell::RefCell,
    io::{self, BufRead, BufReader, Read},
    sync::Arc,
};

use budget::Budget;
use compression::decompressed;
use index::{Index, Tracked};
use peek::Peeked;
use sniff::Format;
use waiting::Pending;

pub use error::{problem, refusal};
pub use stream::{BUFFER, drain, read_buffered};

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
    /// The stream is the base itself, or a layer of compression around it.
    Base,
    /// The stream is an entry of the base, stored there without compression.
    Entry,
    /// The stream has to be unpacked from an entry.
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

    /// Opens one member of the archive at `spot`. An error is reported for that member alone, unless
    /// `broke_archive` says that the archive cannot be read on.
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
