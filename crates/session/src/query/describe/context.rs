//! The object that is being described, and lookups of the objects around it.

use std::rc::Rc;

use model::{
    document::{Item, Kept, Role, Syntax},
    store::Stored,
};
use serde_json::Value;

use super::{neighbours::Neighbours, writer};
use crate::query::objects::Objects;

pub(super) struct Context<'s, 'a> {
    pub objects: Objects<'s, 'a>,
    pub neighbours: Rc<Neighbours<'s, 'a>>,
    pub stored: Stored<'s>,
    pub shows_secrets: bool,
}

/// The objects as trees. Credentials are masked here and not in the finished text, where a value no longer stands beside
/// the key that shows it to be one.
pub(super) fn trees<'s>(
    objects: Objects,
    all: &[Stored<'s>],
    shows_secrets: bool,
) -> Vec<(Stored<'s>, Kept)> {
    let tree = |(stored, value): (Stored<'s>, Value)| {
        let text = serde_json::to_string_pretty(&value).ok()?;
        let item = Item::whole(text.as_bytes(), 1, Role::Alone);
        Some((
            stored,
            Syntax::Json.with_object(&stored.file().path, &item, &[], |object| {
                Kept::of(object, &[""])
            })?,
        ))
    };

    objects
        .values(all, &["managedFields"], shows_secrets)
        .into_iter()
        .filter_map(tree)
        .collect()
}

impl<'s> Context<'s, '_> {
    /// The objects of a kind in whose text `word` stands. An empty namespace is all of them.
    pub(super) fn mentioning(&self, kind: &str, namespace: &str, word: &str) -> Vec<Stored<'s>> {
        self.neighbours.mentioning(kind, namespace, word)
    }

    /// The objects of a kind in the described object's namespace that mention `word`.
    pub(super) fn near(&self, kind: &str, word: &str) -> Vec<Kept> {
        self.within(kind, self.stored.namespace(), word)
    }

    pub(super) fn within(&self, kind: &str, namespace: &str, word: &str) -> Vec<Kept> {
        trees(
            self.objects,
            &self.mentioning(kind, namespace, word),
            self.shows_secrets,
        )
        .into_iter()
        .map(|(_, tree)| tree)
        .collect()
    }

    /// The objects of a kind whose controller is the described object.
    pub(super) fn owned(&self, kind: &str) -> Vec<Kept> {
        let id = self.stored.id();
        let mut all = self.near(kind, &id.name);
        all.retain(|one| {
            writer::controller(one.root()) == Some(format!("{}/{}", id.kind.name, id.name))
        });
        all
    }
}
