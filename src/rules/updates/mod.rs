//! Notes on what would refuse the next update, stall it, or break after it. Nothing of it fails today.

registry! {
    update_unacknowledged,
    update_capped,
    update_risky,
    update_alert,
    removed_api_in_use,
}

use crate::{model::Release, rules::Case};

/// The release of the cluster, and the one that the user wants or else the next.
fn span(case: &Case) -> Option<(Release, Release)> {
    let own = case.release?;
    let wanted = case.focus.update_to.as_deref().and_then(Release::parse);
    Some((own, wanted.unwrap_or(own.next())))
}
