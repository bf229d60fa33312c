//! The shape of a log: how many lines of each level came when, and its commonest messages.

use std::collections::BTreeMap;

use model::{
    Level, Order,
    text::{
        excerpt::{clip, head},
        route::Route,
        time::{MINUTE, Seconds, Time},
    },
};
use report::answer::{Message, Overview};
use rustc_hash::FxHashMap;

use super::{
    library::Library,
    log_filter::{LogFilter, Passed, time_of},
    message_key::message_key,
};

const BARS: Seconds = 90;
const MOST_MESSAGES: usize = 12;
/// This many kinds of message are counted. Each keeps its first line in memory.
const MOST_COUNTED: usize = 20_000;
/// A log with more seconds than this is counted by the minute.
const MOST_SLOTS: usize = 200_000;

/// The overview of the lines that the route's filters let through.
pub fn overview(library: &Library, files: &[usize], route: &Route) -> Overview {
    let mut filter = LogFilter::of(route, library.now, false);
    let (mut slots, mut messages) = (
        BTreeMap::<Time, [u32; 3]>::new(),
        FxHashMap::<u64, Message>::default(),
    );
    for &file in files {
        library.read(&[file], &mut |_, content| {
            filter.scan(
                0,
                library.path(file),
                content,
                |Passed { header, .. }| {
                    let level = usize::from(header.severity() >= Level::Warning)
                        + usize::from(header.severity() >= Level::Error);
                    if let Some(time) = time_of(&header, library.now) {
                        let slot = if slots.len() < MOST_SLOTS {
                            time
                        } else {
                            time.floored(MINUTE)
                        };
                        slots.entry(slot).or_default()[level] += 1;
                    }
                    let key = message_key(header.body);
                    if messages.len() < MOST_COUNTED || messages.contains_key(&key) {
                        let first = || Message {
                            key: format!("{key:x}"),
                            count: 0,
                            level,
                            example: head(&header.message(), 1000).to_owned(),
                        };
                        messages.entry(key).or_insert_with(first).count += 1;
                    }
                },
            );
        });
    }
    let mut messages: Vec<Message> = messages.into_values().collect();
    messages.order_by(|a, b| (b.count, &a.key).cmp(&(a.count, &b.key)));
    messages.truncate(MOST_MESSAGES);
    messages
        .iter_mut()
        .for_each(|message| message.example = clip(&message.example, 240));
    let Some((&from, &to)) = slots.keys().next().zip(slots.keys().next_back()) else {
        return Overview {
            messages,
            ..Overview::default()
        };
    };
    let step = to.since(from) / BARS + 1;
    let mut bars = vec![[0; 3]; (to.since(from) / step + 1) as usize];
    for (time, counts) in slots {
        bars[(time.since(from) / step) as usize]
            .iter_mut()
            .zip(counts)
            .for_each(|(bar, count)| *bar += count);
    }
    Overview {
        from: Some(from),
        step,
        bars,
        messages,
    }
}
