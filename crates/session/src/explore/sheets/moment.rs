//! "What happened here?": all that a range of time holds, from every source.

use std::ops::RangeInclusive;

use diagnose::join::evidence::changes::Change;
use model::{
    Order,
    text::{route::Route, time::Time},
};
use report::{
    Finding, Severity, SpanState,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::{
    explore::{explorer::Explorer, rows::cells},
    query::{
        error_lines::{self, LogErrors},
        listing::Row,
    },
};

const COLUMNS: [&str; 5] = ["Time (UTC)", "What", "Where", "Times", "Message"];

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = Sheet::new("What happened here?");
    let Some(range) = range(route, explorer.library.now) else {
        return sheet.note("Select a range in the timeline.");
    };
    let mut known = explorer.moment.borrow_mut();
    if known.as_ref().is_none_or(|(known, _)| *known != range) {
        *known = Some((
            range,
            rows(
                explorer,
                range,
                error_lines::within(&explorer.library, &(range.0..=range.1)),
            ),
        ));
    }
    let all = known.iter().flat_map(|(_, rows)| rows);
    let kinds = ControlKind::Choice(
        [
            "Finding",
            "Change",
            "Condition",
            "Warning event",
            "Event",
            "Error line",
        ]
        .map(str::to_owned)
        .into(),
    );
    let rows: Vec<&Vec<Cell>> = all
        .filter(|row| !route.has("what") || row[1].text == route.get("what"))
        .collect();
    sheet
        .control("text", "Filter", ControlKind::Text)
        .control("what", "Kind", kinds)
        .table(route, &COLUMNS, rows)
}

pub(crate) fn range(route: &Route, now: Option<Time>) -> Option<(Time, Time)> {
    let (from, to) = route.range_near(now);
    from.zip(to)
}

/// One row of the view: something that happened in the range.
struct Happening {
    time: Time,
    /// The line that tells of it.
    source: Route,
    what: Cell,
    place: Cell,
    count: Cell,
    message: String,
}

pub(crate) fn rows(
    explorer: &Explorer,
    (from, to): (Time, Time),
    logs: Vec<LogErrors>,
) -> Vec<Vec<Cell>> {
    let range = from..=to;
    let mut all = conditions(explorer, &range);
    all.extend(findings(explorer, &range));
    all.extend(changes(explorer, &range));
    all.extend(events(explorer, &range));
    all.extend(errors(logs));
    // What only goes on through the range comes after what happened in it.
    all.order_by_key(|one| (one.time < from, one.time));
    let row = |Happening {
                   time,
                   source,
                   what,
                   place,
                   count,
                   message,
               }| {
        vec![
            Cell::time(Some(time)).to(source),
            what,
            place,
            count,
            Cell::from(message),
        ]
    };
    all.into_iter().map(row).collect()
}

fn findings(explorer: &Explorer, range: &RangeInclusive<Time>) -> Vec<Happening> {
    let begun = |finding: &Finding| {
        Some(Happening {
            time: finding
                .since
                .filter(|since| range.contains(since) && finding.severity != Severity::Info)?,
            source: Route::view("verdict").with("finding", &finding.id),
            what: Cell::from("Finding").fine_if(false),
            place: finding
                .objects
                .first()
                .map(Cell::object)
                .unwrap_or_default(),
            count: Cell::default(),
            message: finding.title.clone(),
        })
    };
    explorer.report.findings.iter().filter_map(begun).collect()
}

fn changes(explorer: &Explorer, range: &RangeInclusive<Time>) -> Vec<Happening> {
    let changes = explorer.readings().changes;
    let happening = |change: &Change| Happening {
        time: change.time,
        source: Route::view("change")
            .with("object", &change.object)
            .with("time", change.time),
        what: "Change".into(),
        place: Cell::object(&change.object),
        count: Cell::default(),
        message: format!(
            "Was {}{}",
            change.verb(),
            change
                .user
                .or(change.tool)
                .map(|by| format!(" by {by}"))
                .unwrap_or_default()
        ),
    };
    changes
        .iter()
        .filter(|change| range.contains(&change.time))
        .map(happening)
        .collect()
}

fn conditions(explorer: &Explorer, range: &RangeInclusive<Time>) -> Vec<Happening> {
    let mut found = Vec::new();
    for lane in &explorer.report.timeline.lanes {
        let begun = lane
            .spans
            .iter()
            .filter(|span| range.contains(&span.from) && span.state != SpanState::Unknown);
        found.extend(begun.map(|span| Happening {
            time: span.from,
            source: Route::file(&span.path, span.line),
            what: "Condition".into(),
            place: Cell::from(&lane.operator).to(Route::object(
                "ClusterOperator",
                "",
                &lane.operator,
            )),
            count: Cell::default(),
            message: format!("{:?}: {}", span.state, span.message),
        }));
    }
    found
}

/// Of an event that repeats, only the first and last times are known. It counts in every range between them.
fn events(explorer: &Explorer, range: &RangeInclusive<Time>) -> Vec<Happening> {
    let Some(listing) = explorer
        .objects()
        .kind("Event")
        .map(|kind| explorer.objects().get(kind))
    else {
        return Vec::new();
    };
    let happening = |event: &Row| {
        let (first, last) = event.event.as_ref()?.first_and_last?;
        let (time, repeats) = match [first, last].into_iter().find(|time| range.contains(time)) {
            Some(time) => (time, String::new()),
            None if (first..=last).contains(range.start()) => {
                (first, format!(" (repeated until {})", last.tabular()))
            }
            None => return None,
        };
        let [when, _, _, place, reason, count, message] = cells(&listing, event).try_into().ok()?;
        let what = if event.is_unhealthy {
            Cell::from("Warning event").fine_if(false)
        } else {
            "Event".into()
        };
        let message = format!("{}{repeats}: {}", reason.text, message.text);
        Some(Happening {
            time,
            source: when.link?,
            what,
            place,
            count,
            message,
        })
    };
    listing.rows.iter().filter_map(happening).collect()
}

fn errors(logs: Vec<LogErrors>) -> Vec<Happening> {
    let mut found = Vec::new();
    for log in logs {
        let names = [log.source.pod.or(log.source.node), log.source.container];
        let name = names.into_iter().flatten().collect::<Vec<_>>().join(" ");
        found.extend(log.lines.into_iter().map(|line| Happening {
            time: line.time,
            source: Route::file(&log.path, line.number),
            what: Cell::from("Error line").fine_if(false),
            place: Cell::from(&name),
            count: line.count.to_string().into(),
            message: line.message,
        }));
    }
    found
}
