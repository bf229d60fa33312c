//! The flags that keep to a range of time.

use clap::Args;
use model::text::{
    route::Route,
    time::{self, Time},
};

#[derive(Args, Default)]
pub(crate) struct Period {
    /// Only lines of this last stretch, such as 90s or 1h30m
    #[arg(long, value_name = "AGE", conflicts_with = "since_time")]
    pub since: Option<String>,
    /// Only lines from this time on, such as 2025-03-10T09:41:00Z
    #[arg(long, value_name = "TIME")]
    pub since_time: Option<String>,
    /// Only lines up to this time
    #[arg(long, value_name = "TIME")]
    pub until_time: Option<String>,
}

impl Period {
    /// With the keys `from` and `to`, which is what the filters of lines take. `now` is the gather's time.
    pub(super) fn as_route(&self, now: Option<Time>) -> Result<Route, String> {
        let from = match &self.since {
            Some(age) => {
                let age = time::parse_age(age).ok_or(format!(
                    "error: --since takes an age such as 90s or 1h30m, not {age}"
                ))?;
                now.ok_or("error: the input does not say when it was gathered. Use --since-time")?
                    .plus(-age)
                    .to_string()
            }
            None => self.since_time.clone().unwrap_or_default(),
        };
        let route = Route::default()
            .with("from", from)
            .with("to", self.until_time.as_deref().unwrap_or_default());
        match session::query::log_filter::LogFilter::of(&route, now, false).error {
            Some((_, error)) => Err(format!(
                "error: the range of time is not understood. {error}."
            )),
            None => Ok(route),
        }
    }
}
