//! The report's timeline as one table.

use model::{
    Order,
    text::{
        route::Route,
        time::{Time, duration},
        words::{capitalised, prose},
    },
};
use report::{
    Moment, Timeline,
    sheet::{Cell, Sheet},
};
use serde::Serialize;

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (Timeline { lanes, tracks, .. }, operator) =
        (&explorer.report.timeline, route.get("operator"));
    let sheet = Sheet::new("Timeline");
    if !operator.is_empty() && lanes.iter().all(|lane| lane.operator != operator) {
        return sheet.note(format!("The input has no operator {}.", prose(operator)));
    }
    let mut rows: Vec<(Time, Vec<Cell>)> = Vec::new();
    for lane in lanes
        .iter()
        .filter(|lane| operator.is_empty() || lane.operator == operator)
    {
        rows.extend(lane.spans.iter().map(|span| {
            let state = format!(
                "{}: {}",
                capitalised(&state_name(&span.state)),
                span.message
            );
            let time = Cell::time(Some(span.from)).to(Route::file(&span.path, span.line));
            let what =
                Cell::from(state.trim_end_matches([':', ' '])).fine_if(!span.state.is_failure());
            (
                span.from,
                vec![
                    time,
                    duration(span.to.since(span.from)).into(),
                    (&lane.operator).into(),
                    what,
                ],
            )
        }));
    }
    // The tracks are about the whole cluster, so one operator's timeline has none.
    let tracks = if operator.is_empty() {
        &tracks[..]
    } else {
        &[]
    };
    for track in tracks {
        rows.extend(track.moments.iter().map(|moment| {
            let ([time, what], length) = (
                cells(moment),
                moment.until.map(|until| duration(until.since(moment.time))),
            );
            (
                moment.time,
                vec![
                    time,
                    length.unwrap_or_default().into(),
                    (&track.name).into(),
                    what,
                ],
            )
        }));
    }
    if rows.is_empty() {
        return sheet
            .note("The input shows no time at which an operator was failing or progressing.");
    }
    rows.order_by_key(|(time, _)| *time);
    sheet.table(
        route,
        &["From (UTC)", "For", "Where", "What"],
        rows.into_iter().map(|(_, row)| row).collect(),
    )
}

/// The cells for a moment's time and text.
pub(super) fn cells(moment: &Moment) -> [Cell; 2] {
    [
        Cell::time(Some(moment.time)).to(Route::file(&moment.path, moment.line)),
        Cell::from(&moment.text).fine_if(!moment.is_bad),
    ]
}

/// A state as the report's JSON names it.
pub(super) fn state_name(state: &impl Serialize) -> String {
    serde_json::to_value(state)
        .ok()
        .and_then(|value| Some(value.as_str()?.replace('-', " ")))
        .unwrap_or_default()
}
