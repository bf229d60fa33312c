use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::Blocker,
    rank::{dependency::Target, naming::VM},
    rules::Rule,
};
use model::{Release, text::words::shell};

use super::{
    Hosts, behind_strange_names, by_machine_age, machine_error::silently_blocked, machines,
    quoting_phases, wording::*,
};

pub(crate) const RULE: Rule = Rule {
    name: "host-never-asked",
    explanation: "A Machine has an instance, but after 20 minutes (60 on bare metal) no kubelet has asked for a \
        certificate. A host that never joined leaves no logs in a gather, so only its console can tell why.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let elsewhere = behind_strange_names(case);
    let mut hosts = silently_blocked(case, Blocker::NeverAsked);
    hosts.retain(|host| elsewhere.iter().all(|other| other.name != host.name));
    by_machine_age(case, hosts, |hosts| {
        refused_its_config(case, hosts).unwrap_or_else(|| draft(case, hosts))
    })
}

/// The config server's log is the only trace of a host that has booted and gets no further.
fn refused_its_config(case: &Case, hosts: Hosts) -> Option<Draft> {
    let logs = case
        .cluster
        .logs
        .iter()
        .filter(|log| log.source.is("machine-config-server"));
    let refusal = logs
        .flat_map(|log| case.recent_errors(log))
        .find(|line| line.message.text.contains("couldn't get config") && line.count > 2)?;
    let error = |most: usize| {
        model::text::go_error::innermost(&refusal.message.text, most)
            .replace(".machineconfiguration.openshift.io", "")
    };
    let title = format!(
        "The config server cannot serve {}: {}",
        some(hosts, "Machine"),
        error(75)
    );
    let summary = format!(
        "{} {} had no Node{}. Ignition keeps asking, and the server logs: {}.",
        named(hosts),
        verb(hosts, "has", "have"),
        for_how_long(case, hosts),
        error(300)
    );
    let draft = Draft::new(&RULE, title, summary).certainty(report::Certainty::Likely).keyed_by_error(&*refusal.message.text).quotes([&refusal.message])
        .step("The user-data Secret of their MachineSet names a pool. See whether that exists and has a rendered config: `oc get machineconfigpools`".to_owned());
    Some(quoting_phases(draft, hosts).usually_depends_on([Target::Whole(Component::POOLS)]))
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let cluster = case.cluster;
    let knows_csrs = cluster.csrs.is_collected() || case.has_pod_logs();
    let lacks_address = machines(hosts)
        .all(|machine| machine.meta.is_full() && machine.internal_ips().next().is_none());
    let has_ignition = hosts.iter().all(|host| host.ignition.is_some());
    let (machines_phrase, are) = (some(hosts, "Machine"), verb(hosts, "is", "are"));
    let (title, progress) = if !knows_csrs {
        (
            format!(
                "{machines_phrase} {are} Provisioned and {} no Node",
                verb(hosts, "has", "have")
            ),
            "The CSRs are not in the input.",
        )
    } else if has_ignition {
        (
            format!("{machines_phrase} fetched Ignition but never asked to join: no CSR"),
            "The host booted and got its config, but its kubelet never started or cannot reach the API.",
        )
    } else if lacks_address {
        (
            format!("{machines_phrase} never booted into the cluster: no IP address and no CSR"),
            "The {VM} exists, reports no IP address, and has filed no CSR.",
        )
    } else {
        (
            format!("{machines_phrase} never asked to join: the {VM} exists, but there is no CSR"),
            "It may not have booted, or not have got its Ignition config.",
        )
    };
    let summary = format!(
        "{} {} had no Node{}. {progress} The input cannot tell why: look at the {VM}'s console.",
        named(hosts),
        verb(hosts, "has", "have"),
        for_how_long(case, hosts)
    );
    let born = cluster
        .version()
        .and_then(|version| Release::parse(&version.history.last()?.version));
    let far_behind = born.filter(|&born| {
        case.release.is_some_and(|now| {
            now.1 >= born.1 + 4 || (born < Release(4, 6) && now >= Release(4, 6))
        })
    });
    let is_far_behind = far_behind.is_some();
    let stale_image = far_behind.map(|born| {
        format!(
            "One suspect is a stale boot image: the cluster was installed \
        as {born}, and new hosts still boot that image."
        )
    });
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .and(stale_image)
        .one_of(suspects(has_ignition, lacks_address))
        .quotes(
            hosts
                .iter()
                .filter_map(|host| Some(&host.ignition?.message))
                .take(1),
        );
    quoting_phases(draft, hosts)
        .quotes(machines(hosts).filter_map(|machine| machine.instance_state.as_ref()).take(1))
        .step((!knows_csrs).then(|| "See whether it has asked to join: `oc get csr`".to_owned()))
        .step(format!(
            "Open the console or serial log of {VM} {} at the provider. \
            Ignition and network errors show only there.",
            shell(hosts[0].name)
        ))
        .step((!has_ignition).then(|| {
            "Check that the {VM} gets an address by DHCP, and that it can resolve \
            api-int and reach it on port 22623, where Ignition is served."
                .to_owned()
        }))
        .step(has_ignition.then(|| {
            "On the host, read why the kubelet has not started: `journalctl \
            -b -u machine-config-daemon-firstboot -u kubelet`"
                .to_owned()
        }))
        .step(is_far_behind.then(|| {
            "If the console says `unsupported config version`, update the \
            MachineSet's boot image and its user-data Secret together."
                .replace('`', "\"")
        }))
        .caution(
            is_far_behind
                .then_some("Do not scale working Nodes down to retry: their replacements would fail in the same way."),
        )
        .usually_depends_on([Target::Whole(Component::WORKERS), Target::Part(Component::IMAGES)])
}

/// What can stop a host at the furthest point that it is known to have reached, each with its test.
fn suspects(has_ignition: bool, lacks_address: bool) -> Vec<(&'static str, &'static str)> {
    if has_ignition {
        return vec![
            (
                "The host cannot pull its OS image at first boot",
                "journalctl -b -u machine-config-daemon-firstboot",
            ),
            (
                "The kubelet cannot reach the API",
                "journalctl -b -u kubelet",
            ),
        ];
    }
    let network = if lacks_address {
        ("The host gets no address by DHCP", "ip address")
    } else {
        (
            "The host cannot resolve api-int",
            "getent hosts api-int.CLUSTER_DOMAIN",
        )
    };
    vec![
        network,
        (
            "A firewall or load balancer keeps it from port 22623",
            "curl -kI https://api-int.CLUSTER_DOMAIN:22623/healthz",
        ),
        (
            "Its boot image does not start, or refuses the Ignition config",
            "journalctl -b -t ignition",
        ),
    ]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_old_host_and_not_the_young_one() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-young", 4));
            lab.is_quiet();
            lab.add(lab.provisioned("worker-old", 40));
            let root = lab.has_root("host-never-asked", "cannot tell");
            assert_eq!(root.subjects, ["Machine/lab-worker-old"]);
            assert!(root.next_steps.iter().any(|step| step.contains("DHCP")));
        });
    }
}
