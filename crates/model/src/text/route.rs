//! What is shown, as the keys and values of a URL's fragment: `#view=hosts&host=a`. A browser never sends a fragment.

use std::collections::BTreeMap;

use crate::text::time::{DAY, HOUR, MINUTE, Seconds, Time};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// Unlike a form's encoding, this leaves `/` and `:` as they are and writes a space as `%20`.
/// Saved pins hold routes in this spelling, and the anonymiser finds host names in their paths.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'/')
    .remove(b':');

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Route(BTreeMap<String, String>);

impl Route {
    /// The key of a shared summary.
    pub const SHARE: &str = "share";

    pub fn view(name: &str) -> Self {
        Self::default().with("view", name)
    }

    /// The view of a file at this line, or at its start if `line` is 0.
    pub fn file(path: &str, line: u32) -> Self {
        Self::view("file").with("path", path).with(
            "line",
            if line > 0 {
                line.to_string()
            } else {
                String::new()
            },
        )
    }

    /// The answer to a question in words, or about an object as `KIND/NAMESPACE/NAME`.
    pub fn why(words: &str) -> Self {
        Self::view("why").with("ask", words)
    }

    pub fn object(kind: &str, namespace: &str, name: &str) -> Self {
        Self::view("object")
            .with("kind", kind)
            .with("namespace", namespace)
            .with("name", name)
    }

    /// The route in a whole address, if it carries a shared summary. Mail may have wrapped and quoted it, and a
    /// sentence may have left its marks on it. Text that holds more than a label and the address is no link.
    pub fn of_link(address: &str) -> Option<Self> {
        const LONGEST_LABEL: usize = 100;
        const SHORTEST_WRAP: usize = 30;
        let start = address.find("#share=").or(address.find('#'))?;
        let (before, fragment) = (&address[..start], &address[start + 1..]);
        let is_word = |word: &&str| word.contains(|c| c != '>');
        let mut pieces: Vec<&str> = fragment.split_whitespace().filter(is_word).collect();
        let trailer = pieces.get(1..).unwrap_or_default();
        let is_prose = trailer.len() > 1 && trailer.iter().all(|word| word.len() < SHORTEST_WRAP);
        if is_prose
            && trailer.concat().len() <= LONGEST_LABEL
            && fragment.trim().lines().count() <= 2
        {
            pieces.truncate(1);
        }
        let label = before
            .split_whitespace()
            .rev()
            .skip(1)
            .filter(|word| word.len() < SHORTEST_WRAP);
        let is_label = before.trim().lines().count() <= 3
            && label.map(str::len).sum::<usize>() <= LONGEST_LABEL;
        let is_wrapped = pieces
            .iter()
            .skip(1)
            .rev()
            .skip(1)
            .all(|piece| piece.len() >= SHORTEST_WRAP);
        let joined = (is_label && is_wrapped)
            .then(|| pieces.iter().map(|piece| piece.trim_start_matches('>')))?;
        let mended = Self::from(joined.collect::<String>()).mended();
        let version = mended.get(Self::SHARE).split('.').next()?;
        version.parse::<u32>().is_ok().then_some(mended)
    }

    /// Removes the blanks that wrapping put into a link, and the punctuation after its end.
    fn mended(self) -> Self {
        let unbroken = |text: &str| text.split_whitespace().collect::<String>();
        let is_mark = |c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_';
        let mend = |(key, value): (String, String)| match unbroken(&key) {
            key if key == Self::SHARE || key == "finding" => {
                (key, unbroken(&value).trim_end_matches(is_mark).to_owned())
            }
            key => (key, value),
        };
        Self(self.0.into_iter().map(mend).collect())
    }

    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Reads RFC 3339, or a date and a clock in UTC, with or without seconds.
    pub fn time(&self, key: &str) -> Option<Time> {
        let text = self.get(key).trim();
        Time::parse(text)
            .or_else(|| Time::parse(&format!("{text}Z")))
            .or_else(|| Time::parse(&format!("{text} 00:00")))
    }

