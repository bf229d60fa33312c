//! Which errors of a log that is given alone are still true at its end.

use super::fold::LONGEST_BACKOFF;
use std::collections::BTreeMap;

use model::{
    LONGEST_EXCERPT, Level,
    log_header::Header,
    text::time::{MINUTE, Seconds},
};

use super::fold::{Fold, Position, pattern_key};

/// Start-up and a rollout make errors for about this long.
const SETTLING: Seconds = 5 * MINUTE;

const LEAST_REPEATS: u32 = 3;

/// How far a log reaches.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub end: Position,
    /// The line at which its process was last told to stop.
    pub stop_signal: Option<Position>,
}

/// All lines that differ only in names and numbers.
#[derive(Clone, Copy)]
struct Series {
    first: Position,
    count: u32,
}

impl Extent {
    pub(super) fn is_excerpt(&self) -> bool {
        self.end.ordinal <= LONGEST_EXCERPT
    }

    /// The folds that are still true, and those that have passed.
    pub(super) fn split(&self, folds: Vec<Fold>) -> (Vec<Fold>, Vec<Fold>) {
        let headers: Vec<(Header, u64)> = folds
            .iter()
            .map(|fold| {
                let header = Header::parse(&fold.line);
                let key = pattern_key(header.body);
                (header, key)
            })
            .collect();
        let mut all_series: BTreeMap<u64, Series> = BTreeMap::new();
        for (fold, (_, key)) in folds.iter().zip(&headers) {
            let series = all_series.entry(*key).or_insert(Series {
                first: fold.first,
                count: 0,
            });
            series.count = series.count.saturating_add(fold.count);
            series.first =
                std::cmp::min_by_key(series.first, fold.first, |position| position.ordinal);
        }
        let are_current: Vec<bool> = folds
            .iter()
            .zip(&headers)
            .map(|(fold, (header, key))| self.is_current(fold, header, all_series[key]))
            .collect();
        let mut are_current = are_current.into_iter();
        folds
            .into_iter()
            .partition(|_| are_current.next() == Some(true))
    }

    fn is_current(&self, fold: &Fold, header: &Header, series: Series) -> bool {
        let last = fold.last;
        let (lines_after, quiet_for) = (
            self.end.ordinal.saturating_sub(last.ordinal),
            self.end.seconds_since(last),
        );
        let is_shutting_down = |signal: &Position| {
            self.end.ordinal.saturating_sub(signal.ordinal) < 200
                && self
                    .end
                    .seconds_since(*signal)
                    .is_none_or(|lasted| lasted < SETTLING)
        };
        if self
            .stop_signal
            .filter(is_shutting_down)
            .is_some_and(|signal| series.first.ordinal > signal.ordinal)
        {
            return false;
        }
        if self.is_excerpt() {
            return true;
        }
        // A log that is mostly one error is an excerpt of it, however short a time it covers.
        let is_dominant = series.count >= self.end.ordinal / 4;
        match last.seconds_since(series.first).zip(quiet_for) {
            _ if header.level == Level::Fatal => lines_after <= LONGEST_EXCERPT,
            _ if lines_after < 5 && is_reason_to_exit(&header.message()) => true,
            _ if series.count < LEAST_REPEATS => false,
            Some((lasted, quiet_for)) => {
                let usual_pause = lasted / Seconds::from(series.count - 1);
                (lasted >= SETTLING || (is_dominant && lines_after < LEAST_REPEATS))
                    && quiet_for <= (3 * usual_pause).clamp(MINUTE, LONGEST_BACKOFF)
            }
            None => lines_after <= (self.end.ordinal / 20).max(10),
        }
    }
}

pub(super) fn is_stop_signal(message: &str) -> bool {
    model::text::holds_any(
        message,
        &[
            "SIGTERM",
            "received signal",
            "signal terminated",
            "signal=terminated",
            "termination signal",
        ],
    ) && !model::text::holds_any(
        message,
        &["handler", "regist", "trap", "listening", "waiting for"],
    )
}

/// What programs say as they give up, at a level below Fatal.
fn is_reason_to_exit(message: &str) -> bool {
    const PHRASES: &[&str] = &[
        "command failed",
        "problem running manager",
        "unable to start",
        "failed to start",
        "failed to run",
        "exiting",
    ];
    model::text::holds_any(message, PHRASES)
        && !is_stop_signal(message)
        && !message.contains("leader election lost")
}
