//! Decides what to do with each member, and merges what comes of it.

use std::sync::Arc;

use crate::{
    encoding,
    layout::{
        assemble::{self, Gather},
        dumps::{cluster_info, minikube},
        origin::{Origin, Placement},
        route::{Content, route},
    },
    logs::Watchlist,
    objects::index::{self, ToolReport},
};
use archive::limits;
use model::{
    Cluster, Layout, Round,
    store::{CACHE_BUDGET, Intake, Store},
};

use super::{
    batch::{Batch, Parser, Task},
    budget::{Budget, Limits},
    facts::{Collected, Collection, unreadable},
};

/// Past this many loose files, one that holds no cluster data is forgotten, and leaves its room to those that do.
const MOST_STRAYS: usize = 1000;

/// The members that were admitted, and may not be merged yet.
#[derive(Default)]
pub struct Unsettled {
    members: usize,
    /// Whether one of them may show that other files are a tool's own, and no pasted text.
    may_hide: bool,
}

/// Takes the members of any number of inputs, in any order.
pub struct Importer {
    parser: Parser,
    cached_bytes: usize,
    origin: Arc<str>,
    picked: String,
    collected: Collected,
    open: Option<Collection>,
    round: Round,
}

impl Importer {
    pub fn new(watchlist: Watchlist, intake: Intake) -> Self {
        Self {
            parser: Parser {
                watchlist: watchlist.into(),
                intake: intake.into(),
            },
            cached_bytes: 0,
            origin: Arc::default(),
            picked: String::new(),
            collected: Collected::default(),
            open: None,
            round: 0,
        }
    }

    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.collected.budget = Budget::new(limits);
        self
    }

    /// Whether the store is to take every object from now on, for queries.
    pub fn index_all(&mut self, takes_all: bool) {
        Arc::make_mut(&mut self.parser.intake).takes_all = takes_all;
    }

    /// What is read from now on is newer than all before it.
    pub fn next_round(&mut self) {
        self.round += 1;
    }

    /// The next members come from the file or folder `name`. `origin` tells it from others of that name.
    pub fn start(&mut self, origin: &str, name: &str) {
        self.origin = origin.into();
        name.clone_into(&mut self.picked);
        let new = || Origin {
            round: self.round,
            added_to: self.open.clone(),
            ..Origin::default()
        };
        self.collected
            .origins
            .entry(origin.to_owned())
            .or_insert_with(new);
    }

    /// Sets how an origin that was started joins a gather.
    pub fn place(&mut self, origin: &str, placement: Placement) {
        if let Some(origin) = self.collected.origins.get_mut(origin) {
            origin.placement = placement;
        }
    }

    /// The layouts in which `origin` gave any facts.
    pub fn layouts_of(&self, origin: &str) -> impl Iterator<Item = Layout> {
        let first = Collection {
            origin: origin.to_owned(),
            root: String::new(),
            layout: Layout::MustGather,
        };
        let own = self
            .collected
            .collections
            .range(first..)
            .take_while(move |(one, _)| one.origin == origin);
        own.filter(|(_, facts)| facts.files > 0)
            .map(|(one, _)| one.layout)
    }

    /// Records that a member of `origin` could not be read. `problem` completes a sentence that starts with its path.
    pub fn record_unreadable(&mut self, origin: &str, path: &str, problem: &str) {
        let damage = &mut self
            .collected
            .origins
            .entry(origin.to_owned())
            .or_default()
            .damage;
        damage.push((path.to_owned(), unreadable(path, problem)));
    }

    /// Later files that name no cluster will join this one.
    pub fn open(&mut self, gather: &Gather) {
        self.open.clone_from(&gather.founder);
    }

    pub fn clear(&mut self) {
        self.collected = Collected {
            budget: Budget::new(self.collected.budget.limits),
            ..Collected::default()
        };
        self.cached_bytes = 0;
        self.open = None;
    }

    /// What is known so far of the platform of the cluster that is being read.
    pub fn partial_gather(&self) -> Option<Gather> {
        // Until its files identify a cluster, they count as part of one that was read before.
        let is_being_read = |gather: &Gather| {
            gather
                .opened
                .first()
                .is_some_and(|opened| opened.origin == *self.origin)
        };
        assemble::take(&mut self.collected.central_part())
            .into_iter()
            .find(is_being_read)
    }

    /// Lends the clusters read so far to `work`, the newest first. Collections that are merged for it stay merged.
    pub fn with_gathers<T>(&mut self, work: impl FnOnce(&mut Self, &[Gather]) -> T) -> T {
        let gathers = assemble::take(&mut self.collected);
        let result = work(self, &gathers);
        assemble::give_back(&mut self.collected, gathers);
        result
    }

    /// Why there are no gathers.
    pub fn problems(&self) -> Vec<String> {
        let of_files = self
            .collected
            .collections
            .values()
            .flat_map(|facts| facts.gaps.iter().chain(&facts.strays));
        let of_containers = self
            .collected
            .origins
            .values()
            .flat_map(|origin| &origin.damage)
            .map(|(_, gap)| gap);
        of_containers
            .chain(of_files)
            .map(|gap| gap.text.clone())
            .collect()
    }

    pub fn parser(&self) -> Parser {
        self.parser.clone()
    }

    fn is_hidden(&self, path: &str) -> bool {
        self.collected.hides(&self.origin, path)
    }

    /// Describes the member at `path` for a parser. `head` is the start of its content.
    pub(crate) fn task(&self, path: &Arc<str>, mut head: &[u8]) -> Task {
        let head = if route(path).content == Content::Unknown {
            encoding::as_utf8(&mut head, |text| {
                model::text::lossy(text.head()).into_owned()
            })
        } else {
            String::new()
        };
        Task {
            origin: self.origin.clone(),
            path: path.clone(),
            is_picked: **path == self.picked,
            cluster_info_root: cluster_info::root(path, &head).map(str::len),
            is_minikube_logs: minikube::is_start_of_one(&head),
            is_typed: true,
            cache_room: CACHE_BUDGET.saturating_sub(self.cached_bytes),
        }
    }

    /// Whether the unsettled members must be merged first, since they could change what [`Self::admit`] decides for `task`.
    pub(crate) fn must_merge_first(&self, unsettled: &Unsettled, task: &Task) -> bool {
        let route = task.route();
        let may_be_too_many =
            self.collected.collections.len() + unsettled.members >= limits::LOOSE_FILES;
        (route.layout == Layout::Loose && may_be_too_many)
            || (route.content == Content::Unknown
                && unsettled.may_hide
                && !self.is_hidden(&task.path))
    }

    /// Decides whether a member is parsed, and how. None if nothing is to be taken from it. An error completes a sentence
    /// that starts with its path.
    pub fn admit(&mut self, task: Task, unsettled: &mut Unsettled) -> Result<Option<Task>, String> {
        let (route, intake) = (task.route(), &self.parser.intake);
        if route.layout == Layout::Loose && self.collected.collections.len() >= limits::LOOSE_FILES
        {
            let is_first = !std::mem::replace(&mut self.collected.has_too_many_files, true);
            let problem = format!(
                "and later files are not read: over {} belong to no gather",
                limits::LOOSE_FILES
            );
            return if is_first { Err(problem) } else { Ok(None) };
        }
        let is_typed = route.content != Content::Skip
            && !(route.content == Content::Unknown && self.is_hidden(&task.path));
        if !is_typed
            && !index::is_worth_indexing(&task.path, &route, intake)
            && ToolReport::at(&task.path, intake).is_none()
        {
            return Ok(None);
        }
        unsettled.members += 1;
        unsettled.may_hide |= !matches!(route.layout, Layout::Loose | Layout::CiArtifacts);
        Ok(Some(Task { is_typed, ..task }))
    }

    pub fn merge(&mut self, batch: Batch) {
        let Batch {
            task,
            mut facts,
            mut store,
            cached_bytes,
            problem,
        } = batch;
        let route = task.route();
        let gave_nothing = problem.is_none()
            && store.kinds().next().is_none()
            && facts
                .as_ref()
                .is_none_or(|facts| facts.files == 0 && facts.gaps.is_empty());
        if gave_nothing
            && route.layout == Layout::Loose
            && self.collected.collections.len() >= MOST_STRAYS
        {
            return;
        }
        self.fit(facts.as_mut().map(|facts| &mut facts.cluster), &mut store);
        let collection = Collection::of(&task.origin, &task.path, &route);
        let is_damaged =
            problem.is_some() || facts.as_ref().is_some_and(|facts| !facts.gaps.is_empty());
        self.cached_bytes += cached_bytes;
        Arc::make_mut(self.collected.stores.entry(collection.clone()).or_default()).merge(store, 0);
        if let Some(facts) = facts {
            let all = self.collected.facts_mut(&collection);
            if matches!(route.content, Content::ConfigMapKey { .. }) {
                all.add_key(facts)
            } else {
                all.add(facts)
            }
        }
        // An object that is absent may have been in a damaged file.
        if is_damaged
            && let Content::Objects { kind, .. } = route.content
            && let Some(facts) = self.collected.collections.get_mut(&collection)
        {
            facts.cluster.note_loss(kind);
        }
        if let Some(problem) = problem {
            self.record_unreadable(&task.origin, &task.path, &problem);
        }
    }

    /// Cuts what one member gave down to the budget, and all earlier members too if it leaves less room for them.
    fn fit(&mut self, cluster: Option<&mut Cluster>, store: &mut Store) {
        let Collected {
            budget,
            collections,
            stores,
            ..
        } = &mut self.collected;
        let for_queries = self.parser.intake.takes_all;
        if budget.count(cluster.as_deref(), store) {
            for facts in collections.values_mut() {
                budget.cut_cluster(&mut facts.cluster);
            }
            for store in stores.values_mut() {
                budget.cut_store(Arc::make_mut(store), for_queries);
            }
        }
        if let Some(cluster) = cluster {
            budget.cut_cluster(cluster);
        }
        budget.cut_store(store, for_queries);
    }

    /// Whether anything could be taken from the member at `path`.
    pub(crate) fn wants(&self, path: &str) -> bool {
        let route = route(path);
        match route.content {
            // Insights archives inside a gather are older than its objects. Only their history is of use.
            Content::Skip if assemble::is_inner_insights(path) => false,
            _ if assemble::is_inner_insights(path) => {
                path.contains("/clusteroperator/") || path.ends_with(".gz")
            }
            Content::Skip => {
                index::is_worth_indexing(path, &route, &self.parser.intake)
                    || ToolReport::at(path, &self.parser.intake).is_some()
            }
            _ => true,
        }
    }
}
