//! ClusterOperators and the ClusterVersion to their typed forms.

use model::{Cluster, ClusterVersion, Meta, Operator, Update, document::Field};

use super::fields::conditions;

pub(super) fn operator(meta: Meta, object: Field) -> Operator {
    let status = object.get("status");
    let own_version = status
        .get("versions")
        .items()
        .find(|one| one.get("name").text() == "operator");
    let namespaces = status
        .get("relatedObjects")
        .items()
        .filter(|one| one.get("resource").text() == "namespaces");
    Operator {
        meta,
        conditions: conditions(status.get("conditions")),
        version: own_version.and_then(|one| one.get("version").string()),
        related_namespaces: namespaces
            .filter_map(|one| one.get("name").string())
            .collect(),
    }
}

pub(crate) fn add_version(cluster: &mut Cluster, meta: Meta, object: Field) {
    let status = object.get("status");
    let update = |entry: Field| Update {
        version: entry.get("version").text().to_owned(),
        completed: entry.get("state").text() == "Completed",
        started: entry.get("startedTime").time(),
        finished: entry.get("completionTime").time(),
    };
    let version = ClusterVersion {
        meta,
        cluster_id: object.at("spec.clusterID").string(),
        overrides: object.at("spec.overrides").items().count(),
        desired: status.at("desired.version").string(),
        conditions: conditions(status.get("conditions")),
        history: status.get("history").items().map(update).collect(),
    };
    cluster.id = version.cluster_id.clone().or(cluster.id.take());
    cluster.versions.insert(version);
}
