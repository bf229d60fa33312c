use crate::components::Component;
use crate::{
    Case, Draft,
    join::{
        evidence::{etcd::Member, nodes::short},
        relations::Relation,
    },
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    Kind, Node, ObjectRef, Operator, SourcedText, Status,
    text::{
        go_error,
        time::{MINUTE, Seconds},
        words::{agree, count},
    },
};

use super::{NAMESPACE, breaking_etcd, on_members, pod_of};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-member-unhealthy",
    explanation: "An etcd member fails its health check, or a master has no member. With half of them down, the quorum is \
        lost. While a master is being updated, one member that is away is only a note.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let etcd = &case.readings.etcd;
    let down: Vec<(&str, SourcedText)> = etcd
        .voters()
        .filter_map(|member| Some((&*member.name, member.failure()?)))
        .collect();
    let draft = if down.is_empty() {
        of_missing(case)
    } else {
        Some(of_down(case, &down))
    };
    let finished = |draft: Draft| {
        let draft = draft.also_called(&[
            "etcdMembersDown",
            "etcdInsufficientMembers",
            "etcdNoLeader",
            "etcd-quorum-lost",
        ]);
        breaking_etcd(draft)
            .caution("Do not restart or remove another master until every member is healthy again.")
    };
    draft.map(finished).into_iter().collect()
}

fn of_down(case: &Case, down: &[(&str, SourcedText)]) -> Draft {
    let (names, voters): (Vec<&str>, usize) = (
        down.iter().map(|(name, _)| *name).collect(),
        case.readings.etcd.voters().count(),
    );
    let has_quorum = 2 * (voters - down.len()) > voters;
    let (title, meaning) = if has_quorum {
        (
            format!("The etcd member on {} is down", on_members(case, &names)),
            "The others still have a quorum, but may not survive the loss of one more.",
        )
    } else {
        (
            format!(
                "etcd has lost its quorum: {} of {voters} members are unhealthy",
                down.len()
            ),
            "Without a quorum the API can change nothing.",
        )
    };
    let summary = format!(
        "{} of {voters} members {} the health check: {}. {meaning}",
        down.len(),
        agree(down.len(), "fails", "fail"),
        go_error::innermost(&down[0].1.text, 200)
    );
    let pods: Vec<ObjectRef> = names
        .iter()
        .map(|name| ObjectRef::new(Kind::Pod, NAMESPACE, &format!("etcd-{name}")))
        .collect();
    let logs = pods
        .iter()
        .flat_map(|pod| case.logs_of(pod))
        .flat_map(|log| case.log_clues(log, Source::Pod));
    let age = names
        .iter()
        .map(|name| age_of_absence(case, name))
        .collect::<Option<Vec<_>>>()
        .and_then(|ages| ages.into_iter().max());
    Draft::new(&RULE, title, summary)
        .symptom()
        .about_named(Kind::Node, &names)
        .effect(agree(
            names.len(),
            "This member is down",
            "These members are down",
        ))
        .quotes(down.iter().map(|(_, error)| error))
        .clues(logs.map(Clue::nearby))
        .step(format!(
            "Read how its log ends: `oc -n {NAMESPACE} logs {} -c etcd --tail=50`",
            pod_of(names[0])
        ))
        .step("If its host or its data is lost for good, replace the member.".to_owned())
        .affects((!has_quorum).then_some(Target::Whole(Component::ETCD)))
        .depends_on(
            Basis::Related(Relation::RunsOn),
            names.iter().map(|name| Target::node(name)),
        )
        .depends_on(Basis::Shared, pods.into_iter().map(Target::Object))
        .aged(
            age,
            if has_quorum && names.iter().all(|name| may_come_back(case, name)) {
                5 * MINUTE
            } else {
                0
            },
        )
}

/// A rollout restarts each member in turn, and a host may be rebooting.
fn may_come_back(case: &Case, member: &str) -> bool {
    let is_rolling = |etcd: &Operator| {
        etcd.degraded().is_none() && etcd.conditions.when("Progressing", Status::True).is_some()
    };
    case.cluster
        .nodes
        .get(member)
        .is_some_and(|node| node.is_updating() || !node.is_ready())
        || case.cluster.operators.get("etcd").is_some_and(is_rolling)
}

