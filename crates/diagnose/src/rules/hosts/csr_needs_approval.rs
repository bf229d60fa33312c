use crate::components::Component;
use crate::{Case, Draft, join::hosts::Blocker, rank::dependency::Target, rules::Rule};
use model::{CsrKind, Fidelity, Install, text::words::count};
use report::Certainty;

use super::{Hosts, quoting_csrs, waits, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-needs-approval",
    explanation: "A host without a Machine has waited 5 minutes for a certificate. The approver vouches only for \
        hosts that have a Machine, so on user-provisioned (UPI) hosts a person or a script must approve both CSRs.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    while_waiting(case.blocked(Blocker::NeedsApproval), |hosts| {
        draft(case, hosts)
    })
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let cluster = case.cluster;
    let is_upi =
        cluster.install() == Some(Install::Upi) || case.is_on("None") || case.is_on("External");
    let is_proven = is_upi
        || (cluster.machines.is_collected() && hosts.iter().all(|host| !host.name.is_empty()));
    let only_serving = waits(hosts).all(|waiting| waiting.kind == CsrKind::Serving);
    let kind = if only_serving { "serving CSRs" } else { "CSRs" };
    let renewing = hosts
        .iter()
        .filter(|host| host.may_be_renewing(cluster, &case.approver))
        .count();
    let title = if renewing == hosts.len() {
        format!(
            "Nobody has approved the serving CSRs of {} without a Machine, which may be renewals",
            some(hosts, "Node")
        )
    } else if is_upi {
        format!(
            "Nobody has approved the {kind} of {}: on a user-provisioned (UPI) cluster, that is done by hand",
            some(hosts, "host")
        )
    } else if is_proven {
        format!(
            "Nobody has approved the {kind} of {} without a Machine: that is done by hand",
            some(hosts, "host")
        )
    } else {
        format!(
            "The {kind} of {} are not approved: without a Machine, as on UPI, that is done by hand",
            some(hosts, "host")
        )
    };
    let pending = hosts
        .iter()
        .flat_map(|host| host.pending())
        .filter(|csr| csr.meta.fidelity > Fidelity::Mentioned)
        .count();
    let in_csrs = if pending > 0 {
        format!(", in {}", count(pending, "Pending CSR"))
    } else {
        String::new()
    };
    let effect = if only_serving {
        "Without a serving certificate, a Node's logs, exec and metrics fail."
    } else {
        "Until then they cannot become Nodes."
    };
    let why = if renewing > 0 {
        format!(
            "{RENEWALS_NEED_NO_MACHINE} Any other CSR without a Machine, as on UPI, needs a person or a script."
        )
    } else {
        "The approver vouches only for hosts that have a Machine, so nothing approves these automatically.".to_owned()
    };
    let summary = format!(
        "{} {} been asking{}{in_csrs}. {why} {effect}",
        named(hosts),
        verb(hosts, "has", "have"),
        waited(hosts)
    );
    let doubt = (!is_proven).then(|| {
        "If they should have Machines, those lack the address that the approver looks for."
            .to_owned()
    });
    let marker = if is_upi {
        cluster.install_marker()
    } else {
        None
    };
    let release = case
        .release
        .map(|release| format!(" ({release})"))
        .unwrap_or_default();
    quoting_csrs(Draft::new(&RULE, title, summary).and(doubt), hosts)
        .certainty(if is_proven && renewing < hosts.len() {
            Certainty::Established
        } else {
            Certainty::Likely
        })
        .places(marker.map(|(_, marker)| &marker.meta.place))
        .caution(APPROVE_ONLY_KNOWN)
        .step((!is_proven).then(|| {
            "See whether the hosts have Machines: `oc -n \
            openshift-machine-api get machines.machine.openshift.io -o \
            wide`"
                .to_owned()
        }))
        .step((renewing > 0).then(|| {
            format!("See why the approver did not renew them: `{APPROVER_LOG} --since=1h`")
        }))
        .step(approve("Approve the newest CSR of each host", hosts))
        .step(approve_newer(hosts))
        .step(format!(
            "If a script should have done this, check that its oc matches the cluster's \
            release{release}. An older one may not know the CSR API: `oc version`"
        ))
        .usually_depends_on((!is_proven).then_some(Target::Whole(Component::WORKERS)))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn approves_only_the_newest_csr_of_each_waiting_host() {
        on_platforms(Upi, |mut lab| {
            let newest = lab.client_csr("new-host", 2);
            lab.add(newest.clone());
            lab.is_quiet();
            lab.add(lab.client_csr("new-host", 17));
            let command = format!(
                "`oc adm certificate approve {}`",
                newest.0["metadata"]["name"].as_str().unwrap()
            );
            assert!(lab.has_root("csr-needs-approval", "UPI").next_steps[0].ends_with(&command));
        });
    }

    #[test]
    fn csrs_that_nobody_waits_for_are_no_alarm() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.client_csr("lab-worker-a", Lab::AGE + 20));
            lab.add(lab.client_csr("long-gone", 400));
            lab.add(lab.serving_csr("lab-worker-b", Lab::address("worker-b"), 40));
            lab.add(Lab::approved(lab.serving_csr(
                "lab-worker-b",
                Lab::address("worker-b"),
                25,
            )));
            lab.is_quiet();
        });
    }

    #[test]
    fn only_a_first_serving_csr_surely_needs_a_person() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.serving_csr("lab-worker-a", Lab::address("worker-a"), 20));
            assert!(
                !lab.has_root("csr-needs-approval", "may be renewals")
                    .summary
                    .contains("nothing approves")
            );
            lab.add(
                lab.node("worker-a")
                    .set("metadata/creationTimestamp", lab.ago(21)),
            );
            lab.has_root("csr-needs-approval", "nothing approves");
        });
    }
}
