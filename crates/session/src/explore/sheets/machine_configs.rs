//! Pools and MachineConfigs: what one holds, decoded, and how two differ.

use std::collections::BTreeSet;

use model::{
    ObjectRef,
    text::{excerpt::clip, route::Route, words::prose},
};
use report::sheet::{Block, Cell, Code, ControlKind, Sheet};

use super::resources::not_collected;
use crate::{
    explore::{explorer::Explorer, rows},
    query::{
        listing::Row,
        machine_config::{Part, Parts},
    },
};

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = Sheet::new("MachineConfigs");
    let Some(kind) = explorer.objects().kind("MachineConfig") else {
        return pools(explorer, sheet).note(not_collected("MachineConfig"));
    };
    let names = || {
        ControlKind::Choice(
            explorer
                .objects()
                .all(kind)
                .iter()
                .map(|config| config.name().to_owned())
                .collect(),
        )
    };
    let sheet = sheet
        .control("name", "Show", names())
        .control("with", "Compare with", names());
    let up = |sheet: Sheet| sheet.after("Pools and MachineConfigs", Route::view("machineconfigs"));
    let parts = |key: &str| {
        explorer
            .objects()
            .machine_config(&ObjectRef::new(kind.clone(), "", route.get(key)))
    };
    let (shown, other) = (parts("name"), parts("with"));
    let missing = [("name", &shown), ("with", &other)]
        .into_iter()
        .find(|(key, parts)| route.has(key) && parts.is_none());
    let sheet = match missing {
        Some((key, _)) => sheet.note(format!("{} is not in the input.", prose(route.get(key)))),
        None => sheet,
    };
    match [shown, other] {
        [Some(old), Some(new)] => differences(up(sheet), route, &old, &new),
        [Some(own), None] => {
            own.into_iter()
                .fold(up(sheet), |sheet, (name, Part { attributes, text })| {
                    sheet.block(Block::Code(Code {
                        title: Some(title(&name, &attributes)),
                        text,
                        ..Code::default()
                    }))
                })
        }
        _ => {
            let listing = explorer.objects().get(kind);
            let row = |row: &Row| {
                let mut cells = rows::cells(&listing, row);
                cells[0].link = Some(Route::view("machineconfigs").with("name", &cells[0].text));
                cells
            };
            pools(explorer, sheet).heading("MachineConfigs").table(
                route,
                &listing.columns,
                listing.rows.iter().map(row).collect(),
            )
        }
    }
}

fn pools(explorer: &Explorer, sheet: Sheet) -> Sheet {
    let mut rows = Vec::new();
    explorer
        .objects()
        .each("MachineConfigPool", |stored, pool| {
            let [current, desired] = ["status.configuration.name", "spec.configuration.name"]
                .map(|path| pool.at(path).text());
            let shown = Route::view("machineconfigs").with("name", current);
            let states = pool
                .at("status.conditions")
                .items()
                .filter(|one| one.get("status").is_true())
                .map(|one| one.get("type").text());
            let state = states
                .chain(pool.at("spec.paused").is_true().then_some("paused"))
                .collect::<Vec<_>>()
                .join(", ");
            rows.push(vec![
                Cell::from(stored.name()).to(stored.id().route()),
                Cell::from(&state).fine_if(!state.contains("Degraded")),
                format!(
                    "{} of {}",
                    pool.at("status.updatedMachineCount").text(),
                    pool.at("status.machineCount").text()
                )
                .into(),
                Cell::from(current).to(shown.clone()),
                if current == desired {
                    "the same".into()
                } else {
                    Cell::from(format!("{desired}: what changes")).to(shown.with("with", desired))
                },
            ]);
        });
    sheet.section(
        "Pools",
        &[
            "Pool",
            "State",
            "Nodes updated",
            "Current config",
            "Desired config",
        ],
        rows,
    )
}

fn title(name: &str, remarks: &[String]) -> String {
    let title = if remarks.is_empty() {
        name.to_owned()
    } else {
        format!("{name} ({})", remarks.join(", "))
    };
    clip(&title, 400)
}

fn differences(sheet: Sheet, route: &Route, old: &Parts, new: &Parts) -> Sheet {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let changed: Vec<&String> = names
        .iter()
        .copied()
        .filter(|name| old.get(*name) != new.get(*name))
        .collect();
    let [old_name, new_name] = ["name", "with"].map(|key| prose(route.get(key)));
    let sheet = sheet.note(format!(
        "{} of {} files, units and settings differ. Lines with − are only in {old_name}, and lines with + only in \
         {new_name}.",
        changed.len(),
        names.len(),
    ));
    let absent = Part::default();
    changed.into_iter().fold(sheet, |sheet, name| {
        let (before, after) = (old.get(name), new.get(name));
        let only_in = if before.is_none() {
            Some(&new_name)
        } else {
            after.is_none().then_some(&old_name)
        };
        let title = title(
            name,
            only_in.map(|config| format!("only in {config}")).as_slice(),
        );
        let text = before.unwrap_or(&absent).diff(after.unwrap_or(&absent));
        sheet.block(Block::Code(Code {
            title: Some(title),
            text,
            is_diff: true,
            ..Code::default()
        }))
    })
}
