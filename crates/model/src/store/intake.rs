//! What the store is to keep. The engine says so before the read.

use std::collections::BTreeMap;

use crate::{Kind, KindRef};
use serde::{Deserialize, Serialize};

/// A kind, such as `Route.route.openshift.io`, and paths of its fields, such as `spec.host`.
/// `*.route.openshift.io` stands for every kind of that group.
pub type Reads = (&'static str, &'static [&'static str]);

const ALWAYS_KEPT: [&str; 2] = ["metadata.name", "metadata.creationTimestamp"];

/// The cache's size, in packed bytes. The objects of a gather of about 2 GiB fit.
pub const CACHE_BUDGET: usize = 48 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Intake {
    declared: BTreeMap<KindRef, Vec<String>>,
    /// Whether a pack reads pods. The rules themselves read only those of applications that are in trouble.
    pub reads_all_pods: bool,
    /// Whether queries will follow. They need every object, and rules only the declared kinds.
    pub takes_all: bool,
}

impl Intake {
    pub fn declaring<'a>(
        reads: impl IntoIterator<Item = Reads>,
        of_packs: impl Iterator<Item = (&'a KindRef, &'a [String])>,
    ) -> Self {
        let mut declared: BTreeMap<KindRef, Vec<String>> = BTreeMap::new();
        let mut declare = |kind: KindRef, paths: Vec<String>| {
            declared
                .entry(kind)
                .or_insert_with(|| ALWAYS_KEPT.map(str::to_owned).into())
                .extend(paths);
        };
        reads.into_iter().for_each(|(kind, paths)| {
            declare(
                KindRef::parse(kind),
                paths.iter().map(|&path| path.to_owned()).collect(),
            )
        });
        let mut reads_all_pods = false;
        for (kind, paths) in of_packs {
            reads_all_pods |= kind.covers(&Kind::Pod.into());
            declare(kind.clone(), paths.to_vec());
        }
        for (group, paths) in declared.clone() {
            let members = declared
                .iter_mut()
                .filter(|(kind, _)| **kind != group && group.covers(kind));
            members.for_each(|(_, own)| own.extend_from_slice(&paths));
        }
        Self {
            declared,
            reads_all_pods,
            ..Self::default()
        }
    }

    /// Whether rules will read the store. They need its digests too.
    pub fn is_for_rules(&self) -> bool {
        !self.declared.is_empty()
    }

    pub fn declared_kinds(&self) -> impl Iterator<Item = &KindRef> {
        self.declared.keys()
    }

    pub fn fields_of(&self, kind: &KindRef) -> Option<&[String]> {
        let of_group = || self.declared.get(&KindRef::any_of(kind));
        self.declared.get(kind).or_else(of_group).map(Vec::as_slice)
    }

    pub fn takes(&self, kind: &KindRef) -> bool {
        self.takes_all || self.fields_of(kind).is_some()
    }

    /// Certificates and schemas are most of a gather's YAML, pack badly and are seldom looked at.
    pub(super) fn caches(&self, kind: &KindRef) -> bool {
        let is_bulky = kind.is(Kind::ConfigMap)
            || kind.is(Kind::Secret)
            || &*kind.name == "CustomResourceDefinition";
        self.takes_all && !is_bulky
    }
}
