//! Turns the members of archives into facts, and sorts the facts into clusters.

mod digest;
pub mod encoding;
pub mod layout;
pub mod logs;
pub mod objects;
mod paste;
pub mod pipeline;

pub use layout::{
    assemble::{Gather, Opened},
    coverage::is_whole,
};
pub use logs::Watchlist;
pub use pipeline::{batch::Parser, importer::Importer};
