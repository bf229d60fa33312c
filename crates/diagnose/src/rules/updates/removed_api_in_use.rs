use crate::{Case, Draft, join::evidence::traffic::is_platform_user, rules::Rule};
use model::{
    Release,
    digest::{ApiUse, ApiUser},
    text::words::{grouped, list, shell},
};
use report::Obstacle;

use super::span;

pub(crate) const RULE: Rule = Rule {
    name: "removed-api-in-use",
    explanation: "In the last day a client has called an API that the release to update to no longer serves. The platform's \
        own controllers call every API on every cluster, and do not count.",
    check,
    ..Rule::BASE
};

/// OpenShift 4.n is Kubernetes 1.(n + 13).
const KUBERNETES_LEAD: u32 = 13;

fn check(case: &Case) -> Vec<Draft> {
    let Some((_, target)) = span(case).filter(|(_, target)| target.0 == 4) else {
        return Vec::new();
    };
    let is_gone =
        |removed: &Release| *removed <= Release(1, target.1.saturating_add(KUBERNETES_LEAD));
    let of_use = |used: &ApiUse| {
        draft(
            used,
            used.removed_in
                .as_deref()
                .and_then(Release::parse)
                .filter(is_gone)?,
        )
    };
    case.readings
        .traffic
        .api_uses
        .iter()
        .filter_map(of_use)
        .collect()
}

fn draft(used: &ApiUse, removed: Release) -> Option<Draft> {
    // `oc` asks for every kind when it collects a gather.
    let is_client = |user: &&ApiUser| {
        user.in_a_day > 0 && !is_platform_user(&user.name) && !user.agent.starts_with("oc/")
    };
    let clients: Vec<&ApiUser> = used.users.iter().filter(is_client).collect();
    let mut names: Vec<&str> = clients
        .iter()
        .map(|user| user.name.trim_start_matches("system:serviceaccount:"))
        .collect();
    names.dedup();
    let (first, release) = (
        clients.first()?,
        Release(4, removed.1.saturating_sub(KUBERNETES_LEAD)),
    );
    let calls: u64 = clients.iter().map(|user| user.in_a_day).sum();
    let summary = format!(
        "{} called it {} times in the last day, as {}. Those calls fail from {release} on.",
        list(&names, 4),
        grouped(calls),
        first.agent
    );
    let draft = Draft::new(&RULE, format!("{} still uses {}, which {release} removes", names[0], used.api), summary)
        .keyed([&used.api])
        .places(clients.iter().map(|user| &user.place))
        .step(format!(
            "Update that client, and then see that the calls have stopped: `oc get apirequestcount {} -o yaml`",
            shell(&used.api)
        ))
        .obstacle(Obstacle::Breaks);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn spares_the_platforms_own_calls() {
        on_platforms(Ipi, |mut lab| {
            let called_by = |user: &str| {
                let hours = json!([{"requestCount": 9, "byNode": [{"byUser": [{"username": user, "userAgent": "sync/1", "requestCount": 9}]}]}]);
                let counts = lab.object(
                    "apiserver.openshift.io/v1",
                    "APIRequestCount",
                    "things.v1beta1.apps",
                    3600,
                );
                counts.set("status", json!({"removedInRelease": format!("1.{}", lab.release().1 + 14), "requestCount": 9, "last24h": hours}))
            };
            let [own, other] = [
                "system:kube-controller-manager",
                "system:serviceaccount:shop:sync",
            ]
            .map(called_by);
            lab.list("default", "apirequestcounts", [own]);
            assert!(lab.notes().is_empty());
            lab.list("default", "apirequestcounts", [other]);
            assert_eq!(lab.notes(), ["removed-api-in-use"]);
        });
    }
}
