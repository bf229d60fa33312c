use crate::components::Component;
use std::cmp::Reverse;

use crate::{
    Case, Draft,
    join::evidence::traffic::{COLLECT_AUDIT_LOGS, Traffic},
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::{
    Order,
    digest::RequestGroup,
    text::{
        time::MINUTE,
        words::{grouped, list, percent},
    },
};
use report::Area;

use super::{client, is_going_on, with_requests};

pub(crate) const RULE: Rule = Rule {
    name: "api-throttled",
    explanation: "The API servers have answered 429 to a hundred requests in the last ten minutes of the audit logs, for \
        two minutes or more. An eviction that a budget refuses does not count. Without audit logs, a priority \
        level that has rejected requests is a note.",
    check,
    ..Rule::BASE
};

pub(super) const LEAST: u64 = 100;

fn check(case: &Case) -> Vec<Draft> {
    let traffic = &case.readings.traffic;
    let draft = if traffic.logs.is_empty() {
        of_levels(traffic)
    } else {
        of_audit_logs(case)
    };
    let finished = |draft: Draft| {
        draft
            .symptom()
            .warning()
            .in_area(Area::Api)
            .effect("Requests are throttled")
            .step(
                "See which priority levels are full: `oc get --raw \
                /debug/api_priority_and_fairness/dump_priority_levels`"
                    .to_owned(),
            )
            .affects([Target::Part(Component::API)])
            .depends_on(Basis::Shared, [Target::ApiCapacity])
            .usually_depends_on([Target::Part(Component::ETCD)])
    };
    draft.map(finished).into_iter().collect()
}

fn of_audit_logs(case: &Case) -> Option<Draft> {
    let traffic = &case.readings.traffic;
    let throttled = Some(traffic.lately(RequestGroup::is_throttled))
        .filter(|throttled| throttled.requests >= LEAST)?;
    let mut users: Vec<_> = traffic
        .lately_by(|group| group.is_throttled().then_some(&*group.user))
        .into_iter()
        .collect();
    users.order_by_key(|(_, own)| Reverse(own.requests));
    let names: Vec<String> = users.iter().map(|(user, _)| client(user)).collect();
    let share = percent(throttled.requests, traffic.lately(|_| true).requests);
    let summary = format!(
        "They answered 429 to {share}% of the last minutes' requests. That hits {}.",
        list(&names, 3)
    );
    let draft = Draft::new(
        &RULE,
        format!(
            "The API servers throttled {} requests",
            grouped(throttled.requests)
        ),
        summary,
    )
    .mild_unless(throttled.lasted() >= 2 * MINUTE && share >= 1 && is_going_on(case, &throttled))
    .until(super::end_of(case, &throttled));
    Some(with_requests(case, draft, &throttled, |_| r#""code":429"#))
}

/// The counts run from each server's start, so they do not say when it was.
fn of_levels(traffic: &Traffic) -> Option<Draft> {
    let level = traffic
        .levels
        .iter()
        .filter(|level| level.rejected >= LEAST)
        .max_by_key(|level| level.rejected)?;
    let title = format!(
        "An API server has throttled {} requests at priority level {}",
        grouped(level.rejected),
        level.name
    );
    let summary = format!(
        "{} has served {} at that level since it started, and {} are waiting now.",
        level.server,
        grouped(level.dispatched),
        level.waiting
    );
    let draft = Draft::new(&RULE, title, summary)
        .places([&level.place])
        .step(format!(
            "The audit logs would show whose they were: `{COLLECT_AUDIT_LOGS}`"
        ));
    Some(if level.waiting > 0 {
        draft
    } else {
        draft.significance(Significance::Note)
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn counts_neither_evictions_nor_a_cold_cache() {
        on_platforms(Upi, |mut lab| {
            for age in (0..4).rev() {
                lab.audit(40, lab.request(age, "admin", "create pods/eviction", 429));
                lab.audit(
                    40,
                    lab.request(age, "viewer", "list routes", 429)
                        .set("responseStatus/message", "storage is (re)initializing"),
                );
            }
            assert!(
                lab.findings()
                    .iter()
                    .all(|finding| finding.rule != "api-throttled")
            );
            for age in (0..4).rev() {
                lab.audit(40, lab.request(age, "viewer", "list pods", 429));
            }
            assert!(lab.chain().contains(&"api-throttled".to_owned()));
        });
    }

    #[test]
    fn reads_priority_levels() {
        let with_row = |row: &str| {
            let mut lab = Lab::new("AWS", Ipi);
            let table = format!(
                "PriorityLevelName, WaitingRequests, DispatchedRequests, \
                    RejectedRequests\nexempt, <none>, <none>, <none>\n{row}\n"
            );
            let pod = "namespaces/openshift-kube-apiserver/pods/kube-apiserver-a/kube-apiserver/kube-apiserver";
            lab.file(
                &format!("{pod}/api_priority_and_fairness/priority_levels"),
                &table,
            );
            lab
        };
        assert!(with_row("workload-low, 0, 900, 0").findings().is_empty());
        assert_eq!(
            with_row("workload-low, 0, 900, 400").has_roots(&[]).len(),
            1
        );
        with_row("workload-low, 50, 900, 400").has_root(
            "api-throttled",
            "400 requests at priority level workload-low",
        );
    }
}
