//! Every application, the worst first, each with the way of a request to it.

use std::collections::BTreeMap;

use diagnose::join::workloads::{Namespace, Topology, Workload};
use model::{ObjectRef, text::route::Route};
use report::{
    Area, Finding, Severity,
    figure::{Figure, Stop},
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (sheet, topology) = (
        explorer.area("Workloads", Area::Workloads),
        Topology::new(&explorer.library.store),
    );
    if topology.workloads().next().is_none() {
        return sheet.note(explorer.not_collected(Area::Workloads));
    }
    let report = explorer.report();
    let mut alarms: BTreeMap<&ObjectRef, &Finding> = BTreeMap::new();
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
    let all = shown.flat_map(|(_, namespace)| {
        namespace
            .workloads
            .iter()
            .map(|workload| row(namespace, workload, &alarms))
    });
    let mut rows: Vec<Vec<Cell>> = all.collect();
    rows.sort_by_key(|row| {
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

fn row(
    namespace: &Namespace,
    workload: &Workload,
    alarms: &BTreeMap<&ObjectRef, &Finding>,
) -> Vec<Cell> {
    let service = namespace
        .services_of(workload)
        .max_by_key(|service| namespace.entrances_to(service).count());
    // A Service that is meant for this workload but does not select it is shown too, since it may be the fault.
    let service = service.or_else(|| {
        namespace
            .service(&workload.id.name)
            .filter(|namesake| alarms.contains_key(&namesake.id))
    });
    let entrance = service.and_then(|service| namespace.entrances_to(service).next());
    let is_ready = workload.ready >= workload.wanted;
    let stops = [
        entrance.map(|entrance| (&entrance.id, true)),
        service.map(|service| {
            (
                &service.id,
                namespace.is_served(service) != Some(false) || workload.wanted == 0,
            )
        }),
        Some((&workload.id, is_ready)),
    ];
    let stops: Vec<(&ObjectRef, bool)> = stops.into_iter().flatten().collect();
    let finding = stops.iter().rev().find_map(|(id, _)| alarms.get(id));
    let stop = |(id, is_fine): &(&ObjectRef, bool)| Stop {
        kind: id.kind.name.to_string(),
        name: id.name.to_string(),
        link: id.route(),
        is_fine: *is_fine && !alarms.contains_key(id),
    };
    vec![
        Cell::from(workload.id.key()).to(workload.id.route()),
        Cell::from(format!("{} of {}", workload.ready, workload.wanted)).fine_if(is_ready),
        Cell::default().with(Figure::Chain(stops.iter().map(stop).collect())),
        finding
            .map(|finding| {
                Cell::from(&finding.title).to(Route::view("verdict").with("finding", &finding.id))
            })
            .unwrap_or_default(),
    ]
}
