//! The descriptions of Services, of what leads to them, and of NetworkPolicies.

use regex::regex;

use super::{Fields, outline::OutlineItem};
use crate::paste::tree::{At, Tree, set};

pub(super) fn service(root: &OutlineItem) -> Fields {
    let mut ports: Vec<Tree> = Vec::new();
    for line in &root.children {
        // `web  80/TCP`, or `8080/TCP` alone.
        let (at, mut words) = (line.at(), line.value.split_whitespace().rev());
        let Some((number, protocol)) = words.next().and_then(|port| port.split_once('/')) else {
            continue;
        };
        match (&*line.key, ports.last_mut()) {
            ("Port", _) => ports.push(at.object([
                ("name", words.next().and_then(|name| at.text(name))),
                ("port", at.scalar(number)),
                ("protocol", at.text(protocol)),
            ])),
            ("TargetPort", Some(port)) => set(port, "targetPort", at.scalar(number)),
            ("NodePort", Some(port)) => set(port, "nodePort", at.scalar(number)),
            _ => {}
        }
    }
    let balancers = |at: At, text: &str| {
        let addresses = text
            .split(", ")
            .filter_map(|address| address.split(' ').next());
        at.list(addresses.map(|address| {
            let key = if address.parse::<std::net::IpAddr>().is_ok() {
                "ip"
            } else {
                "hostname"
            };
            at.object([(key, at.text(address))])
        }))
    };
    vec![
        ("spec.selector", root.read("Selector", At::pairs)),
        ("spec.type", root.read("Type", At::text)),
        ("spec.clusterIP", root.read("IP", At::text)),
        ("spec.clusterIPs", root.read("IPs", At::words)),
        (
            "spec.ipFamilyPolicy",
            root.read("IP Family Policy", At::text),
        ),
        ("spec.ipFamilies", root.read("IP Families", At::words)),
        ("spec.externalName", root.read("External Name", At::text)),
        ("spec.ports", root.at().list(ports)),
        (
            "spec.sessionAffinity",
            root.read("Session Affinity", At::text),
        ),
        (
            "spec.externalTrafficPolicy",
            root.read("External Traffic Policy", At::text),
        ),
        (
            "spec.internalTrafficPolicy",
            root.read("Internal Traffic Policy", At::text),
        ),
        (
            "status.loadBalancer.ingress",
            root.read("LoadBalancer Ingress", balancers),
        ),
    ]
}

/// Each of a Service's ports is followed by the addresses that are ready for it.
pub(super) fn endpoints_of_service(root: &OutlineItem) -> Option<Tree> {
    let (mut subsets, mut port_name) = (Vec::new(), "");
    for line in &root.children {
        let at = line.at();
        if line.key == "Port" {
            port_name = line
                .value
                .split_whitespace()
                .rev()
                .nth(1)
                .unwrap_or_default();
        } else if line.key == "Endpoints" {
            let listed = line.value.split(' ').next().unwrap_or_default().split(',');
            let endpoints: Vec<(&str, &str)> =
                listed.filter_map(|one| one.rsplit_once(':')).collect();
            let addresses = endpoints
                .iter()
                .map(|(ip, _)| at.object([("ip", at.text(ip.trim_matches(['[', ']'])))]));
            if let Some((_, port)) = endpoints.first() {
                let port = at.object([("name", at.text(port_name)), ("port", at.scalar(port))]);
                subsets.push(at.object([
                    ("addresses", at.list(addresses)),
                    ("ports", at.list([port])),
                ]));
            }
        }
    }
    let at = root.child("Endpoints")?.at();
    Some(at.object([
        ("kind", at.text("Endpoints")),
        ("metadata.name", at.text(&root.child("Name")?.value)),
        ("metadata.namespace", root.read("Namespace", At::text)),
        ("subsets", at.list(subsets)),
    ]))
}

pub(super) fn endpoints(root: &OutlineItem) -> Fields {
    let mut subsets: Vec<Tree> = Vec::new();
    for line in root.under("Subsets") {
        let at = line.at();
        let addresses = || {
            at.list(
                line.value
                    .split(',')
                    .filter_map(|ip| Some(at.object([("ip", Some(at.text(ip)?))]))),
            )
        };
        let port = |row: &OutlineItem| {
            let (at, found) = (
                row.at(),
                regex!(r"^(?:([^ ]+) +)?([0-9]+) +([A-Z]+)$").captures(&row.value)?,
            );
            let name = found.get(1).and_then(|name| at.text(name.as_str()));
            Some(at.object([
                ("name", name),
                ("port", at.scalar(&found[2])),
                ("protocol", at.text(&found[3])),
            ]))
        };
        match (&*line.key, subsets.last_mut()) {
            ("Addresses", _) => subsets.push(at.object([("addresses", addresses())])),
            ("NotReadyAddresses", Some(subset)) => set(subset, "notReadyAddresses", addresses()),
            ("Ports", Some(subset)) => set(
                subset,
                "ports",
                at.list(line.children.iter().filter_map(port)),
            ),
            _ => {}
        }
    }
    vec![("subsets", root.at().list(subsets))]
}

