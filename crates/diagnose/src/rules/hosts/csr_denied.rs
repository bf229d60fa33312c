use crate::{Case, Draft, join::hosts::Blocker, rules::Rule};

use super::{Hosts, by_machine_age, quoting_phases, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-denied",
    explanation: "A Machine has no Node, and its host's newest CSR was denied. The approver never denies, so a \
        person or a script did.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    by_machine_age(case, case.blocked(Blocker::Denied), draft)
}

fn draft(hosts: Hosts) -> Draft {
    let summary = format!(
        "{} asked to join and {} denied. The approver never denies a CSR, so a person or a script did.",
        named(hosts),
        verb(hosts, "was", "were")
    );
    let denied = || hosts.iter().filter_map(|host| host.csrs.last());
    let draft = Draft::new(
        &RULE,
        format!("The CSRs of {} were denied", some(hosts, "host")),
        summary,
    )
    .places(denied().map(|csr| &csr.meta.place));
    quoting_phases(draft, hosts)
        .step(denied().next().map(|csr| {
            format!(
                "Read the reason, and stop whatever denies them: `oc get csr {} -o jsonpath='{{.status.conditions}}'`",
                model::text::words::shell(&csr.meta.name)
            )
        }))
        .step(
            "A denial is final. Restart the kubelet on the host to have it ask again: `systemctl restart kubelet`"
                .to_owned(),
        )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn only_the_newest_csr_counts() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 40));
            lab.add(
                lab.client_csr("lab-worker-c", 20)
                    .condition(json!({"type": "Denied", "status": "True"})),
            );
            lab.has_root("csr-denied", "were denied");
            lab.add(Lab::approved(lab.client_csr("lab-worker-c", 1)));
            lab.is_quiet();
        });
    }
}
