//! The notes of the saved reports that came beside other input.

use std::collections::BTreeMap;

use super::Notes;
use crate::{
    Analysis,
    model::{Gap, GapKind},
    text::excerpt::clip,
};

/// By the name of each case, with the path of a report that it came from.
#[derive(Default)]
pub(crate) struct SavedCases(BTreeMap<String, (String, Notes)>);

impl SavedCases {
    pub(crate) fn add(&mut self, path: &str, worked: &Analysis) {
        let new = || (path.to_owned(), Notes::default());
        self.0.entry(worked.cluster.case_name().to_owned()).or_insert_with(new).1.merge(&worked.notes);
    }

    /// Gives `analysis` its own notes, and a gap for those that are of no cluster in the input.
    pub(crate) fn bring_into(&self, analysis: &mut Analysis) {
        for (case, (path, notes)) in &self.0 {
            if case == analysis.cluster.case_name() {
                analysis.notes = notes.clone();
            } else if analysis.input.clusters.iter().all(|other| other.cluster.case_name() != case) {
                let text = clip(&format!("{path} holds notes on another cluster, which are not shown."), 400);
                analysis.report.gaps.push(Gap { kind: GapKind::Unreadable, text });
            }
        }
    }
}
