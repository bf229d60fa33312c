//! The views in their groups, and the cluster that is open.

use model::text::{route::Route, words::count};
use report::{Finding, Severity, State, checks::CheckState};
use yew::prelude::*;

use super::{
    NotesContext, ViewProps,
    tabs::{self, GROUPS, Tab},
    widgets::Mark,
};

const CURRENT: &str = "current-view";

#[component]
pub(crate) fn Navigation(ViewProps { shown, route }: &ViewProps) -> Html {
    let pins = use_context::<NotesContext>().map_or(0, |case| case.notes.pins.len());
    let (report, current) = (&shown.report, tabs::of_route(route));
    // On a phone the views are one row, which scrolls.
    use_effect_with(current.to_owned(), |_| centre_current());
    let link = |tab: &Tab| {
        let check = report
            .checks
            .iter()
            .find(|check| Some(check.area) == tab.area);
        let alarms = || {
            report
                .findings
                .iter()
                .filter(|finding| finding.severity != Severity::Info)
        };
        let is_in_area =
            |finding: &&Finding| tab.area.is_some_and(|area| finding.areas.contains(&area));
        let troubles = match tab.view {
            "verdict" => report
                .findings
                .iter()
                .filter(|finding| finding.is_root_cause())
                .count(),
            "nodes" => alarms().filter(|finding| finding.concerns_nodes()).count(),
            _ if check.is_some_and(|check| check.state == CheckState::Alarm) => {
                alarms().filter(is_in_area).count().max(1)
            }
            _ => 0,
        };
        let is_empty = match tab.view {
            "timeline" => {
                report.timeline.lanes.is_empty() && alarms().all(|finding| finding.since.is_none())
            }
            // These show more than their check is about.
            "resources" | "nodes" | "certificates" | "api" => false,
            _ => check.is_some_and(|check| check.is_absent()),
        };
        let is_empty = is_empty
            || shown
                .sources
                .empty_views
                .iter()
                .any(|view| view == tab.view);
        let remark = if troubles > 0 {
            Some(count(troubles, "finding"))
        } else {
            is_empty.then(|| "The input has nothing for it".to_owned())
        };
        html! {
            <a href={Route::view(tab.view).href()} id={(tab.view == current).then_some(CURRENT)} title={remark}
                class={is_empty.then_some("dimmed")} aria-current={(tab.view == current).then_some("page")}>
                {tab.label}
                if troubles > 0 { <span class="badge" aria-hidden="true">{troubles}</span> }
                if tab.view == "notes" && pins > 0 { <span class="badge calm" aria-hidden="true">{pins}</span> }
            </a>
        }
    };
    let group = |(name, all): &(&'static str, &[Tab])| {
        let links: Vec<Html> = all
            .iter()
            .filter(|tab| tab.is_offered(shown))
            .map(link)
            .collect();
        (!links.is_empty())
            .then(|| html!(<div role="group" aria-label={*name}><small aria-hidden="true">{*name}</small>{links}</div>))
    };
    html!(<nav aria-label="Views">{for GROUPS.iter().filter_map(group)}</nav>)
}

/// Without moving the page, whose place Back restores.
fn centre_current() {
    let link = gloo::utils::document().get_element_by_id(CURRENT);
    if let Some((link, row)) =
        link.and_then(|link| Some((link.get_bounding_client_rect(), link.closest("nav").ok()??)))
    {
        row.set_scroll_left(
            row.scroll_left() + (link.left() + link.width() / 2.0) as i32 - row.client_width() / 2,
        );
    }
}

pub(crate) fn state_mark(state: State) -> Mark {
    match state {
        State::Healthy => Mark::Good,
        State::Partial => Mark::Unknown,
        State::Faulty => Mark::Bad,
    }
}

pub(crate) fn open_cluster(shown: &super::Shown) -> Html {
    let (cluster, verdict) = (&shown.report.cluster, &shown.report.verdict);
    let name: Vec<&str> = [&cluster.name, &cluster.version]
        .into_iter()
        .filter_map(Option::as_deref)
        .collect();
    html! {
        <p class="open-cluster" title={cluster.phrases().join(" · ")}>
            if shown.report.comparison.is_none() { {state_mark(verdict.state).icon()} }
            <b>{&verdict.headline}</b>
            <span>{name.join(" · ")}</span>
        </p>
    }
}
