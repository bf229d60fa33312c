//! Members to facts, one importer a format, and facts to clusters.

mod assemble;

pub(crate) mod documents;
pub(crate) mod encoding;
mod gaps;
mod intervals;

pub(crate) mod log;
mod member;
mod mentions;
pub(crate) mod objects;
mod paste;
pub(crate) mod route;
pub(crate) mod x509;

use std::{
    collections::BTreeMap,
    io::{self, BufRead},
};

pub use assemble::{Gather, Opened};
pub use log::Watchlist;
use route::{Content, route};

use crate::{
    archive::Visitor,
    model::{Cluster, Gap, GapKind, Layout},
};

/// Files that were collected together: a must-gather's image directory, an Insights archive, one loose file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Collection {
    /// The file or folder that the user gave.
    origin: String,
    root: String,
    layout: Layout,
}

#[derive(Default)]
struct Facts {
    cluster: Cluster,
    /// How many files gave something, and their size.
    files: usize,
    bytes: u64,
    gaps: Vec<Gap>,
    /// Files that hold no cluster data. Worth a word only if the user picked them, or if there is nothing else.
    strays: Vec<Gap>,
}

/// Takes the members of any number of inputs, in any order.
pub struct Importer {
    watchlist: Watchlist,
    origin: String,
    picked: String,
    collections: BTreeMap<Collection, Facts>,
    /// Of the containers, which may hold more than one cluster.
    gaps: Vec<Gap>,
    /// The gather that is open, and the one that was when each origin was added.
    open: Option<Collection>,
    added_to: BTreeMap<String, Collection>,
}

impl Importer {
    pub fn new(watchlist: Watchlist) -> Self {
        Self {
            watchlist,
            origin: String::new(),
            picked: String::new(),
            collections: BTreeMap::new(),
            gaps: Vec::new(),
            open: None,
            added_to: BTreeMap::new(),
        }
    }

    /// The next members come from the file or folder `name`. `origin` tells it from others of that name.
    pub fn start(&mut self, origin: &str, name: &str) {
        origin.clone_into(&mut self.origin);
        name.clone_into(&mut self.picked);
        self.added_to.extend(self.open.clone().map(|open| (origin.to_owned(), open)));
    }

    /// Later files that name no cluster will join this one.
    pub fn open(&mut self, gather: &Gather) {
        self.open.clone_from(&gather.founder);
    }

    pub fn clear(&mut self) {
        self.collections.clear();
        self.gaps.clear();
        self.added_to.clear();
        self.open = None;
    }

    /// The clusters read so far, the newest first.
    pub fn gathers(&self) -> Vec<Gather> {
        assemble::gathers(&self.collections, &self.gaps, &self.added_to)
    }

    /// Why there are no gathers.
    pub fn problems(&self) -> Vec<String> {
        let of_files = self.collections.values().flat_map(|facts| facts.gaps.iter().chain(&facts.strays));
        self.gaps.iter().chain(of_files).map(|gap| gap.text.clone()).collect()
    }
}

impl Visitor for Importer {
    fn wants(&mut self, path: &str, _size: Option<u64>) -> bool {
        match route(path).content {
            Content::Skip => false,
            // Insights archives inside a gather are older than its objects. Only their history is of use.
            _ if assemble::is_inner_insights(path) => path.contains("/clusteroperator/") || path.ends_with(".gz"),
            _ => true,
        }
    }

    fn file(&mut self, path: &str, content: &mut dyn BufRead) -> io::Result<()> {
        let route = route(path);
        let is_single = route.layout == Layout::Loose;
        if route.content == Content::Unknown
            && self.collections.keys().any(|known| assemble::hides(known, &self.collections, &self.origin, path))
        {
            return Ok(());
        }
        let collection = Collection {
            origin: self.origin.clone(),
            root: if is_single { path } else { route.root }.to_owned(),
            layout: route.layout,
        };
        let facts = self.collections.entry(collection).or_default();
        member::read(facts, &path.into(), route, content, &self.watchlist, path == self.picked)
    }

    fn unreadable(&mut self, path: &str, problem: &str) {
        self.gaps.push(unreadable(path, problem));
    }
}

fn unreadable(path: &str, problem: &str) -> Gap {
    Gap { kind: GapKind::Unreadable, text: format!("{path} {problem}.") }
}
