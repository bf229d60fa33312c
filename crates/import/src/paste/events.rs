//! Events, as rows of `oc get events` or of a description, with or without their header.

use model::composed_regex;
use regex::regex;

use super::{
    kinds,
    tree::{At, Tree},
};

/// The event in `row`. A description's row names no object.
pub(super) fn parse(row: &str, at: At) -> Option<Tree> {
    let listed = composed_regex!(concat!(
        r"^(?:(?<NAMESPACE>[a-z0-9-]+) +)??(?:(?<SEEN>(?:[0-9][0-9a-z]*|<[a-z]+>)(?: \(x[0-9]+ over [^)]*\))?) +)?",
        r"(?<TYPE>Warning|Normal) +(?<REASON>[A-Za-z0-9]+) +(?<OBJECT>[A-Za-z]+(?:\.[a-z0-9.]+)?/[^ ]+) +(?<MESSAGE>.*)$"
    ));
    let described = composed_regex!(concat!(
        r"^(?<TYPE>Warning|Normal) +(?<REASON>[A-Z][A-Za-z0-9]+) +",
        r"(?:(?<SEEN>(?:[0-9][0-9a-z]*|<[a-z]+>)(?: \(x[0-9]+ over [^)]*\))?) +",
        // The source may be empty. Then a word with a capital, and no gap after it, starts the message.
        r"(?:(?<SOURCE>[^ ,A-Z][^ ,]*(?:, ?[^ ]+)?|[^ ,]+ ) +)?)?(?<MESSAGE>.+)$"
    ));
    row.split_whitespace()
        .take(7)
        .any(|word| word == "Warning" || word == "Normal")
        .then_some(())?;
    let row = row.replace('\t', " ");
    let cells = listed.captures(&row).or_else(|| described.captures(&row))?;
    let cell = |heading: &str| {
        cells
            .name(heading.trim_start_matches("LAST "))
            .map_or("", |cell| cell.as_str())
    };
    of_cells(cell, at)
}

/// `cell` gives the text below a heading of `oc get events`, or an empty one.
pub(super) fn of_cells<'c>(cell: impl Fn(&str) -> &'c str, at: At) -> Option<Tree> {
    if !["Warning", "Normal"].contains(&cell("TYPE")) {
        return None;
    }
    let (word, name) = match cell("OBJECT").split_once('/') {
        Some(object) => object,
        // Older clients print the event's own name, which is that of its object and a number.
        None => (
            cell("KIND"),
            cell("NAME").rsplit_once('.').map_or("", |(name, _)| name),
        ),
    };
    let kind = kinds::of_word(word);
    let (last, count, first) =
        match regex!(r"^([^ ]+) \(x([0-9]+) over ([^)]*)\)").captures(cell("LAST SEEN")) {
            Some(repeats) => repeats.extract().1.into(),
            // Only a description always says so if an event has repeated.
            None if name.is_empty() => (cell("LAST SEEN"), "1", cell("LAST SEEN")),
            None => (cell("LAST SEEN"), cell("COUNT"), cell("FIRST SEEN")),
        };
    Some(at.object([
        ("apiVersion", at.text("v1")),
        ("kind", at.text("Event")),
        ("metadata.namespace", at.text(cell("NAMESPACE"))),
        (
            "involvedObject.kind",
            kind.and_then(|kind| at.text(&kind.name)),
        ),
        ("involvedObject.name", at.text(name)),
        ("type", at.text(cell("TYPE"))),
        ("reason", at.text(cell("REASON"))),
        ("message", at.text(cell("MESSAGE"))),
        (
            "source.component",
            at.text(cell("SOURCE").split([',', ' ']).next().unwrap_or_default()),
        ),
        ("count", at.scalar(count)),
        ("firstTimestamp", at.text(first)),
        ("lastTimestamp", at.text(last)),
    ]))
}

pub(crate) fn is_normal(row: &str) -> bool {
    regex!(r"^(?:[^ \t]+[ \t]+){0,2}?(?:\(x[^)]*\) +)?Normal[ \t]+[A-Z]").is_match(row)
}

/// Whether only pods have events with this reason.
pub(crate) fn is_of_a_pod(reason: &str) -> bool {
    let of_volumes = ["FailedMount", "FailedAttachVolume"];
    let of_containers = ["Failed", "BackOff", "Unhealthy", "ProbeError"];
    let of_start = [
        "FailedScheduling",
        "FailedCreatePodSandBox",
        "NetworkNotReady",
    ];
    of_volumes
        .iter()
        .chain(&of_containers)
        .chain(&of_start)
        .any(|known| *known == reason)
}
