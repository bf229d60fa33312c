use crate::rank::draft::Significance;
use crate::{
    Case, Draft,
    join::workloads::{Entrance, Namespace, Service},
    rank::dependency::Basis,
    rules::Rule,
};

use super::{behind, called, namespaces, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "service-unserved",
    explanation: "A Route, Ingress or HTTPRoute leads to a Service that has no ready pod. It is shown only below the \
        failure that explains it.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let of_namespace = |namespace| {
        let unserved = Namespace::selecting(namespace)
            .filter(|service| namespace.is_served(service) == Some(false));
        unserved.filter_map(|service| draft(case, namespace, service))
    };
    namespaces(case).flat_map(of_namespace).collect()
}

fn draft(case: &Case, namespace: &Namespace, service: &Service) -> Option<Draft> {
    let entrances: Vec<&Entrance> = namespace.entrances_to(service).collect();
    let first = entrances.first()?;
    let summary = format!(
        "{} has no ready pod, so requests for {} get an error.",
        called(&service.id),
        Some(first.host)
            .filter(|host| !host.is_empty())
            .unwrap_or("it")
    );
    let draft = of_application(
        &RULE,
        format!("{} reaches no pod", called(&first.id)),
        summary,
    )
    .symptom()
    .about(
        entrances
            .iter()
            .map(|entrance| entrance.id.clone())
            .chain([service.id.clone()]),
    )
    .keyed([first.stored.name()])
    .places([&first.stored.place(), &service.stored.place()])
    .depends_on(Basis::Shared, behind(case, &service.id));

    Some(draft.significance(Significance::Common))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn follows_from_the_pods_behind_it() {
        on_platforms(Ipi, |mut lab| {
            let cart = lab.deployment("shop", "cart");
            lab.list("shop", "deployments", [cart]);
            let service = lab
                .object("v1", "Service", "cart", 3600)
                .set("metadata/namespace", "shop")
                .set("spec/selector", json!({"app": "cart"}));
            let route = lab
                .object("route.openshift.io/v1", "Route", "cart", 3600)
                .set("metadata/namespace", "shop")
                .set("spec/to/name", "cart");
            lab.list("shop", "services", [service]);
            lab.list("shop", "routes", [route]);
            assert!(lab.findings().is_empty());
            lab.list(
                "shop",
                "pods",
                [lab.crashing_pod("shop", "cart", 9).of_deployment("cart")],
            );
            assert_eq!(lab.chain(), ["application-crashing", "service-unserved"]);
        });
    }
}
