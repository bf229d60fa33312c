//! Stand-ins in grouped runs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Grouping, Run};
use crate::{Choice, Facts, Finding, Report, anonymous};

/// The private names that the reports of some runs state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrivateNames {
    pub(super) clusters: BTreeSet<String>,
    /// As [`Report::private_names`] has them.
    pub(super) others: BTreeSet<String>,
}

impl PrivateNames {
    pub fn of(runs: &[Run]) -> Self {
        let mut all = Self::default();
        for run in runs {
            all.clusters.extend(run.names.clusters.iter().cloned());
            all.others.extend(run.names.others.iter().cloned());
        }
        all
    }
}

impl Grouping {
    /// A copy with stand-ins. `words` are the user's own.
    pub fn anonymous(&self, names: &PrivateNames, words: &[String]) -> Self {
        // Names are found in a report, so the runs pose as the inputs of one, and the causes as its findings.
        let mut report = Report {
            private_names: names.others.iter().cloned().collect(),
            ..Report::default()
        };
        let inputs = self.runs.iter().map(|run| Choice {
            source: run.name.clone(),
            headline: run.remark.clone().unwrap_or_default(),
            ..Choice::default()
        });
        let clusters = names.clusters.iter().map(|name| Choice {
            cluster: Facts {
                name: Some(name.clone()),
                ..Facts::default()
            },
            ..Choice::default()
        });
        report.input.clusters.extend(inputs.chain(clusters));
        report
            .findings
            .extend(self.causes.iter().map(|cause| Finding {
                title: cause.title.clone(),
                summary: cause.quote.clone().unwrap_or_default(),
                ..Finding::default()
            }));
        Self {
            stand_ins: Some(anonymous::NOTICE.to_owned()),
            // Failing that, nothing is better than a grouping that still has the names.
            ..anonymous::anonymous_value(self, &report, words).unwrap_or_default()
        }
    }
}
