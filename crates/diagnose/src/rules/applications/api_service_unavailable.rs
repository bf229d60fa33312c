use crate::components::Component;
use crate::{
    Case, Draft,
    rank::{
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
};
use model::{
    ObjectRef,
    document::Field,
    is_platform_namespace,
    text::{excerpt::clip, time::MINUTE, words::shell},
};

use super::{behind, called, named_service, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "api-service-unavailable",
    explanation: "An APIService has had no backend for five minutes. Discovery then fails, and no namespace finishes \
        deleting. One of the platform's own counts only if it explains another failure, since its operator speaks \
        for it.",
    reads: &[(KIND, &["spec.service", "status.conditions"])],
    check,
};

const KIND: &str = "APIService.apiregistration.k8s.io";

fn check(case: &Case) -> Vec<Draft> {
    case.fields_of(KIND)
        .filter_map(|(stored, fields)| draft(case, &stored.id(), fields))
        .collect()
}

fn draft(case: &Case, id: &ObjectRef, fields: Field) -> Option<Draft> {
    let available = fields
        .get("status")
        .condition("Available")
        .filter(|one| one.get("status").text() == "False")?;
    let (service, said) = (
        named_service(fields.at("spec.service"))?,
        available
            .get("message")
            .or(available.get("reason"))
            .sourced_text()?,
    );
    let lack = match available.get("reason").text() {
        "ServiceNotFound" => "does not exist",
        "MissingEndpoints" | "EndpointsNotFound" => "has no ready pod",
        _ => "does not answer",
    };
    let group = id
        .name
        .split_once('.')
        .map_or(&*id.name, |(_, group)| group);
    let title = format!("The API {group} is down, as {} {lack}", called(&service));
    let summary = format!(
        "APIService {} says: {}. Until it answers, discovery fails and no namespace finishes deleting.",
        id.name,
        clip(&said.text, 300)
    );
    let is_platform = is_platform_namespace(service.namespace());
    let draft = of_application(&RULE, title, summary)
        .about([id.clone(), service.clone()])
        .keyed([group])
        .effect("This API is down")
        .quotes([&said])
        .step(format!(
            "Bring its backend back: `oc -n {} get service,pods`",
            shell(service.namespace())
        ))
        .step((!is_platform).then(|| {
            format!(
                "If its application was removed, remove it too: `{}`",
                naming::command("delete", id)
            )
        }))
        .affects([Target::AggregatedApi(group.to_owned())])
        .depends_on(
            Basis::Shared,
            behind(case, &service)
                .into_iter()
                .chain(is_platform.then(|| Target::PodsIn(service.namespace().to_owned()))),
        )
        .usually_depends_on(
            is_platform
                .then_some([
                    Target::NoWorkers,
                    Target::Part(Component::NETWORK),
                    Target::Part(Component::MASTERS),
                ])
                .into_iter()
                .flatten(),
        )
        .common_if(is_platform && case.cluster.operators.is_collected())
        .aged(
            case.age_of(available.get("lastTransitionTime").time()),
            5 * MINUTE,
        );
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn explains_a_namespace_that_stays() {
        on_platforms(Ipi, |mut lab| {
            let down =
                json!([{"type": "Available", "status": "False", "reason": "ServiceNotFound"}]);
            let api = lab
                .object(
                    "apiregistration.k8s.io/v1",
                    "APIService",
                    "v1.scale.example.com",
                    3600,
                )
                .set("status/conditions", down);
            lab.list(
                "shop",
                "apiservices",
                [api.set(
                    "spec/service",
                    json!({"namespace": "shop", "name": "scaler"}),
                )],
            );
            let message = "Discovery failed for some groups, 1 failing: scale.example.com/v1: stale GroupVersion discovery";
            let stuck = json!([{"type": "NamespaceDeletionDiscoveryFailure", "status": "True", "message": message}]);
            let namespace = lab
                .object("v1", "Namespace", "old", 7200)
                .set("metadata/deletionTimestamp", lab.ago(3600));
            lab.list(
                "old",
                "namespaces",
                [namespace.set("status/conditions", stuck)],
            );
            lab.has_root(
                "api-service-unavailable",
                "Service shop/scaler does not exist",
            );
            assert_eq!(lab.chain(), ["api-service-unavailable", "deletion-stuck"]);
        });
    }
}
