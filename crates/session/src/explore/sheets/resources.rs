//! The kinds in the input, and the table of one.

use std::collections::BTreeSet;

use diagnose::join::relations::Selector;
use model::{
    KindRef, Order,
    store::Stored,
    text::{
        route::Route,
        time::Time,
        words::{capitalised, prose, shell},
    },
};
use report::sheet::{Cell, ControlKind, Sheet};
use serde_json::Value;

use super::events;
use crate::{
    explore::{
        explorer::Explorer,
        rows::{self, ListingBlocks},
    },
    query::{
        custom_columns,
        field_selector::FieldSelector,
        listing::{Filter, Listing, Row},
    },
};

pub fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let key = route.get("kind");
    if !key.is_empty() {
        return table(
            explorer,
            route,
            key,
            Sheet::new(key).after("Resources", Route::view("resources")),
        );
    }
    let mut kinds: Vec<(&KindRef, usize)> = explorer.objects().kinds().collect();
    if kinds.is_empty() {
        return Sheet::new("Resources")
            .note("The input has no whole objects. Add the output of `oc get KIND -o yaml`.");
    }
    kinds.order_by_key(|(_, count)| *count == 0);
    let row = |(kind, count): (&KindRef, usize)| {
        vec![
            Cell::from(&*kind.name).to(Route::view("resources").with("kind", kind)),
            (&*kind.group).into(),
            count.to_string().into(),
        ]
    };
    let sheet = Sheet::new("Resources").control("text", "Filter", ControlKind::Text);
    sheet.table(
        route,
        &["Kind", "Group", "Objects"],
        kinds.into_iter().map(row).collect(),
    )
}

pub fn events(explorer: &Explorer, route: &Route) -> Sheet {
    table(explorer, route, "Event", Sheet::new("Events"))
}

fn table(explorer: &Explorer, route: &Route, key: &str, sheet: Sheet) -> Sheet {
    let Some(kind) = explorer.objects().kind(key) else {
        return sheet.note(not_collected(key));
    };
    let objects = explorer.objects().all(kind);
    if objects.is_empty() {
        return sheet.note("This kind was collected, and the cluster has none.");
    }
    let namespaces: BTreeSet<&str> = objects
        .iter()
        .map(|object| object.namespace())
        .filter(|name| !name.is_empty())
        .collect();
    let mut sheet = sheet.control("text", "Filter", ControlKind::Text);
    if !namespaces.is_empty() {
        sheet = sheet.control(
            "namespace",
            "Namespace",
            ControlKind::Choice(namespaces.into_iter().map(str::to_owned).collect()),
        );
    }
    sheet = match &*kind.name {
        "Event" => sheet
            .control("unhealthy", "Warnings only", ControlKind::Switch)
            .control("each", "Each by itself", ControlKind::Switch),
        _ => sheet
            .control("label", "Labels, as a=b,c", ControlKind::Text)
            .control(
                "fields",
                "Fields, as status.phase!=Running",
                ControlKind::Text,
            )
            .control(
                "columns",
                "More columns, as QOS:.status.qosClass",
                ControlKind::Text,
            )
            .control("unhealthy", "Unhealthy only", ControlKind::Switch),
    };
    let selector = match Selector::parse(route.get("label")) {
        Ok(selector) => selector,
        Err(term) => return sheet.note(Selector::syntax_error(term)),
    };
    let filter = Filter {
        namespace: route.get("namespace"),
        selector,
        only_unhealthy: route.has("unhealthy"),
    };
    let listing = explorer.objects().get(kind);
    let mut rows = listing.filtered(&filter);
    if &*kind.name == "Event" {
        let is_in_range = |span: (Time, Time)| route.overlaps(span, explorer.library.now);
        rows.retain(|row| {
            row.event
                .as_ref()
                .and_then(|seen| seen.first_and_last)
                .is_none_or(is_in_range)
        });
        // An address that sorts by a column of the plain list means that list.
        let is_plain = route.has("each")
            || route.get("view") != "events"
            || route.get("sort").contains("Count");
        return if is_plain {
            sheet.listing(route, &listing, rows)
        } else {
            events::grouped(sheet, route, rows, explorer.library.now)
        };
    }
    if !route.has("fields") && !route.has("columns") {
        return sheet.listing(route, &listing, rows);
    }
    match by_fields(explorer, route, &listing, rows) {
        Ok((columns, rows)) => sheet.table(route, &columns, rows),
        Err(error) => sheet.note(error),
    }
}

/// The rows that the route's `fields` select, with its `columns` added. The error is for the user.
fn by_fields(
    explorer: &Explorer,
    route: &Route,
    listing: &Listing,
    rows: Vec<&Row>,
) -> Result<(Vec<String>, Vec<Vec<Cell>>), String> {
    let selector = FieldSelector::parse(route.get("fields"))?;
    let added = custom_columns::parse(route.get("columns"))
        .map_err(|error| format!("{}.", capitalised(&prose(&error))))?;
    let (rows, objects): (Vec<&Row>, Vec<Stored>) = rows
        .into_iter()
        .filter_map(|row| Some((row, explorer.objects().find(&row.id)?)))
        .unzip();
    let mut shown = vec![None; rows.len()];
    explorer
        .objects()
        .read_as_shown(&objects, false, &mut |index, object| {
            if !selector.selects(object) {
                return;
            }
            let tree = if added.is_empty() {
                Value::Null
            } else {
                object.to_json()
            };
            let own = added
                .iter()
                .map(|(_, path)| Cell::from(custom_columns::cell(path, &tree)));
            shown[index] = Some(
                rows::cells(listing, rows[index])
                    .into_iter()
                    .chain(own)
                    .collect(),
            );
        });
    let columns = listing
        .columns
        .iter()
        .cloned()
        .chain(added.into_iter().map(|(name, _)| name));
    if let Some(field) = selector.unseen().next() {
        return Err(format!("No object has the field {}.", prose(field)));
    }
    Ok((columns.collect(), shown.into_iter().flatten().collect()))
}

pub fn not_collected(key: &str) -> String {
    format!(
        "No {} was collected. Add the output of `oc get {} -A -o yaml`.",
        prose(key),
        shell(&key.to_ascii_lowercase())
    )
}
