//! Folds an audit log as it streams. What is kept of one file is at most a few MiB, however long it is.

mod event;

use std::{cmp::Reverse, sync::Arc};

use archive::lines;
use model::{
    Name, Order,
    digest::{AuditLog, Delay, RequestGroup},
    text::{
        excerpt::head,
        time::{MINUTE, Millis, Time},
    },
};
use rustc_hash::FxHashMap;

use super::place::place;
use event::AuditEvent;

/// At this many groups, the lighter half of them are counted together, without their users.
const MOST_GROUPS: usize = 25_000;
/// Past this many slots in all groups, each slot becomes twice as wide.
const MOST_SLOTS: usize = 120_000;
/// This many failed groups and as many others keep a sample request, the largest first.
const MOST_SAMPLES: usize = 300;
/// While reading, there may be this many samples before the surplus is dropped.
const MOST_SAMPLES_HELD: usize = 2000;
/// A group that has not failed gets a sample from this size on.
const LARGE_GROUP: u32 = 100;
const MOST_SLOWEST: usize = 100;
const MOST_WRITES: usize = 500;

/// A prompt, or a line that `tail -c` has cut, may stand above the first event.
const MOST_LINES_ABOVE: u32 = 2;

pub(crate) fn is_start_of_one(head: &[u8]) -> bool {
    let is_event = |line: &&[u8]| {
        let holds = |words: &str| memchr::memmem::find(line, words.as_bytes()).is_some();
        holds(r#""audit.k8s.io/"#) && holds(r#""auditID""#)
    };
    let mut lines: Vec<&[u8]> = head.split(|&byte| byte == b'\n').collect();
    lines.retain(|line| !line.trim_ascii().is_empty());
    match lines.iter().position(is_event) {
        None => false,
        Some(0) => true,
        // A transcript that goes on with other commands is no audit log. The last line here may be cut.
        Some(first) => {
            first <= MOST_LINES_ABOVE as usize && lines[first..lines.len() - 1].iter().all(is_event)
        }
    }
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
    /// The size that a group must pass to get a sample: one that has not failed, and one that has.
    least_sampled: [u32; 2],
    has_event: bool,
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
        let event = AuditEvent::parse(line).and_then(|event| Some((event.timing()?, event)));
        if event.is_some() && !self.has_event {
            self.has_event = true;
            self.bad_lines
                .take_if(|(count, _)| *count <= MOST_LINES_ABOVE);
        }
        match event {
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
        let failed = has_failed(group);
        let deserves_sample = (failed || group.count >= LARGE_GROUP)
            && group.count > self.least_sampled[usize::from(failed)];
        if (is_new_slot && group.sample.is_some()) || (deserves_sample && group.sample.is_none()) {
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
        if self.samples > MOST_SAMPLES_HELD {
            self.drop_surplus_samples();
        }
        if self.slots > MOST_SLOTS {
            self.widen_slots();
        }
    }

    fn index_of(&mut self, event: &AuditEvent, time: Time, took: Millis) -> usize {
        let resource = event.resource();
        let names = [event.user(), event.verb, &resource].map(|name| head(name, 253));
        let (code, delay) = (event.code(), event.delay(took));
        if self.log.groups.len() >= MOST_GROUPS {
            while self.log.groups.len() > MOST_GROUPS / 4 * 3 {
                self.fold_lighter_half();
            }
        }
        self.group(names, code, delay, time)
    }

    /// Makes room without regard to when a client came: one that floods the API outweighs the rest within a few requests.
    fn fold_lighter_half(&mut self) {
        let mut groups = std::mem::take(&mut self.log.groups);
        // A failure tells far more than a request that went well.
        let weight =
            |group: &RequestGroup| u64::from(group.count) * if has_failed(group) { 100 } else { 1 };
        groups.order_by_key(|group| Reverse(weight(group)));
        self.names.clear();
        self.indices.clear();
        (self.slots, self.samples, self.log.is_capped) = (0, 0, true);
        for (rank, mut group) in groups.into_iter().enumerate() {
            let (mut names, mut code) =
                ([&*group.user, &*group.verb, &*group.resource], group.code);
            if rank >= MOST_GROUPS / 2 {
                if names[0] == AuditLog::OTHERS {
                    (names, code) = ([AuditLog::OTHERS; 3], code.min(999));
                }
                (names[0], group.sample) = (AuditLog::OTHERS, None);
            }
            let index = self.group(names, code, group.delay, group.first);
            let sum = &mut self.log.groups[index];
            sum.count = sum.count.saturating_add(group.count);
            (sum.first, sum.last) = (sum.first.min(group.first), sum.last.max(group.last));
            for (minute, requests) in group.slots {
                self.slots += usize::from(add_to_slot(&mut sum.slots, minute, requests));
            }
            if sum.sample.is_none() && group.sample.is_some() {
                sum.sample = group.sample;
                self.samples += 1;
            }
        }
    }

    fn drop_surplus_samples(&mut self) {
        self.samples = 0;
        for failed in [false, true] {
            let groups = self.log.groups.iter_mut();
            let mut sampled: Vec<_> = groups
                .filter(|group| group.sample.is_some() && has_failed(group) == failed)
                .collect();
            sampled.order_by_key(|group| Reverse(group.count));
            self.samples += sampled.len().min(MOST_SAMPLES);
            if let Some(largest_dropped) = sampled.get(MOST_SAMPLES) {
                self.least_sampled[usize::from(failed)] = largest_dropped.count;
            }
            for group in sampled.into_iter().skip(MOST_SAMPLES) {
                group.sample = None;
            }
        }
    }

    /// The index of this group, which is added if it is new.
    fn group(&mut self, names: [&str; 3], code: u16, delay: Delay, time: Time) -> usize {
        if let Some(index) = self.find(names, code, delay) {
            return index;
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
    pub(crate) fn finish(mut self) -> Option<AuditLog> {
        self.drop_surplus_samples();
        let mut log = self.log;
        log.groups.order_by_key(|group| Reverse(group.count));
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
    fn stays_bounded_and_still_counts_every_request_and_a_late_flood() {
        let mut reader = AuditReader::new(&"audit.log".into());
        let requests = 2 * MOST_SLOTS;
        for number in 0..requests {
            let is_of_flood = number >= 200_000 && number % 2 == 0;
            let user = if is_of_flood { 99_999 } else { number % 30_000 };
            let time = Time(1_700_000_000 + number as i64);
            let line = format!(
                r#"{{"stage":"ResponseComplete","verb":"get","user":{{"username":"u{user}"}},"stageTimestamp":"{time}"}}"#
            );
            reader.take(line.as_bytes());
        }
        let log = reader.finish().unwrap();
        let flood = &log
            .groups
            .iter()
            .find(|group| &*group.user == "u99999")
            .unwrap();
        assert!(flood.count == 20_000 && flood.sample.is_some());
        let slots = || log.groups.iter().flat_map(|group| &group.slots);
        assert!(log.is_capped && log.groups.len() <= MOST_GROUPS && slots().count() <= MOST_SLOTS);
        assert_eq!(
            slots()
                .map(|(_, requests)| *requests as usize)
                .sum::<usize>(),
            requests
        );
    }
}
