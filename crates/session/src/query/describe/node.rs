//! The description of a Node, with what its pods ask of it.

use std::collections::BTreeMap;

use model::{
    Order,
    document::{Field, Kept},
    text::quantity,
};

use super::{
    context::Context,
    pod,
    writer::{Writer, date},
};
use crate::query::{
    allocation,
    columns::{NONE, UNSET, node_roles, phrases::or},
};

const SYSTEM: [(&str, &str); 10] = [
    ("Machine ID", "machineID"),
    ("System UUID", "systemUUID"),
    ("Boot ID", "bootID"),
    ("Kernel Version", "kernelVersion"),
    ("OS Image", "osImage"),
    ("Operating System", "operatingSystem"),
    ("Architecture", "architecture"),
    ("Container Runtime Version", "containerRuntimeVersion"),
    ("Kubelet Version", "kubeletVersion"),
    ("Kube-Proxy Version", "kubeProxyVersion"),
];

pub(super) fn node(writer: &mut Writer, node: Field, context: &Context) {
    let (spec, status, name) = (node.get("spec"), node.get("status"), context.stored.name());
    writer.name(node);
    writer.field("Roles", or(node_roles(node), NONE));
    writer.labels(node);
    writer.annotations(node);
    writer.dated("CreationTimestamp", node.at("metadata.creationTimestamp"));
    let mut taints: Vec<Field> = spec.get("taints").items().collect();
    taints.order_by_key(|taint| (taint.get("effect").text(), taint.get("key").text()));
    writer.list("Taints", taints.into_iter().map(pod::taint));
    writer.field("Unschedulable", spec.get("unschedulable").is_true());
    let leases = context.within("Lease", "kube-node-lease", name);
    if let Some(lease) = leases
        .iter()
        .map(Kept::root)
        .find(|lease| lease.at("metadata.name").text() == name)
    {
        writer.under("Lease", |writer| {
            writer.stated("HolderIdentity", lease.at("spec.holderIdentity"));
            for (label, time) in [
                ("AcquireTime", lease.at("spec.acquireTime")),
                ("RenewTime", lease.at("spec.renewTime")),
            ] {
                writer.field(
                    label,
                    if time.exists() {
                        date(time)
                    } else {
                        UNSET.to_owned()
                    },
                );
            }
        });
    }
    writer.conditions(
        node,
        &[
            "Type",
            "Status",
            "LastHeartbeatTime",
            "LastTransitionTime",
            "Reason",
            "Message",
        ],
    );
    writer.each(
        "Addresses",
        status.get("addresses").items(),
        |writer, one| writer.field(one.get("type").text(), one.get("address").text()),
    );
    writer.entries("Capacity", status.get("capacity"));
    writer.entries("Allocatable", status.get("allocatable"));
    writer.each("System Info", SYSTEM, |writer, (label, key)| {
        writer.field(label, status.get("nodeInfo").get(key).text())
    });
    writer.stated("PodCIDR", spec.get("podCIDR"));
    if let Some(ranges) = spec.get("podCIDRs").strings() {
        writer.field("PodCIDRs", ranges.join(","));
    }
    writer.stated("ProviderID", spec.get("providerID"));
    load(writer, status.get("allocatable"), context);
}

fn load(writer: &mut Writer, allocatable: Field, context: &Context) {
    let is_huge = |name: &&str| name.starts_with("hugepages-");
    let resources: Vec<&str> = ["cpu", "memory", "ephemeral-storage"]
        .into_iter()
        .chain(allocatable.entries().map(|(name, _)| name).filter(is_huge))
        .collect();
    let worded = |resource: &str, amount: f64| {
        let whole = quantity::parse(allocatable.get(resource).text()).filter(|whole| *whole > 0.0);
        format!(
            "{} ({}%)",
            quantity::format(resource, amount),
            whole.map_or(0, |whole| (amount / whole * 100.0) as u64)
        )
    };
    let (mut rows, mut totals) = (BTreeMap::new(), vec![[0.0; 2]; resources.len()]);
    let pods = context.mentioning("Pod", "", context.stored.name());
    context.objects.read(&pods, &mut |index, pod, _| {
        if pod.at("spec.nodeName").text() != context.stored.name()
            || !allocation::holds_resources(pod)
        {
            return;
        }
        let mut row = vec![
            pods[index].namespace().to_owned(),
            pods[index].name().to_owned(),
        ];
        for (&resource, total) in resources.iter().zip(&mut totals) {
            let own = ["requests", "limits"]
                .map(|side| model::pod_amount(pod.get("spec"), side, resource));
            *total = [total[0] + own[0], total[1] + own[1]];
            if matches!(resource, "cpu" | "memory") {
                row.extend(own.map(|amount| worded(resource, amount)));
            }
        }
        row.push(
            context
                .objects
                .clock()
                .age(pod.at("metadata.creationTimestamp")),
        );
        rows.insert(index, row);
    });
    writer.field("Non-terminated Pods", format!("({} in total)", rows.len()));
    let headings = [
        "Namespace",
        "Name",
        "CPU Requests",
        "CPU Limits",
        "Memory Requests",
        "Memory Limits",
        "Age",
    ];
    writer.indented(|writer| writer.table(&headings, rows.into_values()));
    let row = |(resource, [requests, limits]): (&&str, [f64; 2])| {
        vec![
            (*resource).to_owned(),
            worded(resource, requests),
            worded(resource, limits),
        ]
    };
    writer.under("Allocated resources", |writer| {
        writer
            .line("(Of the pods that were collected. Limits may add up to more than 100 percent.)");
        writer.table(
            &["Resource", "Requests", "Limits"],
            resources.iter().zip(totals).map(row),
        );
    });
}
