use crate::components::Component;
use crate::{
    Case, Draft,
    join::evidence::traffic::{COLLECT_AUDIT_LOGS, is_platform_user, service_account},
    rank::dependency::Target,
    rules::Rule,
};
use model::{
    digest::{ApiUse, ApiUser, AuditLog, Request, RequestGroup},
    text::{
        excerpt::clip,
        time::{MINUTE, duration},
        words::{capitalised, count, grouped, percent, shell},
    },
};
use report::{Area, Certainty};

use super::{account, api_throttled, asked_for, client, is_going_on, with_requests};

pub(crate) const RULE: Rule = Rule {
    name: "api-flood",
    explanation: "One client has made half of all requests, at ten a second or more for two minutes, while the API servers \
        throttle or slow down, or writing 25 times a second. Without such harm it takes 50 a second, and is a note unless it explains \
        something. Without audit logs, APIRequestCounts can show the same.",
    check,
    ..Rule::BASE
};

const LEAST_RATE: u64 = 10;
const HARMLESS_RATE: u64 = 50;
/// etcd keeps every revision for five minutes, so writes do harm before anything is slow.
const HARMFUL_WRITE_RATE: u64 = 25;
/// In one hour, by the APIRequestCounts. A whole sound cluster makes about half as many.
const LEAST_COUNTED: u64 = 250_000;

fn check(case: &Case) -> Vec<Draft> {
    let flood = if case.readings.traffic.logs.is_empty() {
        of_counts(case)
    } else {
        of_audit_logs(case)
    };
    flood.into_iter().collect()
}

fn of_audit_logs(case: &Case) -> Option<Draft> {
    let traffic = &case.readings.traffic;
    let by_user = traffic.lately_by(|group| Some(&*group.user));
    let all: u64 = by_user.values().map(|requests| requests.requests).sum();
    let (user, own) = by_user
        .iter()
        .filter(|(user, _)| **user != AuditLog::OTHERS)
        .max_by_key(|(_, own)| own.requests)?;
    let seconds = own.last()?.since(own.began().max(traffic.lately_from())?);
    let rate = own.requests / seconds.max(1).unsigned_abs();
    let throttled = traffic.lately(RequestGroup::is_throttled).requests;
    let is_late = |request: &&Request| Some(request.time) >= traffic.lately_from();
    let slow = traffic
        .logs
        .iter()
        .flat_map(|log| &log.slowest)
        .filter(is_late)
        .filter(|request| request.took - request.in_webhooks.min(request.took) >= 2000);
    let slow = slow.count();
    let is_write = |group: &RequestGroup| *group.user == **user && group.is_write();
    let is_churning = !is_platform_user(user)
        && traffic.lately(is_write).requests / seconds.max(1).unsigned_abs() >= HARMFUL_WRITE_RATE;
    let is_harmful = throttled >= api_throttled::LEAST || slow >= 50 || is_churning;
    if 2 * own.requests < all
        || seconds < 2 * MINUTE
        || rate
            < if is_harmful {
                LEAST_RATE
            } else {
                HARMLESS_RATE
            }
    {
        return None;
    }
    let agent = own
        .samples()
        .next()
        .map(|sample| format!(" Its user agent is {}.", clip(&sample.agent, 60)))
        .unwrap_or_default();
    let summary = format!(
        "It made {} requests in {}, {}% of all.{agent}",
        grouped(own.requests),
        duration(seconds),
        percent(own.requests, all)
    );
    let draft = draft(
        user,
        format!("{rate} requests a second to {}", asked_for(own)),
        summary,
    )
    .and((throttled > 0).then(|| {
        format!(
            "The API servers throttled {} requests with 429 in that time.",
            grouped(throttled)
        )
    }))
    .and(
        (throttled == 0 && slow > 0)
            .then(|| format!("At least {} took over 2 s.", count(slow, "request"))),
    )
    .and(is_churning.then(|| {
        "Each write is one more revision for etcd to store and for every watcher to receive."
            .to_owned()
    }))
    .mild_unless(is_harmful && is_going_on(case, own))
    .until(super::end_of(case, own));
    Some(with_requests(case, draft, own, |sample| &sample.user))
}

