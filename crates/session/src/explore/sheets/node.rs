//! One Node: its conditions, what is asked of it, its kernel, its boots, its config, its logs and its pods.

use std::collections::BTreeSet;

use diagnose::join::evidence::Readings;
use model::{
    Kind, ObjectRef,
    document::Field,
    text::{route::Route, words::shell},
};
use report::sheet::{Cell, Sheet};

use super::{logs, nodes, object};
use crate::{
    explore::{explorer::Explorer, rows::ListingBlocks},
    query::{allocation::Allocation, describe::page::Description},
};

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (name, objects, readings) = (route.get("name"), explorer.objects(), explorer.readings());
    let (id, kernels) = (ObjectRef::named(Kind::Node, name), &readings.kernels);
    let (stored, node) = (objects.find(&id), objects.describe(&id));
    let mut sheet = Sheet::new(name)
        .after("Nodes", Route::view("nodes"))
        .facts(facts(explorer, &readings, &id));
    if node.is_none() {
        sheet = sheet.note("This Node's object is not in the input.");
    }
    if let Some((stored, node)) = stored.zip(node.as_ref()) {
        let conditions = node
            .conditions
            .iter()
            .map(|row| object::status_cells(&node.path, row));
        let allocation = objects.allocation(
            stored,
            node.members.iter().flat_map(|(_, pods)| pods.rows()),
        );
        sheet = sheet
            .section(
                "Conditions",
                &Description::CONDITION_COLUMNS,
                conditions.collect(),
            )
            .section(
                "Requested by the pods in the input",
                &["Resource", "Requested", "Allocatable", "Share"],
                allocation.iter().map(allocated).collect(),
            );
    }
    let mut troubles = kernels
        .troubles
        .iter()
        .filter(|trouble| trouble.node == name)
        .peekable();
    sheet = match (troubles.peek().is_some(), kernels.heard.contains(name)) {
        (true, _) => nodes::with_troubles(sheet, troubles, false),
        (false, true) => {
            sheet.heading("Kernel errors").note("Its kernel reports no trouble with a disk, memory or a link.")
        }
        (false, false) => sheet.heading("Kernel errors").note(format!(
            "Its kernel's log is not in the input. Add the output of `oc debug node/{} -- chroot /host dmesg`.",
            shell(name)
        )),
    };
    let boots = kernels
        .boots
        .iter()
        .rev()
        .filter(|boot| boot.node == name)
        .map(|boot| {
            vec![
                Cell::time(Some(boot.time)).at(&boot.place),
                if boot.is_unplanned {
                    Cell::from("without a shutdown").fine_if(false)
                } else {
                    Cell::from("Why?").to(Route::why(&id.to_string()))
                },
            ]
        });
    sheet = sheet.section("Boots", &["Booted (UTC)", "How"], boots.collect());
    sheet = node
        .iter()
        .flat_map(|node| &node.members)
        .fold(sheet, |sheet, (_, pods)| sheet.excerpt("Pods", pods));
    objects
        .events_of(&id)
        .iter()
        .fold(sheet, |sheet, events| sheet.excerpt("Events", events))
}

fn facts(
    explorer: &Explorer,
    readings: &Readings,
    id: &ObjectRef,
) -> Vec<(&'static str, Vec<Cell>)> {
    let mut facts = vec![(
        "Findings",
        explorer.findings(|finding| finding.objects.contains(id)),
    )];
    let node = explorer.objects().find(id);
    explorer.objects().read(node.as_slice(), &mut |_, node, _| {
        let info = |key: &str| Cell::from(node.at("status.nodeInfo").get(key).text());
        let addresses: BTreeSet<&str> = node
            .at("status.addresses")
            .items()
            .map(|address| address.get("address").text())
            .collect();
        let taints = node.at("spec.taints").items().map(|taint| {
            Cell::from(format!(
                "{}:{}",
                taint.get("key").text(),
                taint.get("effect").text()
            ))
        });
        facts.extend([
            ("Addresses", addresses.into_iter().map(Cell::from).collect()),
            (
                "System",
                [
                    "osImage",
                    "kernelVersion",
                    "kubeletVersion",
                    "containerRuntimeVersion",
                ]
                .map(info)
                .into(),
            ),
            ("Taints", taints.collect()),
            ("Config", config(node.at("metadata.annotations"))),
        ]);
    });
    let is_master = readings
        .etcd
        .members
        .iter()
        .any(|member| *member.name == *id.name);
    let is_own = |log: &logs::Container| match &log.source.node {
        Some(host) => readings.nodes.name(host) == *id.name,
        None => is_master && log.newest.contains("host_service_logs/masters/"),
    };
    let links = [
        ("Its join", Route::view("hosts").with("host", &id.name)),
        ("Its YAML", id.route()),
    ];
    facts.extend([
        (
            "Journals",
            logs::containers(&explorer.library, "")
                .filter(is_own)
                .map(|log| log.link())
                .collect(),
        ),
        (
            "See also",
            if node.is_some() {
                links
                    .into_iter()
                    .map(|(label, route)| Cell::from(label).to(route))
                    .collect()
            } else {
                Vec::new()
            },
        ),
    ]);
    facts
}

fn config(annotations: Field) -> Vec<Cell> {
    let [state, current, desired] = ["state", "currentConfig", "desiredConfig"].map(|key| {
        annotations
            .get(&format!("machineconfiguration.openshift.io/{key}"))
            .text()
    });
    let shown = Route::view("machineconfigs").with("name", current);
    let change = (current != desired).then(|| {
        Cell::from(format!("to become {desired}: what changes")).to(shown.with("with", desired))
    });
    [Cell::from(state), Cell::from(current).to(shown)]
        .into_iter()
        .chain(change)
        .collect()
}

fn allocated(one: &Allocation) -> Vec<Cell> {
    let in_gibibytes = humansize::BINARY
        .fixed_at(Some(humansize::FixedAt::Giga))
        .decimal_places(1)
        .decimal_zeroes(1);
    let amount = |amount: f64| match one.resource {
        "cpu" => format!("{amount:.2} cores"),
        "pods" => format!("{amount:.0}"),
        _ => humansize::format_size(amount as u64, in_gibibytes),
    };
    let share = (100.0 * one.requested / one.allocatable.max(f64::MIN_POSITIVE)) as u64;
    vec![
        one.resource.into(),
        amount(one.requested).into(),
        amount(one.allocatable).into(),
        Cell::share(format!("{share}%"), share, 100),
    ]
}
