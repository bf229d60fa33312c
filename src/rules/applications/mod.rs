//! Rules about what users run. They judge collected input; of a paste, the rules for pods judge every pod.
//!
//! These findings name their own cause, so only a team's signatures refine them. The built-in ones know the platform's
//! errors, and would blame it for an application's.

registry! {
    application_crashing,
    application_image_pull,
    application_cannot_start,
    application_unschedulable,
    application_not_ready,
    application_pods_refused,
    rollout_stuck,
    claim_unbound,
    job_failed,
    autoscaler_failing,
    service_unmatched,
    service_unserved,
    backend_missing,
    webhook_without_backend,
    api_service_unavailable,
    deletion_stuck,
    budget_blocks_drain,
    custom_resource_failing,
    pod_failing_in_journal,
}

mod pods;

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    document::Field,
    model::{KindRef, ObjectRef, is_platform_namespace},
    rules::{Area, Case, Draft, Rule, engine::dependency::Target},
    text::{
        time::{MINUTE, Seconds},
        words::grouped,
    },
    workloads::Namespace,
};

/// A rollout takes this long to put right what is wrong only for the moment.
const GRACE: Seconds = 2 * MINUTE;

fn is_judged(case: &Case, namespace: &str) -> bool {
    case.cluster.is_gathered() && !is_platform_namespace(namespace)
}

fn namespaces<'a, 'c>(case: &'a Case<'c>) -> impl Iterator<Item = &'a Namespace<'c>> {
    case.topology.namespaces().filter(|(name, _)| is_judged(case, name)).map(|(_, namespace)| namespace)
}

fn of_application(rule: &Rule, title: impl Into<String>, summary: impl Into<String>) -> Draft {
    Draft::new(rule, title, summary).in_area(Area::Workloads).warning_if(true)
}

/// `Deployment shop/cart`.
fn called(object: &ObjectRef) -> String {
    format!("{} {}", object.kind.name, object.key())
}

/// `Deployment shop/cart`, or `Deployment shop/cart and 11 more`.
fn called_all(objects: &[ObjectRef]) -> String {
    match objects {
        [] => String::new(),
        [only] => called(only),
        [first, more @ ..] => format!("{} and {} more", called(first), grouped(more.len() as u64)),
    }
}

/// The members of each group, the largest group first.
fn alike<K: Ord, T>(all: impl Iterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    all.for_each(|(key, member)| groups.entry(key).or_default().push(member));
    let mut groups: Vec<Vec<T>> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

/// What must run for a Service to answer.
fn behind(case: &Case, service: &ObjectRef) -> Vec<Target> {
    let namespace = case.topology.namespace(service.namespace());
    let found = namespace.and_then(|namespace| Some((namespace, namespace.service(&service.name)?)));
    let workloads = found.into_iter().flat_map(|(namespace, service)| namespace.behind(service));
    workloads.map(|workload| Target::Object(workload.id.clone())).chain([Target::Object(service.clone())]).collect()
}

/// The Service that a webhook or an APIService names.
fn named_service(reference: Field) -> Option<ObjectRef> {
    Some(ObjectRef::new(KindRef::parse("Service"), reference.get("namespace").text(), &reference.get("name").string()?))
}
