use crate::components::Component;
use crate::{
    Case, Draft,
    join::evidence::etcd::{Etcd, Population},
    rank::dependency::Target,
    rules::Rule,
};
use model::{
    digest::EtcdSign,
    text::words::{bytes, grouped, list, percent, shell},
};
use report::Area;

use super::{RSH, breaking_etcd, pod_of};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-database-full",
    explanation: "etcd has raised NOSPACE and refuses all writes, or its database is past 85% of its quota. From 65% it is \
        a note. The finding says what fills it, and how much a defragmentation would free.",
    check,
    ..Rule::BASE
};

const NEARLY_FULL: u64 = 85;
const FILLING: u64 = 65;

fn check(case: &Case) -> Vec<Draft> {
    let etcd = &case.readings.etcd;
    let alarm = etcd.alarms.iter().find(|alarm| alarm.name == "NOSPACE");
    let fullness = etcd
        .fullest()
        .zip(etcd.quota)
        .map(|((_, size), quota)| percent(size, quota));
    let culprit = culprit(etcd);
    let mostly = culprit
        .map(|culprit| format!(": it holds mostly {}", culprit.resource))
        .unwrap_or_default();
    let draft = match (alarm, fullness) {
        (Some(alarm), _) => {
            let summary = "etcd has raised NOSPACE and allows only reads and deletes. Nothing can update its status, so \
                objects may look healthier than they are.";
            let raised = etcd
                .members
                .iter()
                .filter_map(|member| member.signs.get(&EtcdSign::NoSpace)?.last.as_ref())
                .min_by_key(|line| line.time);
            breaking_etcd(Draft::new(
                &RULE,
                format!("etcd is out of space and refuses all writes{mostly}"),
                summary,
            ))
            .places(
                [&alarm.place]
                    .into_iter()
                    .chain(raised.map(|line| &line.place)),
            )
            .affects(
                [Component::ETCD, Component::API]
                    .into_iter()
                    .flat_map(|part| [Target::Part(part), Target::Whole(part)]),
            )
            .aged(case.age_of(raised.and_then(|line| line.time)), 0)
        }
        (None, Some(fullness @ FILLING..)) => Draft::new(
            &RULE,
            format!("etcd's database is at {fullness}% of its quota{mostly}"),
            "At the quota, etcd refuses all writes.",
        )
        .in_area(Area::Etcd)
        .warning()
        .mild_unless(fullness >= NEARLY_FULL),
        _ => return Vec::new(),
    };
    vec![with_advice(
        case,
        with_contents(case, draft, culprit),
        alarm.is_some(),
    )]
}

/// The resource that has most of the bytes, or else of the objects.
fn culprit<'e>(etcd: &'e Etcd) -> Option<&'e Population> {
    let weight = |population: &Population| population.bytes.unwrap_or(population.count);
    let all: u64 = etcd.objects.iter().map(weight).fold(0, u64::saturating_add);
    let is_mostly_unused = etcd
        .fullest()
        .is_some_and(|(member, size)| member.in_use().is_some_and(|used| used < size / 2));
    etcd.objects
        .iter()
        .max_by_key(|population| weight(population))
        .filter(|largest| weight(largest) > all / 2 && !is_mostly_unused)
}

fn with_contents(case: &Case, draft: Draft, culprit: Option<&Population>) -> Draft {
    let etcd = &case.readings.etcd;
    let size = etcd.fullest().map(|(member, size)| {
        let quota = etcd
            .quota
            .map(|quota| format!(" of {}", bytes(quota)))
            .unwrap_or_default();
        let unused = member.in_use().map(|used| {
            format!(
                ", and a defragmentation would free {}",
                bytes(size.saturating_sub(used))
            )
        });
        format!(
            "The database takes {}{quota}{}.",
            bytes(size),
            unused.unwrap_or_default()
        )
    });
    let largest: Vec<String> = etcd
        .objects
        .iter()
        .take(3)
        .map(|one| format!("{} {}", grouped(one.count), one.resource))
        .collect();
    let creator = culprit.and_then(|culprit| {
        let creations = case.readings.traffic.groups().filter(|group| {
            *group.resource == *culprit.resource && &*group.verb == "create" && group.code < 300
        });
        creations
            .max_by_key(|group| group.count)
            .filter(|group| group.count >= 100)
    });
    draft
        .also_called(&[
            "etcdDatabaseQuotaLowSpace",
            "etcdBackendQuotaLowSpace",
            "etcdExcessiveDatabaseGrowth",
        ])
        .and(size)
        .and((!largest.is_empty()).then(|| format!("It holds {}.", list(&largest, 3))))
        .and(creator.map(|group| {
            format!(
                "The audit log shows {} creating {} of the {}.",
                group.user,
                grouped(group.count),
                group.resource
            )
        }))
        .places(culprit.map(|culprit| &culprit.place))
        .places(
            etcd.fullest()
                .and_then(|(member, _)| Some(member.status?.get("dbSize").place()))
                .as_ref(),
        )
        .places(creator.and_then(|group| Some(&group.sample.as_ref()?.place)))
        .caution(
            culprit.map(
                |_| "Delete only objects that you know to be unused: nothing brings them back.",
            ),
        )
        .step(culprit.map(|culprit| find_them(&culprit.resource)))
}

