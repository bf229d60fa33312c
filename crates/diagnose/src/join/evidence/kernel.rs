//! What each host's kernel complained of, and when the host booted.

use std::collections::BTreeSet;

use crate::join::evidence::nodes::NodeNames;
use model::{
    Order, Place, SourcedText,
    digest::HostSign,
    store::Store,
    text::time::{MINUTE, Seconds, Time},
};

/// Two sources that tell of a boot within this time of each other tell of the same one.
const ONE_BOOT: Seconds = 5 * MINUTE;

pub struct Kernels<'s> {
    /// The hosts whose kernel log is in the input. A log that names none has the empty name.
    pub heard: BTreeSet<String>,
    /// By Node, and then the gravest first.
    pub troubles: Vec<HostTrouble<'s>>,
    /// By Node, and then in order.
    pub boots: Vec<HostBoot>,
}

/// All lines of one host with one sign about one device, process or link.
pub struct HostTrouble<'s> {
    pub node: String,
    pub sign: HostSign,
    pub subject: &'s str,
    pub count: u32,
    pub first_age: Seconds,
    /// Of its last lines. A state, such as a full disk, has the one age 0.
    pub ages: Vec<Seconds>,
    pub first: Option<Time>,
    pub last: Option<Time>,
    pub message: &'s SourcedText,
    pub is_excerpt: bool,
}

pub struct HostBoot {
    pub node: String,
    pub time: Time,
    pub is_unplanned: bool,
    pub place: Place,
}

impl<'s> Kernels<'s> {
    pub(super) fn new(store: &'s Store, nodes: &NodeNames, now: Option<Time>) -> Self {
        let mut all = Self {
            heard: BTreeSet::new(),
            troubles: Vec::new(),
            boots: Vec::new(),
        };
        for log in &store.digests.host_logs {
            let node = |host: &str| nodes.name(log.node.as_deref().unwrap_or(host));
            all.heard.extend(
                log.has_kernel_lines
                    .then(|| node(log.events.keys().next().map_or("", |(host, ..)| host))),
            );
            all.troubles
                .extend(
                    log.events
                        .iter()
                        .map(|((host, sign, subject), event)| HostTrouble {
                            node: node(host),
                            sign: *sign,
                            subject,
                            count: event.count,
                            first_age: event.first.map_or(0, |time| log.age(time, now)),
                            ages: if event.latest.is_empty() {
                                vec![0]
                            } else {
                                event
                                    .latest
                                    .iter()
                                    .map(|&time| log.age(time, now))
                                    .collect()
                            },
                            first: event.first.and_then(|time| log.time(time, now)),
                            last: event.latest.last().and_then(|&time| log.time(time, now)),
                            message: &event.last_line,
                            is_excerpt: log.is_excerpt,
                        }),
                );
            let boot = |host: &str, time: Time, is_unplanned: bool, place: &Place| HostBoot {
                node: node(host),
                time,
                is_unplanned,
                place: place.clone(),
            };
            all.boots.extend(
                log.booted
                    .iter()
                    .map(|(time, place)| boot("", *time, false, place)),
            );
            all.boots.extend(log.boots.iter().filter_map(|one| {
                Some(boot(
                    &one.host,
                    one.time.resolve(now)?,
                    one.is_unplanned,
                    &one.place,
                ))
            }));
        }
        all.drop_copies();
        all
    }

    /// A journal repeats `dmesg`, and two journals may have one kubelet's lines.
    fn drop_copies(&mut self) {
        self.troubles.order_by(|a, b| {
            (&a.node, a.sign, a.subject, b.count).cmp(&(&b.node, b.sign, b.subject, a.count))
        });
        self.troubles
            .dedup_by(|a, b| (&a.node, a.sign, a.subject) == (&b.node, b.sign, b.subject));
        self.boots
            .order_by(|a, b| (&a.node, a.time).cmp(&(&b.node, b.time)));
        self.boots.dedup_by(|later, kept| {
            let is_same = later.node == kept.node && later.time.since(kept.time) < ONE_BOOT;
            if is_same && later.is_unplanned {
                (kept.is_unplanned, kept.place) = (true, later.place.clone());
            }
            is_same
        });
    }
}

impl HostTrouble<'_> {
    pub(crate) fn last_age(&self) -> Seconds {
        self.ages.iter().copied().min().unwrap_or(0)
    }

    pub(crate) fn lines_within(&self, age: Seconds) -> usize {
        self.ages.iter().filter(|&&own| own < age).count()
    }
}

pub fn label(sign: HostSign) -> &'static str {
    match sign {
        HostSign::FileSystemDown => "File system shut down",
        HostSign::DiskError => "Disk error",
        HostSign::OutOfMemory => "Host out of memory",
        HostSign::Stall => "Task or CPU stalled",
        HostSign::LinkDown => "Link down",
        HostSign::Panic => "Kernel panic",
        HostSign::HardwareError => "Hardware error",
        HostSign::NetworkDown => "Network card or bond down",
        HostSign::ConnectionTableFull => "Connection table full",
        HostSign::ContainerKilled => "Container at its memory limit",
        HostSign::FileSystemFull => "File system full",
        HostSign::ClockUnsynchronised => "Clock not synchronised",
    }
}
