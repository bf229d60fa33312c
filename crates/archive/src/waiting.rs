//! Helpers for the futures of a walk.
//!
//! A walk is async because a worker in a browser cannot block: it gets messages from other workers only while it awaits.

use std::{
    pin::{Pin, pin},
    task::{Context, Poll, Waker},
};

/// A future that a trait object can return.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// A future that is already done.
pub fn ready<'a, T: 'a>(value: T) -> Pending<'a, T> {
    Box::pin(std::future::ready(value))
}

/// Runs a future that never awaits an outside event, and so needs no executor.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let (mut work, mut context) = (pin!(work), Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut context) {
            return result;
        }
    }
}
