use crate::{
    Case, Draft,
    case::RECENT,
    join::evidence::kernel::HostTrouble,
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::digest::HostSign;
use report::Certainty;

use super::Troubled;

pub(crate) const RULE: Rule = Rule {
    name: "host-stalled",
    explanation: "A host's kernel has reported hung tasks, a silent NFS server or a locked-up CPU twice within the last half hour. Storage that \
        does not answer, or a starved VM, does that.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let stalls_on = |node: &str| {
        let own = case
            .readings
            .kernels
            .troubles
            .iter()
            .filter(|trouble| trouble.sign == HostSign::Stall && trouble.node == node);
        own.map(|trouble| trouble.lines_within(RECENT))
            .sum::<usize>()
    };
    let is_going_on =
        |trouble: &HostTrouble| trouble.last_age() < RECENT && stalls_on(&trouble.node) >= 2;
    Troubled::all(case, &[HostSign::Stall], is_going_on)
        .iter()
        .map(draft)
        .collect()
}

fn draft(troubled: &Troubled) -> Draft {
    let (hosts, subjects) = (troubled.hosts(), troubled.subjects());
    let is_cpu = troubled
        .troubles
        .iter()
        .all(|trouble| trouble.subject.starts_with("CPU#"));
    let (title, meaning, step) = if is_cpu {
        let step =
            "See whether the hypervisor is overcommitted, or was taking a snapshot or moving the VM at these times."
                .to_owned();
        (
            format!("CPUs of {hosts} locked up ({subjects})"),
            "On a VM, the hypervisor has usually withheld the CPU.",
            step,
        )
    } else {
        let step =
            "The call traces below these lines show what they wait for. Check that disk or file server.".to_owned();
        (
            format!("Tasks on {hosts} hung in the kernel ({subjects})"),
            "They usually wait for a disk or a network file system that does not answer.",
            step,
        )
    };
    troubled
        .draft(
            &RULE,
            title,
            format!(
                "The kernel has reported it {}. {meaning}",
                troubled.how_often()
            ),
        )
        .certainty(Certainty::Likely)
        .warning()
        .keyed(is_cpu.then_some("cpu"))
        .effect("Tasks hang")
        .affects_if(
            !is_cpu && troubled.is_going_on,
            troubled
                .nodes()
                .into_iter()
                .map(|node| Target::Disk(node.to_owned())),
        )
        .step(step)
        .depends_on(
            Basis::Shared,
            troubled
                .nodes()
                .into_iter()
                .map(|node| Target::Disk(node.to_owned())),
        )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_two_and_follows_a_failing_disk() {
        on_platforms(Upi, |mut lab| {
            let hung = [
                (9, "INFO: task crio:80 blocked for more than 120 seconds."),
                (7, "INFO: task sync:9 blocked for more than 122 seconds."),
            ];
            lab.dmesg("worker-a", &hung[..1]);
            lab.is_quiet();
            lab.dmesg("worker-a", &hung[1..]);
            lab.has_root("host-stalled", "hung in the kernel (crio and sync)");
            lab.dmesg(
                "worker-a",
                &[6, 4, 2].map(|age| (age, "blk_update_request: I/O error, dev sda, sector 8")),
            );
            assert_eq!(lab.chain(), ["disk-failing", "host-stalled"]);
        });
    }
}
