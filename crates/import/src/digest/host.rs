//! `dmesg` and journals: the kernel's complaints, and the boots that no shutdown came before.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use memchr::memmem::Finder;
use model::{
    LONGEST_EXCERPT, LogSource, SourcedText,
    digest::{Boot, HostLog, HostTime},
    log_header::Header,
    text::{self, time::Time},
};
use regex::regex;

use super::{kernel, place::place};

const MOST_EVENTS: usize = 500;
const MOST_BOOTS: usize = 500;
/// Of each event, the times of this many lines are kept.
const LATEST: usize = 64;
/// A kubelet that was running when its journal begins has written one of this many lines.
const OPENING: u32 = 300;
/// A journal line names its unit within this many bytes.
const HEADER: usize = 160;

pub(crate) struct HostReader {
    log: HostLog,
    is_dmesg: bool,
    is_pasted: bool,
    lines: u32,
    /// By host, whether its kubelet runs.
    kubelets: BTreeMap<String, bool>,
    /// Whether the journal has marked a new boot since a kubelet last started.
    is_new_boot: bool,
    /// The start of the last line, which is parsed only once it is known to be the last.
    last_start: Vec<u8>,
}

impl HostReader {
    pub(super) fn new(path: &Arc<str>, source: &LogSource) -> Self {
        Self {
            log: HostLog {
                path: path.clone(),
                node: source.node.clone(),
                ..HostLog::default()
            },
            is_dmesg: source.is("kernel"),
            is_pasted: source.pasted,
            lines: 0,
            kubelets: BTreeMap::new(),
            is_new_boot: false,
            last_start: Vec::new(),
        }
    }

    pub(super) fn take(&mut self, number: u32, line: &[u8]) {
        static KERNEL: LazyLock<Finder> = LazyLock::new(|| Finder::new(" kernel: "));
        static SYSTEMD: LazyLock<Finder> = LazyLock::new(|| Finder::new(" systemd[1]: "));
        self.lines = self.lines.saturating_add(1);
        if line.starts_with(b"-- ") {
            self.is_new_boot |= line.starts_with(b"-- Boot") || line.starts_with(b"-- Reboot");
            return;
        }
        let start = &line[..line.len().min(HEADER)];
        start.clone_into(&mut self.last_start);
        if self.is_dmesg
            || (line.starts_with(b"[") && dmesg_time(line).is_some())
            || KERNEL.find(start).is_some()
        {
            self.take_kernel(number, line);
        } else if SYSTEMD.find(start).is_some() {
            self.take_systemd(number, line);
        } else if self.lines < OPENING
            && text::holds_any(
                &text::lossy(start),
                &[" kubenswrapper[", " hyperkube[", " kubelet["],
            )
        {
            self.kubelets
                .entry(host_of(&Header::parse(line)))
                .or_insert(true);
        }
    }

    fn take_kernel(&mut self, number: u32, line: &[u8]) {
        let log = &mut self.log;
        log.has_kernel_lines = true;
        let (header, text) = (
            Header::parse(line),
            text::lossy(&line[..line.len().min(2000)]),
        );
        let time = time_of(line);
        if let (Some(HostTime::Uptime(uptime)), Some(clock)) = (time, kernel::clock(&text)) {
            log.booted = Some((clock.plus(-uptime), place(&log.path, number, line)));
        }
        let Some((sign, subject)) = kernel::sign(&text) else {
            return;
        };
        let key = (host_of(&header), sign, subject);
        if log.events.len() >= MOST_EVENTS && !log.events.contains_key(&key) {
            let oldest = log
                .events
                .iter()
                .min_by_key(|(_, event)| event.last_line.place.line)
                .map(|(key, _)| key.clone());
            if let Some(key) = oldest {
                log.events.remove(&key);
            }
        }
        let event = log.events.entry(key).or_default();
        event.count = event.count.saturating_add(1);
        event.first = event.first.or(time);
        event.latest.extend(time);
        event
            .latest
            .drain(..event.latest.len().saturating_sub(LATEST));
        let message = regex!(r"^\[[^\]]*\] *")
            .replace(&header.message(), "")
            .into_owned();
        event.last_line = SourcedText {
            text: message,
            place: place(&log.path, number, line),
        };
    }

    /// systemd logs every end of a unit, even a crash. So a start without an end means that the host itself went down.
    fn take_systemd(&mut self, number: u32, line: &[u8]) {
        let header = Header::parse(line);
        let message = header.message();
        let starts = message.starts_with("Starting ") && message.contains("Kubernetes Kubelet");
        let ends = (message.starts_with("Stop") && message.contains("Kubernetes Kubelet"))
            || (message.starts_with("kubelet.service: ")
                && text::holds_any(
                    &message,
                    &["exited", "Failed", "Succeeded", "Deactivated", "restart"],
                ));
        if !(starts || ends) || self.kubelets.len() > MOST_EVENTS {
            return;
        }
        let host = host_of(&header);
        let was_running = self.kubelets.insert(host.clone(), starts);
        // In the journal that all masters share, a mark does not say whose boot it is.
        let is_marked = starts && std::mem::take(&mut self.is_new_boot) && self.log.node.is_some();
        let is_unplanned = starts && was_running == Some(true);
        if (is_unplanned || is_marked)
            && let Some(time) = header.time()
        {
            let boots = &mut self.log.boots;
            boots.push(Boot {
                host,
                time,
                is_unplanned,
                place: place(&self.log.path, number, line),
            });
            boots.drain(..boots.len().saturating_sub(MOST_BOOTS));
        }
    }

    /// None if it says nothing of a kernel or a boot.
    pub(super) fn finish(self) -> Option<HostLog> {
        let is_excerpt = self.is_pasted && self.lines <= LONGEST_EXCERPT;
        let tells = if is_excerpt {
            !self.log.events.is_empty()
        } else {
            self.log.has_kernel_lines || !self.log.boots.is_empty()
        };
        tells.then(|| HostLog {
            is_excerpt,
            end: time_of(&self.last_start),
            ..self.log
        })
    }
}

fn host_of(header: &Header) -> String {
    header
        .host
        .map(|host| text::lossy(&host[..host.len().min(253)]).into_owned())
        .unwrap_or_default()
}

fn time_of(line: &[u8]) -> Option<HostTime> {
    dmesg_time(line).or_else(|| Header::parse(line).time().map(HostTime::Stamp))
}

/// `[ 7903.220906]`, or from `dmesg -T` `[Thu Oct 24 15:24:08 2024]`.
fn dmesg_time(line: &[u8]) -> Option<HostTime> {
    let inside = line.strip_prefix(b"[")?;
    let inside =
        std::str::from_utf8(&inside[..inside.iter().take(28).position(|&byte| byte == b']')?])
            .ok()?;
    if let Some((seconds, fraction)) = inside.trim_start().split_once('.') {
        let is_micros = fraction.len() == 6 && fraction.bytes().all(|byte| byte.is_ascii_digit());
        let seconds: u32 = seconds.parse().ok()?;
        return is_micros.then(|| HostTime::Uptime(seconds.into()));
    }
    let [_, month, day, clock, year] = inside.split_ascii_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    Time::parse_described(&format!("{day} {month} {year} {clock} +0000")).map(HostTime::Local)
}
