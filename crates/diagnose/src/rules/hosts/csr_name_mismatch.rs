use crate::{
    Case, Draft,
    join::hosts::{Blocker, approver::Test},
    rules::Rule,
};
use model::{CsrKind, text::words::list};
use report::Certainty;

use super::{
    Hosts, about, behind_strange_names, machines, quoting_csrs, waits, while_waiting, wording::*,
};

pub(crate) const RULE: Rule = Rule {
    name: "csr-name-mismatch",
    explanation: "A host asks for a certificate under a name or address that its Machine does not have, so the \
        approver refuses. The host's name comes from DHCP or reverse DNS, and the Machine's from the provider.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let asks_to_join = |host: &&crate::join::hosts::Host| {
        host.waiting
            .as_ref()
            .is_some_and(|waiting| waiting.kind == CsrKind::Client)
    };
    let (joining, serving) = case
        .blocked(Blocker::Mismatch)
        .into_iter()
        .partition(asks_to_join);
    let mut drafts = while_waiting(joining, |hosts| client(case, hosts));
    drafts.extend(while_waiting(serving, serving_draft));
    drafts
}

fn client(case: &Case, hosts: Hosts) -> Draft {
    let silent = if case.blocked(Blocker::Nameless).is_empty() {
        behind_strange_names(case)
    } else {
        Vec::new()
    };
    let all: Vec<_> = machines(hosts).chain(machines(&silent)).collect();
    let asked: Vec<&str> = hosts.iter().map(|host| host.node_name()).collect();
    let known: Vec<&str> = all
        .iter()
        .flat_map(|machine| machine.internal_dns())
        .collect();
    let title = format!(
        "{} {} to join under a name that {} InternalDNS does not match",
        some(hosts, "host"),
        verb(hosts, "asks", "ask"),
        verb(hosts, "its Machine's", "their Machines'")
    );
    let known = if known.is_empty() {
        "something else".to_owned()
    } else {
        list(&known, 2)
    };
    let summary = format!(
        "The CSR asks for {}; the waiting Machine's InternalDNS is {known}. \
            The approver compares only these two, so it refuses.",
        list(&asked, 2)
    );
    let addresses = all.iter().filter_map(|machine| {
        machine
            .addresses
            .iter()
            .find(|address| address.kind == "InternalDNS")
    });
    let draft = Draft::new(&RULE, title, summary)
        .and(window_closed(case, hosts))
        .certainty(if silent.is_empty() {
            Certainty::Established
        } else {
            Certainty::Likely
        });
    about(
        quoting_csrs(draft, hosts).places(addresses.map(|address| &address.place)),
        &silent,
    )
    .step(
        "Make the host's name, which comes from DHCP or reverse DNS, equal \
            the Machine's InternalDNS address. Then restart the host."
            .to_owned(),
    )
    .step(
        case.is_on("AWS")
            .then(|| "On AWS, check the domain name in the VPC's DHCP options.".to_owned()),
    )
    .step(approve(
        "To admit it under the name that it asks for instead",
        hosts,
    ))
    .caution(APPROVE_ONLY_KNOWN)
    .caution(
        "A host approved by hand joins under the mismatched name, and each \
            of its serving CSRs will need approval by hand too.",
    )
}

fn serving_draft(hosts: Hosts) -> Draft {
    let failure = waits(hosts).find_map(|waiting| waiting.replay.own_failure());
    let what = if failure.is_some_and(|check| check.test == Test::IpAddresses) {
        "an IP address"
    } else {
        "a DNS name"
    };
    let title = format!(
        "The serving CSRs of {} ask for {what} that the Machine lacks",
        some(hosts, "Node")
    );
    let detail = failure
        .map(|check| describe_check(check).1)
        .unwrap_or_default();
    let summary = format!(
        "For {}, {detail}. The approver refuses, so the Node is Ready but its \
            logs, exec and metrics fail without a valid certificate.",
        hosts[0].node_name()
    );
    quoting_csrs(Draft::new(&RULE, title, summary), hosts)
        .keyed(["serving"])
        .places(machines(hosts).filter_map(|machine| Some(&machine.addresses.first()?.place)).take(1))
        .caution(APPROVE_ONLY_KNOWN)
        .step(format!(
            "Find out why the Node has it, such as a second interface or an egress IP, and the Machine not: `{}`",
            describe_machine(hosts)
        ))
        .step(approve("If it is rightly the Node's, approve by hand", hosts))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn gives_both_names() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 40));
            for name in ["lab-worker-c.example.com", "dhcp-77"] {
                let mut lab = lab.clone();
                lab.add(lab.client_csr(name, 10));
                let root = lab.has_root(
                    "csr-name-mismatch",
                    &format!("asks for {name}; the waiting Machine's InternalDNS is lab-worker-c."),
                );
                assert!(root.subjects.contains(&"Machine/lab-worker-c".to_owned()));
            }
        });
    }

    #[test]
    fn a_host_that_asked_before_the_machine_existed_is_a_stranger() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 25));
            lab.add(lab.client_csr("dhcp-77", 50));
            lab.has_roots(&["csr-needs-approval", "host-never-asked"]);
        });
    }

    #[test]
    fn case_matters_only_before_4_14() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.provisioned("worker-c", 40)
                    .set("status/addresses/1/address", "LAB-worker-c"),
            );
            lab.add(lab.client_csr("lab-worker-c", 10));
            lab.has_roots(&["csr-not-approved"]);
            lab.add(lab.version("4.13.2"));
            lab.has_roots(&["csr-name-mismatch"]);
        });
    }

    #[test]
    fn a_serving_csr_must_keep_to_the_machines_addresses() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.serving_csr("lab-worker-a", [192, 0, 2, 50].into(), 12));
            lab.has_root("csr-name-mismatch", "asks for 192.0.2.50");
        });
    }
}
