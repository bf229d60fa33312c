use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::Blocker,
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::Phase;

use super::{
    Hosts, by_machine_age, controller, machine_error::silently_blocked, machines, quoting_phases,
    wording::*,
};

pub(crate) const RULE: Rule = Rule {
    name: "machine-not-created",
    explanation: "A Machine has no instance after 20 minutes (60 on bare metal), and the input holds no error for \
        it. Its controller is not running, or the controller's log was not collected.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    by_machine_age(case, silently_blocked(case, Blocker::NoInstance), |hosts| {
        draft(case, hosts)
    })
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let is_untouched = machines(hosts).all(|machine| machine.phase == Phase::Absent);
    let (state, meaning) = if is_untouched {
        (
            "without a phase",
            "No controller has got as far as the provider: none runs, or it cannot log in or connect.",
        )
    } else {
        (
            "in Provisioning",
            "The provider has made no usable instance.",
        )
    };
    let title = format!(
        "{} {} no instance and {} {state}",
        some(hosts, "Machine"),
        verb(hosts, "has", "have"),
        verb(hosts, "is", "are")
    );
    let summary = format!(
        "{} {} waited{}. {meaning} The input holds no error that says why.",
        named(hosts),
        verb(hosts, "has", "have"),
        for_how_long(case, hosts)
    );
    quoting_phases(Draft::new(&RULE, title, summary), hosts)
        .symptom()
        .step(format!(
            "Read the controller's log: `{CONTROLLER_LOG} --since=1h`"
        ))
        .step(format!(
            "Read the Machine's conditions and events: `{}`",
            describe_machine(hosts)
        ))
        .caution(
            hosts
                .iter()
                .any(|host| host.is_master())
                .then_some(NEVER_DELETE_MASTERS),
        )
        .depends_on(Basis::Shared, controller("machine-controller"))
        .usually_depends_on([Target::Whole(Component::WORKERS)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_only_past_the_grace_time() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.machine("worker-c", 15));
            lab.is_quiet();
            lab.add(lab.machine("worker-c", 25));
            lab.has_root("machine-not-created", "no instance");
        });
    }

    #[test]
    fn bare_metal_gets_an_hour() {
        with_snapshot(|| {
            let mut lab = Lab::new("BareMetal", Ipi);
            lab.add(lab.machine("worker-c", 45));
            lab.is_quiet();
        });
    }

    #[test]
    fn only_its_own_controller_explains_it() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.machine("worker-c", 25));
            let pod = lab.crashing_pod("openshift-machine-api", "machine-api-controllers", 9);
            lab.add(
                pod.clone()
                    .set("status/containerStatuses/0/name", "nodelink-controller"),
            );
            lab.has_roots(&["machine-not-created", "container-crash-loop"]);
            lab.add(pod.set("status/containerStatuses/0/name", "machine-controller"));
            lab.has_roots(&["container-crash-loop"]);
        });
    }
}
