//! The pool of helper workers, to which the engine's worker hands chunks and parts of jobs.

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
    message::{Command, Message},
    queue::{MessageQueue, Yielder},
};

pub(super) struct WebWorkers {
    helpers: Vec<MessagePort>,
    answers: MessageQueue,
    pub yielder: Yielder,
    /// The encoded parser that the helpers have, so that the same one is not sent again.
    parser: Vec<u8>,
    /// A new buffer costs a page fault for each 4 KiB.
    spare_buffers: Vec<ArrayBuffer>,
}

impl WebWorkers {
    pub(super) fn new(helpers: Vec<MessagePort>) -> Self {
        let answers = MessageQueue::default();
        for (number, helper) in helpers.iter().enumerate() {
            answers.listen(helper, number);
        }
        Self {
            helpers,
            answers,
            yielder: Yielder::new().unwrap_throw(),
            parser: Vec::new(),
            spare_buffers: Vec::new(),
        }
    }

    /// Shares the slow jobs behind `query` with the helpers, so that the answer is then quick.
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
        let message = |(share, inputs): (_, Vec<_>)| {
            Some(Message {
                files: files.behind(&inputs)?,
                ..Message::encode(&Command::Work(Box::new(share)))
            })
        };
        let messages: Vec<Message> = shares.map(message).collect::<Option<_>>()?;
        let mut others: Vec<Option<Done>> = messages.iter().map(|_| None).collect();
        for (message, helper) in messages.into_iter().zip(&self.helpers) {
            message.post(helper);
        }
        let done = own.work(own_inputs);
        for _ in 0..others.len() {
            let (helper, answer) = self.answers.next().await;
            others[helper] = Message::of_event(&answer).decode();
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
        let parser = Message::encode(parser).payload;
        if parser != self.parser {
            for helper in &self.helpers {
                Message::encode(&Command::Begin(parser.clone())).post(helper);
            }
            self.parser = parser;
        }
        self.helpers.len()
    }

    fn send(&mut self, helper: usize, Chunk { items, mut bytes }: Chunk) -> Vec<u8> {
        let spare = if bytes.len() <= Chunk::ROOM {
            self.spare_buffers.pop()
        } else {
            None
        };
        let buffer = spare.unwrap_or_else(|| ArrayBuffer::new(bytes.len().max(Chunk::ROOM) as u32));
        let copy = Uint8Array::new_with_byte_offset_and_length(&buffer, 0, bytes.len() as u32);
        copy.copy_from(&bytes);
        Message {
            bytes: Some(copy),
            ..Message::encode(&Command::Parse(items))
        }
        .post(&self.helpers[helper]);
        bytes.clear();
        bytes
    }

    fn receive(&mut self, must_wait: bool) -> Pending<'_, Option<Parsed>> {
        Box::pin(async move {
            if self.answers.is_empty() && !must_wait {
                self.yielder.yield_now().await;
                if self.answers.is_empty() {
                    return None;
                }
            }
            let (helper, answer) = self.answers.next().await;
            let Message { payload, bytes, .. } = Message::of_event(&answer);
            let buffer = bytes.map(|bytes| bytes.buffer());
            self.spare_buffers
                .extend(buffer.filter(|buffer| buffer.byte_length() as usize == Chunk::ROOM));
            Some(Parsed {
                helper,
                batches: wire::decode(&payload).unwrap_throw(),
            })
        })
    }
}
