//! Runs the stages from input to report, and answers questions about what was read. The page's worker and the command line share it.

pub mod build;
pub mod engine;
pub mod explore;
pub mod packs;
pub mod query;
pub mod received;
pub mod runs;
mod saved_cases;

pub use engine::Engine;
