//! What one line of the kernel means. The words are those of its format strings.

use model::{
    digest::HostSign,
    text::{excerpt::head, time::Time},
};
use regex::{Regex, regex};

/// The sign in `message`, and the device, process or link that it is about.
pub(super) fn sign(message: &str) -> Option<(HostSign, String)> {
    let signed = |sign: HostSign, pattern: &Regex| {
        Some((
            sign,
            head(pattern.captures(message)?.get(1)?.as_str(), 64).to_owned(),
        ))
    };
    let has = |words: &[&str]| words.iter().any(|words| message.contains(words));
    let found = if has(&["ut of memory: Kill"]) {
        let sign = if has(&["cgroup"]) {
            HostSign::ContainerKilled
        } else {
            HostSign::OutOfMemory
        };
        signed(sign, regex!(r"process [0-9]+ \(([^)]*)\)"))
    } else if has(&[
        "Shutting down filesystem",
        "has been shut down",
        "Remounting filesystem read-only",
    ]) {
        signed(
            HostSign::FileSystemDown,
            regex!(r"(?:XFS|EXT4-fs) \(([A-Za-z0-9-]+)\)"),
        )
    } else if has(&[" error, dev ", "Buffer I/O error", "EXT4-fs error"]) {
        // Many sound devices refuse these two operations.
        let is_optional = has(&["DISCARD", "WRITE_ZEROES", "not supported"]);
        if is_optional {
            return None;
        }
        signed(HostSign::DiskError, regex!(r"dev(?:ice)? ([A-Za-z0-9-]+)"))
    } else if has(&[
        "metadata I/O error",
        "log I/O error",
        "orruption detected",
        "Corruption of in-memory",
    ]) {
        signed(HostSign::DiskError, regex!(r"XFS \(([A-Za-z0-9-]+)\)"))
    } else if has(&[
        "timeout, reset controller",
        "controller is down",
        "Device not ready; aborting",
    ]) {
        signed(HostSign::DiskError, regex!(r"nvme (nvme[0-9]+)"))
    } else if has(&[" not responding, "]) {
        signed(HostSign::Stall, regex!(r"nfs: (server [^ ]+)"))
    } else if has(&["Kernel panic - not syncing"]) {
        signed(HostSign::Panic, regex!(r"not syncing: (.+)"))
    } else if has(&[
        " UE ",
        "Uncorrected",
        "uncorrectable memory",
        "Machine Check Exception",
    ]) {
        signed(
            HostSign::HardwareError,
            regex!(r"(EDAC MC[0-9]+|[Mm]achine [Cc]heck|mce|Memory failure)"),
        )
    } else if has(&[
        "NETDEV WATCHDOG",
        "tx hang",
        "Tx Unit Hang",
        "Hardware Unit Hang",
        "without any active interface",
    ]) {
        signed(
            HostSign::NetworkDown,
            regex!(
                r"([A-Za-z0-9._-]+)(?: \([a-z0-9_]+\))?: (?:transmit queue|tx hang|Detected|now running)"
            ),
        )
    } else if has(&["nf_conntrack: table full"]) {
        Some((HostSign::ConnectionTableFull, "nf_conntrack".to_owned()))
    } else if has(&["blocked for more than"]) {
        signed(HostSign::Stall, regex!(r"task (.+?):[0-9]+ blocked"))
    } else if has(&["soft lockup"]) {
        signed(HostSign::Stall, regex!(r"soft lockup - (CPU#[0-9]+)"))
    } else if has(&[
        "Link is Down",
        "Link is down",
        "Link down",
        "Link Down",
        "definitely down",
    ]) {
        signed(
            HostSign::LinkDown,
            regex!(
                r"([A-Za-z0-9._-]+)\)?:? (?:NIC )?(?:Link (?:is )?[Dd]own|link status definitely)"
            ),
        )
    } else {
        None
    };
    found.filter(|(sign, subject)| !is_unreal(*sign, subject))
}

