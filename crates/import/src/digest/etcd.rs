//! An etcd member's log. Up to 3.4 it may be plain text, with other words for the same things.

use std::sync::{Arc, LazyLock};

use aho_corasick::AhoCorasick;
use model::{
    Place, Stamp,
    digest::{EtcdLog, EtcdSign},
    log_header::Header,
    text::{
        self,
        time::{self, Millis, Time},
    },
};
use regex::regex;

use super::place::place;

/// Far more than a sound cluster has. They bound what a damaged log can cost.
const MOST_TERMS: usize = 5000;
const MOST_PEERS: usize = 16;

/// Each sign's words, in JSON and in plain text.
const WORDS: &[(&str, EtcdSign)] = &[
    ("slow fdatasync", EtcdSign::SlowSync),
    ("sync duration of", EtcdSign::SlowSync),
    ("apply request took too long", EtcdSign::SlowApply),
    ("took too long (", EtcdSign::SlowApply),
    (
        "failed to send out heartbeat on time",
        EtcdSign::LateHeartbeat,
    ),
    (" elected leader ", EtcdSign::Election),
    (" changed leader from ", EtcdSign::Election),
    (
        "waiting for ReadIndex response took too long",
        EtcdSign::SlowQuorumRead,
    ),
    (
        "timed out waiting for read index response",
        EtcdSign::SlowQuorumRead,
    ),
    ("sending buffer is full", EtcdSign::FullBuffer),
    ("prober found high clock drift", EtcdSign::ClockDrift),
    ("the clock difference against peer", EtcdSign::ClockDrift),
    ("message exceeded backend quota", EtcdSign::NoSpace),
    (
        "applying raft message exceeded backend quota",
        EtcdSign::NoSpace,
    ),
];
const QUOTA: [&str; 2] = ["enabled backend quota", "backend quota set to"];

pub(super) fn is_its_log(start: &[u8]) -> bool {
    let marks = [
        r#""caller":"etcdserver/"#,
        r#""caller":"rafthttp/"#,
        r#""caller":"wal/"#,
        r#""caller":"mvcc/"#,
        " | etcdserver: ",
    ];
    marks
        .iter()
        .any(|mark| memchr::memmem::find(start, mark.as_bytes()).is_some())
}

pub(crate) struct EtcdReader(EtcdLog);

impl EtcdReader {
    pub(super) fn new(path: &Arc<str>, node: Option<&str>) -> Self {
        Self(EtcdLog {
            path: path.clone(),
            node: node.map(str::to_owned),
            ..EtcdLog::default()
        })
    }

    pub(super) fn take(&mut self, number: u32, line: &[u8]) {
        static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
            AhoCorasick::new(WORDS.iter().map(|(words, _)| *words).chain(QUOTA))
                .expect("a few short patterns")
        });
        let Some(found) = FINDER.find(line) else {
            return;
        };
        let (log, text) = (&mut self.0, text::lossy(&line[found.start()..]));
        let Some(&(_, sign)) = WORDS.get(found.pattern().as_usize()) else {
            log.quota = quota(&text).or(log.quota);
            return;
        };
        // Messages pile up for a peer that is away, too.
        if sign == EtcdSign::FullBuffer && text.contains(r#""remote-peer-active":false"#) {
            return;
        }
        let time = Header::parse(line).time().and_then(Stamp::exact);
        let (length, place) = (length(&text), place(&log.path, number, line));
        match sign {
            EtcdSign::Election => note_election(log, &text::lossy(line), time, &place),
            EtcdSign::NoSpace => log.quota = quota(&text).or(log.quota),
            EtcdSign::ClockDrift => {
                let peer = regex!(r#"(?:"remote-peer-id":"|against peer )([0-9a-f]{1,16})"#)
                    .captures(&text);
                if let Some(peer) = peer.filter(|peer| {
                    log.drifts.len() < MOST_PEERS || log.drifts.contains_key(&peer[1])
                }) {
                    log.drifts.entry(peer[1].to_owned()).or_default().add(
                        time,
                        length,
                        place.clone(),
                    );
                }
            }
            _ => {}
        }
        log.signs.entry(sign).or_default().add(time, length, place);
    }

    pub(super) fn finish(self) -> EtcdLog {
        self.0
    }
}

fn note_election(log: &mut EtcdLog, line: &str, time: Option<Time>, place: &Place) {
    let Some(found) = regex!(r"raft\.node: ([0-9a-f]{1,16}) .* at term ([0-9]+)").captures(line)
    else {
        return;
    };
    log.own_id = Some(found[1].to_owned());
    if let Some((term, time)) = found[2].parse().ok().zip(time) {
        log.terms.entry(term).or_insert((time, place.clone()));
    }
    if log.terms.len() > MOST_TERMS {
        log.terms.pop_first();
    }
}

fn length(text: &str) -> Option<Millis> {
    let starts = [
        r#""took":""#,
        r#""exceeded-duration":""#,
        r#""clock-drift":""#,
        "duration of ",
        "too long (",
        "timeout for ",
        "too high [",
    ];
    let rest = starts
        .iter()
        .find_map(|start| Some(text.split_once(start)?.1))?;
    time::parse_millis(rest.split(['"', ',', ')', ' ']).next()?)
}

fn quota(text: &str) -> Option<u64> {
    let (_, rest) = text
        .split_once(r#""quota-size-bytes":"#)
        .or(text.split_once("quota set to "))?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
