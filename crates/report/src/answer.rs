//! What the page asks about the input, and the answers that it draws.

use model::text::{
    links::Links,
    route::Route,
    time::{Seconds, Time},
};
use serde::{Deserialize, Serialize};

use crate::sheet::Sheet;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Query {
    /// The view that the route names, with the credentials of one block revealed.
    Sheet {
        route: Route,
        revealed: Option<usize>,
    },
    /// Rows of a file or of merged logs. Without `first`, those around the line or time that the route asks for.
    Lines {
        route: Route,
        first: Option<usize>,
        count: usize,
        revealed: Option<usize>,
    },
    /// One step of a search, from this file on.
    Search { route: Route, from: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// A view, and a link for each object that its texts name.
    Sheet(Sheet, Links),
    Lines(Lines, Links),
    Hits(Hits),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub paths: Vec<String>,
    /// A short name for each path, if there are several.
    pub labels: Vec<String>,
    pub total: usize,
    pub first: usize,
    pub rows: Vec<LineRow>,
    /// The row of the line or time that was asked for.
    pub focus: Option<usize>,
    /// Whether its container has other runs, which `runs=all` would add.
    pub has_other_runs: bool,
    /// The route key of a filter that is not valid, and the error to show beside it.
    pub error: Option<(String, String)>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineRow {
    /// Index into the paths.
    pub source: usize,
    pub number: u32,
    /// The text before the filter's match, the match, and the text after it.
    pub text: [String; 3],
    /// The time in the line's header.
    pub time: Option<Time>,
    /// How many bytes at the line's start hold only its time and level.
    pub header: usize,
    pub is_error: bool,
    pub is_warning: bool,
    pub is_masked: bool,
    /// How many like lines it stands for, if folded.
    pub count: Option<u32>,
    /// Its message and fields, if it is a line of JSON or of `key=value` pairs.
    pub structured: Option<Structured>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Structured {
    pub message: String,
    pub fields: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hits {
    pub files: Vec<FileHits>,
    /// How many files are done, of how many. The next step starts there.
    pub done: usize,
    pub total: usize,
    /// What is wrong with the pattern, or why some files could not be searched.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileHits {
    pub path: String,
    pub count: u64,
    pub source: HitSource,
    /// The first few hits: the line number, and the text before, of and after the match.
    pub lines: Vec<(u32, [String; 3])>,
}

/// Whose log a file with hits is, and when the first and the last of them were written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HitSource {
    pub namespace: Option<String>,
    /// The container's name, or the systemd unit's for the log of a Node.
    pub container: Option<String>,
    pub first_and_last: Option<(Time, Time)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// None if no line has a time.
    pub from: Option<Time>,
    pub step: Seconds,
    /// For each step, the number of ordinary lines, of warnings and of errors.
    pub bars: Vec<[u32; 3]>,
    /// The commonest first.
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Identifies the message in a route's `keep` and `hide`.
    pub key: String,
    pub count: u32,
    pub level: usize,
    /// Its first line, without credentials.
    pub example: String,
}
