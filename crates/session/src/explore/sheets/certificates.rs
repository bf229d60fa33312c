//! The certificates in ConfigMaps and Secrets, with their expiry at the gather's time.

use std::collections::{BTreeMap, BTreeSet};

use diagnose::join::relations::{self, Related, Relation};
use model::{
    Kind, ObjectRef, Order,
    text::{
        route::Route,
        time::duration,
        words::{capitalised, list},
    },
};
use report::{
    Area,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::{
    explore::explorer::Explorer,
    query::certificates::{Certificate, FoundCertificates},
};

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let found = explorer
        .certificates
        .get_or_init(|| rows(explorer, explorer.objects().certificates()));
    let sheet = explorer.area("Certificates", Area::Certificates);
    if found.is_empty() {
        return sheet
            .note("The input has no ConfigMaps or Secrets with certificates. Public trust stores are left out.");
    }
    sheet
        .control("text", "Filter", ControlKind::Text)
        .note(
            "The soonest to expire first. A bundle keeps an expired signer \
            beside its successor, so one of those alone is no fault.",
        )
        .table(
            route,
            &[
                "Subject",
                "At gather time",
                "Expires (UTC)",
                "Valid from (UTC)",
                "Issuer",
                "Found in",
                "Used by",
                "Copies",
            ],
            found.iter().collect(),
        )
}

pub(crate) fn rows(
    explorer: &Explorer,
    FoundCertificates { holders, owners }: FoundCertificates,
) -> Vec<Vec<Cell>> {
    let mut users = mounts(explorer);
    for (holder, owner) in owners {
        users.entry(holder).or_insert_with(|| [owner].into());
    }
    let certificates = explorer.readings().certificates;
    let rows = holders.into_iter().map(
        |(
            Certificate {
                until,
                from,
                subject,
                issuer,
            },
            holders,
        )| {
            let mut holders = Vec::from_iter(holders);
            holders.order_by_key(|holder| !holder.kind.is(Kind::Secret));
            let configured = holders
                .iter()
                .find_map(|holder| certificates.use_of(holder));
            let mounting: BTreeSet<&String> = holders
                .iter()
                .filter_map(|holder| users.get(holder))
                .flatten()
                .collect();
            let user = match configured {
                Some(used) => Cell::from(capitalised(&used.role)).to(used.user.route()),
                None => list(&mounting.into_iter().collect::<Vec<_>>(), 3).into(),
            };
            let state = explorer.library.now.map(|now| match until.since(now) {
                _ if from > now => Cell::from("not yet valid").fine_if(false),
                left @ 0.. => Cell::from(format!("{} left", duration(left))).fine_if(true),
                over => Cell::from(format!("expired {} before", duration(-over))).fine_if(false),
            });
            vec![
                subject.into(),
                state.unwrap_or_default().ordered(until.0),
                Cell::time(Some(until)),
                Cell::time(Some(from)),
                issuer.into(),
                Cell::object(configured.map_or(&holders[0], |used| &used.holder)),
                user,
                holders.len().to_string().into(),
            ]
        },
    );
    rows.collect()
}

/// The workloads whose pods mount each Secret and ConfigMap.
fn mounts(explorer: &Explorer) -> BTreeMap<ObjectRef, BTreeSet<String>> {
    let mut found: BTreeMap<ObjectRef, BTreeSet<String>> = BTreeMap::new();
    for kind in ["Deployment", "DaemonSet", "StatefulSet"] {
        explorer.objects().each(kind, |workload, object| {
            let pod = ObjectRef::new(Kind::Pod, workload.namespace(), workload.name());
            for (relation, target) in relations::of(&pod, object.at("spec.template")) {
                if let (Relation::Mounts, Related::Object(holder)) = (relation, target) {
                    found
                        .entry(holder)
                        .or_default()
                        .insert(workload.name().to_owned());
                }
            }
        });
    }
    found
}
