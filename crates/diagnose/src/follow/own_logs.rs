//! From a failure that says only what or how, to the error that its pods, or the server that it calls, keep logging.

use model::{
    Log,
    text::time::{HOUR, MINUTE},
};

use super::{Found, lead::Lead};
use crate::{
    Case,
    join::{
        addresses::Owner,
        repeats::{self, Repeating},
    },
    rank::draft::Significance,
    rules::logs::error_persists,
};

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    if lead.says_why() {
        return None;
    }
    let logs_in = |namespace: &str| -> Vec<&Log> {
        case.pods_in(namespace)
            .iter()
            .flat_map(|pod| case.logs_of(&pod.id()))
            .collect()
    };
    let servers = lead.lost_calls().into_iter().filter_map(|(failure, clue)| {
        match case.addresses.owner(
            &failure.peer?,
            clue.pod.as_ref().map_or("", |pod| pod.namespace()),
        )? {
            Owner::Service(service) | Owner::Route(service) => Some(service),
            Owner::Node(_) => None,
        }
    });
    let of_servers = servers.map(|service| {
        let behind = crate::rules::applications::pods_behind(case, &service)
            .into_iter()
            .flat_map(|pod| case.logs_of(&pod.id()));
        (
            behind.collect(),
            format!(
                "the pods behind Service {}, which it calls, log this",
                service.key()
            ),
        )
    });
    let is_own_error = lead.draft.finding.rule == error_persists::RULE.name;
    let own_logs = if is_own_error {
        Vec::new()
    } else {
        lead.pods
            .iter()
            .take(10)
            .flat_map(|pod| case.logs_of(&pod.id()))
            .collect()
    };
    let of_namespaces = lead
        .namespaces(case)
        .into_iter()
        .flat_map(|namespace| logs_in(&namespace))
        .collect();
    let own = [
        (own_logs, "its own log has this".to_owned()),
        (
            of_namespaces,
            "the pods that it relies on log this".to_owned(),
        ),
    ];
    of_servers
        .chain(own)
        .find_map(|(logs, way): (Vec<&Log>, String)| {
            let all = repeats::in_logs(case, logs.into_iter());
            let best = all
                .iter()
                .filter(|repeating| may_explain(case, repeating, lead))
                .max_by_key(|repeating| {
                    (repeating.is_grave(), repeating.has_onset, repeating.count)
                })?;
            Some(Found {
                cause: error_persists::draft(case, best).significance(Significance::Common),
                way,
            })
        })
}

fn may_explain(case: &Case, repeating: &Repeating, lead: &Lead) -> bool {
    let key = repeating.failure.shared_key();
    // An operator logs what it then puts into its status.
    let is_echo = key.is_some()
        && lead
            .failures
            .iter()
            .any(|(failure, _)| failure.shared_key() == key);
    let tells_more = repeating.failure.mode.is_reason() || repeating.leaves_the_cluster(case);
    // One that was there long before, while all worked, is not the cause. A log that starts with it does not show that.
    let lead_time = repeating
        .age
        .zip(lead.draft.age)
        .map(|(error, failure)| error - failure);
    let is_of_failing_pod = repeating.lines.iter().any(|(log, _)| {
        lead.pods
            .iter()
            .any(|pod| log.source.pod.as_ref() == Some(&pod.meta.name))
    });
    let fits_in_time = match lead_time {
        Some(lead_time) if repeating.has_onset => (-10 * MINUTE..HOUR).contains(&lead_time),
        _ => repeating.is_grave() || (is_of_failing_pod && repeating.failure.mode.is_reason()),
    };
    !is_echo && tells_more && fits_in_time
}
