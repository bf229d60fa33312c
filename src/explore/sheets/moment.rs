//! "What happened here?": all that a range of time holds, from every source.

use std::collections::BTreeMap;

use crate::{
    archive::lines,
    explore::{
        Explorer, Library,
        rows::cells,
        sheet::{Cell, ControlKind, Sheet},
    },
    import::log::{fold::pattern_key, header::Header},
    model::Level,
    query::Row,
    text::{excerpt::head, route::Route, time::Time},
};

/// A log with more kinds of error than this in one range says nothing new.
const KINDS_A_LOG: usize = 100;
const COLUMNS: [&str; 5] = ["Time (UTC)", "What", "Where", "Times", "Message"];

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = Sheet::new("What happened here?");
    let Some(range) = route.time("from").zip(route.time("to")) else {
        return sheet.note("Select a range in the timeline.");
    };
    let mut known = explorer.moment.borrow_mut();
    if known.as_ref().is_none_or(|(known, _)| *known != range) {
        *known = Some((range, rows(explorer, range)));
    }
    let all = known.iter().flat_map(|(_, rows)| rows);
    let kinds = ControlKind::Choice(["Condition", "Warning event", "Event", "Error line"].map(str::to_owned).into());
    let rows: Vec<&Vec<Cell>> = all.filter(|row| !route.has("what") || row[1].text == route.get("what")).collect();
    sheet.control("text", "Filter", ControlKind::Text).control("what", "Kind", kinds).table(route, &COLUMNS, rows)
}

fn rows(explorer: &Explorer, (from, to): (Time, Time)) -> Vec<Vec<Cell>> {
    let (library, is_within) = (&explorer.library, |time: &Time| (from..=to).contains(time));
    let mut rows: Vec<(Time, Vec<Cell>)> = Vec::new();
    for lane in &explorer.analysis.timeline.lanes {
        let begun =
            lane.spans.iter().filter(|span| is_within(&span.from) && span.state != crate::report::SpanState::Unknown);
        rows.extend(begun.map(|span| {
            let operator = Cell::from(&lane.operator).to(Route::object("ClusterOperator", "", &lane.operator));
            (
                span.from,
                vec![
                    Cell::time(Some(span.from)).to(Route::file(&span.path, span.line)),
                    "Condition".into(),
                    operator,
                    Cell::default(),
                    format!("{:?}: {}", span.state, span.message).into(),
                ],
            )
        }));
    }
    rows.extend(events(explorer, &is_within));
    rows.extend(error_lines(library, &is_within));
    rows.sort_by_key(|(time, _)| *time);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn events(explorer: &Explorer, is_within: &dyn Fn(&Time) -> bool) -> Vec<(Time, Vec<Cell>)> {
    let Some(listing) = explorer.objects().kind("Event").map(|kind| explorer.objects().get(kind)) else {
        return Vec::new();
    };
    let row = |event: &Row| {
        let (first, last) = event.event.as_ref()?.first_and_last?;
        let time = [first, last].into_iter().find(is_within)?;
        let [when, _, _, object, reason, count, message] = cells(&listing, event).try_into().ok()?;
        let what = if event.is_unhealthy { Cell::from("Warning event").fine_if(false) } else { "Event".into() };
        let text = format!("{}: {}", reason.text, message.text);
        Some((time, vec![Cell::time(Some(time)).to(when.link?), what, object, count, text.into()]))
    };
    listing.rows.iter().filter_map(row).collect()
}

/// Like lines of one log are one row, at the first.
fn error_lines(library: &Library, is_within: &dyn Fn(&Time) -> bool) -> Vec<(Time, Vec<Cell>)> {
    let sources: BTreeMap<usize, _> = library.logs("").collect();
    let mut rows = Vec::new();
    library.read(&sources.keys().copied().collect::<Vec<_>>(), &mut |file, content| {
        let (mut number, mut kinds) = (0_u32, BTreeMap::new());
        let _ = lines::blocks(content, |block| {
            for header in lines::of(block).map(Header::parse) {
                number = number.saturating_add(1);
                let Some(time) = (header.level >= Level::Error)
                    .then(|| header.time()?.resolve(library.now))
                    .flatten()
                    .filter(is_within)
                else {
                    continue;
                };
                let key = pattern_key(header.body);
                if kinds.len() < KINDS_A_LOG || kinds.contains_key(&key) {
                    kinds
                        .entry(key)
                        .or_insert_with(|| (time, number, head(&header.message(), 2000).to_owned(), 0_u32))
                        .3 += 1;
                }
            }
        });
        let source = &sources[&file];
        let name = [source.pod.as_deref().or(source.node.as_deref()), source.container.as_deref()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ");
        rows.extend(kinds.into_values().map(|(time, number, message, count)| {
            (
                time,
                vec![
                    Cell::time(Some(time)).to(Route::file(library.path(file), number)),
                    Cell::from("Error line").fine_if(false),
                    (&name).into(),
                    count.to_string().into(),
                    message.into(),
                ],
            )
        }));
    });
    rows
}
