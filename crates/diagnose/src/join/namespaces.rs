//! Where each operator's pods run.

use crate::components::Component;
use std::collections::{BTreeMap, BTreeSet};

use model::{Cluster, Operator};

/// Operators relate the namespaces that they merely read too. One that more than this many relate is nobody's.
const MOST_OWNERS: usize = 2;
/// Known to be such, for an input with too few operators to show it.
const READ_BY_MANY: [&str; 5] = [
    "openshift",
    "openshift-config",
    "openshift-config-managed",
    "openshift-machine-api",
    "kube-system",
];

pub struct Namespaces<'c> {
    of_operators: BTreeMap<&'c str, Vec<String>>,
    owners: BTreeMap<String, &'c str>,
}

impl<'c> Namespaces<'c> {
    pub fn new(cluster: &'c Cluster) -> Self {
        let mut namesakes: BTreeMap<String, &str> = BTreeMap::new();
        let mut relating: BTreeMap<&str, usize> = BTreeMap::new();
        for operator in cluster.operators.iter() {
            namesakes
                .extend(named_after(operator).map(|namespace| (namespace, &*operator.meta.name)));
            related(operator)
                .into_iter()
                .for_each(|namespace| *relating.entry(namespace).or_default() += 1);
        }
        let mut all = Self {
            of_operators: BTreeMap::new(),
            owners: namesakes.clone(),
        };
        for operator in cluster.operators.iter() {
            let name = operator.meta.name.as_str();
            let is_own = |namespace: &&str| match namesakes.get(*namespace) {
                // OLM is three operators in the namespace of the first.
                Some(namesake) => name.starts_with(namesake),
                None => {
                    !READ_BY_MANY.contains(namespace)
                        && relating.get(namespace) <= Some(&MOST_OWNERS)
                }
            };
            let stated = if operator.related_namespaces.is_empty() {
                usual(name)
            } else {
                related(operator)
            };
            let own: BTreeSet<String> = stated
                .into_iter()
                .filter(is_own)
                .map(str::to_owned)
                .chain(named_after(operator))
                .collect();
            for namespace in &own {
                all.owners.entry(namespace.clone()).or_insert(name);
            }
            all.of_operators.insert(name, own.into_iter().collect());
        }
        all
    }

    /// In the order of their names.
    pub fn of(&self, operator: &str) -> &[String] {
        self.of_operators.get(operator).map_or(&[], Vec::as_slice)
    }

    /// The component that runs in it.
    pub(crate) fn component_in(&self, namespace: &str) -> Option<Component> {
        let of_owner = || Component::of_operator(self.owner_of(namespace)?);
        Component::all()
            .map(|(component, _)| component)
            .find(|component| component.runs_in(namespace))
            .or_else(of_owner)
    }

    /// Of two that share it, the one that it is named after, or else the first.
    pub(crate) fn owner_of(&self, namespace: &str) -> Option<&'c str> {
        self.owners.get(namespace).copied()
    }
}

/// For an operator without `relatedObjects`, as in a table.
fn usual(operator: &str) -> BTreeSet<&'static str> {
    let namespaces = Component::of_operator(operator)
        .into_iter()
        .flat_map(|component| &component.description().namespaces);
    namespaces.map(String::as_str).collect()
}

fn named_after(operator: &Operator) -> impl Iterator<Item = String> {
    let stem = operator.meta.name.trim_start_matches("openshift-");
    let names = [
        format!("openshift-{stem}"),
        format!("openshift-{stem}-operator"),
    ];
    names
        .into_iter()
        .filter(|namespace| namespace != "openshift-config")
}

fn related(operator: &Operator) -> BTreeSet<&str> {
    operator
        .related_namespaces
        .iter()
        .map(String::as_str)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::Meta;

    fn cluster(operators: &[(&str, &[&str])]) -> Cluster {
        let mut cluster = Cluster::default();
        for (name, related) in operators {
            cluster.operators.insert(Operator {
                meta: Meta {
                    name: (*name).to_owned(),
                    ..Meta::default()
                },
                related_namespaces: related.iter().map(|one| (*one).to_owned()).collect(),
                ..Operator::default()
            });
        }
        cluster
    }

    #[test]
    fn a_related_namespace_is_an_operators_own_unless_it_only_reads_it() {
        let cluster = cluster(&[
            (
                "disk",
                &["lobby", "shelf", "openshift-tape", "openshift-config"],
            ),
            ("drum", &["lobby", "shelf"]),
            ("tape", &["lobby", "reels", "openshift-machine-api"]),
        ]);
        let namespaces = Namespaces::new(&cluster);
        assert_eq!(
            namespaces.of("disk"),
            ["openshift-disk", "openshift-disk-operator", "shelf"]
        );
        assert_eq!(
            namespaces.of("tape"),
            ["openshift-tape", "openshift-tape-operator", "reels"]
        );
        let owners =
            ["reels", "shelf", "openshift-tape", "lobby"].map(|one| namespaces.owner_of(one));
        assert_eq!(owners, [Some("tape"), Some("disk"), Some("tape"), None]);
    }

    #[test]
    fn the_usual_namespaces_count_only_without_related_ones() {
        let (table, whole) = (
            cluster(&[("network", &[])]),
            cluster(&[("network", &["openshift-multus"])]),
        );
        assert_eq!(
            Namespaces::new(&table).owner_of("openshift-sdn"),
            Some("network")
        );
        assert_eq!(Namespaces::new(&whole).owner_of("openshift-sdn"), None);
    }
}
