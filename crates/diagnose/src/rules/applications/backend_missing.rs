use crate::{
    Case, Draft,
    join::workloads::{Backend, Entrance, Service},
    rank::naming,
    rules::Rule,
};
use model::{document::Field, text::words::shell};

use super::{GRACE, called, namespaces, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "backend-missing",
    explanation: "A Route, Ingress or HTTPRoute names a Service that does not exist, or a port that the Service does not \
        have.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    if !case.store.has("Service") {
        return Vec::new();
    }
    let entrances = namespaces(case).flat_map(|namespace| &namespace.entrances);
    entrances
        .filter_map(|entrance| {
            entrance
                .backends
                .iter()
                .find_map(|backend| draft(case, entrance, backend))
        })
        .collect()
}

fn draft(case: &Case, entrance: &Entrance, backend: &Backend) -> Option<Draft> {
    let (name, port) = (&backend.service.name, backend.port.text());
    // Some controllers take the backend from an annotation, and another namespace may not have been collected.
    if port == "use-annotation" || backend.service.namespace() != entrance.id.namespace() {
        return None;
    }
    let (lack, field) = match case
        .topology
        .namespace(backend.service.namespace())?
        .service(name)
    {
        None => (format!("Service {name} does not exist"), backend.name),
        Some(service) if lacks_port(entrance, service, port) => {
            (format!("Service {name} has no port {port}"), backend.port)
        }
        Some(_) => return None,
    };
    let draft = of_application(
        &RULE,
        format!("{}: {lack}", called(&entrance.id)),
        format!("Requests that it sends there get an error, as {lack}."),
    )
    .about([entrance.id.clone()])
    .keyed([entrance.stored.name()])
    .places([&field.place()])
    .step(format!(
        "See which there are: `oc -n {} get services`",
        shell(entrance.id.namespace())
    ))
    .step(format!(
        "Correct the backend: `{}`",
        naming::command("edit", &entrance.id)
    ))
    .aged(case.age_of(entrance.stored.created()), GRACE);
    Some(draft)
}

/// A Route's number is that of the pods' port, which a Service that sends to a named port does not show.
fn lacks_port(entrance: &Entrance, service: &Service, wanted: &str) -> bool {
    let is_route = &*entrance.id.kind.name == "Route";
    let fits = |port: Field| {
        let number = if is_route {
            port.get("targetPort").or(port.get("port"))
        } else {
            port.get("port")
        };
        let is_hidden = number.number::<u16>().is_none() && wanted.parse::<u16>().is_ok();
        port.get("name").text() == wanted || number.text() == wanted || is_hidden
    };
    !wanted.is_empty() && service.selector.is_some() && !service.ports().any(fits)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_the_service_and_its_port() {
        on_platforms(Ipi, |mut lab| {
            let service = lab
                .object("v1", "Service", "cart", 3600)
                .set("metadata/namespace", "shop");
            lab.list(
                "shop",
                "services",
                [service.set(
                    "spec",
                    json!({"selector": {"app": "cart"}, "ports": [{"name": "http", "port": 80}]}),
                )],
            );
            lab.list(
                "shop",
                "pods",
                [lab.pod("shop", "cart")
                    .set("metadata/labels", json!({"app": "cart"}))],
            );
            let route = |name: &str, port: &str| {
                let route = lab
                    .object("route.openshift.io/v1", "Route", "shop", 3600)
                    .set("metadata/namespace", "shop");
                route.set(
                    "spec",
                    json!({"to": {"name": name}, "port": {"targetPort": port}}),
                )
            };
            let [sound, other_name, other_port] = [
                route("cart", "http"),
                route("kart", "http"),
                route("cart", "web"),
            ];
            lab.list("shop", "routes", [sound]);
            lab.is_quiet();
            lab.list("shop", "routes", [other_name]);
            lab.has_root("backend-missing", "Service kart does not exist");
            lab.list("shop", "routes", [other_port]);
            lab.has_root("backend-missing", "has no port web");
        });
    }
}
