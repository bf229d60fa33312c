//! What one log of a host says of its kernel and its boots.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    Place, SourcedText, Stamp,
    text::time::{Seconds, Time},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HostSign {
    FileSystemDown,
    DiskError,
    OutOfMemory,
    Stall,
    LinkDown,
    Panic,
    HardwareError,
    /// A network card that no longer sends, or a bond without a link.
    NetworkDown,
    ConnectionTableFull,
    /// A container reached its own limit, which says nothing of the host.
    ContainerKilled,
    /// From a sosreport's `df` and `chronyc`.
    FileSystemFull,
    ClockUnsynchronised,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum HostTime {
    Uptime(Seconds),
    /// From `dmesg -T`, in a zone that it does not name.
    Local(Time),
    Stamp(Stamp),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HostLog {
    pub path: Arc<str>,
    /// None where the lines name their hosts, or nothing does.
    pub node: Option<String>,
    /// Whether it is `dmesg`, or a journal with the kernel's lines.
    pub has_kernel_lines: bool,
    /// Whether it is a few lines that someone picked out.
    pub is_excerpt: bool,
    /// The boot time, from which the uptimes in its lines count.
    pub booted: Option<(Time, Place)>,
    pub end: Option<HostTime>,
    /// By host, sign and the device or process that it is about.
    pub events: BTreeMap<(String, HostSign, String), HostEvent>,
    pub boots: Vec<Boot>,
}

/// All lines with one sign about one thing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HostEvent {
    pub count: u32,
    pub first: Option<HostTime>,
    /// Of the last lines, in the order of the log.
    pub latest: Vec<HostTime>,
    pub last_line: SourcedText,
}

/// The first start of a kubelet in a boot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Boot {
    pub host: String,
    pub time: Stamp,
    /// The kubelet had been running, and nothing says that it stopped.
    pub is_unplanned: bool,
    pub place: Place,
}

impl HostSign {
    /// Whether one line of it is worth a finding, where someone has picked that line out.
    pub fn is_grave(self) -> bool {
        matches!(
            self,
            Self::FileSystemDown
                | Self::DiskError
                | Self::OutOfMemory
                | Self::Stall
                | Self::Panic
                | Self::HardwareError
        )
    }
}

impl HostTime {
    /// A number by which the times of one log can be ordered.
    pub fn seconds(self) -> Seconds {
        match self {
            Self::Uptime(seconds) => seconds,
            Self::Local(time) | Self::Stamp(Stamp::Exact(time) | Stamp::NoYear(time)) => time.0,
        }
    }
}

impl HostLog {
    pub fn time(&self, time: HostTime, now: Option<Time>) -> Option<Time> {
        match time {
            HostTime::Uptime(seconds) => Some(self.booted.as_ref()?.0.plus(seconds)),
            HostTime::Local(_) => None,
            HostTime::Stamp(stamp) => stamp.resolve(now),
        }
    }

    /// How long ago it was. If the log has no wall clock, ages count from the log's own end.
    pub fn age(&self, time: HostTime, now: Option<Time>) -> Seconds {
        let by_clock = self
            .time(time, now)
            .zip(now)
            .map(|(time, now)| now.since(time));
        by_clock
            .unwrap_or_else(|| {
                self.end
                    .unwrap_or(time)
                    .seconds()
                    .saturating_sub(time.seconds())
            })
            .max(0)
    }
}
