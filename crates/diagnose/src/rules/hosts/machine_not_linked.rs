use crate::{
    Case, Draft,
    join::hosts::{
        Blocker, Host,
        nodelink::{self, Match, Nodelink},
    },
    rank::dependency::Basis,
    rules::Rule,
};
use model::text::words::{list, shell};
use report::Certainty;

use super::{CSR_GRACE, Hosts, by_age, controller, quoting_phases, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "machine-not-linked",
    explanation: "A Node has joined, but nodelink has not linked it to its Machine. Nodelink is replayed to say why. \
        Without the link, no serving CSR is approved, and the Machine can neither be drained nor checked for health.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let node_age = |host: &Host| case.cluster.age(host.node?.meta.created);
    by_age(
        case.blocked(Blocker::NotLinked),
        node_age,
        2 * CSR_GRACE,
        |hosts| draft(case, hosts),
    )
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let title = format!(
        "{} {} not linked to {}",
        some(hosts, "Machine"),
        verb(hosts, "is", "are"),
        verb(hosts, "its Node", "their Nodes")
    );
    let (why, certainty) = replayed(case, hosts[0]);
    let summary = format!(
        "{} joined, but {} no nodeRef. {why} Serving CSRs stay Pending without the \
            link, so logs and exec fail once the kubelets' certificates run out.",
        named(hosts),
        verb(hosts, "its Machine has", "their Machines have")
    );
    quoting_phases(Draft::new(&RULE, title, summary), hosts)
        .certainty(certainty)
        .places(
            hosts[0]
                .node
                .and_then(|node| node.addresses.first().map(|address| &address.place).or(Some(&node.meta.place))),
        )
        .step(format!(
            "Compare the two sides' providerID and InternalIP: `{}` `oc describe node {}`",
            describe_machine(hosts),
            shell(hosts[0].node_name())
        ))
        .step(
            "Read nodelink's log: `oc -n openshift-machine-api logs \
            deploy/machine-api-controllers -c nodelink-controller`"
                .to_owned(),
        )
        .caution("Do not delete these Machines to retry: that destroys the running {VM}s, without draining them.")
        .depends_on(Basis::Shared, controller("nodelink-controller"))
}

fn replayed(case: &Case, host: &Host) -> (String, Certainty) {
    let Some((machine, node)) = host
        .machine
        .zip(host.node)
        .filter(|(machine, node)| machine.meta.is_full() && node.meta.is_full())
    else {
        return (
            "Nodelink matches by providerID or InternalIP, never by name, so the Machine probably lacks both."
                .to_owned(),
            Certainty::Likely,
        );
    };
    let address = nodelink::first_address(node).unwrap_or("missing");
    match Nodelink::new(case.cluster).replay(node) {
        Match::One(_) => (
            "Nodelink should match them, so look at nodelink itself.".to_owned(),
            Certainty::Symptom,
        ),
        Match::Several(machines) => {
            let names: Vec<&str> = machines.iter().map(|machine| &*machine.meta.name).collect();
            (
                format!(
                    "Nodelink finds {} for the Node's address {address}, and two matches link nothing.",
                    list(&names, 2)
                ),
                Certainty::Established,
            )
        }
        Match::None => {
            let known: Vec<&str> = machine.internal_ips().collect();
            let known = if known.is_empty() {
                "none".to_owned()
            } else {
                list(&known, 3)
            };
            (
                format!(
                    "Nodelink has nothing to match: no providerID is shared, and the Node's \
                        first InternalIP is {address} while the Machine has {known}."
                ),
                Certainty::Established,
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn gives_both_addresses_when_nothing_matches() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.provisioned("worker-c", 90)
                    .set("status/addresses/0/address", "192.0.2.9"),
            );
            lab.add(
                lab.node("worker-c")
                    .set("metadata/creationTimestamp", lab.ago(1)),
            );
            lab.is_quiet();
            lab.add(lab.node("worker-c"));
            lab.has_root(
                "machine-not-linked",
                &format!(
                    "is {} while the Machine has 192.0.2.9",
                    Lab::address("worker-c")
                ),
            );
        });
    }
}
