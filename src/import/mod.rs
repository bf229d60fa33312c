//! Members to facts, one importer a format, and facts to clusters.

mod assemble;
mod collector_log;
mod coverage;
mod cut;
mod digest;
mod documents;
pub(crate) mod dumps;
pub(crate) mod encoding;
mod index;
mod intervals;

pub(crate) mod log;
mod member;
mod mentions;
pub(crate) mod misfit;
pub(crate) mod objects;
pub(crate) mod origin;
mod paste;
pub(crate) mod prow;
pub(crate) mod route;

pub(crate) mod x509;

use std::{
    collections::BTreeMap,
    io::{self, BufRead, Read},
    sync::Arc,
};

pub use assemble::{Gather, Opened};
pub(crate) use coverage::is_whole;
use index::{Destination, ToolReport};
pub use log::Watchlist;
use origin::Origin;
use route::{Content, Route, route};

use crate::{
    archive::{Visitor, limits, peek::Peeked, sniff},
    model::{Cluster, Dump, Gap, GapKind, Layout, Round},
    store::{Intake, Store},
};

/// Files that were collected together: a must-gather's image directory, an Insights archive, one loose file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Collection {
    /// The file or folder that the user gave.
    origin: String,
    root: String,
    layout: Layout,
    dump: Option<Dump>,
}

#[derive(Clone, Default)]
struct Facts {
    cluster: Cluster,
    /// How many files gave something, and their size.
    files: usize,
    bytes: u64,
    gaps: Vec<Gap>,
    /// Files that hold no cluster data. Worth a word only if the user picked them, or if there is nothing else.
    strays: Vec<Gap>,
    /// Why it may be of another cluster than the one that it joined.
    misfit: Option<Gap>,
    /// The collection that has held its objects since they were first assembled.
    holder: Option<Collection>,
}

impl Facts {
    fn count_file(&mut self, layout: Layout, bytes: u64) {
        self.files += 1;
        self.bytes += bytes;
        self.cluster.layouts.insert(layout);
    }
}

/// All that has been read.
#[derive(Clone, Default)]
struct Collected {
    collections: BTreeMap<Collection, Facts>,
    /// Apart from the facts, since queries want files that tell nothing about which cluster they are of.
    stores: BTreeMap<Collection, Arc<Store>>,
    has_too_many_files: bool,
    /// By their unique names.
    origins: BTreeMap<String, Origin>,
}

impl Collected {
    fn round_of(&self, collection: &Collection) -> Round {
        self.origins.get(&collection.origin).map_or(0, |origin| origin.round)
    }
}

/// Takes the members of any number of inputs, in any order.
pub struct Importer {
    watchlist: Watchlist,
    intake: Intake,
    origin: String,
    picked: String,
    collected: Collected,
    open: Option<Collection>,
    round: Round,
}

impl Importer {
    pub fn new(watchlist: Watchlist) -> Self {
        Self::with_intake(watchlist, Intake::default())
    }

    pub(crate) fn with_intake(watchlist: Watchlist, intake: Intake) -> Self {
        Self {
            watchlist,
            intake,
            origin: String::new(),
            picked: String::new(),
            collected: Collected::default(),
            open: None,
            round: 0,
        }
    }

    /// Whether the store is to take every object from now on, for queries.
    pub(crate) fn index_all(&mut self, takes_all: bool) {
        self.intake.takes_all = takes_all;
    }

    /// What is read from now on is newer than all before it.
    pub(crate) fn next_round(&mut self) {
        self.round += 1;
    }

    /// The next members come from the file or folder `name`. `origin` tells it from others of that name.
    pub fn start(&mut self, origin: &str, name: &str) {
        origin.clone_into(&mut self.origin);
        name.clone_into(&mut self.picked);
        let new = || Origin { round: self.round, added_to: self.open.clone(), damage: Vec::new() };
        self.collected.origins.entry(origin.to_owned()).or_insert_with(new);
    }

    /// The layouts in which `origin` gave any facts.
    pub(crate) fn layouts_of(&self, origin: &str) -> impl Iterator<Item = Layout> {
        let first =
            Collection { origin: origin.to_owned(), root: String::new(), layout: Layout::MustGather, dump: None };
        let own = self.collected.collections.range(first..).take_while(move |(one, _)| one.origin == origin);
        own.filter(|(_, facts)| facts.files > 0).map(|(one, _)| one.layout)
    }

    /// As [`Visitor::unreadable`], for a member of any origin.
    pub(crate) fn charge(&mut self, origin: &str, path: &str, problem: &str) {
        let damage = &mut self.collected.origins.entry(origin.to_owned()).or_default().damage;
        damage.push((path.to_owned(), unreadable(path, problem)));
    }

    /// Later files that name no cluster will join this one.
    pub fn open(&mut self, gather: &Gather) {
        self.open.clone_from(&gather.founder);
    }

    pub fn clear(&mut self) {
        self.collected = Collected::default();
        self.intake.empty_cache();
        self.open = None;
    }

    /// A copy of the clusters read so far, the newest first.
    pub fn gathers(&self) -> Vec<Gather> {
        assemble::take(&mut self.collected.clone())
    }

