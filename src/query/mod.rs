//! Get, describe, logs and search, as plain data for whoever asks. Credentials are masked here.

pub(crate) mod allocation;
pub(crate) mod change;
pub(crate) mod chunks;
pub(crate) mod columns;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) mod compare;
pub(crate) mod custom_columns;
mod describe;
pub(crate) mod error_lines;
pub(crate) mod field_selector;
mod get;
mod health;
pub(crate) mod holdings;
pub(crate) mod kind_names;
pub(crate) mod library;
pub(crate) mod log_filter;
#[cfg(any(feature = "web", test))]
pub(crate) mod log_overview;
pub(crate) mod log_view;
pub(crate) mod machine_config;
pub(crate) mod matcher;
#[cfg(any(feature = "web", test))]
pub(crate) mod mentions;
mod read;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod resource;
#[cfg(feature = "cli")]
pub(crate) mod safe_lines;
pub(crate) mod search;
#[cfg(any(feature = "web", test))]
pub(crate) mod source_labels;
#[cfg(any(feature = "web", test))]
pub(crate) mod structured;
pub(crate) mod trouble;
#[cfg(feature = "cli")]
mod yaml_line;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

pub(crate) use columns::Datum;
pub(crate) use describe::{Description, Excerpt, StatusRow, YamlPiece};
pub(crate) use get::{Filter, Listing, Row};
use library::Library;

use crate::{
    model::{Kind, KindRef, ObjectRef},
    store::{Store, Stored, made_up},
};

/// The listings that have been asked for. Each is made once.
#[derive(Default)]
pub(crate) struct Listings(RefCell<BTreeMap<KindRef, Rc<Listing>>>);

#[cfg(any(feature = "web", test))]
impl Listings {
    pub(crate) fn has(&self, kind: &KindRef) -> bool {
        self.0.borrow().contains_key(kind)
    }

    pub(crate) fn add(&self, kind: KindRef, listing: Listing) {
        self.0.borrow_mut().insert(kind, listing.into());
    }
}

/// The objects of the open cluster.
#[derive(Clone, Copy)]
pub(crate) struct Objects<'o, 'a> {
    pub library: &'o Library<'a>,
    pub listings: &'o Listings,
}

impl<'o> Objects<'o, '_> {
    fn store(self) -> &'o Store {
        &self.library.store
    }

    /// The Kubernetes kinds that were collected, with how many objects each has.
    pub(crate) fn kinds(self) -> impl Iterator<Item = (&'o KindRef, usize)> {
        self.store().kinds().filter(|(kind, _)| !made_up::is_made_up(kind))
    }

    /// The collected kind that a key such as `Pod` or `Node.config.openshift.io` means. A bare name prefers its usual group.
    pub(crate) fn kind(self, key: &str) -> Option<&'o KindRef> {
        let (name, group) = key.split_once('.').unwrap_or((key, ""));
        let asked = KindRef::new(name, group);
        let fitting = self.store().kinds().map(|(kind, _)| kind).filter(|kind| kind.may_be(&asked));
        fitting.min_by_key(|kind| (Kind::usual_group(name) != Some(&kind.group), &*kind.group != KindRef::CORE))
    }

    /// In the order of their namespaces and names.
    pub(crate) fn all(self, kind: &KindRef) -> Vec<Stored<'o>> {
        self.store().all(kind).into_iter().flatten().collect()
    }

    pub(crate) fn find(self, id: &ObjectRef) -> Option<Stored<'o>> {
        self.store().get(id)
    }
}
