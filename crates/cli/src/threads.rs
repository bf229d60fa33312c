//! The command line's helpers: one thread for each core beyond the reader's own.

use std::{
    num::{NonZeroU8, NonZeroUsize},
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use archive::{
    input::Input,
    waiting::{Pending, at_once},
};
use clap::Args;
use import::{
    Parser,
    pipeline::{
        chunk::{Chunk, Helper},
        pool::{Parsed, WorkerPool},
    },
};
use session::{Engine, engine::ReadContext, explore::Library};

/// One thread unpacks the input, and cannot keep more threads than this busy.
const MOST_USEFUL: usize = 8;

/// A worker's stack is as large as the main thread's, so that a deeply nested document fares alike on both.
const STACK: usize = 8 << 20;

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Threads {
    /// How many threads read the input. One for each core, up to 8, if left out
    #[arg(long, value_name = "NUMBER", env = "MUSTSEE_THREADS", value_parser = parse_count)]
    threads: Option<usize>,
}

fn one_for_each_core() -> usize {
    thread::available_parallelism()
        .map_or(1, NonZeroUsize::get)
        .min(MOST_USEFUL)
}

/// An empty variable counts as unset.
fn parse_count(text: &str) -> Result<usize, &'static str> {
    match text.parse::<NonZeroU8>() {
        Ok(count) => Ok(count.get().into()),
        Err(_) if text.is_empty() => Ok(one_for_each_core()),
        Err(_) => Err("--threads and MUSTSEE_THREADS take a number from 1 to 255"),
    }
}

impl Threads {
    pub(super) fn count(self) -> usize {
        self.threads.unwrap_or_else(one_for_each_core)
    }

    pub(super) fn read<'a>(
        self,
        engine: &mut Engine,
        inputs: &[Input<'a>],
        library: Option<&mut Library<'a>>,
        progress: &dyn Fn(u64),
    ) {
        let mut pool = ThreadPool {
            wanted: self.count() - 1,
            inboxes: Vec::new(),
            answers: channel().1,
            spare_buffers: Vec::new(),
        };
        at_once(engine.read_with(ReadContext::new(&mut pool, progress), inputs, library));
    }
}

/// Its threads end when it is dropped.
struct ThreadPool {
    wanted: usize,
    inboxes: Vec<Sender<Chunk>>,
    answers: Receiver<Answer>,
    spare_buffers: Vec<Vec<u8>>,
}

/// What a worker parsed, and the chunk's buffer to be filled again.
type Answer = (thread::Result<Parsed>, Vec<u8>);

impl WorkerPool for ThreadPool {
    fn begin(&mut self, parser: &Parser) -> usize {
        let (outbox, answers) = channel();
        let start = |helper: usize| {
            let ((inbox, chunks), parser, outbox) = (channel(), parser.clone(), outbox.clone());
            // Where the system grants no more threads, fewer will do.
            thread::Builder::new()
                .stack_size(STACK)
                .spawn(move || help(helper, &parser, chunks, &outbox))
                .ok()
                .map(|_| inbox)
        };
        (self.inboxes, self.answers) = ((0..self.wanted).map_while(start).collect(), answers);
        self.inboxes.len()
    }

    fn send(&mut self, helper: usize, chunk: Chunk) -> Vec<u8> {
        // A helper takes chunks for as long as it has an inbox.
        let _ = self.inboxes[helper].send(chunk);
        self.spare_buffers.pop().unwrap_or_default()
    }

    fn receive(&mut self, must_wait: bool) -> Pending<'_, Option<Parsed>> {
        let answer = if must_wait {
            self.answers.recv().ok()
        } else {
            self.answers.try_recv().ok()
        };
        let parsed = answer.map(|(parsed, mut buffer)| {
            buffer.clear();
            buffer.shrink_to(Chunk::ROOM);
            self.spare_buffers.push(buffer);
            parsed.unwrap_or_else(|panic| panic::resume_unwind(panic))
        });
        Box::pin(std::future::ready(parsed))
    }
}

/// A panic is passed on, since the reader would wait for ever.
fn help(number: usize, parser: &Parser, chunks: Receiver<Chunk>, outbox: &Sender<Answer>) {
    let mut helper = Helper::new(parser);
    for Chunk { items, bytes } in chunks {
        let batches = panic::catch_unwind(AssertUnwindSafe(|| helper.parse(items, &bytes)));
        let _ = outbox.send((
            batches.map(|batches| Parsed {
                helper: number,
                batches,
            }),
            bytes,
        ));
    }
}
