//! Every Node, with what its kernel has reported.

use std::collections::{BTreeMap, BTreeSet};

use diagnose::join::evidence::kernel::{self, HostTrouble};
use model::{Kind, digest::HostSign, text::route::Route};
use report::{
    Area, Finding, Severity,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

/// A Node's conditions that are bad when they are true.
const TROUBLES: [&str; 4] = [
    "DiskPressure",
    "MemoryPressure",
    "PIDPressure",
    "NetworkUnavailable",
];

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (kernels, mut sheet) = (
        explorer.readings().kernels,
        Sheet::new("Nodes").facts([("Findings", explorer.findings(Finding::concerns_nodes))]),
    );
    let mut rows: BTreeMap<String, [Cell; 3]> = BTreeMap::new();
    explorer.objects().each("Node", |stored, node| {
        let roles = node
            .at("metadata.labels")
            .entries()
            .filter_map(|(label, _)| label.strip_prefix("node-role.kubernetes.io/"));
        let is_true = |kind: &&str| {
            let condition = node.get("status").condition(kind);
            condition.is_some_and(|condition| condition.get("status").is_true())
        };
        let is_ready = is_true(&"Ready");
        let mut state = vec![if is_ready { "Ready" } else { "NotReady" }];
        state.extend(TROUBLES.into_iter().filter(is_true));
        let is_fine = is_ready && state.len() == 1;
        if node.at("spec.unschedulable").is_true() {
            state.push("cordoned");
        }
        let roles = roles.collect::<Vec<_>>().join(", ");
        rows.insert(
            stored.name().to_owned(),
            [
                Cell::from(state.join(", ")).fine_if(is_fine),
                roles.into(),
                node.at("status.nodeInfo.kubeletVersion").text().into(),
            ],
        );
    });
    for name in kernels.heard.iter().filter(|name| !name.is_empty()) {
        rows.entry(name.clone()).or_default();
    }
    if kernels.heard.is_empty() {
        sheet = sheet.note(explorer.not_collected(Area::Kernel));
    }
    let findings = explorer.report().findings.iter();
    let alarmed: BTreeSet<&str> = findings
        .filter(|finding| finding.severity != Severity::Info)
        .flat_map(|finding| &finding.objects)
        .filter(|object| object.kind.is(Kind::Node))
        .map(|node| &*node.name)
        .collect();
    let row = |(name, cells): (String, [Cell; 3])| {
        let own = kernels
            .troubles
            .iter()
            .filter(|trouble| trouble.node == name && trouble.sign != HostSign::ContainerKilled);
        let errors = match own.map(|trouble| u64::from(trouble.count)).sum::<u64>() {
            0 if kernels.heard.contains(&name) => Cell::from("none").fine_if(true).ordered(0),
            0 => Cell::from("no log"),
            lines => Cell::number(lines).fine_if(false),
        };
        let booted = Cell::time(
            kernels
                .boots
                .iter()
                .rfind(|boot| boot.node == name)
                .map(|boot| boot.time),
        );
        let mut node = Cell::node(&name);
        node.is_fine = alarmed.contains(&*name).then_some(false);
        [node]
            .into_iter()
            .chain(cells)
            .chain([errors, booted])
            .collect::<Vec<Cell>>()
    };
    if !rows.is_empty() {
        let columns = [
            "Node",
            "State",
            "Roles",
            "Kubelet",
            "Kernel errors",
            "Last boot (UTC)",
        ];
        sheet = sheet.control("text", "Filter", ControlKind::Text).table(
            route,
            &columns,
            rows.into_iter().map(row).collect(),
        );
    }
    with_troubles(sheet, kernels.troubles.iter(), true)
}

pub(super) fn with_troubles<'t>(
    sheet: Sheet,
    troubles: impl Iterator<Item = &'t HostTrouble<'t>>,
    names_nodes: bool,
) -> Sheet {
    let skipped = usize::from(!names_nodes);
    let row = |trouble: &HostTrouble| {
        let what = Cell::from(kernel::label(trouble.sign));
        let cells = [
            Cell::node(&trouble.node),
            if trouble.sign == HostSign::ContainerKilled {
                what
            } else {
                what.fine_if(false)
            },
            trouble.subject.into(),
            Cell::number(trouble.count).at(&trouble.message.place),
            Cell::time(trouble.first),
            Cell::time(trouble.last),
            Cell::from(&trouble.message.text),
        ];
        cells.into_iter().skip(skipped).collect()
    };
    let columns = [
        "Node",
        "What",
        "Of",
        "Lines",
        "First (UTC)",
        "Last (UTC)",
        "Last line",
    ];
    sheet.section(
        "Kernel errors",
        &columns[skipped..],
        troubles.map(row).collect(),
    )
}
