use crate::{
    Case, Draft,
    join::evidence::traffic::{is_platform_user, service_account},
    rules::Rule,
};
use model::{
    Release,
    digest::{ApiUse, ApiUser},
    text::words::{grouped, list, shell},
};
use report::Obstacle;

use super::{kubernetes_minor, span};

pub(crate) const RULE: Rule = Rule {
    name: "removed-api-in-use",
    explanation: "In the last day a client has called an API that the release to update to no longer serves. The platform's \
        own controllers call every API on every cluster, and do not count. Add-on operators do.",
    check,
    ..Rule::BASE
};

/// How the namespaces of the release's own components start, after `openshift-`. Add-ons use that prefix too.
const OF_THE_RELEASE: &[&str] = &[
    "apiserver",
    "authentication",
    "catalogd",
    "cloud-",
    "cluster-",
    "config",
    "console",
    "controller-manager",
    "dns",
    "etcd",
    "image-registry",
    "infra",
    "ingress",
    "insights",
    "kube-",
    "machine-",
    "marketplace",
    "monitoring",
    "multus",
    "must-gather",
    "network-",
    "oauth-",
    "operator-controller",
    "operator-lifecycle-manager",
    "ovn-kubernetes",
    "route-controller-manager",
    "sdn",
    "service-ca",
    "user-workload-monitoring",
];

/// Whether the update replaces this user's program too.
fn is_of_the_release(user: &str) -> bool {
    match service_account(user).and_then(|(namespace, _)| namespace.strip_prefix("openshift-")) {
        Some(name) => OF_THE_RELEASE.iter().any(|start| name.starts_with(start)),
        None => is_platform_user(user),
    }
}

fn check(case: &Case) -> Vec<Draft> {
    let Some((_, target)) = span(case) else {
        return Vec::new();
    };
    let is_gone = |removed: &Release| *removed <= Release(1, kubernetes_minor(target));
    let of_use = |used: &ApiUse| {
        draft(
            used,
            used.removed_in
                .as_deref()
                .and_then(Release::parse)
                .filter(is_gone)?,
            target,
        )
    };
    case.readings
        .traffic
        .api_uses
        .iter()
        .filter_map(of_use)
        .collect()
}

fn draft(used: &ApiUse, removed: Release, target: Release) -> Option<Draft> {
    // `oc` asks for every kind when it collects a gather.
    let is_client = |user: &&ApiUser| {
        user.in_a_day > 0 && !is_of_the_release(&user.name) && !user.agent.starts_with("oc/")
    };
    let clients: Vec<&ApiUser> = used.users.iter().filter(is_client).collect();
    let mut names: Vec<&str> = clients
        .iter()
        .map(|user| user.name.trim_start_matches("system:serviceaccount:"))
        .collect();
    names.dedup();
    let first = clients.first()?;
    let release = Release(
        target.0,
        target
            .1
            .saturating_sub(kubernetes_minor(target).saturating_sub(removed.1)),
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

    #[test]
    fn counts_add_ons_and_accounts_that_also_use_oc_up_to_release_5() {
        let titles = |user: &str, agents: &[&str]| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.add(lab.version("4.22.1"));
            let user = format!("system:serviceaccount:{user}");
            let calls: Vec<_> = agents
                .iter()
                .map(|agent| json!({"username": user, "userAgent": agent, "requestCount": 9}))
                .collect();
            let status =
                json!({"removedInRelease": "1.36", "last24h": [{"byNode": [{"byUser": calls}]}]});
            let counts = lab.object(
                "apiserver.openshift.io/v1",
                "APIRequestCount",
                "things.v1beta1.apps",
                3600,
            );
            lab.list(
                "default",
                "apirequestcounts",
                [counts.set("status", status)],
            );
            let focus = report::Focus {
                update_to: Some(model::Release(5, 0)),
                ..Default::default()
            };
            diagnosed("input", &lab.tar(), focus)
                .into_iter()
                .map(|finding| finding.title)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            titles("openshift-operators:acme", &["acme/1"]),
            ["openshift-operators:acme still uses things.v1beta1.apps, which 5.0 removes"]
        );
        assert_eq!(titles("shop:ci", &["oc/4.18", "acme/1"]).len(), 1);
        assert!(titles("shop:ci", &["oc/4.18"]).is_empty());
        assert!(titles("openshift-monitoring:kube-state-metrics", &["v2"]).is_empty());
    }
}
