use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::Source,
};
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
    explanation: "A Node has been short of disk, memory or process ids for 10 minutes. Its kubelet evicts pods and \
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
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .keyed([kind])
        .warning_if(true)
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
            10 * MINUTE,
        );
    Some(draft)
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
