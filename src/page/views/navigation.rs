//! The navigation, and the cluster that is open.

use model::text::{route::Route, words::count};
use report::{Finding, Severity, State};
use yew::prelude::*;

use super::Shown;
use super::{
    NotesContext, ViewProps,
    tabs::{self, Tab},
    widgets::Mark,
};

const CURRENT: &str = "current-view";

#[component]
pub(crate) fn Navigation(ViewProps { shown, route }: &ViewProps) -> Html {
    let pins = use_context::<NotesContext>().map_or(0, |case| case.notes.pins.len());
    let current = tabs::of_route(route);
    // On a phone the entries are one row, which scrolls.
    use_effect_with(current.to_owned(), |_| centre_current());
    let entry = |(label, tabs): (&str, Vec<&Tab>)| {
        let is_current = tabs.iter().any(|tab| tab.view == current);
        // It opens where the trouble is, or else where there is anything.
        let first = tabs
            .iter()
            .min_by_key(|tab| (troubles(shown, &[tab]) == 0, is_empty(shown, tab)))
            .unwrap_or(&tabs[0]);
        let target = if label == "Health" { first } else { &tabs[0] };
        let pins = if label == "Notes" { pins } else { 0 };
        link(
            shown,
            label,
            target,
            &tabs,
            is_current.then_some("page"),
            pins,
        )
    };
    html!(<nav aria-label="Views">{for tabs::entries(shown).map(entry)}</nav>)
}

/// The views of the open entry, if it has several.
pub(crate) fn sibling_views(shown: &Shown, route: &Route) -> Option<Html> {
    let current = tabs::of_route(route);
    let (label, tabs) = tabs::entries(shown)
        .find(|(_, tabs)| tabs.len() > 1 && tabs.iter().any(|tab| tab.view == current))?;
    let links = tabs.iter().map(|tab| {
        link(
            shown,
            tab.label,
            tab,
            &[tab],
            (tab.view == current).then_some("true"),
            0,
        )
    });
    Some(html!(<nav class="siblings" aria-label={label}>{for links}</nav>))
}

/// A link to `target`, which shows how the views `covered` stand.
fn link(
    shown: &Shown,
    label: &str,
    target: &Tab,
    covered: &[&Tab],
    current: Option<&'static str>,
    pins: usize,
) -> Html {
    let (troubles, is_empty) = (
        troubles(shown, covered),
        covered.iter().all(|tab| is_empty(shown, tab)),
    );
    let remark = if troubles > 0 {
        Some(count(troubles, "finding"))
    } else {
        is_empty.then(|| "The input has nothing for it".to_owned())
    };
    html! {
        <a href={Route::view(target.view).href()} id={(current == Some("page")).then_some(CURRENT)} title={remark}
            class={is_empty.then_some("dimmed")} aria-current={current}>
            {label}
            if troubles > 0 { <span class="badge" aria-hidden="true">{troubles}</span> }
            if pins > 0 { <span class="badge calm" aria-hidden="true">{pins}</span> }
        </a>
    }
}

/// How many alarms these views show.
fn troubles(shown: &Shown, tabs: &[&Tab]) -> usize {
    let shows = |tab: &Tab, finding: &Finding| match tab.view {
        "verdict" => finding.is_root_cause(),
        "nodes" => finding.concerns_nodes(),
        _ => tab.area.is_some_and(|area| finding.areas.contains(&area)),
    };
    let alarms = shown
        .report
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Info);
    alarms
        .filter(|finding| tabs.iter().any(|tab| shows(tab, finding)))
        .count()
}

fn is_empty(shown: &Shown, tab: &Tab) -> bool {
    let report = &shown.report;
    let lacks_its_area = match tab.view {
        "timeline" => {
            report.timeline.lanes.is_empty()
                && report
                    .findings
                    .iter()
                    .all(|finding| finding.since.is_none())
        }
        // These show more than their check is about.
        "resources" | "nodes" | "certificates" | "api" => false,
        _ => report
            .checks
            .iter()
            .any(|check| Some(check.area) == tab.area && check.is_absent()),
    };
    lacks_its_area
        || shown
            .sources
            .empty_views
            .iter()
            .any(|view| view == tab.view)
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

pub(crate) fn open_cluster(shown: &Shown) -> Html {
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
