//! The store that the objects of one member go to.

use std::sync::Arc;

use model::{
    document::Syntax,
    store::{File, Intake, Store, Writer},
};

/// Where the objects of one member go.
pub struct Destination<'d> {
    pub store: &'d mut Store,
    pub intake: &'d Intake,
    /// Packed bytes that the store's cache of texts may still take.
    pub cache_room: &'d mut usize,
    pub origin: &'d Arc<str>,
    pub path: &'d Arc<str>,
}

impl Destination<'_> {
    pub(super) fn writer(&mut self, syntax: Syntax) -> Writer<'_> {
        let file = File {
            origin: self.origin.clone(),
            path: self.path.clone(),
            syntax,
        };
        Writer::new(self.store, self.intake, self.cache_room, file)
    }
}