pub(super) fn route(root: &OutlineItem) -> Fields {
    let port = |at: At, text: &str| {
        if text.starts_with('<') {
            None
        } else {
            at.scalar(text)
        }
    };
    let answer = |line: &OutlineItem| {
        let (at, text) = (line.at(), line.line());
        let found = regex!(r"^(exposed on|rejected by) router ([^ :]+)(?:.*?: ([A-Z][A-Za-z]+))?")
            .captures(&text)?;
        let is_admitted = &found[1] == "exposed on";
        let condition = at.object([
            ("type", at.text("Admitted")),
            (
                "status",
                at.text(if is_admitted { "True" } else { "False" }),
            ),
            (
                "reason",
                found.get(3).and_then(|reason| at.text(reason.as_str())),
            ),
            (
                "message",
                line.children
                    .first()
                    .and_then(|message| message.at().text(&message.line())),
            ),
        ]);
        Some(at.object([
            ("routerName", at.text(&found[2])),
            ("conditions", at.list([condition])),
        ]))
    };
    vec![
        (
            "spec.host",
            root.read("Requested Host", |at, text| {
                at.text(text.split(' ').next()?)
            }),
        ),
        ("spec.path", root.read("Path", At::text)),
        (
            "spec.tls.termination",
            root.read("TLS Termination", At::text),
        ),
        ("spec.port.targetPort", root.read("Endpoint Port", port)),
        (
            "spec.to.kind",
            root.read("Service", |at, _| at.text("Service")),
        ),
        ("spec.to.name", root.read("Service", At::text)),
        (
            "status.ingress",
            root.at()
                .list(root.under("Requested Host").iter().filter_map(answer)),
        ),
    ]
}

pub(super) fn ingress(root: &OutlineItem) -> Fields {
    let (mut rules, mut host) = (Vec::new(), String::new());
    for row in root
        .child("Rules")
        .map(OutlineItem::descendants)
        .unwrap_or_default()
    {
        let (at, text) = (row.at(), row.line());
        if let Some(found) =
            regex!(r"^(?:([^ /]+) +)??(?:(/[^ ]*) +)?([a-z0-9-]+):([a-z0-9-]+)(?: |$)")
                .captures(&text)
        {
            let part = |index: usize| found.get(index).map(|part| part.as_str());
            let port = if found[4].parse::<u16>().is_ok() {
                "backend.service.port.number"
            } else {
                "backend.service.port.name"
            };
            let path = at.object([
                ("path", part(2).and_then(|path| at.text(path))),
                ("backend.service.name", at.text(&found[3])),
                (port, at.scalar(&found[4])),
            ]);
            let host = part(1).unwrap_or(&host);
            rules.push(at.object([
                ("host", at.text(if host == "*" { "" } else { host })),
                ("http.paths", at.list([path])),
            ]));
        } else if !text.contains(' ') {
            host = text;
        }
    }
    vec![
        (
            "spec.ingressClassName",
            root.read("Ingress Class", At::text),
        ),
        ("spec.rules", root.at().list(rules)),
    ]
}

pub(super) fn policy(root: &OutlineItem) -> Fields {
    let Some(spec) = root.child("Spec") else {
        return Vec::new();
    };
    let rules = |direction: &str, side: &'static str| {
        let lines = spec.under(&format!("Allowing {direction} traffic"));
        let rules = lines.split(|line| line.value.starts_with("-----"));
        // `<none>` stands for no rule at all, which allows nothing.
        let rules = rules.filter(|lines| lines.first().is_some_and(|first| !first.key.is_empty()));
        spec.at().list(rules.map(|lines| policy_rule(lines, side)))
    };
    vec![
        ("spec.podSelector", spec.read("PodSelector", At::selector)),
        ("spec.ingress", rules("ingress", "from")),
        ("spec.egress", rules("egress", "to")),
        ("spec.policyTypes", spec.read("Policy Types", At::words)),
    ]
}

fn policy_rule(lines: &[OutlineItem], side: &'static str) -> Tree {
    let port = |line: &OutlineItem| {
        let (at, (numbers, protocol)) = (line.at(), line.value.split_once('/')?);
        let range = numbers
            .split_once('-')
            .filter(|_| line.key == "To Port Range");
        let (first, last) = range.unwrap_or((numbers, ""));
        Some(at.object([
            ("port", at.scalar(first)),
            ("endPort", at.scalar(last)),
            ("protocol", at.text(protocol)),
        ]))
    };
    let peer = |line: &OutlineItem| {
        let block = line.child("IPBlock");
        line.at().object([
            (
                "namespaceSelector",
                line.read("NamespaceSelector", At::selector),
            ),
            ("podSelector", line.read("PodSelector", At::selector)),
            (
                "ipBlock.cidr",
                block.and_then(|block| block.read("CIDR", At::text)),
            ),
            (
                "ipBlock.except",
                block.and_then(|block| block.read("Except", At::words)),
            ),
        ])
    };
    let at = lines[0].at();
    let ports = lines
        .iter()
        .filter(|line| line.key.starts_with("To Port"))
        .filter_map(port);
    let peers = lines
        .iter()
        .filter(|line| !line.children.is_empty())
        .map(peer);
    at.object([("ports", at.list(ports)), (side, at.list(peers))])
}
