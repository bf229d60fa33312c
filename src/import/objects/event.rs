use super::Context;
use crate::{
    document::Field,
    import::log::status,
    model::{Cluster, Event, Stamp, TransitionSource},
};

/// What an event is about, when it was last seen, and its message. The two event APIs name them differently.
pub(crate) fn event_fields(event: Field) -> [Field; 3] {
    [
        event.get("involvedObject").or(event.get("regarding")),
        event.at("series.lastObservedTime").or(event.get("lastTimestamp")).or(event.get("eventTime")),
        event.get("message").or(event.get("note")),
    ]
}

pub(crate) fn add(cluster: &mut Cluster, object: Field, context: Context) {
    let [involved, last, message] = event_fields(object);
    let (first, last) = (object.get("firstTimestamp").time(), last.time());
    cluster.tick(last);
    let Some(message) = message.said() else { return };
    // A repeated event knows its first and last time. A combined one has only the last one's message.
    let first = first.filter(|first| Some(*first) != last && !message.text.starts_with("(combined"));
    for time in first.into_iter().chain(last) {
        cluster.transitions.extend(status::changes(
            &message.text,
            Stamp::Exact(time),
            TransitionSource::Event,
            &message.place,
        ));
    }
    let (reason, count) = (object.get("reason").text(), object.get("count").number().unwrap_or(1));
    if Event::is_complaint(object.get("type").text(), reason, count) {
        let namespace = involved.get("namespace").or(object.get("namespace")).or(object.at("metadata.namespace"));
        let event = Event {
            kind: involved.get("kind").text().to_owned(),
            namespace: namespace.string().or(context.namespace.map(str::to_owned)).unwrap_or_default(),
            name: involved.get("name").text().to_owned(),
            reason: reason.to_owned(),
            message,
            count,
            last: last.into(),
        };
        cluster.events.push(event);
    }
}
