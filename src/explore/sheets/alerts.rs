//! The alerts that were firing when the gather was taken.

use crate::{
    document::Field,
    explore::{
        Explorer, Route,
        sheet::{Cell, ControlKind, Sheet},
    },
    store::{Stored, made_up},
};

const SEVERITIES: [&str; 3] = ["critical", "warning", "info"];

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = Sheet::new("Alerts");
    if explorer.objects().kind(made_up::ALERT).is_none() {
        return sheet.note(
            "Alerts were not collected, or Prometheus did not answer. `oc \
            adm must-gather` saves them under monitoring/.",
        );
    }
    let mut rows = Vec::new();
    explorer.objects().each(made_up::ALERT, |stored, alert| {
        if route.has("pending") || alert.get("state").text() != "pending" {
            rows.push((rank(alert), row(stored, alert)));
        }
    });
    rows.sort_by_key(|(rank, _)| *rank);
    let sheet =
        sheet.control("text", "Filter", ControlKind::Text).control("pending", "Pending ones too", ControlKind::Switch);
    if rows.is_empty() {
        return sheet.note("No alert was firing.");
    }
    let columns = ["Alert", "Severity", "State", "Since (UTC)", "Namespace", "Message"];
    sheet.table(route, &columns, rows.into_iter().map(|(_, row)| row).collect())
}

fn rank(alert: Field) -> usize {
    SEVERITIES.iter().position(|severity| alert.at("labels.severity").text() == *severity).unwrap_or(SEVERITIES.len())
}

fn row(stored: Stored, alert: Field) -> Vec<Cell> {
    let (labels, annotations) = (alert.get("labels"), alert.get("annotations"));
    let name = labels.get("alertname").text();
    let message = ["description", "message", "summary"].into_iter().find_map(|key| annotations.get(key).string());
    let severity = Cell::from(labels.get("severity").text()).ordered(rank(alert) as i64);
    vec![
        Cell::from(name).to(Route::file(&stored.file().path, 0).with("text", name)),
        if rank(alert) < 2 { severity.fine_if(false) } else { severity },
        alert.get("state").text().into(),
        Cell::time(alert.get("activeAt").or(alert.get("startsAt")).time()),
        labels.get("namespace").text().into(),
        message.unwrap_or_default().into(),
    ]
}
