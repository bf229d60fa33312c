use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    join::evidence::{alerts::Alert, kernel::HostTrouble, nodes::short},
    rules::Rule,
};
use model::{
    Kind,
    digest::HostSign,
    text::{
        time::millis,
        words::{count, shell},
    },
};
use report::Area;

use super::{Spell, with_spells};

pub(crate) const RULE: Rule = Rule {
    name: "clock-skew",
    explanation: "A host's clock is adrift: etcd's members keep measuring a difference of over a second, an alert on the \
        clock fires, or a sosreport's chrony is not synchronised. Of etcd's members, the one that differs from \
        the others is named.",
    check,
    ..Rule::BASE
};

const ALERTS: &[&str] = &["NodeClockNotSynchronising", "NodeClockSkewDetected"];

fn check(case: &Case) -> Vec<Draft> {
    let (adrift, spells) = adrift_in_etcd(case);
    let alerted: Vec<&Alert> = case.firing(ALERTS).collect();
    let unsynchronised: Vec<&HostTrouble> = case
        .readings
        .kernels
        .troubles
        .iter()
        .filter(|trouble| trouble.sign == HostSign::ClockUnsynchronised)
        .collect();
    let others = alerted
        .iter()
        .filter_map(|alert| alert.node())
        .chain(unsynchronised.iter().map(|trouble| &*trouble.node));
    let names: Vec<&str> = adrift
        .into_iter()
        .chain(others)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    if names.is_empty() && spells.is_empty() {
        return Vec::new();
    }
    let by = spells
        .iter()
        .map(Spell::worst)
        .max()
        .filter(|&worst| worst > 0)
        .map(|worst| format!(" by {}", millis(worst)));
    let title = match (&names[..], by) {
        ([], by) => format!(
            "The clocks of etcd's members differ{}",
            by.unwrap_or_default()
        ),
        ([only], Some(by)) => format!("The clock of {} is off{by}", short(only)),
        ([only], None) => format!("The clock of {} is not synchronised", short(only)),
        _ => format!(
            "The clocks of {} are not synchronised",
            count(names.len(), "Node")
        ),
    };
    let summary = "Certificates, tokens and leases all depend on the hosts agreeing on the time.";
    let draft = Draft::new(&RULE, title, summary)
        .and((!spells.is_empty()).then(|| "etcd's members measure the difference between their clocks.".to_owned()))
        .warning_if(spells.is_empty())
        .about_named(Kind::Node, &names)
        .also_called(ALERTS)
        .quotes(unsynchronised.iter().map(|trouble| trouble.message))
        .step(format!(
            "See whether chrony reaches a time server: `oc debug node/{} -- chroot /host chronyc sources`",
            shell(names.first().copied().unwrap_or("NODE"))
        ))
        .step(
            "Open UDP port 123 to the servers, or name reachable ones in /etc/chrony.conf through a MachineConfig."
                .to_owned(),
        );
    let draft = with_spells(case, draft, &spells);
    let age = draft
        .age
        .max(case.age_of(alerted.iter().filter_map(|alert| alert.since).min()));
    vec![
        if spells.is_empty() {
            draft.in_area(Area::Hosts)
        } else {
            draft.in_area(Area::Etcd)
        }
        .aged(age, 0),
    ]
}

/// Two members that differ each blame the other. The one that is in most such pairs is the odd one.
fn adrift_in_etcd<'c>(case: &'c Case) -> (Vec<&'c str>, Vec<Spell<'c>>) {
    let etcd = &case.readings.etcd;
    let (mut pairs, mut spells) = (BTreeSet::new(), Vec::new());
    for member in etcd.members.iter().filter(|member| !member.name.is_empty()) {
        for (peer, series) in &member.drifts {
            let Some(spell) =
                Spell::new(case, member, series).filter(|spell| spell.is_lasting(4, 3))
            else {
                continue;
            };
            spells.push(spell);
            pairs.extend(
                etcd.with_id(peer)
                    .map(|peer| BTreeSet::from([&*member.name, &*peer.name])),
            );
        }
    }
    let in_pairs = |name: &str| pairs.iter().filter(|pair| pair.contains(name)).count();
    let most = etcd
        .members
        .iter()
        .map(|member| in_pairs(&member.name))
        .max()
        .filter(|&most| most > 1);
    (
        etcd.members
            .iter()
            .map(|member| &*member.name)
            .filter(|name| Some(in_pairs(name)) == most)
            .collect(),
        spells,
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_odd_member_and_takes_in_its_alert() {
        on_platforms(Upi, |mut lab| {
            lab.etcd_status(90_000_000, &[]);
            let newer = r#""msg":"prober found high clock drift","remote-peer-id":"1bbe","clock-drift":"41.2s""#;
            let older =
                "W | rafthttp: the clock difference against peer 1bbe is too high [41.2s > 1s]";
            lab.etcd_log("master-0", 9, newer);
            lab.is_quiet();
            for age in (1..6).rev() {
                lab.etcd_log("master-0", age, newer);
                lab.etcd_log("master-1", age, older);
            }
            lab.alerts([lab.alert(
                "NodeClockNotSynchronising",
                "critical",
                &[("instance", "lab-master-2")],
            )]);
            assert!(
                lab.has_root("clock-skew", "lab-master-2 is off by 41 s")
                    .summary
                    .contains("NodeClockNotSynchronising")
            );
            assert_eq!(lab.chain().len(), 1);
        });
    }
}
