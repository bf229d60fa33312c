//! A bad condition on a custom resource, and a finalizer that holds any object.

use crate::objects::explained;
use model::{
    KindRef, ObjectRef, SourcedText, Status,
    digest::{Problem, ProblemKind},
    document::Field,
    text::time::Time,
};

/// Conditions that should be True, beside those that the model knows by their names.
const GOOD: [&str; 7] = [
    "Healthy",
    "Programmed",
    "Reconciled",
    "ResolvedRefs",
    "Synced",
    "Valid",
    "Installed",
];
const BAD_PHASES: [&str; 4] = ["Error", "Failed", "FailedValidation", "Unavailable"];
/// Parts of reasons which show that a bad-looking condition is intended.
const INTENDED: [&str; 10] = [
    "Complete",
    "Disabled",
    "Hibernat",
    "Inactive",
    "NoTraffic",
    "NotExist",
    "Paused",
    "ScaledToZero",
    "Stopped",
    "Suspend",
];

/// Kubernetes' and OpenShift's own kinds have rules of their own, or an operator that speaks for them.
pub(super) fn is_custom(kind: &KindRef) -> bool {
    const OWN: [&str; 6] = [
        ".k8s.io",
        "openshift.io",
        "operators.coreos.com",
        "operatorframework.io",
        "metal3.io",
        "troubleshoot.sh",
    ];
    const ADDED: [&str; 6] = [
        "gateway.networking.k8s.io",
        "snapshot.storage.k8s.io",
        "oadp.openshift.io",
        "logging.openshift.io",
        "ocs.openshift.io",
        "observability.openshift.io",
    ];
    let is_own =
        OWN.iter().any(|ending| kind.group.ends_with(ending)) && !ADDED.contains(&&*kind.group);
    // A route's conditions are for each of its parents, and a Machine's are of a host.
    kind.group.contains('.')
        && !is_own
        && !["HTTPRoute", "Machine", "MachineSet"].contains(&&*kind.name)
}

fn problem(
    id: &ObjectRef,
    object: Field,
    kind: ProblemKind,
    since: Option<Time>,
    message: SourcedText,
) -> Problem {
    let owner = object
        .at("metadata.ownerReferences")
        .items()
        .next()
        .and_then(|owner| owner.get("name").string());
    Problem {
        object: id.clone(),
        owner,
        kind,
        since,
        message,
    }
}

pub(super) fn held(id: &ObjectRef, object: Field) -> Option<Problem> {
    let (deleted, finalizers) = (
        object.at("metadata.deletionTimestamp").time()?,
        object.at("metadata.finalizers"),
    );
    let message = SourcedText {
        text: finalizers.strings()?.join(", "),
        place: finalizers.items().next()?.place(),
    };
    Some(problem(
        id,
        object,
        ProblemKind::Held,
        Some(deleted),
        message,
    ))
}

pub(super) fn failing(id: &ObjectRef, object: Field) -> Option<Problem> {
    if object.at("metadata.deletionTimestamp").exists() {
        return None;
    }
    let status = object.get("status");
    let is_ready = status
        .condition("Ready")
        .is_some_and(|ready| ready.get("status").is_true());
    // A part that is off is no fault while the whole is ready, and neither is having no update to offer.
    let is_outweighed = |condition: Field| {
        (is_ready && !condition.get("status").is_true())
            || condition.get("type").text().starts_with("Up")
    };
    let bad = status
        .get("conditions")
        .items()
        .filter(|condition| is_bad(*condition) && !is_outweighed(*condition));
    // The longest message usually gives the cause, while the others only say that something failed.
    let of_condition = bad
        .max_by_key(|condition| condition.get("message").text().len())
        .and_then(|condition| {
            let state = format!(
                "{}={}",
                condition.get("type").text(),
                condition.get("status").text()
            );
            let message = explained(condition.get("reason"), condition.get("message"))
                .or(condition.get("type").sourced_text())?;
            Some(problem(
                id,
                object,
                ProblemKind::BadCondition(state),
                condition.get("lastTransitionTime").time(),
                message,
            ))
        });
    of_condition.or_else(|| {
        let phase = status
            .get("phase")
            .sourced_text()
            .filter(|phase| BAD_PHASES.contains(&&*phase.text))?;
        let message = status
            .get("failureReason")
            .or(status.get("message"))
            .sourced_text()
            .unwrap_or_else(|| phase.clone());
        Some(problem(
            id,
            object,
            ProblemKind::BadCondition(phase.text),
            object.at("metadata.creationTimestamp").time(),
            message,
        ))
    })
}

fn is_bad(condition: Field) -> bool {
    let (kind, reason) = (condition.get("type").text(), condition.get("reason").text());
    let is_bad = match Status::parse(condition.get("status").text()) {
        Some(Status::False) => {
            Status::False.is_bad_for(kind)
                || GOOD
                    .iter()
                    .any(|good| kind.starts_with(good) || kind.ends_with(good))
        }
        Some(Status::True) => {
            Status::True.is_bad_for(kind) && !kind.starts_with("No")
                || kind == "NotReady"
                || kind == "Stalled"
        }
        _ => false,
    };
    is_bad && !INTENDED.iter().any(|word| reason.contains(word))
}
