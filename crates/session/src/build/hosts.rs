//! Makes a row of the host graph for each host.

use std::collections::BTreeMap;

use diagnose::{Case, join::hosts::Host, rules::describe_check};
use model::{
    Address, Csr, CsrKind, Fidelity, Kind, Machine, Node, ObjectRef, Order, Phase,
    text::excerpt::clip,
};
use report::{CheckRow, CsrRow, Finding, Health, HostRow, MachineCell, NodeCell, Severity};

use super::{moments, name::name};

pub(super) fn build(case: &Case, findings: &[Finding]) -> Vec<HostRow> {
    let mut by_subject: BTreeMap<&ObjectRef, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        finding
            .objects
            .iter()
            .for_each(|subject| by_subject.entry(subject).or_default().push(finding));
    }
    let mut rows: Vec<HostRow> = case
        .hosts
        .iter()
        .map(|host| row(case, host, &by_subject))
        .collect();
    rows.order_by_key(|row| (row.health, row.role.as_deref() != Some("master")));
    rows
}

fn row(case: &Case, host: &Host, by_subject: &BTreeMap<&ObjectRef, Vec<&Finding>>) -> HostRow {
    let machine = host.machine.map(|machine| &*machine.meta.name);
    let node = host.node.map(|node| &*node.meta.name);
    let subjects = [
        (Kind::Machine, machine),
        (Kind::Node, node),
        (
            Kind::Csr,
            host.waiting.as_ref().map(|waiting| &*waiting.csr.meta.name),
        ),
    ];
    let mut about: Vec<&Finding> = subjects
        .iter()
        .filter_map(|(kind, name)| by_subject.get(&ObjectRef::named(*kind, (*name)?)))
        .flatten()
        .copied()
        .collect();
    about.order_by_key(|finding| (!finding.is_root_cause(), &finding.id));
    about.dedup_by_key(|finding| &finding.id);
    let health = if about
        .iter()
        .any(|finding| finding.severity != Severity::Info)
    {
        Health::Stuck
    } else if host.blocker.is_some() || host.node.is_some_and(|node| node.not_ready().is_some()) {
        Health::Waiting
    } else {
        Health::Fine
    };
    let checks = host
        .waiting
        .iter()
        .flat_map(|waiting| &waiting.replay.checks)
        .map(|check| {
            let (label, detail) = describe_check(check);
            CheckRow {
                check: label.to_owned(),
                outcome: check.outcome,
                detail: clip(&detail, 400),
            }
        });
    let last_progress = host
        .node
        .map(|node| node.meta.created)
        .or(host.machine.map(|machine| machine.meta.created));
    let stopped_for = host
        .waiting
        .as_ref()
        .and_then(|waiting| waiting.age)
        .or_else(|| case.cluster.age(last_progress?));
    HostRow {
        machine: host
            .machine
            .filter(|machine| machine.meta.fidelity > Fidelity::Mentioned)
            .map(|machine| name(&machine.meta.name)),
        node: node.map(name),
        csrs: host.csrs.iter().map(|csr| name(&csr.meta.name)).collect(),
        name: name(host.name),
        role: (machine.is_some() || node.is_some())
            .then(|| if host.is_master() { "master" } else { "worker" }.to_owned()),
        machine_set: host
            .machine
            .and_then(|machine| machine_set(case, machine))
            .map(name),
        health,
        steps: host.steps().to_vec(),
        stopped_for: if host.steps().contains(&report::Step::Stopped) {
            stopped_for
        } else {
            None
        },
        machine_state: host
            .machine
            .map(|machine| machine_cell(case, host, machine)),
        node_state: host.node.map(|node| node_cell(case, node)),
        story: moments::story(case.cluster, host),
        pending: [CsrKind::Client, CsrKind::Serving]
            .map(|kind| host.csrs_of(kind).filter(|csr| csr.is_pending()).count()),
        requests: host
            .csrs
            .iter()
            .filter_map(|csr| csr_row(case, csr))
            .collect(),
        checks: checks.collect(),
        findings: about.iter().map(|finding| finding.id.clone()).collect(),
    }
}

/// A table does not give the owner, but a Machine is named after its MachineSet.
fn machine_set<'a>(case: &'a Case, machine: &'a Machine) -> Option<&'a str> {
    machine.machine_set.as_deref().or_else(|| {
        Some(
            &case
                .cluster
                .machine_sets
                .get(machine.meta.name.rsplit_once('-')?.0)?
                .meta
                .name,
        )
    })
}

fn addresses(all: &[Address]) -> Vec<String> {
    all.iter()
        .take(20)
        .map(|one| name(&format!("{} {}", one.kind, one.address)))
        .collect()
}

fn machine_cell(case: &Case, host: &Host, machine: &Machine) -> MachineCell {
    let error = if host.blocker.is_some() {
        host.errors.iter().find(|error| !error.is_faint)
    } else {
        None
    };
    MachineCell {
        phase: match machine.phase {
            Phase::Absent => "No phase",
            Phase::Unknown => "Unknown",
            phase => phase.label(),
        }
        .to_owned(),
        linked: machine.is_linked(),
        created: case.cluster.time(machine.meta.created),
        instance_state: machine
            .instance_state
            .as_ref()
            .map(|state| name(&state.text)),
        addresses: addresses(&machine.addresses),
        error: error.map(|error| model::text::go_error::innermost(&error.message.text, 400)),
    }
}

fn node_cell(case: &Case, node: &Node) -> NodeCell {
    NodeCell {
        ready: node.is_ready(),
        cordoned: node.cordoned,
        created: case.cluster.time(node.meta.created),
        addresses: addresses(&node.addresses),
    }
}

fn csr_row(case: &Case, csr: &Csr) -> Option<CsrRow> {
    let request = csr.request.as_ref();
    Some(CsrRow {
        name: name(&csr.meta.name),
        kind: csr.kind()?,
        state: csr.state,
        created: case.cluster.time(csr.meta.created),
        approved_by: csr.approved_by.as_deref().map(name),
        subject: request.map(|request| name(&request.common_name)),
        names: request
            .iter()
            .flat_map(|request| request.dns_names.iter().chain(&request.ip_addresses))
            .take(20)
            .map(|one| name(one))
            .collect(),
    })
}
