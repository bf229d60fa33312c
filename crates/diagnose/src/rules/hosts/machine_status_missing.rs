use crate::{Case, Draft, join::hosts::Blocker, rank::dependency::Basis, rules::Rule};

use super::{
    Hosts, by_machine_age, controller, machine_error::silently_blocked, quoting_phases, wording::*,
};

pub(crate) const RULE: Rule = Rule {
    name: "machine-status-missing",
    explanation: "A host is up, as its Node or its CSRs show, but the provider has written no addresses to its \
        Machine and reports no error. Nodelink and the approver know a host only by those addresses.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    by_machine_age(case, silently_blocked(case, Blocker::NoStatus), |hosts| {
        draft(case, hosts)
    })
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let title = format!(
        "The provider writes no addresses to the status of {}",
        some(hosts, "Machine")
    );
    let has_nodes = hosts.iter().any(|host| host.node.is_some());
    let effect = if has_nodes {
        "Nodelink has nothing to match their Nodes with, so no nodeRef is set and no serving CSR \
            is approved. Logs and exec fail once the kubelets' certificates run out."
    } else {
        "The approver finds a Machine only by its InternalDNS address, so it refuses their CSRs."
    };
    let summary = format!(
        "The hosts of {} are up, but the Machines have had no addresses{}. {effect}",
        named(hosts),
        for_how_long(case, hosts)
    );
    let has_log = case
        .cluster
        .logs
        .iter()
        .any(|log| log.source.is("machine-controller"));
    quoting_phases(Draft::new(&RULE, title, summary), hosts)
        .and(
            if has_log {
                "The controller logs no error for them."
            } else {
                "The controller's log, which may say why, is not in the input."
            }
            .to_owned(),
        )
        .places(hosts.iter().filter_map(|host| Some(&host.node?.meta.place)).take(1))
        .step(format!(
            "See whether the controller reconciles them, and whether its updates succeed: `{CONTROLLER_LOG} --since=1h`"
        ))
        .step(
            case.is_on("VSphere").then(|| {
                "vSphere learns a VM's addresses from VMware Tools. Check that vCenter shows them.".to_owned()
            }),
        )
        .caution(has_nodes.then_some(
            "Do not delete these Machines to retry: the controller may \
                find the running {VM}s by name and destroy them.",
        ))
        .depends_on(Basis::Shared, controller("machine-controller"))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_when_a_host_is_up_and_its_machine_has_no_addresses() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.node("worker-c"));
            lab.add(lab.machine("worker-c", 3));
            lab.is_quiet();
            lab.add(lab.machine("worker-c", 90).set("status", json!({})));
            lab.has_root("machine-status-missing", "certificates run out");
        });
    }
}
