//! Rules about what users run, beside those for pods.
//!
//! No built-in signature becomes the cause of these findings. Those know the platform's errors, and would blame it for an
//! application's.

pub(crate) mod address_unserved;
pub(crate) mod api_service_unavailable;
pub(crate) mod autoscaler_failing;
pub(crate) mod backend_missing;
pub(crate) mod budget_blocks_drain;
pub(crate) mod claim_unbound;
pub(crate) mod custom_resource_failing;
pub(crate) mod deletion_stuck;
pub(crate) mod job_failed;
pub(crate) mod pod_failing_in_journal;
pub(crate) mod rollout_stuck;
pub(crate) mod service_unmatched;
pub(crate) mod service_unserved;
pub(crate) mod webhook_without_backend;

use crate::join::{pods, relations::Selector};
use model::Pod;
use std::{cmp::Reverse, collections::BTreeMap};

use model::{
    KindRef, ObjectRef, Order,
    document::Field,
    is_platform_namespace,
    text::{
        time::{MINUTE, Seconds},
        words::grouped,
    },
};
use report::Area;

use crate::{Case, Draft, join::workloads::Namespace, rank::dependency::Target, rules::Rule};

pub(super) const RULES: &[Rule] = &[
    rollout_stuck::RULE,
    address_unserved::RULE,
    claim_unbound::RULE,
    job_failed::RULE,
    autoscaler_failing::RULE,
    service_unmatched::RULE,
    service_unserved::RULE,
    backend_missing::RULE,
    webhook_without_backend::RULE,
    api_service_unavailable::RULE,
    deletion_stuck::RULE,
    budget_blocks_drain::RULE,
    custom_resource_failing::RULE,
    pod_failing_in_journal::RULE,
];

/// A rollout takes this long to put right what is wrong only for the moment.
const GRACE: Seconds = 2 * MINUTE;

pub(crate) fn namespaces<'a, 'c>(case: &'a Case<'c>) -> impl Iterator<Item = &'a Namespace<'c>> {
    case.topology
        .namespaces()
        .filter(|(name, _)| !is_platform_namespace(name))
        .map(|(_, namespace)| namespace)
}

pub(crate) fn of_application(
    rule: &Rule,
    title: impl Into<String>,
    summary: impl Into<String>,
) -> Draft {
    Draft::new(rule, title, summary)
        .in_area(Area::Workloads)
        .warning()
}

/// `Deployment shop/cart`.
pub(crate) fn called(object: &ObjectRef) -> String {
    format!("{} {}", object.kind.name, object.key())
}

/// `Deployment shop/cart`, or `Deployment shop/cart (and 11 more)`.
pub(crate) fn called_all(objects: &[ObjectRef]) -> String {
    match objects {
        [] => String::new(),
        [only] => called(only),
        [first, more @ ..] => format!(
            "{} (and {} more)",
            called(first),
            grouped(more.len() as u64)
        ),
    }
}

/// The members of each group, the largest group first.
pub(crate) fn alike<K: Ord, T>(all: impl Iterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    all.for_each(|(key, member)| groups.entry(key).or_default().push(member));
    let mut groups: Vec<Vec<T>> = groups.into_values().collect();
    groups.order_by_key(|group| Reverse(group.len()));
    groups
}

/// What must run for a Service to answer.
pub(crate) fn behind(case: &Case, service: &ObjectRef) -> Vec<Target> {
    let namespace = case.topology.namespace(service.namespace());
    let found =
        namespace.and_then(|namespace| Some((namespace, namespace.service(&service.name)?)));
    let workloads = found
        .into_iter()
        .flat_map(|(namespace, service)| namespace.behind(service));
    workloads
        .map(|workload| Target::Object(workload.id.clone()))
        .chain([Target::Object(service.clone())])
        .collect()
}

/// The pods that a Service selects. Labels are kept of few pods, so those of the others are their workloads'.
pub(crate) fn pods_behind<'c>(case: &Case<'c>, service: &ObjectRef) -> Vec<&'c Pod> {
    let Some(selector) = case
        .fields(service)
        .and_then(|fields| Selector::stated(fields.at("spec.selector")))
    else {
        return Vec::new();
    };
    case.pods_in(service.namespace())
        .iter()
        .copied()
        .filter(|pod| !pod.is_finished() && selector.selects(&pods::labels(case, pod)))
        .collect()
}

/// The Service that a webhook or an APIService names.
fn named_service(reference: Field) -> Option<ObjectRef> {
    Some(ObjectRef::new(
        KindRef::parse("Service"),
        reference.get("namespace").text(),
        &reference.get("name").string()?,
    ))
}
