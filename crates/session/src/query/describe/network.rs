//! The descriptions of Services and of what leads to them.

use model::{
    document::{Field, Kept, jsonpath},
    text::words::capitalised,
};

use super::{context::Context, writer::Writer};
use crate::query::columns::{
    NONE, UNSET,
    phrases::{self, or},
};

/// `oc` lists this many, and counts the rest.
const MOST_ENDPOINTS: usize = 3;

/// The ready addresses behind one port of a Service.
fn ready_addresses(context: &Context, service: &str, port_name: &str) -> String {
    let is_it = |port: &Field| port.get("name").text() == port_name;
    let mut found = Vec::new();
    let slices = context.near("EndpointSlice", service);
    let is_its = |slice: &Field| {
        slice
            .at("metadata.labels")
            .get("kubernetes.io/service-name")
            .text()
            == service
    };
    for slice in slices.iter().map(Kept::root).filter(is_its) {
        let ready = || {
            slice
                .get("endpoints")
                .items()
                .filter(|endpoint| endpoint.at("conditions.ready").text() != "false")
        };
        for port in slice.get("ports").items().filter(is_it) {
            let addresses = ready().filter_map(|endpoint| endpoint.get("addresses").items().next());
            found.extend(
                addresses.map(|address| {
                    phrases::address_and_port(address.text(), port.get("port").text())
                }),
            );
        }
    }
    // Older gathers have no slices.
    let older = if slices.is_empty() {
        context.near("Endpoints", service)
    } else {
        Vec::new()
    };
    for subset in older
        .iter()
        .map(Kept::root)
        .filter(|one| one.at("metadata.name").text() == service)
        .flat_map(|one| one.get("subsets").items())
    {
        for port in subset.get("ports").items().filter(is_it) {
            found.extend(subset.get("addresses").items().map(|address| {
                phrases::address_and_port(address.get("ip").text(), port.get("port").text())
            }));
        }
    }
    phrases::some_of(&found, MOST_ENDPOINTS)
}

pub(super) fn service(writer: &mut Writer, service: Field, context: &Context) {
    let spec = service.get("spec");
    let joined = |key: &str| spec.get(key).strings().map(|all| all.join(","));
    writer.heading(service);
    writer.field("Selector", or(phrases::pairs(spec.get("selector")), NONE));
    writer.stated("Type", spec.get("type"));
    writer.stated("IP Family Policy", spec.get("ipFamilyPolicy"));
    writer.list("IP Families", joined("ipFamilies"));
    writer.field("IP", spec.get("clusterIP").text());
    writer.list("IPs", joined("clusterIPs"));
    if let Some(addresses) = joined("externalIPs") {
        writer.field("External IPs", addresses);
    }
    writer.stated("Desired LoadBalancer IP", spec.get("loadBalancerIP"));
    writer.stated("External Name", spec.get("externalName"));
    let balancer = |one: Field| {
        let mode = one
            .get("ipMode")
            .string()
            .map(|mode| format!(" ({mode})"))
            .unwrap_or_default();
        one.get("ip").or(one.get("hostname")).text().to_owned() + &mode
    };
    if let all = service.at("status.loadBalancer.ingress")
        && all.exists()
    {
        writer.field(
            "LoadBalancer Ingress",
            all.items().map(balancer).collect::<Vec<_>>().join(", "),
        );
    }
    for port in spec.get("ports").items() {
        let (name, with_protocol) = (port.get("name").text(), |key: &str| {
            format!("{}/{}", port.get(key).text(), port.get("protocol").text())
        });
        writer.field(
            "Port",
            format!("{}  {}", or(name.to_owned(), UNSET), with_protocol("port")),
        );
        writer.field("TargetPort", with_protocol("targetPort"));
        if port.get("nodePort").exists() {
            writer.field(
                "NodePort",
                format!(
                    "{}  {}",
                    or(name.to_owned(), UNSET),
                    with_protocol("nodePort")
                ),
            );
        }
        writer.field(
            "Endpoints",
            ready_addresses(context, context.stored.name(), name),
        );
    }
    writer.stated("Session Affinity", spec.get("sessionAffinity"));
    writer.stated("External Traffic Policy", spec.get("externalTrafficPolicy"));
    writer.stated("Internal Traffic Policy", spec.get("internalTrafficPolicy"));
    writer.stated("HealthCheck NodePort", spec.get("healthCheckNodePort"));
    if let Some(ranges) = joined("loadBalancerSourceRanges") {
        writer.field("LoadBalancer Source Ranges", ranges);
    }
}

