//! How much of the address ranges and of etcd's quota is taken.

use ipnet::Ipv4Net;
use model::text::words::{bytes, percent};
use report::{Table, Topic};

use super::{Urgency, item};
use crate::{Case, Draft, rules::Rule};

const NETWORK: &str = "Network.config.openshift.io";

pub(super) const ADDRESSES: Rule = Rule {
    name: "address-range-tight",
    explanation: "In the review: 80% of the Nodes' subnets or of the Services' addresses are taken, or a Node's subnet has fewer \
        addresses than it may run pods.",
    reads: &[(NETWORK, &["status.clusterNetwork", "status.serviceNetwork"])],
    ..Rule::BASE
};

pub(super) const ETCD: Rule = Rule {
    name: "etcd-database-large",
    explanation: "In the review: etcd's database takes half of its quota or more.",
    ..Rule::BASE
};

const RANGES: &str = "https://docs.okd.io/latest/installing/install_config/installation-config-parameters-generic.html";
const QUOTA: &str = "https://docs.okd.io/latest/etcd/etcd-performance.html";
const TIGHT: u64 = 80;

pub(super) fn check(case: &Case, standing: &mut Table) -> Vec<Draft> {
    [
        pod_network(case, standing),
        service_network(case, standing),
        etcd(case, standing),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn pod_network(case: &Case, standing: &mut Table) -> Option<Draft> {
    let entries = case
        .fields_of(NETWORK)
        .next()?
        .1
        .at("status.clusterNetwork")
        .items();
    let parsed = entries.filter_map(|entry| {
        Some((
            entry,
            entry.get("cidr").text().parse::<Ipv4Net>().ok()?,
            entry
                .get("hostPrefix")
                .number::<u8>()
                .filter(|&prefix| prefix <= 32)?,
        ))
    });
    let ranges: Vec<_> = parsed.collect();
    let &(entry, range, prefix) = ranges.first()?;
    let subnets: u64 = ranges
        .iter()
        .map(|(_, range, prefix)| 1u64 << prefix.saturating_sub(range.prefix_len()))
        .sum();
    let (nodes, addresses) = (
        case.cluster.nodes.count()? as u64,
        (1u64 << (32 - prefix)).saturating_sub(2),
    );
    let most_pods = case
        .fields_of("Node")
        .filter_map(|(_, node)| node.at("status.allocatable.pods").number::<u64>())
        .max()
        .unwrap_or(0);
    let (lacks_subnets, lacks_addresses) =
        (percent(nodes, subnets) >= TIGHT, addresses < most_pods);
    let state = format!(
        "{nodes} of {subnets} subnets for Nodes are taken, and each has {addresses} addresses for up to {most_pods} pods."
    );
    standing.push(
        Some(!lacks_subnets && !lacks_addresses),
        ["Pod network".to_owned(), state.clone()],
    );
    let (title, step) = match (lacks_subnets, lacks_addresses) {
        (true, _) => (
            format!("The pod network {range} has room for only {subnets} Nodes"),
            "Widen its mask before you add Nodes. OVN-Kubernetes allows that after the install.",
        ),
        (false, true) => (
            format!("Each Node has only {addresses} pod addresses"),
            "Lower maxPods in a KubeletConfig, since hostPrefix cannot be changed.",
        ),
        (false, false) => return None,
    };
    let draft = Draft::new(&ADDRESSES, title, state)
        .keyed(["pods"])
        .places([&entry.get("cidr").place(), &entry.get("hostPrefix").place()])
        .step(step.to_owned());
    Some(item(draft, Topic::Capacity, Urgency::Medium, RANGES))
}

fn service_network(case: &Case, standing: &mut Table) -> Option<Draft> {
    let mut stated = case
        .fields_of(NETWORK)
        .next()?
        .1
        .at("status.serviceNetwork")
        .items();
    let (field, range) =
        stated.find_map(|field| Some((field, field.text().parse::<Ipv4Net>().ok()?)))?;
    let taken = case
        .fields_of("Service")
        .filter(|(_, service)| service.at("spec.clusterIP").text().contains('.'))
        .count() as u64;
    let addresses = (1u64 << (32 - range.prefix_len())).saturating_sub(2);
    let (is_tight, state) = (
        percent(taken, addresses) >= TIGHT,
        format!("The Services in the input take {taken} of its {addresses} addresses."),
    );
    standing.push(
        Some(!is_tight),
        ["Service network".to_owned(), state.clone()],
    );
    let draft = Draft::new(
        &ADDRESSES,
        format!("The service network {range} is nearly used up"),
        state + " Once it is full, no Service can be made.",
    )
    .keyed(["services"])
    .places([&field.place()])
    .step("Delete the Services that are not needed: `oc get services -A`".to_owned());
    is_tight.then(|| item(draft, Topic::Capacity, Urgency::Medium, RANGES))
}

fn etcd(case: &Case, standing: &mut Table) -> Option<Draft> {
    let (etcd, (member, size)) = (&case.readings.etcd, case.readings.etcd.fullest()?);
    let share = percent(size, etcd.quota?);
    let state = format!(
        "The database takes {}, which is {share}% of its quota.",
        bytes(size)
    );
    standing.push(Some(share < 50), ["etcd".to_owned(), state.clone()]);
    let draft = Draft::new(&ETCD, format!("etcd's database is at {share}% of its quota"), state + " At the quota, etcd takes no more writes.")
        .places(member.status.map(|status| status.at("Status.dbSize").place()).as_ref())
        .step("See which kinds are the most numerous, and delete what is not needed: `oc get --raw /metrics | grep ^apiserver_storage_objects`".to_owned())
        .step("If the members use much less than their size, defragment them one at a time, the leader last.".to_owned());
    (share >= 50).then(|| {
        item(
            draft,
            Topic::Capacity,
            if share >= TIGHT {
                Urgency::High
            } else {
                Urgency::Medium
            },
            QUOTA,
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_range_that_is_nearly_used_up() {
        let with = |range: &str| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.working_host("worker-a", true);
            lab.add(
                lab.object("config.openshift.io/v1", "Network", "cluster", 500)
                    .set(
                        "status/clusterNetwork",
                        json!([{"cidr": range, "hostPrefix": 23}]),
                    ),
            );
            lab.reviewed("address-range-tight")
        };
        assert_eq!(
            with("10.128.0.0/21"),
            ["The pod network 10.128.0.0/21 has room for only 4 Nodes"]
        );
        assert!(with("10.128.0.0/14").is_empty());
    }

    #[test]
    fn a_database_at_half_its_quota() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.etcd_status(5 << 30, &[]);
        let variables = json!([{"name": "etcd", "env": [{"name": "ETCD_QUOTA_BACKEND_BYTES", "value": "8589934592"}]}]);
        lab.add(
            lab.pod("openshift-etcd", "etcd")
                .set("spec/containers", variables),
        );
        assert_eq!(
            lab.reviewed("etcd-database-large"),
            ["etcd's database is at 62% of its quota"]
        );
    }
}
