//! The user's notes, and the guard against losing them. They live only in this page's memory.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use report::notes::{Notes, book::Notebook};

use super::reads::{Read, Reads};
use crate::views::Shown;

#[derive(Default)]
pub(super) struct Cases {
    pub book: Notebook,
    /// The first read of each list of inputs that was shown. Its place here is that case's number.
    firsts: Vec<Option<Read>>,
    /// Makes the browser ask before the page is left.
    guard: Option<EventListener>,
}

impl Cases {
    /// Turns to the notes on `shown`, which came from `reads`.
    pub(super) fn show(&mut self, shown: &Shown, reads: &Reads) {
        let first = reads.all.first();
        let known = self.firsts.iter().position(|known| known.as_ref() == first);
        let case = known.unwrap_or_else(|| {
            self.firsts.push(first.cloned());
            self.firsts.len() - 1
        });
        self.book.show(case, &shown.report, shown.origin);
    }

    pub(super) fn edit(&mut self, notes: Notes) {
        self.book.edit(notes);
        self.keep_guard();
    }

    pub(super) fn mark_saved(&mut self, saved: &Notes) {
        self.book.mark_saved(saved);
        self.keep_guard();
    }

    fn keep_guard(&mut self) {
        let options = EventListenerOptions::enable_prevent_default();
        let guard = || {
            EventListener::new_with_options(&window(), "beforeunload", options, |event| {
                event.prevent_default()
            })
        };
        self.guard = self.book.has_unsaved().then(guard);
    }

    /// Whether all notes may be dropped. Asks the user if some are unsaved.
    pub(super) fn may_be_dropped(&self) -> bool {
        !self.book.has_unsaved()
            || window()
                .confirm_with_message("Your notes are not saved. Close and lose them?")
                .unwrap_or(false)
    }
}
