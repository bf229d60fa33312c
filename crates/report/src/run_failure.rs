//! The finding for a CI run that failed while nothing else was found.

use model::CiRun;
use regex::regex;

use crate::{Certainty, Finding};

/// The rule of a run that stopped at a place which explains nothing.
pub(crate) const UNEXPLAINED: &str = "run-failed";
pub(crate) const TESTS_FAILED: &str = "run-tests-failed";

/// Install stages that are reached only once there are hosts.
const STAGES_WITH_A_CLUSTER: [&str; 3] = [
    "cluster bootstrap",
    "cluster creation",
    "cluster operator stability",
];

pub(crate) fn finding(run: &CiRun, has_cluster: bool) -> Finding {
    let (rule, title) = ending(run, has_cluster).unwrap_or_else(|| {
        (
            UNEXPLAINED,
            "The run failed, and the input does not show why".to_owned(),
        )
    });
    let mut finding = Finding {
        id: rule.to_owned(),
        rule: rule.to_owned(),
        certainty: Certainty::Symptom,
        title,
        summary: run.sentence(),
        next_steps: vec![
            "Read the end of the run's build-log.txt, which quotes the step that failed."
                .to_owned(),
        ],
        ..Finding::default()
    };
    finding.fingerprint = finding.title_fingerprint();
    finding
}

/// Whether a finding is one of these, and so says nothing about the cluster.
pub(crate) fn is_one(finding: &Finding) -> bool {
    [
        "run-aborted",
        TESTS_FAILED,
        "run-without-cluster",
        UNEXPLAINED,
    ]
    .contains(&&*finding.rule)
}

/// The rule and the title. None if where the run stopped explains nothing.
fn ending(run: &CiRun, has_cluster: bool) -> Option<(&'static str, String)> {
    let (phase, step) = (run.failed_phase.as_deref(), run.failed_step.as_deref());
    let is_of_tests = phase.map_or(
        step.is_some_and(|step| regex!(r"-tests?$|conformance").is_match(step)),
        |phase| phase == "test",
    );
    let had_hosts = has_cluster
        || phase == Some("post")
        || run
            .install_stage
            .as_deref()
            .is_some_and(|stage| STAGES_WITH_A_CLUSTER.contains(&stage));
    let stage = run
        .install_stage
        .as_ref()
        .map(|stage| format!("the install stopped at “{stage}”"));
    let reason = run.refusal.clone().or(stage).or(phase
        .or(step)
        .map(|_| "a step of its setup failed".to_owned()));
    Some(match reason {
        _ if run.result.as_deref() == Some("aborted") => {
            ("run-aborted", "The run was aborted".to_owned())
        }
        _ if is_of_tests && !has_cluster => (
            TESTS_FAILED,
            "The run's tests failed, and its cluster was not collected".to_owned(),
        ),
        _ if is_of_tests => (
            TESTS_FAILED,
            "Only the run's tests failed: no fault was found in its cluster".to_owned(),
        ),
        Some(reason) if !had_hosts => (
            "run-without-cluster",
            format!("The run failed before there was a cluster: {reason}"),
        ),
        _ => return None,
    })
}
