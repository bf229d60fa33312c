//! Which files, kinds and fields are worth reading for the store.

use model::{KindRef, Layout, document::BULKY_FIELDS, store::Intake};

use crate::{
    digest,
    layout::route::{self, Route},
};

/// These API groups are much of a gather, and no finding comes from them.
const UNDIGESTED_GROUPS: [&str; 3] = [
    "apiextensions.k8s.io",
    "image.openshift.io",
    "template.openshift.io",
];

/// Whether a member of which the typed cluster takes nothing may hold objects that `intake` wants.
pub(crate) fn is_worth_indexing(path: &str, route: &Route, intake: &Intake) -> bool {
    // A must-gather files each object under its API group.
    let is_in = |group: &str| path.split('/').any(|part| part == group);
    let is_bulky =
        route.layout == Layout::MustGather && UNDIGESTED_GROUPS.iter().any(|group| is_in(group));
    let is_for_rules = if is_bulky {
        intake.declared_kinds().any(|kind| is_in(&kind.group))
    } else {
        intake.is_for_rules()
    };
    route::may_hold_objects(path) && (intake.takes_all || is_for_rules)
}

pub(super) fn is_digested(kind: &KindRef, intake: &Intake) -> bool {
    intake.is_for_rules()
        && digest::objects::concerns(kind)
        && !UNDIGESTED_GROUPS.contains(&&*kind.group)
}

/// The large fields that a parse may skip, if only `paths` are kept of the object.
pub(super) fn unread_fields(paths: &[String]) -> Vec<&'static str> {
    // A large field may lie anywhere in one of these.
    const LARGE_PARTS: [&str; 6] = [
        "",
        "metadata",
        "spec",
        "status",
        "spec.template",
        "spec.template.spec",
    ];
    if paths
        .iter()
        .any(|path| LARGE_PARTS.contains(&path.as_str()))
    {
        return Vec::new();
    }
    let mut unread = [BULKY_FIELDS, &["template", "images", "availableUpdates"]].concat();
    unread.retain(|field| !paths.iter().any(|path| path.contains(field)));
    unread
}
