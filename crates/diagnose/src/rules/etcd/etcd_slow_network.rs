use crate::components::Component;
use crate::{
    Case, Draft,
    join::relations::Relation,
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::{Kind, digest::EtcdSign, text::words::list};
use report::Certainty;

use super::{Spell, breaking_etcd, etcd_slow_disk, names, with_spells};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-slow-network",
    explanation: "etcd's members keep waiting for each other, though none is down and nothing points at a disk: quorum \
        reads time out, or messages are dropped. A starved CPU looks the same, so this is a suspicion unless the alert on \
        their round trip fires.",
    check,
    ..Rule::BASE
};

const ALERTS: &[&str] = &["etcdMemberCommunicationSlow"];

/// Each sign, how many lines in how many minutes are too many, and what they are called.
const SIGNS: [(EtcdSign, u32, usize, &str); 3] = [
    (
        EtcdSign::FullBuffer,
        10,
        3,
        "messages dropped for a full send buffer",
    ),
    (
        EtcdSign::SlowQuorumRead,
        20,
        5,
        "reads that waited for the quorum",
    ),
    (EtcdSign::LateHeartbeat, 20, 5, "late heartbeats"),
];

/// Whether something shows the network itself to be slow. A slow disk explains the other signs as well.
pub(super) fn is_implicated(case: &Case) -> bool {
    let (sign, lines, minutes, _) = SIGNS[0];
    case.firing(ALERTS).next().is_some()
        || Spell::all(case, sign)
            .iter()
            .any(|spell| spell.is_lasting(lines, minutes))
}

fn check(case: &Case) -> Vec<Draft> {
    let etcd = &case.readings.etcd;
    let has_other_reason = etcd.members.iter().any(|member| member.failure().is_some())
        || Spell::all(case, EtcdSign::SlowSync)
            .iter()
            .any(etcd_slow_disk::is_slow)
        || !etcd_slow_disk::late_heartbeats(case).is_empty()
        || case.firing(etcd_slow_disk::ALERTS).next().is_some();
    let (mut spells, mut counts) = (Vec::new(), Vec::new());
    let signs = if has_other_reason || etcd.members.len() < 2 {
        &[][..]
    } else {
        &SIGNS
    };
    for &(sign, lines, minutes, what) in signs {
        let lasting: Vec<Spell> = Spell::all(case, sign)
            .into_iter()
            .filter(|spell| spell.is_lasting(lines, minutes))
            .collect();
        counts.extend((!lasting.is_empty()).then(|| {
            format!(
                "{} {what}",
                lasting.iter().map(|spell| spell.lines).sum::<u32>()
            )
        }));
        spells.extend(lasting);
    }
    let is_measured = case.firing(ALERTS).next().is_some();
    if spells.is_empty() && !is_measured {
        return Vec::new();
    }
    let title = if is_measured {
        "The network between etcd's members is slow"
    } else {
        "etcd's members wait for each other: their network is slow, or their CPUs are starved"
    };
    let draft =
        Draft::new(&RULE, title, "Each write needs a round trip between members, which should take under 50 ms.")
            .and(
                (!counts.is_empty())
                    .then(|| format!("In the last hour they logged {}.", list(&counts, 3))),
            )
            .certainty(if is_measured { Certainty::Established } else { Certainty::Suspected })
            .warning()
            .also_called(ALERTS)
            .about_named(Kind::Node, names(&spells))
            .effect("etcd's members wait for each other")
            .step(
                "Measure the round trip and the packet loss between the masters, and check that their MTUs agree."
                    .to_owned(),
            )
            .step("See whether the masters are short of CPU, or their hypervisor is: `oc adm top nodes`".to_owned())
            .affects([Target::Whole(Component::ETCD)])
            .depends_on(Basis::Related(Relation::RunsOn), etcd.members.iter().map(|member| Target::node(&member.name)))
            .usually_depends_on([Target::ApiCapacity]);
    vec![breaking_etcd(with_spells(case, draft, &spells))]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn gives_way_to_a_slow_disk() {
        let wordings = [
            r#""msg":"leader failed to send out heartbeat on time; took too long","exceeded-duration":"300ms""#,
            "W | etcdserver: failed to send out heartbeat on time (exceeded the 100ms timeout for 300ms, to 1bbd)",
        ];
        on_platforms(Upi, |lab| {
            for wording in wordings {
                let mut lab = lab.clone();
                lab.etcd_status(90_000_000, &[]);
                (10..20)
                    .rev()
                    .for_each(|age| lab.etcd_log("master-0", age, wording));
                lab.is_quiet();
                (0..10)
                    .rev()
                    .for_each(|age| lab.etcd_log("master-0", age, wording));
                lab.has_root("etcd-slow-disk", "20 late heartbeats");
                (0..10).rev().for_each(|age| {
                    lab.etcd_log("master-0", age, r#""msg":"sending buffer is full""#)
                });
                lab.has_root("etcd-slow-network", "20 late heartbeats");
                (0..5).for_each(|age| {
                    lab.etcd_log("master-0", age, r#""msg":"slow fdatasync","took":"2s""#)
                });
                lab.has_roots(&["etcd-slow-disk"]);
            }
        });
    }
}
