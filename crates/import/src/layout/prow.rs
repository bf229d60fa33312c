//! Reads how a Prow run ended from the files that Prow and ci-operator leave in it.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    CiRun, Order,
    text::{excerpt::clip, time::Time},
};
use regex::regex;
use serde_json::Value;

/// Only this many bytes of each of Prow's files are read.
pub const LARGEST: u64 = 32 << 20;
/// Of the failed tests, the first so many by name are kept.
const MOST_TESTS: usize = 30;

/// By the folder of each run.
#[derive(Default)]
pub struct Runs(BTreeMap<String, Pieces>);

#[derive(Default)]
struct Pieces {
    run: CiRun,
    /// Whether a file has shown that the folder is a run. Any build has a log of this name.
    is_certain: bool,
    /// From the files that say less surely which step it was.
    logged_step: Option<String>,
}

/// The folder of the run that `path` lies in, with its last slash, and the path from there on.
fn split(path: &str) -> (&str, &str) {
    let name = path.rfind('/').map_or(0, |slash| slash + 1);
    let artifacts = path
        .match_indices("artifacts/")
        .map(|(at, _)| at)
        .find(|&at| at == 0 || path[..at].ends_with('/'));
    path.split_at(artifacts.unwrap_or(name))
}

/// The run's folder, if `path` shows that there is one.
pub fn folder_of(path: &str) -> Option<&str> {
    let (folder, rest) = split(path);
    [
        "prowjob.json",
        "finished.json",
        "artifacts/junit_operator.xml",
    ]
    .contains(&rest)
    .then_some(folder)
}

pub fn concerns(path: &str) -> bool {
    let is_named = |name: &str| path.ends_with(name) && split(path).1 == name;
    [
        "prowjob.json",
        "finished.json",
        "build-log.txt",
        "artifacts/junit_operator.xml",
    ]
    .into_iter()
    .any(is_named)
        || path.ends_with("junit_install.xml")
        || is_of_tests(path)
}

/// The results of a step's own tests, as opposed to ci-operator's and the installer's records of the steps.
fn is_of_tests(path: &str) -> bool {
    let (rest, name) = (split(path).1, path.rsplit('/').next().unwrap_or_default());
    let is_of_steps = [
        "junit_operator.xml",
        "junit_install.xml",
        "junit_symptoms.xml",
    ]
    .contains(&name);
    rest.starts_with("artifacts/")
        && name.starts_with("junit")
        && name.ends_with(".xml")
        && !is_of_steps
}

/// Prow's and ci-operator's bookkeeping, which is neither a cluster's objects nor a log.
pub fn is_record(path: &str) -> bool {
    const RECORDS: [&str; 9] = [
        "prowjob.json",
        "started.json",
        "finished.json",
        "podinfo.json",
        "clone-records.json",
        "sidecar-logs.json",
        "ci-operator-step-graph.json",
        "ci-operator-metrics.json",
        "prowjob_junit.xml",
    ];
    let name = path.rsplit('/').next().unwrap_or_default();
    RECORDS.contains(&name) || (name.starts_with("junit") && name.ends_with(".xml"))
}

