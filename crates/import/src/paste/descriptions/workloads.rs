//! The descriptions of workloads, and of what scales and limits them.

use std::collections::BTreeMap;

use super::{Fields, conditions, outline::OutlineItem, pods};
use crate::paste::tree::{At, Tree};

/// The number before `word` in the value of `key`, as in `3 desired | 2 updated`.
fn count(root: &OutlineItem, key: &str, word: &str) -> Option<Tree> {
    root.read(key, |at, text| {
        let words: Vec<&str> = text
            .split([' ', '(', ')'])
            .filter(|word| !word.is_empty())
            .collect();
        at.scalar(words.windows(2).find(|pair| pair[1] == word)?[0])
    })
}

pub(super) fn workload(root: &OutlineItem, kind: &str) -> Fields {
    let (number, replicas) = (
        |key: &str| root.read(key, At::scalar),
        |word: &str| count(root, "Replicas", word),
    );
    if kind == "CronJob" {
        return vec![
            ("spec.schedule", root.read("Schedule", At::text)),
            (
                "spec.concurrencyPolicy",
                root.read("Concurrency Policy", At::text),
            ),
            ("spec.suspend", number("Suspend")),
            ("spec.jobTemplate.spec.template", pods::template(root)),
            (
                "status.lastScheduleTime",
                root.read("Last Schedule Time", At::time),
            ),
        ];
    }
    let selector = if kind == "ReplicationController" {
        At::pairs
    } else {
        At::selector
    };
    let mut fields = vec![
        ("spec.selector", root.read("Selector", selector)),
        ("spec.replicas", replicas("desired")),
        ("spec.template", pods::template(root)),
        (
            "status.replicas",
            replicas("total").or_else(|| replicas("current")),
        ),
        conditions(root),
    ];
    let (with_available_pods, pods) = (
        "Number of Nodes Scheduled with Available Pods",
        "Pods Statuses",
    );
    // No description counts ready pods. An available one is one that has been ready for minReadySeconds, usually 0.
    fields.extend(match kind {
        "Deployment" => vec![
            ("spec.strategy.type", root.read("StrategyType", At::text)),
            ("spec.minReadySeconds", number("MinReadySeconds")),
            ("status.updatedReplicas", replicas("updated")),
            ("status.availableReplicas", replicas("available")),
            ("status.readyReplicas", replicas("available")),
            ("status.unavailableReplicas", replicas("unavailable")),
        ],
        "DaemonSet" => vec![
            (
                "status.desiredNumberScheduled",
                number("Desired Number of Nodes Scheduled"),
            ),
            (
                "status.currentNumberScheduled",
                number("Current Number of Nodes Scheduled"),
            ),
            (
                "status.updatedNumberScheduled",
                number("Number of Nodes Scheduled with Up-to-date Pods"),
            ),
            ("status.numberAvailable", number(with_available_pods)),
            ("status.numberReady", number(with_available_pods)),
            (
                "status.numberMisscheduled",
                number("Number of Nodes Misscheduled"),
            ),
        ],
        "Job" => vec![
            ("spec.parallelism", number("Parallelism")),
            ("spec.completions", number("Completions")),
            ("spec.suspend", number("Suspend")),
            ("spec.backoffLimit", number("Backoff Limit")),
            ("status.startTime", root.read("Start Time", At::time)),
            ("status.completionTime", root.read("Completed At", At::time)),
            (
                "status.active",
                count(root, pods, "Active").or_else(|| count(root, pods, "Running")),
            ),
            ("status.ready", count(root, pods, "Ready")),
            ("status.succeeded", count(root, pods, "Succeeded")),
            ("status.failed", count(root, pods, "Failed")),
        ],
        _ => vec![(
            "spec.updateStrategy.type",
            root.read("Update Strategy", At::text),
        )],
    });
    fields
}

pub(super) fn autoscaler(root: &OutlineItem) -> Fields {
    let pods = root
        .children
        .iter()
        .find(|line| line.key.ends_with(" pods"))
        .map_or("", |line| &line.key);
    vec![
        (
            "spec.scaleTargetRef",
            root.read("Reference", |at, text| at.reference(["kind", "name"], text)),
        ),
        ("spec.minReplicas", root.read("Min replicas", At::scalar)),
        ("spec.maxReplicas", root.read("Max replicas", At::scalar)),
        ("status.currentReplicas", count(root, pods, "current")),
        ("status.desiredReplicas", count(root, pods, "desired")),
        conditions(root),
    ]
}

pub(super) fn budget(root: &OutlineItem) -> Fields {
    let status = |key: &str| root.child("Status")?.read(key, At::scalar);
    vec![
        ("spec.minAvailable", root.read("Min available", At::scalar)),
        (
            "spec.maxUnavailable",
            root.read("Max unavailable", At::scalar),
        ),
        ("spec.selector", root.read("Selector", At::selector)),
        ("status.disruptionsAllowed", status("Allowed disruptions")),
        ("status.currentHealthy", status("Current")),
        ("status.desiredHealthy", status("Desired")),
        ("status.expectedPods", status("Total")),
    ]
}

/// The rows below the ruler of a table that is not indented.
fn rows<const CELLS: usize>(root: &OutlineItem) -> impl Iterator<Item = ([&str; CELLS], At)> {
    let below = root
        .children
        .iter()
        .skip_while(|line| !line.value.starts_with("----"))
        .skip(1);
    below.filter_map(|row| {
        Some((
            row.value
                .split_whitespace()
                .collect::<Vec<_>>()
                .try_into()
                .ok()?,
            row.at(),
        ))
    })
}

pub(super) fn quota(root: &OutlineItem) -> Fields {
    let hard = || {
        root.at()
            .map(rows(root).map(|([name, _, hard], at)| (name, hard, at)))
    };
    vec![
        ("spec.hard", hard()),
        ("spec.scopes", root.read("Scopes", At::words)),
        ("status.hard", hard()),
        (
            "status.used",
            root.at()
                .map(rows(root).map(|([name, used, _], at)| (name, used, at))),
        ),
    ]
}

pub(super) fn limit_range(root: &OutlineItem) -> Fields {
    const COLUMNS: [&str; 5] = [
        "min",
        "max",
        "defaultRequest",
        "default",
        "maxLimitRequestRatio",
    ];
    let mut by_type: BTreeMap<&str, Vec<([&str; 7], At)>> = BTreeMap::new();
    for (cells, at) in rows::<7>(root) {
        by_type.entry(cells[0]).or_default().push((cells, at));
    }
    let limits = by_type.iter().map(|(kind, rows)| {
        let at = rows[0].1;
        let amounts = COLUMNS.into_iter().zip(2..).map(|(key, column)| {
            let stated = rows.iter().filter(|(cells, _)| cells[column] != "-");
            (
                key,
                at.map(stated.map(|(cells, at)| (cells[1], cells[column], *at))),
            )
        });
        at.object([("type", at.text(kind))].into_iter().chain(amounts))
    });
    vec![("spec.limits", root.at().list(limits))]
}
