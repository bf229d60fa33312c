//! The columns of Services and of what leads to them.

use model::document::{Field, jsonpath};

use super::{
    column::{Column, NONE, UNSET, age, computed, joined, path},
    phrases,
};

/// `oc` lists this many, and counts the rest.
const MOST_LISTED: usize = 3;

pub(super) fn columns(kind: &str, group: &str) -> Option<Vec<Column>> {
    Some(match (kind, group) {
        ("Service", "core") => vec![
            path("Type", ".spec.type"),
            path("Cluster-IP", ".spec.clusterIP").or(NONE),
            computed("External-IP", external_addresses).or(NONE),
            computed("Port(s)", ports).or(NONE),
            age(),
            computed("Selector", |it| phrases::pairs(it.at("spec.selector")))
                .or(NONE)
                .wide(),
        ],
        ("Endpoints", "core") => vec![computed("Endpoints", endpoints), age()],
        ("EndpointSlice", "discovery.k8s.io") => vec![
            path("AddressType", ".addressType"),
            computed("Ports", |it| some(it, ".ports[*].port")).or(UNSET),
            computed("Endpoints", |it| some(it, ".endpoints[*].addresses[*]")).or(UNSET),
            age(),
        ],
        ("Ingress", "networking.k8s.io") => vec![
            path("Class", ".spec.ingressClassName").or(NONE),
            computed("Hosts", |it| some(it, ".spec.rules[*].host")).or("*"),
            computed("Address", |it| phrases::balancers(it).join(",")),
            computed("Ports", |it| {
                if it.at("spec.tls").exists() {
                    "80, 443"
                } else {
                    "80"
                }
                .to_owned()
            }),
            age(),
        ],
        ("IngressClass", "networking.k8s.io") => {
            vec![
                path("Controller", ".spec.controller"),
                computed("Parameters", parameters).or(NONE),
                age(),
            ]
        }
        ("NetworkPolicy", "networking.k8s.io") => {
            vec![
                computed("Pod-Selector", |it| {
                    phrases::selector(it.at("spec.podSelector"))
                })
                .or(NONE),
                age(),
            ]
        }
        _ => return None,
    })
}

fn some(object: Field, path: &str) -> String {
    phrases::some_of(
        &jsonpath::select(object, path)
            .into_iter()
            .filter_map(Field::string)
            .collect::<Vec<_>>(),
        MOST_LISTED,
    )
}

fn external_addresses(service: Field) -> String {
    let stated = service.at("spec.externalIPs").strings().unwrap_or_default();
    let all = [phrases::balancers(service), stated].concat().join(",");
    match service.at("spec.type").text() {
        "ExternalName" => service.at("spec.externalName").text().to_owned(),
        "LoadBalancer" if all.is_empty() => "<pending>".to_owned(),
        _ => all,
    }
}

fn ports(service: Field) -> String {
    joined(service.at("spec.ports").items().map(|port| {
        let of_node = port
            .get("nodePort")
            .string()
            .map(|number| format!(":{number}"))
            .unwrap_or_default();
        format!(
            "{}{of_node}/{}",
            port.get("port").text(),
            port.get("protocol").text()
        )
    }))
}

fn endpoints(endpoints: Field) -> String {
    let mut all = Vec::new();
    for subset in endpoints.get("subsets").items() {
        let addresses = || {
            subset
                .get("addresses")
                .items()
                .map(|address| address.get("ip").text())
        };
        for port in subset.get("ports").items() {
            all.extend(
                addresses()
                    .map(|address| phrases::address_and_port(address, port.get("port").text())),
            );
        }
        if !subset.get("ports").exists() {
            all.extend(addresses().map(str::to_owned));
        }
    }
    if endpoints.get("subsets").exists() {
        phrases::some_of(&all, MOST_LISTED)
    } else {
        NONE.to_owned()
    }
}

fn parameters(class: Field) -> String {
    let [kind, group, name] =
        ["kind", "apiGroup", "name"].map(|key| class.at("spec.parameters").get(key).text());
    if kind.is_empty() {
        String::new()
    } else {
        format!("{}/{name}", format!("{kind}.{group}").trim_end_matches('.'))
    }
}
