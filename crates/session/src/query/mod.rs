//! Get, describe, logs and search, as plain data for whoever asks. Credentials are masked here.

pub mod allocation;
pub mod change;
pub mod chunks;
pub mod columns;
pub mod compare;
pub mod custom_columns;
mod describe;
pub(crate) mod error_lines;
pub mod field_selector;
mod get;
mod health;
pub(crate) mod holdings;
pub mod kind_names;
pub mod library;
pub mod log_filter;
pub mod log_overview;
pub(crate) mod log_view;
pub mod machine_config;
pub mod matcher;
pub mod mentions;
mod read;
pub mod resource;
pub mod safe_lines;
pub mod search;
pub(crate) mod source_labels;
pub mod structured;
pub mod trouble;
mod yaml_line;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use model::{
    Kind, KindRef, ObjectRef,
    store::{Store, Stored, made_up},
};

use library::Library;

pub use columns::Datum;
pub use describe::{Description, Excerpt, StatusRow, YamlPiece};
pub use get::{Filter, Listing, Row};

/// The listings that have been asked for. Each is made once.
#[derive(Default)]
pub struct Listings(RefCell<BTreeMap<KindRef, Rc<Listing>>>);

impl Listings {
    pub fn has(&self, kind: &KindRef) -> bool {
        self.0.borrow().contains_key(kind)
    }

    pub fn add(&self, kind: KindRef, listing: Listing) {
        self.0.borrow_mut().insert(kind, listing.into());
    }
}

/// The objects of the open cluster.
#[derive(Clone, Copy)]
pub struct Objects<'o, 'a> {
    pub library: &'o Library<'a>,
    pub listings: &'o Listings,
}

impl<'o> Objects<'o, '_> {
    fn store(self) -> &'o Store {
        &self.library.store
    }

    /// The Kubernetes kinds that were collected, with how many objects each has.
    pub fn kinds(self) -> impl Iterator<Item = (&'o KindRef, usize)> {
        self.store()
            .kinds()
            .filter(|(kind, _)| !made_up::is_made_up(kind))
    }

    /// The collected kind that a key such as `Pod` or `Node.config.openshift.io` means. A bare name prefers its usual group.
    pub fn kind(self, key: &str) -> Option<&'o KindRef> {
        let (name, group) = key.split_once('.').unwrap_or((key, ""));
        let asked = KindRef::new(name, group);
        let fitting = self
            .store()
            .kinds()
            .map(|(kind, _)| kind)
            .filter(|kind| kind.may_be(&asked));
        fitting.min_by_key(|kind| {
            (
                Kind::usual_group(name) != Some(&kind.group),
                &*kind.group != KindRef::CORE,
            )
        })
    }

    /// In the order of their namespaces and names.
    pub fn all(self, kind: &KindRef) -> Vec<Stored<'o>> {
        self.store().all(kind).into_iter().flatten().collect()
    }

    pub fn find(self, id: &ObjectRef) -> Option<Stored<'o>> {
        self.store().get(id)
    }
}
