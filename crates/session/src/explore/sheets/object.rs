//! One object: its conditions, what is related to it, and its YAML.

use diagnose::join::relations::Relation;
use model::{Kind, ObjectRef, text::route::Route};
use report::sheet::{Block, Cell, Code, Sheet};

use super::{logs, resources};
use crate::{
    explore::{explorer::Explorer, rows::ListingBlocks},
    query::{
        columns::Datum,
        describe::page::{Description, StatusRow, YamlPiece},
    },
};

const RELATIONS: [(&str, Relation); 5] = [
    ("Owners", Relation::OwnedBy),
    ("Node", Relation::RunsOn),
    ("Routes to", Relation::RoutesTo),
    ("Calls", Relation::Calls),
    ("Mounts", Relation::Mounts),
];

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (objects, key) = (explorer.objects(), route.get("kind"));
    let sheet = Sheet::new(route.get("name")).after("Resources", Route::view("resources"));
    let Some(kind) = objects.kind(key) else {
        return sheet.note(resources::not_collected(key));
    };
    let sheet = sheet.after(&kind.name, Route::view("resources").with("kind", key));
    let id = ObjectRef::new(kind.clone(), route.get("namespace"), route.get("name"));
    let with_events = |sheet: Sheet, id: &ObjectRef| {
        objects
            .events_of(id)
            .iter()
            .fold(sheet, |sheet, events| sheet.excerpt("Events", events))
    };
    let Some(object) = objects.describe(&id) else {
        return with_events(
            sheet.note("This object is not in the input. It was deleted, or its namespace was not collected."),
            &id,
        );
    };
    let status_rows = |rows: &[StatusRow]| {
        rows.iter()
            .map(|row| status_cells(&object.path, row))
            .collect()
    };
    let mut sheet = sheet
        .block(Block::Facts(facts(explorer, &object)))
        .section(
            "Conditions",
            &Description::CONDITION_COLUMNS,
            status_rows(&object.conditions),
        )
        .section(
            "Containers",
            &Description::CONTAINER_COLUMNS,
            status_rows(&object.containers),
        );
    if let Some((kind, members)) = &object.members {
        sheet = sheet.excerpt(&format!("{}s", kind.name), members);
    }
    let sheet = with_events(sheet, &object.id).heading("YAML");
    object.yaml.into_iter().map(code).fold(sheet, Sheet::block)
}

fn facts(explorer: &Explorer, object: &Description) -> Vec<(String, Vec<Cell>)> {
    let (id, request) = (&object.id, object.request.clone().unwrap_or_default());
    let texts = |texts: &[String]| {
        texts
            .iter()
            .filter(|text| !text.is_empty())
            .map(Cell::from)
            .collect::<Vec<_>>()
    };
    let findings = explorer.findings(|finding| {
        explorer
            .report()
            .findings_about(id)
            .any(|about| about.id == finding.id)
    });
    let related = |wanted: Relation| {
        let targets = object
            .related
            .iter()
            .filter(|(relation, _)| *relation == wanted)
            .map(|(_, target)| target);
        targets
            .map(|target| {
                Cell::from(format!("{} {}", target.kind.name, target.name)).to(target.route())
            })
            .collect()
    };
    let pods_in = |namespace: &String| {
        Cell::from(namespace).to(Route::view("resources")
            .with("kind", "Pod")
            .with("namespace", namespace))
    };
    let is_own = |container: &logs::Container| match container.source.pod_id() {
        Some(pod) => pod == *id,
        None => container.source.node.as_deref() == Some(&id.name),
    };
    let links = other_view(id)
        .into_iter()
        .chain([("Its file", Route::file(&object.path, object.line))]);

    let mut facts: Vec<(&str, Vec<Cell>)> = vec![
        ("Findings", findings),
        ("Namespace", texts(&[id.namespace().to_owned()])),
        (
            "Created (UTC)",
            object
                .created
                .map(|time| Cell::time(Some(time)))
                .into_iter()
                .collect(),
        ),
    ];
    facts.extend(RELATIONS.map(|(label, relation)| (label, related(relation))));
    facts.extend([
        (
            "Pods in",
            object.related_namespaces.iter().map(pods_in).collect(),
        ),
        (
            "Subject",
            texts(&[vec![request.common_name], request.organizations].concat()),
        ),
        (
            "Names",
            texts(&[request.dns_names, request.ip_addresses].concat()),
        ),
        (
            "Logs",
            logs::containers(&explorer.library, &id.name)
                .filter(is_own)
                .map(|container| container.link())
                .collect(),
        ),
        ("Labels", texts(&object.labels)),
        (
            "See also",
            links
                .map(|(label, route)| Cell::from(label).to(route))
                .collect(),
        ),
    ]);
    facts
        .into_iter()
        .filter(|(_, cells)| !cells.is_empty())
        .map(|(name, cells)| (name.to_owned(), cells))
        .collect()
}

fn other_view(id: &ObjectRef) -> Option<(&'static str, Route)> {
    if id.kind.is(Kind::Node) {
        Some((
            "Its load, kernel and journals",
            Route::view("node").with("name", &id.name),
        ))
    } else if id.kind.is_of_a_host() {
        Some(("Its host", Route::view("hosts").with("host", &id.name)))
    } else if id.kind.is(Kind::Operator) {
        Some((
            "Its timeline",
            Route::view("timeline").with("operator", &id.name),
        ))
    } else {
        (&*id.kind.name == "MachineConfig").then(|| {
            (
                "Its files, decoded",
                Route::view("machineconfigs").with("name", &id.name),
            )
        })
    }
}

pub(super) fn status_cells(path: &str, row: &StatusRow) -> Vec<Cell> {
    let mut cells: Vec<Cell> = row.values.iter().map(Datum::cell).collect();
    cells[0].link = Some(Route::file(path, row.line));
    cells[1].is_fine = row.is_bad.then_some(false);
    cells
}

fn code(piece: YamlPiece) -> Block {
    let title = piece.folded_key.map(str::to_owned);
    Block::Code(Code {
        title,
        text: piece.unmasked,
        safe: Some(piece.masked),
        ..Code::default()
    })
}
