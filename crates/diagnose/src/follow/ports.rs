//! Holds a Service's port numbers and protocols against the pods behind it.
//!
//! A container may listen on a port that it does not declare, so a mismatch alone is no fault. Failing calls prove it.

use model::{Log, LogLine, ObjectRef, document::Field, failure::Failure};
use report::Certainty;

use crate::{
    Case,
    join::{
        addresses::Owner,
        workloads::{Namespace, Service, Workload},
    },
    rank::draft::Draft,
    rules::applications::{called, of_application, service_unmatched::RULE},
};

fn protocol(port: Field<'_>) -> &str {
    Some(port.get("protocol").text())
        .filter(|protocol| !protocol.is_empty())
        .unwrap_or("TCP")
}

pub(crate) fn replay(case: &Case, namespace: &Namespace, service: &Service) -> Option<Draft> {
    let declared: Vec<Field> = namespace
        .behind(service)
        .flat_map(Workload::ports)
        .collect();
    let target_of = |port: Field<'_>| {
        port.get("targetPort")
            .or(port.get("port"))
            .text()
            .to_owned()
    };
    let is_named = |own: &Field, number: &str| {
        own.get("containerPort").text() == number || own.get("name").text() == number
    };
    let is_served = |port: Field| {
        declared
            .iter()
            .any(|own| is_named(own, &target_of(port)) && protocol(*own) == protocol(port))
    };
    if declared.is_empty() || service.ports().any(is_served) {
        return None;
    }
    let port = service.ports().next()?;
    let target = target_of(port);
    let namesake = declared.iter().find(|own| is_named(own, &target));
    let own = *namesake.unwrap_or(&declared[0]);
    let number = own.get("containerPort").text();
    let title = match namesake {
        Some(_) => format!(
            "{} uses {} for a port that its pods serve by {}",
            called(&service.id),
            protocol(port),
            protocol(own)
        ),
        None => format!(
            "{} sends to port {target}, and its pods serve {number}",
            called(&service.id)
        ),
    };
    let refused = failed_call(case, service.id.namespace(), |failure| {
        is_to(case, failure, &service.id)
    });
    // A probe that passes shows where the container really listens.
    let is_probed = namespace.behind(service).any(|workload| {
        workload.ready > 0
            && namespace.services_of(workload).count() == 1
            && probes(workload).any(|probed| probed == number)
    });
    let draft = of_application(
        &RULE,
        title,
        "Its pods are ready, so it has endpoints, but no request arrives.",
    )
    .certainty(if refused.is_some() {
        Certainty::Established
    } else {
        Certainty::Likely
    })
    .places([
        &port.get("targetPort").or(port.get("port")).place(),
        &own.get("containerPort").place(),
    ])
    .quotes(refused.map(|(_, line)| &line.message))
    .table(vec![
        vec!["Service's target".to_owned(), "Container's port".to_owned()],
        vec![
            format!("{target}/{}", protocol(port)),
            format!("{number}/{}", protocol(own)),
        ],
    ])
    .common_if(
        refused.is_none()
            && !(is_probed
                && (namesake.is_some() || declared.len() == 1)
                && service.ports().count() == 1
                && !is_for_metrics(port)),
    );
    Some(draft)
}

/// Programs often serve their metrics on a second port that they do not declare.
fn is_for_metrics(port: Field) -> bool {
    port.get("name").text().contains("metric")
}

fn probes<'w>(workload: &'w Workload) -> impl Iterator<Item = &'w str> {
    let containers = workload.fields.at("spec.template.spec.containers").items();
    containers
        .flat_map(|container| container.get("readinessProbe").entries())
        .map(|(_, check)| check.get("port").text())
}

fn is_to(case: &Case, failure: &Failure, service: &ObjectRef) -> bool {
    failure.mode.is_lost_call()
        && failure
            .peer
            .as_ref()
            .and_then(|peer| case.addresses.owner(peer, service.namespace()))
            == Some(Owner::Service(service.clone()))
}

/// A recent error in the logs of a namespace's pods of which this holds.
pub(crate) fn failed_call<'c>(
    case: &Case<'c>,
    namespace: &str,
    is_it: impl Fn(&Failure) -> bool,
) -> Option<(&'c Log, &'c LogLine)> {
    let logs = case
        .pods_in(namespace)
        .iter()
        .take(200)
        .flat_map(|pod| case.logs_of(&pod.id()));
    let mut errors = logs.flat_map(|log| case.recent_errors(log).map(move |line| (log, line)));
    errors
        .find(|(_, line)| Failure::parse(&line.message.text).is_some_and(|failure| is_it(&failure)))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn an_undeclared_port_is_a_fault_only_once_calls_fail() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.application("shop", "db");
        lab.add(
            lab.service("shop", "db")
                .set("spec/ports/0/targetPort", 8081),
        );
        lab.is_quiet();
        lab.sound_pod_logging(
            "shop",
            "web",
            0..120,
            "dial tcp db:8080: connect: connection refused",
        );
        lab.has_root(
            "service-unmatched",
            "sends to port 8081, and its pods serve 8080",
        );
        assert_eq!(lab.chain(), ["service-unmatched", "error-persists"]);
    }
}
