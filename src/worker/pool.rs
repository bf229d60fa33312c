//! The helpers, as the engine's worker sees them.

use archive::waiting::Pending;
use import::{
    Parser,
    pipeline::{
        chunk::{Chunk, wire},
        pool::{Parsed, WorkerPool},
    },
};
use js_sys::{ArrayBuffer, Uint8Array};
use report::answer::Query;
use session::explore::{
    Explorer,
    jobs::{Done, Job},
};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::MessagePort;

use super::{
    file::Files,
    letter::{Letter, Order},
    mailbox::{Breather, Mailbox},
};

pub(super) struct WebWorkers {
    helpers: Vec<MessagePort>,
    answers: Mailbox,
    pub breather: Breather,
    /// The last that the helpers were given, encoded.
    parser: Vec<u8>,
    /// A new buffer costs a page fault for each 4 KiB.
    spare_buffers: Vec<ArrayBuffer>,
}

impl WebWorkers {
    pub(super) fn new(helpers: Vec<MessagePort>) -> Self {
        let answers = Mailbox::default();
        helpers
            .iter()
            .enumerate()
            .for_each(|(number, helper)| answers.listen(helper, number));
        Self {
            helpers,
            answers,
            breather: Breather::new().unwrap_throw(),
            parser: Vec::new(),
            spare_buffers: Vec::new(),
        }
    }

    /// Works out together what would make the answer to `query` slow.
    pub(super) async fn prepare(
        &self,
        explorer: &mut Explorer<'static>,
        files: &Files,
        query: &Query,
    ) {
        if self.helpers.is_empty() {
            return;
        }
        for job in explorer.jobs(query, self.helpers.len() + 1) {
            if let Some(done) = self.share(explorer, files, &job).await {
                explorer.take_done(job, done);
            }
        }
    }

    async fn share(&self, explorer: &Explorer<'static>, files: &Files, job: &Job) -> Option<Done> {
        let mut shares = explorer.shares(job, self.helpers.len() + 1)?.into_iter();
        let (own, own_inputs) = shares.next()?;
        let letter = |(share, inputs): (_, Vec<_>)| {
            Some(Letter {
                files: files.behind(&inputs)?,
                ..Letter::saying(&Order::Work(Box::new(share)))
            })
        };
        let letters: Vec<Letter> = shares.map(letter).collect::<Option<_>>()?;
        let mut others: Vec<Option<Done>> = letters.iter().map(|_| None).collect();
        letters
            .into_iter()
            .zip(&self.helpers)
            .for_each(|(letter, helper)| letter.post(helper));
        let done = own.work(own_inputs);
        for _ in 0..others.len() {
            let (helper, answer) = self.answers.next().await;
            others[helper] = Letter::of(&answer).says();
        }
        let mut done = done?;
        for other in others {
            done.add(other?);
        }
        Some(done)
    }
}

impl WorkerPool for WebWorkers {
    fn begin(&mut self, parser: &Parser) -> usize {
        let parser = Letter::saying(parser).text;
        if parser != self.parser {
            self.helpers
                .iter()
                .for_each(|helper| Letter::saying(&Order::Begin(parser.clone())).post(helper));
            self.parser = parser;
        }
        self.helpers.len()
    }

    fn send(&mut self, helper: usize, Chunk { items, mut bytes }: Chunk) -> Vec<u8> {
        let spare = (bytes.len() <= Chunk::ROOM)
            .then(|| self.spare_buffers.pop())
            .flatten();
        let buffer = spare.unwrap_or_else(|| ArrayBuffer::new(bytes.len().max(Chunk::ROOM) as u32));
        let copy = Uint8Array::new_with_byte_offset_and_length(&buffer, 0, bytes.len() as u32);
        copy.copy_from(&bytes);
        Letter {
            bytes: Some(copy),
            ..Letter::saying(&Order::Parse(items))
        }
        .post(&self.helpers[helper]);
        bytes.clear();
        bytes
    }

    fn receive(&mut self, must_wait: bool) -> Pending<'_, Option<Parsed>> {
        Box::pin(async move {
            if self.answers.is_empty() && !must_wait {
                self.breather.breathe().await;
                if self.answers.is_empty() {
                    return None;
                }
            }
            let (helper, answer) = self.answers.next().await;
            let Letter { text, bytes, .. } = Letter::of(&answer);
            let buffer = bytes.map(|bytes| bytes.buffer());
            self.spare_buffers
                .extend(buffer.filter(|buffer| buffer.byte_length() as usize == Chunk::ROOM));
            Some(Parsed {
                helper,
                batches: wire::decode(&text).unwrap_throw(),
            })
        })
    }
}
