//! Reads members again after the first pass. Plain files and gzip seek; other compression reads on, or starts over.

use std::{
    cell::{Cell, RefCell},
    io::{self, BufRead, Read},
    ops::Range,
    sync::Arc,
};

use super::{
    Visitor,
    compression::decompressed,
    gzip::Gzip,
    index::Index,
    input::{Input, Joined, Progress},
    sniff::Format,
    stream::{buffered, drain},
    waiting::{Pending, at_once, ready},
    walk,
    window::Window,
};

/// Takes a member's number and its content.
pub type Each<'e> = &'e mut dyn FnMut(usize, &mut dyn BufRead);

/// One file that the user gave, with its index.
pub struct Volume<'a> {
    pub name: String,
    pub index: Index,
    pub in_folder: bool,
    pub parts: Vec<Input<'a>>,
    /// The base where the last read left it.
    cursor: RefCell<Option<(u64, Box<dyn BufRead + 'a>)>>,
}

impl<'a> Volume<'a> {
    pub fn new(name: String, in_folder: bool, parts: Vec<Input<'a>>, index: Index) -> Self {
        Self {
            name,
            index,
            in_folder,
            parts,
            cursor: RefCell::default(),
        }
    }

    /// How many line ends a member has, if the first pass counted them.
    pub fn line_ends(&self, member: usize) -> Option<u64> {
        self.index.members[member]
            .lines
            .as_ref()
            .map(|lines| lines.end - lines.start)
    }

    /// Whether reading one of these members passes the other.
    pub fn share_an_entry(&self, a: usize, b: usize) -> bool {
        self.index.members[a].entry == self.index.members[b].entry
    }

    /// Gives `each` these members, which must be in order.
    ///
    /// An error means that the input no longer gives what it gave at first. A member that is damaged is left out, or
    /// its content ends in an error.
    pub fn read(&self, members: &[usize], progress: &Progress<'a>, each: Each) -> io::Result<()> {
        for group in members.chunk_by(|&a, &b| self.share_an_entry(a, b)) {
            let first = &self.index.members[group[0]];
            match &first.entry {
                Some((extent, _)) if first.lines.is_some() => {
                    self.with_base(extent.clone(), progress, |content| each(group[0], content))?
                }
                Some((extent, path)) => {
                    let (path, in_folder) = if self.index.is_zip {
                        (&*self.name, self.in_folder)
                    } else {
                        (&first.path[..*path], true)
                    };
                    self.with_base(extent.clone(), progress, |entry| {
                        self.find(group, path, in_folder, entry, each)
                    })?;
                }
                None => {
                    let mut input = buffered(Joined::new(&self.parts, 0, &**progress));
                    let mut whole =
                        Window::new(&mut input, self.parts.iter().map(|part| part.size).sum());
                    self.find(group, &self.name, self.in_folder, &mut whole, each);
                    unchanged(&whole)?;
                }
            }
        }
        Ok(())
    }

    /// Reads a member from the start of a line at or a little before `line`. `read` is told which. Both count from 0.
    pub fn read_near(
        &self,
        member: usize,
        line: u64,
        progress: &Progress<'a>,
        read: &mut dyn FnMut(u64, &mut dyn BufRead),
    ) -> io::Result<()> {
        let (found, marks) = (&self.index.members[member], &self.index.marks);
        let nearest =
            found
                .entry
                .as_ref()
                .zip(found.lines.as_ref())
                .and_then(|((extent, _), lines)| {
                    let mark = marks[..marks.partition_point(|mark| {
                        mark.lines < lines.start + line && mark.offset < extent.end
                    })]
                        .last()?;
                    (mark.offset > extent.start)
                        .then(|| (mark.offset..extent.end, mark.lines - lines.start + 1))
                });
        let Some((extent, first)) = nearest else {
            return self.read(&[member], progress, &mut |_, content| read(0, content));
        };
        // A mark falls anywhere in a line.
        self.with_base(extent, progress, |content| {
            content.skip_until(b'\n').map(|_| read(first, content))
        })?
    }

