use std::collections::BTreeMap;

use model::{
    SourcedText,
    document::{Source, json},
    failure::Mode,
    text::{go_error, words::count},
};
use report::{Certainty, Table};

use super::{Rereader, hops};
use crate::{Draft, rules::Rule};

pub(super) const RULE: Rule = Rule {
    name: "target-down",
    explanation: "In an answer about monitoring: Prometheus cannot scrape the targets of a job. It gives Prometheus' last error.",
    ..Rule::BASE
};

const MOST: usize = 5;

/// Adds the row of Prometheus' targets to `way`.
pub(super) fn check(rereader: &dyn Rereader, way: &mut Table) -> Vec<Draft> {
    // Both replicas scrape the same targets. By job, and then by address.
    let mut jobs: BTreeMap<String, BTreeMap<String, Option<SourcedText>>> = BTreeMap::new();
    for (path, text) in rereader.files("/active-targets.json") {
        let Ok(value) = json::parse_without(&text, &["discoveredLabels", "droppedTargets"]) else {
            continue;
        };
        let source = Source::new(&path, &text, 1);
        for target in source.field(&value).at("data.activeTargets").items() {
            let error = jobs
                .entry(target.at("labels.job").text().to_owned())
                .or_default()
                .entry(target.get("scrapeUrl").text().to_owned())
                .or_default();
            if target.get("health").text() == "down" {
                *error = target
                    .get("lastError")
                    .sourced_text()
                    .or(target.get("health").sourced_text());
            }
        }
    }
    let all = || jobs.values().flat_map(BTreeMap::values);
    let up = all().filter(|error| error.is_none()).count();
    if jobs.is_empty() {
        hops::push(
            way,
            "targets",
            None,
            "Prometheus' active-targets.json is not in the input.".to_owned(),
        );
    } else {
        hops::push(
            way,
            "targets",
            Some(up == all().count()),
            format!(
                "{up} of {} are up, in {}.",
                count(all().count(), "target"),
                count(jobs.len(), "job")
            ),
        );
    }
    jobs.iter()
        .filter_map(|(job, targets)| {
            draft(
                job,
                targets.len(),
                &targets.values().flatten().collect::<Vec<_>>(),
            )
        })
        .take(MOST)
        .collect()
}

fn draft(job: &str, targets: usize, errors: &[&SourcedText]) -> Option<Draft> {
    let error = &errors.first()?.text;
    let title = format!(
        "Prometheus cannot scrape {} of {} of job {job}{}",
        errors.len(),
        count(targets, "target"),
        go_error::gist(error, 60)
    );
    let draft = Draft::new(&RULE, title, format!("Their metrics are missing, and alerts on them cannot fire. The error: {}.", go_error::innermost(error, 350)))
        .certainty(if Mode::of(error).is_some_and(Mode::is_reason) { Certainty::Likely } else { Certainty::Suspected })
        .warning()
        .keyed([job])
        .quotes(errors.iter().copied().take(3))
        .step("See whether the pod at that address runs, and whether a NetworkPolicy keeps Prometheus out: `oc get pods -A -o wide`".to_owned());
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::{
        rules::check::*,
        why::{Question, Symptom},
    };

    #[test]
    fn a_target_that_both_replicas_miss_counts_once() {
        let mut lab = Lab::new("AWS", Ipi);
        let target = |url: &str, health: &str| json!({"labels": {"job": "dns"}, "scrapeUrl": url, "health": health, "lastError": "server returned HTTP status 401 Unauthorized"});
        let targets = json!({"data": {"activeTargets": [target("a", "up"), target("b", "down")]}})
            .to_string();
        (0..2).for_each(|replica| {
            lab.file(
                &format!("monitoring/prometheus/prometheus-k8s-{replica}/active-targets.json"),
                &targets,
            )
        });
        let answer = lab.why(Question::Symptom(
            Symptom::in_words("metrics are missing").unwrap(),
        ));
        assert_eq!(
            answer.findings[0].title,
            "Prometheus cannot scrape 1 of 2 targets of job dns: server returned HTTP status 401 Unauthorized"
        );
    }
}
