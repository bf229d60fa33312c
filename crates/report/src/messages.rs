//! The messages between the page and its worker. A request travels as `[JSON, files]`, and a
//! response as JSON.

use std::{collections::BTreeSet, rc::Rc};

use model::text::{links::Links, route::Route};
use serde::{Deserialize, Serialize};

use crate::{
    Failure, Focus, Report, Selection,
    answer::{Answer, Overview, Query},
    export::Options,
    notes::Notes,
    runs::Grouping,
};

/// The name of each worker that only helps the engine's.
pub const HELPER: &str = "helper";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Always the first request, even without packs, since signatures decide which lines are kept.
    UsePacks(Vec<Pack>),
    /// Looks for packs among the attached files, which are the page's read of this number. Answered only if there are any.
    FindPacks {
        read: usize,
        names: Vec<String>,
    },
    Arrange(Arrangement),
    /// Reads the attached files, which have these names. Those that name no cluster join the gather `joins`.
    Read {
        names: Vec<String>,
        joins: Option<String>,
    },
    /// Groups the attached files, of which each archive or folder is a run.
    ReadRuns(Vec<String>),
    ReadExample,
    ReadLink(String),
    /// Sets the focus of the reports that follow.
    Focus(Focus),
    /// Asks for the report on all that has been read.
    Report(Wanted),
    Ask(Question),
}

/// What the user has done to inputs, by the engine's names for them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrangement {
    pub left_out: BTreeSet<String>,
    /// Those that join their gather though they do not fit it.
    pub forced: BTreeSet<String>,
}

impl Arrangement {
    /// Leaves out an input with all that depends on it.
    pub fn remove(&mut self, input: &Given) {
        let all = [&input.name]
            .into_iter()
            .chain(&input.dependents)
            .chain(&input.copies);
        self.left_out.extend(all.cloned());
    }
}

/// A file, folder or paste that was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Given {
    /// Unique among the inputs, and the same whenever they are read again.
    pub name: String,
    /// The inputs that have joined its gather, and would fall to another without it.
    pub dependents: Vec<String>,
    /// The names under which the same archive was given again.
    pub copies: Vec<String>,
    /// Whether it does not fit the gather that it was added to.
    pub is_kept_apart: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Wanted {
    Selected(Selection),
    /// The gather of this name, or the newest if that is gone.
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    Explore(Query),
    Export(Export),
    /// An export, and for a link also the report that it opens as.
    Preview(Export),

    LogOverview(Route),
    /// The view's main table as CSV.
    Csv(Route, StandIns),
    /// Grouped runs as a file with this ending.
    ExportRuns(Rc<Grouped>, String, StandIns),
    /// A report other than the verdict.
    Report(Subject),
}

/// What a report is about, if it is not the verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The comparison of the open gather with another.
    Comparison(Against),
    Answer(crate::Inquiry),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Against {
    /// Of the other gather.
    pub number: usize,
    /// Whether the one that counts as newer comes first.
    pub is_swapped: bool,
}

/// What to export, and in which format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    pub options: Options,
    pub stand_ins: StandIns,
    pub notes: Rc<Notes>,
    /// If set, this is exported in place of the verdict.
    pub subject: Option<Subject>,
}

/// What the user wants replaced in all that is shared. The words are private, so they are never part of the route.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StandIns {
    pub is_on: bool,
    /// As typed, with commas between them.
    pub words: String,
}

impl StandIns {
    /// The user's own words, if stand-ins are wanted.
    pub fn words(&self) -> Option<Vec<String>> {
        self.is_on
            .then(|| self.words.split(',').map(str::to_owned).collect())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    /// Packed bytes that the current request has read.
    Progress(u64),
    Provisional(Provisional),
    Report(Box<Report>, Origin, Sources),
    /// These files of that read are meant as signature packs.
    Packs {
        read: usize,
        found: Vec<(String, Result<Pack, Failure>)>,
    },
    /// In place of a report, if the files were many runs.
    Grouped(Box<Grouped>),
    Failure(Failure),
    Reply(Reply),
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grouped {
    pub grouping: Grouping,
    pub names: crate::runs::PrivateNames,
}

/// The engine's names for what a report came from.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    pub gather: String,
    /// Every file, folder and paste, of any cluster.
    pub inputs: Vec<Given>,
    /// The namespaces that a verdict can be narrowed to.
    pub namespaces: Vec<String>,
    /// The objects that its findings name.
    pub links: Links,
    pub empty_views: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Explored(Answer),
    LogOverview(Overview),
    Csv(String),
    /// With the objects that its findings name.
    Report(Result<(Rc<Report>, Links), String>),
    /// The text, and for the preview of a link the report that it opens as.
    Exported(String, Option<Box<Report>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Files,
    Example,
    Link,
    SavedReport,
}

impl Origin {
    pub fn has_files(self) -> bool {
        matches!(self, Self::Files | Self::Example)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pack {
    pub name: String,
    pub text: String,
    /// Whether the browser keeps it for the next visit.
    pub is_remembered: bool,
}

/// A first verdict on the part of a cluster that has been read. The rest may overturn it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Provisional {
    pub cluster: Vec<String>,
    /// The titles of the first few root findings.
    pub suspects: Vec<String>,
}
