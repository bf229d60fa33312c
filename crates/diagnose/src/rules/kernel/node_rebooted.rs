use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::evidence::{kernel::HostBoot, nodes::short},
    rank::{dependency::Target, naming::VM},
    rules::Rule,
};
use model::{
    Kind,
    text::{
        time::{DAY, HOUR, MINUTE, Seconds},
        words::{count, shell},
    },
};
use report::{Area, Certainty};

pub(crate) const RULE: Rule = Rule {
    name: "node-rebooted",
    explanation: "A Node has booted without having shut down: its kubelet starts in the journal, and nothing says that it \
        had stopped. Within the last hour, or twice in a day, that is an alarm, and within a week a note.",
    check,
    ..Rule::BASE
};

/// A host is switched off and on while it is installed.
const SETTLED_AFTER: Seconds = 10 * MINUTE;

fn check(case: &Case) -> Vec<Draft> {
    let mut by_node: BTreeMap<&str, Vec<(&HostBoot, Seconds)>> = BTreeMap::new();
    for boot in case
        .readings
        .kernels
        .boots
        .iter()
        .filter(|boot| boot.is_unplanned)
    {
        let joined = case
            .cluster
            .nodes
            .get(&boot.node)
            .and_then(|node| node.meta.created.at);
        let age = case.age_of(boot.time).filter(|&age| {
            age < 7 * DAY && joined.is_some_and(|joined| boot.time.since(joined) > SETTLED_AFTER)
        });
        if let Some(age) = age {
            by_node.entry(&boot.node).or_default().push((boot, age));
        }
    }
    let is_going_on = |boots: &[(&HostBoot, Seconds)]| {
        boots.iter().any(|(_, age)| *age < HOUR)
            || boots.iter().filter(|(_, age)| *age < DAY).count() >= 2
    };
    let (current, past): (Vec<_>, Vec<_>) =
        by_node.into_values().partition(|boots| is_going_on(boots));
    [(current.concat(), true), (past.concat(), false)]
        .iter()
        .filter_map(|(boots, is_going_on)| draft(boots, *is_going_on))
        .collect()
}

fn draft(boots: &[(&HostBoot, Seconds)], is_going_on: bool) -> Option<Draft> {
    let mut nodes: Vec<&str> = boots.iter().map(|(boot, _)| &*boot.node).collect();
    nodes.dedup();
    let (last, age) = boots.iter().min_by_key(|(_, age)| *age)?;
    let hosts = if nodes.len() == 1 {
        format!("Node {}", short(nodes[0]))
    } else {
        count(nodes.len(), "Node")
    };
    let times = if boots.len() > nodes.len() {
        format!(", {} times", boots.len())
    } else {
        String::new()
    };
    let summary = format!(
        "The last such boot was at {}. No shutdown came before it, so the power \
            was lost, the kernel crashed, or something reset the {VM}.",
        last.time.spoken()
    );
    let draft = Draft::new(&RULE, format!("{hosts} rebooted without shutting down{times}"), summary)
        .in_area(Area::Kernel)
        .certainty(Certainty::Likely)
        .warning()
        .about_named(Kind::Node, &nodes)
        .places(boots.iter().rev().map(|(boot, _)| &boot.place))
        .step(format!(
            "Read how the boot before it ends: `oc debug node/{} -- chroot /host journalctl -b -1 -n 100`",
            shell(&last.node)
        ))
        .step(
            "Look for a reset, a fence or a power loss at that time in the log of its hypervisor, cloud or BMC."
                .to_owned(),
        )
        .affects_if(is_going_on, nodes.iter().map(|node| Target::node(node)))
        .mild_unless(is_going_on)
        .aged(Some(*age), 0);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn tells_a_crash_from_a_shutdown_in_a_shared_journal() {
        let wordings = [
            [
                "Starting Kubernetes Kubelet...",
                "Stopping Kubernetes Kubelet...",
            ],
            [
                "Starting kubelet.service - Kubernetes Kubelet...",
                "kubelet.service: Deactivated successfully.",
            ],
        ];
        on_platforms(Upi, |lab| {
            for [start, stop] in wordings {
                let mut lab = lab.clone();
                let lines = [
                    "08:00:00 lab-master-0 kubenswrapper[9]: I0310 08:00:00.000000 9 a.go:1] running".to_owned(),
                    "08:00:01 lab-master-1 hyperkube[9]: I0310 08:00:01.000000 9 a.go:1] running".to_owned(),
                    format!("09:20:00 lab-master-0 systemd[1]: {stop}"),
                    format!("09:23:00 lab-master-0 systemd[1]: {start}"),
                ];
                lines.iter().for_each(|line| {
                    lab.file(
                        "host_service_logs/masters/kubelet_service.log",
                        &format!("Mar 10 {line}\n"),
                    )
                });
                assert!(lab.findings().is_empty());
                lab.file(
                    "host_service_logs/masters/kubelet_service.log",
                    &format!("Mar 10 09:40:00 lab-master-1 systemd[1]: {start}\n"),
                );
                lab.has_root(
                    "node-rebooted",
                    "lab-master-1 rebooted without shutting down",
                );
            }
        });
    }
}
