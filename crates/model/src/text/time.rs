//! Moments and durations, to the second and in UTC.

use std::fmt;

use jiff::{Timestamp, civil, tz::Offset};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub type Seconds = i64;

pub type Millis = u32;

pub const MINUTE: Seconds = 60;
pub const HOUR: Seconds = 60 * MINUTE;
pub const DAY: Seconds = 24 * HOUR;

/// Seconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "RFC 3339, in UTC")
)]
pub struct Time(#[cfg_attr(feature = "schema", schemars(with = "String"))] pub i64);

impl Time {
    /// Reads RFC 3339, or Go's default form: `2021-09-14 12:14:04.3 +0200 CEST`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_ascii_whitespace();
        let first = words.next()?;
        let stamp: Timestamp = if first.len() == 10 {
            format!("{first}T{}{}", words.next()?, words.next().unwrap_or("Z"))
                .parse()
                .ok()?
        } else {
            first.parse().ok()?
        };
        // Go writes the year 1 for a time that was never set.
        (stamp.as_second() > 0).then_some(Self(stamp.as_second()))
    }

    /// Reads the form that `oc describe` prints: `Tue, 14 Sep 2021 09:38:13 +0000`.
    pub fn parse_described(text: &str) -> Option<Self> {
        let parsed = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text.trim());
        parsed
            .ok()
            .map(|stamp| Self(stamp.as_second()))
            .or_else(|| Self::parse(text))
    }

    pub fn from_civil(year: i16, month: i8, day: i8, second_of_day: Seconds) -> Option<Self> {
        let midnight = civil::Date::new(year, month, day).ok()?.at(0, 0, 0, 0);
        Some(Self(
            Offset::UTC.to_timestamp(midnight).ok()?.as_second() + second_of_day,
        ))
    }

    pub fn civil(self) -> civil::DateTime {
        Offset::UTC.to_datetime(Timestamp::from_second(self.0).unwrap_or_default())
    }

    pub fn plus(self, seconds: Seconds) -> Self {
        Self(self.0.saturating_add(seconds))
    }

    /// The start of the stretch of this length, counted from the epoch, that it lies in.
    pub fn floored(self, length: Seconds) -> Self {
        Self(self.0 - self.0.rem_euclid(length))
    }

    pub fn since(self, earlier: Self) -> Seconds {
        self.0.saturating_sub(earlier.0)
    }

    /// `2021-09-14 09:38:13`, for tables whose heading says UTC.
    pub fn tabular(self) -> String {
        self.civil().to_string().replace('T', " ")
    }

    /// `2021-09-14 09:38 UTC`, for prose.
    pub fn spoken(self) -> String {
        let at = self.civil();
        format!("{} {:02}:{:02} UTC", at.date(), at.hour(), at.minute())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}Z", self.civil())
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("not a time"))
    }
}

/// Reads an age as `oc get` prints it: `45s`, `7m31s`, `2y13d`.
pub fn parse_age(text: &str) -> Option<Seconds> {
    let mut total: Seconds = 0;
    for part in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let units = [
            ("s", 1),
            ("m", MINUTE),
            ("h", HOUR),
            ("d", DAY),
            ("y", 365 * DAY),
        ];
        let (_, seconds) = units.iter().find(|(name, _)| *name == unit)?;
        total = total.checked_add(Seconds::from(number.parse::<u32>().ok()?) * seconds)?;
    }
    (!text.is_empty()).then_some(total)
}

/// An age as `oc get` prints it, to one unit.
pub fn age(seconds: Seconds) -> String {
    match seconds.max(0) {
        seconds @ ..120 => format!("{seconds}s"),
        seconds if seconds < 3 * HOUR => format!("{}m", seconds / MINUTE),
        seconds if seconds < 2 * DAY => format!("{}h", seconds / HOUR),
        seconds => format!("{}d", seconds / DAY),
    }
}

