//! Counts one kind of log line by the minute, with the durations that those lines report.

use std::collections::BTreeMap;

use crate::{
    Place,
    text::time::{MINUTE, Millis, Time},
};
use serde::{Deserialize, Serialize};

/// Over a month. Past this the oldest minutes are dropped, and still count in the totals.
const MOST_MINUTES: usize = 50_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Series {
    pub count: u32,
    pub minutes: BTreeMap<Time, Minute>,
    /// How often each duration occurred, rounded to three significant digits.
    lengths: BTreeMap<Millis, u32>,
    pub worst: Option<Sample>,
    pub last: Option<Sample>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Minute {
    pub count: u32,
    pub worst: Millis,
    /// Its first line, without the text.
    pub place: Place,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub time: Option<Time>,
    pub length: Millis,
    pub place: Place,
}

impl Series {
    pub fn add(&mut self, time: Option<Time>, length: Option<Millis>, place: Place) {
        self.count = self.count.saturating_add(1);
        if let Some(length) = length {
            *self.lengths.entry(to_three_digits(length)).or_default() += 1;
        }
        let sample = Sample {
            time,
            length: length.unwrap_or(0),
            place,
        };
        if let Some(time) = time {
            let minute = Minute {
                count: 1,
                worst: sample.length,
                place: sample.place.without_text(),
            };
            self.add_minute(time.floored(MINUTE), minute);
        }
        self.add_sample(sample);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        other
            .lengths
            .iter()
            .for_each(|(&length, times)| *self.lengths.entry(length).or_default() += times);
        other
            .minutes
            .iter()
            .for_each(|(&time, minute)| self.add_minute(time, minute.clone()));
        other
            .worst
            .iter()
            .chain(&other.last)
            .for_each(|sample| self.add_sample(sample.clone()));
    }

    fn add_minute(&mut self, time: Time, new: Minute) {
        let minute = self
            .minutes
            .entry(time)
            .or_insert(Minute { count: 0, ..new });
        minute.count = minute.count.saturating_add(new.count);
        minute.worst = minute.worst.max(new.worst);
        if self.minutes.len() > MOST_MINUTES {
            self.minutes.pop_first();
        }
    }

    fn add_sample(&mut self, sample: Sample) {
        if self
            .worst
            .as_ref()
            .is_none_or(|worst| sample.length > worst.length)
        {
            self.worst = Some(sample.clone());
        }
        if self
            .last
            .as_ref()
            .is_none_or(|last| sample.time >= last.time)
        {
            self.last = Some(sample);
        }
    }

    /// The median duration. Of two in the middle, it is the lower.
    pub fn median(&self) -> Option<Millis> {
        let mut to_pass = self.lengths.values().sum::<u32>().checked_sub(1)? / 2;
        for (&length, &times) in &self.lengths {
            let Some(left) = to_pass.checked_sub(times) else {
                return Some(length);
            };
            to_pass = left;
        }
        None
    }
}

fn to_three_digits(length: Millis) -> Millis {
    let unit = Millis::pow(10, length.checked_ilog10().unwrap_or(0).saturating_sub(2));
    length / unit * unit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_to_what_one_pass_gives() {
        let series_of = |lengths: &[Millis]| {
            let mut series = Series::default();
            for &length in lengths {
                series.add(
                    Some(Time(i64::from(length) / 20)),
                    Some(length),
                    Place::default(),
                );
            }
            series
        };
        let mut merged = series_of(&[12_345, 300]);
        merged.merge(&series_of(&[1_234, 1_239, 250]));
        assert_eq!((merged.count, merged.median()), (5, Some(1_230)));
        assert_eq!(merged.worst.unwrap().length, 12_345);
        assert_eq!(
            merged
                .minutes
                .values()
                .map(|minute| minute.count)
                .collect::<Vec<_>>(),
            [2, 2, 1]
        );
        assert_eq!(series_of(&[]).median(), None);
    }
}
