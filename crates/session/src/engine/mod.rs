//! The engine, which the page and the command line both use: `read` takes inputs in, and `report` diagnoses them.

mod context;
mod read;
mod reporting;

use std::{collections::BTreeSet, sync::Arc};

use diagnose::signatures::Signatures;
use import::{Importer, Watchlist, layout::prow};
use report::{Focus, Selection};

use crate::{query::library::Scope, received::Received, saved_cases::SavedCases};

pub use context::{ReadContext, SoFar};

pub struct Engine {
    signatures: Signatures,
    importer: Importer,
    /// The unique names of all files, folders and pastes that were given, and of those of the last read.
    origins: BTreeSet<String>,
    last_origins: BTreeSet<String>,
    /// Origins that are not read. They keep their names, so that the others do too.
    left_out: BTreeSet<String>,
    /// The saved report or link that was all of the last read.
    received: Option<Received>,
    /// The name of the gather that was last reported.
    reported: String,
    scope: Scope,
    application_namespaces: Vec<String>,
    runs: prow::Runs,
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
            left_out: BTreeSet::new(),
            received: None,
            reported: String::new(),
            scope: Scope::default(),
            application_namespaces: Vec::new(),
            runs: prow::Runs::default(),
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
        self.saved_cases = SavedCases::default();
        self.runs = prow::Runs::default();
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
    /// The unique names of what was read.
    pub fn origins(&self) -> impl Iterator<Item = &String> {
        self.origins.difference(&self.left_out)
    }

    /// From now on, inputs that get one of these names are not read.
    pub fn leave_out(&mut self, origins: BTreeSet<String>) {
        self.left_out = origins;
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
                .position(|gather| gather.opened.iter().any(|opened| opened.name == name))?;
            importer.open(&gathers[index]);
            Some(Selection::Number(index + 1))
        })
    }

    /// What the last read gave in place of cluster data.
    pub fn received(&self) -> Option<&Received> {
        self.received.as_ref()
    }
}
