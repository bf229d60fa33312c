use crate::{
    Case, Draft,
    join::hosts::Blocker,
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::CsrKind;

use super::{Hosts, machines, quoting_csrs, waits, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-refused",
    explanation: "The approver refuses a host's CSRs because of a fault in its Machine. This is the link between \
        that fault and the missing Node, and says what will still block once the Machine is repaired.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let has_broken_machine = |blocker: Blocker| {
        matches!(
            blocker,
            Blocker::MachineError | Blocker::NoStatus | Blocker::NotLinked
        )
    };
    let of_kind = |kind: CsrKind| {
        let waiting = case.hosts.iter().filter(|host| {
            host.waiting
                .as_ref()
                .is_some_and(|waiting| waiting.kind == kind)
        });
        while_waiting(
            waiting
                .filter(|host| host.blocker.is_some_and(has_broken_machine))
                .collect(),
            |hosts| draft(case, hosts, kind),
        )
    };
    [CsrKind::Client, CsrKind::Serving]
        .into_iter()
        .flat_map(of_kind)
        .collect()
}

fn draft(case: &Case, hosts: Hosts, kind: CsrKind) -> Draft {
    let (title, effect) = match kind {
        CsrKind::Client => (
            format!(
                "The approver refuses the CSRs of {}, which cannot join",
                some(hosts, "host")
            ),
            "",
        ),
        CsrKind::Serving => (
            format!("The serving CSRs of {} stay Pending", some(hosts, "Node")),
            " Logs, exec and metrics fail on a Node whose serving certificate has run out.",
        ),
    };
    let failure = waits(hosts)
        .find_map(|waiting| waiting.replay.own_failure())
        .map(|check| format!(": {}", describe_check(check).1));
    let summary = format!(
        "{} {} waited{}{}.{effect}",
        named(hosts),
        verb(hosts, "has", "have"),
        waited(hosts),
        failure.unwrap_or_default()
    );
    let closed = window_closed(case, hosts);
    let step = match (kind, &closed) {
        (CsrKind::Client, None) => {
            "Once the Machines have their addresses, the approver admits the hosts by itself. To admit them sooner"
        }
        (CsrKind::Client, Some(_)) => "Approve the newest CSR of each host by hand",
        (CsrKind::Serving, _) => {
            "Until the Machines are linked, approve each Node's serving CSR by hand"
        }
    };
    quoting_csrs(Draft::new(&RULE, title, summary), hosts)
        .symptom()
        .with_lasting_advice()
        .effect("The approver refuses these CSRs")
        .and(closed)
        .and(case.approver.is_flooded().then(|| {
            "The approver's Pending limit is passed too, and will block until the old CSRs are deleted.".to_owned()
        }))
        .caution(APPROVE_ONLY_KNOWN)
        .step(approve(step, hosts))
        .depends_on(Basis::Shared, machines(hosts).map(|machine| Target::machine(&machine.meta.name)))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn follows_from_the_machine_and_tells_of_the_closed_window() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.machine("worker-c", 300));
            lab.controller_error("worker-c", 3, "the rack is on strike");
            assert_eq!(lab.chain(), ["machine-error"]);
            lab.add(lab.client_csr("lab-worker-c", 9));
            let refused = &lab.has_roots(&["machine-error"])[1];
            assert!(
                refused.rule == "csr-refused"
                    && refused.summary.contains("window of 2 h has closed")
            );
        });
    }
}
