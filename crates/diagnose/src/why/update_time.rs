use std::cmp::Reverse;

use model::{
    Kind, Order, Place, Status,
    text::{
        time::{DAY, MINUTE, Time, duration},
        words::list,
    },
};
use report::Table;

use super::{answer::note, past::boots};
use crate::{
    Case, Draft,
    join::{
        evidence::changes::{Action, Change},
        timeline,
    },
    rules::Rule,
    window::Window,
};

pub(super) const RULE: Rule = Rule {
    name: "update-time",
    explanation: "In an answer about the update: how long the last one took, and which operators, pools and Nodes took longest.",
    ..Rule::BASE
};

/// What one operator, pool or Node took.
struct Part<'c> {
    kind: &'static str,
    name: String,
    /// None if only its end is on record.
    began: Option<Time>,
    /// None if it still goes on.
    ended: Option<Time>,
    place: &'c Place,
}

/// Adds the table of where the last update's time went, or else the install's.
pub(super) fn check(case: &Case, tables: &mut Vec<Table>) -> Vec<Draft> {
    let last = case
        .cluster
        .version()
        .and_then(|version| Some((version, version.history.first()?)));
    let Some(((version, update), (from, now))) = last.zip(
        last.and_then(|(_, update)| update.started)
            .zip(case.cluster.now()),
    ) else {
        return Vec::new();
    };
    let window = Window {
        from,
        to: update.finished.unwrap_or(now),
    };
    let what = if version.history.len() > 1 {
        format!("update to {}", update.version)
    } else {
        "install".to_owned()
    };
    // The workers' pools may go on after the version counts as rolled out.
    let since = Window {
        from,
        to: now.min(window.to.plus(DAY)),
    };
    let mut parts = [
        operators(case, window),
        pools(case, since),
        nodes(case, since),
    ]
    .into_iter()
    .flatten()
    .collect::<Vec<_>>();
    let length = |part: &Part| Some(part.ended.unwrap_or(now).since(part.began?));
    parts.order_by_key(|part| Reverse(length(part)));

    let mut table = Table::new(
        format!("Where the time of the {what} went"),
        &["What", "Name", "From (UTC)", "To (UTC)", "Took"],
    );
    for part in &parts {
        let [began, ended] = [(part.began, "not on record"), (part.ended, "goes on")]
            .map(|(time, otherwise)| time.map_or(otherwise.to_owned(), Time::tabular));
        table.push(
            None,
            [
                part.kind.to_owned(),
                part.name.clone(),
                began,
                ended,
                length(part).map(duration).unwrap_or_default(),
            ],
        );
    }
    table.note = "An operator counts from its first to its last time as Progressing, a pool from its new config until it is updated, and a Node \
        from its cordon or reboot until it is Ready. They overlap.".to_owned();
    tables.push(table);

    let longest: Vec<String> = parts
        .iter()
        .take(3)
        .filter_map(|part| {
            Some(format!(
                "{} {} ({})",
                part.kind,
                part.name,
                duration(length(part)?)
            ))
        })
        .collect();
    let title = format!(
        "The {what} {} {}",
        if update.completed {
            "took"
        } else {
            "has been running for"
        },
        duration(window.length())
    );
    let summary = if longest.is_empty() {
        "No record says where that time went.".to_owned()
    } else {
        format!("The longest parts: {}.", list(&longest, 3))
    };
    let places = version
        .conditions
        .get("Progressing")
        .map_or(&version.meta.place, |condition| &condition.place);
    let draft = Draft::new(&RULE, title, summary)
        .symptom()
        .about_named(Kind::Version, [&version.meta.name])
        .places(
            [places]
                .into_iter()
                .chain(parts.iter().map(|part| part.place)),
        );
    vec![note(
        draft.aged(case.age_of(from), 0).until(update.finished),
    )]
}

