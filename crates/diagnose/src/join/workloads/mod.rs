//! The way of a request: a Route, an Ingress or an HTTPRoute, to a Service, to a workload.

mod entrance;
mod service;
mod workload;

pub(crate) use entrance::ROUTE;
pub use entrance::{Backend, Entrance};
pub use service::Service;
pub use workload::Workload;

use std::collections::BTreeMap;

use super::relations::LabelIndex;
use model::{
    ObjectRef, Order,
    document::Field,
    is_platform_namespace,
    store::{Reads, Store, Stored},
};

pub(crate) const READS: &[&[Reads]] = &[entrance::READS, service::READS, workload::READS];

/// The applications' namespaces. The platform's own have operators that speak for them.
#[derive(Default)]
pub struct Topology<'s>(BTreeMap<&'s str, Namespace<'s>>);

#[derive(Default)]
pub struct Namespace<'s> {
    /// By name.
    pub workloads: Vec<Workload<'s>>,
    pub services: Vec<Service<'s>>,
    pub entrances: Vec<Entrance<'s>>,
    /// The labels of its pods, whatever made them.
    pub pod_labels: Vec<&'s [String]>,
    /// By a Service's name.
    links: BTreeMap<&'s str, Links>,
    /// By a workload's name, the positions of the Services that select it or a namesake of another kind.
    selecting: BTreeMap<&'s str, Vec<usize>>,
}

/// The positions of what is joined to one Service.
#[derive(Default)]
struct Links {
    workloads: Vec<usize>,
    entrances: Vec<usize>,
    selects_a_pod: bool,
}

impl<'s> Topology<'s> {
    pub fn new(store: &'s Store) -> Self {
        let mut all: BTreeMap<&str, Namespace> = BTreeMap::new();
        workload::all(store).for_each(|one| {
            all.entry(one.stored.namespace())
                .or_default()
                .workloads
                .push(one)
        });
        service::all(store).for_each(|one| {
            all.entry(one.stored.namespace())
                .or_default()
                .services
                .push(one)
        });
        entrance::all(store).for_each(|one| {
            all.entry(one.stored.namespace())
                .or_default()
                .entrances
                .push(one)
        });
        store.digests.pod_shapes.iter().for_each(|shape| {
            all.entry(&shape.namespace)
                .or_default()
                .pod_labels
                .push(&shape.labels)
        });
        all.values_mut().for_each(Namespace::link);
        Self(all)
    }

    pub fn namespaces(&self) -> impl Iterator<Item = (&'s str, &Namespace<'s>)> {
        self.0.iter().map(|(name, namespace)| (*name, namespace))
    }

    pub fn namespace(&self, name: &str) -> Option<&Namespace<'s>> {
        self.0.get(name)
    }

    pub fn workloads(&self) -> impl Iterator<Item = &Workload<'s>> {
        self.0.values().flat_map(|namespace| &namespace.workloads)
    }

    pub fn workload(&self, id: &ObjectRef) -> Option<&Workload<'s>> {
        let workloads = &self.namespace(id.namespace())?.workloads;
        let from = workloads.partition_point(|workload| workload.id.name < id.name);
        workloads[from..]
            .iter()
            .take_while(|workload| workload.id.name == id.name)
            .find(|workload| workload.id.may_be(id))
    }
}

impl<'s> Namespace<'s> {
    /// Orders what it holds, and joins each Service to what is before and behind it.
    fn link(&mut self) {
        self.workloads
            .order_by_key(|workload| workload.stored.name());
        self.services.order_by_key(|service| service.stored.name());
        let workloads = LabelIndex::new(
            self.workloads
                .iter()
                .map(|one| one.labels.clone())
                .collect(),
        );
        let pods = LabelIndex::new(
            self.pod_labels
                .iter()
                .map(|labels| labels.to_vec())
                .collect(),
        );
        for (at, service) in self.services.iter().enumerate() {
            let links = self.links.entry(service.stored.name()).or_default();
            let Some(selector) = &service.selector else {
                continue;
            };
            links.workloads = workloads.selected_by(selector);
            links.selects_a_pod = !pods.selected_by(selector).is_empty();
            for &workload in &links.workloads {
                let name = self.workloads[workload].stored.name();
                let services = self.selecting.entry(name).or_default();
                if services.last() != Some(&at) {
                    services.push(at);
                }
            }
        }
        for (at, entrance) in self.entrances.iter().enumerate() {
            for Backend { service, .. } in &entrance.backends {
                if service.namespace() == entrance.id.namespace()
                    && let Some(links) = self.links.get_mut(&*service.name)
                    && links.entrances.last() != Some(&at)
                {
                    links.entrances.push(at);
                }
            }
        }
    }

    pub fn service(&self, name: &str) -> Option<&Service<'s>> {
        let at = self
            .services
            .binary_search_by_key(&name, |service| service.stored.name());
        Some(&self.services[at.ok()?])
    }

    pub fn selects_a_pod(&self, service: &Service) -> bool {
        let links = self.links.get(service.stored.name());
        links.is_some_and(|links| links.selects_a_pod)
    }

    /// Its Services that find their endpoints by a selector.
    pub fn selecting(&self) -> impl Iterator<Item = &Service<'s>> {
        self.services
            .iter()
            .filter(|service| service.selector.is_some())
    }

    pub fn behind<'n>(&'n self, service: &'n Service) -> impl Iterator<Item = &'n Workload<'s>> {
        let links = self.links.get(service.stored.name()).into_iter();
        links
            .flat_map(|links| &links.workloads)
            .map(|&at| &self.workloads[at])
    }

    pub fn services_of<'n>(
        &'n self,
        workload: &'n Workload,
    ) -> impl Iterator<Item = &'n Service<'s>> {
        let selecting = self.selecting.get(workload.stored.name()).into_iter();
        selecting
            .flatten()
            .map(|&at| &self.services[at])
            .filter(|service| service.selects(&workload.labels))
    }

    pub fn entrances_to<'n>(
        &'n self,
        service: &'n Service,
    ) -> impl Iterator<Item = &'n Entrance<'s>> {
        let links = self.links.get(service.stored.name()).into_iter();
        links
            .flat_map(|links| &links.entrances)
            .map(|&at| &self.entrances[at])
    }

    /// By its endpoints, or by its workloads where those were not collected. None if neither tells.
    pub fn is_served(&self, service: &Service) -> Option<bool> {
        let of_workloads = || self.behind(service).map(|workload| workload.ready).max();
        service
            .ready_endpoints
            .or_else(of_workloads)
            .map(|ready| ready > 0)
    }
}

fn of_applications<'s>(
    store: &'s Store,
    kind: &str,
) -> impl Iterator<Item = (Stored<'s>, Field<'s>)> + use<'s> {
    store
        .fields_of(kind)
        .filter(|(stored, _)| !is_platform_namespace(stored.namespace()))
}
