//! The people and groups that the cluster's objects name.

use std::collections::BTreeSet;

use model::{
    document::jsonpath,
    store::{Reads, Store},
};

const REQUESTER: &str = "openshift.io/requester";
const BINDINGS: [&str; 2] = [
    "RoleBinding.rbac.authorization.k8s.io",
    "ClusterRoleBinding.rbac.authorization.k8s.io",
];
/// Each of these fields is a name, or a list of names.
const ACCOUNTS: &[Reads] = &[
    (
        "User.user.openshift.io",
        &["metadata.name", "fullName", "groups"],
    ),
    ("Group.user.openshift.io", &["metadata.name", "users"]),
    (
        "Identity.user.openshift.io",
        &["providerUserName", "user.name", "extra.name"],
    ),
];

pub(crate) const READS: &[&[Reads]] = &[
    ACCOUNTS,
    &[
        (BINDINGS[0], &["subjects"]),
        (BINDINGS[1], &["subjects"]),
        (
            "Namespace.core",
            &["metadata.annotations.openshift.io/requester"],
        ),
    ],
];

/// The system's own users and groups are among them.
pub fn names(store: &Store) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for (kind, paths) in ACCOUNTS {
        for (_, account) in store.fields_of(kind) {
            let fields = paths
                .iter()
                .flat_map(|path| jsonpath::select(account, path));
            names.extend(
                fields
                    .flat_map(|field| field.items())
                    .map(|name| name.text()),
            );
        }
    }
    for (_, binding) in BINDINGS.into_iter().flat_map(|kind| store.fields_of(kind)) {
        let subjects = binding.get("subjects").items();
        let people =
            subjects.filter(|subject| ["User", "Group"].contains(&subject.get("kind").text()));
        names.extend(people.map(|subject| subject.get("name").text()));
    }
    for (_, namespace) in store.fields_of("Namespace.core") {
        names.insert(namespace.at("metadata.annotations").get(REQUESTER).text());
    }
    names.remove("");
    names
}
