//! The fields and switches above a file.

use model::text::route::Route;
use report::answer::Lines;
use yew::prelude::*;

use super::controls::{Field, choice, switch};

/// Up to this width, lines wrap unless the user says otherwise.
const NARROW_PX: f64 = 700.0;

fn is_narrow() -> bool {
    gloo::utils::window()
        .inner_width()
        .ok()
        .and_then(|width| width.as_f64())
        .is_some_and(|width| width <= NARROW_PX)
}

pub(crate) fn wraps(route: &Route) -> bool {
    route.has("wrap") != is_narrow()
}

pub(crate) fn filters(route: &Route, lines: Option<&Lines>) -> Html {
    let field = |name: &'static str, label: &'static str| {
        let error = lines
            .and_then(|lines| lines.error.clone())
            .filter(|(field, _)| field == name)
            .map(|(_, error)| error);
        html!(<Field route={route.clone()} {name} {label} {error} waits_for_enter={name == "at"} />)
    };
    let rest = html! {
        <>
            {field("also", "And: word -not \"two words\"")}
            {switch(route, "regex", "Regex")}
            {choice(route, "level", ["Level", "any"], ["warning", "error"])}
            {choice(route, "context", ["Context", "0"], ["1", "3", "10"])}
            {field("at", "Jump to time (UTC)")}
            {switch(route, "fold", "Fold repeats")}
            {switch(route, "wrap", if is_narrow() { "Do not wrap" } else { "Wrap" })}
            {switch(route, "raw", "Raw lines")}
            if lines.is_some_and(|lines| lines.has_other_runs) { {switch(route, "runs", "Previous and rotated too")} }
        </>
    };
    html! {
        <div class="filters">
            {field("text", "Filter lines")}
            if is_narrow() { <details class="more"><summary>{"More filters"}</summary><div class="filters">{rest}</div></details> } else { {rest} }
        </div>
    }
}
