//! Folds an audit log as it streams. What is kept of one file is at most a few MiB, however long it is.

mod event;

use std::{cmp::Reverse, sync::Arc};

use archive::lines;
use model::{
    Name,
    digest::{AuditLog, Delay, RequestGroup},
    text::{
        excerpt::head,
        time::{MINUTE, Millis, Time},
    },
};
use rustc_hash::FxHashMap;

use super::place::place;
use event::AuditEvent;

/// Past this many groups, new users count as one. Past a few more, so do new resources.
const MOST_GROUPS: usize = 25_000;
const SPARE_GROUPS: usize = 2000;
/// Past this many slots in all groups, each slot becomes twice as wide.
const MOST_SLOTS: usize = 120_000;
/// At the end, this many failed groups and as many others keep a sample request. While reading, up to half of all
/// samples may be of groups with few requests.
const MOST_SAMPLES: usize = 300;
const MOST_SMALL_SAMPLES: usize = 1000;
/// A group that has not failed gets a sample from this size on.
const LARGE_GROUP: u32 = 100;
const MOST_SLOWEST: usize = 100;
const MOST_WRITES: usize = 500;

pub(crate) fn is_start_of_one(head: &[u8]) -> bool {
    let first = lines::of(head)
        .find(|line| !line.trim_ascii().is_empty())
        .unwrap_or(head);
    let holds = |words: &str| memchr::memmem::find(first, words.as_bytes()).is_some();
    holds(r#""audit.k8s.io/"#) && holds(r#""auditID""#)
}

type Key = ([u32; 3], u16, Delay);

#[derive(Default)]
pub(crate) struct AuditReader {
    log: AuditLog,
    /// Each user, verb and resource once, with its number.
    names: FxHashMap<Name, u32>,
    indices: FxHashMap<Key, usize>,
    slots: usize,
    samples: usize,
    lines: u32,
    /// Lines that are no audit events, and the first of them.
    bad_lines: Option<(u32, u32)>,
}

impl AuditReader {
    pub(crate) fn new(path: &Arc<str>) -> Self {
        Self {
            log: AuditLog {
                path: path.clone(),
                slot_minutes: 1,
                ..AuditLog::default()
            },
            ..Self::default()
        }
    }

    pub(crate) fn take_block(&mut self, block: &[u8]) {
        lines::of(block).for_each(|line| self.take(line.trim_ascii_end()));
    }

    /// The last line does not count, since the server was still writing it.
    pub(crate) fn bad_lines(&self) -> Option<(u32, u32)> {
        self.bad_lines.filter(|&(_, first)| first < self.lines)
    }

    fn take(&mut self, line: &[u8]) {
        self.lines = self.lines.saturating_add(1);
        match AuditEvent::parse(line).and_then(|event| Some((event.timing()?, event))) {
            Some((timing, event)) if event.is_end() => self.add(&event, timing, line),
            None if !line.is_empty() => self.bad_lines.get_or_insert((0, self.lines)).0 += 1,
            _ => {}
        }
    }

    fn add(&mut self, event: &AuditEvent, (time, took): (Time, Millis), line: &[u8]) {
        let index = self.index_of(event, time, took);
        let log = &mut self.log;
        let request = || event.request((time, took), place(&log.path, self.lines, line), line);
        if log.span.is_none() {
            log.first_id = head(&event.audit_id, 64).to_owned();
        }
        log.span = Some(log.span.map_or((time, time), |(first, last)| {
            (first.min(time), last.max(time))
        }));

        let group = &mut log.groups[index];
        group.count = group.count.saturating_add(1);
        (group.first, group.last) = (group.first.min(time), group.last.max(time));
        let minute = u32::try_from(time.0 / MINUTE).unwrap_or(0);
        let is_new_slot = add_to_slot(&mut group.slots, minute - minute % log.slot_minutes, 1);
        self.slots += usize::from(is_new_slot);
        let deserves_sample = group.count >= LARGE_GROUP
            || (has_failed(group) && (group.count >= 10 || self.samples < MOST_SMALL_SAMPLES));
        if (is_new_slot && group.sample.is_some())
            || (deserves_sample && group.sample.is_none() && self.samples < 2 * MOST_SMALL_SAMPLES)
        {
            self.samples += usize::from(group.sample.is_none());
            group.sample = Some(Box::new(request()));
        }

        if !event.is_stream()
            && log
                .slowest
                .get(MOST_SLOWEST - 1)
                .is_none_or(|quickest| took > quickest.took)
        {
            log.slowest.insert(
                log.slowest.partition_point(|slower| slower.took >= took),
                request(),
            );
            log.slowest.truncate(MOST_SLOWEST);
        }
        if event.is_change() {
            log.writes.push(request());
            if log.writes.len() >= 2 * MOST_WRITES {
                log.writes.drain(..MOST_WRITES);
            }
        }
        if self.slots > MOST_SLOTS {
            self.widen_slots();
        }
    }

    fn index_of(&mut self, event: &AuditEvent, time: Time, took: Millis) -> usize {
        let resource = event.resource();
        let mut names = [event.user(), event.verb, &resource].map(|name| head(name, 253));
        let (mut code, delay) = (event.code(), event.delay(took));
        if let Some(index) = self.find(names, code, delay) {
            return index;
        }
        if self.log.groups.len() >= MOST_GROUPS {
            self.log.is_capped = true;
            names[0] = AuditLog::OTHERS;
            if self.find(names, code, delay).is_none()
                && self.log.groups.len() >= MOST_GROUPS + SPARE_GROUPS
            {
                (names, code) = ([AuditLog::OTHERS; 3], code.min(999));
            }
            if let Some(index) = self.find(names, code, delay) {
                return index;
            }
        }
        let [user, verb, resource] = names.map(|name| self.shared(name));
        self.indices.insert(
            ([user.1, verb.1, resource.1], code, delay),
            self.log.groups.len(),
        );
        self.log.groups.push(RequestGroup {
            user: user.0,
            verb: verb.0,
            resource: resource.0,
            code,
            delay,
            count: 0,
            first: time,
            last: time,
            slots: Vec::new(),
            sample: None,
        });
        self.log.groups.len() - 1
    }

    fn find(&self, names: [&str; 3], code: u16, delay: Delay) -> Option<usize> {
        let [user, verb, resource] = names.map(|name| self.names.get(name).copied());
        self.indices
            .get(&([user?, verb?, resource?], code, delay))
            .copied()
    }

    fn shared(&mut self, name: &str) -> (Name, u32) {
        let known = self
            .names
            .get_key_value(name)
            .map(|(name, &number)| (name.clone(), number));
        let (name, number) = known.unwrap_or_else(|| (name.into(), self.names.len() as u32));
        self.names.insert(name.clone(), number);
        (name, number)
    }

    fn widen_slots(&mut self) {
        let width = self.log.slot_minutes.saturating_mul(2);
        (self.log.slot_minutes, self.slots) = (width, 0);
        for group in &mut self.log.groups {
            for (minute, requests) in std::mem::take(&mut group.slots) {
                self.slots += usize::from(add_to_slot(
                    &mut group.slots,
                    minute - minute % width,
                    requests,
                ));
            }
        }
    }

    /// None if it held no request.
    pub(crate) fn finish(self) -> Option<AuditLog> {
        let mut log = self.log;
        log.groups.sort_by_key(|group| Reverse(group.count));
        for failed in [false, true] {
            let alike = log
                .groups
                .iter_mut()
                .filter(|group| has_failed(group) == failed);
            alike
                .skip(MOST_SAMPLES)
                .for_each(|group| group.sample = None);
        }
        log.groups
            .iter_mut()
            .for_each(|group| group.slots.shrink_to_fit());
        log.groups.shrink_to_fit();
        log.writes
            .drain(..log.writes.len().saturating_sub(MOST_WRITES));
        log.span.is_some().then_some(log)
    }
}

/// "Not found" and "conflict" are no failures here, since controllers meet them all day.
fn has_failed(group: &RequestGroup) -> bool {
    (group.code >= 400 && ![404, 409].contains(&group.code)) || group.delay != Delay::None
}

/// Returns whether the slot is new.
fn add_to_slot(slots: &mut Vec<(u32, u32)>, minute: u32, requests: u32) -> bool {
    let found = slots.binary_search_by_key(&minute, |(start, _)| *start);
    match found {
        Ok(at) => slots[at].1 = slots[at].1.saturating_add(requests),
        Err(at) => slots.insert(at, (minute, requests)),
    }
    found.is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_bounded_and_still_counts_every_request() {
        let mut reader = AuditReader::new(&"audit.log".into());
        let requests = 2 * MOST_SLOTS;
        for number in 0..requests {
            let (user, time) = (number % 30_000, Time(1_700_000_000 + number as i64));
            let line = format!(
                r#"{{"stage":"ResponseComplete","verb":"get","user":{{"username":"u{user}"}},"stageTimestamp":"{time}"}}"#
            );
            reader.take(line.as_bytes());
        }
        let log = reader.finish().unwrap();
        let slots = || log.groups.iter().flat_map(|group| &group.slots);
        assert!(
            log.is_capped && log.groups.len() == MOST_GROUPS + 1 && slots().count() <= MOST_SLOTS
        );
        assert_eq!(
            slots()
                .map(|(_, requests)| *requests as usize)
                .sum::<usize>(),
            requests
        );
    }
}
