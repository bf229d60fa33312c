//! Reduces the report of one CI run to what grouping needs: its row and its root causes.

use model::{CiRun, text::excerpt::clip};
use serde::Deserialize;

use super::{PrivateNames, RunRow, Standing};
use crate::{
    Certainty, Counts, Facts, Failure, Finding, Report, State, Verdict, migrate::migrate,
    run_failure,
};

pub struct Run {
    pub(super) row: RunRow,
    pub(super) roots: Vec<Root>,
    pub(super) names: PrivateNames,
}

pub(super) struct Root {
    pub fingerprint: String,
    /// The fingerprint that this cause has in a report from before fingerprints were stored.
    pub by_title: String,
    pub rule: String,
    pub title: String,
    pub quote: Option<String>,
}

/// The parts of a saved report that grouping reads. Skipping the rest is what makes thousands quick.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedRun {
    version: u32,
    verdict: Verdict,
    cluster: Facts,
    counts: Counts,
    findings: Vec<Finding>,
    run: Option<CiRun>,
    private_names: Vec<String>,
}

impl Run {
    /// None unless `json` is a sound saved report of this version. The caller then opens it in
    /// full, which says what is wrong with it.
    pub fn of_saved(name: &str, json: &str) -> Option<Self> {
        let SavedRun {
            version,
            verdict,
            cluster,
            counts,
            findings,
            run,
            private_names,
        } = serde_json::from_slice(json.as_bytes()).ok()?;
        if version != crate::VERSION {
            return None;
        }
        let mut report = Report {
            version,
            verdict,
            cluster,
            counts,
            findings,
            run,
            private_names,
            ..Report::default()
        };
        migrate(&mut report);
        Some(report.into_run(name))
    }

    pub fn of(name: &str, outcome: Result<Report, Failure>) -> Self {
        match outcome {
            Ok(report) if report.comparison.is_some() => {
                Self::unreadable(name, &Failure::new("It is a comparison, and no run.", ""))
            }
            Ok(report) => report.into_run(name),
            Err(failure) => Self::unreadable(name, &failure),
        }
    }

    pub fn unreadable(name: &str, failure: &Failure) -> Self {
        let remark = Some(clip(&failure.problems.join(" "), 400));
        Self {
            row: RunRow {
                name: name.to_owned(),
                remark,
                ..RunRow::default()
            },
            roots: Vec::new(),
            names: PrivateNames::default(),
        }
    }
}

impl Report {
    fn into_run(self, name: &str) -> Run {
        let has_cluster = self.has_cluster();
        let is_of_the_cluster =
            |finding: &&Finding| finding.is_root_cause() && !run_failure::is_one(finding);
        let (symptoms, causes): (Vec<&Finding>, Vec<&Finding>) = self
            .findings
            .iter()
            .filter(is_of_the_cluster)
            .partition(|one| one.certainty == Certainty::Symptom);
        let has_passed_without_one = !has_cluster
            && self
                .run
                .as_ref()
                .is_some_and(|run| run.result.is_some() && !run.has_failed());
        let mut roots: Vec<Root> = if has_passed_without_one {
            Vec::new()
        } else {
            causes.into_iter().map(Root::of_finding).collect()
        };
        // A build log is full of errors, of which an unknown one says less than where the run stopped.
        let symptom = if roots.is_empty() && (has_cluster || self.run.is_none()) {
            symptoms.first()
        } else {
            None
        };
        let failed = self.run.as_ref().filter(|run| run.has_failed());
        if let Some(run) = failed
            && roots.is_empty()
            && symptom.is_none()
        {
            roots = Root::of_ending(run, has_cluster);
        }
        let is_unfinished =
            !has_cluster && self.run.as_ref().is_some_and(|run| run.result.is_none());
        let standing = match (roots.is_empty(), failed) {
            (false, _) => Standing::Explained,
            (true, Some(_)) => Standing::Unexplained,
            (true, None) if symptom.is_some() => Standing::Unexplained,
            (true, None) if is_unfinished => Standing::Unreadable,
            (true, None) => Standing::Clean,
        };
        let is_partial = standing == Standing::Clean && self.verdict.state == State::Partial;
        let row = RunRow {
            name: name.to_owned(),
            standing,
            causes: Vec::new(),
            time: self
                .run
                .as_ref()
                .and_then(|run| run.finished)
                .or(self.cluster.gathered),
            platform: self
                .cluster
                .platform
                .as_ref()
                .map(|platform| clip(platform, 100)),
            release: self.cluster.release().map(|release| release.to_string()),
            remark: symptom
                .map(|symptom| symptom.title.clone())
                .or(failed.map(CiRun::sentence))
                .or(is_unfinished.then(|| "It has no result yet, and no cluster data.".to_owned()))
                .or(is_partial.then_some(self.verdict.headline))
                .map(|remark| clip(&remark, 400)),
            ci: self.run,
        };
        let names = PrivateNames {
            clusters: self.cluster.name.into_iter().collect(),
            others: self.private_names.into_iter().collect(),
        };
        Run { row, roots, names }
    }
}

impl Root {
    fn of_finding(finding: &Finding) -> Self {
        let Finding {
            fingerprint,
            rule,
            title,
            evidence,
            ..
        } = finding;
        Self {
            fingerprint: clip(fingerprint, 40),
            by_title: finding.title_fingerprint(),
            rule: clip(rule, 100),
            title: clip(title, 200),
            quote: evidence.first().map(|proof| clip(&proof.quote, 300)),
        }
    }

    /// For a failed run in which nothing else was found: each test that failed, or else where the run stopped, if that
    /// explains anything.
    fn of_ending(run: &CiRun, has_cluster: bool) -> Vec<Self> {
        let finding = run_failure::finding(run, has_cluster);
        let ending = || Self {
            quote: Some(clip(&finding.summary, 300)),
            ..Self::of_finding(&finding)
        };
        let of_test = |name: &String| {
            let fingerprint =
                crate::fingerprint::fingerprint(&finding.rule, std::slice::from_ref(name));
            Self {
                by_title: fingerprint.clone(),
                fingerprint,
                title: clip(&format!("A test failed: {name}"), 300),
                ..ending()
            }
        };
        match &*finding.rule {
            run_failure::UNEXPLAINED => Vec::new(),
            run_failure::TESTS_FAILED if !run.failed_tests.is_empty() => {
                run.failed_tests.iter().map(of_test).collect()
            }
            _ => vec![ending()],
        }
    }
}
