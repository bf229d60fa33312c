//! The answers of queries, as the page's sheets. Nothing here parses or diagnoses.
//!
//! Credentials are masked in every answer, unless the query names the one piece to reveal.

pub mod jobs;
mod page;
mod rows;
pub mod sheets;

use std::{
    cell::{OnceCell, RefCell},
    mem::take,
};

use diagnose::join::evidence::Readings;
use model::{
    ObjectRef,
    text::{route::Route, time::Time},
};
use report::{
    Area, Finding, Report, Severity,
    answer::{Answer, Hits, Lines, Query},
    checks::{self, CheckState},
    sheet::{self, Sheet},
};

use crate::query::{
    Listings, Objects,
    chunks::Chunks,
    log_view::{LogView, Wanted},
    search,
    trouble::Trouble,
};

pub use crate::query::library::{Library, Scope};

type Rows = Vec<Vec<sheet::Cell>>;

/// The input, and what has been worked out from it on demand.
#[derive(Default)]
pub struct Explorer<'a> {
    pub library: Library<'a>,
    report: Report,
    listings: Listings,
    certificates: OnceCell<Rows>,
    /// The last range that was asked about.
    moment: RefCell<Option<((Time, Time), Rows)>>,
    chunks: Chunks,
    log_view: Option<LogView>,
    /// The step that is asked for next, if helpers have shared it.
    searched_ahead: Option<Hits>,
    names: OnceCell<crate::query::mentions::Names>,
}

impl<'a> Explorer<'a> {
    /// Turns to the cluster that `report` is about.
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

    pub fn answer(&mut self, query: &Query) -> Answer {
        match query {
            Query::Sheet { route, revealed } => {
                let sheet = self.sheet(route).shortened().masked(*revealed);
                let links = self.links_in(&sheet);
                Answer::Sheet(sheet, links)
            }
            Query::Search { route, from } => Answer::Hits(self.search(route, *from)),
            Query::Lines {
                route,
                first,
                count,
                revealed,
            } => {
                let lines = self.lines(
                    route,
                    Wanted {
                        first: *first,
                        count: *count,
                        revealed: *revealed,
                    },
                );
                let texts: Vec<String> = lines.rows.iter().map(|row| row.text.concat()).collect();
                Answer::Lines(lines, self.links(&texts))
            }
        }
    }

    /// With every row of its tables.
    pub fn whole_sheet(&self, route: &Route) -> Sheet {
        sheets::build(self, &route.with("page", Sheet::EVERY_PAGE)).masked(None)
    }

    fn sheet(&mut self, route: &Route) -> Sheet {
        let sheet = sheets::build(self, route);
        match self.trouble() {
            Some(gone @ Trouble::Gone(_)) => sheet.with_only_note(gone.to_string()),
            // The report's gaps name what is damaged among the logs and objects.
            Some(Trouble::Damaged(_)) | None => sheet,
        }
    }

    fn search(&mut self, route: &Route, from: usize) -> Hits {
        if let Some(hits) = self.searched_ahead.take() {
            return hits;
        }
        let hits = search::step(&self.library, route, from);
        Hits {
            error: self
                .trouble()
                .map(|trouble| trouble.to_string())
                .or(hits.error),
            ..hits
        }
    }

    fn lines(&mut self, route: &Route, wanted: Wanted) -> Lines {
        let known = self.log_view.take().filter(|view| view.is_for(route));
        let view = self
            .log_view
            .insert(known.unwrap_or_else(|| LogView::new(&self.library, route)));
        let mut lines = view.window(&self.library, &mut self.chunks, route, wanted);
        if let Some(trouble) = self.trouble() {
            lines.note = Some(trouble.to_string());
            self.log_view
                .iter_mut()
                .for_each(|view| view.keep_note(trouble.to_string()));
        }
        lines
    }

    /// What went wrong in answering. Nothing that was worked out while a file was gone is kept.
    fn trouble(&mut self) -> Option<Trouble> {
        let trouble = self.library.take_trouble()?;
        if matches!(trouble, Trouble::Gone(_)) {
            *self = Self {
                library: take(&mut self.library),
                report: take(&mut self.report),
                ..Self::default()
            };
        }
        Some(trouble)
    }

    pub fn side(&self) -> crate::query::compare::Side<'_, 'a> {
        crate::query::compare::Side {
            report: &self.report,
            objects: self.objects(),
        }
    }

    fn readings(&self) -> Readings<'_> {
        Readings::new(&self.library.store, self.library.now)
    }

    /// Links to the findings that `is_wanted` picks.
    fn findings(&self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<sheet::Cell> {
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
    fn area(&self, title: &str, area: Area) -> Sheet {
        Sheet::new(title).facts([(
            "Findings",
            self.findings(|finding| finding.areas.contains(&area)),
        )])
    }

    /// How to collect an area that the input lacks.
    fn not_collected(&self, area: Area) -> String {
        let check = self
            .report
            .checks
            .iter()
            .find(|check| check.area == area && check.state == CheckState::NotCollected);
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
fn opened(input: archive::input::Input<'_>) -> Explorer<'_> {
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
