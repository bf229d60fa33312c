//! Yew components. They draw a report, and never parse or diagnose.
//!
//! Text from the input is only ever a text node or an attribute's value, so it cannot become markup.

mod answer;
mod axis;
mod case;
mod checks;
mod compare;
mod configuration;
mod controls;
mod dialogs;
mod figure;
mod file;
mod finding;
mod follow;
mod histogram;
mod host_detail;
mod hosts;
mod input;
mod lanes;
mod line;
mod log_filters;
mod manual;
mod navigation;
mod notebook;
mod overview;
mod packs;
mod panel;
mod range;
mod reply;
mod runs;
mod search;
mod share;
mod sheet;
mod shell;
mod signature_draft;
mod status;
mod table_tools;
mod tabs;
mod timeline;
mod verdict;
mod welcome;
mod widgets;
mod zoom;

use std::rc::Rc;

use model::text::route::Route;
use report::{
    Facts, Report,
    messages::{Given, Origin, Pack, Provisional, Sources},
    notes::Notes,
};

use super::browser::{client::Client, files::Batch};

pub(crate) use case::NotesContext;
pub(crate) use runs::Runs;
pub(crate) use shell::Shell;

pub(crate) use controls::takes_text;

/// What the user can ask for.
#[derive(Clone)]
pub(crate) enum Action {
    Read(Batch),
    ReadExample,
    PickFolder,
    /// One of several clusters.
    Select(usize),
    Remove(Given),
    /// Has the input of this name join the gather that it was kept apart from.
    Join(String),
    /// Takes back what the notice tells of.
    Undo,
    DismissNotice,
    /// Reads the open files again, each as a run.
    GroupAsRuns,
    OpenRun(String),
    /// Downloads the grouped runs as a file with this ending.
    SaveRuns(&'static str),
    /// Downloads the main table of this view.
    SaveCsv(Route),
    SetPacks(Vec<Pack>),
    ToggleStandIns,
    SetOwnWords(String),
    EditNotes(Notes),
    /// The report was downloaded with them.
    NotesSaved(Rc<Notes>),
    Cancel,
    Dismiss,
    Close,
}

/// A side effect of the user's last action.
#[derive(Clone, PartialEq)]
pub(crate) struct Notice {
    pub text: String,
    /// The label of the button that takes it back, if that can be done.
    pub undo: Option<&'static str>,
}

#[derive(Clone)]
pub(crate) struct Shown {
    pub report: Rc<Report>,
    pub origin: Origin,
    pub sources: Rc<Sources>,
    /// The cluster of the link or saved report on which these files were dropped.
    pub expected: Option<Facts>,
    pub client: Client,
}

impl Shown {
    /// The cluster that the next files are expected to be of, so that a mismatch can be warned of.
    pub(crate) fn into_expected(self) -> Option<Facts> {
        if self.origin.has_files() {
            self.expected
        } else {
            Some(self.report.cluster.clone())
        }
    }
}

/// Compares by identity: a report never changes, and comparing one in full is slow.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.report, &other.report)
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Progress {
    pub done: u64,
    pub total: u64,
    /// What is being read, in words.
    pub names: String,
    /// When the first bytes were done, in milliseconds since the epoch, and how many they were.
    pub first: Option<(f64, u64)>,
    /// With the bytes that were done by then.
    pub provisional: Option<(Rc<Provisional>, u64)>,
}

/// What every view of a report is given.
#[derive(Clone, PartialEq, yew::Properties)]
pub(crate) struct ViewProps {
    pub shown: Shown,
    pub route: Route,
}
