//! Who cannot reach what, and since when, by the network's own checks.

use std::cmp::Reverse;

use diagnose::join::evidence::{
    nodes::short,
    probes::{Peer, Probe},
};
use model::{
    Order, Place,
    text::{
        go_error,
        route::Route,
        time::{Time, duration},
    },
};
use report::{
    Area,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let sheet = explorer.area("Network", Area::Network);
    let Some(mut probes) = explorer.readings().probes else {
        return sheet.note(explorer.not_collected(Area::Network));
    };
    probes.order_by_key(|probe| (probe.failure.is_none(), probe.outages.is_empty()));
    let mut ended: Vec<(&Probe, Time, Time, &Place)> = Vec::new();
    for probe in &probes {
        ended.extend(
            probe
                .outages
                .iter()
                .filter_map(|(start, end, place)| Some((probe, *start, (*end)?, place))),
        );
    }
    ended.order_by_key(|(_, start, ..)| Reverse(*start));
    let outages = ended.into_iter().map(|(probe, start, end, place)| {
        vec![
            Cell::time(Some(start)).at(place),
            duration(end.since(start)).into(),
            node(&probe.source),
            target(probe),
        ]
    });
    sheet
        .control("text", "Filter", ControlKind::Text)
        .note("One pod connects to each of these every minute.")
        .table(
            route,
            &[
                "State",
                "Since (UTC)",
                "From",
                "To",
                "Address",
                "Outages",
                "Error",
            ],
            probes.iter().map(row).collect(),
        )
        .section(
            "Outages that have ended",
            &["Began (UTC)", "Lasted", "From", "To"],
            outages.collect(),
        )
}

fn node(name: &str) -> Cell {
    Cell::from(short(name)).to(Route::view("node").with("name", name))
}

fn target(probe: &Probe) -> Cell {
    let on = |what: &str, name: &str| {
        Cell::from(format!("{what} on {}", short(name))).to(Route::view("node").with("name", name))
    };
    match &probe.peer {
        Peer::PodOn(name) if probe.target.starts_with("openshift-apiserver") => {
            on("OpenShift API server", name)
        }
        Peer::PodOn(name) => on("Pod", name),
        Peer::ApiServerOn(name) => on("API server", name),
        Peer::LoadBalancer { is_internal } => format!(
            "{} API load balancer",
            if *is_internal { "Internal" } else { "External" }
        )
        .into(),
        Peer::Service(name) => format!(
            "Service {}",
            name.split("-service-cluster").next().unwrap_or(name)
        )
        .into(),
    }
}

fn row(probe: &Probe) -> Vec<Cell> {
    let state = match &probe.failure {
        Some(_) => Cell::from("unreachable").fine_if(false),
        None if probe.has_run => Cell::from("reachable").fine_if(true),
        None => Cell::from("not checked yet"),
    };
    vec![
        state.to(probe.stored.id().route()),
        Cell::time(probe.failure.as_ref().and_then(|failure| failure.since)),
        node(&probe.source),
        target(probe),
        probe.endpoint.into(),
        Cell::number(probe.outages.len() as u64),
        probe
            .failure
            .as_ref()
            .map(|failure| go_error::innermost(&failure.message.text, 70))
            .unwrap_or_default()
            .into(),
    ]
}
