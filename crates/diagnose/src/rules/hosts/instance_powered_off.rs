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
    [of_stopped, by_machine_age(case, never_ran, draft)].concat()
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
        .step(format!(
            "An error from when it was created may be in the \
            controller's log: `{CONTROLLER_LOG} | grep {}`",
            first_machine(hosts)
        ))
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
}
