//! Hands members out in chunks, and merges their batches in the order of the input.
//!
//! Chunks are cut alike for any number of helpers, and one that no helper has room for is parsed by the reader itself.
//! So who parses what changes nothing, no core idles, and little waits in memory.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read},
    mem::take,
    sync::Arc,
};

use crate::logs::long_log::LongLog;
use archive::{Visitor, limits, peek::Peeked, sniff, waiting::Pending};

use super::{
    batch::{Batch, Parser, Task},
    chunk::{Chunk, End, Helper, Item, Part},
    importer::{Importer, Unsettled},
    pool::{Parsed, WorkerPool},
};

/// A chunk goes once it has this many bytes or members. It then still lies in the processor's cache.
const CHUNK_BYTES: usize = 1 << 20;
const CHUNK_MEMBERS: usize = 200;
/// A member that is longer than this is streamed, and never held whole.
const LONGEST_MEMBER: usize = limits::PASTE;
/// A helper that has this many bytes waiting gets no more. They keep it busy while the reader parses a chunk itself.
const BACKLOG: usize = 6 << 20;
/// Chunks that may be parsed while an earlier one is still out.
const MOST_UNMERGED: usize = 256;

pub struct Pipeline<'p> {
    pub importer: &'p mut Importer,
    parser: &'p Parser,
    pool: &'p mut dyn WorkerPool,
    own: Helper<'p>,
    /// Told after each merge.
    on_merged: &'p dyn Fn(&Importer),
    chunk: Chunk,
    /// For each helper, the number and size of each chunk that it has.
    backlogs: Vec<VecDeque<(usize, usize)>>,
    /// The results of the chunks from number `merged` on. None for a chunk that a helper still has.
    unmerged: VecDeque<Option<Vec<Batch>>>,
    merged: usize,
    unsettled: Unsettled,
}

impl<'p> Pipeline<'p> {
    pub fn new(
        importer: &'p mut Importer,
        parser: &'p Parser,
        pool: &'p mut dyn WorkerPool,
        on_merged: &'p dyn Fn(&Importer),
    ) -> Self {
        Self {
            backlogs: vec![VecDeque::new(); pool.begin(parser)],
            importer,
            parser,
            pool,
            own: Helper::new(parser),
            on_merged,
            chunk: Chunk::default(),
            unmerged: VecDeque::new(),
            merged: 0,
            unsettled: Unsettled::default(),
        }
    }

    /// Returns when the importer has all that was given.
    pub async fn settle(&mut self) {
        self.hand_to(None);
        while !self.unmerged.is_empty() && self.receive(true).await {}
        self.unsettled = Unsettled::default();
    }

    async fn member(&mut self, path: &Arc<str>, content: &mut dyn BufRead) -> io::Result<()> {
        let mut content = Peeked::new(content, sniff::HEAD);
        let task = self.importer.task(path, content.head());
        if self.importer.must_merge_first(&self.unsettled, &task) {
            self.settle().await;
        }
        let task = match self.importer.admit(task, &mut self.unsettled) {
            Ok(Some(task)) => task,
            Ok(None) => return Ok(()),
            Err(problem) => {
                self.unreadable(path, &problem);
                return Ok(());
            }
        };
        let start = self.chunk.bytes.len();
        let outcome = self.fill(&mut content, LONGEST_MEMBER);
        let length = self.chunk.bytes.len() - start;
        if length == LONGEST_MEMBER && outcome.is_ok() {
            return self.long_member(task, start, &mut content).await;
        }
        self.chunk.items.push(Item {
            length,
            part: Part::Member(task, End::of(&outcome)),
        });
        if self.chunk.bytes.len() >= CHUNK_BYTES || self.chunk.items.len() >= CHUNK_MEMBERS {
            while self.receive(self.unmerged.len() >= MOST_UNMERGED).await {}
            self.hand_to(self.least_busy().filter(|&helper| self.has_room(helper)));
        }
        outcome
    }

    /// Adds `most` bytes to the chunk, or all that there are.
    fn fill(&mut self, content: &mut dyn BufRead, mut most: usize) -> io::Result<()> {
        while most > 0
            && let piece @ [_, ..] = content.fill_buf()?
        {
            let length = piece.len().min(most);
            self.chunk.bytes.extend_from_slice(&piece[..length]);
            content.consume(length);
            most -= length;
        }
        Ok(())
    }

