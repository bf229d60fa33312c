//! Notes the files of an inner archive that no importer wants, so that they can be browsed and searched all the same.
//!
//! No verdict rests on such an archive, so damage to it is not reported as a gap. The archive itself is then listed
//! beside its readable members, and opening it shows the error.

use std::{
    cell::RefCell,
    io::{self, BufRead, Read},
    sync::Arc,
};

use super::{
    Spot, Visitor, Walker,
    index::Index,
    stream::buffered,
    waiting::{Pending, at_once, ready},
    walk,
};

/// A visitor that opens no member, so that a walk only fills the index.
#[derive(Default)]
struct IndexOnly {
    has_met_damage: bool,
}

impl Visitor for IndexOnly {
    fn wants(&mut self, _: &str, _: Option<u64>) -> bool {
        false
    }

    fn file(&mut self, _: &Arc<str>, _: &mut dyn BufRead) -> Pending<'_, io::Result<()>> {
        ready(Ok(()))
    }

    fn unreadable(&mut self, _: &str, _: &str) {
        self.has_met_damage = true;
    }
}

/// By name, since telling by content would mean starting to unpack every compressed log.
pub(super) fn is_named_like_an_archive(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.')
        .skip(1)
        .any(|ending| ["tar", "tgz", "txz", "tbz2", "zip"].contains(&ending))
}

/// The index of a file in a folder that no importer wants. Only an archive is opened for it.
pub fn index_of_unwanted(path: &str, size: u64, input: &mut dyn Read) -> Index {
    if !is_named_like_an_archive(path) {
        return Index::of_unread(path, size);
    }
    let (index, mut visitor) = (RefCell::<Index>::default(), IndexOnly::default());
    at_once(walk(path, true, input, &mut visitor, Some(&index)));
    let mut index = index.into_inner();
    if visitor.has_met_damage {
        index.members.retain(|member| &*member.path != path);
        index.add(&path.into(), Some(size), false);
    }
    index
}

impl Walker<'_> {
    /// Adds the members of an unwanted inner archive to the index. Its bytes count against a separate budget, so that
    /// making an index never changes the verdict.
    pub(super) fn list(&mut self, spot: Spot, archive: &mut dyn BufRead) -> io::Result<()> {
        let members = self
            .index
            .map_or(0, |index| index.borrow().members.len() as u64);
        let budget = self.listing_budget;
        let mut lister = Walker {
            visitor: &mut IndexOnly::default(),
            budget,
            members,
            ..*self
        };
        let outcome = at_once(lister.open(spot, &mut buffered(budget.count_input(archive))));
        if outcome.is_err() {
            self.note(spot.path, spot.size, false);
        }
        outcome
    }
}
