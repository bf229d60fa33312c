//! The engine, which the page and the command line both use: `read` takes inputs in, and `report` diagnoses them.

mod context;
mod copies;
mod inquiry;
mod read;
mod reporting;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use diagnose::signatures::Signatures;
use import::layout::graph_data::GraphData;
use import::{Importer, Watchlist, layout::prow};
use report::{
    Focus, Selection,
    messages::{Arrangement, Given},
};

use crate::{query::library::Scope, received::Received, saved_cases::SavedCases};

pub use context::{ReadContext, SoFar};

pub struct Engine {
    signatures: Signatures,
    importer: Importer,
    /// The unique names of all files, folders and pastes that were given, and of those of the last read.
    origins: BTreeSet<String>,
    last_origins: BTreeSet<String>,
    /// Origins that are left out keep their names, so that the others do too.
    arrangement: Arrangement,
    /// Archives that were given again and not read, each with the origin of the first.
    copies: BTreeMap<String, String>,
    /// Whether the gather that the next read was added to has been removed.
    has_lost_gather: bool,
    /// As of the last report.
    given: Vec<Given>,
    /// The saved report or link that was all of the last read.
    received: Option<Received>,
    /// The name of the gather that was last reported.
    reported: String,
    scope: Scope,
    application_namespaces: Vec<String>,
    runs: prow::Runs,
    graph_data: GraphData,
    saved_cases: SavedCases,
    pub focus: Focus,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Signatures::built_in())
    }
}

impl Engine {
    pub fn new(signatures: Signatures) -> Self {
        let importer = Importer::new(
            Watchlist::new(signatures.telling_fragments()),
            diagnose::intake(&signatures),
        );
        Self {
            signatures,
            importer,
            origins: BTreeSet::new(),
            last_origins: BTreeSet::new(),
            arrangement: Arrangement::default(),
            copies: BTreeMap::new(),
            has_lost_gather: false,
            given: Vec::new(),
            received: None,
            reported: String::new(),
            scope: Scope::default(),
            application_namespaces: Vec::new(),
            runs: prow::Runs::default(),
            graph_data: GraphData::default(),
            saved_cases: SavedCases::default(),
            focus: Focus::default(),
        }
    }

    /// Forgets all that was read, and keeps the signatures.
    pub fn clear(&mut self) {
        self.importer.clear();
        self.scope = Scope::default();
        self.application_namespaces.clear();
        self.origins.clear();
        self.copies.clear();
        self.reported.clear();
        self.saved_cases = SavedCases::default();
        self.runs = prow::Runs::default();
        self.graph_data = GraphData::default();
        self.received = None;
    }

    /// Which files belong to the cluster that was last reported.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The namespaces that hold an application, in the cluster that was last reported.
    pub fn application_namespaces(&self) -> &[String] {
        &self.application_namespaces
    }
}

/// For the page, which reads everything again after a cancel, a new pack or a removal, and must get the same.
impl Engine {
    /// The files, folders and pastes of all clusters, as of the last report.
    pub fn given(&self) -> &[Given] {
        &self.given
    }

    /// Applies to the inputs that are read from now on.
    pub fn arrange(&mut self, arrangement: Arrangement) {
        self.arrangement = arrangement;
    }

    /// The name of the gather that was last reported. Unlike its number, it outlasts changes to other input.
    pub fn reported(&self) -> &str {
        &self.reported
    }

    /// Lets later files join the gather of this name, and returns how to select it. None if it is gone.
    pub fn reopen(&mut self, name: &str) -> Option<Selection> {
        self.scope.store = Arc::default();
        self.importer.with_gathers(|importer, gathers| {
            let index = gathers
                .iter()
                .position(|gather| gather.opened.iter().any(|opened| opened.name == name));
            self.has_lost_gather =
                index.is_none() && gathers.iter().any(|gather| gather.cluster.id.is_some());
            let index = index?;
            importer.open(&gathers[index]);
            Some(Selection::Number(index + 1))
        })
    }

    /// What the last read gave in place of cluster data.
    pub fn received(&self) -> Option<&Received> {
        self.received.as_ref()
    }
}
