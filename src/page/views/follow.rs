//! What a link within the page does: an object or a line opens beside the view, and the range of time goes along.

use crate::browser::location;
use model::text::route::Route;
use web_sys::Element;
use yew::prelude::*;

/// The key under which the address holds that of the side panel.
pub(crate) const PANEL: &str = "panel";

pub(crate) fn clicked(event: MouseEvent) {
    let wants_a_tab = event.ctrl_key() || event.meta_key() || event.shift_key();
    if wants_a_tab || event.default_prevented() {
        return;
    }
    let link = event
        .target_dyn_into::<Element>()
        .and_then(|target| target.closest("a[href^='#'], [data-href]").ok()?);
    let Some(link) = link else {
        return;
    };
    let target = Route::from(
        link.get_attribute("href")
            .or(link.get_attribute("data-href"))
            .unwrap_or_default(),
    );
    let is_detail =
        target.get("view") == "object" || (target.get("view") == "file" && target.has("line"));
    event.prevent_default();
    // The next page of a table is read from its top.
    if let Ok(Some(pager)) = link.closest(".pager")
        && let Ok(Some(section)) = pager.closest("section")
    {
        section.scroll_into_view();
    }
    if is_detail && !link.has_attribute("data-in-full") {
        location::go(&location::current().with(PANEL, target.href()));
    } else {
        go(&target);
    }
}

pub(crate) fn go(target: &Route) {
    location::go(&location::current().following(target));
}
