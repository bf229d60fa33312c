//! The two sides of a comparison.

use model::store::Stored;
use report::Report;

use crate::query::objects::Objects;

#[derive(Clone, Copy)]
pub struct Side<'s, 'a> {
    pub report: &'s Report,
    pub objects: Objects<'s, 'a>,
}

/// One object before and after. A side that lacks it has None.
pub(super) type Pair<'s> = [Option<Stored<'s>>; 2];
