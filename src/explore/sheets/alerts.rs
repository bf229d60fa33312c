//! The alerts that were firing when the gather was taken.

use crate::{
    document::Field,
    explore::{
        Explorer, Route,
        sheet::{Block, Cell, Code, ControlKind, Sheet},
    },
    model::{KindRef, ObjectRef},
    relations,
    store::{Stored, made_up},
    text::time::duration,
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
    if route.has("name") {
        return details(explorer, route.get("name"));
    }
    let mut rows = Vec::new();
    explorer.objects().each(made_up::ALERT, |stored, alert| {
        if route.has("pending") || state(alert) != "pending" {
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

/// Prometheus and Alertmanager name these two differently.
fn state(alert: Field<'_>) -> &str {
    alert.get("state").or(alert.at("status.state")).text()
}

fn since(alert: Field) -> Cell {
    Cell::time(alert.get("activeAt").or(alert.get("startsAt")).time())
}

fn row(stored: Stored, alert: Field) -> Vec<Cell> {
    let (labels, annotations) = (alert.get("labels"), alert.get("annotations"));
    let message = ["description", "message", "summary"].into_iter().find_map(|key| annotations.get(key).string());
    let severity = Cell::from(labels.get("severity").text()).ordered(rank(alert) as i64);
    vec![
        Cell::from(labels.get("alertname").text()).to(Route::view("alerts").with("name", stored.name())),
        if rank(alert) < 2 { severity.fine_if(false) } else { severity },
        state(alert).into(),
        since(alert),
        labels.get("namespace").text().into(),
        message.unwrap_or_default().into(),
    ]
}

/// One alert. Its file is one long line, which is of little use to a reader.
fn details(explorer: &Explorer, name: &str) -> Sheet {
    let titled = |title: &str| Sheet::new(title).after("Alerts", Route::view("alerts"));
    let stored = explorer.objects().find(&ObjectRef::new(KindRef::parse(made_up::ALERT), "", name));
    let Some((stored, alert)) = stored.and_then(|stored| Some((stored, stored.fields()?))) else {
        return titled("Alert").note("This alert is not in the input.");
    };
    let waits = alert.get("duration").number::<f64>().filter(|seconds| *seconds > 0.0);
    let facts = [
        ("State", vec![state(alert).into()]),
        ("Since (UTC)", vec![since(alert)]),
        ("Value", vec![alert.get("value").text().into()]),
        ("Fires after", vec![waits.map(|seconds| duration(seconds as i64)).unwrap_or_default().into()]),
        ("Labels", relations::labels(alert.get("labels")).into_iter().map(Cell::from).collect()),
        ("See also", vec![Cell::from("Its file").to(Route::file(&stored.file().path, stored.line()))]),
    ];
    let stated = facts.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.text.is_empty()));
    let annotations = alert.get("annotations").entries().map(|(key, value)| vec![key.into(), value.text().into()]);
    let sheet = titled(alert.at("labels.alertname").text())
        .block(Block::Facts(stated.map(|(name, cells)| (name.to_owned(), cells)).collect()))
        .section("Annotations", &["Name", "Text"], annotations.collect())
        .heading("Rule");
    match alert.get("query").string() {
        Some(text) => sheet.block(Block::Code(Code { text, ..Code::default() })),
        None => sheet.note("The input has this alert without its rule."),
    }
}
