//! Finds what happened to Machines, Nodes and CSRs, and when.

use diagnose::join::hosts::Host;
use model::{Cluster, Csr, CsrKind, CsrState, LogLine, Machine, Node, Order, Place, When};
use report::Moment;

use super::name::name;

/// A waiting kubelet files four CSRs an hour, and they all tell the same.
const CSRS_IN_A_STORY: usize = 3;

pub(super) fn moment(
    cluster: &Cluster,
    when: impl Into<When>,
    place: &Place,
    is_bad: bool,
    text: &str,
) -> Option<Moment> {
    Some(Moment {
        time: cluster.time(when.into())?,
        until: None,
        text: name(text),
        is_bad,
        path: place.path.to_string(),
        line: place.line,
    })
}

pub(super) fn of_machine(cluster: &Cluster, machine: &Machine) -> [Option<Moment>; 2] {
    let meta = &machine.meta;
    [
        ("was created", meta.created),
        ("was deleted", meta.deleted.into()),
    ]
    .map(|(what, when)| {
        moment(
            cluster,
            when,
            &meta.place,
            false,
            &format!("Machine {} {what}", meta.name),
        )
    })
}

pub(super) fn of_node(cluster: &Cluster, node: &Node) -> [Option<Moment>; 2] {
    let (name, is_ready) = (&node.meta.name, node.is_ready());
    let text = format!(
        "Node {name} {}",
        if is_ready {
            "became Ready"
        } else {
            "stopped being Ready"
        }
    );
    let ready = node
        .conditions
        .get("Ready")
        .and_then(|ready| moment(cluster, ready.since, &ready.place, !is_ready, &text));
    [
        moment(
            cluster,
            node.meta.created,
            &node.meta.place,
            false,
            &format!("Node {name} registered"),
        ),
        ready.map(|ready| Moment {
            until: if is_ready { None } else { cluster.now() },
            ..ready
        }),
    ]
}

pub(super) fn filed(cluster: &Cluster, csr: &Csr) -> Option<Moment> {
    let kind = if csr.kind()? == CsrKind::Client {
        "Client"
    } else {
        "Serving"
    };
    let text = format!(
        "{kind} CSR {} was filed{}",
        csr.meta.name,
        if csr.is_pending() {
            ", and is still Pending"
        } else {
            ""
        }
    );
    moment(
        cluster,
        csr.meta.created,
        &csr.meta.place,
        csr.state != CsrState::Approved,
        &text,
    )
}

pub(super) fn in_order(moments: impl Iterator<Item = Option<Moment>>) -> Vec<Moment> {
    let mut moments: Vec<Moment> = moments.flatten().collect();
    moments.order_by_key(|moment| moment.time);
    moments
}

pub(super) fn story(cluster: &Cluster, host: &Host) -> Vec<Moment> {
    let logged = |line: &LogLine, is_bad: bool, text: &str| {
        moment(
            cluster,
            line.time?.resolve(cluster.now()),
            &line.message.place,
            is_bad,
            text,
        )
    };
    let answered = |csr: &Csr| {
        let is_approved = csr.state == CsrState::Approved;
        moment(
            cluster,
            csr.answered,
            &csr.meta.place,
            !is_approved,
            &format!(
                "CSR {} was {}",
                csr.meta.name,
                if is_approved { "approved" } else { "denied" }
            ),
        )
    };
    let csrs = [CsrKind::Client, CsrKind::Serving]
        .into_iter()
        .flat_map(|kind| {
            host.csrs_of(kind).take(1).chain(
                host.csrs_of(kind)
                    .skip(1)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .take(CSRS_IN_A_STORY - 1),
            )
        });
    let refusal = host
        .waiting
        .as_ref()
        .and_then(|waiting| waiting.replay.logged.as_ref());
    in_order(
        (host
            .machine
            .into_iter()
            .flat_map(|machine| of_machine(cluster, machine)))
        .chain(
            host.ignition
                .map(|line| logged(line, false, "Ignition was served")),
        )
        .chain(csrs.flat_map(|csr| [filed(cluster, csr), answered(csr)]))
        .chain(refusal.map(|(line, _)| {
            logged(
                line,
                true,
                &format!("The approver refused: {}", line.message.text),
            )
        }))
        .chain(
            host.node
                .into_iter()
                .flat_map(|node| of_node(cluster, node)),
        ),
    )
}
