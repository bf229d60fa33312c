use std::collections::BTreeMap;

use crate::join::update_way::{self, Exposure, Risk, Step};
use crate::{Case, Draft, rules::Rule};
use model::{
    Release,
    document::Field,
    text::{
        excerpt::clip,
        words::{list, prose},
    },
};
use report::Obstacle;

use super::span;

pub(crate) const RULE: Rule = Rule {
    name: "update-risky",
    explanation: "The update service knows a risk that applies to this \
        cluster in a version of the release to update to, or of one on the way. Or its graph data offers no way there.",
    reads: &[(
        "ClusterVersion",
        &["status.conditionalUpdates", "status.conditions"],
    )],
    check,
};

fn check(case: &Case) -> Vec<Draft> {
    let Some((own, target)) = span(case) else {
        return Vec::new();
    };
    if let Some(graph) = case.graph {
        let steps = update_way::to(case, graph, target);
        let risks = steps
            .iter()
            .flat_map(|step| step.risks.iter().map(move |risk| (step, risk)));
        return risks
            .filter(|(_, risk)| risk.exposure == Exposure::Applies)
            .map(|(step, risk)| of_graph(step, risk))
            .chain(dead_end(case, &steps, target))
            .collect();
    }
    let updates = case
        .fields_of("ClusterVersion")
        .flat_map(|(_, fields)| fields.at("status.conditionalUpdates").items());
    let applies = |update: &Field| {
        let is_advised = update
            .condition("Recommended")
            .is_some_and(|condition| condition.get("status").is_true());
        let release = Release::parse(update.at("release.version").text());
        !is_advised && release.is_some_and(|release| own < release && release <= target)
    };
    let mut risks: BTreeMap<&str, (Field, Vec<&str>)> = BTreeMap::new();
    for update in updates.filter(applies) {
        // The condition names those of its risks that this cluster is exposed to.
        let exposure = update
            .condition("Recommended")
            .map_or("", |condition| condition.get("message").text());
        let is_exposed =
            |risk: &Field| exposure.is_empty() || exposure.contains(risk.get("url").text());
        for risk in update.get("risks").items().filter(is_exposed) {
            risks
                .entry(risk.get("name").text())
                .or_insert((risk, Vec::new()))
                .1
                .push(update.at("release.version").text());
        }
    }
    risks
        .into_iter()
        .map(|(name, (risk, versions))| draft(name, risk, &versions))
        .collect()
}

fn draft(name: &str, risk: Field, versions: &[&str]) -> Draft {
    Draft::new(
        &RULE,
        format!(
            "An update to {} has the known risk {name}",
            list(versions, 3)
        ),
        clip(risk.get("message").text(), 500),
    )
    .keyed([name])
    .places([&risk.get("name").place()])
    .step(format!(
        "Read {}, and pick a version that is recommended: `oc adm upgrade`",
        prose(risk.get("url").text())
    ))
    .obstacle(Obstacle::Breaks)
}

fn of_graph(step: &Step, risk: &Risk) -> Draft {
    let advice = "Read its page, and decide whether to accept it, work around it, or take a version that has the fix.";
    step.draft(&RULE, risk)
        .step(advice.to_owned())
        .obstacle(Obstacle::Breaks)
}

fn dead_end(case: &Case, steps: &[Step], target: Release) -> Option<Draft> {
    if steps
        .last()
        .is_some_and(|step| Release::parse(&step.to) == Some(target))
    {
        return None;
    }
    let wanted = case
        .focus
        .patch
        .map_or(target.to_string(), |patch| format!("{target}.{patch}"));
    let title = format!("The graph data offers this cluster no way to {wanted}");
    let draft = Draft::new(
        &RULE,
        title,
        "That version does not exist, is not in the cluster's channel yet, or is newer than this archive.",
    );
    Some(
        draft
            .keyed(["no way"])
            .places([&case.cluster.version()?.meta.place])
            .obstacle(Obstacle::Refuses),
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn counts_only_the_next_release() {
        with_snapshot(|| {
            let version = |to: &str| {
                let update = json!({"release": {"version": to}, "risks": [{"name": "Leak", "message": "It leaks.", "url": "https://example.com"}]});
                let status =
                    json!({"desired": {"version": "4.16.1"}, "conditionalUpdates": [update]});
                json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, "status": status}).to_string()
            };
            assert!(
                pasted(&version("4.17.2"), &[])[0]
                    .title
                    .contains("4.17.2 has the known risk Leak")
            );
            assert!(pasted(&version("4.16.2"), &[]).is_empty());
            let focus = report::Focus {
                update_to: Some(model::Release(4, 18)),
                ..Default::default()
            };
            let on_the_way = diagnosed("input", version("4.17.2").as_bytes(), focus);
            assert!(
                on_the_way
                    .iter()
                    .any(|finding| finding.rule == "update-risky")
            );
        });
    }
}