/// `etcdctl` does not say since when. If the objects, which were gathered a moment apart, show nothing, it has just gone.
fn age_of_absence(case: &Case, member: &str) -> Option<Seconds> {
    let cluster = case.cluster;
    let pod = cluster.pods.get(&format!("{NAMESPACE}/etcd-{member}"));
    let unready = cluster
        .nodes
        .get(member)
        .and_then(Node::not_ready)
        .or_else(|| pod?.conditions.when("Ready", Status::False));
    unready
        .and_then(|condition| cluster.age(condition.since))
        .or(may_come_back(case, member).then_some(0))
}

fn of_missing(case: &Case) -> Option<Draft> {
    let etcd = &case.readings.etcd;
    let listed: Vec<&Member> = etcd
        .members
        .iter()
        .filter(|member| member.listed.is_some())
        .collect();
    let masters: Vec<&Node> = case
        .cluster
        .nodes
        .iter()
        .filter(|node| node.is_master())
        .collect();
    let has_member = |node: &Node| {
        listed
            .iter()
            .any(|member| case.readings.nodes.name(&member.name) == node.meta.name)
    };
    let (with, without): (Vec<&Node>, Vec<&Node>) =
        masters.into_iter().partition(|node| has_member(node));
    // With no match at all, etcd runs elsewhere or under other names.
    if with.is_empty() || listed.len() >= with.len() + without.len() {
        return None;
    }
    let first = without.first()?;
    let names: Vec<&str> = without.iter().map(|node| &*node.meta.name).collect();
    let summary = format!(
        "etcd lists {} for {}, so it survives fewer failures than it should.",
        count(listed.len(), "member"),
        count(with.len() + without.len(), "master")
    );
    let draft = Draft::new(
        &RULE,
        format!("Master {} has no etcd member", short(names[0])),
        summary,
    )
    .symptom()
    .warning()
    .keyed(["missing"])
    .about_named(Kind::Node, &names)
    .places([&listed[0].listed?.get("name").place(), &first.meta.place])
    .step(
        "Read why the operator does not add it: `oc -n \
            openshift-etcd-operator logs deploy/etcd-operator --tail=50`"
            .to_owned(),
    )
    .depends_on(Basis::Shared, names.iter().map(|name| Target::node(name)))
    .aged(case.cluster.age(first.meta.created), 30 * MINUTE);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn follows_its_host_and_counts_the_quorum() {
        on_platforms(Upi, |lab| {
            let with_down = |down: &[usize]| {
                let mut lab = lab.clone();
                lab.etcd_status(90_000_000, down);
                lab
            };
            with_down(&[0, 2]).has_root("etcd-member-unhealthy", "lost its quorum: 2 of 3");
            let mut lab = with_down(&[1]);
            lab.has_root("etcd-member-unhealthy", "on lab-master-1 is down");
            lab.add(lab.silent_node("master-1", 40));
            assert_eq!(lab.chain(), ["node-not-ready", "etcd-member-unhealthy"]);
            lab.add(
                lab.silent_node("master-1", 2)
                    .set("spec/unschedulable", true),
            );
            lab.is_quiet();
        });
    }

    #[test]
    fn misses_the_member_of_an_old_master_only() {
        let mut lab = Lab::new("None", Upi);
        lab.etcd_status(90_000_000, &[]);
        lab.add(
            lab.node("master-3")
                .set("metadata/creationTimestamp", lab.ago(10)),
        );
        lab.is_quiet();
        lab.add(lab.node("master-3"));
        lab.has_root("etcd-member-unhealthy", "lab-master-3 has no etcd member");
    }

    #[test]
    fn goes_by_the_status_where_health_is_missing() {
        let status = |id: u32, cluster: u32, errors: &[&str]| {
            let status =
                json!({"header": {"member_id": id, "cluster_id": cluster}, "errors": errors});
            json!({"Endpoint": format!("https://10.0.0.{id}:2379"), "Status": status})
        };
        let title = |statuses: [serde_json::Value; 3]| {
            let tar = synthetic::tar([(
                "endpoint_status.json",
                json!(statuses).to_string().as_bytes(),
            )]);
            given(&tar, &["etcd-member-unhealthy"]).remove(0).summary
        };
        assert!(
            title([1, 2, 3].map(|id| status(id, 7, &["etcdserver: no leader"])))
                .starts_with("3 of 3")
        );
        assert!(
            title([status(1, 7, &[]), status(2, 8, &[]), status(3, 7, &[])])
                .contains("a cluster of its own")
        );
    }
}
