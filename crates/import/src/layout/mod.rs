//! What a path says of a file, and which files make one gather.

pub mod assemble;
pub(crate) mod collector_log;
pub(crate) mod coverage;
mod distribution;
pub mod dumps;
mod followers;
pub mod graph_data;
pub(crate) mod misfit;
pub mod origin;
pub mod prow;
pub mod route;
