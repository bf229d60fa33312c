//! Collects the private names that the input states, for which exports can give stand-ins.

use std::collections::BTreeSet;

use diagnose::{
    Case,
    join::{evidence::Readings, people},
};
use model::{Address, Cluster, digest::Certificate, is_platform_namespace};
use report::anonymous::is_persons;

use super::name::name;

/// Every private name that the input states.
pub(crate) fn names_in(case: &Case) -> Vec<String> {
    let Readings {
        traffic,
        certificates,
        kernels,
        etcd,
        ..
    } = &case.readings;
    let users = traffic
        .groups()
        .map(|group| &*group.user)
        .chain(traffic.counted_users().into_keys())
        .chain(people::names(case.store));
    let people = users
        .filter(|user| is_persons(user))
        .map(|user| format!("user {user}"));
    let is_supplied = |one: &&Certificate| {
        certificates
            .use_of(&one.holder)
            .is_some_and(|used| used.is_supplied)
            || (one.holder.namespace.is_some() && !is_platform_namespace(one.holder.namespace()))
    };
    let supplied = certificates
        .all
        .iter()
        .filter(is_supplied)
        .flat_map(|one| one.issuers.iter().chain([&one.subject]));
    let issuers = supplied
        .filter(|issuer| !issuer.starts_with("*.") && !issuer.is_empty())
        .map(|issuer| format!("issuer {issuer}"));
    let hosts = kernels
        .troubles
        .iter()
        .map(|trouble| &trouble.node)
        .chain(etcd.members.iter().map(|member| &member.name));
    let mut all: BTreeSet<String> = people
        .take(100_000)
        .chain(issuers)
        .chain(hosts.cloned())
        .map(|one| name(&one))
        .collect();
    all.extend(hosts_in(case.cluster));
    all.into_iter().filter(|one| !one.is_empty()).collect()
}

fn hosts_in(cluster: &Cluster) -> Vec<String> {
    const KINDS: &[&str] = &["InternalDNS", "ExternalDNS", "Hostname"];
    let of_nodes = cluster
        .nodes
        .iter()
        .flat_map(|node| Address::of_kinds(&node.addresses, KINDS).chain([&*node.meta.name]));
    let of_machines = cluster.machines.iter().flat_map(|machine| {
        Address::of_kinds(&machine.addresses, KINDS).chain(machine.node_ref.as_deref())
    });
    let of_logs = cluster.logs.iter().flat_map(|log| {
        log.lines
            .iter()
            .chain(&log.passed)
            .filter_map(|line| line.host.as_deref())
            .chain(log.source.node.as_deref())
    });
    let of_pods = cluster.pods.iter().filter_map(|pod| pod.node.as_deref());
    let of_sets = cluster.machine_sets.iter().map(|set| &*set.meta.name);
    let of_install = cluster
        .install_config
        .iter()
        .flat_map(|config| [config.name.as_deref(), config.base_domain.as_deref()])
        .flatten();
    let all: BTreeSet<&str> = of_nodes
        .chain(of_machines)
        .chain(of_logs)
        .chain(of_pods)
        .chain(of_sets)
        .chain(of_install)
        .collect();
    all.into_iter().take(20_000).map(name).collect()
}
