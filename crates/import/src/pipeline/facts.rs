//! What is known of files that were collected together.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::layout::{origin::Origin, route::Route};
use model::{Cluster, Gap, GapKind, Kind, Layout, Object, Round, store::Store};
use serde::{Deserialize, Serialize};

/// Files that were collected together: a must-gather's image directory, an Insights archive, one loose file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Collection {
    /// The file or folder that the user gave.
    pub origin: String,
    pub root: String,
    pub layout: Layout,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    pub cluster: Cluster,
    /// How many files gave something, and their size.
    pub files: usize,
    pub bytes: u64,
    pub gaps: Vec<Gap>,
    /// Files that hold no cluster data. Worth a word only if the user picked them, or if there is nothing else.
    pub strays: Vec<Gap>,
    /// Why it may be of another cluster than the one that it joined.
    pub misfit: Option<Gap>,
    /// The collection that has held its objects since they were first assembled.
    pub holder: Option<Collection>,
}

impl Collection {
    pub fn of(origin: &str, path: &str, route: &Route) -> Self {
        let root = if route.layout == Layout::Loose {
            path
        } else {
            route.root
        };
        Self {
            origin: origin.to_owned(),
            root: root.to_owned(),
            layout: route.layout,
        }
    }

    /// Whether every file below its root was written by its tool.
    fn owns_its_folder(&self) -> bool {
        match self.layout {
            Layout::MustGather | Layout::Insights | Layout::InstallerBundle | Layout::Sosreport => {
                true
            }
            Layout::SupportBundle | Layout::KindLogs => !self.root.is_empty(),
            Layout::CiArtifacts | Layout::MinikubeLogs | Layout::ClusterInfo | Layout::Loose => {
                false
            }
        }
    }
}

impl Facts {
    pub(crate) fn count_file(&mut self, layout: Layout, bytes: u64) {
        self.files += 1;
        self.bytes += bytes;
        self.cluster.layouts.insert(layout);
    }

    /// Adds those of the next file.
    pub fn add(&mut self, next: Self) {
        let Self {
            mut cluster,
            files,
            bytes,
            gaps,
            strays,
            ..
        } = next;
        (self.files, self.bytes) = (self.files + files, self.bytes + bytes);
        self.gaps.extend(gaps);
        self.strays.extend(strays);
        self.cluster.id = cluster.id.take().or(self.cluster.id.take());
        self.cluster.install_config = cluster
            .install_config
            .take()
            .or(self.cluster.install_config.take());
        self.cluster.merge(cluster, 0);
    }

    /// The same for a file that is one key of a ConfigMap, as Insights keeps them.
    pub(crate) fn add_key(&mut self, mut next: Self) {
        for one in std::mem::take(&mut next.cluster.config_maps).iter() {
            match self.cluster.config_maps.get_mut(&one.key()) {
                Some(known) => known.data.extend(one.data.clone()),
                None => next.cluster.config_maps.insert(one.clone()),
            }
        }
        self.add(next);
    }
}

pub fn unreadable(path: &str, problem: &str) -> Gap {
    Gap {
        kind: GapKind::Unreadable,
        text: format!("{path} {problem}."),
    }
}

/// All that has been read.
#[derive(Clone, Default)]
pub struct Collected {
    pub collections: BTreeMap<Collection, Facts>,
    /// The keys of `collections` that are not loose files. They are few, and loose files may be thousands.
    pub roots: BTreeSet<Collection>,
    /// Apart from the facts, since queries want files that tell nothing about which cluster they are of.
    pub stores: BTreeMap<Collection, Arc<Store>>,
    pub has_too_many_files: bool,
    pub budget: super::budget::Budget,
    /// By their unique names.
    pub origins: BTreeMap<String, Origin>,
}

impl Collected {
    /// A small copy of a read that is under way. No rule may conclude from the lack of a Node or a Machine.
    pub fn central_part(&self) -> Self {
        let of_collection = |(collection, facts): (&Collection, &Facts)| {
            let mut cluster = facts.cluster.central_part();
            [Kind::Node, Kind::Machine]
                .into_iter()
                .for_each(|kind| cluster.note_loss(kind));
            (
                collection.clone(),
                Facts {
                    cluster,
                    files: facts.files,
                    holder: facts.holder.clone(),
                    ..Facts::default()
                },
            )
        };
        Self {
            collections: self.collections.iter().map(of_collection).collect(),
            stores: self
                .stores
                .iter()
                .map(|(collection, store)| (collection.clone(), store.central_part().into()))
                .collect(),
            roots: self.roots.clone(),
            origins: self.origins.clone(),
            ..*self
        }
    }

    /// The facts of `collection`, which is added if it is new.
    pub(crate) fn facts_mut(&mut self, collection: &Collection) -> &mut Facts {
        if collection.layout != Layout::Loose && !self.roots.contains(collection) {
            self.roots.insert(collection.clone());
        }
        self.collections.entry(collection.clone()).or_default()
    }

    /// Whether `path` lies in a tool's own folder. Unknown files there, such as HTML, are not read as pasted text.
    pub(crate) fn hides(&self, origin: &str, path: &str) -> bool {
        let has_content = |known: &Collection| {
            self.roots.iter().any(|other| {
                other.layout == known.layout
                    && other.root.starts_with(&known.root)
                    && self.collections[other].files > 0
            })
        };
        self.roots.iter().any(|known| {
            known.owns_its_folder()
                && known.origin == origin
                && path.starts_with(&known.root)
                && has_content(known)
        })
    }

    pub(crate) fn round_of(&self, collection: &Collection) -> Round {
        self.origins
            .get(&collection.origin)
            .map_or(0, |origin| origin.round)
    }
}
