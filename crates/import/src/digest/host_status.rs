//! Reads the output of `df` and `chronyc tracking` in a sosreport.

use std::sync::Arc;

use model::{
    Place, SourcedText,
    digest::{HostEvent, HostLog, HostSign},
};

/// The file systems without which a Node cannot work.
const VITAL: [&str; 5] = [
    "/sysroot",
    "/var",
    "/var/lib/containers",
    "/var/lib/etcd",
    "/var/lib/kubelet",
];
const FULL_PERCENT: u32 = 97;

pub(crate) fn read(path: &Arc<str>, node: &str, text: &str) -> HostLog {
    let mut log = HostLog {
        path: path.clone(),
        node: Some(node.to_owned()),
        ..HostLog::default()
    };
    for (number, line) in (1..).zip(text.lines()) {
        let Some((sign, subject)) = sign(line) else {
            continue;
        };
        let last_line = SourcedText {
            text: line.to_owned(),
            place: Place::new(path, number, line),
        };
        log.events.insert(
            (String::new(), sign, subject.to_owned()),
            HostEvent {
                count: 1,
                last_line,
                ..HostEvent::default()
            },
        );
    }
    log
}

fn sign(line: &str) -> Option<(HostSign, &str)> {
    if line.starts_with("Leap status") && line.contains("Not synchronised") {
        return Some((HostSign::ClockUnsynchronised, "chrony"));
    }
    let [device, _, _, _, used, mount] = line.split_ascii_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let mount = mount
        .strip_prefix("/host")
        .filter(|rest| !rest.is_empty())
        .unwrap_or(mount);
    let is_full = used.strip_suffix('%')?.parse::<u32>().ok()? >= FULL_PERCENT;
    (is_full && device.starts_with("/dev/") && VITAL.contains(&mount))
        .then_some((HostSign::FileSystemFull, mount))
}
