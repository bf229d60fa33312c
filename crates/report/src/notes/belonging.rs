//! Tells whether the notes of one report belong with another. Their pins point into one gather's files.

use crate::{Finding, Opened, Report};

impl Report {
    /// Whether this report, which may be a link's summary or have stand-ins, was made from the gather that `open` shows.
    pub fn is_on_gather_of(&self, open: &Self) -> bool {
        fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> Option<bool> {
            a.as_ref().zip(b.as_ref()).map(|(a, b)| a == b)
        }
        let (own, its) = (&self.cluster, &open.cluster);
        let has_real_names = self.stand_ins.is_none() && open.stand_ins.is_none();
        if has_real_names && agree(&own.id, &its.id).or(agree(&own.name, &its.name)) == Some(false)
        {
            return false;
        }
        let is_identified = own.id.is_some() || own.name.is_some();
        match agree(&own.gathered, &its.gathered) {
            Some(true) if is_identified => own.version == its.version,
            // A paste that only one of them has may have moved the time.
            Some(false) if is_identified => {
                self.input.opened.len() != open.input.opened.len() && self.shares_input(open)
            }
            _ => {
                self.shares_input(open) || (own.version == its.version && self.shares_finding(open))
            }
        }
    }

    fn shares_input(&self, open: &Self) -> bool {
        let is_same = |own: &Opened, its: &Opened| {
            (own.files, own.bytes) == (its.files, its.bytes)
                && (own.files > 1 || own.name == its.name)
        };
        self.input
            .opened
            .first()
            .is_some_and(|own| open.input.opened.iter().any(|its| is_same(own, its)))
    }

    /// Whether both find the same at the same line.
    fn shares_finding(&self, open: &Self) -> bool {
        let line = |finding: &Finding| finding.evidence.first().map(|one| one.line);
        self.findings.first().is_some_and(|own| {
            open.findings
                .iter()
                .any(|its| own.fingerprint == its.fingerprint && line(own) == line(its))
        })
    }
}
