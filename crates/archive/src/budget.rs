//! Stops decompression bombs by weighing what comes out against what went in.

use std::{
    io::{self, BufRead, Read},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    error::refusal,
    limits::{EXPANSION, FREE_EXPANSION},
    stream::read_buffered,
};

#[derive(Default)]
pub(crate) struct Budget {
    input: AtomicU64,
    unpacked: AtomicU64,
}

impl Budget {
    pub(crate) fn count_input<R: Read>(&self, input: R) -> Counted<'_, R> {
        Counted {
            input,
            budget: self,
        }
    }

    pub(crate) fn limit<R: BufRead>(&self, plain: R) -> Limited<'_, R> {
        Limited {
            plain,
            budget: self,
            input_before: self.input.load(Relaxed),
            unpacked: 0,
        }
    }

    /// Whether all streams together are over the limit, as with many small bombs.
    pub(crate) fn is_spent(&self) -> bool {
        self.unpacked.load(Relaxed) > 4 * FREE_EXPANSION + EXPANSION * self.input.load(Relaxed)
    }
}

pub(crate) struct Counted<'a, R> {
    input: R,
    budget: &'a Budget,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(into)?;
        self.budget.input.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}

pub(crate) struct Limited<'a, R> {
    plain: R,
    budget: &'a Budget,
    input_before: u64,
    unpacked: u64,
}

impl<R> Limited<'_, R> {
    pub(crate) fn get_ref(&self) -> &R {
        &self.plain
    }

    pub(crate) fn is_exceeded(&self) -> bool {
        let input = self.budget.input.load(Relaxed) - self.input_before;
        self.unpacked > FREE_EXPANSION + EXPANSION * input || self.budget.is_spent()
    }
}

impl<R: BufRead> BufRead for Limited<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.is_exceeded() {
            return Err(refusal(format!(
                "unpacks to over {EXPANSION} times its size, like a decompression bomb"
            )));
        }
        self.plain.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.unpacked += length as u64;
        self.budget.unpacked.fetch_add(length as u64, Relaxed);
        self.plain.consume(length);
    }
}

impl<R: BufRead> Read for Limited<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
