//! The notes of the saved reports that came beside other input.

use model::{Gap, GapKind, text::excerpt::clip};
use report::{Choice, Report};

/// Each report with its path.
#[derive(Default)]
pub(crate) struct SavedCases(Vec<(String, Report)>);

impl SavedCases {
    pub(crate) fn add(&mut self, path: &str, worked: &Report) {
        self.0.push((path.to_owned(), worked.clone()));
    }

    /// Gives `report` its own notes, and a gap for those that are of no gather in the input.
    pub(crate) fn bring_into(&self, report: &mut Report) {
        for (path, saved) in &self.0 {
            let is_its_gather = |other: &Choice| {
                !other.reported
                    && other.cluster.gathered.is_some()
                    && other.cluster == saved.cluster
            };
            if saved.is_on_gather_of(report) {
                report.notes.merge(&saved.notes);
            } else if !report.input.clusters.iter().any(is_its_gather) {
                report.gaps.push(Gap {
                    kind: GapKind::Unreadable,
                    text: clip(
                        &format!(
                            "{path} holds notes on another cluster or gather, which are not shown."
                        ),
                        400,
                    ),
                });
            }
        }
    }
}
