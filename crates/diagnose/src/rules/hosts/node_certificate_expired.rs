use crate::components::Component;
use crate::{Case, Draft, join::hosts::Blocker, rank::dependency::Target, rules::Rule};
use report::Certainty;

use super::{Hosts, quoting_csrs, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "node-certificate-expired",
    explanation: "A Node has stopped reporting, and its kubelet asks for a new client certificate as if it were a \
        new host. Its old one expired, usually while the host was off. The approver never approves a CSR for a Node \
        that exists.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    while_waiting(case.blocked(Blocker::CertificateExpired), |hosts| {
        draft(case, hosts)
    })
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let is_guess = hosts.iter().any(|host| host.name.is_empty());
    let unready = case
        .cluster
        .nodes
        .iter()
        .filter(|node| is_guess && node.not_ready().is_some());
    let title = format!(
        "The kubelet certificates of {} have {}expired, and the new CSRs need approval by hand",
        some(hosts, "Node"),
        if is_guess { "probably " } else { "" }
    );
    let who = if is_guess {
        "Nodes are NotReady while hosts ask to join as new. The table does \
            not say which hosts, but they are probably the same"
            .to_owned()
    } else {
        format!(
            "{} {} as a new host would",
            named(hosts),
            verb(hosts, "asks to join", "ask to join")
        )
    };
    let summary = format!(
        "{who}. A kubelet does that when its certificate ran out, as after a long shutdown \
            or with a wrong clock. The approver refuses, because the Node exists."
    );
    quoting_csrs(Draft::new(&RULE, title, summary), hosts)
        .certainty(if is_guess {
            Certainty::Likely
        } else {
            Certainty::Established
        })
        .places(
            hosts
                .iter()
                .filter_map(|host| Some(&host.node?.not_ready()?.place))
                .take(1),
        )
        .caution("Approve only the CSRs of your own Nodes, and do not set clocks back.")
        .step("Check that the hosts' clocks are right: `chronyc tracking`".to_owned())
        .step(approve("Approve the client CSRs", hosts))
        .step(approve_newer(hosts))
        .affects(unready.map(|node| Target::node(&node.meta.name)))
        .affects([
            Target::Whole(Component::WORKERS),
            Target::Whole(Component::MASTERS),
        ])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_a_node_that_is_down() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.client_csr("lab-worker-a", 12));
            lab.is_quiet();
            lab.add(lab.silent_node("worker-a", 200));
            assert_eq!(lab.chain(), ["node-certificate-expired", "node-not-ready"]);
        });
    }
}
