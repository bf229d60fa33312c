use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::evidence::traffic::{Lately, is_platform_user, service_account},
    rank::{dependency::Target, draft::Significance},
    rules::Rule,
};
use model::{
    digest::{Request, RequestGroup},
    text::{
        excerpt::clip,
        time::{MINUTE, Time},
        words::{capitalised, grouped, shell},
    },
};

use super::{account, asked_for, client, is_going_on, with_requests};

pub(crate) const RULE: Rule = Rule {
    name: "client-refused",
    explanation: "The API has refused a service account 20 times in the last ten minutes of the audit logs, for something \
        that it has not been allowed since. That is an alarm if half of an application's requests end so. The \
        platform's own clients are refused now and then on sound clusters, and count only if their pods or \
        operator fail.",
    check,
    ..Rule::BASE
};

const LEAST: u64 = 20;

fn check(case: &Case) -> Vec<Draft> {
    let traffic = &case.readings.traffic;
    let mut last_allowed: BTreeMap<[&str; 3], Time> = BTreeMap::new();
    for group in traffic.groups().filter(|group| group.code < 400) {
        let last = last_allowed
            .entry([&group.user, &group.verb, &group.resource])
            .or_insert(group.last);
        *last = group.last.max(*last);
    }
    // A quota or a webhook refuses with the same code, but only after RBAC has allowed the request.
    let is_refused = |group: &RequestGroup| {
        let says_so = group
            .sample
            .as_ref()
            .is_some_and(|sample| sample.is_unauthorised);
        group.code == 403
            && says_so
            && last_allowed
                .get(&[&*group.user, &group.verb, &group.resource])
                .is_none_or(|last| last.since(group.last) < MINUTE)
    };
    let all = traffic.lately_by(|group| Some(&*group.user));
    let refused = traffic.lately_by(|group| is_refused(group).then_some(&*group.user));
    let lasting = refused.iter().filter(|(_, refused)| {
        refused.requests >= LEAST && refused.lasted() >= MINUTE && is_going_on(case, refused)
    });
    let mut drafts: Vec<Draft> = lasting
        .filter_map(|(user, refused)| draft(case, user, refused, &all[user]))
        .collect();
    drafts.extend(of_bad_credentials(case));
    drafts
}

fn draft(case: &Case, user: &str, refused: &Lately, all: &Lately) -> Option<Draft> {
    let ((namespace, name), sample) = (service_account(user)?, refused.samples().next()?);
    let title = capitalised(&format!(
        "{} is forbidden to {}",
        client(user),
        asked_for(refused)
    ));
    let summary = format!(
        "RBAC has refused {} of its last {} requests with 403. No role that is bound to it allows them.",
        grouped(refused.requests),
        grouped(all.requests)
    );
    let since_refusals = all
        .groups
        .iter()
        .filter(|(group, _)| Some(group.last) > refused.began())
        .map(|(_, requests)| requests)
        .sum::<u64>();
    let draft = Draft::new(&RULE, title, summary)
        .warning()
        .about(account(user))
        .keyed([name, &sample.verb, &sample.resource])
        .step(format!("Confirm it: `oc auth can-i {} --as={}`", can_i(sample), shell(user)))
        .step(
            "If it should be allowed, restore its RoleBinding or ClusterRoleBinding, or add the rule to its role."
                .to_owned(),
        )
        .affects([Target::ObjectsIn(namespace.to_owned())]);
    let draft = if is_platform_user(user) {
        draft.common_if(true)
    } else {
        draft.mild_unless(2 * refused.requests >= since_refusals)
    };
    Some(with_requests(case, draft, refused, |sample| {
        if sample.message.is_empty() {
            &sample.user
        } else {
            "is forbidden"
        }
    }))
}

fn can_i(request: &Request) -> String {
    let verb = shell(&request.verb);
    if request.resource.starts_with('/') {
        return format!("{verb} {}", shell(&request.resource));
    }
    let (resource, subresource) = request
        .resource
        .split_once('/')
        .unwrap_or((&request.resource, ""));
    let subresource = if subresource.is_empty() {
        String::new()
    } else {
        format!(" --subresource={}", shell(subresource))
    };
    let scope = if request.namespace.is_empty() {
        "-A".to_owned()
    } else {
        format!("-n {}", shell(&request.namespace))
    };
    format!(
        "{verb} {}{subresource} {scope}",
        shell(format!("{resource}.{}", request.group).trim_end_matches('.'))
    )
}

/// Such a client has no name, so all that the log tells is its program and its address.
fn of_bad_credentials(case: &Case) -> Option<Draft> {
    let refused = Some(case.readings.traffic.lately(|group| group.code == 401))
        .filter(|refused| refused.requests >= 5 * LEAST)?;
    let title = format!(
        "The API has rejected the credentials of {} requests",
        grouped(refused.requests)
    );
    let summary = format!(
        "A client keeps sending a token or a certificate that is expired or unknown. One is {}.",
        clip(&refused.samples().next()?.agent, 80)
    );
    let draft = Draft::new(&RULE, title, summary)
        .keyed(["401"])
        .step(
            "Find the client by the sourceIPs of these lines, and give it new credentials."
                .to_owned(),
        )
        .significance(Significance::Note);
    Some(with_requests(case, draft, &refused, |_| "sourceIPs"))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn is_an_alarm_for_an_application_until_it_is_allowed() {
        on_platforms(Upi, |mut lab| {
            let refuse = |lab: &mut Lab, user: &str| {
                (1..5)
                    .rev()
                    .for_each(|age| lab.audit(8, lab.request(age, user, "list pods", 403)))
            };
            refuse(&mut lab, "system:anonymous");
            refuse(
                &mut lab,
                "system:serviceaccount:openshift-monitoring:prometheus",
            );
            assert!(lab.findings().is_empty());
            refuse(&mut lab, "system:serviceaccount:shop:sync");
            assert!(
                lab.has_root("client-refused", "shop/sync is forbidden to list pods")
                    .next_steps[0]
                    .contains("can-i list pods -A")
            );
            lab.audit(
                1,
                lab.request(0, "system:serviceaccount:shop:sync", "list pods", 200),
            );
            lab.is_quiet();
        });
    }
}
