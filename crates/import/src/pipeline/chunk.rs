//! What the reader hands to a helper, and what the helper does with it.

use std::io::{self, BufRead, ErrorKind, Read};

use crate::logs::long_log::LongLog;
use archive::{self, BUFFER, read_buffered};
use serde::{Deserialize, Serialize};

use super::batch::{Batch, Parser, Task};

/// Members that follow each other in the input.
#[derive(Default)]
pub struct Chunk {
    pub items: Vec<Item>,
    /// The bytes of all items, one after the other.
    pub bytes: Vec<u8>,
}

impl Chunk {
    /// Nearly every chunk fits. A larger buffer is not kept for the next.
    pub const ROOM: usize = 4 << 20;
}

#[derive(Serialize, Deserialize)]
pub struct Item {
    pub length: usize,
    pub part: Part,
}

#[derive(Serialize, Deserialize)]
pub enum Part {
    Member(Task, End),
    /// A member that could not be read. It has no bytes, and is here so that gaps keep the order of the input.
    Damage(Task, String),
    /// The pieces of a long log all go to one helper.
    LogStart(Task),
    LogMiddle,
    LogEnd(End),
}

/// The reader reports an error in the stream. The importer must meet it too, or it would take a part for the whole.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Whole,
    Early,
    Failed,
}

impl End {
    pub fn of<T>(outcome: &io::Result<T>) -> Self {
        match outcome {
            Ok(_) => Self::Whole,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Self::Early,
            Err(_) => Self::Failed,
        }
    }
}

/// One thread's or worker's share of the parsing.
pub struct Helper<'p> {
    parser: &'p Parser,
    long_log: Option<LongLog<'p>>,
}

impl<'p> Helper<'p> {
    pub fn new(parser: &'p Parser) -> Self {
        Self {
            parser,
            long_log: None,
        }
    }

    pub fn parse(&mut self, items: Vec<Item>, mut bytes: &[u8]) -> Vec<Batch> {
        let batch =
            |Item { length, part }| self.part(part, bytes.split_off(..length).unwrap_or_default());
        items.into_iter().filter_map(batch).collect()
    }

    fn part(&mut self, part: Part, bytes: &[u8]) -> Option<Batch> {
        match part {
            Part::Member(task, end) => {
                let (batch, outcome) = self.parser.parse(
                    &task,
                    &mut Replayed {
                        bytes,
                        given: 0,
                        end,
                    },
                );
                let own_error = if end == End::Whole {
                    outcome.err()
                } else {
                    None
                };
                return Some(Batch {
                    problem: own_error
                        .map(|error| archive::problem(&task.path, !task.is_picked, &error)),
                    ..batch
                });
            }
            Part::Damage(task, problem) => {
                return Some(Batch {
                    problem: Some(problem),
                    ..Batch::of(&task)
                });
            }
            Part::LogStart(ref task) => self.long_log = LongLog::begin(self.parser, task, bytes),
            Part::LogMiddle | Part::LogEnd(_) => {}
        }
        self.long_log.as_mut()?.feed(bytes);
        let Part::LogEnd(end) = part else { return None };
        Some(self.long_log.take()?.finish(end != End::Whole))
    }
}

/// Gives a member in pieces of one size, so that its importer sees the same however it was packed.
struct Replayed<'b> {
    bytes: &'b [u8],
    given: usize,
    end: End,
}

impl BufRead for Replayed<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match (
            &self.bytes[self.given
                ..self
                    .bytes
                    .len()
                    .min((self.given + 1).next_multiple_of(BUFFER))],
            self.end,
        ) {
            ([], End::Early) => Err(ErrorKind::UnexpectedEof.into()),
            ([], End::Failed) => Err(ErrorKind::InvalidData.into()),
            (piece, _) => Ok(piece),
        }
    }

    fn consume(&mut self, length: usize) {
        self.given += length;
    }
}

impl Read for Replayed<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}

/// Batches as bytes, for a worker that shares no memory with the reader.
pub mod wire {
    use std::sync::Arc;

    use super::Batch;
    use model::own_path;

    pub fn encode(batches: &[Batch]) -> postcard::Result<Vec<u8>> {
        batches.iter().try_fold(Vec::new(), |bytes, batch| {
            let bytes = postcard::to_extend(&batch.task.path, bytes)?;
            own_path::within(&batch.task.path, || postcard::to_extend(batch, bytes))
        })
    }

    pub fn decode(mut bytes: &[u8]) -> postcard::Result<Vec<Batch>> {
        let mut batches = Vec::new();
        while !bytes.is_empty() {
            let (path, rest): (Arc<str>, _) = postcard::take_from_bytes(bytes)?;
            let (batch, rest) = own_path::within(&path, || postcard::take_from_bytes(rest))?;
            batches.push(batch);
            bytes = rest;
        }
        Ok(batches)
    }
}
