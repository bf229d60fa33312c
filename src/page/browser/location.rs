//! The route in the address bar. Setting a fragment cannot fail.

use gloo::utils::window;
use model::text::route::Route;
use report::export::SITE;

pub(crate) fn current() -> Route {
    let fragment = window().location().hash().unwrap_or_default();
    Route::of_link(&fragment).unwrap_or_else(|| fragment.into())
}

pub(crate) fn go(route: &Route) {
    let _ = window().location().set_hash(&route.href());
}

/// Goes there without a step in the history, as for each letter of a filter.
pub(crate) fn replace(route: &Route) {
    let _ = window().location().replace(&route.href());
}

/// Where links open. The path of a local copy is of no use to anyone else, and a query may be private.
pub(crate) fn site() -> String {
    let here = window().location().href().unwrap_or_default();
    if here.starts_with("http") {
        here.split(['#', '?']).next().unwrap_or_default().to_owned()
    } else {
        SITE.to_owned()
    }
}

/// Whether the address is a link that has lost all of its summary.
pub(crate) fn is_cut_link() -> bool {
    let fragment = window().location().hash().unwrap_or_default();
    fragment.starts_with("#share") && !current().has(Route::SHARE)
}
