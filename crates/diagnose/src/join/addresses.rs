//! Finds the object behind an address, a host name or a URL.

use ipnet::IpNet;
use std::collections::BTreeMap;
use std::net::IpAddr;

use super::workloads::ROUTE;
use model::{
    KindRef, ObjectRef,
    failure::Address,
    store::{Reads, Store},
};

use super::relations::{self, Related, Relation};

const NETWORK: &str = "Network.config.openshift.io";

pub(crate) const READS: &[Reads] = &[
    ("Service", &["spec.clusterIP"]),
    (ROUTE, &["spec.host", "spec.to"]),
    ("Node", &["status.addresses"]),
    (NETWORK, &["status.clusterNetwork", "status.serviceNetwork"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Service(ObjectRef),
    /// With the Service that it leads to.
    Route(ObjectRef),
    Node(ObjectRef),
}

pub(crate) struct Addresses<'s> {
    store: &'s Store,
    owners: BTreeMap<&'s str, Owner>,
}

impl<'s> Addresses<'s> {
    pub(crate) fn new(store: &'s Store) -> Self {
        let mut owners = BTreeMap::new();
        for (service, fields) in store.fields_of("Service") {
            owners.insert(
                fields.at("spec.clusterIP").text(),
                Owner::Service(service.id()),
            );
        }
        for (route, fields) in store.fields_of(ROUTE) {
            let related = relations::of(&route.id(), fields)
                .into_iter()
                .find(|(relation, _)| *relation == Relation::RoutesTo);
            if let Some((_, Related::Object(service))) = related {
                owners.insert(fields.at("spec.host").text(), Owner::Route(service));
            }
        }
        for (node, fields) in store.fields_of("Node") {
            for address in fields.at("status.addresses").items() {
                owners.insert(address.get("address").text(), Owner::Node(node.id()));
            }
        }
        Self { store, owners }
    }

    /// Whether the address is in the ranges of the cluster's pods and Services, though its owner may be gone.
    pub(crate) fn is_of_a_pod(&self, host: &str) -> bool {
        const USUAL: [&str; 2] = ["10.128.0.0/14", "172.30.0.0/16"];
        let stated = self.store.fields_of(NETWORK).flat_map(|(_, network)| {
            network
                .at("status.clusterNetwork")
                .items()
                .map(|range| range.get("cidr"))
                .chain(network.at("status.serviceNetwork").items())
        });
        let mut ranges: Vec<&str> = stated.map(|range| range.text()).collect();
        if ranges.is_empty() {
            ranges.extend(USUAL);
        }
        host.parse::<IpAddr>().is_ok_and(|address| {
            ranges.iter().any(|range| {
                range
                    .parse::<IpNet>()
                    .is_ok_and(|range| range.contains(&address))
            })
        })
    }

    /// `namespace` is the caller's, in which a bare name is looked up.
    pub(crate) fn owner(&self, address: &Address, namespace: &str) -> Option<Owner> {
        let by_name = || {
            service_named(&address.host, namespace)
                .filter(|id| self.store.get(id).is_some())
                .map(Owner::Service)
        };
        self.owners
            .get(address.host.as_str())
            .cloned()
            .or_else(by_name)
    }
}

/// The Service that a host name means, if it has the form of one: `cart`, `cart.shop.svc` or `cart.shop.svc.cluster.local`.
pub(crate) fn service_named(host: &str, own_namespace: &str) -> Option<ObjectRef> {
    let (name, namespace) = match host.split('.').collect::<Vec<_>>()[..] {
        ["localhost"] => return None,
        [name] if !own_namespace.is_empty() => (name, own_namespace),
        [name, namespace, "svc", ..] => (name, namespace),
        [name, namespace] if namespace == own_namespace => (name, namespace),
        _ => return None,
    };
    Some(ObjectRef::new(KindRef::parse("Service"), namespace, name))
}
