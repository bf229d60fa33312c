//! Reads the fields that objects of all kinds share.

pub use model::document::explained;
use model::{Condition, Conditions, Fidelity, Meta, Status, document::Field};

/// What is known of an object from outside it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub name: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub fidelity: Fidelity,
}

pub(super) fn meta(object: Field, context: Context) -> Option<Meta> {
    // Insights writes CSRs with Go's field names.
    let metadata = object.get("metadata").or(object.get("ObjectMeta"));
    let name = metadata.get("name");
    Some(Meta {
        name: name.string().or(context.name.map(str::to_owned))?,
        namespace: metadata
            .get("namespace")
            .string()
            .or(context.namespace.map(str::to_owned)),
        created: if object.get("metadata").exists() {
            object.created()
        } else {
            metadata.get("creationTimestamp").when()
        },
        deleted: metadata.get("deletionTimestamp").time(),
        revision: metadata.get("resourceVersion").number().unwrap_or(0),
        fidelity: if metadata.get("creationTimestamp").exists() {
            context.fidelity
        } else {
            context.fidelity.min(Fidelity::Partial)
        },
        place: name.place(),
    })
}

pub(super) fn conditions(list: Field) -> Conditions {
    let condition = |item: Field| {
        let (kind, message) = (item.get("type"), item.get("message"));
        Some(Condition {
            kind: kind.string()?,
            status: Status::parse(item.get("status").text()).unwrap_or_default(),
            reason: item.get("reason").text().to_owned(),
            message: message.text().trim().to_owned(),
            since: item.get("lastTransitionTime").when(),
            place: if message.text().is_empty() {
                kind
            } else {
                message
            }
            .place(),
        })
    };
    Conditions(list.items().filter_map(condition).collect())
}
