//! Puts the page back where it was left, on Back and Forward.
//!
//! The browser would try at once, while the view still waits for the worker and is too short to scroll.

use std::{cell::RefCell, collections::BTreeMap};

use gloo::{
    timers::callback::Timeout,
    utils::{document, history, window},
};
use web_sys::ScrollRestoration;

const LOOK_EVERY_MS: u32 = 15;

#[derive(Default)]
struct Entries {
    /// The number of the history's current entry. It is that entry's state too.
    current: u64,
    left_at: BTreeMap<u64, f64>,
}

thread_local!(static ENTRIES: RefCell<Entries> = RefCell::default());

/// To be called when the address has changed, before the new view is drawn.
pub(crate) fn arrived(is_another_view: bool) {
    let _ = history().set_scroll_restoration(ScrollRestoration::Manual);
    let visited = history().state().ok().and_then(|state| state.as_f64());
    // The clock keeps it apart from the entries of before a reload.
    let entry = visited.unwrap_or_else(js_sys::Date::now);
    if visited.is_none() {
        let _ = history().replace_state(&entry.into(), "");
    }
    let left_at = ENTRIES.with_borrow_mut(|entries| {
        let before = std::mem::replace(&mut entries.current, entry as u64);
        entries
            .left_at
            .insert(before, window().scroll_y().unwrap_or_default());
        if before == entries.current {
            None
        } else {
            entries.left_at.get(&entries.current).copied()
        }
    });
    if is_another_view {
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
    if let Some(top) = left_at {
        scroll_when_drawn(entry as u64, top);
    }
}

fn scroll_when_drawn(entry: u64, top: f64) {
    let look = move || {
        if ENTRIES.with_borrow(|entries| entries.current != entry) {
            return;
        }
        match document().query_selector("main [aria-busy=true]") {
            Ok(Some(_)) => scroll_when_drawn(entry, top),
            _ => window().scroll_to_with_x_and_y(0.0, top),
        }
    };
    Timeout::new(LOOK_EVERY_MS, look).forget();
}
