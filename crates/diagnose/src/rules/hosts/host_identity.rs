use crate::components::Component;
use crate::{Case, Draft, join::hosts::Blocker, rank::dependency::Target, rules::Rule};
use model::text::words::{list, shell};
use report::Certainty;

use super::{Hosts, about, behind_strange_names, waits, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "host-identity",
    explanation: "A kubelet asks for a certificate as `localhost`, or under the name of a Node that is alive. The \
        host has not got its own name from DHCP or reverse DNS. Its real Node, if it had one, stops reporting.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut drafts = while_waiting(case.blocked(Blocker::Nameless), |hosts| {
        nameless(case, hosts)
    });
    // One request for a living Node's name may be a kubelet's race with itself.
    let repeated = case
        .blocked(Blocker::NameTaken)
        .into_iter()
        .filter(|host| host.pending().count() > 1)
        .collect();
    drafts.extend(while_waiting(repeated, name_taken));
    drafts
}

fn nameless(case: &Case, hosts: Hosts) -> Draft {
    let name = hosts[0].node_name();
    let lost: Vec<&str> = case
        .cluster
        .nodes
        .iter()
        .filter(|node| node.not_ready().is_some())
        .map(|node| &*node.meta.name)
        .collect();
    let title =
        format!("A host has lost its host name: its kubelet asks for certificates as {name}");
    let summary = format!(
        "The CSRs have been Pending{}. The host got no name from DHCP or reverse DNS before its kubelet started.",
        waited(hosts)
    );
    let draft = Draft::new(&RULE, title, summary).and((!lost.is_empty()).then(|| {
        format!(
            "It is probably {}, which no longer reports under its own name.",
            list(&lost, 2)
        )
    }));
    about(draft, &behind_strange_names(case))
        .places(waits(hosts).map(|waiting| &waiting.csr.user_place))
        .caution("Do not approve these CSRs: that admits a Node under the wrong name.")
        .step("On the host, check the name: `hostnamectl`".to_owned())
        .step(
            "Fix DHCP or reverse DNS so that the host gets its own name, \
            then restart the kubelet: `systemctl restart kubelet`"
                .to_owned(),
        )
        .affects(lost.iter().map(|name| Target::node(name)).chain([
            Target::Whole(Component::WORKERS),
            Target::Whole(Component::MASTERS),
        ]))
}

fn name_taken(hosts: Hosts) -> Draft {
    let name = hosts[0].node_name();
    let summary = format!(
        "Node {name} is Ready, yet new client CSRs keep asking for its name. Two hosts \
            probably share one host name, and the approver refuses the second."
    );
    Draft::new(&RULE, format!("Another host asks to join as {name}, which is a working Node"), summary)
        .certainty(Certainty::Likely)
        .keyed(["taken"])
        .places(waits(hosts).map(|waiting| &waiting.csr.meta.place))
        .caution("Do not approve these CSRs: two kubelets would then fight over one Node.")
        .step(format!(
            "Find the second host through the DHCP leases and reverse DNS records for {}, and give it its own name.",
            shell(name)
        ))
        .affects([Target::Part(Component::WORKERS)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn localhost_explains_the_node_that_fell_silent() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.silent_node("master-1", 40));
            assert_eq!(lab.chain(), ["node-not-ready"]);
            lab.add(lab.serving_csr("localhost.localdomain", Lab::address("master-1"), 30));
            assert_eq!(lab.chain(), ["host-identity", "node-not-ready"]);
        });
    }
}
