//! The handle through which every query reaches the objects of the open cluster. The other files here add its methods.

use model::{
    Kind, KindRef, ObjectRef,
    store::{Store, Stored, made_up},
};

use super::{columns::Clock, library::Library, listing::Listings};

/// The objects of the open cluster.
#[derive(Clone, Copy)]
pub struct Objects<'o, 'a> {
    pub library: &'o Library<'a>,
    pub listings: &'o Listings,
}

impl<'o> Objects<'o, '_> {
    /// Counts ages from the time of the gather.
    pub fn clock(self) -> Clock {
        Clock(self.library.now)
    }

    pub(super) fn store(self) -> &'o Store {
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

/// `PATH:LINE` of an object in the input.
pub fn source_of(object: Stored) -> String {
    format!("{}:{}", object.file().path, object.line())
}
