//! Small charts, as data for a cell.

use model::text::{
    route::Route,
    time::{Seconds, Time},
};
use serde::{Deserialize, Serialize};

const BARS: Seconds = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    /// In percent. It may pass 100.
    Meter(u64),
    /// Objects that lead one to the next.
    Chain(Vec<Stop>),
    /// The same counts as bars have, drawn small and without an axis.
    Spark(Vec<u64>),
    /// How many fell into each stretch of `step` seconds.
    Bars {
        from: Time,
        step: Seconds,
        counts: Vec<u64>,
        /// The count that fills the height, if it is more than its own highest.
        scale: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub kind: String,
    pub name: String,
    pub link: Route,
    pub is_fine: bool,
}

impl Figure {
    /// A bar chart of `counted` from `first` to `last`. Each bar is a whole multiple of `grain`,
    /// the resolution of the counts, so that no count is split between two bars.
    pub fn bars(
        (first, last): (Time, Time),
        grain: Seconds,
        counted: impl Iterator<Item = (Time, u32)>,
    ) -> Self {
        let from = first.floored(grain);
        let step = (last.since(from).max(0) / grain / BARS + 1) * grain;
        let mut counts = vec![0; (last.since(from).max(0) / step + 1) as usize];
        for (time, count) in counted.filter(|(time, _)| *time >= from) {
            if let Some(bar) = counts.get_mut((time.since(from) / step) as usize) {
                *bar += u64::from(count);
            }
        }
        Self::Bars {
            from,
            step,
            counts,
            scale: 0,
        }
    }

    pub fn small(self) -> Self {
        if let Self::Bars { counts, .. } = self {
            Self::Spark(counts)
        } else {
            self
        }
    }

    /// Gives these bar charts one scale, so that their heights can be compared.
    pub fn to_one_scale<'f>(figures: impl Iterator<Item = &'f mut Self>) {
        let mut charts: Vec<(&mut u64, u64)> = Vec::new();
        for figure in figures {
            if let Self::Bars { counts, scale, .. } = figure {
                charts.push((scale, counts.iter().copied().max().unwrap_or(0)));
            }
        }
        let highest = charts.iter().map(|(_, peak)| *peak).max().unwrap_or(0);
        charts.into_iter().for_each(|(scale, _)| *scale = highest);
    }
}
