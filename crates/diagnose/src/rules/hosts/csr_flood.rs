use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::{Blocker, approver::Test},
    rank::{dependency::Target, draft::Significance},
    rules::Rule,
};
use model::{Csr, text::words::shell_all};

use super::{Hosts, quoting_csrs, waits, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-flood",
    explanation: "More CSRs of the last hour are unapproved than the approver's limit allows, so it approves none. \
        Each waiting host files four more an hour, so the backlog never clears by itself.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut drafts = while_waiting(case.blocked(Blocker::Flood), |hosts| draft(case, hosts));
    if drafts.is_empty() && case.approver.is_flooded() && !case.cluster.csrs.is_collected() {
        drafts.push(draft(case, &[]).affects([Target::Part(Component::WORKERS)]));
    }
    drafts
        .into_iter()
        .map(|draft| draft.significance(Significance::Fault))
        .collect()
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let approver = &case.approver;
    let (pending, limit) = (approver.recent_pending, approver.pending_limit);
    let denied: Vec<&Csr> = approver.backlog().filter(|csr| !csr.is_pending()).collect();
    let state = if denied.is_empty() {
        "Pending"
    } else {
        "unapproved"
    };
    let title = if pending > limit {
        format!(
            "Too many {state} CSRs: {pending} of the last hour are over the \
                approver's limit of {limit}, so it approves none"
        )
    } else {
        "Too many Pending CSRs: the approver is over its limit and approves none".to_owned()
    };
    let otherwise_sound = waits(hosts)
        .filter(|waiting| waiting.replay.own_failure().is_none())
        .count();
    let late = waits(hosts)
        .filter(|waiting| waiting.replay.failure(Test::Window).is_some())
        .count();
    let who = (!hosts.is_empty()).then(|| {
        format!(
            "{} {} waited{}.",
            model::text::words::capitalised(&some(hosts, "host")),
            verb(hosts, "has", "have"),
            waited(hosts)
        )
    });
    let older: Vec<&str> = hosts
        .iter()
        .flat_map(|host| {
            host.pending().filter(|csr| {
                host.waiting
                    .as_ref()
                    .is_some_and(|newest| newest.csr.meta.name != csr.meta.name)
            })
        })
        .map(|csr| &*csr.meta.name)
        .collect();
    let draft = Draft::new(
        &RULE,
        title,
        "Each waiting kubelet files a new CSR every 15 minutes, which keeps the count over the limit.",
    )
    .and((!denied.is_empty()).then(|| format!("The count includes Denied CSRs, here {}.", denied.len())))
    .and(who)
    .and((otherwise_sound > 0).then(|| format!("For {otherwise_sound} of them, nothing else stands in the way.")))
    .and((late > 0).then(|| {
        format!("For {late}, the approval window has closed too, so draining the backlog alone will not admit them.")
    }))
    .quotes(approver.logged_flood.map(|line| &line.message))
    .places(denied.first().map(|csr| &csr.meta.place));
    quoting_csrs(draft, hosts)
        .caution(APPROVE_ONLY_KNOWN)
        .step(approve("Approve the newest CSR of each host by hand, which ignores the limit", hosts))
        .step((!older.is_empty()).then(|| {
            format!(
                "Delete their older CSRs, so that the count falls under the limit: `oc delete csr {}`",
                shell_all(&older[..older.len().min(300)])
            )
        }))
        .step((!denied.is_empty()).then(|| {
            let names: Vec<&str> = denied.iter().take(300).map(|csr| &*csr.meta.name).collect();
            format!("Stop whatever files the Denied CSRs, and delete them: `oc delete csr {}`", shell_all(&names))
        }))
        .step(approve_newer(hosts))
        .affects([Target::Part(Component::APPROVER)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_limit_is_that_of_the_release() {
        on_platforms(Ipi, |mut lab| {
            for index in 0..27 {
                let name = format!("worker-{index}");
                lab.add(lab.provisioned(&name, 70));
                [5, 20, 35, 50]
                    .iter()
                    .for_each(|&age| lab.add(lab.client_csr(&lab.host(&name), age)));
            }
            lab.has_roots(&["csr-not-approved"]);
            lab.add(lab.version("4.1.30"));
            let root = lab.has_root(
                "csr-flood",
                "108 of the last hour are over the approver's limit of 100",
            );
            assert_eq!(root.next_steps[0].matches("csr-").count(), 27);
            assert_eq!(root.next_steps[1].matches("csr-").count(), 81);
        });
    }

    #[test]
    fn denied_csrs_count() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 30));
            lab.add(lab.client_csr("lab-worker-c", 16));
            for index in 0..110 {
                let csr = lab
                    .client_csr("stranger", 20)
                    .set("metadata/name", format!("csr-d{index}"));
                lab.add(csr.condition(json!({"type": "Denied", "status": "True"})));
            }
            let root = lab.has_root("csr-flood", "includes Denied CSRs, here 110");
            assert_eq!(root.next_steps[1].matches("csr-d").count(), 110);
        });
    }
}
