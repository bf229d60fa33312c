//! Applies the marks that a person has set, so that every written form agrees with them.

use model::{Order, text::words::count};

use super::Judged;
use crate::{Certainty, Finding, Report, chain::chains, wording};

impl Report {
    /// Without the causes that are ruled out, and with the chains that have a confirmed finding first.
    ///
    /// Where the input is at hand, the engine has chosen again already. A saved report has only what it holds.
    pub(crate) fn as_marked(&self) -> Self {
        let mut marked = self.clone();
        for judgement in &mut marked.notes.judgements {
            if let Some(finding) = self
                .findings
                .iter()
                .find(|one| one.fingerprint == judgement.fingerprint)
            {
                judgement.title.clone_from(&finding.title);
            }
        }
        let is_ruled_out = |one: &Finding| {
            one.caused_by.is_empty() && self.judged(one) == Some(Judged::NotTheCause)
        };
        while let Some(at) = marked.findings.iter().position(is_ruled_out) {
            let gone = marked.findings.remove(at);
            for victim in marked
                .findings
                .iter_mut()
                .filter(|one| one.caused_by.contains(&gone.id))
            {
                victim.caused_by.retain(|id| *id != gone.id);
                victim.links.retain(|link| link.cause != gone.id);
            }
            if gone.is_root_cause() {
                let causes = marked
                    .findings
                    .iter()
                    .filter(|one| one.is_root_cause() && one.certainty != Certainty::Symptom);
                marked.verdict.headline = match causes.count() {
                    0 => "The cause is not known yet".to_owned(),
                    left => format!("{} found", count(left, "root cause")),
                };
            }
        }
        let is_confirmed = |one: &Finding| self.judged(one) == Some(Judged::Confirmed);
        let mut confirmed = chains(&marked.findings);
        confirmed.retain(|chain| {
            is_confirmed(chain.finding) || chain.followers().into_iter().any(is_confirmed)
        });
        let first: Vec<String> = confirmed
            .iter()
            .map(|chain| chain.finding.id.clone())
            .collect();
        marked.findings.order_by_key(|one| !first.contains(&one.id));
        marked
    }

    /// What the head of a chain is called in this report.
    pub fn label(&self, root: &Finding) -> &'static str {
        if self.judged(root) == Some(Judged::Confirmed) {
            "Confirmed cause"
        } else {
            wording::label(root)
        }
    }
}
