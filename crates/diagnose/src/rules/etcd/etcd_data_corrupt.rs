use crate::components::Component;
use crate::{
    Case, Draft,
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::Kind;

use super::{RSH, breaking_etcd, on_members, pod_of};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-data-corrupt",
    explanation: "etcd has raised CORRUPT: its members' data differ, and it refuses reads and writes.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let etcd = &case.readings.etcd;
    let alarms: Vec<_> = etcd
        .alarms
        .iter()
        .filter(|alarm| alarm.name == "CORRUPT")
        .collect();
    if alarms.is_empty() {
        return Vec::new();
    }
    let names: Vec<&str> = alarms
        .iter()
        .filter_map(|alarm| Some(&*etcd.with_id(&alarm.member_id)?.name))
        .collect();
    let place = if names.is_empty() {
        String::new()
    } else {
        format!(" on {}", on_members(case, &names))
    };
    let summary = "etcd has raised CORRUPT, as it does when its members' data no longer agree. It serves neither reads nor \
        writes until the damaged member is replaced and the alarm is disarmed.";
    let pod = pod_of(
        etcd.members
            .iter()
            .find(|member| !names.contains(&&*member.name))
            .map_or("NODE", |member| &member.name),
    );
    let draft = Draft::new(&RULE, format!("etcd reports corrupt data{place}"), summary)
        .about_named(Kind::Node, &names)
        .places(alarms.iter().map(|alarm| &alarm.place))
        .caution("Copy /var/lib/etcd from every master first. Disarming the alarm repairs nothing.")
        .step(format!(
            "See which member's hash differs from the others': `{RSH} {pod} etcdctl endpoint hashkv -w table`"
        ))
        .step("Replace that member. If most differ, restore the cluster from an etcd backup.".to_owned())
        .affects([Component::ETCD, Component::API].into_iter().flat_map(|part| [Target::Part(part), Target::Whole(part)]))
        .depends_on(Basis::Shared, names.iter().map(|name| Target::Disk((*name).to_owned())));
    vec![breaking_etcd(draft)]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_member_and_needs_the_alarm() {
        on_platforms(Upi, |mut lab| {
            lab.etcd_status(90_000_000, &[]);
            lab.is_quiet();
            lab.file(
                "etcd_info/alarm_list.json",
                r#"{"alarms":[{"memberID":7102,"alarm":2}]}"#,
            );
            lab.has_root("etcd-data-corrupt", "on lab-master-2");
        });
    }
}
