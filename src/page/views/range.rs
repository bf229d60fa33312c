//! The one range of time that the timeline, events, logs, changes and charts keep to.

use model::text::{
    route::Route,
    time::{DAY, HOUR, MINUTE},
};
use report::notes::{Pin, PinKind};
use yew::prelude::*;

use super::{
    ViewProps,
    axis::{Axis, selecting},
    case::PinButton,
    controls::{Field, segments},
};

pub(crate) fn range_bar(ViewProps { shown, route }: &ViewProps) -> Option<Html> {
    let now = shown.report.cluster.gathered;
    let (from, to) = route.range_near(now);
    let field = |name: &'static str, label: &'static str, is_read: bool| {
        let error = if route.has(name) && !is_read {
            Some("Write a time in UTC, such as 09:41 or 2025-03-10 09:41:07")
        } else if name == "to" && to.is_some() && to < from {
            Some("This is before From")
        } else {
            None
        };
        html!(<Field route={route.clone()} {name} {label} error={error.map(str::to_owned)} waits_for_enter=true />)
    };
    let all = ["from", "to", "start", "end", "page", "line"]
        .iter()
        .fold(route.clone(), |route, key| route.with(key, ""));
    let last = [
        ("Last day", DAY),
        ("Last hour", HOUR),
        ("Last 10 min", 10 * MINUTE),
    ]
    .into_iter()
    .filter_map(|(label, length)| {
        let last = Axis {
            from: now?.plus(-length),
            to: now?,
        };
        Some((
            label,
            selecting(route, last),
            (from, to) == (Some(last.from), now),
        ))
    });
    let choices = [("All time", all, !route.has_range())]
        .into_iter()
        .chain(last);
    let pin = from.zip(to).map(|(from, to)| Pin {
        kind: PinKind::Range,
        text: format!("{} to {} UTC", from.tabular(), to.tabular()),
        place: selecting(&Route::view("timeline"), Axis { from, to }),
        time: Some(from),
        until: Some(to),
        ..Pin::default()
    });
    route.keeps_to_range().then(|| {
        html! {
            <div class="filters range" id="range" role="group" aria-label="Range of time">
                {field("from", "From (UTC)", from.is_some())}
                {field("to", "To (UTC)", to.is_some())}
                {segments("Ranges", choices)}
                if from.or(to).is_some() && shown.origin.has_files() && route.get("view") != "why" {
                    <a class="button small" href={Route::view("why").with("from", route.get("from")).with("to", route.get("to")).href()}>{"Why?"}</a>
                }
                if let Some(pin) = pin { <PinButton {pin} label="Pin range" /> }
            </div>
        }
    })
}
