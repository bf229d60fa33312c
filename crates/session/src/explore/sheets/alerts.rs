//! The alerts that were firing when the gather was taken.

use diagnose::join::{
    evidence::alerts::{Alert, Urgency},
    relations,
};
use model::text::{route::Route, time::duration};
use report::{
    Area,
    sheet::{Block, Cell, Code, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let Some(alerts) = explorer.readings().alerts else {
        return Sheet::new("Alerts").note(
            "Alerts were not collected, or Prometheus did not answer. `oc \
                adm must-gather` saves them under monitoring/.",
        );
    };
    if route.has("name") {
        return details(
            alerts
                .iter()
                .find(|alert| alert.stored.name() == route.get("name")),
        );
    }
    let rows: Vec<Vec<Cell>> = alerts
        .iter()
        .filter(|alert| alert.is_firing() || route.has("pending"))
        .map(row)
        .collect();
    let sheet = explorer
        .area("Alerts", Area::Alerts)
        .control("text", "Filter", ControlKind::Text)
        .control("pending", "Pending ones too", ControlKind::Switch);
    if rows.is_empty() {
        return sheet.note("No alert was firing.");
    }
    sheet.table(
        route,
        &[
            "Alert",
            "Severity",
            "State",
            "Since (UTC)",
            "Namespace",
            "Message",
        ],
        rows,
    )
}

fn row(alert: &Alert) -> Vec<Cell> {
    let severity = Cell::from(alert.label("severity")).ordered(alert.urgency as i64);
    vec![
        Cell::from(alert.name).to(Route::view("alerts").with("name", alert.stored.name())),
        if alert.urgency <= Urgency::Warning {
            severity.fine_if(false)
        } else {
            severity
        },
        alert.state.into(),
        Cell::time(alert.since),
        alert.namespace().into(),
        Cell::from(&alert.message.text),
    ]
}

/// One alert. Its file is one long line, which is of little use to a reader.
fn details(alert: Option<&Alert>) -> Sheet {
    let sheet = Sheet::new(alert.map_or("Alert", |alert| alert.name))
        .after("Alerts", Route::view("alerts"));
    let Some(alert @ Alert { stored, fields, .. }) = alert else {
        return sheet.note("This alert is not in the input.");
    };
    let waits = fields
        .get("duration")
        .number::<f64>()
        .filter(|seconds| *seconds > 0.0);
    let annotations = fields
        .get("annotations")
        .entries()
        .map(|(key, value)| vec![key.into(), value.text().into()]);
    let sheet = sheet
        .facts([
            ("State", vec![alert.state.into()]),
            ("Since (UTC)", vec![Cell::time(alert.since)]),
            ("About", alert.subjects.iter().map(Cell::object).collect()),
            ("Value", vec![fields.get("value").text().into()]),
            (
                "Fires after",
                vec![
                    waits
                        .map(|seconds| duration(seconds as i64))
                        .unwrap_or_default()
                        .into(),
                ],
            ),
            (
                "Labels",
                relations::labels(fields.get("labels"))
                    .into_iter()
                    .map(Cell::from)
                    .collect(),
            ),
            (
                "See also",
                vec![Cell::from("Its file").to(Route::file(&stored.file().path, stored.line()))],
            ),
        ])
        .section("Annotations", &["Name", "Text"], annotations.collect())
        .heading("Rule");
    match fields.get("query").string() {
        Some(text) => sheet.block(Block::Code(Code {
            text,
            ..Code::default()
        })),
        None => sheet.note("The input has this alert without its rule."),
    }
}