fn of_counts(case: &Case) -> Option<Draft> {
    let traffic = &case.readings.traffic;
    let all: u64 = traffic.api_uses.iter().map(|used| used.this_hour).sum();
    let total =
        |uses: &[(&ApiUse, &ApiUser)]| uses.iter().map(|(_, user)| user.this_hour).sum::<u64>();
    let (user, uses) = traffic
        .counted_users()
        .into_iter()
        .max_by_key(|(_, uses)| total(uses))?;
    let (own, (api, busiest)) = (
        total(&uses),
        uses.iter().max_by_key(|(_, user)| user.this_hour)?,
    );
    let summary = format!(
        "By the APIRequestCounts it has made {}% of this hour's requests. Its user agent is {}.",
        percent(own, all),
        clip(&busiest.agent, 60)
    );
    let is_throttling = traffic
        .levels
        .iter()
        .any(|level| level.rejected >= api_throttled::LEAST);
    let draft = draft(
        user,
        format!("{} requests this hour, most for {}", grouped(own), api.api),
        summary,
    )
    .in_area(Area::Api)
    .certainty(Certainty::Likely)
    .places([&busiest.place])
    .step(format!(
        "The audit logs would show the requests themselves: `{COLLECT_AUDIT_LOGS}`"
    ))
    .warning()
    .mild_unless(is_throttling || own >= 2 * LEAST_COUNTED);
    (own >= LEAST_COUNTED && 2 * own >= all).then_some(draft)
}

fn draft(user: &str, how: String, summary: String) -> Draft {
    let find_pods = service_account(user).map(|(namespace, name)| {
        format!(
            "Find its pods, and stop them or slow them down: `oc -n {} get \
            pods --field-selector spec.serviceAccountName={}`",
            shell(namespace),
            shell(name)
        )
    });
    Draft::new(
        &RULE,
        capitalised(&format!("{} floods the API: {how}", client(user))),
        summary,
    )
    .about(account(user))
    .keyed(service_account(user).map(|(_, name)| name))
    .step(find_pods.unwrap_or_else(|| {
        "Find the program that logs in as this user, and stop it or slow it down.".to_owned()
    }))
    .step(
        "Have it watch what it needs instead of asking again and again. Until then, \
            a FlowSchema can give it a small priority level of its own."
            .to_owned(),
    )
    .affects([Target::ApiCapacity, Target::Part(Component::API)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_harm_or_a_high_rate() {
        on_platforms(Upi, |mut lab| {
            let scanner = |lab: &Lab, age: i64, code: u16| {
                lab.request(
                    age,
                    "system:serviceaccount:audit:scanner",
                    "list secrets",
                    code,
                )
            };
            for age in (0..4).rev() {
                lab.audit(600, scanner(&lab, age, 200));
            }
            assert!(lab.findings().is_empty());
            lab.audit(150, scanner(&lab, 0, 429));
            lab.has_root(
                "api-flood",
                "audit/scanner floods the API: 14 requests a second to list secrets",
            );
        });
    }

    #[test]
    fn goes_by_request_counts_without_audit_logs() {
        let counting = |own: u32| {
            let mut lab = Lab::new("AWS", Ipi);
            let users = json!([{"byUser": [{"username": "robot", "userAgent": "curl/8", "requestCount": own}]}]);
            let count = lab.object(
                "apiserver.openshift.io/v1",
                "APIRequestCount",
                "pods.v1",
                500,
            );
            lab.add(count.set(
                "status/currentHour",
                json!({"requestCount": own + 90_000, "byNode": users}),
            ));
            lab
        };
        assert!(counting(100_000).findings().is_empty());
        counting(800_000).has_root("api-flood", "User robot floods the API: 800,000 requests");
    }

    #[test]
    fn a_hot_loop_of_writes_is_harm_enough() {
        let mut lab = Lab::new("AWS", Ipi);
        for age in (0..4).rev() {
            lab.audit(
                2000,
                lab.request(
                    age,
                    "system:serviceaccount:flags:sync",
                    "patch configmaps",
                    200,
                ),
            );
        }
        lab.has_root("api-flood", "one more revision");
    }
}
