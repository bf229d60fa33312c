use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::Source,
};
use model::text::quantity;
use model::{
    Kind, Node, Status,
    text::{
        time::MINUTE,
        words::{agree, shell},
    },
};

use super::{named, some};

pub(crate) const RULE: Rule = Rule {
    name: "node-pressure",
    explanation: "A Node has been short of disk, memory or process ids for 10 minutes, or has evicted a pod for it. Its kubelet evicts pods and \
        takes no new ones.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let kinds = [
        ("DiskPressure", "disk space"),
        ("MemoryPressure", "memory"),
        ("PIDPressure", "process ids"),
    ];
    kinds
        .into_iter()
        .filter_map(|(kind, resource)| draft(case, kind, resource))
        .collect()
}

fn draft(case: &Case, kind: &str, resource: &str) -> Option<Draft> {
    let pressed: Vec<(&Node, _)> = case
        .cluster
        .nodes
        .iter()
        .filter_map(|node| Some((node, node.conditions.when(kind, Status::True)?)))
        .collect();
    let names: Vec<&str> = pressed.iter().map(|(node, _)| &*node.meta.name).collect();
    let first = shell(names.first()?);
    let title = format!(
        "{} {} short of {resource} ({kind})",
        some(&names, false),
        agree(names.len(), "is", "are")
    );
    let summary = format!(
        "The kubelet on {} evicts pods and takes no new ones until there is room again.",
        named(&names)
    );
    let evicted = evicted_from(case, &names);
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .keyed([kind])
        .warning()
        .about_named(Kind::Node, &names)
        .places(pressed.iter().map(|(_, condition)| &condition.place))
        .clues(
            pressed
                .iter()
                .flat_map(|(_, condition)| Clue::condition(condition, Source::Node)),
        )
        .step(format!("See what uses it: `oc describe node {first}`"))
        .affects(
            names
                .iter()
                .map(|name| Target::node(name))
                .chain([Target::AnyNode]),
        )
        .aged(
            pressed
                .iter()
                .filter_map(|(_, condition)| case.cluster.age(condition.since))
                .max(),
            if evicted.is_empty() { 10 * MINUTE } else { 0 },
        );
    let Some((pod, message, amount)) = greatest_user(&evicted) else {
        return Some(draft);
    };
    let who = crate::rules::pods::who(case, &[pod]);
    let mut draft = draft
        .certainty(report::Certainty::Likely)
        .quotes([message])
        .about([pod.id()])
        .and(format!(
            "Of the evicted pods, one of {who} used most: {}.",
            model::text::words::bytes(amount as u64)
        ))
        .step(format!(
            "Give it a limit, or find why it takes so much: `{}`",
            crate::rank::naming::command("edit", &crate::join::pods::owner(case, pod))
        ));
    draft.finding.title += &format!(", used up by {}", pod.workload());
    Some(draft)
}

/// The pods that these Nodes have lately evicted for lack of something, each with the kubelet's words.
fn evicted_from<'c>(
    case: &Case<'c>,
    nodes: &[&str],
) -> Vec<(&'c model::Pod, &'c model::SourcedText)> {
    let is_recent_there = |pod: &&model::Pod| {
        pod.node
            .as_deref()
            .is_some_and(|node| nodes.contains(&node))
            && case
                .cluster
                .age(pod.meta.created)
                .is_none_or(|age| age < model::text::time::DAY)
    };
    let pods = case.cluster.pods.iter().filter(is_recent_there);
    pods.filter_map(|pod| {
        Some((
            pod,
            pod.message
                .as_ref()
                .filter(|message| message.text.contains("low on resource"))?,
        ))
    })
    .collect()
}

/// The one that used most, if that is enough to matter to a host.
fn greatest_user<'c>(
    evicted: &[(&'c model::Pod, &'c model::SourcedText)],
) -> Option<(&'c model::Pod, &'c model::SourcedText, f64)> {
    let used = |message: &model::SourcedText| {
        quantity::parse(&regex::regex!(r"was using (\w+)").captures(&message.text)?[1])
    };
    let users = evicted
        .iter()
        .filter_map(|&(pod, message)| Some((pod, message, used(message)?)));
    users
        .max_by(|a, b| a.2.total_cmp(&b.2))
        .filter(|(.., amount)| *amount > 2e9)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_after_ten_minutes() {
        on_platforms(Upi, |mut lab| {
            lab.add(
                lab.node("worker-a")
                    .condition(lab.condition("DiskPressure", "True", 3, "")),
            );
            lab.is_quiet();
            lab.add(
                lab.node("worker-a")
                    .condition(lab.condition("DiskPressure", "True", 30, "")),
            );
            lab.has_root("node-pressure", "short of disk space");
        });
    }
}
