//! Rules about what users run. They judge collected input; of a paste, the rules for pods judge every pod.
//!
//! These findings name their own cause, so only a team's signatures refine them. The built-in ones know the platform's
//! errors, and would blame it for an application's.

pub(crate) mod api_service_unavailable;
pub(crate) mod application_cannot_start;
pub(crate) mod application_crashing;
pub(crate) mod application_image_pull;
pub(crate) mod application_not_ready;
pub(crate) mod application_pods_refused;
pub(crate) mod application_unschedulable;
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

mod pods;

use std::{cmp::Reverse, collections::BTreeMap};

use model::{
    KindRef, ObjectRef,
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
    application_crashing::RULE,
    application_image_pull::RULE,
    application_cannot_start::RULE,
    application_unschedulable::RULE,
    application_not_ready::RULE,
    application_pods_refused::RULE,
    rollout_stuck::RULE,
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

pub(super) fn is_judged(case: &Case, namespace: &str) -> bool {
    case.cluster.is_gathered() && !is_platform_namespace(namespace)
}

fn namespaces<'a, 'c>(case: &'a Case<'c>) -> impl Iterator<Item = &'a Namespace<'c>> {
    case.topology
        .namespaces()
        .filter(|(name, _)| is_judged(case, name))
        .map(|(_, namespace)| namespace)
}

fn of_application(rule: &Rule, title: impl Into<String>, summary: impl Into<String>) -> Draft {
    Draft::new(rule, title, summary)
        .in_area(Area::Workloads)
        .warning_if(true)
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

/// The Service that a webhook or an APIService names.
fn named_service(reference: Field) -> Option<ObjectRef> {
    Some(ObjectRef::new(
        KindRef::parse("Service"),
        reference.get("namespace").text(),
        &reference.get("name").string()?,
    ))
}
