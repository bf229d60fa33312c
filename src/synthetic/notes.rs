//! What someone might have noted on the example, so that it shows what notes are for.

use crate::{
    Analysis,
    report::notes::{Notes, Pin},
    text::route::Route,
};

pub(crate) fn of_example(report: &Analysis) -> Notes {
    let proof = report.findings.first().and_then(|root| Some((root.evidence.first()?, root.since)));
    let pin = proof.map(|(proof, time)| Pin {
        text: proof.quote.clone(),
        place: Route::file(&proof.path, proof.line),
        time,
        note: "An example of a note: ask the DNS team whether the workers were ever given records.".to_owned(),
        ..Pin::default()
    });
    Notes { pins: pin.into_iter().collect(), ..Notes::default() }
}
