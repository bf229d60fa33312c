//! A stretch of time, as the timeline shows it.

use model::text::{
    route::Route,
    time::{DAY, HOUR, MINUTE, Seconds, Time},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Axis {
    pub from: Time,
    pub to: Time,
}

impl Axis {
    pub(crate) fn percent(self, time: Time) -> f64 {
        (time.since(self.from) as f64 / self.length().max(1) as f64 * 100.0).clamp(0.0, 100.0)
    }

    pub(crate) fn length(self) -> Seconds {
        self.to.since(self.from)
    }

    /// The time at this share of its length.
    pub(crate) fn at(self, share: f64) -> Time {
        self.from
            .plus((self.length() as f64 * share).round() as Seconds)
    }

    /// Keeps the time at `share` in its place, and stays within `whole`.
    pub(crate) fn zoomed(self, factor: f64, share: f64, whole: Self) -> Self {
        let length = ((self.length() as f64 * factor) as Seconds)
            .max(10)
            .min(whole.length());
        let from = self.at(share).plus(-(length as f64 * share) as Seconds);
        Self {
            from,
            to: from.plus(length),
        }
        .panned(0.0, whole)
    }

    pub(crate) fn panned(self, share: f64, whole: Self) -> Self {
        let from = self
            .at(share)
            .min(whole.to.plus(-self.length()))
            .max(whole.from);
        Self {
            from,
            to: from.plus(self.length()),
        }
    }

    pub(crate) fn style(self, from: Time, to: Time) -> String {
        format!(
            "left:{:.3}%;width:{:.3}%",
            self.percent(from),
            self.percent(to) - self.percent(from)
        )
    }

    pub(crate) fn ticks(self) -> impl Iterator<Item = (Time, String)> {
        const STEPS: [Seconds; 14] = [
            10,
            MINUTE,
            2 * MINUTE,
            5 * MINUTE,
            10 * MINUTE,
            30 * MINUTE,
            HOUR,
            2 * HOUR,
            6 * HOUR,
            DAY,
            7 * DAY,
            30 * DAY,
            90 * DAY,
            365 * DAY,
        ];
        let length = self.length();
        let step = STEPS
            .into_iter()
            .find(|step| length / step < 8)
            .unwrap_or(length / 7);
        let shown = match step {
            ..MINUTE => 11..19,
            _ if length < DAY => 11..16,
            MINUTE..DAY => 5..16,
            _ => 0..10,
        };
        (self.from.0 / step + 1..=self.to.0 / step)
            .map(move |count| Time(count * step))
            .map(move |time| {
                (
                    time,
                    time.tabular()
                        .get(shown.clone())
                        .unwrap_or_default()
                        .to_owned(),
                )
            })
    }
}

/// The route with this range of time.
pub(crate) fn selecting(route: &Route, range: Axis) -> Route {
    let cleared = ["page", "start", "end", "at", "line"]
        .iter()
        .fold(route.clone(), |route, key| route.with(key, ""));
    cleared
        .with("from", range.from.tabular())
        .with("to", range.to.tabular())
}
