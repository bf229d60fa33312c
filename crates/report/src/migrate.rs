//! Brings a stored report, case, comparison or link up to today's shape. It runs once, on opening.

use model::ObjectRef;

use crate::{Certainty, Report};

/// Signatures that were merged into a twin, each with that twin.
const RETIRED: [(&str, &str); 10] = [
    ("credentials-requests-failing", "cloud-credentials-refused"),
    ("peer-certificate-expired", "certificate-expired"),
    ("peer-certificate-untrusted", "certificate-untrusted"),
    ("image-pull-clock", "clock-behind"),
    ("image-pull-no-resolver", "resolver-unreachable"),
    ("cloud-credentials-failing", "cloud-credentials-refused"),
    ("image-pull-disk-full", "node-disk-full"),
    ("clock-skewed", "clock-skew"),
    ("ovn-pod-addresses-exhausted", "pod-addresses-exhausted"),
    ("mirror-untrusted", "image-pull-untrusted"),
];

/// Derives what a link leaves out to save room, and what releases before fingerprints did not store.
pub(crate) fn migrate(report: &mut Report) {
    for (old, new) in RETIRED {
        rename(report, old, new);
    }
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

/// A fingerprint that has more than the name in it cannot be worked out again, and stays.
fn rename(report: &mut Report, old: &str, new: &str) {
    let [old_print, new_print] = [old, new].map(|name| crate::fingerprint::fingerprint(name, &[]));
    let of_notes = report
        .notes
        .judgements
        .iter_mut()
        .map(|one| &mut one.fingerprint);
    for stored in of_notes
        .chain(report.findings.iter_mut().map(|one| &mut one.fingerprint))
        .filter(|stored| **stored == old_print)
    {
        stored.clone_from(&new_print);
    }
    for finding in report
        .findings
        .iter_mut()
        .filter(|one| one.rule == old && one.pack.is_none())
    {
        finding.rule = new.to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Finding, fingerprint::fingerprint};

    #[test]
    fn a_retired_signature_groups_with_its_twin() {
        let stored = Finding {
            rule: "image-pull-clock".to_owned(),
            fingerprint: fingerprint("image-pull-clock", &[]),
            ..Finding::default()
        };
        let mut report = Report {
            findings: vec![stored],
            ..Report::default()
        };
        migrate(&mut report);
        assert_eq!(report.findings[0].rule, "clock-behind");
        assert_eq!(
            report.findings[0].fingerprint,
            fingerprint("clock-behind", &[])
        );
    }
}
