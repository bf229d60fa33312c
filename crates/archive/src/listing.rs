//! Notes the files of an inner archive that no importer wants, so that they can be browsed and searched all the same.
//!
//! No verdict rests on it, so its damage is no gap. A damaged one stands beside what could be listed of it, as a file
//! that says so when it is opened.

use std::{
    cell::RefCell,
    io::{self, BufRead, Read},
};

use super::{
    Spot, Visitor, Walker, buffered,
    index::Index,
    waiting::{NeverWaiting, at_once},
    walk,
};

/// Wants nothing, so that a walk only fills the index.
#[derive(Default)]
struct Passer {
    has_met_damage: bool,
}

impl Visitor for Passer {
    fn wants(&mut self, _: &str, _: Option<u64>) -> bool {
        false
    }

    fn file(&mut self, _: &str, _: &mut dyn BufRead) -> io::Result<()> {
        Ok(())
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
    let (index, mut passer) = (RefCell::<Index>::default(), Passer::default());
    walk(path, true, input, &mut passer, Some(&index));
    let mut index = index.into_inner();
    if passer.has_met_damage {
        index.members.retain(|member| member.path != path);
        index.add(path, Some(size), false);
    }
    index
}

impl Walker<'_> {
    /// Has limits of its own, so that a verdict is the same with an index and without.
    pub(super) fn list(&mut self, spot: Spot, archive: &mut dyn BufRead) -> io::Result<()> {
        let members = self
            .index
            .map_or(0, |index| index.borrow().members.len() as u64);
        let budget = self.listing_budget;
        let mut lister = Walker {
            visitor: &mut NeverWaiting(&mut Passer::default()),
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
