//! The notes of the saved reports that came beside other input.

use std::collections::BTreeMap;

use model::{Gap, GapKind, text::excerpt::clip};
use report::{Report, notes::Notes};

/// By the name of each case, with the path of a report that it came from.
#[derive(Default)]
pub(crate) struct SavedCases(BTreeMap<String, (String, Notes)>);

impl SavedCases {
    pub(crate) fn add(&mut self, path: &str, worked: &Report) {
        let new = || (path.to_owned(), Notes::default());
        self.0
            .entry(worked.cluster.case_name().to_owned())
            .or_insert_with(new)
            .1
            .merge(&worked.notes);
    }

    /// Gives `report` its own notes, and a gap for those that are of no cluster in the input.
    pub(crate) fn bring_into(&self, report: &mut Report) {
        for (case, (path, notes)) in &self.0 {
            if case == report.cluster.case_name() {
                report.notes = notes.clone();
            } else if report
                .input
                .clusters
                .iter()
                .all(|other| other.cluster.case_name() != case)
            {
                let text = clip(
                    &format!("{path} holds notes on another cluster, which are not shown."),
                    400,
                );
                report.gaps.push(Gap {
                    kind: GapKind::Unreadable,
                    text,
                });
            }
        }
    }
}
