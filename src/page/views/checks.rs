//! The row of areas that a verdict rests on.

use model::text::route::Route;
use report::{
    Area,
    checks::{Check, CheckState, presentation},
};
use yew::prelude::*;

use super::{
    Shown,
    tabs::{self, offered},
    widgets::Mark,
};

pub(crate) fn checks(shown: &Shown) -> Html {
    let area = |check: &Check| {
        let (label, route) = (presentation(check.area).label, view_of(check.area));
        let (mark, state) = match check.state {
            CheckState::Ok => (Mark::Good, None),
            CheckState::Alarm => (Mark::Bad, None),
            CheckState::NotCollected if check.inconclusive => {
                (Mark::Unknown, Some(html!(<small>{"inconclusive"}</small>)))
            }
            CheckState::NotCollected => {
                (Mark::Unknown, Some(html!(<small>{"not collected"}</small>)))
            }
        };
        let href = offered(shown)
            .any(|tab| tab.view == route.get("view"))
            .then(|| route.href());
        html!(<li class={mark.class()}><a {href} title={check.text.replace('`', "")}>{mark.icon()}{label}{state}</a></li>)
    };
    html! {
        if !shown.report.checks.is_empty() {
            <ul class="areas" aria-label="What the verdict rests on">{for shown.report.checks.iter().map(area)}</ul>
        }
    }
}

fn view_of(area: Area) -> Route {
    let view = tabs::all()
        .find(|tab| tab.area == Some(area))
        .map_or("verdict", |tab| tab.view);
    Route::view(view).with("kind", if area == Area::Pods { "Pod" } else { "" })
}