fn ports(writer: &mut Writer, ports: Field) {
    let row = |port: Field| {
        ["name", "port", "protocol"]
            .map(|key| or(port.get(key).text().to_owned(), UNSET))
            .into()
    };
    writer.under("Ports", |writer| {
        writer.table(&["Name", "Port", "Protocol"], ports.items().map(row))
    });
}

pub(super) fn endpoints(writer: &mut Writer, endpoints: Field, _: &Context) {
    writer.heading(endpoints);
    writer.under("Subsets", |writer| {
        for subset in endpoints.get("subsets").items() {
            writer.field(
                "Addresses",
                or(jsonpath::text(subset, ".addresses[*].ip"), NONE),
            );
            writer.field(
                "NotReadyAddresses",
                or(jsonpath::text(subset, ".notReadyAddresses[*].ip"), NONE),
            );
            ports(writer, subset.get("ports"));
        }
    });
}

pub(super) fn endpoint_slice(writer: &mut Writer, slice: Field, _: &Context) {
    let or_unset = |field: Field| or(field.text().to_owned(), UNSET);
    writer.heading(slice);
    writer.stated("AddressType", slice.get("addressType"));
    ports(writer, slice.get("ports"));
    writer.each(
        "Endpoints",
        slice.get("endpoints").items(),
        |writer, endpoint| {
            writer.field(
                "- Addresses",
                endpoint
                    .get("addresses")
                    .strings()
                    .unwrap_or_default()
                    .join(", "),
            );
            writer.indented(|writer| {
                writer.under("Conditions", |writer| {
                    writer.field("Ready", or_unset(endpoint.at("conditions.ready")))
                });
                writer.field("Hostname", or_unset(endpoint.get("hostname")));
                if let target = endpoint.get("targetRef")
                    && target.exists()
                {
                    writer.field(
                        "TargetRef",
                        format!(
                            "{}/{}",
                            target.get("kind").text(),
                            target.get("name").text()
                        ),
                    );
                }
                writer.field("NodeName", or_unset(endpoint.get("nodeName")));
                writer.field("Zone", or_unset(endpoint.get("zone")));
            });
        },
    );
}

fn backend(context: &Context, backend: Field) -> String {
    let (name, wanted) = (
        backend.at("service.name").text(),
        backend
            .at("service.port.number")
            .or(backend.at("service.port.name"))
            .text(),
    );
    let services = context.near("Service", name);
    let service = services
        .iter()
        .map(Kept::root)
        .find(|service| service.at("metadata.name").text() == name);
    let addresses = service.map_or(
        format!("<error: services \"{name}\" not found>"),
        |service| {
            let port = service
                .at("spec.ports")
                .items()
                .find(|port| [port.get("port").text(), port.get("name").text()].contains(&wanted));
            ready_addresses(
                context,
                name,
                port.map_or("", |port| port.get("name").text()),
            )
        },
    );
    format!("{name}:{wanted} ({addresses})")
}

pub(super) fn ingress(writer: &mut Writer, ingress: Field, context: &Context) {
    let spec = ingress.get("spec");
    writer.heading(ingress);
    writer.field("Address", phrases::balancers(ingress).join(","));
    writer.list("Ingress Class", spec.get("ingressClassName").string());
    let default = spec.get("defaultBackend");
    writer.field(
        "Default backend",
        if default.exists() {
            backend(context, default)
        } else {
            "<default>".to_owned()
        },
    );
    if spec.get("tls").exists() {
        writer.each("TLS", spec.get("tls").items(), |writer, tls| {
            let action = tls
                .get("secretName")
                .string()
                .map_or("SNI routes".to_owned(), |secret| secret + " terminates");
            writer.line(&format!("{action} {}", jsonpath::text(tls, ".hosts")));
        });
    }
    let mut rows = Vec::new();
    for rule in spec.get("rules").items() {
        rows.push(vec![
            or(rule.get("host").text().to_owned(), "*"),
            String::new(),
            String::new(),
        ]);
        let row = |path: Field| {
            vec![
                String::new(),
                path.get("path").text().to_owned(),
                backend(context, path.get("backend")),
            ]
        };
        rows.extend(rule.at("http.paths").items().map(row));
    }
    writer.under("Rules", |writer| {
        writer.table(&["Host", "Path", "Backends"], rows)
    });
}

