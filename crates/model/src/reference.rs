//! The one identity of an object. Subjects, events, logs and views all use it.

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use crate::text::route::Route;
use serde::{Deserialize, Serialize};

use super::Kind;

/// A name that many objects share.
pub type Name = Arc<str>;

const MACHINE_API: &str = "openshift-machine-api";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KindRef {
    pub name: Name,
    /// [`KindRef::CORE`] for Kubernetes' first group, and empty if the input does not say.
    pub group: Name,
}

impl KindRef {
    pub const CORE: &str = "core";

    pub fn new(name: &str, group: &str) -> Self {
        Self {
            name: name.into(),
            group: Kind::home_group(name, group).into(),
        }
    }

    /// From an object's own `kind` and `apiVersion`.
    pub fn of_object(name: &str, api_version: &str) -> Self {
        if api_version.is_empty() {
            Self::parse(name)
        } else {
            Self::new(name, Self::group_of(api_version))
        }
    }

    pub fn group_of(api_version: &str) -> &str {
        api_version
            .rsplit_once('/')
            .map_or(Self::CORE, |(group, _)| group)
    }

    /// `Route.route.openshift.io`, or a bare name, which stands for its usual group if it has one.
    pub fn parse(key: &str) -> Self {
        let (name, group) = key
            .split_once('.')
            .unwrap_or_else(|| (key, Kind::usual_group(key).unwrap_or_default()));
        Self::new(name, group)
    }

    /// Stands for every kind of its group.
    pub(crate) fn any_of(kind: &Self) -> Self {
        static ANY: LazyLock<Name> = LazyLock::new(|| "*".into());
        Self {
            name: ANY.clone(),
            group: kind.group.clone(),
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self == other || (&*self.name == "*" && self.group == other.group)
    }

    /// The kind's plural, as the API server derives it.
    pub fn plural(&self) -> String {
        let kind = &*self.name;
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| kind.ends_with(ending));
        match kind.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
            _ if ends_in(&["Endpoints", "Constraints"]) => kind.to_owned(),
            _ if ends_in(&["s", "S", "x", "ch", "sh"]) => format!("{kind}es"),
            _ => format!("{kind}s"),
        }
    }

    /// The kind's name as an argument of `oc`.
    pub fn in_command(&self) -> String {
        let is_plain = self.group.is_empty()
            || [Self::CORE, "apps", "batch", "policy"].contains(&&*self.group);
        if is_plain {
            self.name.to_string()
        } else {
            format!("{}.{}", self.name, self.group)
        }
        .to_ascii_lowercase()
    }

    /// Whether the two may be one kind. An unknown group matches any.
    pub fn may_be(&self, other: &Self) -> bool {
        self.name == other.name
            && (self.group == other.group || self.group.is_empty() || other.group.is_empty())
    }

    pub fn is_of_a_host(&self) -> bool {
        [Kind::Machine, Kind::Node, Kind::Csr]
            .into_iter()
            .any(|kind| self.is(kind))
    }

    pub fn is(&self, kind: Kind) -> bool {
        (&*self.name, &*self.group) == (kind.name(), kind.group())
    }
}

/// Writes the name with its group, unless the name alone implies that group.
impl fmt::Display for KindRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.group.is_empty() || Kind::usual_group(&self.name) == Some(&self.group) {
            f.write_str(&self.name)
        } else {
            write!(f, "{}.{}", self.name, self.group)
        }
    }
}

impl From<Kind> for KindRef {
    fn from(kind: Kind) -> Self {
        Self::new(kind.name(), kind.group())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct ObjectRef {
    pub kind: KindRef,
    /// None for an object of the whole cluster, and where the input does not say.
    pub namespace: Option<Name>,
    pub name: Name,
}

impl ObjectRef {
    /// An empty namespace is none.
    pub fn new(kind: impl Into<KindRef>, namespace: &str, name: &str) -> Self {
        Self {
            kind: kind.into(),
            namespace: (!namespace.is_empty()).then(|| namespace.into()),
            name: name.into(),
        }
    }

    /// A reference by name alone, for a kind whose names are unique in the cluster.
    pub fn named(kind: Kind, name: &str) -> Self {
        Self::new(
            kind,
            if matches!(kind, Kind::Machine | Kind::MachineSet) {
                MACHINE_API
            } else {
                ""
            },
            name,
        )
    }

    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or_default()
    }

    fn is_of_machine_api(&self) -> bool {
        self.kind.is(Kind::Machine) || self.kind.is(Kind::MachineSet)
    }

    /// Whether the two may be one object. A part that either does not know matches anything.
    pub fn may_be(&self, other: &Self) -> bool {
        let namespaces = self.namespace.as_ref().zip(other.namespace.as_ref());
        self.name == other.name
            && self.kind.may_be(&other.kind)
            && namespaces.is_none_or(|(own, its)| own == its)
    }

    /// `namespace/name`, or the name alone.
    pub fn key(&self) -> String {
        self.namespace.as_ref().map_or_else(
            || self.name.to_string(),
            |namespace| format!("{namespace}/{}", self.name),
        )
    }

    /// As a finding's `subjects` give it: without its group, and a Machine without the namespace that all share.
    pub fn subject(&self) -> String {
        let key = if self.is_of_machine_api() {
            self.name.to_string()
        } else {
            self.key()
        };
        format!("{}/{key}", self.kind.name)
    }

    /// Reads a subject, or the form that [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Self {
        let (kind, key) = text.split_once('/').unwrap_or(("", text));
        let (namespace, name) = key.split_once('/').unwrap_or(("", key));
        let id = Self::new(KindRef::parse(kind), namespace, name);
        if id.is_of_machine_api() && namespace.is_empty() {
            Self::new(id.kind, MACHINE_API, name)
        } else {
            id
        }
    }

    pub fn route(&self) -> Route {
        Route::object(&self.kind.to_string(), self.namespace(), &self.name)
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.key())
    }
}

impl From<String> for ObjectRef {
    fn from(text: String) -> Self {
        Self::parse(&text)
    }
}

impl From<ObjectRef> for String {
    fn from(id: ObjectRef) -> Self {
        id.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_of_two_groups_stay_apart_as_text() {
        let old = ObjectRef::named(Kind::Machine, "w-1");
        let new = ObjectRef::new(
            KindRef::of_object("Machine", "cluster.x-k8s.io/v1beta1"),
            "capi",
            "w-1",
        );
        assert_eq!(
            [old.subject(), new.subject()],
            ["Machine/w-1", "Machine/capi/w-1"]
        );
        assert_eq!(new.to_string(), "Machine.cluster.x-k8s.io/capi/w-1");
        assert_eq!(
            [
                ObjectRef::parse(&old.subject()),
                ObjectRef::parse(&new.to_string())
            ],
            [old.clone(), new.clone()]
        );
        assert!(!old.may_be(&new));
    }

    #[test]
    fn only_a_known_namespace_tells_objects_apart() {
        let pod = |namespace: &str| ObjectRef::new(Kind::Pod, namespace, "web-0");
        assert!(pod("shop").may_be(&pod("")));
        assert!(!pod("shop").may_be(&pod("blog")));
    }
}
