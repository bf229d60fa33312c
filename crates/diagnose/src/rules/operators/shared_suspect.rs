use crate::components::Component;
use model::failure::Mode;
use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Case, Draft,
    rank::dependency::{CauseLink, Target, Via},
    rules::Rule,
};
use model::{
    ObjectRef, Order, SourcedText,
    text::{
        self, go_error,
        words::{count, list, prose, shell},
    },
};
use regex::regex;
use report::Certainty;

pub(crate) const RULE: Rule = Rule {
    name: "shared-suspect",
    explanation: "Several failures that nothing explains have one webhook, image, host name, Node or error in \
        common. That is reported as a suspicion. A failure that shares several things goes with the group that lies \
        deepest and began first.",
    // It works on what the other rules leave unexplained.
    ..Rule::BASE
};

/// The most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Webhook,
    Image,
    Host,
    Error,
    Node,
}

pub(crate) fn add(case: &Case, drafts: &mut Vec<Draft>) {
    let mut groups: BTreeMap<(Class, String), BTreeMap<usize, SourcedText>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| {
        draft.is_fault()
            && draft.links.is_empty()
            && !draft.names_a_cause()
            && !draft.is_of_an_application()
    }) {
        for (key, message) in shared_by(case, draft) {
            groups
                .entry(key)
                .or_default()
                .entry(index)
                .or_insert(message);
        }
    }
    let mut ranked: Vec<_> = groups.into_iter().collect();
    ranked.order_by_key(|((class, _), members)| {
        let all = || members.keys().map(|&index| &drafts[index]);
        (
            all().map(depth).min(),
            std::cmp::Reverse(all().filter_map(|draft| draft.age).max()),
            *class,
        )
    });
    for ((class, name), mut members) in ranked {
        members.retain(|&index, _| drafts[index].links.is_empty());
        if members.len() > 1 {
            let suspect = draft(class, &name, &members, drafts);
            let link = CauseLink {
                cause: drafts.len(),
                via: Via::Common(in_common(class, &name)),
            };
            members
                .keys()
                .for_each(|&member| drafts[member].links = vec![link.clone()]);
            drafts.push(suspect);
        }
    }
}

fn in_common(class: Class, name: &str) -> String {
    match class {
        Class::Webhook => format!("the webhook {name}"),
        Class::Image => format!("the registry {name}"),
        Class::Host => format!("the host {name}"),
        Class::Node => format!("Node {name}"),
        Class::Error => format!("the error \"{}\"", name.replace('#', "…")),
    }
}

/// The less, the more others depend on it.
fn depth(draft: &Draft) -> usize {
    let parts = [
        Component::MASTERS,
        Component::NETWORK,
        Component::ETCD,
        Component::API,
        Component::DNS,
        Component::WORKERS,
        Component::POOLS,
        Component::INGRESS,
    ];
    parts
        .iter()
        .position(|&part| draft.affects.contains(&Target::Part(part)))
        .unwrap_or(parts.len())
}

fn shared_by(case: &Case, draft: &Draft) -> Vec<((Class, String), SourcedText)> {
    let named = regex!(
        r#"webhook \\?"([a-z0-9.-]+)|(?:image \\?"|docker://)([a-z0-9.:-]+)/|(?:://|lookup |dial tcp )([a-z0-9-]+(?:\.[a-z0-9-]+)+)"#
    );
    let mut keys = Vec::new();
    for message in draft
        .clues
        .iter()
        .filter(|clue| !clue.is_nearby())
        .take(20)
        .map(|clue| &clue.message)
    {
        for found in named.captures_iter(&message.text) {
            let key = [Class::Webhook, Class::Image, Class::Host]
                .into_iter()
                .zip(1..)
                .find_map(|(class, group)| Some((class, found.get(group)?.as_str().to_owned())));
            // Everything reaches its own loopback, and advice in a message points at documentation.
            keys.extend(
                key.filter(|(_, name)| {
                    !name.starts_with("127.")
                        && !text::holds_any(name, &["docs.", "access.redhat", "github"])
                })
                .map(|key| (key, message.clone())),
            );
        }
        let cause = message.text.rsplit(": ").next().unwrap_or_default();
        // Any two unrelated failures may end in a timeout, or in something not being ready.
        let is_everyday = Mode::of(cause)
            .is_some_and(|mode| mode > Mode::Failed && !mode.is_reason())
            || text::holds_any(cause, &["back-off", "waiting for", "exit"]);
        if cause.split(' ').count() > 3 && !is_everyday {
            keys.push(((Class::Error, go_error::normalised(cause)), message.clone()));
        }
    }
    let pods = draft
        .subjects
        .iter()
        .filter_map(|subject| case.cluster.pod(subject));
    let nodes: BTreeSet<&String> = pods.filter_map(|pod| pod.node.as_ref()).collect();
    if let (Some(node), 1, Some(clue)) = (nodes.first(), nodes.len(), draft.clues.first())
        && case.cluster.nodes.iter().count() > 3
    {
        keys.push(((Class::Node, (*node).clone()), clue.message.clone()));
    }
    keys
}

