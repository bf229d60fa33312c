//! Of which kinds, in which namespaces, a file proves that the input has every object.

use model::{
    KindRef, KnownKind,
    document::{Ending, Item, Role},
};
use regex::regex;

/// A must-gather has a file for each object of these kinds. Of other kinds it has those that an operator names.
const GATHERED_WHOLE: [&str; 6] = [
    "Machine",
    "MachineConfigPool",
    "MachineSet",
    "Node",
    "PersistentVolume",
    "StorageClass",
];

#[derive(Default)]
pub(super) struct Completeness {
    /// Those of the items of a List whose end is still to come.
    listed: Vec<(KindRef, String)>,
    proven: Vec<(KindRef, String)>,
}

impl Completeness {
    pub(super) fn take(&mut self, item: &Item, kind: &KindRef, namespace: &str, path: &str) {
        let is_new = |all: &[(KindRef, String)]| {
            all.last()
                .is_none_or(|(last, its)| last != kind || its != namespace)
        };
        if item.role == Role::InList && is_new(&self.listed) {
            self.listed.push((kind.clone(), namespace.to_owned()));
        } else if item.role == Role::Alone
            && GATHERED_WHOLE.contains(&&*kind.name)
            && (path.contains("cluster-scoped-resources/") || namespace_in(path).is_some())
        {
            self.proven.push((kind.clone(), namespace.to_owned()));
        }
    }

    /// `kind` and `namespace` are what the List or its path says. An empty List has no item to tell them.
    pub(super) fn end_list(
        &mut self,
        rest: &Item,
        kind: Option<KindRef>,
        path: &str,
        namespace: Option<&str>,
    ) {
        let listed = std::mem::take(&mut self.listed);
        if rest.ending == Ending::Lost {
            return;
        }
        self.proven.extend(listed);
        let Some(kind) = kind else { return };
        if KnownKind::of(&kind).is_some_and(|known| !known.is_namespaced) {
            self.proven.push((kind, String::new()));
        } else if let Some(namespace) = namespace.or_else(|| namespace_in(path)) {
            self.proven.push((kind, namespace.to_owned()));
        }
    }

    pub(super) fn proven(self) -> Vec<(KindRef, String)> {
        self.proven
    }
}

/// As a must-gather and a support bundle file a namespace's objects.
fn namespace_in(path: &str) -> Option<&str> {
    let found = regex!(r"(?:^|/)(?:namespaces/([^/]+)/|cluster-resources/[^/]+/([^/.]+)\.json$)")
        .captures(path)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}
