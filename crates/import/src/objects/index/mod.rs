//! Enters objects of any kind in the store.

mod completeness;
mod destination;
mod indexer;
mod insights;
mod reports;
mod wanted;

pub use destination::Destination;
pub(crate) use indexer::{Indexer, index_file};
pub use reports::ToolReport;
pub(crate) use wanted::is_worth_indexing;
