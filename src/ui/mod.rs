//! The page, and the worker that runs the engine for it.

mod browser;
mod messages;
pub mod page;
mod views;
pub mod worker;
