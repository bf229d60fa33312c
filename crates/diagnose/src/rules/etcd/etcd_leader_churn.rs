use crate::components::Component;
use crate::{
    Case, Draft,
    case::RECENT,
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::{
    Order, Place,
    text::time::{HOUR, MINUTE, Seconds, Time},
};
use report::Area;

use super::{NAMESPACE, breaking_etcd};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-leader-churn",
    explanation: "etcd has elected more than five leaders within ten minutes, or ten in the last hour, and the last within \
        half an hour. A rollout restarts each member, so from four on it counts only under a cause.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let etcd = &case.readings.etcd;
    let is_within = |time: Time, length: Seconds| case.age_of(time).is_some_and(|age| age < length);
    let mut elections: Vec<&(Time, Place)> = etcd
        .terms
        .values()
        .filter(|(time, _)| is_within(*time, HOUR))
        .collect();
    elections.order();
    let knows_members = etcd.members.iter().all(|member| !member.name.is_empty());
    if elections.len() < 4
        || !knows_members
        || !elections.iter().any(|(time, _)| is_within(*time, RECENT))
    {
        return Vec::new();
    }
    let is_churning = elections.len() >= 10
        || elections
            .windows(6)
            .any(|six| six[5].0.since(six[0].0) <= 10 * MINUTE);
    let summary = "Each election stops all writes for a moment, and clients see \"leader changed\" and timeouts. A member whose \
        disk, network or CPU stalls misses its heartbeats.";
    let title = format!(
        "etcd has changed its leader {} times in the last hour",
        elections.len()
    );
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .warning()
        .also_called(&["etcdHighNumberOfLeaderChanges", "etcd-timeouts"])
        .effect("The leader keeps changing")
        .places(elections.iter().rev().map(|(_, place)| place))
        .step(
            "See which member loses the lead, and what it logs just before: `oc -n openshift-etcd logs \
            -l app=etcd -c etcd --prefix --since=1h --tail=-1 | grep -e leader -e slow`"
                .to_owned(),
        )
        .significance(if is_churning { Significance::Critical } else { Significance::Common })
        .depends_on(Basis::Shared, [Target::Whole(Component::ETCD)])
        .usually_depends_on(
            etcd.members
                .iter()
                .map(|member| Target::node(&member.name))
                .chain([Target::ApiCapacity, Target::PodsIn(NAMESPACE.to_owned())]),
        )

        .aged(case.age_of(elections[0].0), 0);
    vec![if is_churning {
        breaking_etcd(draft)
    } else {
        draft.in_area(Area::Etcd)
    }]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    fn with_elections(mut lab: Lab, ages: &[i64]) -> Lab {
        for (term, age) in (5..).zip(ages) {
            lab.etcd_log(
                "master-0",
                *age,
                &format!(r#""msg":"raft.node: 1bbc elected leader 1bbd at term {term}""#),
            );
            lab.etcd_log(
                "master-1",
                *age,
                &format!("I | raft.node: 1bbd changed leader from 1bbc to 1bbd at term {term}"),
            );
        }
        lab
    }

    #[test]
    fn counts_each_term_once_and_spares_a_rollout() {
        on_platforms(Upi, |lab| {
            with_elections(lab.clone(), &[9, 8, 6, 5, 3, 2])
                .has_root("etcd-leader-churn", "6 times");
            let mut lab = with_elections(lab, &[40, 30, 20, 10]);
            lab.is_quiet();
            (1..6).rev().for_each(|age| {
                lab.etcd_log("master-1", 9 * age, r#""msg":"slow fdatasync","took":"3s""#)
            });
            assert_eq!(lab.chain(), ["etcd-slow-disk", "etcd-leader-churn"]);
        });
    }
}
