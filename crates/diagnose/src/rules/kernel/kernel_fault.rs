use crate::{
    Case, Draft,
    case::RECENT,
    join::evidence::kernel::{self, HostTrouble},
    rules::Rule,
};
use model::{digest::HostSign, text::time::DAY};

use super::Troubled;

pub(crate) const RULE: Rule = Rule {
    name: "kernel-fault",
    explanation: "A host's kernel has panicked or met an uncorrected hardware error. Or, twice within the last half hour, a \
        network card or bond has stopped sending or the connection table has overflowed.",
    check,
    ..Rule::BASE
};

/// Each sign, what it means and what to do.
const SIGNS: [(HostSign, &str, &str); 4] = [
    (
        HostSign::Panic,
        "The host stopped at once, without a shutdown.",
        "Search the kernel's bug tracker for the top of the trace above \
            this line, and enable kdump to catch the next one.",
    ),
    (
        HostSign::HardwareError,
        "Memory or a processor returned wrong data, which kills whatever used it.",
        "Drain the host, and have the part replaced that its BMC's event log names.",
    ),
    (
        HostSign::NetworkDown,
        "The host is cut off for as long as that lasts.",
        "Check the card's driver and firmware, and the switch ports or the hypervisor's network.",
    ),
    (
        HostSign::ConnectionTableFull,
        "New connections are dropped while the table is full.",
        "Find the pod that opens so many connections, or raise net.netfilter.nf_conntrack_max.",
    ),
];

fn check(case: &Case) -> Vec<Draft> {
    let is_going_on = |trouble: &HostTrouble| {
        if trouble.sign.is_grave() {
            trouble.last_age() < DAY
        } else {
            trouble.lines_within(RECENT) >= 2
        }
    };
    let of_sign = |&(sign, meaning, step): &(HostSign, &str, &str)| {
        let draft = |troubled: &Troubled| {
            let title = format!(
                "{} on {}: {}",
                kernel::label(sign),
                troubled.hosts(),
                troubled.subjects()
            );
            let summary = format!(
                "The kernel has reported it {}. {meaning}",
                troubled.how_often()
            );
            troubled
                .draft(&RULE, title, summary)
                .keyed([kernel::label(sign)])
                .warning_if(!sign.is_grave())
                .step(step.to_owned())
        };
        Troubled::all(case, &[sign], is_going_on)
            .iter()
            .map(draft)
            .collect::<Vec<_>>()
    };
    SIGNS.iter().flat_map(of_sign).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_one_grave_line_or_two_others() {
        on_platforms(Upi, |mut lab| {
            lab.dmesg(
                "worker-a",
                &[
                    (9, "nf_conntrack: nf_conntrack: table full, dropping packet"),
                    (8, "EDAC MC0: 1 CE memory read error"),
                ],
            );
            lab.is_quiet();
            lab.dmesg(
                "worker-a",
                &[(2, "nf_conntrack: table full, dropping packet")],
            );
            lab.has_root("kernel-fault", "Connection table full on lab-worker-a");
        });
    }

    #[test]
    fn reads_a_file_that_is_named_dmesg_as_the_kernel_and_not_as_a_paste() {
        let noise = "[   12.000001] Failed to associated timeout policy \
            `ovs_test_tp'\n[   13.000001] I/O error, dev sr0, sector 0\n"
            .repeat(30);
        let alone = |text: &str, roots: &[&str]| {
            given(
                &synthetic::tar([("vmcore-dmesg.txt", text.as_bytes())]),
                roots,
            )
        };
        assert!(alone(&noise, &[]).is_empty());
        alone(
            &format!("{noise}[ 900.000001] Kernel panic - not syncing: Fatal exception\n"),
            &["kernel-fault"],
        );
    }
}
