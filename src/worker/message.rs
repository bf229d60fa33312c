//! What the engine's worker and its helpers send each other. They share no memory, so bytes travel by transfer.

use import::pipeline::chunk::Item;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use serde::{Deserialize, Serialize};
use session::explore::jobs::Share;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{File, MessageEvent, MessagePort};

#[derive(Serialize, Deserialize)]
pub(super) enum Command {
    /// The parser for the chunks that follow, encoded.
    Begin(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The items of the chunk that comes with the message. The answer returns its buffer.
    Parse(Vec<Item>),
    /// A part of a search or another job, over the files that come with the message.
    Work(Box<Share>),
}

#[derive(Default)]
pub(super) struct Message {
    pub payload: Vec<u8>,
    /// A chunk's bytes, at the start of a buffer that is used again.
    pub bytes: Option<Uint8Array>,
    pub files: Vec<File>,
}

impl Message {
    pub(super) fn encode(value: &impl Serialize) -> Self {
        Self {
            payload: postcard::to_allocvec(value).unwrap_throw(),
            ..Self::default()
        }
    }

    /// Both ends are one build, so a failure here is a bug, and stops the worker.
    pub(super) fn decode<'l, T: Deserialize<'l>>(&'l self) -> T {
        postcard::from_bytes(&self.payload).unwrap_throw()
    }

    pub(super) fn post(self, to: &MessagePort) {
        let payload = Uint8Array::from(&self.payload[..]);
        let buffers: Vec<ArrayBuffer> = self
            .bytes
            .iter()
            .chain([&payload])
            .map(Uint8Array::buffer)
            .collect();
        let parts = Array::of3(
            &payload,
            &self.bytes.map_or(JsValue::NULL, JsValue::from),
            &Array::from_iter(self.files),
        );
        to.post_message_with_transferable(&parts, &Array::from_iter(buffers))
            .unwrap_throw();
    }

    pub(super) fn of_event(event: &MessageEvent) -> Self {
        let parts: Array = event.data().unchecked_into();
        Self {
            payload: parts.get(0).unchecked_into::<Uint8Array>().to_vec(),
            bytes: parts.get(1).dyn_into().ok(),
            files: parts
                .get(2)
                .unchecked_into::<Array>()
                .iter()
                .map(JsCast::unchecked_into)
                .collect(),
        }
    }
}
