//! The rows of a listing as cells, with their links and marks.

use super::{
    Route,
    sheet::{Cell, Sheet},
};
use crate::query::{Excerpt, Listing, Row};

pub(super) fn cells(listing: &Listing, row: &Row) -> Vec<Cell> {
    let mut cells: Vec<Cell> = row.values.iter().map(Cell::of).collect();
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

impl Sheet {
    pub(super) fn listing(self, route: &Route, listing: &Listing, rows: Vec<&Row>) -> Self {
        self.table_of(route, &listing.columns, rows, |row| &row.values, |row| cells(listing, row))
    }

    pub(super) fn excerpt(self, heading: &str, excerpt: &Excerpt) -> Self {
        self.section(
            heading,
            &excerpt.listing.columns,
            excerpt.rows().map(|row| cells(&excerpt.listing, row)).collect(),
        )
    }
}