    /// Takes a member that is too long to hold. Its first bytes are already in the chunk, from `start` on.
    async fn long_member(
        &mut self,
        task: Task,
        start: usize,
        rest: &mut dyn BufRead,
    ) -> io::Result<()> {
        if LongLog::begin(self.parser, &task, &self.chunk.bytes[start..]).is_none() {
            let first_bytes = self.chunk.bytes.split_off(start);
            self.hand_to(self.least_busy());
            let (batch, outcome) = self
                .parser
                .parse(&task, &mut first_bytes.as_slice().chain(rest));
            self.unmerged.push_back(Some(vec![batch]));
            self.merge();
            while self.receive(true).await {}
            return outcome;
        }
        let helper = self.least_busy();
        self.chunk.items.push(Item {
            length: LONGEST_MEMBER,
            part: Part::LogStart(task),
        });
        loop {
            while self
                .receive(helper.is_some_and(|helper| !self.has_room(helper)))
                .await
            {}
            self.hand_to(helper);
            let outcome = self.fill(rest, CHUNK_BYTES);
            let length = self.chunk.bytes.len();
            if length < CHUNK_BYTES {
                self.chunk.items.push(Item {
                    length,
                    part: Part::LogEnd(End::of(&outcome)),
                });
                self.hand_to(helper);
                return outcome;
            }
            self.chunk.items.push(Item {
                length,
                part: Part::LogMiddle,
            });
        }
    }

    fn backlog(&self, helper: usize) -> usize {
        self.backlogs[helper].iter().map(|(_, size)| size).sum()
    }

    fn has_room(&self, helper: usize) -> bool {
        self.backlog(helper) < BACKLOG
    }

    fn least_busy(&self) -> Option<usize> {
        (0..self.backlogs.len()).min_by_key(|&helper| self.backlog(helper))
    }

    /// Without a helper, the reader parses the chunk.
    fn hand_to(&mut self, helper: Option<usize>) {
        let (Some(helper), [_, ..]) = (helper, &self.chunk.items[..]) else {
            self.unmerged.push_back(Some(
                self.own
                    .parse(take(&mut self.chunk.items), &self.chunk.bytes),
            ));
            self.chunk.bytes.clear();
            return self.merge();
        };
        let chunk = take(&mut self.chunk);
        // Many small members are work too.
        self.backlogs[helper].push_back((
            self.merged + self.unmerged.len(),
            chunk.bytes.len().max(CHUNK_BYTES),
        ));
        self.unmerged.push_back(None);
        self.chunk.bytes = self.pool.send(helper, chunk);
    }

    /// Takes one helper's result, and merges all that is now in order. Returns whether a result came.
    async fn receive(&mut self, must_wait: bool) -> bool {
        if self.backlogs.iter().all(VecDeque::is_empty) {
            return false;
        }
        let Some(Parsed { helper, batches }) = self.pool.receive(must_wait).await else {
            return false;
        };
        if let Some((number, _)) = self.backlogs[helper].pop_front() {
            self.unmerged[number - self.merged] = Some(batches);
        }
        self.merge();
        true
    }

    fn merge(&mut self) {
        while let Some(batches) = self.unmerged.front_mut().and_then(Option::take) {
            self.unmerged.pop_front();
            self.merged += 1;
            batches
                .into_iter()
                .for_each(|batch| self.importer.merge(batch));
            (self.on_merged)(self.importer);
        }
    }
}

impl Visitor for Pipeline<'_> {
    fn wants(&mut self, path: &str, _size: Option<u64>) -> bool {
        self.importer.wants(path)
    }

    fn file<'s>(
        &'s mut self,
        path: &'s Arc<str>,
        content: &'s mut dyn BufRead,
    ) -> Pending<'s, io::Result<()>> {
        Box::pin(self.member(path, content))
    }

    fn unreadable(&mut self, path: &str, problem: &str) {
        self.chunk.items.push(Item {
            length: 0,
            part: Part::Damage(self.importer.task(&path.into(), &[]), problem.to_owned()),
        });
    }
}