    /// Like [`Self::time`], but the year or the date may be missing. It is then the last such time
    /// up to an hour after `now`.
    pub fn time_near(&self, key: &str, now: Option<Time>) -> Option<Time> {
        self.time(key).or_else(|| {
            self.completions(key, now)
                .filter(|time| Some(time.plus(-HOUR)) <= now)
                .max()
        })
    }

    /// The first and the last second of the range. A `to` without its year or date is the first such time after
    /// `from`, or the nearest to `now`.
    ///
    /// Without seconds, 09:39 to 09:40 is one minute, and so is 09:39 to 09:39.
    pub fn range_near(&self, now: Option<Time>) -> (Option<Time>, Option<Time>) {
        let from = self.time_near("from", now);
        let to = self.time("to").or_else(|| match from {
            Some(start) => self
                .completions("to", from)
                .filter(|time| *time >= start)
                .min(),
            None => self
                .completions("to", now)
                .min_by_key(|time| now.map(|now| time.since(now).abs())),
        });
        let unit = match self.get("to").matches(':').count() {
            0 => DAY,
            1 => MINUTE,
            _ => return (from, to),
        };
        let step = if to == from { unit - 1 } else { -1 };
        (from, to.map(|to| to.plus(step)))
    }

    pub fn has_range(&self) -> bool {
        self.has("from") || self.has("to")
    }

    pub fn without_range(&self) -> Self {
        self.with("from", "").with("to", "")
    }

    /// Whether this view shows only what lies in the range. The others just pass the range on.
    pub fn keeps_to_range(&self) -> bool {
        match self.get("view") {
            "why" => !self.has("ask"),
            "timeline" | "moment" | "events" | "file" | "changes" | "api" | "etcd" => true,
            "resources" => self.get("kind").split('.').next() == Some("Event"),
            _ => false,
        }
    }

    /// Where a link to `target` leads from here: the range goes along, unless the link sets or clears it.
    pub fn following(&self, target: &Self) -> Self {
        // Such a link was made from this address, and so means the range that it has.
        let stays_here = self.keeps_to_range()
            && !target.has("line")
            && ["view", "kind", "path"]
                .iter()
                .all(|key| self.get(key) == target.get(key));
        // There, `to` is a release.
        let is_of_an_update = [self, target]
            .iter()
            .any(|route| route.get("view") == "update");
        if target.has_range() || stays_here || is_of_an_update {
            return target.clone();
        }
        target
            .with("from", self.get("from"))
            .with("to", self.get("to"))
    }

    /// The range in whole slots of `grain` seconds, for what was counted in such slots. An end that lies on the edge
    /// of a slot does not bring in the next one.
    pub fn in_slots(&self, grain: Seconds, now: Option<Time>) -> Self {
        let (from, to) = self.range_near(now);
        let end = to.map(|to| {
            let last = if from == Some(to) { to } else { to.plus(-1) };
            last.floored(grain).plus(grain - 1)
        });
        let written = |time: Option<Time>| time.map(Time::tabular).unwrap_or_default();
        self.with("from", written(from.map(|from| from.floored(grain))))
            .with("to", written(end))
    }

    /// The part of `whole` that the range leaves. It may be empty, and then ends before it starts.
    pub fn narrowed(&self, (first, last): (Time, Time), now: Option<Time>) -> (Time, Time) {
        let (from, to) = self.range_near(now);
        (
            from.map_or(first, |from| from.max(first)),
            to.map_or(last, |to| to.min(last)),
        )
    }

    /// Whether anything of `span` lies in the range.
    pub fn overlaps(&self, span: (Time, Time), now: Option<Time>) -> bool {
        let (from, to) = self.narrowed(span, now);
        from <= to
    }

