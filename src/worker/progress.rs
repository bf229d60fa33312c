//! What the page is told while a read is under way.

use std::cell::Cell;

use js_sys::Date;
use report::messages::Response;
use session::engine::SoFar;

use super::{keep_headroom, send};

const PROGRESS_EVERY_MS: f64 = 80.0;
/// A read with less than this behind or before it gets no provisional verdict.
const LONG_MS: f64 = 1000.0;
/// Provisional verdicts take about one part in so many of a long read's time.
const PARTS: f64 = 40.0;

pub(super) struct ProgressReporter {
    /// Packed bytes.
    total: u64,
    done: Cell<u64>,
    started: f64,
    told_at: Cell<f64>,
    next_look: Cell<f64>,
}

impl ProgressReporter {
    pub(super) fn new(total: u64) -> Self {
        let now = Date::now();
        Self {
            total,
            done: 0.into(),
            started: now,
            told_at: now.into(),
            next_look: (now + LONG_MS).into(),
        }
    }

    pub(super) fn progress(&self, bytes: u64) {
        self.done.update(|done| done + bytes);
        if Date::now() - self.told_at.get() > PROGRESS_EVERY_MS {
            self.told_at.set(Date::now());
            send(&Response::Progress(self.done.get()));
            keep_headroom();
        }
    }

    pub(super) fn look_at(&self, so_far: SoFar) {
        let (now, done) = (Date::now(), self.done.get());
        let time_left =
            (now - self.started) * self.total.saturating_sub(done) as f64 / done.max(1) as f64;
        if now >= self.next_look.get() && time_left > LONG_MS {
            so_far
                .provisional()
                .into_iter()
                .for_each(|provisional| send(&Response::Provisional(provisional)));
            // The first is slow, since its code is cold. It must not stand for the rest of the read.
            let pause = ((Date::now() - now) * PARTS).min(now - self.started);
            self.next_look.set(Date::now() + pause.max(LONG_MS));
        }
    }
}
