//! Finds the names of objects in any text.

use model::{
    Kind, KindRef, ObjectRef, Order,
    store::Stored,
    text::links::{self, Links},
};
use rustc_hash::FxHashMap;

use super::objects::Objects;

/// Where several kinds have one name, the first of these is meant. No other kind is found by its bare name.
const KINDS: [&str; 16] = [
    "Node",
    "Pod",
    "Machine",
    "CertificateSigningRequest",
    "Namespace",
    "ClusterOperator",
    "MachineConfig",
    "MachineSet",
    "Deployment",
    "DaemonSet",
    "StatefulSet",
    "ReplicaSet",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Service",
    "ClusterServiceVersion",
];

/// By `namespace/name`, and by the bare name where that is no ordinary word and only one namespace has it.
pub struct Names(FxHashMap<String, Option<ObjectRef>>);

impl Names {
    pub fn of(objects: Objects) -> Self {
        let mut kinds: Vec<&KindRef> = objects
            .kinds()
            .map(|(kind, _)| kind)
            .filter(|kind| !kind.is(Kind::Event))
            .collect();
        let rank = |kind: &KindRef| {
            KINDS
                .iter()
                .position(|name| objects.kind(name) == Some(kind))
        };
        kinds.order_by_key(|kind| rank(kind).unwrap_or(KINDS.len()));
        let mut names: FxHashMap<String, Option<ObjectRef>> = FxHashMap::default();
        for (kind, is_found_bare) in kinds.into_iter().map(|kind| (kind, rank(kind).is_some())) {
            for id in objects.all(kind).into_iter().map(Stored::id) {
                if id.namespace.is_some() {
                    names.entry(id.key()).or_insert_with(|| Some(id.clone()));
                }
                if is_found_bare && id.name.contains(|c: char| c == '-' || c.is_ascii_digit()) {
                    let known = names
                        .entry(id.name.to_string())
                        .or_insert_with(|| Some(id.clone()));
                    known.take_if(|known| known.kind == id.kind && *known != id);
                }
            }
        }
        Self(names)
    }

    pub(crate) fn add_those_in(&self, text: &str, links: &mut Links) {
        for name in links::candidates(text).map(|range| &text[range]) {
            if let Some(Some(id)) = self.0.get(name)
                && !links.contains_key(name)
            {
                links.insert(name.to_owned(), id.route());
            }
        }
    }
}
