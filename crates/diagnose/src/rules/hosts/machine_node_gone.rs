use crate::{Case, Draft, join::hosts::Blocker, rules::Rule};

use super::{Hosts, by_machine_age, quoting_csrs, quoting_phases, waits, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "machine-node-gone",
    explanation: "A Machine is linked to a Node that no longer exists. If its host asks to join again, the approver \
        refuses, because the Machine already has a Node.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    by_machine_age(case, case.blocked(Blocker::NodeGone), draft)
}

fn draft(hosts: Hosts) -> Draft {
    let is_asking = waits(hosts).next().is_some();
    let title = format!(
        "The {} of {} {} gone",
        verb(hosts, "Node", "Nodes"),
        some(hosts, "Machine"),
        verb(hosts, "is", "are")
    );
    let summary = format!(
        "{} still {} a nodeRef, but no such Node is in the input.",
        named(hosts),
        verb(hosts, "has", "have")
    );
    let draft = Draft::new(&RULE, title, summary).warning_if(!is_asking).and(is_asking.then(|| {
        "The host asks to join again, and the approver refuses a Machine that already has a Node.".to_owned()
    }));
    quoting_phases(quoting_csrs(draft, hosts), hosts)
        .step(approve("Let the host back in", hosts))
        .step((!is_asking).then(|| {
            "If the {VM} still runs, restart its kubelet, which registers the Node \
            again. Otherwise delete the Machine to have it replaced."
                .to_owned()
        }))
        .caution(if is_asking {
            APPROVE_ONLY_KNOWN
        } else {
            DELETING_DESTROYS
        })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_only_if_the_linked_node_is_absent() {
        on_platforms(Ipi, |mut lab| {
            lab.is_quiet();
            lab.add(
                lab.provisioned("worker-c", 90)
                    .set("status/phase", "Running")
                    .set("status/nodeRef/name", "lab-worker-c"),
            );
            lab.has_root("machine-node-gone", "no such Node");
        });
    }
}
