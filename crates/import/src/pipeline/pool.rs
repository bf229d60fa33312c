//! The threads or workers that parse beside the reader. The engine has none of its own, and is lent these.

use archive::waiting::{Pending, ready};

use super::{
    batch::{Batch, Parser},
    chunk::Chunk,
};

pub trait WorkerPool {
    /// A read begins. Returns how many helpers there are.
    fn begin(&mut self, parser: &Parser) -> usize;

    /// Returns an empty buffer for the next chunk.
    fn send(&mut self, helper: usize, chunk: Chunk) -> Vec<u8>;

    /// Each helper answers its chunks in their order. Unless it must wait, it gives only an answer that has come.
    fn receive(&mut self, must_wait: bool) -> Pending<'_, Option<Parsed>>;
}

pub struct Parsed {
    pub helper: usize,
    pub batches: Vec<Batch>,
}

/// The reader does it all.
pub struct NoWorkers;

impl WorkerPool for NoWorkers {
    fn begin(&mut self, _: &Parser) -> usize {
        0
    }

    fn send(&mut self, _: usize, _: Chunk) -> Vec<u8> {
        Vec::new()
    }

    fn receive(&mut self, _: bool) -> Pending<'_, Option<Parsed>> {
        ready(None)
    }
}
