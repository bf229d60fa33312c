use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::{Blocker, Host},
    rank::dependency::{Basis, Target},
    rules::Rule,
};

use super::{CSR_GRACE, Hosts, by_age, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-not-signed",
    explanation: "A kubelet's CSR has been approved without getting a certificate, or its renewal has been Pending, \
        for 5 minutes. Both are kube-controller-manager's work, not the machine approver's.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let age = |host: &Host| match &host.waiting {
        Some(waiting) => waiting.age,
        None => case.cluster.age(
            host.csrs
                .iter()
                .rev()
                .take_while(|csr| csr.is_unsigned)
                .last()?
                .meta
                .created,
        ),
    };
    by_age(case.blocked(Blocker::Unsigned), age, CSR_GRACE, draft)
}

fn draft(hosts: Hosts) -> Draft {
    let (state, work) = if hosts.iter().all(|host| host.waiting.is_some()) {
        (
            "to renew a client certificate stay Pending",
            "approves such renewals",
        )
    } else {
        (
            "are approved, but get no certificate",
            "signs approved CSRs",
        )
    };
    let summary = format!(
        "This affects {}. It is kube-controller-manager that {work}, not the machine approver.",
        named(hosts)
    );
    Draft::new(
        &RULE,
        format!("The CSRs of {} {state}", some(hosts, "host")),
        summary,
    )
    .symptom()
    .effect("These CSRs get no certificate")
    .keyed([work])
    .places(
        hosts
            .iter()
            .filter_map(|host| Some(&host.csrs.last()?.meta.place)),
    )
    .step(
        "See whether it runs, and whether its signer is valid: `oc -n \
            openshift-kube-controller-manager get pods` `oc describe clusteroperator \
            kube-controller-manager`"
            .to_owned(),
    )
    .depends_on(
        Basis::Shared,
        [
            Target::PodsIn("openshift-kube-controller-manager".to_owned()),
            Target::operator("kube-controller-manager"),
        ],
    )
    .usually_depends_on([Target::Part(Component::API)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn an_approval_needs_a_certificate() {
        on_platforms(Upi, |mut lab| {
            let approved = Lab::approved(lab.client_csr("new", 12));
            lab.add(approved.clone());
            lab.is_quiet();
            lab.add(approved.set("status/certificate", ()));
            lab.has_root("csr-not-signed", "get no certificate");
        });
    }

    #[test]
    fn a_renewal_is_not_the_approvers_work() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.client_csr("lab-worker-a", 12)
                    .set("spec/username", "system:node:lab-worker-a"),
            );
            lab.has_root("csr-not-signed", "approves such renewals");
        });
    }
}
