//! The few files of a host's sosreport that are read. Most of its others are links to these.

use crate::layout::route::{Content, journal};
use regex::regex;

/// What the file at `parts` holds, in the report whose folder is `folder`.
pub(super) fn content<'a>(folder: &'a str, parts: &[&'a str]) -> Content<'a> {
    let node = host(folder);
    match *parts {
        ["sos_commands", "kernel", "dmesg"] => journal("kernel", Some(node)),
        ["sos_commands", "logs", file] if file.starts_with("journalctl_--no-pager") => {
            journal("journal", Some(node))
        }
        ["sos_commands", "microshift", file]
            if file.starts_with("journalctl_--no-pager_--unit_") =>
        {
            journal(file.split('_').nth(3).unwrap_or(file), Some(node))
        }
        ["sos_commands", "filesys", file] if file.starts_with("df_-al") => {
            Content::HostStatus { node }
        }
        ["sos_commands", "chrony", file] if file.ends_with("tracking") => {
            Content::HostStatus { node }
        }
        _ => Content::Skip,
    }
}

/// Whether the file is of the `oc adm inspect` that MicroShift's plugin runs, which is read as any other.
pub(super) fn is_of_inspect(parts: &[&str]) -> bool {
    let is_its_own =
        |part: &&str| ["namespaces", "cluster-scoped-resources", "timestamp"].contains(part);
    parts.starts_with(&["sos_commands", "microshift"]) && parts.iter().any(is_its_own)
}

/// From `sosreport-<host>[-<case>]-<date>-<letters>`.
fn host(folder: &str) -> &str {
    let name = folder.trim_start_matches("sosreport-");
    let ending =
        regex!(r"(?:-[0-9]{7,})?-[0-9]{4}-[0-9]{2}-[0-9]{2}-[a-z]+$|-[0-9]{14}$").find(name);
    &name[..ending.map_or(name.len(), |ending| ending.start())]
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_host_with_or_without_a_case_number() {
        let folders = [
            "sosreport-w-1-2025-03-10-abcdefg",
            "sosreport-w-1-04012345-2025-03-10-abcdefg",
            "sosreport-w-1",
        ];
        assert_eq!(folders.map(super::host), ["w-1"; 3]);
    }
}
