//! The objects of one kind.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    hash::BuildHasher,
};

use fnv::FnvBuildHasher;
use serde::{Deserialize, Serialize};

use super::{Fidelity, Object, Round};

/// The objects of one kind by key, and whether that kind was collected at all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Objects<T> {
    by_key: BTreeMap<String, (T, Round)>,
    collected: bool,
    /// Whether a file of them was damaged.
    has_losses: bool,
    /// Hashes of the keys of those that are counted, and not kept.
    left_out: BTreeSet<u64>,
}

impl<T> Default for Objects<T> {
    fn default() -> Self {
        Self {
            by_key: BTreeMap::new(),
            collected: false,
            has_losses: false,
            left_out: BTreeSet::new(),
        }
    }
}

impl<T: Object> Objects<T> {
    /// Keeps the higher-ranked of two copies, in whichever order they come.
    pub fn insert(&mut self, object: T) {
        self.insert_from(object.key(), object, 0);
    }

    fn insert_from(&mut self, key: String, object: T, round: Round) {
        self.collected |= object.meta().fidelity > Fidelity::Mentioned;
        match self.by_key.entry(key) {
            Entry::Vacant(slot) => drop(slot.insert((object, round))),
            Entry::Occupied(mut slot) => {
                let (kept, kept_round) = slot.get_mut();
                let (old, new) = (kept.meta(), object.meta());
                let ago = new.created.ago.or(old.created.ago);
                if new.rank(round) > old.rank(*kept_round) {
                    (*kept, *kept_round) = (object, round);
                }
                kept.meta_mut().created.ago = ago;
            }
        }
    }

    pub(super) fn merge(&mut self, mut other: Self, round: Round) {
        other
            .by_key
            .values_mut()
            .for_each(|(_, own)| *own = round.max(*own));
        if other.by_key.len() > self.by_key.len() {
            std::mem::swap(self, &mut other);
        }
        self.collected |= other.collected;
        self.has_losses |= other.has_losses;
        self.left_out.extend(other.left_out);
        other
            .by_key
            .into_iter()
            .for_each(|(key, (object, round))| self.insert_from(key, object, round));
    }

    /// Drops the objects with these keys. They are still counted.
    pub(super) fn leave_out(&mut self, keys: &BTreeSet<String>) {
        self.by_key.retain(|key, _| !keys.contains(key));
        self.left_out.extend(keys.iter().map(|key| hash(key)));
    }

    /// About how many have come, kept or not.
    pub(super) fn seen(&self) -> usize {
        self.by_key.len() + self.left_out.len()
    }

    pub fn left_out(&self) -> usize {
        // Another copy of one may have been kept.
        let kept_after_all = self
            .by_key
            .keys()
            .take_while(|_| !self.left_out.is_empty())
            .filter(|key| self.left_out.contains(&hash(key)));
        self.left_out.len() - kept_after_all.count()
    }

    pub fn forget(&mut self, mut is_forgotten: impl FnMut(&T) -> bool) {
        self.by_key.retain(|_, (object, _)| !is_forgotten(object));
    }

    pub(super) fn copy_of(&self, is_wanted: impl Fn(&T) -> bool) -> Self
    where
        T: Clone,
    {
        let wanted = self
            .by_key
            .iter()
            .filter(|(_, (object, _))| is_wanted(object));
        let by_key = wanted
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        Self {
            by_key,
            left_out: BTreeSet::new(),
            ..*self
        }
    }

    pub(super) fn note_loss(&mut self) {
        self.has_losses = true;
    }

    pub fn forget_mentioned(&mut self) {
        self.forget(|object| object.meta().fidelity == Fidelity::Mentioned);
    }

    pub fn mark_collected(&mut self) {
        self.collected = true;
    }

    pub fn is_collected(&self) -> bool {
        self.collected
    }

    /// Whether one that is absent may only have been lost with a damaged file.
    pub fn has_losses(&self) -> bool {
        self.has_losses
    }

    pub fn count(&self) -> Option<usize> {
        self.collected.then(|| {
            self.iter()
                .filter(|one| one.meta().fidelity > Fidelity::Mentioned)
                .count()
                + self.left_out()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.by_key.get(key).map(|(object, _)| object)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut T> {
        self.by_key.get_mut(key).map(|(object, _)| object)
    }

    /// In the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.by_key.values().map(|(object, _)| object)
    }
}

fn hash(key: &str) -> u64 {
    FnvBuildHasher::default().hash_one(key)
}