    fn with_base<T>(
        &self,
        extent: Range<u64>,
        progress: &Progress<'a>,
        read: impl FnOnce(&mut dyn BufRead) -> T,
    ) -> io::Result<T> {
        let checkpoints = self.index.checkpoints.borrow();
        let checkpoint = match self.index.layers[..] {
            [Format::Gzip] => checkpoints.before(extent.start),
            _ => None,
        };
        let seekable = if self.index.layers.is_empty() {
            extent.start
        } else {
            checkpoint.map_or(0, |one| one.at.plain)
        };
        let raw = |offset: u64| {
            let progress = progress.clone();
            Box::new(buffered(Joined::new(&self.parts, offset, move |bytes| {
                progress(bytes)
            }))) as Box<dyn BufRead>
        };
        let (at, mut base) = match (self.cursor.take(), checkpoint) {
            (Some((at, base)), _) if at <= extent.start && at + (1 << 20) >= seekable => (at, base),
            (_, Some(checkpoint)) => (
                seekable,
                Box::new(Gzip::resume(raw(checkpoint.at.packed), checkpoint)?) as Box<dyn BufRead>,
            ),
            _ => (
                seekable,
                self.index
                    .layers
                    .iter()
                    .fold(raw(seekable), |packed, &format| {
                        decompressed(format, packed)
                    }),
            ),
        };
        drain(&mut Window::new(&mut base, extent.start - at))?;
        let mut window = Window::new(&mut base, extent.end - extent.start);
        let (result, at) = (read(&mut window), extent.end - window.left());
        unchanged(&window)?;
        // A folder has thousands of volumes of one member each.
        self.cursor
            .replace((self.index.members.len() > 1).then_some((at, base)));
        Ok(result)
    }

    fn find(
        &self,
        members: &[usize],
        path: &str,
        in_folder: bool,
        packed: &mut dyn Read,
        each: Each,
    ) {
        let is_done = Cell::new(false);
        let mut finder = Finder {
            index: &self.index,
            left: members,
            each,
            is_done: &is_done,
        };
        at_once(walk(
            path,
            in_folder,
            &mut Until {
                packed,
                is_done: &is_done,
            },
            &mut finder,
            None,
        ));
    }
}

/// The first pass has read these bytes, so a failure now means that the file is no longer the same.
fn unchanged(window: &Window) -> io::Result<()> {
    if window.archive_failed {
        Err(io::Error::other("it was moved or changed"))
    } else {
        Ok(())
    }
}

struct Finder<'f> {
    index: &'f Index,
    left: &'f [usize],
    each: Each<'f>,
    is_done: &'f Cell<bool>,
}

impl<'f> Finder<'f> {
    fn next_path(&self) -> Option<&'f str> {
        self.left
            .first()
            .map(|&next| &*self.index.members[next].path)
    }
}

impl Visitor for Finder<'_> {
    /// Only the next wanted member is opened, and any archive that holds it.
    fn wants(&mut self, path: &str, _: Option<u64>) -> bool {
        let rest = self
            .next_path()
            .and_then(|wanted| wanted.strip_prefix(path));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("!/"))
    }

    fn file(&mut self, _: &Arc<str>, content: &mut dyn BufRead) -> Pending<'_, io::Result<()>> {
        if let Some(&member) = self.left.split_off_first() {
            (self.each)(member, content);
        }
        self.is_done.set(self.left.is_empty());
        ready(Ok(()))
    }

    /// Skips a wanted member that is damaged, so that the later ones are still found.
    fn unreadable(&mut self, path: &str, _: &str) {
        if self.next_path() == Some(path) {
            self.left = &self.left[1..];
        }
    }
}

/// Ends early, so that a walk stops at the last member wanted.
struct Until<'u> {
    packed: &'u mut dyn Read,
    is_done: &'u Cell<bool>,
}

impl Read for Until<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.is_done.get() {
            Ok(0)
        } else {
            self.packed.read(into)
        }
    }
}
