use super::{asked_for, is_going_on, with_requests};
use crate::{
    document::Field,
    evidence::traffic::Lately,
    model::digest::{Delay, Request},
    relations::Relation,
    rules::{
        Case, Draft, Rule,
        engine::dependency::{Basis, Target},
    },
    signatures::Part,
    store::Stored,
    text::{
        time::{MINUTE, millis},
        words::{count, list, shell},
    },
};

pub(crate) const RULE: Rule = Rule {
    name: "webhook-slow",
    explanation: "Admission webhooks have held up ten requests for over a second each in the last ten minutes of the audit \
        logs, and still do. The finding names the webhook if the log does, or if only one applies to those \
        requests.",
    reads: &[(CONFIGURATIONS[0].1, FIELDS), (CONFIGURATIONS[1].1, FIELDS)],
    check,
};

const CONFIGURATIONS: [(Delay, &str); 2] = [
    (Delay::MutatingWebhook, "MutatingWebhookConfiguration.admissionregistration.k8s.io"),
    (Delay::ValidatingWebhook, "ValidatingWebhookConfiguration.admissionregistration.k8s.io"),
];
const FIELDS: &[&str] = &["webhooks.name", "webhooks.rules", "webhooks.clientConfig.service"];

fn check(case: &Case) -> Vec<Draft> {
    let held = case.readings.traffic.lately_by(|group| group.waited_for_webhook().then_some(group.delay));
    CONFIGURATIONS
        .iter()
        .filter_map(|(delay, kind)| draft(case, kind, held.get(delay).filter(|held| held.requests >= 10)?))
        .collect()
}

fn applies_to(webhook: Field, request: &Request) -> bool {
    let has = |rule: Field, key: &str, wanted: &str| {
        rule.get(key).items().any(|one| one.text() == wanted || one.text().starts_with('*'))
    };
    webhook
        .get("rules")
        .items()
        .any(|rule| has(rule, "resources", &request.resource) && has(rule, "apiGroups", &request.group))
}

fn draft(case: &Case, kind: &str, held: &Lately) -> Option<Draft> {
    let sample = held.samples().next()?;
    let webhooks = case
        .fields_of(kind)
        .flat_map(|(stored, fields)| fields.get("webhooks").items().map(move |webhook| (stored, webhook)));
    let is_suspect = |webhook: Field| {
        if sample.webhooks.is_empty() {
            applies_to(webhook, sample)
        } else {
            sample.webhooks.iter().any(|name| name == webhook.get("name").text())
        }
    };
    let suspects: Vec<(Stored, Field)> = webhooks.filter(|(_, webhook)| is_suspect(*webhook)).collect();
    let names: Vec<&str> = if suspects.is_empty() {
        sample.webhooks.iter().map(String::as_str).collect()
    } else {
        suspects.iter().map(|(_, webhook)| webhook.get("name").text()).collect()
    };
    let who = if let [only] = names[..] { format!("The webhook {only}") } else { "An admission webhook".to_owned() };
    let worst = held.samples().map(|sample| sample.in_webhooks).max()?;
    let services =
        || suspects.iter().map(|(_, webhook)| webhook.at("clientConfig.service")).filter(|service| service.exists());
    let summary = format!(
        "{} to {} each waited over a second for it in the last minutes of the audit log.",
        count(held.requests as usize, "request"),
        asked_for(held)
    );
    let draft = Draft::new(&RULE, format!("{who} is slow: it holds requests up for {}", millis(worst)), summary)
        .and((names.len() > 1).then(|| format!("It is one of {}.", list(&names, 4))))
        .and(services().next().filter(|_| names.len() == 1).map(|service| {
            format!("Service {}/{} serves it.", service.get("namespace").text(), service.get("name").text())
        }))
        .warning_if(true)
        .about(suspects.iter().map(|(stored, _)| stored.id()))
        .keyed(&names)
        .effect("The webhook is slow")
        .step(services().next().map(|service| {
            format!(
                "See whether its pods are short of CPU or wait for something: `oc -n {} get pods`",
                shell(service.get("namespace").text())
            )
        }))
        .step(
            "Narrow its rules and its namespaceSelector to what it must see, and lower its timeoutSeconds.".to_owned(),
        )
        .affects([Target::Part(Part::Admission)])
        .depends_on(
            Basis::Related(Relation::Calls),
            services().map(|service| Target::PodsIn(service.get("namespace").text().to_owned())),
        )
        .alarm_if(held.lasted() >= MINUTE && is_going_on(case, held));
    Some(with_requests(case, draft, held, |_| "-webhook"))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn finds_the_webhook_by_its_rules_or_by_the_log() {
        on_platforms(Upi, |mut lab| {
            let hook = |name: &str, resource: &str| json!({"name": name, "rules": [{"apiGroups": [""], "resources": [resource]}]});
            let configuration =
                lab.object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "policy", 400);
            lab.add(
                configuration
                    .set("webhooks", [hook("pods.example.com", "pods"), hook("maps.example.com", "configmaps")]),
            );
            let waiting = |annotations: serde_json::Value| {
                let mut lab = lab.clone();
                for age in (0..4).rev() {
                    lab.audit(
                        5,
                        lab.request(age, "system:serviceaccount:a:b", "create pods", 201)
                            .set("annotations", &annotations),
                    );
                }
                lab
            };
            let latency = "apiserver.latency.k8s.io/validating-webhook";
            assert!(waiting(json!({latency: "620ms"})).findings().is_empty());
            waiting(json!({latency: "4.2s"}))
                .has_root("webhook-slow", "pods.example.com is slow: it holds requests up for 4.2 s");
            let timed_out = json!({latency: "10.001s", "failed-open.validating.webhook.admission.k8s.io/round_0_index_0": "gone.example.com"});
            waiting(timed_out).has_root("webhook-slow", "gone.example.com");
        });
    }
}
