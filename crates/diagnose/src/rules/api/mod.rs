//! Rules about the load on the API servers.

pub(crate) mod api_failing;
pub(crate) mod api_flood;
pub(crate) mod api_throttled;
pub(crate) mod client_refused;
pub(crate) mod webhook_slow;

use model::{
    KindRef, ObjectRef,
    digest::Request,
    text::{
        time::{HOUR, Seconds},
        words::list,
    },
};
use report::Area;

use crate::{
    Case, Draft,
    join::evidence::traffic::{LATELY, Lately, service_account},
    rules::Rule,
};

pub(super) const RULES: &[Rule] = &[
    api_flood::RULE,
    api_throttled::RULE,
    api_failing::RULE,
    webhook_slow::RULE,
    client_refused::RULE,
];

/// Audit logs that end longer before the gather are of the past.
const STALE_AFTER: Seconds = 6 * HOUR;

/// `service account shop/cart`, or `user alice`.
fn client(user: &str) -> String {
    service_account(user).map_or_else(
        || format!("user {user}"),
        |(namespace, name)| format!("service account {namespace}/{name}"),
    )
}

fn account(user: &str) -> Option<ObjectRef> {
    service_account(user).map(|(namespace, name)| {
        ObjectRef::new(
            KindRef::new("ServiceAccount", KindRef::CORE),
            namespace,
            name,
        )
    })
}

/// When the last of these requests came, if no more do.
fn end_of(case: &Case, requests: &Lately) -> Option<model::text::time::Time> {
    if is_going_on(case, requests) {
        None
    } else {
        requests.last()
    }
}

/// Whether these requests still came when the logs end.
fn is_going_on(case: &Case, requests: &Lately) -> bool {
    let end = case.readings.traffic.span.map(|(_, end)| end);
    let pause = end.zip(requests.last()).map(|(end, last)| end.since(last));
    pause.is_some_and(|pause| pause < LATELY / 2)
        && case.age_of(end).is_none_or(|age| age < STALE_AFTER)
}

/// `list secrets and get pods`.
fn asked_for(requests: &Lately) -> String {
    let mut all: Vec<String> = Vec::new();
    for (group, _) in requests
        .groups
        .iter()
        .filter(|(_, count)| 10 * count >= requests.groups[0].1)
    {
        let asked = format!("{} {}", group.verb, group.resource);
        all.extend((!all.contains(&asked)).then_some(asked));
    }
    list(&all, 3)
}

fn with_requests(
    case: &Case,
    draft: Draft,
    requests: &Lately,
    focus: impl Fn(&Request) -> &str,
) -> Draft {
    let quoted = requests.samples().take(3).fold(draft, |draft, sample| {
        draft.quote(&sample.place, focus(sample))
    });
    quoted
        .in_area(Area::Api)
        .aged(case.age_of(requests.began()), 0)
}
