//! The notes on every gather that was shown in one tab.

use std::rc::Rc;

use super::{Notes, Pin};
use crate::{Report, messages::Origin};

#[derive(Default)]
pub struct Notebook {
    /// Those of what is shown.
    open: Entry,
    others: Vec<Entry>,
}

#[derive(Default)]
struct Entry {
    /// The number of the list of inputs that `report` came from. A gather's name is unique only within one.
    case: usize,
    report: Rc<Report>,
    notes: Rc<Notes>,
    is_unsaved: bool,
    /// The notes that came with the last report. Each later report brings them again, and must not undo an edit.
    brought: Notes,
    /// Pins that had a note when they were taken off. Pinning the place again brings the note back.
    unpinned: Vec<Pin>,
}

fn gather_of(report: &Report) -> Option<&String> {
    report.input.opened.first().map(|first| &first.name)
}

impl Entry {
    /// Whether its notes go to `report`, which shows a gather of another name or case.
    fn passes_to(&self, case: usize, report: &Report) -> bool {
        if self.case == case {
            let own = &self.report;
            if report
                .input
                .clusters
                .iter()
                .any(|choice| Some(&choice.source) == gather_of(own))
            {
                return false;
            }
            // Adding or removing a file can rename a gather. But a paste does not inherit from a removed cluster.
            let shares_a_file = own
                .input
                .opened
                .iter()
                .any(|one| report.input.opened.contains(one));
            if shares_a_file {
                return own.cluster.id.is_none() || own.cluster.id == report.cluster.id;
            }
        }
        self.report.is_on_gather_of(report)
    }
}

impl Notebook {
    /// Turns to the notes on `report`, and takes those that it has come with. A link shows only its own.
    pub fn show(&mut self, case: usize, report: &Rc<Report>, origin: Origin) {
        self.others.push(std::mem::take(&mut self.open));
        self.others.retain(|entry| {
            !(entry.notes.is_empty() && entry.brought.is_empty() && entry.unpinned.is_empty())
        });
        let is_own =
            |entry: &Entry| entry.case == case && gather_of(&entry.report) == gather_of(report);
        let belongs = |entry: &mut Entry| {
            is_own(entry) || (origin != Origin::Link && entry.passes_to(case, report))
        };
        let mut open = Entry {
            case,
            report: report.clone(),
            ..Entry::default()
        };
        for entry in self.others.extract_if(.., belongs) {
            Rc::make_mut(&mut open.notes).merge(&entry.notes);
            open.brought.merge(&entry.brought);
            open.is_unsaved |= entry.is_unsaved;
            open.unpinned.extend(entry.unpinned);
        }
        self.open = open;
        if self.open.brought != report.notes {
            self.open.brought = report.notes.clone();
            self.add(&report.notes);
        }
    }

    pub fn notes(&self) -> &Rc<Notes> {
        &self.open.notes
    }

    pub fn is_saved(&self) -> bool {
        !self.open.is_unsaved
    }

    pub fn has_unsaved(&self) -> bool {
        self.open.is_unsaved || self.others.iter().any(|entry| entry.is_unsaved)
    }

    pub fn add(&mut self, notes: &Notes) {
        Rc::make_mut(&mut self.open.notes).merge(notes);
    }

    pub fn edit(&mut self, mut notes: Notes) {
        let open = &mut self.open;
        for pin in notes.pins.iter_mut().filter(|pin| pin.note.is_empty()) {
            if let Some(at) = open.unpinned.iter().position(|old| old.place == pin.place) {
                pin.note = open.unpinned.remove(at).note;
            }
        }
        let is_gone = |old: &&Pin| {
            !old.note.is_empty() && notes.pins.iter().all(|pin| pin.place != old.place)
        };
        open.unpinned
            .extend(open.notes.pins.iter().filter(is_gone).cloned());
        (open.is_unsaved, open.notes) = (!notes.is_empty(), notes.into());
    }

    /// Notes that were edited while they were being saved stay unsaved.
    pub fn mark_saved(&mut self, saved: &Notes) {
        for entry in self.others.iter_mut().chain([&mut self.open]) {
            if *entry.notes == *saved {
                entry.is_unsaved = false;
            }
        }
    }
}
