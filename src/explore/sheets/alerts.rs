//! The alerts that were firing when the gather was taken.

use serde_json::Value;

use super::{items, json_file, text};
use crate::{
    explore::{
        Explorer,
        sheet::{Cell, ControlKind, Sheet},
    },
    text::{route::Route, time::Time},
};

const SEVERITIES: [&str; 3] = ["critical", "warning", "info"];

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let Some((path, file)) = json_file(&explorer.library, &["monitoring/prometheus/rules.json", "alerts.json"]) else {
        return Sheet::new("Alerts").note("Alerts were not collected, or Prometheus did not answer. `oc adm must-gather` saves them under monitoring/.");
    };
    // Prometheus gives rules with their alerts, or alerts alone. Insights has Alertmanager's list.
    let of_rules =
        items(&file["data"]["groups"]).flat_map(|group| items(&group["rules"])).flat_map(|rule| items(&rule["alerts"]));
    let all = of_rules.chain(items(&file["data"]["alerts"])).chain(items(&file));
    let mut alerts: Vec<&Value> = all.filter(|alert| route.has("pending") || alert["state"] != "pending").collect();
    let rank = |alert: &Value| {
        SEVERITIES.iter().position(|severity| alert["labels"]["severity"] == *severity).unwrap_or(SEVERITIES.len())
    };
    alerts.sort_by_key(|alert| rank(alert));
    let row = |alert: &Value| {
        let (labels, name) = (&alert["labels"], text(&alert["labels"]["alertname"]));
        let said = ["description", "message", "summary"]
            .map(|key| text(&alert["annotations"][key]))
            .into_iter()
            .find(|said| !said.is_empty());
        let severity = Cell::from(text(&labels["severity"])).ordered(rank(alert) as i64);
        vec![
            Cell::from(&name).to(Route::file(path, 0).with("text", &name)),
            if rank(alert) < 2 { severity.fine_if(false) } else { severity },
            text(&alert["state"]).into(),
            Cell::time(Time::parse(&text(&alert["activeAt"])).or(Time::parse(&text(&alert["startsAt"])))),
            text(&labels["namespace"]).into(),
            said.unwrap_or_default().into(),
        ]
    };
    let sheet = Sheet::new("Alerts").control("text", "Filter", ControlKind::Text).control(
        "pending",
        "Pending ones too",
        ControlKind::Switch,
    );
    if alerts.is_empty() {
        return sheet.note("No alert was firing.");
    }
    sheet.table(
        route,
        &["Alert", "Severity", "State", "Since (UTC)", "Namespace", "Message"],
        alerts.into_iter().map(row).collect(),
    )
}
