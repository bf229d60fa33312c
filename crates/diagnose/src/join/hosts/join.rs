//! Which Machine, Node and CSRs are one host.

use std::{cmp::Reverse, collections::BTreeMap};

use model::{Address, Cluster, Csr, IntoMap, Machine, Node, Order};

use super::{
    Host,
    nodelink::{Match, Nodelink},
};

pub(super) fn join(cluster: &Cluster) -> Vec<Host<'_>> {
    let mut hosts: Vec<Host> = cluster
        .machines
        .iter()
        .map(|machine| Host {
            name: &machine.meta.name,
            machine: Some(machine),
            ..Host::default()
        })
        .collect();
    add_nodes(cluster, &mut hosts);
    add_csrs(cluster, &mut hosts);
    add_ignition(cluster, &mut hosts);
    hosts.order_by_key(|host| host.name);
    hosts
}

/// Finds a host by any of its names, however loosely written. A name that two hosts share finds neither.
#[derive(Default)]
struct Names(BTreeMap<String, Option<usize>>);

impl Names {
    fn add(&mut self, name: &str, host: usize) {
        for key in [name.to_ascii_lowercase(), short(name)] {
            self.0
                .entry(key)
                .and_modify(|known| *known = known.filter(|&other| other == host))
                .or_insert(Some(host));
        }
    }

    fn add_machine(&mut self, machine: &Machine, host: usize) {
        self.add(&machine.meta.name, host);
        Address::of_kinds(&machine.addresses, &["InternalDNS", "Hostname"])
            .for_each(|name| self.add(name, host));
        // AWS names a host after its address.
        machine
            .internal_ips()
            .for_each(|address| self.add(&format!("ip-{}", address.replace('.', "-")), host));
    }

    fn find(&self, name: &str) -> Option<usize> {
        [name.to_ascii_lowercase(), short(name)]
            .iter()
            .find_map(|key| *self.0.get(key)?)
    }
}

fn short(name: &str) -> String {
    let is_address = name.parse::<std::net::IpAddr>().is_ok();
    if is_address {
        return name.to_ascii_lowercase();
    }
    name.split('.').next().unwrap_or(name).to_ascii_lowercase()
}

fn add_nodes<'c>(cluster: &'c Cluster, hosts: &mut Vec<Host<'c>>) {
    let machines = || cluster.machines.iter().enumerate();
    let by_name: BTreeMap<&str, usize> = machines()
        .map(|(host, machine)| (&*machine.meta.name, host))
        .into_map();
    let by_node_ref: BTreeMap<&str, usize> = machines()
        .filter_map(|(host, machine)| Some((machine.node_ref.as_deref()?, host)))
        .into_map();
    let mut loosely = Names::default();
    machines()
        .filter(|(_, machine)| machine.node_ref.is_none())
        .for_each(|(host, machine)| loosely.add_machine(machine, host));
    let nodelink = Nodelink::new(cluster);
    let stated = |node: &Node| {
        by_node_ref
            .get(&*node.meta.name)
            .or_else(|| by_name.get(node.machine.as_deref()?))
            .copied()
    };
    let inferred = |node: &Node| match nodelink.replay(node) {
        Match::One(machine) if machine.node_ref.is_none() => {
            by_name.get(&*machine.meta.name).copied()
        }
        _ => loosely.find(&node.meta.name),
    };
    let (linked, unlinked): (Vec<&Node>, Vec<&Node>) = cluster
        .nodes
        .iter()
        .partition(|node| stated(node).is_some());
    for node in linked.into_iter().chain(unlinked) {
        match stated(node)
            .or_else(|| inferred(node))
            .filter(|&host| hosts[host].node.is_none())
        {
            Some(host) => hosts[host].node = Some(node),
            None => hosts.push(Host {
                name: &node.meta.name,
                node: Some(node),
                ..Host::default()
            }),
        }
    }
}

fn add_csrs<'c>(cluster: &'c Cluster, hosts: &mut Vec<Host<'c>>) {
    let mut exactly: BTreeMap<&str, usize> = BTreeMap::new();
    let mut loosely = Names::default();
    for (index, host) in hosts.iter().enumerate() {
        match (host.node, host.machine) {
            (Some(node), _) => drop(exactly.insert(&node.meta.name, index)),
            (None, Some(machine)) => {
                exactly.extend(machine.node_ref.as_deref().map(|name| (name, index)));
                loosely.add_machine(machine, index);
            }
            (None, None) => {}
        }
    }
    let mut csrs: Vec<&Csr> = cluster
        .csrs
        .iter()
        .filter(|csr| csr.kind().is_some())
        .collect();
    csrs.order_by_key(|csr| {
        (
            csr.meta.created.at,
            Reverse(csr.meta.created.ago),
            csr.meta.place.line,
        )
    });
    for csr in csrs {
        let name = csr.node_name().unwrap_or_default();
        let index = *exactly.entry(name).or_insert_with(|| {
            loosely.find(name).unwrap_or_else(|| {
                hosts.push(Host {
                    name,
                    ..Host::default()
                });
                hosts.len() - 1
            })
        });
        hosts[index].csrs.push(csr);
    }
}

fn add_ignition<'c>(cluster: &'c Cluster, hosts: &mut [Host<'c>]) {
    let lines = cluster
        .logs
        .iter()
        .filter(|log| log.source.is("machine-config-server"))
        .flat_map(|log| &log.lines);
    let by_address: BTreeMap<&str, _> = lines
        .filter_map(|line| {
            let (_, address) = line.message.text.split_once("requested by address:\"")?;
            Some((
                address
                    .split('"')
                    .next()?
                    .rsplit_once(':')?
                    .0
                    .trim_matches(['[', ']']),
                line,
            ))
        })
        .into_map();
    for host in hosts {
        host.ignition = host.machine.and_then(|machine| {
            machine
                .internal_ips()
                .find_map(|address| by_address.get(address).copied())
        });
    }
}
