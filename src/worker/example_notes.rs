//! What someone might have noted on the example, so that it shows what notes are for.

use model::text::{route::Route, time::Time};
use report::{
    Report,
    notes::{Notes, Pin},
};

pub(crate) fn of_example(report: &Report) -> Notes {
    let pin = report.findings.first().and_then(|root| root.evidence.first()).map(|proof| Pin {
        text: proof.quote.clone(),
        place: Route::file(&proof.path, proof.line),
        time: proof.quote.split(' ').next().and_then(Time::parse),
        note: "An example of a note: ask the DNS team whether the workers were ever given records.".to_owned(),
        ..Pin::default()
    });
    Notes {
        pins: pin.into_iter().collect(),
        ..Notes::default()
    }
}
