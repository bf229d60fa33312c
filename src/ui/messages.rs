//! What the page and its worker say to each other. A request travels as `[JSON, files]`, a response as JSON.

use serde::{Deserialize, Serialize};

use crate::{
    Analysis, Failure, Selection,
    explore::{Answer, Query},
    report::export::Options,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    /// Comes before any read, since signatures decide which lines are kept.
    UsePacks(Vec<Pack>),
    /// Reads the attached files, which have these names.
    Read {
        names: Vec<String>,
    },
    ReadExample,
    ReadLink(String),
    /// Ends a round of reads.
    Report(Selection),
    Ask(Question),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Question {
    Explore(Query),
    Export(Options, StandIns),
}

/// What the user wants replaced in all that is shared. The words are private, so they are never part of the route.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StandIns {
    pub is_on: bool,
    /// As typed, with commas between them.
    pub words: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Response {
    /// Packed bytes that the current request has read.
    Progress(u64),
    Report(Box<Analysis>, Origin),

    /// These of the last files are signature packs. Nothing was read.
    Packs(Vec<(String, Pack)>),
    Failure(Failure),
    Reply(Reply),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Explored(Answer),
    /// For a link, with the report that it opens as.
    Exported(String, Option<Box<Analysis>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    Files,
    Example,
    Link,
    SavedReport,
}

impl Origin {
    pub(crate) fn has_files(self) -> bool {
        matches!(self, Self::Files | Self::Example)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pack {
    pub name: String,
    pub text: String,
    /// Whether the browser keeps it for the next visit.
    pub is_remembered: bool,
}
