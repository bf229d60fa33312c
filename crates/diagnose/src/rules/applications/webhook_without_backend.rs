use crate::{
    Case, Draft,
    rank::{
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
};
use model::{ObjectRef, document::Field, store::Stored};

use super::{GRACE, behind, called, named_service, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "webhook-without-backend",
    explanation: "An admission webhook that fails closed sends to an application's Service that is gone or has no ready \
        pod. The API then refuses whatever the webhook is asked about, the platform's objects too.",
    reads: &[(KINDS[0], FIELDS), (KINDS[1], FIELDS)],
    check,
};

const KINDS: [&str; 2] = [
    "MutatingWebhookConfiguration.admissionregistration.k8s.io",
    "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
];
const FIELDS: &[&str] = &[
    "webhooks.name",
    "webhooks.failurePolicy",
    "webhooks.clientConfig.service",
];

fn check(case: &Case) -> Vec<Draft> {
    KINDS
        .into_iter()
        .flat_map(|kind| case.fields_of(kind))
        .filter_map(|(stored, fields)| draft(case, stored, fields))
        .collect()
}

/// What is wrong with its Service. None also where the Service's namespace was not collected.
fn lack(case: &Case, service: &ObjectRef) -> Option<&'static str> {
    let namespace = case.topology.namespace(service.namespace())?;
    match namespace.service(&service.name) {
        None => (!namespace.services.is_empty()).then_some("does not exist"),
        Some(found) => (namespace.is_served(found) == Some(false)).then_some("has no ready pod"),
    }
}

fn draft(case: &Case, configuration: Stored, fields: Field) -> Option<Draft> {
    let closed = fields
        .get("webhooks")
        .items()
        .filter(|webhook| webhook.get("failurePolicy").text() != "Ignore");
    let with_service = closed
        .filter_map(|webhook| Some((webhook, named_service(webhook.at("clientConfig.service"))?)));
    let down: Vec<(Field, ObjectRef, &str)> = with_service
        .filter_map(|(webhook, service)| lack(case, &service).map(|lack| (webhook, service, lack)))
        .collect();
    let (first, service, lack) = down.first()?;
    let (id, name) = (configuration.id(), first.get("name").text());
    let summary = format!(
        "{} {lack}, and the webhook fails closed, so the API refuses each request that it would be asked about.",
        called(service)
    );
    let draft = of_application(&RULE, format!("The webhook {name} has no backend"), summary)
        .about([id.clone(), service.clone()])
        .keyed([name])
        .effect("The webhook cannot be called")
        .places([
            &first.get("name").place(),
            &first.at("clientConfig.service").place(),
        ])
        .step(format!(
            "Bring its pods back, or if its application was removed, remove it too: `{}`",
            naming::command("delete", &id)
        ))
        .caution("Without the webhook, nothing enforces its policy.")
        .with_lasting_advice()
        .affects(
            down.iter()
                .map(|(webhook, ..)| Target::Webhook(webhook.get("name").text().to_owned())),
        )
        .depends_on(Basis::Shared, behind(case, service))
        .mild_unless(
            case.age_of(configuration.created())
                .is_none_or(|age| age >= GRACE),
        );
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn stands_between_its_pods_and_those_that_it_stops() {
        on_platforms(Ipi, |mut lab| {
            let cart = lab.deployment("shop", "cart");
            let service = lab
                .object("v1", "Service", "cart", 3600)
                .set("metadata/namespace", "shop")
                .set("spec/selector", json!({"app": "cart"}));
            let webhooks = json!([{"name": "cart.example.com", "clientConfig": {"service": {"namespace": "shop", "name": "cart"}}}]);
            let configuration = lab.object(
                "admissionregistration.k8s.io/v1",
                "ValidatingWebhookConfiguration",
                "cart",
                3600,
            );
            let refused = json!([{"type": "ReplicaFailure", "status": "True", "message": r#"failed calling webhook "cart.example.com""#}]);
            let till = lab
                .object("apps/v1", "Deployment", "till", 3600)
                .set("metadata/namespace", "bank")
                .set("status/conditions", refused);
            lab.list("shop", "deployments", [cart]);
            lab.list("bank", "deployments", [till]);
            lab.list("shop", "services", [service]);
            lab.list(
                "shop",
                "validatingwebhookconfigurations",
                [configuration.set("webhooks", webhooks)],
            );
            lab.list(
                "shop",
                "pods",
                [lab.crashing_pod("shop", "cart", 9).of_deployment("cart")],
            );
            assert_eq!(
                lab.chain(),
                [
                    "application-crashing",
                    "webhook-without-backend",
                    "application-pods-refused"
                ]
            );
            let focus = report::Focus {
                namespaces: ["bank".to_owned()].into(),
                ..Default::default()
            };
            let narrowed = diagnosed("gather.tar", &lab.tar(), focus);
            assert_eq!(
                narrowed[0].rule, "application-crashing",
                "a namespace keeps its cause in another"
            );
        });
    }
}
