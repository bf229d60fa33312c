//! A look at the first bytes of a stream that leaves them to be read.

use std::io::{self, BufRead, Read};

use super::stream::read_buffered;

pub struct Peeked<R> {
    head: Vec<u8>,
    given: usize,
    /// Held back until the bytes before it have been read.
    failure: Option<io::Error>,
    rest: R,
}

impl<R: BufRead> Peeked<R> {
    pub fn new(mut rest: R, length: usize) -> Self {
        let mut head = Vec::with_capacity(length);
        let failure = rest
            .by_ref()
            .take(length as u64)
            .read_to_end(&mut head)
            .err();
        Self {
            head,
            given: 0,
            failure,
            rest,
        }
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// The error that cut the head short, if any.
    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }
}

impl<R: BufRead> BufRead for Peeked<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.given < self.head.len() {
            return Ok(&self.head[self.given..]);
        }
        match self.failure.take() {
            Some(failure) => Err(failure),
            None => self.rest.fill_buf(),
        }
    }

    fn consume(&mut self, length: usize) {
        if self.given < self.head.len() {
            self.given += length;
        } else {
            self.rest.consume(length);
        }
    }
}

impl<R: BufRead> Read for Peeked<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
