//! After an update, the known risks of that very step are hypotheses for what fails.

use std::collections::BTreeSet;

use model::{Order, text::time::DAY};
use report::{Alternative, Certainty};

use super::lead::Lead;
use crate::{
    Case, Draft,
    join::update_way::{self, Exposure, Risk, Step},
    rank::{
        dependency::{CauseLink, Via},
        draft::{Rival, Significance},
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "known-risk-met",
    explanation: "A failure began within a week of an update, nothing explains it, and a known risk of that very update speaks of the \
        same things. It needs the update service's graph data. Other risks of the update are listed as alternatives.",
    ..Rule::BASE
};

/// With this many telling words in common, a risk is suspected and not merely listed.
const LEAST_IN_COMMON: usize = 3;
const MOST_LISTED: usize = 3;

pub(super) fn add(case: &Case, drafts: &mut Vec<Draft>) {
    let history = case
        .cluster
        .version()
        .map_or(&[][..], |version| &version.history);
    let (Some(graph), [update, before, ..]) = (case.graph, history) else {
        return;
    };
    let mut step = update_way::step(case, graph, &before.version, &update.version);
    step.risks
        .retain(|risk| risk.exposure != Exposure::DoesNotApply);
    let Some(since_update) = case.age_of(update.started) else {
        return;
    };
    for index in Lead::roots(drafts) {
        let root = &drafts[index];
        if root.finding.certainty.is_sure()
            || !(0..7 * DAY).contains(&(since_update - root.age.unwrap_or(0)))
        {
            continue;
        }
        let own = words(&format!("{} {}", root.finding.title, root.finding.summary));
        let mut ranked: Vec<(usize, &Risk)> = step
            .risks
            .iter()
            .map(|risk| (words(&risk.block.message).intersection(&own).count(), risk))
            .collect();
        ranked.order_by_key(|(in_common, _)| std::cmp::Reverse(*in_common));
        let is_met = !root.has_a_reason()
            && ranked
                .first()
                .is_some_and(|(in_common, _)| *in_common >= LEAST_IN_COMMON);
        let mut hypotheses = ranked.into_iter().map(|(_, risk)| draft(&step, risk));
        let mut head = index;
        if is_met && let Some(cause) = hypotheses.next() {
            drafts.push(super::above(cause, &drafts[index]));
            head = drafts.len() - 1;
            drafts[index].links.push(CauseLink {
                cause: head,
                via: Via::Followed("a known risk of the last update speaks of the same".to_owned()),
            });
        }
        drafts[head]
            .rivals
            .extend(hypotheses.take(MOST_LISTED).map(|draft| Rival {
                draft,
                why_not: Alternative::OPEN.to_owned(),
            }));
    }
}

fn draft(step: &Step, risk: &Risk) -> Draft {
    let advice =
        "Compare the failure with what the risk's page describes, and follow its workaround.";
    step.draft(&RULE, risk)
        .certainty(Certainty::Suspected)
        .significance(Significance::Common)
        .step(advice.to_owned())
}

/// Those that not every risk and failure has.
fn words(text: &str) -> BTreeSet<String> {
    const COMMON: [&str; 18] = [
        "after",
        "before",
        "cannot",
        "cluster",
        "could",
        "degraded",
        "during",
        "error",
        "failed",
        "openshift",
        "operator",
        "their",
        "there",
        "update",
        "upgrade",
        "version",
        "which",
        "while",
    ];
    let all = text
        .split(|c: char| !c.is_alphabetic())
        .map(|word| word.to_lowercase().trim_end_matches('s').to_owned());
    all.filter(|word| word.len() > 4 && !COMMON.contains(&&**word))
        .collect()
}

#[cfg(test)]
mod tests {
    use model::update_graph::{Block, Matching, UpdateGraph};

    use crate::rules::check::*;

    #[test]
    fn a_risk_that_speaks_of_the_failure_is_suspected_and_another_is_listed() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.working_host("worker-a", true);
        let step = |version: &str, age: i64| json!({"version": version, "state": "Completed", "startedTime": lab.ago(age)});
        let history = json!([step("4.14.9", 200), step("4.13.5", 600)]);
        lab.add(lab.version("4.14.9").set("status/history", history));
        lab.add(lab.degraded(
            "monitoring",
            100,
            "The ledger of scraped pigeons is out of balance",
        ));
        let block = |name: &str, from: &str, message: &str| Block {
            to: "4.14.9".to_owned(),
            from: from.to_owned(),
            name: name.to_owned(),
            message: message.to_owned(),
            rules: vec![Matching::Always],
            ..Block::default()
        };
        let fitting = "Monitoring may lose its ledger of pigeons.";
        let blocks = vec![
            block("Kites", ".*", "Kites fall."),
            block("Pigeons", "4[.]13", fitting),
            block("OtherStep", "4[.]14", fitting),
        ];
        let graph = UpdateGraph {
            blocks,
            ..UpdateGraph::default()
        };
        let findings = lab.with_case(|case| {
            crate::diagnose(
                &crate::Case::new(case.cluster, case.store, case.signatures)
                    .with_graph(Some(&graph)),
            )
        });
        assert_eq!(
            (&*findings[0].title, findings[0].certainty.is_sure()),
            (
                "The update from 4.13.5 to 4.14.9 has the known risk Pigeons",
                false
            )
        );
        assert_eq!(
            findings[0]
                .alternatives
                .iter()
                .map(|one| one.title.rsplit(' ').next().unwrap())
                .collect::<Vec<_>>(),
            ["Kites"]
        );
        assert_eq!(findings[1].caused_by, [findings[0].id.clone()]);
    }
}