    /// What a time without its year or date may mean, in the days and years next to `around`.
    fn completions(&self, key: &str, around: Option<Time>) -> impl Iterator<Item = Time> {
        const YEAR: usize = "2025-".len();
        const DATE: usize = "2025-03-10 ".len();
        let text = self.get(key).trim();
        let steps = [
            (DATE, -DAY),
            (DATE, 0),
            (DATE, DAY),
            (YEAR, -365 * DAY),
            (YEAR, 0),
            (YEAR, 365 * DAY),
        ];
        steps.into_iter().filter_map(move |(borrowed, step)| {
            Time::parse(&format!(
                "{}{text}",
                around?.plus(step).tabular().get(..borrowed)?
            ))
        })
    }

    /// A copy with this key set. An empty value removes the key.
    pub fn with(&self, key: &str, value: impl ToString) -> Self {
        let mut route = self.clone();
        route.0.insert(key.to_owned(), value.to_string());
        route.0.retain(|_, value| !value.is_empty());
        route
    }

    /// With every value changed, but for the view's name.
    pub fn map_values(&self, mut change: impl FnMut(&str) -> String) -> Self {
        let changed = |(key, value): (&String, &String)| {
            (
                key.clone(),
                if key == "view" {
                    value.clone()
                } else {
                    change(value)
                },
            )
        };
        Self(self.0.iter().map(changed).collect())
    }

    pub fn href(&self) -> String {
        let pairs: Vec<String> = self
            .0
            .iter()
            .rev()
            .map(|(key, value)| format!("{key}={}", utf8_percent_encode(value, ESCAPED)))
            .collect();
        format!("#{}", pairs.join("&"))
    }
}

impl From<String> for Route {
    fn from(fragment: String) -> Self {
        const MOST_KEYS: usize = 50;
        // In a route `+` is a plus and not a space, as in a typed regular expression or time zone.
        let query = fragment.trim_start_matches('#').replace('+', "%2B");
        form_urlencoded::parse(query.as_bytes())
            .take(MOST_KEYS)
            .fold(Self::default(), |route, (key, value)| {
                route.with(&key, value)
            })
    }
}

impl From<Route> for String {
    fn from(route: Route) -> Self {
        route.href()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_address_opens_and_is_written_the_same() {
        let address = "#view=file&text=a%2B%20b%26c%3D%C3%A9%25&path=nodes/w-1/dmesg&at=09:41";
        let route = Route::from(address.to_owned());
        assert_eq!(route.get("text"), "a+ b&c=é%");
        assert_eq!(route.get("path"), "nodes/w-1/dmesg");
        assert_eq!(route.href(), address);
    }

    #[test]
    fn a_link_takes_the_range_along_unless_it_sets_or_clears_it() {
        for (here, target, from) in [
            ("view=resources", "view=resources&kind=Pod", "09:00"),
            ("view=files", "view=files&path=nodes/", "09:00"),
            ("view=events", "view=file&path=a&line=7", "09:00"),
            ("view=file&path=a", "view=file&path=a&line=7", "09:00"),
            ("view=resources&kind=Event", "view=resources", "09:00"),
            ("view=resources&kind=Event", "view=resources&kind=Event", ""),
            ("view=file&path=a&line=7", "view=file&path=a", ""),
            ("view=events", "view=events", ""),
            ("view=events", "view=timeline&from=08:00", "08:00"),
            ("view=events", "view=update", ""),
        ] {
            let next =
                Route::from(format!("{here}&from=09:00")).following(&target.to_owned().into());
            assert_eq!(next.get("from"), from, "{here} to {target}");
        }
    }

    #[test]
    fn a_typed_plus_is_a_plus() {
        let route = Route::from("#text=a+b&from=2025-03-10T12:00:00+02:00&junk".to_owned());
        assert_eq!(route.get("text"), "a+b");
        assert_eq!(route.time("from"), Time::parse("2025-03-10T10:00:00Z"));
        assert!(!route.has("junk"));
    }
}
