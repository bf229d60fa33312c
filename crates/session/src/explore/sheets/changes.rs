//! "What changed": every change on record, the newest first.

use diagnose::join::evidence::{
    changes::{Action, Change, Record},
    traffic::COLLECT_AUDIT_LOGS,
};
use model::text::{route::Route, words::list};
use report::{
    Area,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (changes, sheet) = (
        explorer.readings().changes,
        explorer.area("What changed", Area::Changes),
    );
    if changes.is_empty() {
        return sheet.note(format!(
            "The input records no change. The audit logs would name each one, and who made it: `{COLLECT_AUDIT_LOGS}`"
        ));
    }
    let shown = changes.iter().filter(|change| {
        !route.has("deliberate") || (change.is_deliberate() && !change.is_generated())
    });
    let shown =
        shown.filter(|change| route.overlaps((change.time, change.time), explorer.library.now));
    sheet
        .control("text", "Filter", ControlKind::Text)
        .control(
            "deliberate",
            "Only by people and their tools",
            ControlKind::Switch,
        )
        .note("Only an audit log names a person. A change that is merely recent is no cause.")
        .table(
            route,
            &["When (UTC)", "Object", "Was", "By", "With", "Difference"],
            shown.map(row).collect(),
        )
}

fn row(change: &Change) -> Vec<Cell> {
    let difference = match change.record {
        Record::Nothing => String::new(),
        Record::Fields(fields) => list(fields, 3),
        Record::Copies { new, .. } if change.action == Action::RolledOut => {
            format!("the pod template, in {}", new.name())
        }
        Record::Copies { .. } => "its files and units".to_owned(),
        Record::Versions { old, new } => format!("{} to {new}", old.unwrap_or("nothing")),
    };
    vec![
        Cell::time(Some(change.time)).at(&change.place),
        Cell::object(&change.object),
        change.verb().into(),
        change.user.unwrap_or_default().into(),
        change.tool.unwrap_or_default().into(),
        Cell::from(difference).to(Route::view("change")
            .with("object", &change.object)
            .with("time", change.time)),
    ]
}