pub(super) fn route(writer: &mut Writer, route: Field, context: &Context) {
    let (spec, or_none) = (route.get("spec"), |field: Field| {
        or(field.text().to_owned(), NONE)
    });
    writer.heading(route);
    let answer = |router: Field| match (
        router.condition("Admitted"),
        router.get("routerName").text(),
    ) {
        (Some(admitted), name) if !admitted.get("status").is_true() => {
            format!(
                "  rejected by router {name}: {} ({})",
                admitted.get("reason").text(),
                admitted.get("message").text()
            )
        }
        (_, name) => format!("  exposed on router {name}"),
    };
    writer.list(
        "Requested Host",
        [or_none(spec.get("host"))]
            .into_iter()
            .chain(route.at("status.ingress").items().map(answer)),
    );
    writer.field("Path", or_none(spec.get("path")));
    writer.field("TLS Termination", or_none(spec.at("tls.termination")));
    writer.field(
        "Insecure Policy",
        or_none(spec.at("tls.insecureEdgeTerminationPolicy")),
    );
    let port = spec.at("port.targetPort");
    writer.field(
        "Endpoint Port",
        or(port.text().to_owned(), "<all endpoint ports>"),
    );
    for target in spec
        .get("to")
        .items()
        .chain(spec.get("alternateBackends").items())
    {
        writer.line("");
        writer.stated("Service", target.get("name"));
        writer.stated("Weight", target.get("weight"));
        if port.exists() && !port.is_literal() {
            writer.field(
                "Endpoints",
                or(
                    ready_addresses(context, target.get("name").text(), port.text()),
                    NONE,
                ),
            );
        }
    }
}

pub(super) fn policy(writer: &mut Writer, policy: Field, _: &Context) {
    let (spec, kinds) = (
        policy.get("spec"),
        policy.at("spec.policyTypes").strings().unwrap_or_default(),
    );
    writer.heading(policy);
    writer.field(
        "Created on",
        policy
            .at("metadata.creationTimestamp")
            .time()
            .map(|time| time.tabular() + " +0000 UTC")
            .unwrap_or_default(),
    );
    writer.under("Spec", |writer| {
        let all = "<none> (Allowing the specific traffic to all pods in this namespace)";
        writer.field(
            "PodSelector",
            or(phrases::selector(spec.get("podSelector")), all),
        );
        for (direction, side, end) in [
            ("ingress", "from", "source"),
            ("egress", "to", "destination"),
        ] {
            if !kinds.contains(&capitalised(direction)) {
                writer.line(&format!("Not affecting {direction} traffic"));
                continue;
            }
            writer.under(&format!("Allowing {direction} traffic"), |writer| {
                if spec.get(direction).items().next().is_none() {
                    writer.line(&format!(
                        "<none> (Selected pods are isolated for {direction} connectivity)"
                    ));
                }
                for (index, rule) in spec.get(direction).items().enumerate() {
                    (index > 0).then(|| writer.line("----------"));
                    policy_rule(writer, rule, side, end);
                }
            });
        }
        writer.line(&format!("Policy Types: {}", kinds.join(", ")));
    });
}

fn policy_rule(writer: &mut Writer, rule: Field, side: &str, end: &str) {
    if !rule.get("ports").exists() {
        writer.line("To Port: <any> (traffic allowed to all ports)");
    }
    for port in rule.get("ports").items() {
        let (first, protocol) = (port.get("port").text(), port.get("protocol").text());
        writer.line(
            &port
                .get("endPort")
                .string()
                .map_or(format!("To Port: {first}/{protocol}"), |last| {
                    format!("To Port Range: {first}-{last}/{protocol}")
                }),
        );
    }
    if !rule.get(side).exists() {
        writer.line(&format!(
            "{}: <any> (traffic not restricted by {end})",
            capitalised(side)
        ));
    }
    for peer in rule.get(side).items() {
        writer.each(
            &capitalised(side),
            peer.entries(),
            |writer, (key, value)| match key {
                "ipBlock" => writer.under("IPBlock", |writer| {
                    writer.stated("CIDR", value.get("cidr"));
                    writer.field(
                        "Except",
                        value.get("except").strings().unwrap_or_default().join(", "),
                    );
                }),
                _ => writer.field(&capitalised(key), or(phrases::selector(value), NONE)),
            },
        );
    }
}