impl Runs {
    /// Reads one of Prow's files. A damaged one is ignored, since the others repeat most of what it holds.
    pub fn take(&mut self, path: &str, text: &str) {
        let (folder, rest) = split(path);
        let pieces = self.0.entry(folder.to_owned()).or_default();
        let json = || serde_json::from_str::<Value>(text).unwrap_or_default();
        let stated = |value: &Value| value.as_str().map(|text| clip(text, 200));
        let run = &mut pieces.run;
        match rest {
            "prowjob.json" => {
                let job = json();
                run.job = stated(&job["spec"]["job"]);
                run.result = run.result.take().or(stated(&job["status"]["state"])
                    .filter(|state| !["pending", "triggered"].contains(&&**state)));
                pieces.is_certain |= run.job.is_some();
            }
            "finished.json" => {
                let finished = json();
                let by_flag = finished["passed"]
                    .as_bool()
                    .map(|passed| if passed { "success" } else { "failure" }.to_owned());
                run.result = stated(&finished["result"])
                    .map(|result| result.to_lowercase())
                    .or(by_flag)
                    .or(run.result.take());
                run.finished = finished["timestamp"]
                    .as_i64()
                    .filter(|seconds| (1..1 << 33).contains(seconds))
                    .map(Time);
                pieces.is_certain |= run.result.is_some();
            }
            "build-log.txt" => {
                pieces.logged_step = regex!(r"Step (\S+) failed after")
                    .captures(text)
                    .map(|found| clip(&found[1], 200));
                // openshift-tests ends with this list.
                let listed = text
                    .rsplit_once("Failing tests:")
                    .into_iter()
                    .flat_map(|(_, rest)| rest.trim_start().lines());
                run.failed_tests.extend(
                    listed
                        .map(str::trim)
                        .take_while(|line| line.starts_with('['))
                        .map(|name| clip(name, 300)),
                );
                let refusal = regex!(
                    r#"failed to acquire lease(?: for "[\w-]+")?|could not resolve inputs|failed to import release|the build \S+ failed|Pod scheduling timeout"#
                );
                run.refusal = refusal.find(text).map(|found| clip(found.as_str(), 200));
            }
            _ if is_of_tests(path) => run.failed_tests.extend(failed_cases(text)),
            _ => {
                let failed = failed_cases(text);
                let after = |start: &'static str| {
                    failed
                        .iter()
                        .filter_map(move |name| name.strip_prefix(start))
                };
                run.install_stage = run
                    .install_stage
                    .take()
                    .or(after("install should succeed: ")
                        .find(|stage| *stage != "overall")
                        .map(str::to_owned));
                let phase = ["pre", "test", "post"].into_iter().find(|phase| {
                    after("Run multi-stage test ").any(|rest| rest == format!("{phase} phase"))
                });
                run.failed_phase = run.failed_phase.take().or(phase.map(str::to_owned));
                let step = regex!(r"^Run multi-stage (?:step (\S+)|test \S+ - (\S+) container)");
                let step = failed.iter().find_map(|name| {
                    step.captures(name)
                        .map(|found| found.extract::<1>().1[0].to_owned())
                });
                run.failed_step = run.failed_step.take().or(step);
                pieces.is_certain |=
                    rest.ends_with("junit_operator.xml") && text.contains("<testcase");
            }
        }
    }

    /// None unless the input holds exactly one run.
    pub fn only_one(&self) -> Option<CiRun> {
        let mut certain = self.0.iter().filter(|(_, pieces)| pieces.is_certain);
        let (Some((folder, pieces)), None) = (certain.next(), certain.next()) else {
            return None;
        };
        let mut run = pieces.run.clone();
        run.failed_step = pieces.logged_step.clone().or(run.failed_step);
        // As in `logs/JOB/ID/`.
        run.job = run.job.or_else(|| {
            regex!(r"((?:periodic|pull|rehearse|release)-[^/]+)/[0-9]+/$")
                .captures(folder)
                .map(|found| clip(&found[1], 200))
        });
        if !run.has_failed() {
            (
                run.failed_step,
                run.failed_phase,
                run.install_stage,
                run.failed_tests,
            ) = Default::default();
        }
        run.failed_tests.order();
        run.failed_tests.dedup();
        run.failed_tests.truncate(MOST_TESTS);
        if !run.has_failed() || run.failed_step.is_some() {
            run.refusal = None;
        }
        Some(run)
    }
}

/// A case that both fails and passes is a flake.
fn failed_cases(xml: &str) -> Vec<String> {
    let Ok(document) = roxmltree::Document::parse(xml) else {
        return Vec::new();
    };
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let (failed, passed): (Vec<_>, Vec<_>) =
        cases.partition(|case| case.children().any(|child| child.has_tag_name("failure")));
    let passed: BTreeSet<&str> = passed
        .iter()
        .filter_map(|case| case.attribute("name"))
        .collect();
    failed
        .iter()
        .filter_map(|case| case.attribute("name"))
        .filter(|name| !passed.contains(name))
        .map(|name| clip(name, 300))
        .collect()
}
