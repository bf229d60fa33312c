//! The user's notes on each cluster. They live only in this page's memory.

use std::{collections::BTreeMap, rc::Rc};

use crate::views::Shown;
use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use report::notes::Notes;

#[derive(Default)]
pub(super) struct Cases {
    by_name: BTreeMap<String, Case>,
    /// Makes the browser ask before the page is left.
    guard: Option<EventListener>,
}

#[derive(Default)]
struct Case {
    notes: Rc<Notes>,
    /// Whether they were changed since they were last saved.
    is_unsaved: bool,
    /// The notes that came with the last report. Each later report brings them again, and must not
    /// undo an edit.
    brought: Notes,
}

/// The key of the notes on what is shown. An input that names no cluster is a case of its own.
fn name(shown: &Shown) -> String {
    Some(shown.report.cluster.case_name())
        .filter(|name| !name.is_empty())
        .unwrap_or(&shown.sources.gather)
        .to_owned()
}

impl Cases {
    pub(super) fn of(&self, shown: &Shown) -> Rc<Notes> {
        self.by_name
            .get(&name(shown))
            .map(|case| case.notes.clone())
            .unwrap_or_default()
    }

    pub(super) fn is_saved(&self, shown: &Shown) -> bool {
        self.by_name
            .get(&name(shown))
            .is_none_or(|case| !case.is_unsaved)
    }

    /// Takes the notes that a report has come with, unless it has come with them before.
    pub(super) fn take_those_of(&mut self, shown: &Shown) {
        let case = self.by_name.entry(name(shown)).or_default();
        if std::mem::replace(&mut case.brought, shown.report.notes.clone()) != shown.report.notes {
            self.add(shown, &shown.report.notes);
        }
    }

    pub(super) fn add(&mut self, shown: &Shown, notes: &Notes) {
        Rc::make_mut(&mut self.by_name.entry(name(shown)).or_default().notes).merge(notes);
    }

    /// Moves the notes to a new key, since more input can give the same cluster another name.
    pub(super) fn rename(&mut self, before: &Shown, after: &Shown) {
        if let Some(case) = self.by_name.remove(&name(before)) {
            let renamed = self.by_name.entry(name(after)).or_default();
            Rc::make_mut(&mut renamed.notes).merge(&case.notes);
            (renamed.is_unsaved, renamed.brought) =
                (renamed.is_unsaved || case.is_unsaved, case.brought);
        }
    }

    pub(super) fn edit(&mut self, shown: &Shown, notes: Notes) {
        let case = self.by_name.entry(name(shown)).or_default();
        (case.is_unsaved, case.notes) = (!notes.is_empty(), notes.into());
        self.keep_guard();
    }

    /// A case that was edited while it was being saved stays unsaved.
    pub(super) fn mark_saved(&mut self, saved: &Notes) {
        self.by_name
            .values_mut()
            .filter(|case| *case.notes == *saved)
            .for_each(|case| case.is_unsaved = false);
        self.keep_guard();
    }

    fn has_unsaved(&self) -> bool {
        self.by_name.values().any(|case| case.is_unsaved)
    }

    fn keep_guard(&mut self) {
        let options = EventListenerOptions::enable_prevent_default();
        let guard = || {
            EventListener::new_with_options(&window(), "beforeunload", options, |event| {
                event.prevent_default()
            })
        };
        self.guard = self.has_unsaved().then(guard);
    }

    /// Whether all notes may be dropped. Asks the user if some are unsaved.
    pub(super) fn may_be_dropped(&self) -> bool {
        !self.has_unsaved()
            || window()
                .confirm_with_message("Your notes are not saved. Close and lose them?")
                .unwrap_or(false)
    }
}
