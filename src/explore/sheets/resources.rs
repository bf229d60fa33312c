//! The kinds in the input, and the table of one.

use std::collections::BTreeSet;

use crate::{
    explore::{
        Explorer, Route,
        sheet::{Cell, ControlKind, Sheet},
    },
    model::KindRef,
    query::Filter,
    relations::Selector,
    text::words::{prose, shell},
};

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let key = route.get("kind");
    if !key.is_empty() {
        return table(explorer, route, key, Sheet::new(key).after("Resources", Route::view("resources")));
    }
    let mut kinds: Vec<(&KindRef, usize)> = explorer.objects().kinds().collect();
    if kinds.is_empty() {
        return Sheet::new("Resources")
            .note("The input has no whole objects. Add the output of `oc get KIND -o yaml`.");
    }
    kinds.sort_by_key(|(_, count)| *count == 0);
    let row = |(kind, count): (&KindRef, usize)| {
        vec![
            Cell::from(&*kind.name).to(Route::view("resources").with("kind", kind)),
            (&*kind.group).into(),
            count.to_string().into(),
        ]
    };
    let sheet = Sheet::new("Resources").control("text", "Filter", ControlKind::Text);
    sheet.table(route, &["Kind", "Group", "Objects"], kinds.into_iter().map(row).collect())
}

pub(crate) fn events(explorer: &Explorer, route: &Route) -> Sheet {
    table(explorer, route, "Event", Sheet::new("Events"))
}

fn table(explorer: &Explorer, route: &Route, key: &str, sheet: Sheet) -> Sheet {
    let Some(kind) = explorer.objects().kind(key) else { return sheet.note(not_collected(key)) };
    let objects = explorer.objects().all(kind);
    if objects.is_empty() {
        return sheet.note("This kind was collected, and the cluster has none.");
    }
    let namespaces: BTreeSet<&str> =
        objects.iter().map(|object| object.namespace()).filter(|name| !name.is_empty()).collect();
    let mut sheet = sheet.control("text", "Filter", ControlKind::Text);
    if !namespaces.is_empty() {
        sheet = sheet.control(
            "namespace",
            "Namespace",
            ControlKind::Choice(namespaces.into_iter().map(str::to_owned).collect()),
        );
    }
    sheet = match &*kind.name {
        "Event" => sheet.control("unhealthy", "Warnings only", ControlKind::Switch),
        _ => sheet.control("label", "Labels, as a=b,c", ControlKind::Text).control(
            "unhealthy",
            "Unhealthy only",
            ControlKind::Switch,
        ),
    };
    let selector = match Selector::parse(route.get("label")) {
        Ok(selector) => selector,
        Err(term) => return sheet.note(Selector::mistake(term)),
    };
    let filter = Filter { namespace: route.get("namespace"), selector, only_unhealthy: route.has("unhealthy") };
    let listing = explorer.objects().get(kind);
    sheet.listing(route, &listing, listing.filtered(&filter))
}

pub(crate) fn not_collected(key: &str) -> String {
    format!(
        "No {} was collected. Add the output of `oc get {} -A -o yaml`.",
        prose(key),
        shell(&key.to_ascii_lowercase())
    )
}
