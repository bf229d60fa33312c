//! Pods that fail alike, as one finding.

use crate::rules::applications;
use std::collections::BTreeSet;

use model::{
    ObjectRef, Order, Pod,
    text::{
        time::Seconds,
        words::{agree, count, list},
    },
};

use crate::{
    Case,
    components::Component,
    join::{
        pods::{self, Trouble},
        relations::Relation,
    },
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
        naming, needs,
    },
    rules::{
        Rule,
        applications::{alike, called_all, of_application},
    },
    signatures::Source,
};

/// A finding about an application names this many of its pods.
const MOST_PODS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Platform,
    Applications,
}

pub(super) struct Failing<'c, T> {
    pub pods: Vec<&'c Pod>,
    pub side: Side,
    /// What the first pod shows.
    pub sign: T,
}

/// What a title calls these pods: `Deployment shop/cart`, or `router-default`.
pub(crate) fn who(case: &Case, pods: &[&Pod]) -> String {
    if !pods::is_of_the_platform(case, pods[0]) {
        return called_all(&owners(case, pods));
    }
    let names: Vec<&str> = workloads(pods)
        .into_iter()
        .map(|name| naming::name_or(name, "The pod"))
        .collect();
    match names[..] {
        [only] => only.to_owned(),
        _ => format!(
            "{} and {}",
            naming::name_or(pods[0].workload(), "The pod"),
            count(names.len() - 1, "other workload")
        ),
    }
}

fn workloads<'p>(pods: &[&'p Pod]) -> BTreeSet<&'p str> {
    pods.iter().map(|pod| pod.workload()).collect()
}

fn owners(case: &Case, pods: &[&Pod]) -> Vec<ObjectRef> {
    let mut seen = BTreeSet::new();
    pods.iter()
        .map(|pod| pods::owner(case, pod))
        .filter(|owner| seen.insert(owner.clone()))
        .collect()
}

/// Catalogs fail on healthy disconnected clusters, guards only mirror another pod's readiness, and Jobs are tried again.
pub(super) fn is_often_harmless(pod: &Pod) -> bool {
    pod.meta.namespace() == "openshift-marketplace"
        || pod.meta.name.contains("-guard-")
        || pod.is_one_off()
}

impl<'c, T> Failing<'c, T> {
    /// `sign_of` takes the troubles that are its rule's. It gives what like failures have in common, and what this pod shows.
    pub(super) fn all(
        case: &Case<'c>,
        side: Side,
        sign_of: impl Fn(&'c Pod, Trouble<'c>) -> Option<(String, T)>,
    ) -> Vec<Self> {
        let own = case
            .cluster
            .pods
            .iter()
            .filter(|pod| pods::is_of_the_platform(case, pod) == (side == Side::Platform));
        let troubles = own.flat_map(|pod| {
            pods::troubles(case, pod)
                .into_iter()
                .map(move |trouble| (pod, trouble))
        });
        let signs = troubles.filter_map(|(pod, trouble)| {
            sign_of(pod, trouble).map(|(key, sign)| (key, (pod, sign)))
        });
        let group = |mut members: Vec<(&'c Pod, T)>| {
            // The first pod speaks for all, so it should be one that has a log.
            members.order_by_key(|(pod, _)| case.logs_of(&pod.id()).is_empty());
            let (pods, signs): (Vec<&Pod>, Vec<T>) = members.into_iter().unzip();
            Some(Self {
                pods,
                side,
                sign: signs.into_iter().next()?,
            })
        };
        alike(signs).into_iter().filter_map(group).collect()
    }

    pub(super) fn describe(&self) -> String {
        naming::command("describe", &self.pods[0].id())
    }

    /// Of the oldest pod. None if the input does not give them all.
    pub(super) fn age(&self, case: &Case) -> Option<Seconds> {
        self.pods
            .iter()
            .map(|pod| case.cluster.age(pod.meta.created))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max()
    }

    pub(super) fn events(&self, case: &Case) -> Vec<Clue> {
        self.pods
            .iter()
            .take(10)
            .flat_map(|pod| case.events_of(&pod.id()))
            .map(|event| Clue::event(event, Some(Source::Pod)))
            .collect()
    }

    /// A symptom whose title is its workload and then `failure`.
    pub(super) fn draft(&self, case: &Case, rule: &Rule, failure: &str, summary: &str) -> Draft {
        let named: Vec<&str> = workloads(&self.pods)
            .into_iter()
            .map(|name| naming::name_or(name, "some workload"))
            .collect();
        let namespaces: BTreeSet<&str> = self.pods.iter().map(|pod| pod.meta.namespace()).collect();
        let spread = if namespaces.len() > 1 {
            format!(" in {} namespaces", namespaces.len())
        } else {
            String::new()
        };
        let title = format!("{} {failure}", who(case, &self.pods));
        let summary = format!(
            "{summary} This affects {} of {}{spread}.",
            count(self.pods.len(), "pod"),
            list(&named, 4)
        );
        let draft = match self.side {
            Side::Platform => Draft::new(rule, &title, &summary)
                .about(self.pods.iter().map(|pod| pod.id()))
                .keyed(workloads(&self.pods))
                .affects(
                    workloads(&self.pods)
                        .into_iter()
                        .filter_map(Component::of_workload)
                        .map(Target::Part),
                )
                .affects(self.pods.iter().map(|pod| Target::Object(pod.id()))),
            Side::Applications => of_application(rule, &title, &summary)
                .about(owners(case, &self.pods))
                .about(self.pods.iter().take(MOST_PODS).map(|pod| pod.id()))
                .keyed([self.pods[0].workload()])
                .affects(owners(case, &self.pods).into_iter().map(Target::Object)),
        };
        draft
            .symptom()
            .observed_as(title, summary)
            .effect(agree(self.pods.len(), "This pod fails", "These pods fail"))
            .affects(
                namespaces
                    .into_iter()
                    .map(|namespace| Target::PodsIn(namespace.to_owned())),
            )
    }

    /// What it is set up to call, if its error is a lost call that names no server.
    fn servers(&self, case: &Case, error: &str) -> Vec<Target> {
        if !model::failure::Failure::parse(error)
            .is_some_and(|failure| failure.mode.is_lost_call() && failure.peer.is_none())
        {
            return Vec::new();
        }
        let called = case
            .topology
            .workload(&pods::owner(case, self.pods[0]))
            .map(applications::address_unserved::called_by);
        called
            .iter()
            .flatten()
            .flat_map(|service| applications::behind(case, service))
            .collect()
    }

    /// Adds what pods that have a Node may fail with, given their own error.
    pub(super) fn running_on_nodes(&self, case: &Case, draft: Draft, error: &str) -> Draft {
        let nodes: BTreeSet<Target> = self
            .pods
            .iter()
            .filter_map(|pod| pod.node.as_deref().map(Target::node))
            .collect();
        let namespace = self.pods[0].meta.namespace();
        // A Node is not Ready because of its network's pods, and never the other way round.
        let may_be_victim = !Component::NETWORK.runs_in(namespace)
            && (nodes.len() == 1 || self.side == Side::Platform);
        let draft = draft.depends_on_if(may_be_victim, Basis::Related(Relation::RunsOn), nodes);
        match self.side {
            Side::Platform => draft.dependencies(needs::of_pod(
                case.namespaces.owner_of(namespace).unwrap_or_default(),
                &[error],
            )),
            Side::Applications => draft
                .usually_depends_on(needs::of_error(error))
                .usually_depends_on(self.servers(case, error)),
        }
    }
}
