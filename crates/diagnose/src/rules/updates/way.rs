//! The checklist's tables: the releases on the way, and every known risk with its outcome.

use model::{
    Status,
    text::{excerpt::clip, time::duration, words::count},
};
use report::Table;

use crate::{
    Case,
    join::update_way::{self, Exposure},
};

const WHERE_TO_GET_IT: &str = "For the releases on the way and their known risks, download the update service's graph data from \
    https://api.openshift.com/api/upgrades_info/graph-data and give that archive beside the gather.";

pub fn tables(case: &Case) -> Vec<Table> {
    let Some((own, target)) = super::span(case) else {
        return Vec::new();
    };
    let mut way = Table::new("The way", &["From", "To", "Known risks"]);
    let Some(graph) = case.graph else {
        way.note = format!("{} {WHERE_TO_GET_IT}", age_of_what_it_knows(case));
        return vec![way];
    };
    let mut risks = Table::new(
        "Known risks",
        &[
            "To",
            "Risk",
            "For this cluster",
            "Fixed in",
            "What it is",
            "Link",
        ],
    );
    let steps = update_way::to(case, graph, target);
    for step in &steps {
        let those = |exposure| {
            step.risks
                .iter()
                .filter(|risk| risk.exposure == exposure)
                .count()
        };
        let (applying, unknown) = (those(Exposure::Applies), those(Exposure::CannotBeTold));
        let summary = format!(
            "{}. Applying: {applying}. Cannot be told: {unknown}",
            count(step.risks.len(), "risk")
        );
        way.push(
            (applying > 0 || unknown == 0).then_some(applying == 0),
            [step.from.clone(), step.to.clone(), summary],
        );
        for risk in &step.risks {
            let is_fine = (risk.exposure != Exposure::CannotBeTold)
                .then_some(risk.exposure == Exposure::DoesNotApply);
            let cells = [
                &*step.to,
                &risk.block.name,
                risk.exposure.words(),
                risk.fixed_in.unwrap_or("no fix named"),
                &clip(&risk.block.message, 240),
                &risk.block.url,
            ];
            risks.push(is_fine, cells.map(str::to_owned));
        }
    }
    let reached = steps
        .last()
        .and_then(|step| model::Release::parse(&step.to))
        .unwrap_or(own);
    let channel = update_way::channel(case);
    way.note = if reached < target {
        format!(
            "The {channel} channels of this graph data offer no such version after {reached}. It may be older than that release."
        )
    } else {
        format!(
            "These are versions of the {channel} channels. The graph data does not say from which patch each can be reached, so `oc adm upgrade` may first ask for a newer one."
        )
    };
    [way]
        .into_iter()
        .chain(Some(risks).filter(|risks| !risks.rows.is_empty()))
        .collect()
}

/// How fresh the updates and risks in the ClusterVersion are.
fn age_of_what_it_knows(case: &Case) -> String {
    let Some(retrieved) = case
        .cluster
        .version()
        .and_then(|version| version.conditions.get("RetrievedUpdates"))
    else {
        return "The input does not say what the cluster has heard from the update service."
            .to_owned();
    };
    if retrieved.status == Status::True {
        let day = case
            .cluster
            .now()
            .map_or("the gather".to_owned(), |now| now.spoken());
        return format!(
            "The known risks above are those that the cluster had at {day}, for the next update alone."
        );
    }
    let age = case
        .cluster
        .age(retrieved.since)
        .map(|age| format!(" for {} before the gather", duration(age)))
        .unwrap_or_default();
    format!(
        "The cluster had heard nothing from the update service{age} ({}), so it may know no risk.",
        clip(&retrieved.reason, 60)
    )
}