    /// Lends the clusters to `work` without copying them. What they merge stays merged.
    pub(crate) fn with_gathers<T>(&mut self, work: impl FnOnce(&mut Self, &[Gather]) -> T) -> T {
        let gathers = assemble::take(&mut self.collected);
        let result = work(self, &gathers);
        assemble::give_back(&mut self.collected, gathers);
        result
    }

    /// Why there are no gathers.
    pub fn problems(&self) -> Vec<String> {
        let of_files = self.collected.collections.values().flat_map(|facts| facts.gaps.iter().chain(&facts.strays));
        let of_containers = self.collected.origins.values().flat_map(|origin| &origin.damage).map(|(_, gap)| gap);
        of_containers.chain(of_files).map(|gap| gap.text.clone()).collect()
    }

    fn is_hidden(&self, path: &str) -> bool {
        let all = &self.collected.collections;
        all.keys().any(|known| assemble::hides(known, all, &self.origin, path))
    }

    fn collection_of(&self, path: &str, route: &Route) -> Collection {
        let root = if route.layout == Layout::Loose { path } else { route.root };
        Collection { origin: self.origin.clone(), root: root.to_owned(), layout: route.layout, dump: route.dump }
    }

    /// An object that is absent may have been in the damaged file `path`.
    fn note_loss(&mut self, path: &str) {
        let route = route(path);
        if let Content::Objects { kind, .. } = route.content
            && let Some(facts) = self.collected.collections.get_mut(&self.collection_of(path, &route))
        {
            facts.cluster.note_loss(kind);
        }
    }
}

impl Visitor for Importer {
    fn wants(&mut self, path: &str, _size: Option<u64>) -> bool {
        let route = route(path);
        match route.content {
            // Insights archives inside a gather are older than its objects. Only their history is of use.
            Content::Skip if assemble::is_inner_insights(path) => false,
            _ if assemble::is_inner_insights(path) => path.contains("/clusteroperator/") || path.ends_with(".gz"),
            Content::Skip => {
                index::is_worth_indexing(path, &route, &self.intake) || ToolReport::at(path, &self.intake).is_some()
            }
            _ => true,
        }
    }

    fn file(&mut self, path: &str, content: &mut dyn BufRead) -> io::Result<()> {
        let route = route(path);
        if route.content != Content::Unknown {
            return self.routed(path, route, content);
        }
        let mut content = Peeked::new(content, sniff::HEAD);
        let head = encoding::as_utf8(&mut content.head(), |text| crate::text::lossy(text.head()).into_owned());
        let of_dump =
            |root| Route { layout: Dump::LAYOUT, dump: Some(Dump::ClusterInfo), root, content: Content::ClusterInfo };
        self.routed(path, dumps::cluster_info::root(path, &head).map_or(route, of_dump), &mut content)
    }

    fn unreadable(&mut self, path: &str, problem: &str) {
        self.note_loss(path);
        self.charge(&self.origin.clone(), path, problem);
    }
}

impl Importer {
    fn routed(&mut self, path: &str, mut route: Route, content: &mut dyn BufRead) -> io::Result<()> {
        // Someone who gives this log alone wants it read as any other.
        if route.content == Content::CollectorLog && path == self.picked {
            (route.layout, route.content) = (Layout::Loose, Content::Unknown);
        }
        if route.layout == Layout::Loose && self.collected.collections.len() >= limits::LOOSE_FILES {
            if !std::mem::replace(&mut self.collected.has_too_many_files, true) {
                let problem = format!("and later files are not read: over {} belong to no gather", limits::LOOSE_FILES);
                self.unreadable(path, &problem);
            }
            return Ok(());
        }
        let collection = self.collection_of(path, &route);
        let is_typed = route.content != Content::Skip && !(route.content == Content::Unknown && self.is_hidden(path));
        let is_indexed = index::is_worth_indexing(path, &route, &self.intake);
        let report = ToolReport::at(path, &self.intake);

        let store = Arc::make_mut(self.collected.stores.entry(collection.clone()).or_default());
        let mut destination = Destination { store, intake: &mut self.intake, origin: &self.origin, path: &path.into() };
        let mut report_text = Vec::new();
        if let Some(report) = report {
            content.take(limits::DOCUMENT as u64).read_to_end(&mut report_text)?;
            let mut text = Vec::new();
            encoding::as_utf8(&mut report_text.as_slice(), |decoded| decoded.read_to_end(&mut text))?;
            if report.index(&crate::text::lossy(&text), &mut destination) {
                self.collected.collections.entry(collection).or_default().count_file(route.layout, text.len() as u64);
                return Ok(());
            }
        }
        let mut replayed = report_text.as_slice();
        let content: &mut dyn BufRead = if report.is_some() { &mut replayed } else { content };
        if is_typed {
            let facts = self.collected.collections.entry(collection).or_default();
            let earlier_gaps = facts.gaps.len();
            let outcome = member::read(facts, destination, route, content, &self.watchlist, path == self.picked);
            if outcome.is_err() || facts.gaps.len() > earlier_gaps {
                self.note_loss(path);
            }
            outcome?;
        } else if is_indexed && let Some(bytes) = member::index(destination, content)? {
            self.collected.collections.entry(collection).or_default().count_file(route.layout, bytes);
        }
        Ok(())
    }
}

fn unreadable(path: &str, problem: &str) -> Gap {
    Gap { kind: GapKind::Unreadable, text: format!("{path} {problem}.") }
}
