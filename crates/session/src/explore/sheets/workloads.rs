//! Every application, the worst first, each with the way of a request to it.

use std::collections::{BTreeMap, BTreeSet};

use diagnose::join::workloads::{Entrance, Namespace, Service, Topology, Workload};
use model::{ObjectRef, Order, text::route::Route};
use report::{
    Area, Finding, Severity,
    figure::{Figure, Stop},
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

type Alarms<'r> = BTreeMap<&'r ObjectRef, &'r Finding>;
/// The objects that a request passes, each with whether it works.
type Way<'n> = Vec<(&'n ObjectRef, bool)>;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (sheet, topology) = (
        explorer.area("Workloads", Area::Workloads),
        Topology::new(&explorer.library.store),
    );
    let report = explorer.report();
    let mut alarms: Alarms = BTreeMap::new();
    for finding in report
        .findings
        .iter()
        .rev()
        .filter(|finding| finding.severity != Severity::Info)
    {
        alarms.extend(finding.objects.iter().map(|subject| (subject, finding)));
    }
    let shown = topology
        .namespaces()
        .filter(|(name, _)| ["", name].contains(&route.get("namespace")));
    let mut rows: Vec<Vec<Cell>> = shown
        .flat_map(|(_, namespace)| rows_of(namespace, &alarms))
        .collect();
    if rows.is_empty() && topology.workloads().next().is_none() {
        return sheet.note(explorer.not_collected(Area::Workloads));
    }
    rows.order_by_key(|row| {
        (
            row[FINDING].text.is_empty(),
            row[READY].is_fine != Some(false),
        )
    });
    sheet
        .control(
            "namespace",
            "Namespace",
            ControlKind::Choice(
                topology
                    .namespaces()
                    .map(|(name, _)| name.to_owned())
                    .collect(),
            ),
        )
        .control("text", "Filter", ControlKind::Text)
        .table(route, &COLUMNS, rows)
}

const COLUMNS: [&str; 4] = ["Workload", "Ready", "The way of a request", "Finding"];
const READY: usize = 1;
const FINDING: usize = 3;

/// A row for each workload, and one for each broken step that is on the way to none of them.
fn rows_of(namespace: &Namespace, alarms: &Alarms) -> Vec<Vec<Cell>> {
    let (mut rows, mut drawn) = (Vec::new(), BTreeSet::new());
    for workload in &namespace.workloads {
        let way = way_to(namespace, workload, alarms);
        drawn.extend(way.iter().map(|(id, _)| *id));
        let name = Cell::from(workload.id.key()).to(workload.id.route());
        rows.push(row(name, readiness(workload), &way, alarms));
    }
    let entrances = namespace
        .entrances
        .iter()
        .map(|one| (&one.id, way_from(namespace, one)));
    let services = namespace.services.iter().map(|one| {
        let entrance = namespace.entrances_to(one).next();
        (&one.id, way_through(namespace, entrance, one))
    });
    for (id, way) in entrances.chain(services) {
        if alarms.contains_key(id) && !drawn.contains(id) {
            drawn.extend(way.iter().map(|(id, _)| *id));
            rows.push(row(Cell::object(id), Cell::default(), &way, alarms));
        }
    }
    rows
}

fn readiness(workload: &Workload) -> Cell {
    if workload.when("Failed", "True").is_some() {
        return Cell::from("failed").fine_if(false);
    }
    Cell::from(format!("{} of {}", workload.ready, workload.wanted))
        .fine_if(workload.ready >= workload.wanted)
}

fn way_to<'n>(namespace: &'n Namespace, workload: &'n Workload, alarms: &Alarms) -> Way<'n> {
    let service = namespace
        .services_of(workload)
        .max_by_key(|service| namespace.entrances_to(service).count());
    // A Service that is meant for this workload but does not select it is shown too, since it may be the fault.
    let service = service.or_else(|| {
        namespace
            .service(&workload.id.name)
            .filter(|namesake| alarms.contains_key(&namesake.id))
    });
    let mut way = Way::new();
    if let Some(service) = service {
        way.extend(
            namespace
                .entrances_to(service)
                .next()
                .map(|entrance| (&entrance.id, true)),
        );
        way.push((
            &service.id,
            namespace.is_served(service) != Some(false) || workload.wanted == 0,
        ));
    }
    way.push((&workload.id, readiness(workload).is_fine == Some(true)));
    way
}

/// To the first of its Services that is missing, or else through the first.
fn way_from<'n>(namespace: &'n Namespace, entrance: &'n Entrance) -> Way<'n> {
    let named = || entrance.backends.iter().map(|backend| &backend.service);
    let own = || named().filter(|id| id.namespace() == entrance.id.namespace());
    if let Some(missing) = own().find(|id| namespace.service(&id.name).is_none()) {
        return vec![(&entrance.id, true), (missing, false)];
    }
    match own().find_map(|id| namespace.service(&id.name)) {
        Some(service) => way_through(namespace, Some(entrance), service),
        None => vec![(&entrance.id, true)],
    }
}

fn way_through<'n>(
    namespace: &'n Namespace,
    entrance: Option<&'n Entrance>,
    service: &'n Service,
) -> Way<'n> {
    let mut way = Way::from_iter(entrance.map(|entrance| (&entrance.id, true)));
    way.push((&service.id, namespace.is_served(service) != Some(false)));
    if let Some(workload) = namespace.behind(service).next() {
        way.push((&workload.id, readiness(workload).is_fine == Some(true)));
    }
    way
}

fn row(name: Cell, ready: Cell, way: &Way, alarms: &Alarms) -> Vec<Cell> {
    let finding = way.iter().rev().find_map(|(id, _)| alarms.get(id));
    let stop = |(id, is_fine): &(&ObjectRef, bool)| Stop {
        kind: id.kind.name.to_string(),
        name: id.name.to_string(),
        link: id.route(),
        is_fine: *is_fine && !alarms.contains_key(id),
    };
    let words: Vec<String> = way
        .iter()
        .map(|(id, _)| format!("{} {}", id.kind.name, id.name))
        .collect();
    vec![
        name,
        ready,
        Cell::from(words.join(" > ")).with(Figure::Chain(way.iter().map(stop).collect())),
        finding
            .map(|finding| {
                Cell::from(&finding.title).to(Route::view("verdict").with("finding", &finding.id))
            })
            .unwrap_or_default(),
    ]
}