/// Optical and floppy drives fail whenever they are empty, and pods' links come and go.
fn is_unreal(sign: HostSign, subject: &str) -> bool {
    let starts: &[&str] = match sign {
        HostSign::DiskError | HostSign::FileSystemDown => &["sr", "fd", "loop", "nbd"],
        HostSign::LinkDown => &["veth", "tap", "cali", "lxc", "net"],
        _ => &[],
    };
    starts.iter().any(|start| subject.starts_with(start))
}

/// The wall-clock time that a kernel message states, if any.
pub(super) fn clock(message: &str) -> Option<Time> {
    let (_, rest) = message.split_once(" audit(").or_else(|| {
        if message.contains("system clock") {
            message.split_once(" UTC (")
        } else {
            None
        }
    })?;
    let seconds: i64 = rest.split(['.', ')']).next()?.parse().ok()?;
    // Before the clock is set, it counts from 1970.
    (1_000_000_000..10_000_000_000)
        .contains(&seconds)
        .then_some(Time(seconds))
}

#[cfg(test)]
mod tests {
    use super::{HostSign::*, *};

    #[test]
    fn knows_older_and_newer_wordings() {
        let lines = [
            (
                "blk_update_request: I/O error, dev vda, sector 8",
                DiskError,
                "vda",
            ),
            (
                "critical medium error, dev nvme0n1, sector 8 op 0x0:(READ)",
                DiskError,
                "nvme0n1",
            ),
            (
                "Buffer I/O error on dev dm-2, logical block 0",
                DiskError,
                "dm-2",
            ),
            (
                "EXT4-fs error (device sdb): ext4_find_entry:1455",
                DiskError,
                "sdb",
            ),
            (
                "XFS (sda4): Log I/O Error Detected. Shutting down filesystem",
                FileSystemDown,
                "sda4",
            ),
            (
                "XFS (sda4): Filesystem has been shut down due to log error (0x2).",
                FileSystemDown,
                "sda4",
            ),
            (
                "Out of memory: Kill process 71 (java) score 998 or sacrifice child",
                OutOfMemory,
                "java",
            ),
            (
                "Out of memory: Killed process 71 (java) total-vm:8kB",
                OutOfMemory,
                "java",
            ),
            (
                "Memory cgroup out of memory: Killed process 9 (node) total-vm:8kB",
                ContainerKilled,
                "node",
            ),
            (
                "INFO: task kworker/u8:2:77 blocked for more than 122 seconds.",
                Stall,
                "kworker/u8:2",
            ),
            (
                "watchdog: BUG: soft lockup - CPU#3 stuck for 26s! [crio:4]",
                Stall,
                "CPU#3",
            ),
            (
                "nvme nvme0: I/O 12 QID 5 timeout, reset controller",
                DiskError,
                "nvme0",
            ),
            (
                "nfs: server nas not responding, still trying",
                Stall,
                "server nas",
            ),
            (
                "EDAC MC0: 1 UE memory read error on DIMM#0",
                HardwareError,
                "EDAC MC0",
            ),
            (
                "NETDEV WATCHDOG: ens192 (vmxnet3): transmit queue 0 timed out",
                NetworkDown,
                "ens192",
            ),
            (
                "bond0: now running without any active interface!",
                NetworkDown,
                "bond0",
            ),
            (
                "ixgbe 0000:01:00.0 eno1: NIC Link is Down",
                LinkDown,
                "eno1",
            ),
            (
                "mlx5_core 0000:3b:00.0 ens1f0: Link down",
                LinkDown,
                "ens1f0",
            ),
            (
                "bond0: (slave eno2): link status definitely down, disabling slave",
                LinkDown,
                "eno2",
            ),
        ];
        for (line, expected, subject) in lines {
            assert_eq!(sign(line), Some((expected, subject.to_owned())), "{line}");
        }
    }

    #[test]
    fn passes_over_what_sound_hosts_log() {
        let lines = [
            "I/O error, dev sr0, sector 0 op 0x0:(READ)",
            "critical target error, dev sda, sector 8 op 0x9:(WRITE_ZEROES)",
            "XFS (sda4): Unmounting Filesystem",
            "iavf 0000:3b:02.0 net1: NIC Link is Down",
            "ACPI Error: AE_NOT_FOUND",
        ];
        assert_eq!(lines.map(sign), [None, None, None, None, None]);
    }
}
