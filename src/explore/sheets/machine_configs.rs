//! Pools and MachineConfigs: what one holds, decoded, and how two differ.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Read,
};

use super::resources::not_collected;
use crate::{
    archive::limits,
    document::{Field, jsonpath},
    explore::{
        Explorer, rows,
        sheet::{Block, Cell, Code, ControlKind, Sheet},
    },
    import::x509,
    model::{KindRef, ObjectRef},
    query::Row,
    text::{redact::percent_decoded, route::Route},
};

/// Each file, unit and setting, by name.
type Contents = BTreeMap<String, String>;

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = Sheet::new("MachineConfigs");
    let Some(kind) = explorer.objects().kind("MachineConfig") else {
        return pools(explorer, sheet).note(not_collected("MachineConfig"));
    };
    let names =
        || ControlKind::Choice(explorer.objects().all(kind).iter().map(|config| config.name().to_owned()).collect());
    let sheet = sheet.control("name", "Show", names()).control("with", "Compare with", names());
    let up = |sheet: Sheet| sheet.after("Pools and MachineConfigs", Route::view("machineconfigs"));
    match ["name", "with"].map(|key| contents(explorer, kind, route.get(key))) {
        [Some(old), Some(new)] => differences(up(sheet), route, &old, &new),
        [Some(own), None] => own.into_iter().fold(up(sheet), |sheet, (title, text)| {
            sheet.block(Block::Code(Code { title: Some(title), text, ..Code::default() }))
        }),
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
    explorer.objects().each("MachineConfigPool", |stored, pool| {
        let [current, desired] =
            ["status.configuration.name", "spec.configuration.name"].map(|path| pool.at(path).text());
        let shown = Route::view("machineconfigs").with("name", current);
        let states = pool
            .at("status.conditions")
            .items()
            .filter(|one| one.get("status").is_true())
            .map(|one| one.get("type").text());
        let state = states.chain(pool.at("spec.paused").is_true().then_some("paused")).collect::<Vec<_>>().join(", ");
        rows.push(vec![
            Cell::from(stored.name()).to(stored.id().route()),
            Cell::from(&state).fine_if(!state.contains("Degraded")),
            format!("{} of {}", pool.at("status.updatedMachineCount").text(), pool.at("status.machineCount").text())
                .into(),
            Cell::from(current).to(shown.clone()),
            if current == desired {
                "the same".into()
            } else {
                Cell::from(format!("{desired}: what changes")).to(shown.with("with", desired))
            },
        ]);
    });
    sheet.section("Pools", &["Pool", "State", "Nodes updated", "Current config", "Desired config"], rows)
}

fn contents(explorer: &Explorer, kind: &KindRef, name: &str) -> Option<Contents> {
    let mut all = Contents::new();
    let config = explorer.objects().find(&ObjectRef::new(kind.clone(), "", name))?;
    explorer.objects().read(&[config], &mut |_, object, _| {
        let (spec, config) = (object.get("spec"), object.at("spec.config"));
        let settings = spec
            .entries()
            .filter(|(key, _)| *key != "config")
            .map(|(key, value)| format!("{key}: {}\n", jsonpath::text(value, "")));
        all.insert("Settings".to_owned(), settings.collect());
        for file in config.at("storage.files").items() {
            let mode = file.get("mode").number::<u32>().map(|mode| format!(" ({mode:04o})")).unwrap_or_default();
            all.insert(format!("{}{mode}", file.get("path").text()), decoded(file.get("contents")));
        }
        for unit in config.at("systemd.units").items() {
            let (name, text) = (unit.get("name").text(), |one: Field| one.get("contents").text().to_owned());
            all.insert(
                format!("Unit {name}"),
                format!(
                    "# enabled: {}, masked: {}\n{}",
                    unit.get("enabled").is_true(),
                    unit.get("mask").is_true(),
                    text(unit)
                ),
            );
            all.extend(
                unit.get("dropins")
                    .items()
                    .map(|dropin| (format!("Unit {name}.d/{}", dropin.get("name").text()), text(dropin))),
            );
        }
        let keys = |user: Field| {
            (
                format!("SSH keys of {}", user.get("name").text()),
                user.get("sshAuthorizedKeys").strings().unwrap_or_default().join("\n"),
            )
        };
        all.extend(config.at("passwd.users").items().map(keys));
    });
    Some(all)
}

/// The text in a `data:` URL.
fn decoded(contents: Field) -> String {
    let source = contents.get("source").text();
    let Some((header, data)) = source.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
        return source.to_owned();
    };
    let mut bytes = percent_decoded(data);
    if header.ends_with("base64") {
        bytes = x509::base64(&String::from_utf8_lossy(&bytes)).unwrap_or_default();
    }
    if contents.get("compression").text() == "gzip" {
        let packed = std::mem::take(&mut bytes);
        let _ = flate2::bufread::GzDecoder::new(&packed[..]).take(limits::LINE as u64).read_to_end(&mut bytes);
    }
    String::from_utf8(bytes).unwrap_or_else(|error| format!("({} bytes that are no text)", error.as_bytes().len()))
}

fn differences(sheet: Sheet, route: &Route, old: &Contents, new: &Contents) -> Sheet {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let changed: Vec<&String> = names.iter().copied().filter(|name| old.get(*name) != new.get(*name)).collect();
    let prose = |key: &str| crate::text::words::prose(route.get(key));
    let sheet = sheet.note(format!(
        "{} of {} files, units and settings differ. Lines with − are only in {}, and lines with + only in {}.",
        changed.len(),
        names.len(),
        prose("name"),
        prose("with")
    ));
    changed.into_iter().fold(sheet, |sheet, name| {
        let [before, after] = [old, new].map(|contents| contents.get(name).map_or("", String::as_str));
        let text = crate::text::diff::unified(before, after);
        sheet.block(Block::Code(Code { title: Some(name.clone()), text, is_diff: true, ..Code::default() }))
    })
}
