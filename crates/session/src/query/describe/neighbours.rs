//! Finds the objects around the described ones. For many of those it indexes each kind once, and does not search it for each.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    hash::BuildHasher,
};

use diagnose::join::relations::{self, LabelIndex, Selector};
use model::{KindRef, Order, store::Stored};
use rustc_hash::FxBuildHasher;

use crate::query::objects::Objects;

/// Up to this many searches are quicker than making an index.
const FEW: usize = 4;

/// By kind and namespace.
type Indices<'s, T> = RefCell<BTreeMap<(String, String), (Vec<Stored<'s>>, T)>>;

pub(super) struct Neighbours<'s, 'a> {
    objects: Objects<'s, 'a>,
    uses_index: bool,
    /// The hash of each word with the position of an object that has it, in order.
    by_word: Indices<'s, Vec<(u32, u32)>>,
    by_label: Indices<'s, LabelIndex>,
    has_events: RefCell<HashMap<String, bool>>,
}

/// The runs of the characters that names are made of.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric() && !b"-.".contains(byte))
        .filter(|word| !word.is_empty())
}

fn hash(word: &[u8]) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}

impl<'s, 'a> Neighbours<'s, 'a> {
    /// `described` is how many objects will ask.
    pub(super) fn new(objects: Objects<'s, 'a>, described: usize) -> Self {
        Self {
            objects,
            uses_index: described > FEW,
            by_word: Indices::default(),
            by_label: Indices::default(),
            has_events: RefCell::default(),
        }
    }

    /// Every object of a kind that has `name` as a value, and maybe others. An empty namespace is all of them.
    pub(super) fn mentioning(&self, kind: &str, namespace: &str, name: &str) -> Vec<Stored<'s>> {
        let objects = self.objects;
        let longest = words(name.as_bytes()).max_by_key(|word| word.len());
        let (true, Some(word)) = (self.uses_index, longest) else {
            return objects.mentioning(&objects.in_namespace(kind, namespace), name);
        };
        let mut indices = self.by_word.borrow_mut();
        let (all, index) = indices
            .entry((kind.to_owned(), namespace.to_owned()))
            .or_insert_with(|| self.index_words(objects.in_namespace(kind, namespace)));
        let wanted = hash(word);
        let from = index.partition_point(|(hash, _)| *hash < wanted);
        let found = index[from..].iter().take_while(|(hash, _)| *hash == wanted);
        found.map(|(_, at)| all[*at as usize]).collect()
    }

    fn index_words(&self, all: Vec<Stored<'s>>) -> (Vec<Stored<'s>>, Vec<(u32, u32)>) {
        let mut index = Vec::new();
        self.objects.texts(&all, &mut |at, item| {
            let mut hashes: Vec<u32> = match (item, all[at].fields()) {
                (Some(item), _) => words(item.text).map(hash).collect(),
                (None, Some(whole)) => words(whole.to_json().to_string().as_bytes())
                    .map(hash)
                    .collect(),
                (None, None) => Vec::new(),
            };
            hashes.order();
            hashes.dedup();
            index.extend(hashes.into_iter().map(|hash| (hash, at as u32)));
        });
        index.order();
        (all, index)
    }

    pub(super) fn selected_by(
        &self,
        selector: &Selector,
        kind: &KindRef,
        namespace: &str,
    ) -> Vec<Stored<'s>> {
        let mut indices = self.by_label.borrow_mut();
        let (all, index) = indices
            .entry((kind.to_string(), namespace.to_owned()))
            .or_insert_with(|| {
                let all = self.objects.in_namespace(&kind.to_string(), namespace);
                let mut labels = vec![Vec::new(); all.len()];
                self.objects.read(&all, &mut |at, object, _| {
                    labels[at] = relations::labels(object.at("metadata.labels"));
                });
                (all, LabelIndex::new(labels))
            });
        let selected = index.selected_by(selector).into_iter();
        selected.map(|at| all[at]).collect()
    }

    /// Whether the events of this namespace, or of the whole cluster, were collected.
    pub(super) fn has_events(&self, namespace: Option<&str>) -> bool {
        let mut known = self.has_events.borrow_mut();
        *known
            .entry(namespace.unwrap_or_default().to_owned())
            .or_insert_with(|| {
                let events = self.objects.resources_called("events");
                events
                    .iter()
                    .any(|events| self.objects.covers(events, namespace))
            })
    }
}
