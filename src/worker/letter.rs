//! What the engine's worker and its helpers send each other. They share no memory, so bytes travel by transfer.

use import::pipeline::chunk::Item;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use serde::{Deserialize, Serialize};
use session::explore::jobs::Share;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{File, MessageEvent, MessagePort};

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// The parser for the chunks that follow, encoded.
    Begin(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Answered with the batches, and with the buffer.
    Parse(Vec<Item>),
    /// It reads the letter's files.
    Work(Box<Share>),
}

#[derive(Default)]
pub(super) struct Letter {
    pub text: Vec<u8>,
    /// A chunk's bytes, at the start of a buffer that is used again.
    pub bytes: Option<Uint8Array>,
    pub files: Vec<File>,
}

impl Letter {
    pub(super) fn saying(value: &impl Serialize) -> Self {
        Self {
            text: postcard::to_allocvec(value).unwrap_throw(),
            ..Self::default()
        }
    }

    /// Both ends are one build, so a failure here is a bug, and stops the worker.
    pub(super) fn says<'l, T: Deserialize<'l>>(&'l self) -> T {
        postcard::from_bytes(&self.text).unwrap_throw()
    }

    pub(super) fn post(self, to: &MessagePort) {
        let text = Uint8Array::from(&self.text[..]);
        let buffers: Vec<ArrayBuffer> = self
            .bytes
            .iter()
            .chain([&text])
            .map(Uint8Array::buffer)
            .collect();
        let message = Array::of3(
            &text,
            &self.bytes.map_or(JsValue::NULL, JsValue::from),
            &Array::from_iter(self.files),
        );
        to.post_message_with_transferable(&message, &Array::from_iter(buffers))
            .unwrap_throw();
    }

    pub(super) fn of(event: &MessageEvent) -> Self {
        let message: Array = event.data().unchecked_into();
        Self {
            text: message.get(0).unchecked_into::<Uint8Array>().to_vec(),
            bytes: message.get(1).dyn_into().ok(),
            files: message
                .get(2)
                .unchecked_into::<Array>()
                .iter()
                .map(JsCast::unchecked_into)
                .collect(),
        }
    }
}
