//! A Service, and how many endpoints it has.

use std::collections::BTreeMap;

use crate::join::relations::Selector;
use model::{
    ObjectRef,
    document::Field,
    store::{Reads, Store, Stored},
};

use super::of_applications;

const SLICE: &str = "EndpointSlice.discovery.k8s.io";
const SERVICE_NAME: &str = "kubernetes.io/service-name";

pub(super) const READS: &[Reads] = &[
    (
        "Service",
        &[
            "spec.selector",
            "spec.ports",
            "spec.type",
            "spec.clusterIP",
            "metadata.ownerReferences.name",
        ],
    ),
    ("Endpoints", &["subsets.addresses.ip"]),
    (
        SLICE,
        &[
            "metadata.labels.kubernetes.io/service-name",
            "endpoints.conditions.ready",
        ],
    ),
];

pub struct Service<'s> {
    pub stored: Stored<'s>,
    pub id: ObjectRef,
    pub spec: Field<'s>,
    /// Whether some operator made it.
    pub is_owned: bool,
    pub selector: Option<Selector>,
    /// None if they were not collected.
    pub ready_endpoints: Option<u32>,
}

pub(super) fn all(store: &Store) -> impl Iterator<Item = Service<'_>> {
    let mut ready: BTreeMap<(&str, &str), u32> = BTreeMap::new();
    for (slice, fields) in of_applications(store, SLICE) {
        // An endpoint that does not say is ready.
        let endpoints = fields
            .get("endpoints")
            .items()
            .filter(|endpoint| endpoint.at("conditions.ready").text() != "false");
        *ready
            .entry((
                slice.namespace(),
                fields.at("metadata.labels").get(SERVICE_NAME).text(),
            ))
            .or_default() += endpoints.count() as u32;
    }
    for (endpoints, fields) in of_applications(store, "Endpoints") {
        let addresses = fields
            .get("subsets")
            .items()
            .flat_map(|subset| subset.get("addresses").items());
        ready
            .entry((endpoints.namespace(), endpoints.name()))
            .or_insert(addresses.count() as u32);
    }
    of_applications(store, "Service").map(move |(stored, fields)| {
        let spec = fields.get("spec");
        Service {
            stored,
            id: stored.id(),
            spec,
            is_owned: fields.at("metadata.ownerReferences").exists(),
            selector: if spec.get("type").text() == "ExternalName" {
                None
            } else {
                Selector::stated(spec.get("selector"))
            },
            ready_endpoints: ready.get(&(stored.namespace(), stored.name())).copied(),
        }
    })
}

impl<'s> Service<'s> {
    pub fn selects(&self, labels: &[String]) -> bool {
        self.selector
            .as_ref()
            .is_some_and(|selector| selector.selects(labels))
    }

    pub fn ports(&self) -> impl Iterator<Item = Field<'s>> {
        self.spec.get("ports").items()
    }
}
