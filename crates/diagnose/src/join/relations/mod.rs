//! How objects point at each other. One table serves the rules' links and `describe`.

mod selector;

pub use selector::{LabelIndex, Selector};

use model::{
    KindRef, ObjectRef,
    document::{Field, jsonpath},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    OwnedBy,
    RunsOn,
    Selects,
    RoutesTo,
    Calls,
    Mounts,
}

impl Relation {
    pub fn verb(self) -> &'static str {
        match self {
            Self::OwnedBy => "owned by",
            Self::RunsOn => "runs on",
            Self::Selects => "selects",
            Self::RoutesTo => "routes to",
            Self::Calls => "calls",
            Self::Mounts => "mounts",
        }
    }
}

/// What a field points at.
#[derive(Debug, PartialEq, Eq)]
pub enum Related {
    Object(ObjectRef),
    /// The objects of a kind, in the same namespace, whose labels fit.
    Labelled(KindRef, Selector),
}

/// How a field names its target.
#[derive(Clone, Copy)]
enum Pointer {
    /// By `apiVersion`, `kind` and `name`.
    Reference,
    /// By a name in the same namespace, or of the whole cluster.
    Local(&'static str),
    Global(&'static str),
    /// By `namespace` and `name`.
    Elsewhere(&'static str),
    Selector(&'static str),
}

const ANY_KIND: &str = "*";

/// The kind, the field, what it means and how it names its target.
const TABLE: &[(&str, &str, Relation, Pointer)] = {
    use Pointer::*;
    use Relation::*;
    &[
        (ANY_KIND, ".metadata.ownerReferences[*]", OwnedBy, Reference),
        (ANY_KIND, ".spec.nodeName", RunsOn, Global("Node")),
        (ANY_KIND, ".status.nodeRef.name", RunsOn, Global("Node")),
        ("MachineSet", ".spec.selector", Selects, Selector("Machine")),
        ("DaemonSet", ".spec.selector", Selects, Selector("Pod")),
        ("Deployment", ".spec.selector", Selects, Selector("Pod")),
        (
            "DeploymentConfig.apps.openshift.io",
            ".spec.selector",
            Selects,
            Selector("Pod"),
        ),
        ("Job.batch", ".spec.selector", Selects, Selector("Pod")),
        (
            "PodDisruptionBudget.policy",
            ".spec.selector",
            Selects,
            Selector("Pod"),
        ),
        ("ReplicaSet", ".spec.selector", Selects, Selector("Pod")),
        (
            "ReplicationController",
            ".spec.selector",
            Selects,
            Selector("Pod"),
        ),
        ("Service", ".spec.selector", Selects, Selector("Pod")),
        ("StatefulSet", ".spec.selector", Selects, Selector("Pod")),
        (
            "Ingress.networking.k8s.io",
            ".spec.rules[*].http.paths[*].backend.service.name",
            RoutesTo,
            Local("Service"),
        ),
        (
            "Route.route.openshift.io",
            ".spec.to.name",
            RoutesTo,
            Local("Service"),
        ),
        (
            "Route.route.openshift.io",
            ".spec.alternateBackends[*].name",
            RoutesTo,
            Local("Service"),
        ),
        (
            "APIService.apiregistration.k8s.io",
            ".spec.service",
            Calls,
            Elsewhere("Service"),
        ),
        (
            ANY_KIND,
            ".webhooks[*].clientConfig.service",
            Calls,
            Elsewhere("Service"),
        ),
        (
            "Pod",
            ".spec.volumes[*].configMap.name",
            Mounts,
            Local("ConfigMap"),
        ),
        (
            "Pod",
            ".spec.volumes[*].secret.secretName",
            Mounts,
            Local("Secret"),
        ),
        (
            "Pod",
            ".spec.volumes[*].persistentVolumeClaim.claimName",
            Mounts,
            Local("PersistentVolumeClaim"),
        ),
    ]
};

/// What `object` points at, as far as it has the fields for it. Each target is given once.
pub fn of(id: &ObjectRef, object: Field) -> Vec<(Relation, Related)> {
    let kind = id.kind.to_string();
    let mut found = Vec::new();
    for &(_, path, relation, pointer) in TABLE
        .iter()
        .filter(|(of_kind, ..)| [ANY_KIND, &kind].contains(of_kind))
    {
        for target in jsonpath::select(object, path)
            .into_iter()
            .filter_map(|field| pointer.follow(field, id.namespace()))
        {
            let related = (relation, target);
            if !found.contains(&related) {
                found.push(related);
            }
        }
    }
    found
}

impl Pointer {
    fn follow(self, field: Field, namespace: &str) -> Option<Related> {
        let (kind, namespace, name) = match self {
            Self::Reference => return reference(field, namespace).map(Related::Object),
            Self::Local(kind) => (kind, namespace, field),
            Self::Global(kind) => (kind, "", field),
            Self::Elsewhere(kind) => (kind, field.get("namespace").text(), field.get("name")),
            Self::Selector(kind) => {
                return Some(Related::Labelled(
                    KindRef::parse(kind),
                    Selector::stated(field)?,
                ));
            }
        };
        Some(Related::Object(ObjectRef::new(
            KindRef::parse(kind),
            namespace,
            &name.string()?,
        )))
    }
}

/// The object that an owner reference or an event's `involvedObject` names.
pub fn reference(field: Field, namespace: &str) -> Option<ObjectRef> {
    let kind = KindRef::of_object(field.get("kind").text(), field.get("apiVersion").text());
    let namespace = field
        .get("namespace")
        .string()
        .unwrap_or_else(|| namespace.to_owned());
    Some(ObjectRef::new(
        kind,
        &namespace,
        &field.get("name").string()?,
    ))
}

/// Each as `key=value`.
pub fn labels(map: Field) -> Vec<String> {
    map.entries()
        .map(|(key, value)| format!("{key}={}", value.text()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::document::{Source, json};

    fn related(id: &str, text: &str) -> Vec<(Relation, Related)> {
        let (path, value) = ("".into(), json::parse_without(text, &[]).unwrap());
        of(
            &ObjectRef::parse(id),
            Source::new(&path, text, 1).field(&value),
        )
    }

    #[test]
    fn a_pod_points_at_its_owner_by_group_and_at_its_node_and_volumes() {
        let pod = r#"{"metadata": {"ownerReferences": [{"apiVersion": "a.example.com/v1", "kind": "Node", "name": "n"}]},
            "spec": {"nodeName": "n", "volumes": [{"secret": {"secretName": "s"}}, {"secret": {"secretName": "s"}}, {}]}}"#;
        let expected = [
            (Relation::OwnedBy, "Node.a.example.com/shop/n"),
            (Relation::RunsOn, "Node/n"),
            (Relation::Mounts, "Secret/shop/s"),
        ];
        assert_eq!(
            related("Pod/shop/web", pod),
            expected.map(|(relation, id)| (relation, Related::Object(ObjectRef::parse(id))))
        );
    }

    #[test]
    fn only_its_own_kinds_have_a_selector() {
        let service = r#"{"spec": {"selector": {"app": "web"}}}"#;
        let pods = Related::Labelled(KindRef::parse("Pod"), Selector::parse("app=web").unwrap());
        assert_eq!(
            related("Service/shop/web", service),
            [(Relation::Selects, pods)]
        );
        assert_eq!(related("Service.serving.example.com/shop/web", service), []);
    }
}
