//! The open cluster with its report and its caches, and the lookups that the sheets share.

use std::{
    cell::{OnceCell, RefCell},
    mem::take,
};

use diagnose::join::evidence::Readings;
use model::text::{route::Route, time::Time};
use report::{
    Area, Finding, Report, Severity,
    answer::Hits,
    checks,
    sheet::{self, Sheet},
};

use crate::query::{
    chunks::Chunks,
    compare::Side,
    library::{Library, Scope},
    listing::Listings,
    log_view::LogView,
    mentions::Names,
    objects::Objects,
    read_error::ReadError,
};

pub(super) type Rows = Vec<Vec<sheet::Cell>>;

/// The input, and what has been worked out from it on demand.
#[derive(Default)]
pub struct Explorer<'a> {
    pub library: Library<'a>,
    pub(super) report: Report,
    pub(super) listings: Listings,
    pub(super) certificates: OnceCell<Rows>,
    /// The last range that was asked about.
    pub(super) moment: RefCell<Option<((Time, Time), Rows)>>,
    pub(super) chunks: Chunks,
    pub(super) log_view: Option<LogView>,
    /// The next step of a search, if the workers have done it ahead.
    pub(super) searched_ahead: Option<Hits>,
    pub(super) names: OnceCell<Names>,
}

impl<'a> Explorer<'a> {
    /// Opens the cluster that `report` is about, and empties the caches.
    pub fn open(&mut self, report: Report, scope: &Scope) {
        self.library.narrow(scope);
        *self = Self {
            library: take(&mut self.library),
            report,
            ..Self::default()
        };
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// What went wrong in answering. Nothing that was worked out while a file was gone is kept.
    pub(super) fn read_error(&mut self) -> Option<ReadError> {
        let read_error = self.library.take_read_error()?;
        if matches!(read_error, ReadError::Gone(_)) {
            *self = Self {
                library: take(&mut self.library),
                report: take(&mut self.report),
                ..Self::default()
            };
        }
        Some(read_error)
    }

    pub fn side(&self) -> Side<'_, 'a> {
        Side {
            report: &self.report,
            objects: self.objects(),
        }
    }

    pub(super) fn readings(&self) -> Readings<'_> {
        Readings::new(&self.library.store, self.library.now)
    }

    /// Links to the findings that `is_wanted` picks.
    pub(super) fn findings(&self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<sheet::Cell> {
        let link = |finding: &Finding| {
            let cell = sheet::Cell::from(&finding.title)
                .to(Route::view("verdict").with("finding", &finding.id));
            if finding.severity == Severity::Info {
                cell
            } else {
                cell.fine_if(false)
            }
        };
        self.report
            .findings
            .iter()
            .filter(|finding| is_wanted(finding))
            .take(20)
            .map(link)
            .collect()
    }

    /// The sheet of an area, which starts with that area's findings.
    pub(super) fn area(&self, title: &str, area: Area) -> Sheet {
        Sheet::new(title).facts([(
            "Findings",
            self.findings(|finding| finding.areas.contains(&area)),
        )])
    }

    /// How to collect an area that the input lacks.
    pub(super) fn not_collected(&self, area: Area) -> String {
        let check = self
            .report
            .checks
            .iter()
            .find(|check| check.area == area && check.is_absent());
        check.map_or_else(
            || format!("No {} in the input.", checks::presentation(area).source),
            |check| check.text.clone(),
        )
    }

    pub fn objects(&self) -> Objects<'_, 'a> {
        Objects {
            library: &self.library,
            listings: &self.listings,
        }
    }
}

/// Reads and opens one input, as the page does.
#[cfg(test)]
pub(super) fn opened(input: archive::input::Input<'_>) -> Explorer<'_> {
    use crate::{Engine, engine::ReadContext};
    use import::pipeline::pool::NoWorkers;

    let (mut engine, mut explorer) = (Engine::default(), Explorer::default());
    archive::waiting::at_once(engine.read_with(
        ReadContext::new(&mut NoWorkers, &|_| {}),
        &[input],
        Some(&mut explorer.library),
    ));
    explorer.open(
        engine.report(&report::Selection::Newest).unwrap(),
        engine.scope(),
    );
    explorer
}
