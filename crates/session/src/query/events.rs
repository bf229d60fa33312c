//! Events as `oc events` and `oc describe` print them.

use import::objects::event::EventFields;
use model::{
    Order,
    document::Field,
    store::Stored,
    text::{redact::redact, time::Time},
};

use super::{columns::pods, objects::Objects};

pub struct EventLine<'s> {
    pub stored: Stored<'s>,
    time: Option<Time>,
    /// `5m (x3 over 9m)`.
    pub seen: String,
    pub kind: String,
    pub reason: String,
    pub object: String,
    pub reporter: String,
    pub message: String,
}

impl Objects<'_, '_> {
    /// The `events` that `is_wanted` picks, the oldest first. It is given each event and its `involvedObject`.
    pub fn event_lines<'s>(
        self,
        events: &[Stored<'s>],
        shows_secrets: bool,
        is_wanted: impl Fn(Field, Field) -> bool,
    ) -> Vec<EventLine<'s>> {
        let (clock, mut all) = (self.clock(), Vec::new());
        self.read(events, &mut |index, event, _| {
            let EventFields {
                involved,
                message,
                first,
                count,
                ..
            } = EventFields::of(event);
            if !is_wanted(event, involved) {
                return;
            }
            let (last, message) = (pods::last_seen(event), message.text().trim());
            let repeats = count
                .number::<u64>()
                .filter(|&count| count > 1)
                .map(|count| format!(" (x{count} over {})", clock.age(first)));
            let line = EventLine {
                stored: events[index],
                time: clock.time(last),
                seen: clock.age(last) + &repeats.unwrap_or_default(),
                kind: event.get("type").text().to_owned(),
                reason: event.get("reason").text().to_owned(),
                object: format!(
                    "{}/{}",
                    involved.get("kind").text(),
                    involved.get("name").text()
                ),
                reporter: pods::reporter(event),
                message: if shows_secrets {
                    message.to_owned()
                } else {
                    redact(message).into_owned()
                },
            };
            all.push((index, line));
        });
        all.order_by_key(|(index, line)| (line.time, *index));
        all.into_iter().map(|(_, line)| line).collect()
    }
}
