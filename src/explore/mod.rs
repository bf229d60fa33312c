//! The answers of queries, as the page's sheets. Nothing here parses or diagnoses.
//!
//! Credentials are masked in every answer, unless the query names the one piece to reveal.

mod rows;
pub mod sheet;
mod sheets;

use std::cell::{OnceCell, RefCell};

use serde::{Deserialize, Serialize};
use sheet::Sheet;

use crate::{
    query::{Listings, Objects, chunks::Chunks, log_view::LogView, search},
    report::{Analysis, Report},
    text::time::Time,
};
pub use crate::{
    query::{
        library::{Library, Scope},
        log_view::{LineRow, Lines},
        search::{FileHits, Hits},
    },
    text::route::Route,
};

type Rows = Vec<Vec<sheet::Cell>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Query {
    /// The view that the route names, with the credentials of one block revealed.
    Sheet { route: Route, revealed: Option<usize> },
    /// Rows of a file or of merged logs. Without `first`, those around the line or time that the route asks for.
    Lines { route: Route, first: Option<usize>, count: usize, revealed: Option<usize> },
    /// One step of a search, from this file on.
    Search { route: Route, from: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Sheet(Sheet),
    Lines(Lines),
    Hits(Hits),
}

/// The input, and what has been worked out from it on demand.
#[derive(Default)]
pub struct Explorer<'a> {
    pub library: Library<'a>,
    analysis: Analysis,
    listings: Listings,
    certificates: OnceCell<Rows>,
    /// The last range that was asked about.
    moment: RefCell<Option<((Time, Time), Rows)>>,
    chunks: Chunks,
    log_view: Option<LogView>,
}

impl<'a> Explorer<'a> {
    /// Turns to the cluster that `report` is about.
    pub fn open(&mut self, report: Report, scope: &Scope) {
        self.open_analysis(report.into(), scope);
    }

    pub(crate) fn open_analysis(&mut self, analysis: Analysis, scope: &Scope) {
        self.library.narrow(scope);
        *self = Self { library: std::mem::take(&mut self.library), analysis, ..Self::default() };
    }

    pub fn report(&self) -> &Report {
        self.analysis()
    }

    pub(crate) fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    pub fn answer(&mut self, query: &Query) -> Answer {
        match query {
            Query::Sheet { route, revealed } => Answer::Sheet(sheets::build(self, route).masked(*revealed)),
            Query::Search { route, from } => Answer::Hits(search::step(&self.library, route, *from)),
            Query::Lines { route, first, count, revealed } => {
                let view = self
                    .log_view
                    .take()
                    .filter(|view| view.is_for(route))
                    .unwrap_or_else(|| LogView::new(&self.library, route));
                Answer::Lines(self.log_view.insert(view).window(
                    &self.library,
                    &mut self.chunks,
                    route,
                    *first,
                    *count,
                    *revealed,
                ))
            }
        }
    }

    fn objects(&self) -> Objects<'_, 'a> {
        Objects { library: &self.library, listings: &self.listings }
    }
}
