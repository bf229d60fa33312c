use crate::components::Component;
use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    join::evidence::alerts::Alert,
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::{
    Kind,
    digest::EtcdSign,
    text::{
        time::millis,
        words::{count, shell},
    },
};

use report::Certainty;

use super::{Spell, breaking_etcd, etcd_slow_network, names, on_members, with_spells};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-slow-disk",
    explanation: "An etcd member has logged five syncs of over a second, in three different minutes of the last hour, and \
        one in the last half hour. Or an alert on its disk fires. Fewer are a note. Late heartbeats make it likely \
        too, since a leader writes before it sends one, and syncs of under a second are not logged.",
    check,
    ..Rule::BASE
};

pub(super) const ALERTS: &[&str] = &["etcdHighFsyncDurations", "etcdHighCommitDurations"];

pub(super) fn is_slow(spell: &Spell) -> bool {
    spell.is_lasting(5, 3)
}

/// The members whose heartbeats keep being late, unless a member that is down or the network explains that.
pub(super) fn late_heartbeats<'c>(case: &'c Case) -> Vec<Spell<'c>> {
    let is_one_down = case
        .readings
        .etcd
        .members
        .iter()
        .any(|member| member.failure().is_some());
    if is_one_down || etcd_slow_network::is_implicated(case) {
        return Vec::new();
    }
    let mut spells = Spell::all(case, EtcdSign::LateHeartbeat);
    spells.retain(|spell| spell.is_lasting(20, 5));
    spells
}

fn check(case: &Case) -> Vec<Draft> {
    let (mut spells, brief): (Vec<Spell>, Vec<Spell>) = Spell::all(case, EtcdSign::SlowSync)
        .into_iter()
        .partition(is_slow);
    let alerted: Vec<&Alert> = case.firing(ALERTS).collect();
    let is_going_on = !spells.is_empty() || !alerted.is_empty();
    if !is_going_on {
        let late = late_heartbeats(case);
        if !late.is_empty() {
            return vec![of_heartbeats(case, &late)];
        }
        spells = brief;
    }
    let of_alerts = alerted
        .iter()
        .filter_map(|alert| alert.node().or(alert.label("pod").strip_prefix("etcd-")));
    let names: Vec<&str> = names(&spells)
        .into_iter()
        .chain(of_alerts)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    if names.is_empty() {
        Vec::new()
    } else {
        vec![draft(case, &names, &spells, is_going_on)]
    }
}

fn draft(case: &Case, names: &[&str], spells: &[Spell], is_going_on: bool) -> Draft {
    let (lines, worst) = (
        spells.iter().map(|spell| spell.lines).sum::<u32>(),
        spells.iter().map(Spell::worst).max(),
    );
    let measured = worst.map(|worst| {
        format!(
            "In the last hour {} took over a second, the worst {}. ",
            count(lines as usize, "sync"),
            millis(worst)
        )
    });
    let members = case
        .readings
        .etcd
        .members
        .iter()
        .filter(|member| member.has_log)
        .count();
    let meaning = match names.len() {
        _ if members < 2 => "",
        slow if slow >= members => {
            " Every member's disk is slow, which points at storage that they share, or at its class."
        }
        _ => " The other members' disks keep up, which points at this host's own.",
    };
    let state = if is_going_on {
        "is too slow"
    } else {
        "was slow for a moment"
    };
    let summary = format!(
        "{}etcd needs its writes on disk within about 10 ms, and every API request waits for that.{meaning}",
        measured.unwrap_or_default()
    );
    let draft = Draft::new(
        &RULE,
        format!("etcd's disk {state} on {}", on_members(case, names)),
        summary,
    )
    .affects(is_going_on.then_some(Target::Whole(Component::ETCD)));
    // A slow sync or two is too common to explain anything.
    let policy = if is_going_on {
        Significance::Fault
    } else {
        Significance::Note
    };
    with_spells(case, on_disks(draft, names).significance(policy), spells)
}

fn of_heartbeats(case: &Case, spells: &[Spell]) -> Draft {
    let names = names(spells);
    let title = format!(
        "etcd's heartbeats are late on {}, most likely for a slow disk",
        on_members(case, &names)
    );
    let summary = format!(
        "In the last hour etcd logged {} late heartbeats. A leader writes to its disk before it sends one. It logs a sync \
        only if that takes over a second, and needs about 10 ms. A starved CPU can look the same.",
        spells.iter().map(|spell| spell.lines).sum::<u32>()
    );
    let draft = on_disks(Draft::new(&RULE, title, summary), &names)
        .certainty(Certainty::Likely)
        .warning()
        .step(
            "If the disk is fast, see whether the masters are short of CPU: `oc adm top nodes`"
                .to_owned(),
        )
        .affects([Target::Whole(Component::ETCD)])
        .usually_depends_on(
            names
                .iter()
                .map(|name| Target::node(name))
                .chain([Target::ApiCapacity]),
        );
    with_spells(case, draft, spells)
}

/// Adds the subjects, the advice and the links of a finding about these members' disks.
fn on_disks(draft: Draft, names: &[&str]) -> Draft {
    breaking_etcd(draft)
        .about_named(Kind::Node, names)
        .also_called(ALERTS)
        .effect("The disk is slow")
        .step(format!(
            "Measure the disk: `oc debug node/{} -- chroot /host podman run --rm --volume /var/lib/etcd:/var/lib/etcd:Z \
            quay.io/cloud-bulldozer/etcd-perf`",
            shell(names[0])
        ))
        .step("Give the masters faster or dedicated disks, and move busy \
            neighbours off the storage that they share.".to_owned())
        .caution("The measurement loads the disk. Run it on one master at a time.")
        .depends_on(Basis::Shared, names.iter().map(|name| Target::Disk((*name).to_owned())))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    const NEWER: &str = r#""msg":"slow fdatasync","took":"2.5s","expected-duration":"1s""#;

    #[test]
    fn tells_one_slow_member_from_all_in_either_wording() {
        on_platforms(Upi, |mut lab| {
            lab.etcd_status(90_000_000, &[]);
            (1..7)
                .rev()
                .for_each(|age| lab.etcd_log("master-1", 4 * age, NEWER));
            lab.has_root("etcd-slow-disk", "too slow on lab-master-1");
            for age in (1..7).rev() {
                lab.etcd_log("master-0", age, NEWER);
                lab.etcd_log(
                    "master-2",
                    age,
                    "W | wal: sync duration of 1m3.2s, expected less than 1s",
                );
            }
            lab.has_root(
                "etcd-slow-disk",
                "all 3 members In the last hour 18 syncs took over a second, the worst 63 s",
            );
        });
    }

    #[test]
    fn is_no_alarm_for_one_burst_or_for_the_past() {
        for ages in [[3; 6], [50, 48, 46, 44, 42, 40]] {
            let mut lab = Lab::new("AWS", Ipi);
            ages.into_iter()
                .for_each(|age| lab.etcd_log("master-1", age, NEWER));
            assert!(lab.has_roots(&[])[0].title.contains("was slow"));
        }
    }
}
