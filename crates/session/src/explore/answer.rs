//! Answers a query with a sheet, the hits of a search, or the lines of a log.

use model::text::route::Route;
use report::{
    answer::{Answer, Hits, Lines, Query},
    sheet::Sheet,
};

use super::{explorer::Explorer, sheets};
use crate::query::{
    log_view::{LogView, Wanted},
    read_error::ReadError,
    search,
};

impl Explorer<'_> {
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

    /// The sheet at `route`, with every row of its tables.
    pub fn whole_sheet(&self, route: &Route) -> Sheet {
        sheets::build(self, &route.with("page", Sheet::EVERY_PAGE)).masked(None)
    }

    fn sheet(&mut self, route: &Route) -> Sheet {
        let sheet = sheets::build(self, route);
        match self.read_error() {
            Some(gone @ ReadError::Gone(_)) => sheet.with_only_note(gone.to_string()),
            // The report's gaps name what is damaged among the logs and objects.
            Some(ReadError::Damaged(_) | ReadError::LongLine(_)) | None => sheet,
        }
    }

    fn search(&mut self, route: &Route, from: usize) -> Hits {
        if let Some(hits) = self.searched_ahead.take() {
            return hits;
        }
        let hits = search::step(&self.library, route, from);
        Hits {
            error: self
                .read_error()
                .map(|read_error| read_error.to_string())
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
        if let Some(read_error) = self.read_error() {
            lines.note = Some(read_error.to_string());
            if let Some(view) = &mut self.log_view {
                view.keep_note(read_error.to_string());
            }
        }
        lines
    }
}
