//! Events that complain, as rows of `oc get events` or of a description, with or without their header.

use model::{Event, Kind, Place, SourcedText, When, composed_regex, text::time::parse_age};
use regex::regex;

/// The event in `row`. A description's row names no object, and its event has an empty name.
pub(super) fn parse(
    row: &str,
    place: impl FnOnce() -> Place,
    namespace: Option<&str>,
) -> Option<Event> {
    let listed = composed_regex!(concat!(
        r"^(?:(?<namespace>[a-z0-9-]+) +)??(?:(?<age>[0-9][0-9a-z]*|<[a-z]+>)(?: \(x(?<count>[0-9]+) over [^)]*\))? +)?",
        r"(?<type>Warning|Normal) +(?<reason>[A-Za-z0-9]+) +(?<kind>[A-Za-z]+)(?:\.[a-z0-9.]+)?/(?<name>[^ ]+) +(?<message>.*)$"
    ));
    let described = composed_regex!(concat!(
        r"^(?<type>Warning|Normal) +(?<reason>[A-Z][A-Za-z0-9]+) +",
        r"(?:(?<age>[0-9][0-9a-z]*|<[a-z]+>)(?: \(x(?<count>[0-9]+) over [^)]*\))? +[^ ,]+(?:, ?[^ ]+)? +)?(?<message>.+)$"
    ));
    row.split_whitespace()
        .take(7)
        .any(|word| word == "Warning" || word == "Normal")
        .then_some(())?;
    let row = row.replace('\t', " ");
    let cells = listed.captures(&row).or_else(|| described.captures(&row))?;
    let cell = |name: &str| cells.name(name).map(|cell| cell.as_str());
    let count = cell("count")
        .and_then(|count| count.parse().ok())
        .unwrap_or(1);
    Event::is_complaint(cell("type")?, cell("reason")?, count).then_some(())?;
    let kind = cell("kind").map(|word| Kind::of_word(word, None).map_or(word, |kind| kind.name()));
    Some(Event {
        kind: kind.unwrap_or_default().to_owned(),
        namespace: cell("namespace")
            .or(namespace)
            .unwrap_or_default()
            .to_owned(),
        name: cell("name").unwrap_or_default().to_owned(),
        reason: cell("reason")?.to_owned(),
        message: SourcedText {
            text: cell("message")?.to_owned(),
            place: place(),
        },
        count,
        last: When {
            at: None,
            ago: cell("age").and_then(parse_age),
        },
    })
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
