//! The descriptions of Nodes, and of the requests for their certificates.

use regex::regex;

use super::{Fields, conditions, outline::OutlineItem};
use crate::paste::tree::{At, Tree};

pub(super) fn node(root: &OutlineItem) -> Fields {
    let address = |one: &OutlineItem| {
        let at = one.at();
        at.object([
            ("type", at.text(&one.key)),
            ("address", at.text(&one.value)),
        ])
    };
    let inner = |section: &str, key: &str, read: fn(At, &str) -> Option<Tree>| {
        root.child(section)?.read(key, read)
    };
    let info = |key: &str| inner("System Info", key, At::text);
    let requested = root.under("Allocated resources").iter().filter_map(|row| {
        let found = regex!(r"^([a-z][^ ]*) +([0-9][^ ]*)").captures(&row.value)?;
        let [resource, amount] = found.extract().1;
        Some((resource, amount, row.at()))
    });
    vec![
        ("spec.unschedulable", root.read("Unschedulable", At::scalar)),
        ("spec.providerID", root.read("ProviderID", At::text)),
        ("spec.podCIDR", root.read("PodCIDR", At::text)),
        (
            "spec.taints",
            root.read_list("Taints", |at, text| Some(taint(at, text))),
        ),
        conditions(root),
        (
            "status.addresses",
            root.at().list(root.under("Addresses").iter().map(address)),
        ),
        ("status.capacity", root.read_map("Capacity", ':')),
        ("status.allocatable", root.read_map("Allocatable", ':')),
        ("status.nodeInfo.architecture", info("Architecture")),
        ("status.nodeInfo.bootID", info("Boot ID")),
        (
            "status.nodeInfo.containerRuntimeVersion",
            info("Container Runtime Version"),
        ),
        ("status.nodeInfo.kernelVersion", info("Kernel Version")),
        ("status.nodeInfo.kubeletVersion", info("Kubelet Version")),
        ("status.nodeInfo.operatingSystem", info("Operating System")),
        ("status.nodeInfo.osImage", info("OS Image")),
        // The API's Node has none of these three: `oc` takes them from the pods and the Lease.
        ("status.requested", root.at().map(requested)),
        (
            "status.nonTerminatedPods",
            root.at()
                .list(root.under("Non-terminated Pods").iter().filter_map(pod)),
        ),
        ("lease.renewTime", inner("Lease", "RenewTime", At::time)),
    ]
}

/// `key=value:Effect`, which is how a toleration starts too.
pub(super) fn taint(at: At, text: &str) -> Tree {
    let (pair, effect) = text.split_once(':').unwrap_or((text, ""));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    at.object([
        ("key", at.text(key)),
        ("value", at.text(value)),
        ("effect", at.text(effect)),
    ])
}

fn pod(row: &OutlineItem) -> Option<Tree> {
    let at = row.at();
    let [namespace, name, cpu, _, _, _, memory, ..] =
        row.value.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    cpu.starts_with(|first: char| first.is_ascii_digit())
        .then(|| {
            at.object([
                ("namespace", at.text(namespace)),
                ("name", at.text(name)),
                ("requests.cpu", at.text(cpu)),
                ("requests.memory", at.text(memory)),
            ])
        })
}

pub(super) fn csr(root: &OutlineItem) -> Fields {
    let values = |section: &str, key: &str| root.child(section)?.read_list(key, At::text);
    let states = |at: At, text: &str| {
        at.list(
            text.split(',')
                .map(|state| at.object([("type", at.text(state))])),
        )
    };
    vec![
        ("spec.username", root.read("Requesting User", At::text)),
        ("spec.signerName", root.read("Signer", At::text)),
        (
            "spec.request.commonName",
            root.child("Subject")
                .and_then(|subject| subject.read("Common Name", At::text)),
        ),
        (
            "spec.request.organization",
            values("Subject", "Organization"),
        ),
        (
            "spec.request.dnsNames",
            values("Subject Alternative Names", "DNS Names"),
        ),
        (
            "spec.request.ipAddresses",
            values("Subject Alternative Names", "IP Addresses"),
        ),
        ("status.conditions", root.read("Status", states)),
    ]
}
