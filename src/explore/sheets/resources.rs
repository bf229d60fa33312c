//! The kinds in the input, and the table of one.

use std::collections::BTreeSet;

use crate::{
    explore::{
        Explorer,
        catalog::{Kind, Row},
        sheet::{Cell, ControlKind, Sheet},
    },
    text::route::Route,
};

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (catalog, key) = (explorer.catalog(), route.get("kind"));
    if !key.is_empty() {
        return table(explorer, route, key, Sheet::new(key).after("Resources", Route::view("resources")));
    }
    if catalog.kinds.is_empty() {
        return Sheet::new("Resources")
            .note("The input has no whole objects. Add the output of `oc get KIND -o yaml`.");
    }
    let row = |kind: &Kind| {
        vec![
            Cell::from(&kind.name).to(Route::view("resources").with("kind", catalog.key(kind))),
            (&kind.group).into(),
            kind.objects.len().to_string().into(),
        ]
    };
    let mut kinds: Vec<&Kind> = catalog.kinds.iter().collect();
    kinds.sort_by_key(|kind| kind.objects.is_empty());
    Sheet::new("Resources").control("text", "Filter", ControlKind::Text).table(
        route,
        &["Kind", "Group", "Objects"],
        kinds.into_iter().map(row).collect(),
    )
}

pub(crate) fn events(explorer: &Explorer, route: &Route) -> Sheet {
    table(explorer, route, "Event", Sheet::new("Events"))
}

fn table(explorer: &Explorer, route: &Route, key: &str, sheet: Sheet) -> Sheet {
    let Some(kind) = explorer.catalog().find(key) else { return sheet.note(not_collected(key)) };
    if kind.objects.is_empty() {
        return sheet.note("This kind was collected, and the cluster has none.");
    }
    let listing = explorer.catalog().listing(&explorer.library, kind);
    let namespaces: BTreeSet<&str> =
        kind.objects.iter().map(|entry| &*entry.namespace).filter(|name| !name.is_empty()).collect();
    let is_shown = |row: &&Row| {
        (!route.has("namespace") || row.namespace == route.get("namespace"))
            && (row.is_unhealthy || !route.has("unhealthy"))
            && is_selected(&row.labels, route.get("label"))
    };
    let mut sheet = sheet.control("text", "Filter", ControlKind::Text);
    if !namespaces.is_empty() {
        sheet = sheet.control(
            "namespace",
            "Namespace",
            ControlKind::Choice(namespaces.into_iter().map(str::to_owned).collect()),
        );
    }
    sheet = match key {
        "Event" => sheet.control("unhealthy", "Warnings only", ControlKind::Switch),
        _ => sheet.control("label", "Labels, as a=b,c", ControlKind::Text).control(
            "unhealthy",
            "Unhealthy only",
            ControlKind::Switch,
        ),
    };
    sheet.table(route, &listing.columns, listing.rows.iter().filter(is_shown).map(|row| &row.cells).collect())
}

pub(crate) fn not_collected(key: &str) -> String {
    format!(
        "No {} was collected. Add the output of `oc get {} -A -o yaml`.",
        crate::text::words::prose(key),
        crate::text::words::shell(&key.to_ascii_lowercase())
    )
}

/// A selector as `oc get -l` takes it: `a=b`, `a!=b`, `a` and `!a`, joined by commas.
fn is_selected(labels: &[String], selector: &str) -> bool {
    selector.split(',').map(str::trim).filter(|term| !term.is_empty()).all(|term| {
        let wanted = term.replace('!', "").replace("==", "=");
        labels.iter().any(|label| *label == wanted || label.split('=').next() == Some(&wanted)) != term.contains('!')
    })
}