fn operators<'c>(case: &Case<'c>, window: Window) -> Vec<Part<'c>> {
    let window = window.widened(0, MINUTE);
    let histories = timeline::histories(case.cluster)
        .into_iter()
        .filter(|((_, condition), _)| *condition == "Progressing");
    let part = |((name, _), mut flips): ((&str, &str), Vec<timeline::Flip<'c>>)| {
        flips.retain(|flip| window.contains(flip.time));
        let last = flips.last()?;
        let began = flips
            .iter()
            .find(|flip| flip.status == Status::True)
            .map(|flip| flip.time);
        Some(Part {
            kind: "operator",
            name: name.to_owned(),
            began,
            ended: (last.status != Status::True).then_some(last.time),
            place: last.place,
        })
    };
    histories.filter_map(part).collect()
}

fn pools<'c>(case: &Case<'c>, window: Window) -> Vec<Part<'c>> {
    let part = |pool: &'c model::Pool| {
        let updated = pool
            .conditions
            .get("Updated")
            .filter(|updated| updated.since.at.is_some_and(|time| window.contains(time)))?;
        let is_its = |change: &&Change| {
            change.action == Action::Rendered
                && *change.object.name == pool.meta.name
                && window.contains(change.time)
        };
        // The newest, since the pool's condition speaks of that.
        let rendered = case
            .readings
            .changes
            .iter()
            .filter(is_its)
            .map(|change| change.time)
            .max();
        let (began, ended) = if updated.status == Status::True {
            (rendered, updated.since.at)
        } else {
            (rendered.or(updated.since.at), None)
        };
        Some(Part {
            kind: "pool",
            name: pool.meta.name.clone(),
            began,
            ended,
            place: &updated.place,
        })
    };
    case.cluster.pools.iter().filter_map(part).collect()
}

fn nodes<'c>(case: &Case<'c>, window: Window) -> Vec<Part<'c>> {
    let reboots = boots::ordered(case);
    let part = |node: &'c model::Node| {
        let ready = node.conditions.get("Ready")?;
        let rebooted = reboots
            .iter()
            .find(|order| order.node == node.meta.name && window.contains(order.time))
            .map(|order| order.time);
        if node.is_updating() && Some(window.to) < case.cluster.now() {
            return None;
        }
        let began = if node.is_updating() {
            node.cordoned_since.or(rebooted)
        } else {
            rebooted
        };
        let ended = if node.is_updating() {
            None
        } else {
            Some(
                ready
                    .since
                    .at
                    .filter(|&time| window.contains(time) && Some(time) >= began)?,
            )
        };
        Some(Part {
            kind: "Node",
            name: node.meta.name.clone(),
            began,
            ended,
            place: &ready.place,
        })
    };
    case.cluster.nodes.iter().filter_map(part).collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        rules::check::*,
        why::{Question, Symptom},
    };

    #[test]
    fn the_longest_part_comes_first() {
        let mut lab = Lab::new("AWS", Ipi);
        let step = |version: &str, from: i64, to: i64| json!({"version": version, "state": "Completed", "startedTime": lab.ago(from), "completionTime": lab.ago(to)});
        let history = json!([step("4.14.9", 200, 110), step("4.14.1", 600, 560)]);
        lab.add(lab.version("4.14.9").set("status/history", history));
        let change = "Status for clusteroperator/network changed: Progressing changed from False to True (\"rolling\")";
        lab.list(
            "default",
            "events",
            [lab.event(
                ["Deployment", "default", "network"],
                190,
                "OperatorStatusChanged",
                change,
            )
            .set("type", "Normal")],
        );
        lab.add(
            lab.operator("network")
                .condition(lab.condition("Progressing", "False", 140, "")),
        );
        lab.add(
            lab.operator("dns")
                .condition(lab.condition("Progressing", "False", 130, "")),
        );
        let answer = lab.why(Question::Symptom(Symptom::in_words("update").unwrap()));
        assert_eq!(
            (&*answer.findings[0].title, &*answer.findings[0].summary),
            (
                "The update to 4.14.9 took 1 h 30 min",
                "The longest parts: operator network (50 min)."
            )
        );
        assert_eq!(
            answer.tables[1].rows[1].cells[1..3],
            ["dns", "not on record"]
        );
    }
}
