//! The error that the user gets when no report can be made.

use serde::{Deserialize, Serialize};

/// Why there is no report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub problems: Vec<String>,
    pub advice: String,
}

impl Failure {
    /// Its problems and its advice, on one line.
    pub fn sentences(&self) -> String {
        format!("{} {}", self.problems.join(" "), self.advice)
            .trim_end()
            .to_owned()
    }

    pub const WHAT_WORKS: &str = "mustsee reads a must-gather, CI artifacts, an Insights archive or an installer's log bundle, packed or \
        unpacked, as well as `oc get -o json` or `-o yaml` files and pasted terminal output.";

    pub fn new(problem: impl Into<String>, advice: &str) -> Self {
        Self {
            problems: vec![problem.into()],
            advice: advice.to_owned(),
        }
    }
}
