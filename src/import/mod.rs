//! Members to facts, one importer a format, and facts to clusters.

mod assemble;
mod batch;
mod budget;
mod collector_log;
mod coverage;
pub(crate) mod crew;
mod cut;
mod digest;
mod documents;
pub(crate) mod dumps;
pub(crate) mod encoding;
mod facts;
mod importer;
mod index;
mod intervals;
mod line_reader;
pub(crate) mod log;
mod long_log;
mod member;
mod mentions;
pub(crate) mod misfit;
pub(crate) mod objects;
pub(crate) mod origin;
mod outcome;
pub(crate) mod parcel;
mod paste;
pub(crate) mod pipeline;
pub(crate) mod prow;
pub(crate) mod route;
pub(crate) mod x509;

pub use assemble::{Gather, Opened};
pub(crate) use batch::Parser;
pub(crate) use coverage::is_whole;
pub use importer::Importer;
pub use log::Watchlist;
