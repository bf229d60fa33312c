use crate::{Case, Draft, case::RECENT, rules::Rule};
use model::{digest::HostSign, text::words::shell};

use super::{FORGOTTEN_AFTER, Troubled};

pub(crate) const RULE: Rule = Rule {
    name: "link-flapping",
    explanation: "A network link of a host has gone down three times within the last half hour. Three in a day are a note, \
        and a link that went down once is not reported.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut groups = Troubled::all(case, &[HostSign::LinkDown], |trouble| {
        trouble.lines_within(RECENT) >= 3
    });
    // A port without a cable is reported once at each boot.
    groups.iter_mut().for_each(|group| {
        group
            .troubles
            .retain(|trouble| trouble.lines_within(FORGOTTEN_AFTER) >= 3)
    });
    groups
        .iter()
        .filter(|group| !group.troubles.is_empty())
        .map(draft)
        .collect()
}

fn draft(troubled: &Troubled) -> Draft {
    let state = if troubled.is_going_on {
        "keeps going down"
    } else {
        "went down several times"
    };
    let title = format!(
        "The network link {} of {} {state}",
        troubled.subjects(),
        troubled.hosts()
    );
    let summary = format!(
        "The kernel has reported it {}. Unless a bond covers for it, the host is cut off each time.",
        troubled.how_often()
    );
    let statistics = troubled.on_host(&format!(
        "ethtool -S {}",
        shell(troubled.troubles[0].subject)
    ));
    troubled
        .draft(&RULE, title, summary)
        .warning()
        .also_called(&["NodeNetworkInterfaceFlapping", "NodeBondingDegraded"])
        .step(format!(
            "Check the cable, the transceiver and the switch port, and read the link's error counters: `{statistics}`"
        ))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_three_losses() {
        on_platforms(Upi, |mut lab| {
            lab.dmesg(
                "worker-a",
                &[
                    (20, "e1000e 0000:00:19.0 eno1: NIC Link is Down"),
                    (12, "e1000e: eno1 NIC Link is Down"),
                ],
            );
            assert!(lab.findings().is_empty());
            lab.dmesg(
                "worker-a",
                &[(3, "e1000e 0000:00:19.0 eno1: NIC Link is Down")],
            );
            lab.has_root("link-flapping", "eno1 of lab-worker-a keeps going down");
        });
    }
}
