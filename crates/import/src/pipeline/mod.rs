//! Parses members on any number of workers, and merges the results in the order of the input.

pub mod batch;
pub mod budget;
pub mod chunk;
pub mod dispatch;
pub mod facts;
pub mod importer;
pub mod member;
pub mod outcome;
pub mod pool;
