//! Rules about operators, what they claim, and the version that they make up.

pub(crate) mod claim_stale;
pub(crate) mod claim_unchecked;
mod claims;
pub(crate) mod cluster_version_failing;
pub(crate) mod dependencies;
pub(crate) mod object_missing;
pub(crate) mod operator_failing;
pub(crate) mod resource_failing;
pub(crate) mod shared_suspect;
pub(crate) mod upgrade_status;
