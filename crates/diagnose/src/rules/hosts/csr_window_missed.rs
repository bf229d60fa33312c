use crate::{
    Case, Draft,
    join::hosts::{Blocker, approver::Test},
    rank::{draft::Significance, naming::VM},
    rules::Rule,
};
use model::text::time::duration;

use super::{Hosts, quoting_csrs, quoting_phases, waits, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-window-missed",
    explanation: "A host's client CSR came more than 2 hours after its Machine was made (10 minutes in 4.1), or \
        before it. The approver will never approve it, nor any later one.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let drafts = while_waiting(case.blocked(Blocker::WindowMissed), |hosts| {
        draft(case, hosts)
    });
    // A closed window never opens again, so there is nothing to wait for.
    drafts
        .into_iter()
        .map(|draft| draft.significance(Significance::Fault))
        .collect()
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let title = format!(
        "{} asked to join outside the approver's window of {}",
        some(hosts, "host"),
        duration(case.approver.window())
    );
    let detail = waits(hosts)
        .find_map(|waiting| waiting.replay.failure(Test::Window))
        .map(|check| describe_check(check).1)
        .unwrap_or_default();
    let summary = format!(
        "For {}, {detail}. Later CSRs will be refused too. The usual reason is a \
            {VM} that started late, after a quota or capacity problem.",
        hosts[0].name
    );
    quoting_phases(
        quoting_csrs(Draft::new(&RULE, title, summary), hosts),
        hosts,
    )
    .caution(APPROVE_ONLY_KNOWN)
    .step(approve(
        "Approve the newest CSR of each host by hand, which ignores the window",
        hosts,
    ))
    .step(approve_newer(hosts))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_newest_csr_decides() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 130));
            lab.add(lab.client_csr("lab-worker-c", 18));
            lab.has_roots(&["csr-not-approved"]);
            lab.add(lab.client_csr("lab-worker-c", 3));
            lab.has_root(
                "csr-window-missed",
                "came 2 h 7 min after its Machine; the window is 2 h",
            );
        });
    }
}
