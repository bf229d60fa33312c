//! Makes one cause of roots that end at the same failure, such as one provider refusing all components' credentials.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use model::failure::Failure;

use super::lead::Lead;
use crate::{
    Case,
    join::repeats,
    rank::{
        dependency::{CauseLink, Via},
        draft::{Draft, Origin},
        link::ancestors,
        policy::Depth,
    },
};

pub(super) fn join(case: &Case, drafts: &mut [Draft]) {
    let mut by_failure: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for index in Lead::roots(drafts)
        .into_iter()
        .filter(|&index| drafts[index].may_matter())
    {
        for key in keys(case, &Lead::new(case, drafts, index)) {
            by_failure.entry(key).or_default().insert(index);
        }
    }
    for (key, mut roots) in by_failure {
        roots.retain(|&index| drafts[index].links.is_empty());
        let best = roots.iter().copied().min_by_key(|&index| {
            let draft = &drafts[index];
            let depth = if let Origin::Signature { depth, .. } = draft.origin {
                depth
            } else {
                Depth::Reason
            };
            (
                !draft.names_a_cause(),
                depth,
                Reverse(draft.age),
                draft.finding.certainty,
            )
        });
        // Where none says why, the rule for shared suspects words what they have in common.
        let Some(cause) =
            best.filter(|&best| drafts[best].names_a_cause() || !key.starts_with("no answer"))
        else {
            continue;
        };
        for victim in roots {
            if victim != cause && !ancestors(drafts, cause).contains(&victim) {
                drafts[victim].links.push(CauseLink {
                    cause,
                    via: Via::Common(format!("one failure ({key})")),
                });
            }
        }
    }
}

/// Those of its own errors, and of the grave ones that its pods keep logging.
fn keys(case: &Case, lead: &Lead) -> BTreeSet<String> {
    let namespaces = lead.namespaces(case);
    let pods = namespaces
        .iter()
        .flat_map(|namespace| case.pods_in(namespace))
        .chain(lead.pods.iter().take(10));
    let logged = repeats::in_logs(case, pods.flat_map(|pod| case.logs_of(&pod.id())));
    let grave = logged
        .iter()
        .filter(|repeating| repeating.is_grave())
        .map(|repeating| &repeating.failure);
    // A server and its clients both log a limit that is reached.
    let within = |failure: &Failure| {
        let namespace = lead.pods.first()?.meta.namespace();
        (failure.mode == model::failure::Mode::Exhausted)
            .then(|| format!("{} in {namespace}", failure.detail))
    };
    // A call inside the cluster can be lost for many reasons at once.
    let is_telling = |failure: &&Failure| {
        failure.mode.is_reason()
            || failure.peer.as_ref().is_some_and(|peer| {
                case.addresses.owner(peer, "").is_none() && !case.addresses.is_of_a_pod(&peer.host)
            })
    };
    lead.failures
        .iter()
        .map(|(failure, _)| failure)
        .filter(is_telling)
        .chain(grave)
        .filter_map(|failure| failure.shared_key().or_else(|| within(failure)))
        .collect()
}
