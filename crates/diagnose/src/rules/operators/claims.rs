//! Checks what a failing operator says is missing against the objects.

use model::{Condition, ConfigMap, KindRef, ObjectRef, Operator, composed_regex};

use crate::Case;

pub(super) struct Claim<'c> {
    pub operator: &'c Operator,
    pub condition: &'c Condition,
    pub kind: &'static str,
    pub namespace: Option<&'c str>,
    pub name: &'c str,
    pub truth: Truth<'c>,
}

#[derive(Clone, Copy)]
pub(crate) enum Truth<'c> {
    Present(&'c ConfigMap),
    Absent,
    NotCollected,
}

impl Claim<'_> {
    /// `ConfigMap namespace/name`
    pub(super) fn object(&self) -> String {
        format!("{} {}", self.kind, self.id().key())
    }

    pub(super) fn id(&self) -> ObjectRef {
        let found_in = if let Truth::Present(object) = self.truth {
            object.meta.namespace()
        } else {
            ""
        };
        ObjectRef::new(
            KindRef::parse(self.kind),
            self.namespace.unwrap_or(found_in),
            self.name,
        )
    }
}

/// The first claim of each failing operator.
pub(crate) fn claims<'a, 'c>(case: &'a Case<'c>) -> impl Iterator<Item = Claim<'c>> + use<'a, 'c> {
    let operators = case.cluster.operators.iter();
    operators.filter_map(move |operator| {
        operator
            .failures()
            .find_map(|condition| claim(case, operator, condition))
    })
}

fn claim<'c>(
    case: &Case<'c>,
    operator: &'c Operator,
    condition: &'c Condition,
) -> Option<Claim<'c>> {
    let cluster = case.cluster;
    let pattern = || {
        composed_regex!(concat!(
            r#"(?i)(?<kind>configmap|secret)s?[ /]\\?["']?(?:(?<namespace>[a-z0-9-]+)/)?(?<name>[a-z0-9][a-z0-9.-]*)\\?["']? (?:was )?not found|"#,
            r#"(?:(?<its_namespace>[a-z0-9-]+)/)?(?<its_name>[a-z0-9][a-z0-9.-]*) (?<its_kind>configmap|secret) is required[^:\n]* not found"#
        ))
    };
    let found = condition
        .message
        .contains("not found")
        .then(|| pattern().captures(&condition.message))??;
    let group = |name: &str| {
        found
            .name(name)
            .or(found.name(&format!("its_{name}")))
            .map(|group| group.as_str())
    };
    let (kind, objects) = if group("kind")?.eq_ignore_ascii_case("secret") {
        ("Secret", &cluster.secrets)
    } else {
        ("ConfigMap", &cluster.config_maps)
    };
    let name = group("name")?;
    let namespace = group("namespace").or(match name {
        "kube-cloud-config" => Some("openshift-config-managed"),
        "cloud-provider-config" => Some("openshift-config"),
        _ => None,
    });
    let places = namespace.map_or_else(
        || case.namespaces.of(&operator.meta.name).to_vec(),
        |namespace| vec![namespace.to_owned()],
    );
    let is_listed = |namespace: &str| case.store.is_complete(kind, namespace);
    let is_nowhere = || {
        namespace.is_some()
            || (is_listed("openshift-config") && objects.iter().all(|one| one.meta.name != name))
    };
    let truth = match places
        .iter()
        .find_map(|namespace| objects.get(&format!("{namespace}/{name}")))
    {
        Some(object) => Truth::Present(object),
        None if places.iter().any(|namespace| is_listed(namespace)) && is_nowhere() => {
            Truth::Absent
        }
        None => Truth::NotCollected,
    };
    Some(Claim {
        operator,
        condition,
        kind,
        namespace,
        name,
        truth,
    })
}
