//! The answers of queries, as the page's sheets. Nothing here parses or diagnoses.
//!
//! Credentials are masked in every answer, unless the query names the one piece to reveal.

mod answer;
mod explorer;
pub mod jobs;
mod page;
mod rows;
pub mod sheets;

pub use crate::query::library::{Library, Scope};
pub use explorer::Explorer;