fn find_them(resource: &str) -> String {
    // `operators.coreos.com` is an API group. `oc get` needs one of its resources.
    let (lead, name) = if resource.contains('.') {
        (
            format!(
                "Pick the resource from `oc api-resources | grep {}`. ",
                shell(resource)
            ),
            "RESOURCE".to_owned(),
        )
    } else {
        (String::new(), shell(resource))
    };
    format!(
        "{lead}Find where they pile up, stop what creates them, and delete those that are not needed: `oc get {name} -A \
        --no-headers | cut -d' ' -f1 | uniq -c | sort -n | tail`"
    )
}

fn with_advice(case: &Case, draft: Draft, has_alarm: bool) -> Draft {
    let members = &case.readings.etcd.members;
    let pod = pod_of(
        members
            .iter()
            .min_by_key(|member| member.is_leader())
            .map_or("NODE", |member| &member.name),
    );
    let (compaction, lead) = if has_alarm {
        let step = format!(
            "The API server cannot compact now, since it has to write first. Read the revision with `{RSH} {pod} etcdctl \
            endpoint status -w fields`, and compact up to it: `{RSH} {pod} etcdctl compact REVISION`"
        );
        (Some(step), "Then")
    } else {
        (
            None,
            "Once the API server has compacted, which it does every five minutes,",
        )
    };
    draft
        .step(compaction)
        .caution("A member answers nothing while it is defragmented. Take one \
            at a time, a minute apart, and the leader last.")
        .step(format!(
            "{lead} defragment each member: `{RSH} {pod} env -u \
            ETCDCTL_ENDPOINTS etcdctl --command-timeout=30s --endpoints=https://localhost:2379 defrag`"
        ))
        .step(has_alarm.then(|| format!("Then allow writes again: `{RSH} {pod} etcdctl alarm disarm`")))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_what_fills_it_in_either_form_of_the_counts() {
        let sized = json!({"etcd_resources": [
            {"object_name": "/kubernetes.io/events", "object_count": "30000", "object_size": "20M"},
            {"object_name": "/kubernetes.io/secrets", "object_count": "7000", "object_size": "7.0G"},
        ]});
        on_platforms(Ipi, |lab| {
            for counts in [
                json!({"events": "9000", "secrets": "400000"}),
                sized.clone(),
            ] {
                let mut lab = lab.clone();
                lab.etcd_status(8_600_000_000, &[]);
                lab.file(
                    "etcd_info/alarm_list.json",
                    r#"{"alarms":[{"memberID":7100,"alarm":1}]}"#,
                );
                lab.file("etcd_info/object_count.json", &counts.to_string());
                lab.add(lab.degraded("dns", 20, "etcdserver: mvcc: database space exceeded"));
                let steps = lab
                    .has_root("etcd-database-full", "mostly secrets")
                    .next_steps;
                assert!(
                    steps[0].contains("`oc get secrets -A") && steps[1].contains("etcdctl compact")
                );
                assert_eq!(lab.chain(), ["etcd-database-full", "operator-failing"]);
            }
        });
    }

    #[test]
    fn warns_only_near_the_quota() {
        let at = |size: u64| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.etcd_status(size, &[]);
            lab.etcd_log(
                "master-0",
                500,
                r#""msg":"enabled backend quota","quota-size-bytes":1000"#,
            );
            lab
        };
        assert!(at(600).findings().is_empty());
        assert_eq!(
            at(700).has_roots(&[])[0].title,
            "etcd's database is at 70% of its quota"
        );
        at(900).has_root("etcd-database-full", "90%");
    }

    #[test]
    fn takes_the_quota_from_the_pod() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.etcd_status(950, &[]);
        let env = json!([{"name": "ETCD_QUOTA_BACKEND_BYTES", "value": "1000"}]);
        lab.add(
            lab.pod("openshift-etcd", "etcd")
                .set("spec/containers", json!([{"name": "etcd", "env": env}])),
        );
        lab.has_root("etcd-database-full", "95%");
    }
}
