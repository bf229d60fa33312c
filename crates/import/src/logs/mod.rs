//! A log to its signals: folded errors, a crash, and operator transitions.

mod crash;
mod currency;
pub mod fold;
mod installer;
pub(crate) mod line_reader;
pub(crate) mod long_log;
mod pieces;
mod runs;
mod scanner;
mod standing;
pub mod status;
mod watchlist;

pub use crash::crash_in;
pub(crate) use scanner::Scanner;
pub use watchlist::Watchlist;
