//! `--not`: asks again without the causes that the user knows to be wrong.

use report::{
    Failure, Report,
    notes::{Judged, Judgement},
};
use session::Engine;

/// What `ask` gives once each of `fingerprints` is ruled out.
pub(super) fn without(
    fingerprints: &[String],
    engine: &mut Engine,
    ask: impl Fn(&mut Engine) -> Result<Report, Failure>,
) -> Result<Report, Failure> {
    let mut report = ask(engine)?;
    // Each may be the second opinion that the one before it brought.
    for fingerprint in fingerprints {
        let Some(finding) = report
            .findings
            .iter()
            .find(|finding| finding.fingerprint == *fingerprint)
        else {
            return Err(Failure::new(
                format!("No finding has the fingerprint {fingerprint}."),
                "Each root cause of a verdict prints its own, and --json has them all.",
            ));
        };
        let mut notes = report.notes.clone();
        notes.judgements.push(Judgement {
            fingerprint: fingerprint.clone(),
            state: Judged::NotTheCause,
            title: finding.title.clone(),
            at: None,
        });
        if engine.received().is_some() {
            return Err(Failure::new(
                "A saved report or a link cannot be weighed again.",
                "Give --not with the input itself.",
            ));
        }
        engine.focus.ruled_out.insert(fingerprint.clone());
        report = ask(engine)?.with_notes(&notes);
    }
    Ok(report)
}
