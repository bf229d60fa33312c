//! What Prow says of the run that the input is from.

use crate::text::time::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CiRun {
    pub job: Option<String>,
    /// `success`, `failure`, `aborted` or `error`. None for a run that had not ended.
    pub result: Option<String>,
    pub finished: Option<Time>,
    /// `pre`, `test` or `post`: the first that failed.
    pub failed_phase: Option<String>,
    pub failed_step: Option<String>,
    /// The stage at which the install failed, such as `infrastructure`.
    pub install_stage: Option<String>,
    /// Why the steps could not be run at all.
    pub refusal: Option<String>,
    /// By name, without those that passed on a second try.
    pub failed_tests: Vec<String>,
}

impl CiRun {
    pub fn has_failed(&self) -> bool {
        self.result.as_ref().map_or(
            self.failed_phase.is_some() || self.failed_step.is_some(),
            |result| result != "success",
        )
    }

    pub fn sentence(&self) -> String {
        let job = self
            .job
            .as_ref()
            .map(|job| format!(" of {job}"))
            .unwrap_or_default();
        let ending = match self.result.as_deref() {
            Some("success") => "passed",
            Some("aborted") => "was aborted",
            _ if self.has_failed() => "failed",
            _ => "had not ended",
        };
        let step = self
            .failed_step
            .as_ref()
            .map(|step| format!(" in step {step}"))
            .unwrap_or_default();
        let stage = self
            .install_stage
            .as_ref()
            .map(|stage| format!(", at the install's stage “{stage}”"))
            .unwrap_or_default();
        let refusal = self
            .refusal
            .as_ref()
            .map(|refusal| format!(": {refusal}"))
            .unwrap_or_default();
        let tests = if self.failed_tests.is_empty() {
            String::new()
        } else {
            let names: Vec<String> = self
                .failed_tests
                .iter()
                .map(|name| format!("“{name}”"))
                .collect();
            format!(" Failing tests: {}.", crate::text::words::list(&names, 3))
        };
        format!("This CI run{job} {ending}{step}{stage}{refusal}.{tests}")
    }
}
