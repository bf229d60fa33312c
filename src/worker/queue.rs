//! A worker's one task, and the messages that it waits for.
//!
//! The task runs inside the handler of each message, and not behind a promise. So a trap reaches the page as the
//! worker's error.

use std::{
    cell::RefCell,
    collections::VecDeque,
    future::poll_fn,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use archive::waiting::Pending;
use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{EventTarget, MessageChannel, MessageEvent, MessagePort};

thread_local! {
    static TASK: RefCell<Option<Pending<'static, ()>>> = const { RefCell::new(None) };
}

pub(super) fn run(task: impl Future<Output = ()> + 'static) {
    TASK.set(Some(Box::pin(task)));
    resume();
}

fn resume() {
    TASK.with_borrow_mut(|task| {
        task.take_if(|task| {
            task.as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_ready()
        })
    });
}

#[derive(Default)]
pub(super) struct MessageQueue(Rc<RefCell<VecDeque<(usize, MessageEvent)>>>);

impl MessageQueue {
    /// Queues each message that arrives at `to`, tagged with the number `sender`.
    pub(super) fn listen(&self, to: &EventTarget, sender: usize) {
        let queue = self.0.clone();
        let on_message = move |event: &web_sys::Event| {
            queue
                .borrow_mut()
                .push_back((sender, event.clone().unchecked_into()));
            resume();
        };
        EventListener::new(to, "message", on_message).forget();
        if let Some(port) = to.dyn_ref::<MessagePort>() {
            port.start();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub(super) async fn next(&self) -> (usize, MessageEvent) {
        poll_fn(|_| {
            self.0
                .borrow_mut()
                .pop_front()
                .map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}

/// Yields to the event loop, so that waiting messages arrive. It posts to itself, since a timer
/// would take 4 ms.
pub(super) struct Yielder {
    channel: MessageChannel,
    echoes: MessageQueue,
}

impl Yielder {
    pub(super) fn new() -> Result<Self, JsValue> {
        let yielder = Self {
            channel: MessageChannel::new()?,
            echoes: MessageQueue::default(),
        };
        yielder.echoes.listen(&yielder.channel.port2(), 0);
        Ok(yielder)
    }

    pub(super) async fn yield_now(&self) {
        if self.channel.port1().post_message(&JsValue::NULL).is_ok() {
            self.echoes.next().await;
        }
    }
}
