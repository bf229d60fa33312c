//! gzip over any number of members, with checkpoints from which reading can start again.

use std::{
    cell::RefCell,
    io::{self, BufRead, ErrorKind, Read},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use super::{
    error::corrupt,
    inflate::{Boundary, Inflater},
    stream::{BUFFER, read_buffered},
};

/// Unlike flate2's reader, it gives out all that came before damage, and lets padding follow the last member.
pub(crate) struct Gzip<R> {
    packed: R,
    stream: Option<Inflater>,
    /// Whether the stream began at a boundary, and so knows nothing of its trailer.
    is_resumed: bool,
    plain: Vec<u8>,
    filled: usize,
    given: usize,
    failure: Option<io::Error>,
    /// The CRC-32 of the current member so far. None when resuming, since the first pass has checked the data.
    checksum: Option<u32>,
    /// The last bytes read, which at a member's end are its checksum and length.
    trailer: [u8; 8],
    at: Offsets,
    checkpoints: Option<Rc<RefCell<Checkpoints>>>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Offsets {
    pub packed: u64,
    pub plain: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub at: Offsets,
    boundary: Option<Boundary>,
    /// Some compressors write one endless block, which has no boundary. A copy of the inflater then takes its place,
    /// but cannot be serialized.
    #[serde(skip)]
    copy: Option<Inflater>,
}

/// Evenly spaced checkpoints. When there are too many, every other one is dropped and the spacing doubles.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Checkpoints {
    all: Vec<Checkpoint>,
    doublings: u32,
}

impl Checkpoints {
    const FIRST_SPAN: u64 = 2 << 20;
    const LONGEST_WAIT_FOR_A_BOUNDARY: u64 = 1 << 20;
    /// Each takes at most 48 KiB.
    const MOST: usize = 1024;

    pub(crate) fn before(&self, plain: u64) -> Option<&Checkpoint> {
        self.all[..self.all.partition_point(|one| one.at.plain <= plain)]
            .iter()
            .rfind(|one| one.boundary.is_some() || one.copy.is_some())
    }

    /// The checkpoints needed to reach `offsets`, which must be in order. None if one of them cannot be serialized.
    pub(super) fn leading_to(&self, offsets: impl Iterator<Item = u64>) -> Option<Self> {
        let mut wanted: Vec<&Checkpoint> =
            offsets.filter_map(|offset| self.before(offset)).collect();
        wanted.dedup_by_key(|one| one.at.plain);
        let written = |one: &Checkpoint| {
            Some(Checkpoint {
                at: one.at,
                boundary: Some(one.boundary.clone()?),
                copy: None,
            })
        };
        Some(Self {
            all: wanted.into_iter().map(written).collect::<Option<_>>()?,
            doublings: 0,
        })
    }

    /// By how many bytes the next checkpoint is overdue. None if it is not due yet.
    fn lateness(&self, at: Offsets) -> Option<u64> {
        (at.plain - self.all.last().map_or(0, |last| last.at.plain))
            .checked_sub(Self::FIRST_SPAN << self.doublings)
    }

    fn add(&mut self, checkpoint: Checkpoint) {
        self.all.push(checkpoint);
        if self.all.len() == Self::MOST {
            let mut is_kept = true;
            self.all.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.doublings += 1;
        }
    }
}

impl<R: BufRead> Gzip<R> {
    pub(crate) fn new(packed: R, checkpoints: Option<Rc<RefCell<Checkpoints>>>) -> Self {
        Self {
            packed,
            stream: None,
            is_resumed: false,
            plain: vec![0; BUFFER],
            filled: 0,
            given: 0,
            failure: None,
            checksum: Some(0),
            trailer: [0; 8],
            at: Offsets::default(),
            checkpoints,
        }
    }

    /// `packed` must stand at the checkpoint.
    pub(crate) fn resume(packed: R, from: &Checkpoint) -> io::Result<Self> {
        let copied = || {
            from.copy
                .as_ref()
                .and_then(Inflater::copy)
                .ok_or(ErrorKind::OutOfMemory.into())
        };
        let stream = from
            .boundary
            .as_ref()
            .map_or_else(copied, Inflater::from_boundary)?;
        Ok(Self {
            stream: Some(stream),
            is_resumed: from.boundary.is_some(),
            checksum: None,
            at: from.at,
            ..Self::new(packed, None)
        })
    }

    /// Inflates a little more. Returns false at the end.
    fn advance(&mut self) -> io::Result<bool> {
        let packed = self.packed.fill_buf()?;
        let stream = match &mut self.stream {
            Some(stream) => stream,
            None if packed.first() == Some(&0x1f) => self.stream.insert(Inflater::new()?),
            None => return Ok(false),
        };
        let at_end = packed.is_empty();
        let due = self
            .checkpoints
            .as_ref()
            .filter(|all| !at_end && all.borrow().lateness(self.at).is_some());
        let step = stream.step(packed, &mut self.plain, due.is_some());
        let fresh = step.read.min(8);
        self.trailer.rotate_left(fresh);
        self.trailer[8 - fresh..].copy_from_slice(&packed[step.read - fresh..step.read]);
        self.packed.consume(step.read);
        self.filled = step.written;
        self.at = Offsets {
            packed: self.at.packed + step.read as u64,
            plain: self.at.plain + step.written as u64,
        };
        if let Some(checksum) = &mut self.checksum {
            *checksum = zlib_rs::crc32::crc32(*checksum, &self.plain[..step.written]);
        }
        if step.failed {
            return Err(corrupt("its gzip data is damaged"));
        }
        if step.ended {
            self.stream = None;
            if std::mem::take(&mut self.is_resumed) {
                self.packed.read_exact(&mut self.trailer)?;
            }
            if self
                .checksum
                .as_mut()
                .is_some_and(|checksum| std::mem::take(checksum).to_le_bytes() != self.trailer[..4])
            {
                return Err(corrupt("its gzip checksum is wrong"));
            }
        } else if at_end && step.written == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        } else if let Some(mut checkpoints) = due.map(|all| all.borrow_mut()) {
            let boundary = stream.boundary(self.trailer[7]);
            let is_overdue = boundary.is_none()
                && checkpoints.lateness(self.at) > Some(Checkpoints::LONGEST_WAIT_FOR_A_BOUNDARY);
            if boundary.is_some() || is_overdue {
                checkpoints.add(Checkpoint {
                    at: self.at,
                    boundary,
                    copy: is_overdue.then(|| stream.copy()).flatten(),
                });
            }
        }
        Ok(true)
    }
}

impl<R: BufRead> BufRead for Gzip<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.given == self.filled {
            if let Some(failure) = &self.failure {
                return Err(io::Error::new(failure.kind(), failure.to_string()));
            }
            (self.filled, self.given) = (0, 0);
            match self.advance() {
                Ok(true) => {}
                Ok(false) => break,
                Err(failure) => self.failure = Some(failure),
            }
        }
        Ok(&self.plain[self.given..self.filled])
    }

    fn consume(&mut self, length: usize) {
        self.given += length;
    }
}

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
