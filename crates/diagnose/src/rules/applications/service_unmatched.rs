use crate::follow::ports;
use crate::{
    Case, Draft,
    join::{
        relations,
        workloads::{Namespace, Service, Workload},
    },
    rank::{dependency::Target, naming},
    rules::Rule,
};
use model::{Place, document::Field};

use super::{GRACE, called, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "service-unmatched",
    explanation: "A Service selects no pod or workload, or sends to a port or by a protocol that its pods lack. Such leftovers are \
        common, so it is an alarm only if something leads to the Service, or a workload that has no other Service \
        bears its name or misses its selector by one label.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let of_namespace = |namespace| {
        let services = Namespace::selecting(namespace).filter(|service| {
            service.ready_endpoints.is_none_or(|ready| ready == 0)
                || namespace.behind(service).next().is_some()
        });
        services.filter_map(move |service| {
            let draft = without_pods(case, namespace, service)
                .or_else(|| without_port(namespace, service))
                .or_else(|| ports::replay(case, namespace, service))?;
            let draft = draft
                .about([service.id.clone()])
                .keyed([service.stored.name()])
                .affects([Target::Object(service.id.clone())]);
            let step = format!(
                "Compare it with the pods, and correct it: `{}`",
                naming::command("edit", &service.id)
            );
            Some(draft.step(step).aged(
                case.cluster.age(service.stored.created()),
                if namespace.workloads.is_empty() {
                    GRACE
                } else {
                    0
                },
            ))
        })
    };
    super::namespaces(case).flat_map(of_namespace).collect()
}

fn without_pods(case: &Case, namespace: &Namespace, service: &Service) -> Option<Draft> {
    if namespace.behind(service).next().is_some() || namespace.selects_a_pod(service) {
        return None;
    }
    let selector = relations::labels(service.spec.get("selector"));
    let is_meant = |workload: &&Workload| {
        let shared = selector
            .iter()
            .filter(|label| workload.labels.contains(label))
            .count();
        let is_close =
            workload.id.name == service.id.name || (shared > 0 && shared + 1 == selector.len());
        is_close
            && workload.wanted > 0
            && !service.is_owned
            && !workload.is_job()
            && namespace.services_of(workload).next().is_none()
    };
    let meant = namespace.workloads.iter().find(is_meant);
    // The pods that it selects may only be missing from the input, or be rows, which have no labels.
    let is_whole = ["Pod", "Deployment"]
        .iter()
        .any(|kind| case.store.is_complete(kind, service.id.namespace()));
    let lacks_labels = namespace
        .workloads
        .iter()
        .any(|workload| workload.labels.is_empty() && !workload.is_job())
        || (namespace.workloads.is_empty()
            && namespace.pod_labels.iter().any(|labels| labels.is_empty()));
    if lacks_labels || (!is_whole && meant.is_none()) {
        return None;
    }
    let places: Vec<Place> = service
        .spec
        .get("selector")
        .entries()
        .map(|(_, value)| value.place())
        .collect();
    let summary = format!(
        "Its selector is {}, and no pod in its namespace has those labels.",
        selector.join(",")
    );
    let draft = of_application(
        &RULE,
        format!("{}: its selector matches no pod", called(&service.id)),
        summary,
    )
    .and(meant.map(|workload| {
        format!(
            "The pods of {} have {}.",
            called(&workload.id),
            workload.labels.join(",")
        )
    }))
    .certainty(
        if meant.is_some_and(|workload| workload.id.name != service.id.name) {
            report::Certainty::Likely
        } else {
            report::Certainty::Established
        },
    )
    .places(&places)
    .common_if(meant.is_none() && namespace.entrances_to(service).next().is_none());
    Some(draft)
}

/// A port's number need not be declared, and its name must.
fn without_port(namespace: &Namespace, service: &Service) -> Option<Draft> {
    namespace.behind(service).next()?;
    // A Service without its port has no endpoints. A sidecar may have the port.
    if service.ready_endpoints.is_some_and(|ready| ready > 0) {
        return None;
    }
    let names: Vec<&str> = namespace
        .behind(service)
        .flat_map(Workload::ports)
        .map(|port| port.get("name").text())
        .collect();
    let mut targets = service.ports().map(|port| port.get("targetPort"));
    let is_lacking = |target: Field| {
        target.exists() && target.number::<u16>().is_none() && !names.contains(&target.text())
    };
    // An injected sidecar may serve some of them.
    let target = targets
        .next()
        .filter(|first| is_lacking(*first) && targets.all(is_lacking))?;
    let title = format!(
        "{}: its pods have no port named {}",
        called(&service.id),
        target.text()
    );
    let draft = of_application(
        &RULE,
        title,
        "Its targetPort names none of their containers' ports, so no request arrives.",
    );
    Some(draft.places([&target.place()]))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn tells_a_typo_from_a_leftover() {
        on_platforms(Ipi, |mut lab| {
            let cart = lab.deployment("shop", "cart");
            lab.list("shop", "deployments", [cart]);
            let service = |name: &str, spec| {
                lab.object("v1", "Service", name, 3600)
                    .set("metadata/namespace", "shop")
                    .set("spec", spec)
            };
            let leftover = service("old", json!({"selector": {"app": "old"}}));
            let typo = service("cart", json!({"selector": {"app": "kart"}}));
            let port = service(
                "cart",
                json!({"selector": {"app": "cart"}, "ports": [{"targetPort": "web"}]}),
            );
            lab.list("shop", "pods", [lab.pod("shop", "cart")]);
            lab.list("shop", "services", [leftover]);
            lab.is_quiet();
            lab.list("shop", "services", [typo]);
            lab.has_root("service-unmatched", "have app=cart");
            lab.list("shop", "services", [port]);
            lab.has_root("service-unmatched", "no port named web");
        });
    }
}
