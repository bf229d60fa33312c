//! The report's hosts as tables.

use model::text::{route::Route, time::duration, words::prose};
use report::{
    Health, HostRow, STEPS, Step,
    sheet::{Cell, Sheet},
};

use super::timeline::{self, state_name};
use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (hosts, name) = (&explorer.report.hosts, route.get("host"));
    let sheet = Sheet::new("Hosts");
    if hosts.is_empty() {
        return sheet.note("No Machines, Nodes or CSRs were collected.");
    }
    if name.is_empty() {
        return sheet.table(
            route,
            &[
                "Host",
                "Role",
                "Machine",
                "Node",
                "Pending CSRs",
                "Stopped before",
                "For",
            ],
            hosts.iter().map(row).collect(),
        );
    }
    let is_it = |host: &&HostRow| {
        [&host.name]
            .into_iter()
            .chain(&host.machine)
            .chain(&host.node)
            .chain(&host.csrs)
            .any(|own| own == name)
    };
    match hosts.iter().find(is_it) {
        Some(host) => story(explorer, host),
        None => sheet.note(format!("No host is called {}.", prose(name))),
    }
}

fn row(host: &HostRow) -> Vec<Cell> {
    let stopped = STEPS
        .iter()
        .zip(&host.steps)
        .find(|(_, step)| **step == Step::Stopped);
    vec![
        Cell::from(&host.name).fine_if(host.health != Health::Stuck),
        host.role.as_deref().unwrap_or_default().into(),
        host.machine_state
            .as_ref()
            .map_or("none", |machine| &machine.phase)
            .into(),
        host.node_in_words().unwrap_or("none").into(),
        Cell::number(host.pending.iter().sum::<usize>() as u64),
        stopped.map_or("", |(name, _)| name).into(),
        host.stopped_for.map(duration).unwrap_or_default().into(),
    ]
}

fn story(explorer: &Explorer, host: &HostRow) -> Sheet {
    let steps = STEPS
        .iter()
        .zip(&host.steps)
        .map(|(name, step)| vec![Cell::from(*name), state_name(step).into()]);
    let checks = host.checks.iter().map(|check| {
        vec![
            Cell::from(&check.check),
            state_name(&check.outcome).into(),
            (&check.detail).into(),
        ]
    });
    let requests = host.requests.iter().map(|csr| {
        vec![
            Cell::from(&csr.name),
            state_name(&csr.kind).into(),
            state_name(&csr.state).into(),
            Cell::time(csr.created),
        ]
    });
    Sheet::new(&host.name)
        .facts([(
            "Findings",
            explorer.findings(|finding| host.findings.contains(&finding.id)),
        )])
        .section("Join", &["Step", "State"], steps.collect())
        .section(
            "The approver's checks",
            &["Check", "Outcome", "Detail"],
            checks.collect(),
        )
        .section(
            "CSRs",
            &["Name", "Kind", "State", "Created (UTC)"],
            requests.collect(),
        )
        .section(
            "Story",
            &["Time (UTC)", "What"],
            host.story
                .iter()
                .map(|moment| timeline::cells(moment).into())
                .collect(),
        )
}
