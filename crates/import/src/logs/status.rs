//! Operator transitions, as events and operator logs word them.

use std::collections::BTreeSet;

use model::{
    Place, Stamp, Status, Transition, TransitionSource,
    document::{Source, json},
    text::{excerpt::head, split_quoted, time::Time, unescape},
};

const TRACKED: [&str; 3] = ["Available", "Degraded", "Progressing"];
const LONGEST_MESSAGE: usize = 1000;

/// The flips in `Status for clusteroperator/<name> changed: <parts>`.
pub fn changes(
    text: &str,
    time: Stamp,
    source: TransitionSource,
    place: &Place,
) -> Vec<Transition> {
    // Searching with SIMD first spares most of a gather's events and long lines.
    let Some(text) = memchr::memmem::find(text.as_bytes(), b"Status for ").map(|at| &text[at..])
    else {
        return Vec::new();
    };
    let named = text
        .split_once("Status for clusteroperator/")
        .or_else(|| text.split_once("Status for operator "));
    let Some((operator, mut parts)) = named.and_then(|(_, rest)| rest.split_once(" changed: "))
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    while !parts.is_empty() {
        let (words, message, rest) = next_part(parts);
        let (condition, from, to) = match words.split(' ').collect::<Vec<_>>()[..] {
            [condition, "changed", "from", from, "to", to, ..] => {
                (condition, Status::parse(from), Status::parse(to))
            }
            [condition, "set", "to", to, ..] => {
                (condition, Some(Status::Unknown), Status::parse(to))
            }
            _ => ("", None, None),
        };
        if TRACKED.contains(&condition)
            && let Some(status) = to
        {
            let (operator, condition) = (operator.to_owned(), condition.to_owned());
            let message = unescape(head(message, LONGEST_MESSAGE));
            found.push(Transition {
                operator,
                condition,
                status,
                from,
                time,
                message,
                source,
                place: place.without_text(),
            });
        }
        parts = rest;
    }
    found
}

/// Splits at the first comma outside quotes: the words before any quote, the first quoted text, and the rest.
fn next_part(parts: &str) -> (&str, &str, &str) {
    let words = &parts[..memchr::memchr2(b'"', b',', parts.as_bytes()).unwrap_or(parts.len())];
    let (mut rest, mut message) = (&parts[words.len()..], None);
    while let Some((quoted, after)) = split_quoted(rest) {
        message.get_or_insert(quoted);
        rest = &after[memchr::memchr2(b'"', b',', after.as_bytes()).unwrap_or(after.len())..];
    }
    (
        words.trim(),
        message.unwrap_or_default(),
        rest.strip_prefix(',').unwrap_or_default(),
    )
}

/// Reads the transitions in one operator's log.
#[derive(Default)]
pub(crate) struct StatusReader {
    pub transitions: Vec<Transition>,
    /// Each diff repeats all conditions.
    seen: BTreeSet<(String, String, Time)>,
}

impl StatusReader {
    /// Far more than a real operator writes. Bounds memory when one flaps for weeks.
    pub(crate) const MOST: usize = 20_000;

    pub(crate) fn take(&mut self, line: &str, time: Option<Stamp>, place: &Place) {
        if self.transitions.len() >= Self::MOST {
            return;
        }
        if let Some((operator, diff)) = line
            .strip_prefix("clusteroperator/")
            .and_then(|rest| rest.split_once(" diff "))
        {
            self.diff(operator, diff, place);
        } else if let Some(time) = time {
            self.transitions
                .extend(changes(line, time, TransitionSource::Log, place));
            self.transitions
                .extend(seen_by_version_operator(line, time, place));
        }
    }

    fn diff(&mut self, operator: &str, diff: &str, place: &Place) {
        let Ok(value) = json::parse(diff) else { return };
        let source = Source::new(&place.path, diff, place.line);
        for condition in source.field(&value).at("status.conditions").items() {
            let kind = condition.get("type").text();
            let (time, status) = (
                condition.get("lastTransitionTime").time(),
                Status::parse(condition.get("status").text()),
            );
            let (Some(time), Some(status), true) = (time, status, TRACKED.contains(&kind)) else {
                continue;
            };
            if self
                .seen
                .insert((operator.to_owned(), format!("{kind}{status:?}"), time))
            {
                self.transitions.push(Transition {
                    operator: operator.to_owned(),
                    condition: kind.to_owned(),
                    status,
                    from: None,
                    time: Stamp::Exact(time),
                    message: head(condition.get("message").text(), LONGEST_MESSAGE).to_owned(),
                    source: TransitionSource::Log,
                    place: place.without_text(),
                });
            }
        }
    }
}

/// `Cluster operator dns changed Degraded from "True" to "False"`
fn seen_by_version_operator(line: &str, time: Stamp, place: &Place) -> Option<Transition> {
    let words: Vec<&str> = line[memchr::memmem::find(line.as_bytes(), b"Cluster operator ")?..]
        .split(' ')
        .skip(2)
        .take(7)
        .collect();
    let [operator, "changed", condition, "from", from, "to", to] = words[..] else {
        return None;
    };
    let status = |word: &str| Status::parse(word.trim_matches(['"', '\\']));
    Some(Transition {
        operator: operator.to_owned(),
        condition: condition.to_owned(),
        status: status(to)?,
        from: status(from),
        time,
        message: String::new(),
        source: TransitionSource::Log,
        place: place.without_text(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flip_quoted_inside_a_message_is_no_flip() {
        let text = concat!(
            r#"Status for clusteroperator/dns changed: Degraded message changed from "a" to "b,Available changed"#,
            r#" from True to False (\"x\")",Progressing changed from False to True"#,
            r#" ("one, two"),Available set to True ("")"#
        );
        let found = changes(
            text,
            Stamp::Exact(Time(1)),
            TransitionSource::Event,
            &Place::default(),
        );
        let found: Vec<_> = found
            .iter()
            .map(|one| (one.condition.as_str(), one.status, one.message.as_str()))
            .collect();
        assert_eq!(
            found,
            [
                ("Progressing", Status::True, "one, two"),
                ("Available", Status::True, "")
            ]
        );
    }
}
