use crate::{Case, Draft, case::RECENT, rules::Rule};
use model::digest::HostSign;

use super::Troubled;

pub(crate) const RULE: Rule = Rule {
    name: "host-out-of-memory",
    explanation: "A host's kernel has killed a process within the last half hour because the whole host ran out of memory. \
        A container that reaches its own limit does not count.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    Troubled::all(case, &[HostSign::OutOfMemory], |trouble| {
        trouble.last_age() < RECENT
    })
    .iter()
    .map(draft)
    .collect()
}

fn draft(troubled: &Troubled) -> Draft {
    let hosts = troubled.hosts();
    let title = format!(
        "The kernel of {hosts} ran out of memory and killed {}",
        troubled.subjects()
    );
    let summary = format!(
        "The OOM killer has struck {}. This is the whole host, not one container's limit: its pods use more than they \
        request, or too little is reserved for the system.",
        troubled.how_often()
    );
    troubled
        .draft(&RULE, title, summary)
        .also_called(&[
            "SystemMemoryExceedsReservation",
            "NodeMemoryHighUtilization",
            "NodeMemoryMajorPagesFaults",
            "node-memory-pressure",
        ])
        .step(
            "Find the pods that use most, and give them requests and limits \
            that fit: `oc adm top pods -A --sort-by=memory`"
                .to_owned(),
        )
        .step(
            "If the system's own services need more, set autoSizingReserved \
            in a KubeletConfig, or give the host more memory."
                .to_owned(),
        )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn tells_the_host_from_a_container() {
        on_platforms(Upi, |mut lab| {
            lab.dmesg(
                "worker-a",
                &[(
                    4,
                    "Memory cgroup out of memory: Killed process 7 (java) total-vm:9kB",
                )],
            );
            assert!(lab.findings().is_empty());
            lab.dmesg(
                "worker-b",
                &[(
                    4,
                    "Out of memory: Killed process 7 (prometheus) total-vm:9kB",
                )],
            );
            lab.has_root(
                "host-out-of-memory",
                "lab-worker-b ran out of memory and killed prometheus",
            );
        });
    }

    #[test]
    fn reads_dmesg_alone_with_either_kind_of_time() {
        for time in ["  812.000001", "Mon Mar 10 09:58:01 2025"] {
            pasted(
                &format!(
                    "[{time}] Out of memory: Kill process 7 (etcd) score 12 or sacrifice child\n"
                ),
                &["host-out-of-memory"],
            );
        }
    }
}
