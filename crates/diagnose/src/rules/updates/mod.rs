//! Notes on what would refuse the next update, stall it, or break after it. Nothing of it fails today.

pub(crate) mod removed_api_in_use;
pub(crate) mod update_alert;
pub(crate) mod update_capped;
pub(crate) mod update_refused_by_setting;
pub(crate) mod update_risky;
pub(crate) mod update_skips_releases;
pub(crate) mod update_unacknowledged;
pub(crate) mod way;

use model::Release;

use crate::{Case, rules::Rule};

pub(super) const RULES: &[Rule] = &[
    update_skips_releases::RULE,
    update_unacknowledged::RULE,
    update_capped::RULE,
    update_refused_by_setting::RULE,
    update_risky::RULE,
    update_alert::RULE,
    removed_api_in_use::RULE,
];

/// The release of the cluster, and the one that the user wants or else the next.
fn span(case: &Case) -> Option<(Release, Release)> {
    case.release
        .zip(Release::update_target(case.release, case.focus.update_to))
}

/// The minor version of the Kubernetes in a release: 4.n has 1.(n + 13), and 5.0 has 1.36, as 4.23 does.
fn kubernetes_minor(Release(major, minor): Release) -> u32 {
    minor.saturating_add(if major <= 4 { 13 } else { 36 })
}
