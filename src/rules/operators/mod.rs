//! Rules about operators, what they claim, and the version that they make up.

registry! {
    resource_failing,
    route_not_admitted,
    claim_stale,
    object_missing,
    claim_unchecked,
    operator_failing,
    cluster_version_failing,
    upgrade_status,
    shared_suspect,
}

mod claims;
pub(crate) mod dependencies;
pub(crate) mod namespaces;
