//! Gets at an object's whole tree: in its facts, in the cache, or by reading the input again.

use std::{collections::BTreeMap, io::BufRead};

use archive::{peek::Peeked, sniff};
use diagnose::join::relations::{self, Selector};
use import::{
    layout::dumps::cluster_info::{self, Lists},
    objects::lists,
};
use model::{
    Kind, KindRef, Order,
    document::{BULKY_FIELDS, Field, Item, Role, Syntax},
    store::{Document, Packed, Stored},
    text::redact::tree::TreeMasker,
};
use serde_json::Value;

use super::objects::Objects;

/// Takes an object's index among those that were asked for, its tree, and its text if it is a document.
type Each<'e> = &'e mut dyn FnMut(usize, Field, Option<&Item>);

/// By origin and path, the indices of a file's objects by their ordinals.
type Uncached<'s> = BTreeMap<(&'s str, &'s str), BTreeMap<u32, usize>>;

impl<'o> Objects<'o, '_> {
    /// Calls `each` with every object of the kind that `key` means.
    pub fn each(self, key: &str, mut each: impl FnMut(Stored<'o>, Field)) {
        let objects = self.in_namespace(key, "");
        self.read(&objects, &mut |index, object, _| {
            each(objects[index], object)
        });
    }

    /// Calls `each` in the order that is quickest. An object that can no longer be read is left out, and the
    /// library notes why.
    pub fn read(self, objects: &[Stored], each: Each) {
        self.read_without(BULKY_FIELDS, objects, each);
    }

    /// Reads as [`Self::read`] does, but leaves out the fields `skipped` and no others.
    pub fn read_without(self, skipped: &[&str], objects: &[Stored], each: Each) {
        self.texts(
            objects,
            &mut |index, item| match (item, objects[index].file()) {
                (Some(item), file) => {
                    file.syntax
                        .with_object(&file.path, item, skipped, |object| {
                            each(index, object, Some(item))
                        });
                }
                (None, _) => {
                    if let Some(whole) = objects[index].fields() {
                        each(index, whole, None);
                    }
                }
            },
        );
    }

    /// Whole objects as JSON without the metadata fields `skipped`, in the order given. One that can no longer be read is
    /// left out.
    pub fn values<'s>(
        self,
        objects: &[Stored<'s>],
        skipped: &[&str],
        shows_secrets: bool,
    ) -> Vec<(Stored<'s>, Value)> {
        let (mut values, mut masker) = (vec![None; objects.len()], TreeMasker::default());
        self.read_without(skipped, objects, &mut |index, object, _| {
            let mut value = object.to_json();
            // A parser may keep the fields that it was told it can skip.
            if let Some(metadata) = value.get_mut("metadata").and_then(Value::as_object_mut) {
                metadata.retain(|key, _| !skipped.contains(&&**key));
            }
            if !shows_secrets {
                masker.mask(&mut value, objects[index].id().kind.is(Kind::Secret));
            }
            values[index] = Some(value);
        });
        objects
            .iter()
            .zip(values)
            .filter_map(|(&stored, value)| Some((stored, value?)))
            .collect()
    }

    /// Calls `each` with the index and the tree of each object, which is masked unless `shows_secrets`. Whatever selects
    /// or sorts by a field of the user's choice reads this way, or its result would tell a masked value.
    pub fn read_as_shown(
        self,
        objects: &[Stored],
        shows_secrets: bool,
        each: &mut dyn FnMut(usize, Field),
    ) {
        let mut masker = TreeMasker::default();
        self.read(objects, &mut |index, object, _| {
            let is_secret = objects[index].id().kind.is(Kind::Secret);
            if shows_secrets || !masker.finds_any(object, is_secret) {
                return each(index, object);
            }
            let mut masked = object.to_json();
            masker.mask(&mut masked, is_secret);
            let text = masked.to_string();
            let item = Item::whole(text.as_bytes(), 1, Role::Alone);
            Syntax::Json.with_object(&objects[index].file().path, &item, &[], |object| {
                each(index, object)
            });
        });
    }

    /// The objects for which `is_wanted` holds, in the order given.
    pub fn matching<'s>(
        self,
        objects: Vec<Stored<'s>>,
        shows_secrets: bool,
        is_wanted: impl Fn(Field) -> bool,
    ) -> Vec<Stored<'s>> {
        let mut passes = vec![false; objects.len()];
        self.read_as_shown(&objects, shows_secrets, &mut |index, object| {
            passes[index] = is_wanted(object)
        });
        objects
            .into_iter()
            .zip(passes)
            .filter_map(|(object, passes)| passes.then_some(object))
            .collect()
    }

    /// The objects of the kind that `key` means. An empty namespace stands for all namespaces.
    pub(super) fn in_namespace(self, key: &str, namespace: &str) -> Vec<Stored<'o>> {
        match self.kind(key) {
            None => Vec::new(),
            Some(kind) if namespace.is_empty() => self.all(kind),
            Some(kind) => self.store().in_namespace(kind, namespace),
        }
    }

    /// The objects of a kind in `namespace` that a Service's or a workload's `selector` selects.
    pub(super) fn selected_by(
        self,
        selector: &Selector,
        kind: &KindRef,
        namespace: &str,
    ) -> Vec<Stored<'o>> {
        let all = self.in_namespace(&kind.to_string(), namespace);
        // Unmasked labels are safe here: the selector comes from the cluster, not from the user.
        self.matching(all, true, |object| {
            selector.selects(&relations::labels(object.at("metadata.labels")))
        })
    }

    /// The objects in whose text `word` may stand. This is far quicker than parsing them all.
    pub fn mentioning<'s>(self, objects: &[Stored<'s>], word: &str) -> Vec<Stored<'s>> {
        let (finder, mut found) = (memchr::memmem::Finder::new(word), Vec::new());
        self.texts(objects, &mut |index, item| {
            found.extend(
                item.is_none_or(|item| finder.find(item.text).is_some())
                    .then_some(index),
            )
        });
        found.order();
        found.into_iter().map(|index| objects[index]).collect()
    }

    /// Calls `each` with the index and the text of each object. One that was read from no YAML or JSON has no text.
    pub(super) fn texts(self, objects: &[Stored], each: &mut dyn FnMut(usize, Option<&Item>)) {
        let (mut cached, mut uncached) = (Vec::new(), Uncached::new());
        for (index, object) in objects.iter().enumerate() {
            match (object.document(), object.cached()) {
                (Some(document), Some(_)) => cached.push((index, document)),
                (Some(document), None) => {
                    let file = object.file();
                    uncached
                        .entry((&file.origin, &file.path))
                        .or_default()
                        .insert(document.ordinal, index);
                }
                (None, _) => each(index, None),
            }
        }
        let mut parse = |index: usize, item: &Item| each(index, Some(item));
        from_cache(objects, cached, &mut parse);
        self.read_again(objects, &uncached, &mut parse);
    }

    fn read_again(
        self,
        objects: &[Stored],
        uncached: &Uncached,
        parse: &mut dyn FnMut(usize, &Item),
    ) {
        if uncached.is_empty() {
            return;
        }
        let library = self.library;
        let wanted_in = |file: usize| uncached.get(&(library.origin(file), library.path(file)));
        let files: Vec<usize> = (0..library.count())
            .filter(|&file| wanted_in(file).is_some())
            .collect();
        library.read(&files, &mut |file, content| {
            let Some((wanted, &first)) =
                wanted_in(file).and_then(|wanted| Some((wanted, wanted.values().next()?)))
            else {
                return;
            };
            let mut ordinal = 0;
            let mut content = Peeked::new(content, sniff::HEAD);
            let mut content: Box<dyn BufRead> =
                if cluster_info::is_whole(&model::text::lossy(content.head())) {
                    Box::new(Lists::new(&mut content, |_| {}))
                } else {
                    Box::new(&mut content)
                };
            // The first pass has reported a file that is damaged.
            let _ = lists::split(objects[first].file().syntax, &mut content, &mut |item| {
                if let Some(&index) = wanted.get(&ordinal) {
                    parse(index, &item);
                }
                ordinal += 1;
            });
        });
    }
}

fn from_cache(
    objects: &[Stored],
    mut cached: Vec<(usize, Document)>,
    parse: &mut dyn FnMut(usize, &Item),
) {
    // Objects that were packed together then follow each other.
    cached.order_by_key(|&(index, document)| (&objects[index].file().path, document.ordinal));
    let (mut open, mut texts): (Option<&Packed>, Vec<u8>) = (None, Vec::new());
    for (index, document) in cached {
        let Some((packed, range)) = objects[index].cached() else {
            continue;
        };
        if !open.is_some_and(|open| open.is(packed)) {
            (open, texts) = (Some(packed), packed.unpacked());
        }
        let text = texts.get(range).unwrap_or_default();
        parse(
            index,
            &Item::whole(text, objects[index].line(), document.role),
        );
    }
}
