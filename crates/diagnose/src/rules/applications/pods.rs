//! Applications' pods, and the findings about those that fail alike.

use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    join::relations::Relation,
    rank::{
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
};
use model::{
    Event, ObjectRef, Pod, SourcedText, Waiting,
    document::Field,
    text::{
        time::Seconds,
        words::{agree, count},
    },
};

use super::{alike, called_all, is_judged, of_application};

/// A finding names this many of its pods.
const MOST_PODS: usize = 20;

pub(super) fn judged<'a, 'c>(case: &'a Case<'c>) -> impl Iterator<Item = &'c Pod> + use<'a, 'c> {
    case.cluster.pods.iter().filter(|pod| {
        let is_of_a_tool = pod.owner.is_none() && pod.is_one_off();
        is_judged(case, pod.meta.namespace())
            && !is_of_a_tool
            && !pod.is_finished()
            && pod.meta.deleted.is_none()
    })
}

/// The first of its containers that waits for one of these reasons.
pub(super) fn waiting<'p>(pod: &'p Pod, reasons: &[&str]) -> Option<&'p Waiting> {
    pod.containers
        .iter()
        .filter_map(|one| one.waiting.as_ref())
        .find(|waiting| reasons.contains(&&*waiting.reason))
}

/// The fields that the rules have declared.
pub(super) fn fields<'c>(case: &Case<'c>, pod: &Pod) -> Option<Field<'c>> {
    case.store.get(&pod.id())?.fields()
}

/// Its newest event that `is_telling`.
pub(super) fn event<'c>(
    case: &Case<'c>,
    pod: &Pod,
    is_telling: impl Fn(&Event) -> bool,
) -> Option<&'c SourcedText> {
    case.all_events_of(&pod.id())
        .find(|event| is_telling(event))
        .map(|event| &event.message)
}

pub(super) fn owner(case: &Case, pod: &Pod) -> ObjectRef {
    let Some(id) = pod.workload_id() else {
        return pod.id();
    };
    case.topology
        .workload(&id)
        .map_or(id, |workload| workload.id.clone())
}

/// Pods that fail alike, and what the first of them shows.
pub(super) struct Failing<'c, T> {
    pods: Vec<&'c Pod>,
    pub owners: Vec<ObjectRef>,
    pub sign: T,
}

impl<'c, T> Failing<'c, T> {
    /// `sign_of` gives what like failures have in common, and what a pod shows.
    pub(super) fn all(
        case: &Case<'c>,
        sign_of: impl Fn(&'c Pod) -> Option<(String, T)>,
    ) -> impl Iterator<Item = Self> {
        let signs =
            judged(case).filter_map(|pod| sign_of(pod).map(|(key, sign)| (key, (pod, sign))));
        let group = |members: Vec<(&'c Pod, T)>| {
            let (pods, signs): (Vec<&Pod>, Vec<T>) = members.into_iter().unzip();
            let mut seen = BTreeSet::new();
            let owners = pods
                .iter()
                .map(|pod| owner(case, pod))
                .filter(|owner| seen.insert(owner.clone()))
                .collect();
            Some(Self {
                pods,
                owners,
                sign: signs.into_iter().next()?,
            })
        };
        alike(signs)
            .into_iter()
            .filter_map(group)
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub(super) fn first(&self) -> &'c Pod {
        self.pods[0]
    }

    pub(super) fn describe(&self) -> String {
        naming::command("describe", &self.first().id())
    }

    pub(super) fn age(&self, case: &Case) -> Option<Seconds> {
        self.pods
            .iter()
            .filter_map(|pod| case.cluster.age(pod.meta.created))
            .max()
    }

    /// `failure` follows the workload's name in the title, after a colon.
    pub(super) fn draft(&self, rule: &Rule, failure: &str, summary: &str) -> Draft {
        let namespaces: BTreeSet<&str> = self.pods.iter().map(|pod| pod.meta.namespace()).collect();
        let spread = if namespaces.len() > 1 {
            format!(" in {} namespaces", namespaces.len())
        } else {
            String::new()
        };
        let summary = format!(
            "{}. This affects {}{spread}.",
            summary.trim_end_matches('.'),
            count(self.pods.len(), "pod")
        );
        let nodes: Option<Vec<Target>> = self
            .pods
            .iter()
            .map(|pod| pod.node.as_deref().map(Target::node))
            .collect();
        // A Node explains the finding only if all of the pods are on it.
        let node = nodes
            .filter(|nodes| nodes.iter().all(|node| *node == nodes[0]))
            .and_then(|nodes| nodes.into_iter().next());
        of_application(
            rule,
            format!("{}: {failure}", called_all(&self.owners)),
            summary,
        )
        .about(self.owners.iter().cloned())
        .about(self.pods.iter().take(MOST_PODS).map(|pod| pod.id()))
        .keyed([self.first().workload()])
        .effect(agree(self.pods.len(), "This pod fails", "These pods fail"))
        .affects(self.owners.iter().cloned().map(Target::Object))
        .affects(
            namespaces
                .into_iter()
                .map(|namespace| Target::PodsIn(namespace.to_owned())),
        )
        .depends_on(Basis::Related(Relation::RunsOn), node)
    }
}
