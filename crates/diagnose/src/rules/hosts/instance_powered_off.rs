use super::{by_age, down_for, error_clues};
use crate::{Case, Draft, join::hosts::Blocker, rank::naming::VM, rules::Rule};
use model::Order;

use super::{Hosts, by_machine_age, machine_error::silently_blocked, machines, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "instance-powered-off",
    explanation: "The provider reports a Machine's instance as stopped, and the input holds no error that says why.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let (stopped, never_ran): (Vec<_>, Vec<_>) = silently_blocked(case, Blocker::PoweredOff)
        .into_iter()
        .partition(|host| down_for(case, host).is_some());
    let of_stopped = by_age(
        stopped,
        |host| down_for(case, host),
        0,
        |hosts| draft(hosts).clues(error_clues(hosts[0])),
    );
    let of_never_ran = by_machine_age(case, never_ran, |hosts| {
        draft(hosts).step(format!(
            "An error from when it was created may be in the \
            controller's log: `{CONTROLLER_LOG} | grep {}`",
            first_machine(hosts)
        ))
    });
    [of_stopped, of_never_ran].concat()
}

fn draft(hosts: Hosts) -> Draft {
    let states = || machines(hosts).filter_map(|machine| machine.instance_state.as_ref());
    let title = format!(
        "The {} of {} {} powered off",
        verb(hosts, "{VM}", "{VM}s"),
        some(hosts, "Machine"),
        verb(hosts, "is", "are")
    );
    let mut all: Vec<&str> = states().map(|state| &*state.text).collect();
    all.order();
    all.dedup();
    let state = all.join(" or ");
    let summary = format!(
        "The provider reports {} as {state}. Someone stopped the {VM}, or it \
            could not start: the provider's own events say which.",
        named(hosts)
    );
    Draft::new(&RULE, title, summary)
        .quotes(states().take(3))
        .step(
            "Read the {VM}'s events in the provider's console, then start it \
            there. The Machine controller does not start a stopped {VM}."
                .to_owned(),
        )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_for_a_stopped_vm_that_is_not_new() {
        on_platforms(Ipi, |mut lab| {
            lab.add(
                lab.provisioned("worker-c", 2)
                    .set("status/providerStatus/instanceState", "SHUTOFF"),
            );
            lab.is_quiet();
            lab.add(
                lab.provisioned("worker-c", 40)
                    .set("status/providerStatus/instanceState", "SHUTOFF"),
            );
            lab.has_root("instance-powered-off", "SHUTOFF");
        });
    }

    #[test]
    fn a_stopped_master_has_the_caution_about_quorum_and_no_routine_error() {
        let mut lab = Lab::new("AWS", Ipi);
        let host = lab.host("master-1");
        lab.add(
            lab.provisioned("master-1", Lab::AGE + 5)
                .set("status/phase", "Running")
                .set("status/nodeRef/name", &*host)
                .set("status/providerStatus/instanceState", "stopped"),
        );
        lab.add(lab.silent_node("master-1", 30));
        lab.log(
            [
                "openshift-machine-api",
                "machine-api-controllers",
                "machine-controller",
            ],
            29,
            'E',
            &format!("{host}: error updating machine: the object has been modified"),
        );
        let root = lab.has_root("instance-powered-off", "stopped");
        assert!(root.cautions[0].contains("quorum"), "{root:#?}");
        assert_eq!(
            root.error.as_deref(),
            Some("Kubelet stopped posting node status")
        );
    }
}
