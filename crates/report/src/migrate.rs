//! Brings a stored report, case, comparison or link up to today's shape. It runs once, on opening.

use model::ObjectRef;

use crate::{Certainty, Report};

/// Derives what a link leaves out to save room, and what releases before fingerprints did not store.
pub(crate) fn migrate(report: &mut Report) {
    for finding in &mut report.findings {
        if finding.fingerprint.is_empty() {
            finding.fingerprint = finding.title_fingerprint();
            // These are the only signs of lasting advice that such a report holds.
            finding.advice_outlasts_cause |=
                finding.certainty == Certainty::Established || finding.rule == "csr-refused";
        }
        if finding.objects.len() != finding.subjects.len() {
            finding.objects = finding
                .subjects
                .iter()
                .map(|subject| ObjectRef::parse(subject))
                .collect();
        }
    }
}
