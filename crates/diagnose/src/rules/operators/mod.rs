//! Rules about operators, what they claim, and the version that they make up.

pub(crate) mod claim_stale;
pub(crate) mod claim_unchecked;
pub(crate) mod cluster_version_failing;
pub(crate) mod object_missing;
pub(crate) mod operator_failing;
pub(crate) mod resource_failing;
pub(crate) mod route_not_admitted;
pub(crate) mod shared_suspect;
pub(crate) mod upgrade_status;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    resource_failing::RULE,
    route_not_admitted::RULE,
    claim_stale::RULE,
    object_missing::RULE,
    claim_unchecked::RULE,
    operator_failing::RULE,
    cluster_version_failing::RULE,
    upgrade_status::RULE,
    shared_suspect::RULE,
];

mod claims;
