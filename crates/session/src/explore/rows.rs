//! The rows of a listing as cells, with their links and marks.

use model::text::route::Route;
use report::sheet::{Cell, Sheet, Sortable};

use crate::query::{
    columns::Datum,
    describe::page::Excerpt,
    listing::{Listing, Row},
};

pub(super) fn cells(listing: &Listing, row: &Row) -> Vec<Cell> {
    let mut cells: Vec<Cell> = row.values.iter().map(Datum::cell).collect();
    let (marked_column, object) = match &row.event {
        Some(sighting) => {
            cells[0].link = Some(Route::file(&sighting.path, sighting.line));
            (1, row.about.as_ref())
        }
        None => (listing.key_column, Some(&row.id)),
    };
    cells[listing.key_column].link = object.map(|object| object.route());
    cells[marked_column].is_fine = row.is_unhealthy.then_some(false);
    cells
}

/// Adds the rows of listings to a sheet.
pub(super) trait ListingBlocks {
    /// Adds `rows` as the sheet's main table.
    fn listing(self, route: &Route, listing: &Listing, rows: Vec<&Row>) -> Self;
    /// Adds the rows as a table under its own heading.
    fn excerpt(self, heading: &str, excerpt: &Excerpt) -> Self;
}

impl ListingBlocks for Sheet {
    fn listing(self, route: &Route, listing: &Listing, rows: Vec<&Row>) -> Self {
        self.table_of(
            route,
            &listing.columns,
            rows,
            |row| &row.values,
            |row| cells(listing, row),
        )
    }

    fn excerpt(self, heading: &str, excerpt: &Excerpt) -> Self {
        self.section(
            heading,
            &excerpt.listing.columns,
            excerpt
                .rows()
                .map(|row| cells(&excerpt.listing, row))
                .collect(),
        )
    }
}

impl Datum {
    pub(super) fn cell(&self) -> Cell {
        Cell {
            text: self.text.clone(),
            order: self.order,
            ..Cell::default()
        }
    }
}

impl Sortable for Datum {
    fn key(&self) -> (Option<i64>, &str) {
        (self.order, &self.text)
    }
}