fn draft(
    class: Class,
    name: &str,
    members: &BTreeMap<usize, SourcedText>,
    drafts: &[Draft],
) -> Draft {
    let mut members: Vec<(&Draft, &SourcedText)> = members
        .iter()
        .map(|(&index, message)| (&drafts[index], message))
        .collect();
    members.order_by_key(|(draft, _)| (depth(draft), std::cmp::Reverse(draft.age)));
    let (failures, error) = (count(members.len(), "failure"), &members[0].1.text);
    let (title, step) = match class {
        Class::Webhook => (
            format!("{failures} name the webhook {name}"),
            "Find the webhook, and see whether its pods run: \
             `oc get validatingwebhookconfigurations,mutatingwebhookconfigurations`"
                .to_owned(),
        ),
        Class::Image => (
            format!("{failures} name images from {name}"),
            format!(
                "See whether a Node can reach and log in to {}.",
                prose(name)
            ),
        ),
        Class::Host => (
            format!("{failures} name the host {name}"),
            format!(
                "See whether it resolves and answers from inside the cluster: `getent hosts {}`",
                shell(name)
            ),
        ),
        Class::Node => (
            format!("{failures} are all on Node {name}"),
            format!(
                "Read the Node's conditions and events: `oc describe node {}`",
                shell(name)
            ),
        ),
        Class::Error => (
            format!(
                "{failures} share one error: {}",
                go_error::innermost(error, 80)
            ),
            "Start from the quoted line of the failure that began first.".to_owned(),
        ),
    };
    let subjects: Vec<ObjectRef> = members
        .iter()
        .flat_map(|(draft, _)| draft.subjects.clone())
        .collect();
    let names: Vec<&str> = subjects.iter().map(|subject| &*subject.name).collect();
    let summary = format!(
        "No rule knows this fault. It is what {} have in common. The first says: {}.",
        list(&names, 3),
        go_error::innermost(error, 300)
    );
    let mut suspect = Draft::new(&RULE, title, summary)
        .certainty(Certainty::Suspected)
        .quotes(members.iter().map(|(_, message)| *message).take(3))
        .step(step)
        .keyed(matches!(class, Class::Webhook).then_some(name))
        .keyed_by_error(error.as_str())
        .about(subjects);
    suspect.finding.severity = members
        .iter()
        .map(|(draft, _)| draft.finding.severity)
        .min()
        .unwrap_or_default();
    Draft {
        age: members.iter().filter_map(|(draft, _)| draft.age).max(),
        ..suspect
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn only_a_telling_thing_in_common_makes_a_suspect() {
        on_platforms(Upi, |mut lab| {
            let mut both = |errors: [&str; 2]| {
                lab.add(lab.degraded("dns", 30, errors[0]));
                lab.add(lab.degraded("monitoring", 50, errors[1]));
                lab.clone()
            };
            both([
                "sync: context deadline exceeded",
                "rollout: context deadline exceeded",
            ])
            .has_roots(&["operator-failing", "operator-failing"]);
            both([
                "zones: the tape is upside down",
                "rules: the tape is upside down",
            ])
            .has_root("shared-suspect", "share one error");
            let root = both([
                "Get https://vault.example.com/a: 418",
                "Put https://vault.example.com/b: odd",
            ])
            .has_root("shared-suspect", "the host vault.example.com");
            assert!(root.evidence[0].quote.contains("Put"));
        });
    }
}