/// An age exactly as `oc get` prints it, with a second unit while that still matters.
pub fn exact_age(seconds: Seconds) -> String {
    const YEAR: Seconds = 365 * DAY;
    let alone = |unit: Seconds, name: &str| format!("{}{name}", seconds.max(0) / unit);
    let with_rest = |unit: Seconds, name: &str, lesser: Seconds, lesser_name: &str| match seconds
        % unit
        / lesser
    {
        0 => alone(unit, name),
        rest => format!("{}{rest}{lesser_name}", alone(unit, name)),
    };
    match seconds {
        _ if seconds < 2 * MINUTE => alone(1, "s"),
        _ if seconds < 10 * MINUTE => with_rest(MINUTE, "m", 1, "s"),
        _ if seconds < 3 * HOUR => alone(MINUTE, "m"),
        _ if seconds < 8 * HOUR => with_rest(HOUR, "h", MINUTE, "m"),
        _ if seconds < 2 * DAY => alone(HOUR, "h"),
        _ if seconds < 8 * DAY => with_rest(DAY, "d", HOUR, "h"),
        _ if seconds < 2 * YEAR => alone(DAY, "d"),
        _ if seconds < 8 * YEAR => with_rest(YEAR, "y", DAY, "d"),
        _ => alone(YEAR, "y"),
    }
}

/// `40 s`, `12 min`, `3 h 5 min`, `30 days`.
pub fn duration(seconds: Seconds) -> String {
    let seconds = seconds.max(0);
    let (hours, minutes) = (seconds / HOUR, seconds % HOUR / MINUTE);
    match seconds {
        ..120 => format!("{seconds} s"),
        120..HOUR => format!("{minutes} min"),
        _ if hours < 6 && minutes > 0 => format!("{hours} h {minutes} min"),
        _ if hours < 48 => format!("{hours} h"),
        _ => format!("{} days", seconds / DAY),
    }
}

/// Reads a duration as Go prints it: `130.5ms`, `1m2.5s`. Its sign is dropped.
pub fn parse_millis(text: &str) -> Option<Millis> {
    let length = text
        .parse::<jiff::SignedDuration>()
        .ok()?
        .as_millis()
        .unsigned_abs();
    Some(Millis::try_from(length).unwrap_or(Millis::MAX))
}

/// `230 ms`, `3.8 s`, `12 min`.
pub fn millis(length: Millis) -> String {
    match length {
        ..1000 => format!("{length} ms"),
        1000..10_000 => format!("{:.1} s", f64::from(length) / 1000.0),
        _ => duration(Seconds::from(length / 1000)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_one_moment_agrees() {
        let moment = Time::parse("2021-09-14T10:14:04Z").unwrap();
        assert_eq!(
            Time::parse("2021-09-14 12:14:04.302057327 +0200 CEST m=+2.02"),
            Some(moment)
        );
        assert_eq!(Time::parse("2021-09-14T05:14:04.9-05:00"), Some(moment));
        assert_eq!(
            Time::parse_described("Tue, 14 Sep 2021 10:14:04 +0000"),
            Some(moment)
        );
        assert_eq!(moment.to_string(), "2021-09-14T10:14:04Z");
        assert_eq!(Time::parse("0001-01-01T00:00:00Z"), None);
    }

    #[test]
    fn ages_are_read_and_words_are_not() {
        assert_eq!(parse_age("7m31s"), Some(451));
        assert_eq!(parse_age("4d13h"), Some(4 * DAY + 13 * HOUR));
        for word in ["", "m", "12", "Ready", "v1.17", "5é"] {
            assert_eq!(parse_age(word), None, "{word}");
        }
    }

    #[test]
    fn each_form_of_an_age_ends_where_that_of_oc_does() {
        for age in [
            "119s", "2m", "9m59s", "10m", "179m", "3h", "7h59m", "47h", "7d23h", "729d", "7y364d",
            "8y",
        ] {
            assert_eq!(super::exact_age(super::parse_age(age).unwrap()), age);
        }
    }
}
