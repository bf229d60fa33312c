//! `minikube logs`: one text with a section for each journal and each container of the control plane.

use std::{
    io::{self, BufRead},
    sync::Arc,
};

use archive::{limits, lines};
use model::{Cluster, LogSource, Run, text::lossy};
use regex::regex;

use crate::logs::{Scanner, Watchlist};

/// The first section is one of these, whatever the version and the runtime.
const FIRST_SECTIONS: [&str; 6] = [
    "Audit",
    "Last Start",
    "CRI-O",
    "Docker",
    "container status",
    "containerd",
];
/// Far more than a cluster of one Node runs.
const MOST_CONTAINERS: usize = 1000;

pub(crate) fn is_start_of_one(head: &str) -> bool {
    let mut sections = head.lines().filter_map(heading);
    sections
        .next()
        .is_some_and(|name| FIRST_SECTIONS.contains(&name))
}

fn heading(line: &str) -> Option<&str> {
    let line = line.trim_end().trim_start_matches("* ");
    line.strip_prefix("==> ")?.strip_suffix(" <==")
}

/// A row of the section `container status`.
struct Container {
    id: String,
    name: String,
    is_running: bool,
    pod: Option<String>,
    namespace: Option<String>,
}

impl Container {
    fn parse(row: &str) -> Option<Self> {
        let cells = regex!(
            r"^([0-9a-f]{12,}) .* (Running|Exited|Created|Unknown) +(\S+) +[0-9]+ +[0-9a-f]{12,}(?: +(\S+))?(?: +(\S+))?"
        )
        .captures(row)?;
        let optional = |index: usize| cells.get(index).map(|cell| cell.as_str().to_owned());
        Some(Self {
            id: cells[1].to_owned(),
            name: cells[3].to_owned(),
            is_running: &cells[2] == "Running",
            pod: optional(4),
            namespace: optional(5),
        })
    }
}

/// Whose log a section is. None if it is no log.
fn source(section: &str, containers: &[Container]) -> Option<LogSource> {
    let journal = |unit: &str| LogSource {
        container: Some(unit.to_owned()),
        ..LogSource::default()
    };
    let Some((name, id)) = section
        .strip_suffix(']')
        .and_then(|start| start.split_once(" ["))
    else {
        return match section {
            "Audit" | "container status" | "describe nodes" | "kernel" => None,
            "Last Start" => Some(journal("minikube")),
            "dmesg" => Some(journal("kernel")),
            unit => Some(journal(&unit.to_lowercase())),
        };
    };
    let id = id.trim_matches('"');
    let own = containers
        .iter()
        .find(|one| one.id.starts_with(id) || id.starts_with(&one.id));
    let has_recovered = |own: &Container| {
        let mut runs = containers
            .iter()
            .filter(|one| one.name == own.name && one.pod == own.pod);
        runs.any(|one| one.is_running)
    };
    let run = match own {
        Some(own) if !own.is_running && has_recovered(own) => Run::Rotated,
        Some(own) if !own.is_running => Run::Previous,
        _ => Run::Current,
    };
    Some(LogSource {
        namespace: own
            .and_then(|own| own.namespace.clone())
            .or(Some("kube-system".to_owned())),
        pod: own
            .and_then(|own| own.pod.clone())
            .or(Some(name.to_owned())),
        run,
        // The container is down, so its last errors count as those of a log that is given alone.
        pasted: run == Run::Previous,
        ..journal(name)
    })
}

/// Adds the logs to `cluster`. Returns the description of the Nodes, on the lines that it has in the file.
pub(crate) fn read(
    path: &Arc<str>,
    content: &mut dyn BufRead,
    watchlist: &Watchlist,
    cluster: &mut Cluster,
) -> io::Result<Vec<u8>> {
    let (mut section, mut scanner) = (String::new(), None::<Scanner>);
    let (mut number, mut containers, mut nodes) = (0u32, Vec::new(), Vec::new());
    let mut take = |line: &[u8]| {
        number = number.saturating_add(1);
        let text = lossy(line);
        // Some versions put a star before every line.
        let text = text.strip_prefix("* ").unwrap_or(&text).trim_end();
        let has_room = nodes.len() < limits::PASTE;
        if let Some(name) = heading(text) {
            let next =
                source(name, &containers).map(|source| Scanner::new(path, source, watchlist));
            if let Some(ended) = std::mem::replace(&mut scanner, next) {
                ended.finish(cluster);
            }
            name.clone_into(&mut section);
        } else if let Some(scanner) = &mut scanner {
            if !["", "*"].contains(&text) {
                scanner.take_pasted(number, text, lossy(line).trim_end());
            }
        } else if section == "container status" && containers.len() < MOST_CONTAINERS {
            containers.extend(Container::parse(text));
        } else if section == "describe nodes" && text != "*" && has_room {
            nodes.extend_from_slice(text.as_bytes());
        }
        if has_room {
            nodes.push(b'\n');
        }
    };
    let outcome = lines::read(content, |block| {
        lines::of(block).for_each(&mut take);
        true
    });
    if let Some(last) = scanner {
        last.finish(cluster);
    }
    outcome.map(|_| nodes)
}
