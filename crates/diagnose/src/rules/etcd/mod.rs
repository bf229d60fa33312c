//! Rules about etcd, from its status and its members' logs.

pub(crate) mod clock_skew;
pub(crate) mod etcd_data_corrupt;
pub(crate) mod etcd_database_full;
pub(crate) mod etcd_leader_churn;
pub(crate) mod etcd_member_unhealthy;
pub(crate) mod etcd_slow_disk;
pub(crate) mod etcd_slow_network;
pub(crate) mod etcd_slow_requests;

use crate::components::Component;
use model::{
    digest::{EtcdSign, Series},
    text::{
        time::{HOUR, Millis, Time},
        words::{list, shell},
    },
};
use report::Area;

use crate::{
    Case, Draft,
    case::RECENT,
    join::evidence::{etcd::Member, nodes::short},
    rank::dependency::Target,
    rules::Rule,
};

pub(super) const RULES: &[Rule] = &[
    etcd_database_full::RULE,
    etcd_data_corrupt::RULE,
    etcd_member_unhealthy::RULE,
    etcd_slow_disk::RULE,
    etcd_slow_network::RULE,
    etcd_slow_requests::RULE,
    etcd_leader_churn::RULE,
    clock_skew::RULE,
];

const NAMESPACE: &str = "openshift-etcd";
const RSH: &str = "oc -n openshift-etcd rsh -c etcdctl";

/// What one member has logged of one kind in the last hour.
struct Spell<'c> {
    member: &'c Member<'c>,
    series: &'c Series,
    lines: u32,
    /// In which there were any, with the worst length in each.
    minutes: Vec<(Time, Millis)>,
    is_going_on: bool,
}

impl<'c> Spell<'c> {
    fn new(case: &Case, member: &'c Member<'c>, series: &'c Series) -> Option<Self> {
        let now = case.cluster.now()?;
        let recent = series.minutes.range(now.plus(-HOUR)..);
        let minutes: Vec<(Time, Millis)> = recent
            .clone()
            .map(|(&time, minute)| (time, minute.worst))
            .collect();
        let is_going_on = now.since(minutes.last()?.0) < RECENT;
        Some(Self {
            member,
            series,
            lines: recent.map(|(_, minute)| minute.count).sum(),
            minutes,
            is_going_on,
        })
    }

    /// A log that is given alone is left to the signatures.
    fn all(case: &'c Case, sign: EtcdSign) -> Vec<Self> {
        let members = case
            .readings
            .etcd
            .members
            .iter()
            .filter(|member| !member.name.is_empty());
        members
            .filter_map(|member| Self::new(case, member, member.signs.get(&sign)?))
            .collect()
    }

    /// One burst, as at a restart or a defragmentation, is not.
    fn is_lasting(&self, lines: u32, minutes: usize) -> bool {
        self.is_going_on && self.lines >= lines && self.minutes.len() >= minutes
    }

    fn worst(&self) -> Millis {
        self.minutes
            .iter()
            .map(|(_, worst)| *worst)
            .max()
            .unwrap_or(0)
    }

    /// Back to the last pause of half an hour.
    fn began(&self) -> Option<Time> {
        self.series
            .minutes
            .keys()
            .rev()
            .copied()
            .reduce(|start, earlier| {
                if start.since(earlier) < RECENT {
                    earlier
                } else {
                    start
                }
            })
    }
}

fn names<'c>(spells: &[Spell<'c>]) -> Vec<&'c str> {
    spells.iter().map(|spell| &*spell.member.name).collect()
}

/// Quotes each spell's last line, and dates the draft from the first of them.
fn with_spells(case: &Case, draft: Draft, spells: &[Spell]) -> Draft {
    let last_lines = spells
        .iter()
        .filter_map(|spell| Some(&spell.series.last.as_ref()?.place));
    draft
        .places(last_lines)
        .aged(case.age_of(spells.iter().filter_map(Spell::began).min()), 0)
}

/// Says that it is etcd's, and so may explain whatever waits for the API.
fn breaking_etcd(draft: Draft) -> Draft {
    draft.in_area(Area::Etcd).affects([
        Target::Part(Component::ETCD),
        Target::ObjectsIn(NAMESPACE.to_owned()),
    ])
}

fn on_members(case: &Case, names: &[&str]) -> String {
    match names {
        [only] => short(only).to_owned(),
        _ if names.len() >= case.readings.etcd.members.len() => {
            format!("all {} members", names.len())
        }
        _ => list(&names.iter().map(|name| short(name)).collect::<Vec<_>>(), 2),
    }
}

fn pod_of(member: &str) -> String {
    shell(&format!("etcd-{member}"))
}
