use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::{Blocker, Host},
    rank::dependency::Target,
    rules::Rule,
};

use super::{CSR_GRACE, Hosts, by_age, quoting_phases, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "host-not-registered",
    explanation: "A host's client CSR was approved, but 10 minutes later it has no Node. Its kubelet has stopped, or \
        the API refuses it.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let since_approval = |host: &Host| case.cluster.age(host.csrs.last()?.meta.created);
    let hosts = if case.cluster.nodes.is_collected() {
        case.blocked(Blocker::NotRegistered)
    } else {
        Vec::new()
    };
    by_age(hosts, since_approval, 2 * CSR_GRACE, draft)
}

fn draft(hosts: Hosts) -> Draft {
    let title = format!(
        "{} got a certificate but registered no Node",
        some(hosts, "host")
    );
    let summary = format!(
        "The client CSR of {} is approved. Only the kubelet's journal on the host can say why no Node followed.",
        named(hosts)
    );
    quoting_phases(Draft::new(&RULE, title, summary), hosts)
        .symptom()
        .places(
            hosts
                .iter()
                .filter_map(|host| Some(&host.csrs.last()?.meta.place)),
        )
        .step("On the host, read the kubelet's journal: `journalctl -b -u kubelet`".to_owned())
        .usually_depends_on([Target::Whole(Component::WORKERS)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_ten_minutes_after_the_approval() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 50));
            let mut fresh = lab.clone();
            fresh.add(Lab::approved(lab.client_csr("lab-worker-c", 2)));
            fresh.is_quiet();
            lab.add(Lab::approved(lab.client_csr("lab-worker-c", 30)));
            lab.has_root("host-not-registered", "registered no Node");
        });
    }
}
