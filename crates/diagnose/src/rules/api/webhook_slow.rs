use crate::components::Component;
use crate::{
    Case, Draft,
    join::{evidence::traffic::Lately, relations::Relation},
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::{
    digest::{Delay, Request},
    document::Field,
    store::Stored,
    text::{
        time::{MINUTE, millis},
        words::{count, list, shell},
    },
};
use report::Certainty;

use super::{asked_for, is_going_on, with_requests};

pub(crate) const RULE: Rule = Rule {
    name: "webhook-slow",
    explanation: "Admission webhooks have held up ten requests for over a second each in the last ten minutes of the audit \
        logs, and still do. The finding names the webhook if the log does, or if only one applies to those \
        requests.",
    reads: &[(CONFIGURATIONS[0].1, FIELDS), (CONFIGURATIONS[1].1, FIELDS)],
    check,
};

const CONFIGURATIONS: [(Delay, &str); 2] = [
    (
        Delay::MutatingWebhook,
        "MutatingWebhookConfiguration.admissionregistration.k8s.io",
    ),
    (
        Delay::ValidatingWebhook,
        "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
    ),
];
const FIELDS: &[&str] = &[
    "webhooks.name",
    "webhooks.rules",
    "webhooks.clientConfig.service",
];

const LEAST: u64 = 10;

fn check(case: &Case) -> Vec<Draft> {
    let held = case
        .readings
        .traffic
        .lately_by(|group| (group.delay != Delay::None).then_some(group.delay));
    let of_delay = |delay: Delay| held.get(&delay).filter(|held| held.requests >= LEAST);
    let measured = CONFIGURATIONS
        .iter()
        .filter_map(|(delay, kind)| draft(case, kind, of_delay(*delay)?, true));
    let inferred = of_delay(Delay::Unexplained)
        .filter(|slow| are_only_some_writes(case, slow))
        .and_then(|slow| {
            CONFIGURATIONS
                .iter()
                .find_map(|(_, kind)| draft(case, kind, slow, false))
        });
    measured.chain(inferred).collect()
}

/// Not every server says where a request spent its time. A slow etcd would slow all writes, and a webhook only its own.
fn are_only_some_writes(case: &Case, slow: &Lately) -> bool {
    let writes = case
        .readings
        .traffic
        .lately_by(|group| group.is_write().then_some(&*group.resource));
    let is_mostly_slow = |writes: &Lately| {
        let slow_ones = writes
            .groups
            .iter()
            .filter(|(group, _)| group.delay == Delay::Unexplained);
        2 * slow_ones.map(|(_, requests)| requests).sum::<u64>() >= writes.requests
    };
    let fast: u64 = writes
        .values()
        .filter(|writes| !is_mostly_slow(writes))
        .map(|writes| writes.requests)
        .sum();
    fast >= LEAST
        && writes
            .get(&*slow.groups[0].0.resource)
            .is_some_and(is_mostly_slow)
}

fn applies_to(webhook: Field, request: &Request) -> bool {
    let has = |rule: Field, key: &str, wanted: &str| {
        rule.get(key)
            .items()
            .any(|one| one.text() == wanted || one.text().starts_with('*'))
    };
    webhook.get("rules").items().any(|rule| {
        has(rule, "resources", &request.resource) && has(rule, "apiGroups", &request.group)
    })
}

fn draft(case: &Case, kind: &str, held: &Lately, is_measured: bool) -> Option<Draft> {
    let sample = held.samples().next()?;
    let webhooks = case.fields_of(kind).flat_map(|(stored, fields)| {
        fields
            .get("webhooks")
            .items()
            .map(move |webhook| (stored, webhook))
    });
    let is_suspect = |webhook: Field| {
        if sample.webhooks.is_empty() {
            applies_to(webhook, sample)
        } else {
            sample
                .webhooks
                .iter()
                .any(|name| name == webhook.get("name").text())
        }
    };
    let suspects: Vec<(Stored, Field)> = webhooks
        .filter(|(_, webhook)| is_suspect(*webhook))
        .collect();
    let names: Vec<&str> = if suspects.is_empty() {
        sample.webhooks.iter().map(String::as_str).collect()
    } else {
        suspects
            .iter()
            .map(|(_, webhook)| webhook.get("name").text())
            .collect()
    };
    if names.is_empty() && !is_measured {
        return None;
    }
    let who = if let [only] = names[..] {
        format!("The webhook {only}")
    } else {
        "An admission webhook".to_owned()
    };
    let worst = held
        .samples()
        .map(|sample| {
            if is_measured {
                sample.in_webhooks
            } else {
                sample.took
            }
        })
        .max()?;
    let services = || {
        suspects
            .iter()
            .map(|(_, webhook)| webhook.at("clientConfig.service"))
            .filter(|service| service.exists())
    };
    let only_service = if names.len() == 1 {
        services().next()
    } else {
        None
    };
    let summary = format!(
        "{} to {} each waited over a second for it in the last minutes of the audit log.",
        count(held.requests as usize, "request"),
        asked_for(held)
    );
    let draft = Draft::new(&RULE, format!("{who} is slow: it holds requests up for {}", millis(worst)), summary)
        .and((names.len() > 1).then(|| format!("It is one of {}.", list(&names, 4))))
        .and(only_service.map(|service| {
            format!("Service {}/{} serves it.", service.get("namespace").text(), service.get("name").text())
        }))
        .and((!is_measured).then(|| "Writes that it does not see are fast.".to_owned()))
        .certainty(if is_measured { Certainty::Established } else { Certainty::Likely })
        .warning()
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
        .affects([Target::Part(Component::ADMISSION)])
        .depends_on(
            Basis::Related(Relation::Calls),
            services().map(|service| Target::PodsIn(service.get("namespace").text().to_owned())),
        )
        .mild_unless(held.lasted() >= MINUTE && is_going_on(case, held)).until(super::end_of(case, held));
    Some(with_requests(case, draft, held, |_| "-webhook"))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn finds_the_webhook_by_its_rules_or_by_the_log() {
        on_platforms(Upi, |mut lab| {
            let hook = |name: &str, resource: &str| json!({"name": name, "rules": [{"apiGroups": [""], "resources": [resource]}]});
            let configuration = lab.object(
                "admissionregistration.k8s.io/v1",
                "ValidatingWebhookConfiguration",
                "policy",
                400,
            );
            lab.add(configuration.set(
                "webhooks",
                [
                    hook("pods.example.com", "pods"),
                    hook("maps.example.com", "configmaps"),
                ],
            ));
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
            waiting(json!({latency: "4.2s"})).has_root(
                "webhook-slow",
                "pods.example.com is slow: it holds requests up for 4.2 s",
            );
            let failed_open = "failed-open.validating.webhook.admission.k8s.io/round_0_index_0";
            let timed_out = json!({latency: "10.001s", failed_open: "gone.example.com"});
            waiting(timed_out).has_root("webhook-slow", "gone.example.com");
        });
    }

    #[test]
    fn infers_it_where_only_its_own_writes_are_slow() {
        let with_slow = |resources: &[&str]| {
            let mut lab = Lab::new("AWS", Ipi);
            let webhook = json!({"name": "pods.example.com", "rules": [{"apiGroups": [""], "resources": ["pods"]}]});
            lab.add(
                lab.object(
                    "admissionregistration.k8s.io/v1",
                    "MutatingWebhookConfiguration",
                    "p",
                    400,
                )
                .set("webhooks", [webhook]),
            );
            for (age, resource) in (0..4)
                .rev()
                .flat_map(|age| [(age, "pods"), (age, "leases")])
            {
                let began = lab
                    .ago(age)
                    .plus(if resources.contains(&resource) { -6 } else { 0 });
                lab.audit(
                    5,
                    lab.request(age, "system:a", &format!("create {resource}"), 201)
                        .set("requestReceivedTimestamp", began),
                );
            }
            lab
        };
        with_slow(&["pods"]).has_root("webhook-slow", "pods.example.com is slow");
        with_slow(&["pods", "leases"]).is_quiet();
    }
}
