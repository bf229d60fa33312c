//! CI's interval files, which record each span of an operator's bad conditions.

use model::{Cluster, Stamp, Status, Transition, TransitionSource, document::Field};
use regex::regex;

/// Adds the transitions in `item`. Returns false if it is no interval.
pub fn add(cluster: &mut Cluster, item: Field) -> bool {
    if !(item.get("locator").exists() && item.get("from").exists()) {
        return false;
    }
    cluster.tick(item.get("to").time());
    let Some((operator, condition, status, message)) = structured(item).or_else(|| textual(item))
    else {
        return true;
    };
    let (Some(from), to) = (item.get("from").time(), item.get("to").time()) else {
        return true;
    };
    let after = if status == Status::True {
        Status::False
    } else {
        Status::True
    };
    // A span that lasts to the end of the run was cut there. The timeline ignores an end at the last moment known.
    let ends = to
        .filter(|to| *to > from)
        .map(|to| (to, after, Some(status), ""));
    for (time, status, before, message) in [(from, status, None, message)].into_iter().chain(ends) {
        cluster.transitions.push(Transition {
            operator: operator.to_owned(),
            condition: condition.to_owned(),
            status,
            from: before,
            time: Stamp::Exact(time),
            message: message.to_owned(),
            source: TransitionSource::Interval,
            place: item.get("from").place(),
        });
    }
    true
}

type Span<'a> = (&'a str, &'a str, Status, &'a str);

fn structured(item: Field<'_>) -> Option<Span<'_>> {
    let (locator, message) = (
        item.get("tempStructuredLocator").or(item.get("locator")),
        item.get("tempStructuredMessage").or(item.get("message")),
    );
    let (operator, annotations) = (
        locator.at("keys.clusteroperator").text(),
        message.get("annotations"),
    );
    if operator.is_empty() {
        return None;
    }
    let status = Status::parse(annotations.get("status").text())?;
    Some((
        operator,
        annotations.get("condition").text(),
        status,
        message.get("humanMessage").text(),
    ))
}

/// Older files: `clusteroperator/dns` and `condition/Degraded status/True reason/Why text`.
fn textual(item: Field<'_>) -> Option<Span<'_>> {
    let operator = item
        .get("locator")
        .text()
        .strip_prefix("clusteroperator/")?
        .split(' ')
        .next()?;
    let message = item.get("message").text();
    let value = |key: &str| message.split(' ').find_map(|word| word.strip_prefix(key));
    let prose = regex!(r"^(?:[a-z]+/[^ ]* *)*")
        .find(message)
        .map_or(message, |keys| &message[keys.end()..]);
    Some((
        operator,
        value("condition/")?,
        Status::parse(value("status/")?)?,
        prose,
    ))
}
