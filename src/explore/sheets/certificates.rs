//! The certificates in ConfigMaps and Secrets, with their expiry at the gather's time.

use std::collections::BTreeMap;

use crate::{
    explore::{
        Explorer,
        sheet::{Cell, ControlKind, Sheet},
    },
    import::x509,
    text::{route::Route, time::duration},
};

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let found = explorer.certificates.get_or_init(|| rows(explorer));
    let sheet = Sheet::new("Certificates");
    if found.is_empty() {
        return sheet
            .note("The input has no ConfigMaps or Secrets with certificates. Public trust stores are left out.");
    }
    sheet
        .control("text", "Filter", ControlKind::Text)
        .note(
            "The soonest to expire first. A bundle keeps an expired signer \
            beside its successor, so one of those alone is no fault.",
        )
        .table(
            route,
            &["Subject", "At gather time", "Expires (UTC)", "Valid from (UTC)", "Issuer", "Found in", "Copies"],
            found.iter().collect(),
        )
}

fn rows(explorer: &Explorer) -> Vec<Vec<Cell>> {
    let mut found: BTreeMap<_, (Cell, usize)> = BTreeMap::new();
    for kind in ["Secret", "ConfigMap"] {
        explorer.objects().each(kind, |stored, object| {
            for (_, value) in object.get("data").entries() {
                let decoded = (kind == "Secret").then(|| String::from_utf8(x509::base64(value.text())?).ok()).flatten();
                let pem = Some(decoded.as_deref().unwrap_or(value.text())).filter(|pem| x509::is_own_bundle(pem));
                for one in x509::certificates(pem.unwrap_or_default()) {
                    let place = || Cell::from(format!("{kind} {}", stored.id().key())).to(stored.id().route());
                    found.entry((one.until, one.from, one.subject, one.issuer)).or_insert_with(|| (place(), 0)).1 += 1;
                }
            }
        });
    }
    let rows = found.into_iter().map(|((until, from, subject, issuer), (place, copies))| {
        let state = explorer.library.now.map(|now| match until.since(now) {
            _ if from > now => Cell::from("not yet valid").fine_if(false),
            left @ 0.. => Cell::from(format!("{} left", duration(left))).fine_if(true),
            over => Cell::from(format!("expired {} before", duration(-over))).fine_if(false),
        });
        vec![
            subject.into(),
            state.unwrap_or_default().ordered(until.0),
            Cell::time(Some(until)),
            Cell::time(Some(from)),
            issuer.into(),
            place,
            copies.to_string().into(),
        ]
    });
    rows.collect()
}
