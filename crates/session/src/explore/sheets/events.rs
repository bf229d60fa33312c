//! Events grouped by reason and object, the warnings first.

use std::{cmp::Reverse, collections::BTreeMap};

use model::{
    ObjectRef, Order,
    text::{
        route::Route,
        time::Time,
        words::{self, count},
    },
};
use report::{
    figure::Figure,
    sheet::{Cell, Sheet, passes_filter},
};

use crate::query::{columns::Datum, listing::Row};

const COLUMNS: [&str; 8] = [
    "Type",
    "Reason",
    "Object",
    "Namespace",
    "Times",
    "Over time",
    "Last seen (UTC)",
    "Message",
];
/// An event tells only its first time, its last and its count, so the rest are spread between them.
const MOST_POINTS: u32 = 30;

struct Group<'r> {
    /// The newest first.
    rows: Vec<&'r Row>,
    values: Vec<Datum>,
}

/// `rows` have the newest first.
pub(super) fn grouped(
    sheet: Sheet,
    route: &Route,
    mut rows: Vec<&Row>,
    now: Option<Time>,
) -> Sheet {
    // A group shows only its newest message, so the events are filtered and not the groups.
    rows.retain(|row| passes_filter(route, &row.values));
    let spans = || rows.iter().filter_map(|row| span(row));
    let whole = spans()
        .map(|(first, _)| first)
        .min()
        .zip(spans().map(|(_, last)| last).max())
        .map(|whole| route.narrowed(whole, now));
    let mut by_key: BTreeMap<[&str; 4], Vec<&Row>> = BTreeMap::new();
    for row in &rows {
        let [_, kind, namespace, object, reason, ..] = &row.values[..] else {
            continue;
        };
        by_key
            .entry([kind, reason, object, namespace].map(|value| &*value.text))
            .or_default()
            .push(row);
    }
    let mut groups: Vec<Group> = by_key.into_values().map(group).collect();
    groups.order_by_key(|group| {
        (
            !group.rows[0].is_unhealthy,
            Reverse(group.rows[0].values[0].order),
        )
    });
    let cells = |group: &Group| {
        let (mut cells, newest): (Vec<Cell>, _) = (
            group.values.iter().map(Datum::cell).collect(),
            group.rows[0],
        );
        cells[0].is_fine = newest.is_unhealthy.then_some(false);
        cells[2].link = newest.about.as_ref().map(ObjectRef::route);
        cells[5].figure = whole.map(|whole| {
            Figure::bars(whole, 1, group.rows.iter().flat_map(|row| points(row))).small()
        });
        cells[6].link = newest
            .event
            .as_ref()
            .map(|seen| Route::file(&seen.path, seen.line));
        cells
    };
    let charts = whole
        .map(|(from, to)| {
            format!(
                " Each chart runs from {} to {} UTC.",
                from.tabular(),
                to.tabular()
            )
        })
        .unwrap_or_default();
    let tally = format!(
        "{} in {}.{charts}",
        count(rows.len(), "event"),
        count(groups.len(), "group")
    );
    sheet.note(tally).table_of(
        &route.with("text", ""),
        &COLUMNS,
        groups,
        |group| &group.values,
        cells,
    )
}

fn group(rows: Vec<&Row>) -> Group<'_> {
    let times: u64 = rows.iter().map(|row| u64::from(repeats(row))).sum();
    let (own, times) = (
        |at: usize| rows[0].values[at].clone(),
        Datum {
            text: words::grouped(times),
            order: Some(times as i64),
        },
    );
    Group {
        values: vec![
            own(1),
            own(4),
            own(3),
            own(2),
            times,
            Datum::default(),
            own(0),
            own(6),
        ],
        rows,
    }
}

fn span(row: &Row) -> Option<(Time, Time)> {
    row.event.as_ref()?.first_and_last
}

fn repeats(row: &Row) -> u32 {
    row.values[5].text.parse().unwrap_or(1).max(1)
}

fn points(row: &Row) -> impl Iterator<Item = (Time, u32)> {
    let (count, points) = (repeats(row), repeats(row).min(MOST_POINTS));
    span(row).into_iter().flat_map(move |(first, last)| {
        (0..points).map(move |point| {
            (
                last.plus(-last.since(first) * i64::from(point) / i64::from(points - 1).max(1)),
                count / points,
            )
        })
    })
}
