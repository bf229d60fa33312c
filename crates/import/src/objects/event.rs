//! An Event of either API to its typed form, and to the operator transitions that it tells of.

use std::collections::BTreeMap;

use crate::logs::status;
use model::{Cluster, Event, Stamp, TransitionSource, document::Field};

use super::fields::Context;

/// Where an event may say when it was last seen, the best first.
pub(crate) const LAST_SEEN: [&str; 4] = [
    "series.lastObservedTime",
    "lastTimestamp",
    "deprecatedLastTimestamp",
    "eventTime",
];

/// What the two event APIs name differently.
pub struct EventFields<'a> {
    pub involved: Field<'a>,
    pub message: Field<'a>,
    pub first: Field<'a>,
    pub last: Field<'a>,
    pub count: Field<'a>,
}

impl<'a> EventFields<'a> {
    pub fn of(event: Field<'a>) -> Self {
        let any = |paths: &[&str]| {
            paths
                .iter()
                .map(|path| event.at(path))
                .fold(event.at(paths[0]), Field::or)
        };
        Self {
            involved: any(&["involvedObject", "regarding"]),
            message: any(&["message", "note"]),
            first: any(&["firstTimestamp", "deprecatedFirstTimestamp", "eventTime"]),
            last: any(&LAST_SEEN),
            count: any(&["series.count", "count", "deprecatedCount"]),
        }
    }
}

pub fn add(cluster: &mut Cluster, object: Field, context: Context) {
    let EventFields {
        message,
        first,
        last,
        count,
        ..
    } = EventFields::of(object);
    let (first, last) = (first.time(), last.time());
    cluster.tick(last);
    let Some(message) = message.sourced_text() else {
        return;
    };
    // A repeated event knows its first and last time. A combined one has only the last one's message.
    let first =
        first.filter(|first| Some(*first) != last && !message.text.starts_with("(combined"));
    for time in first.into_iter().chain(last) {
        cluster.transitions.extend(status::changes(
            &message.text,
            Stamp::Exact(time),
            TransitionSource::Event,
            &message.place,
        ));
    }
    if Event::is_complaint(
        object.get("type").text(),
        object.get("reason").text(),
        count.number().unwrap_or(1),
    ) {
        cluster.events.extend(typed(object, context.namespace));
    }
}

/// `namespace` is that of its file. None if it has no message.
pub fn typed(object: Field, namespace: Option<&str>) -> Option<Event> {
    let EventFields {
        involved,
        message,
        first,
        last,
        count,
    } = EventFields::of(object);
    let stated = involved
        .get("namespace")
        .or(object.get("namespace"))
        .or(object.at("metadata.namespace"));
    Some(Event {
        kind: involved.get("kind").text().to_owned(),
        namespace: stated
            .string()
            .or(namespace.map(str::to_owned))
            .unwrap_or_default(),
        name: involved.get("name").text().to_owned(),
        reason: object.get("reason").text().to_owned(),
        message: message.sourced_text()?,
        count: count.number().unwrap_or(1),
        first: first.when(),
        last: last.when(),
    })
}

/// Keeps one copy of an event that was listed twice, as through both APIs. `events` has the oldest first.
///
/// Two files may have caught it at different counts, and the newer stays. Within one file only twins are copies.
pub fn drop_copies(events: &mut Vec<Event>) {
    let mut newest: BTreeMap<[&str; 5], &Event> = BTreeMap::new();
    let mut is_copy = Vec::new();
    for event in events.iter().rev() {
        let key = [
            &*event.kind,
            &event.namespace,
            &event.name,
            &event.reason,
            &event.message.text,
        ];
        let repeats = |newer: &&Event| {
            newer.message.place.path != event.message.place.path
                || (newer.last.at, newer.count) == (event.last.at, event.count)
        };
        is_copy.push(event.last.at.is_some() && newest.get(&key).is_some_and(repeats));
        newest.entry(key).or_insert(event);
    }
    events.retain(|_| is_copy.pop() == Some(false));
}
