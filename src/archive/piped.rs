//! Inflates on a thread of its own, so that the reader's thread has time to keep an index.

use std::{
    cell::RefCell,
    io::{self, BufRead, Read},
    rc::Rc,
    sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel},
    thread::{self, JoinHandle},
};

use super::{
    buffered,
    gzip::{Checkpoints, Gzip},
    read_buffered,
};

/// Buffers of plain bytes that may wait. A gather's logs and objects come in long runs, and differ in cost.
const WAITING: usize = 128;
/// Buffers of packed bytes that are sent before they are asked for.
const AHEAD: usize = 96;

enum Message {
    Plain(Vec<u8>),
    /// A packed buffer was taken. Inputs can only be read on their own thread.
    Hungry,
    Failed(io::Error),
}

pub(super) struct Piped<R> {
    packed: R,
    /// None once the packed bytes have ended.
    feed: Option<Sender<io::Result<Vec<u8>>>>,
    messages: Option<Receiver<Message>>,
    inflater: Option<JoinHandle<Checkpoints>>,
    plain: Vec<u8>,
    given: usize,
    failure: Option<io::Error>,
    checkpoints: Rc<RefCell<Checkpoints>>,
}

impl<R: BufRead> Piped<R> {
    /// `checkpoints` is filled when it is dropped.
    pub(super) fn new(packed: R, checkpoints: Rc<RefCell<Checkpoints>>) -> io::Result<Self> {
        let ((feed, fed), (outbox, messages)) = (channel(), sync_channel(WAITING));
        let inflater = Some(thread::Builder::new().spawn(move || inflate(fed, &outbox))?);
        let (feed, messages) = (Some(feed), Some(messages));
        let mut piped =
            Self { packed, feed, messages, inflater, plain: Vec::new(), given: 0, failure: None, checkpoints };
        (0..AHEAD).for_each(|_| piped.send_more());
        Ok(piped)
    }

    fn send_more(&mut self) {
        let Some(feed) = &self.feed else { return };
        let buffer = self.packed.fill_buf().map(<[u8]>::to_vec);
        let length = buffer.as_ref().map_or(0, Vec::len);
        self.packed.consume(length);
        if feed.send(buffer).is_err() || length == 0 {
            self.feed = None;
        }
    }
}

impl<R: BufRead> BufRead for Piped<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.given == self.plain.len() {
            if let Some(failure) = &self.failure {
                return Err(io::Error::new(failure.kind(), failure.to_string()));
            }
            match self.messages.as_ref().and_then(|messages| messages.recv().ok()) {
                Some(Message::Plain(plain)) => (self.plain, self.given) = (plain, 0),
                Some(Message::Hungry) => self.send_more(),
                Some(Message::Failed(failure)) => self.failure = Some(failure),
                None => break,
            }
        }
        Ok(&self.plain[self.given..])
    }

    fn consume(&mut self, length: usize) {
        self.given += length;
    }
}

impl<R: BufRead> Read for Piped<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}

impl<R> Drop for Piped<R> {
    fn drop(&mut self) {
        // The thread ends when it can neither send nor receive.
        (self.feed, self.messages) = (None, None);
        if let Some(Ok(checkpoints)) = self.inflater.take().map(JoinHandle::join) {
            self.checkpoints.replace(checkpoints);
        }
    }
}

fn inflate(fed: Receiver<io::Result<Vec<u8>>>, outbox: &SyncSender<Message>) -> Checkpoints {
    let checkpoints = Rc::<RefCell<Checkpoints>>::default();
    let mut gzip = Gzip::new(buffered(Fed { fed, outbox, left: io::Cursor::default() }), Some(checkpoints.clone()));
    loop {
        let plain = match gzip.fill_buf() {
            Ok([]) => break,
            Ok(plain) => plain.to_vec(),
            Err(failure) => break drop(outbox.send(Message::Failed(failure))),
        };
        gzip.consume(plain.len());
        if outbox.send(Message::Plain(plain)).is_err() {
            break;
        }
    }
    checkpoints.take()
}

/// The packed bytes, as the inflating thread gets them.
struct Fed<'o> {
    fed: Receiver<io::Result<Vec<u8>>>,
    outbox: &'o SyncSender<Message>,
    left: io::Cursor<Vec<u8>>,
}

impl Read for Fed<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.left.fill_buf()?.is_empty() && self.outbox.send(Message::Hungry).is_ok() {
            self.left = io::Cursor::new(self.fed.recv().unwrap_or(Ok(Vec::new()))?);
        }
        self.left.read(into)
    }
}
