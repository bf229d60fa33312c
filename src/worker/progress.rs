//! What the page is told while a read is under way.

use std::cell::Cell;

use js_sys::Date;
use report::messages::Response;
use session::engine::SoFar;

use super::scope::{keep_headroom, send};

const PROGRESS_EVERY_MS: f64 = 80.0;
/// A provisional verdict is sent only if the read has taken this long, and will take as long again.
const LONG_MS: f64 = 1000.0;
/// The pause after a provisional verdict, as a multiple of the time that it took to make.
const PAUSE_FACTOR: f64 = 40.0;

pub(super) struct ProgressReporter {
    /// Packed bytes.
    total: u64,
    done: Cell<u64>,
    started: f64,
    reported_at: Cell<f64>,
    next_provisional: Cell<f64>,
}

impl ProgressReporter {
    pub(super) fn new(total: u64) -> Self {
        let now = Date::now();
        Self {
            total,
            done: 0.into(),
            started: now,
            reported_at: now.into(),
            next_provisional: (now + LONG_MS).into(),
        }
    }

    pub(super) fn progress(&self, bytes: u64) {
        self.done.update(|done| done + bytes);
        if Date::now() - self.reported_at.get() > PROGRESS_EVERY_MS {
            self.reported_at.set(Date::now());
            send(&Response::Progress(self.done.get()));
            keep_headroom();
        }
    }

    pub(super) fn send_provisional(&self, so_far: SoFar) {
        let (now, done) = (Date::now(), self.done.get());
        let time_left =
            (now - self.started) * self.total.saturating_sub(done) as f64 / done.max(1) as f64;
        if now >= self.next_provisional.get() && time_left > LONG_MS {
            if let Some(provisional) = so_far.provisional() {
                send(&Response::Provisional(provisional));
            }
            // The first is slow, since its code is cold. It must not stand for the rest of the read.
            let pause = ((Date::now() - now) * PAUSE_FACTOR).min(now - self.started);
            self.next_provisional.set(Date::now() + pause.max(LONG_MS));
        }
    }
}
