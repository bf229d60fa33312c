//! A stretch of time.

use model::text::time::{Seconds, Time};

use crate::{Case, Draft};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Window {
    pub from: Time,
    pub to: Time,
}

impl Window {
    pub(crate) const ALWAYS: Self = Self {
        from: Time(0),
        to: Time(i64::MAX),
    };

    pub(crate) fn at(time: Time) -> Self {
        Self {
            from: time,
            to: time,
        }
    }

    /// From its beginning to its end, or to the gather if it goes on.
    pub(crate) fn of(case: &Case, draft: &Draft) -> Option<Self> {
        Self::before(case.cluster.now()?, draft)
    }

    pub(crate) fn before(now: Time, draft: &Draft) -> Option<Self> {
        let from = draft
            .age
            .map(|age| now.plus(-age))
            .or(draft.finding.until)?;
        Some(Self {
            from,
            to: draft.finding.until.unwrap_or(now),
        })
    }

    pub(crate) fn widened(self, before: Seconds, after: Seconds) -> Self {
        Self {
            from: self.from.plus(-before),
            to: self.to.plus(after),
        }
    }

    pub(crate) fn contains(self, time: Time) -> bool {
        (self.from..=self.to).contains(&time)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.from <= other.to && other.from <= self.to
    }

    pub(crate) fn length(self) -> Seconds {
        self.to.since(self.from)
    }
}
