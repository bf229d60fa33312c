//! A walk that can wait. A worker in a browser hears from the others only while it waits, so it cannot just block.

use std::{
    io::{self, BufRead},
    pin::{Pin, pin},
    task::{Context, Poll, Waker},
};

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Receives the files that [`walk`](super::walk) finds.
pub trait Visitor {
    /// Whether to open a member at all. Compression and inner archives are undone only for wanted ones.
    fn wants(&mut self, path: &str, size: Option<u64>) -> bool;

    /// A plain file. An error that `content` gives should be passed on, after using what came before it.
    fn file(&mut self, path: &str, content: &mut dyn BufRead) -> io::Result<()>;

    /// `path` could not be read, or not to its end. `problem` completes a sentence that starts with the path.
    fn unreadable(&mut self, path: &str, problem: &str);
}

/// A [`Visitor`] that may have to wait before it is done with a file.
pub trait WaitingVisitor {
    fn wants(&mut self, path: &str, size: Option<u64>) -> bool;

    fn file<'s>(
        &'s mut self,
        path: &'s str,
        content: &'s mut dyn BufRead,
    ) -> Pending<'s, io::Result<()>>;

    fn unreadable(&mut self, path: &str, problem: &str);
}

pub(super) struct NeverWaiting<'v>(pub &'v mut dyn Visitor);

impl WaitingVisitor for NeverWaiting<'_> {
    fn wants(&mut self, path: &str, size: Option<u64>) -> bool {
        self.0.wants(path, size)
    }

    fn file<'s>(
        &'s mut self,
        path: &'s str,
        content: &'s mut dyn BufRead,
    ) -> Pending<'s, io::Result<()>> {
        Box::pin(std::future::ready(self.0.file(path, content)))
    }

    fn unreadable(&mut self, path: &str, problem: &str) {
        self.0.unreadable(path, problem);
    }
}

/// For work that blocks where it has to wait, and so is done at its first poll.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let (mut work, mut context) = (pin!(work), Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut context) {
            return result;
        }
    }
}
