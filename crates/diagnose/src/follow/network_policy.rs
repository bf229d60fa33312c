//! Replays NetworkPolicy for a call that gets no answer. Whatever the input does not show is taken as allowed.

use model::{
    KindRef, ObjectRef,
    document::Field,
    failure::{Failure, Mode},
    store::Stored,
    text::go_error,
};

use super::{Found, lead::Lead};
use crate::{
    Case,
    join::{
        addresses::Owner,
        pods,
        relations::{self, Selector},
    },
    rank::{clue::Clue, draft::Draft, naming},
    rules::{Rule, applications::pods_behind},
};

pub(crate) const RULE: Rule = Rule {
    name: "network-policy-blocks",
    explanation: "Calls to a Service or a Route get no answer, and the NetworkPolicies of the caller's or the server's namespace allow \
        no such connection.",
    reads: &[(KIND, &["spec"]), ("Namespace", &["metadata.labels"])],
    ..Rule::BASE
};

const KIND: &str = "NetworkPolicy.networking.k8s.io";
/// Policies select the routers by these, also where they run on the hosts' network.
const ROUTER_LABELS: [&str; 3] = [
    "network.openshift.io/policy-group=ingress",
    "policy-group.network.openshift.io/ingress=",
    "policy-group.network.openshift.io/host-network=",
];

/// One end of a connection.
struct End {
    namespace: String,
    /// Of its pod.
    labels: Option<Vec<String>>,
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Ingress,
    Egress,
}

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    case.all(KIND).next()?;
    // A policy drops packets. It refuses none, and a router that gets no answer ends the connection or sends a 503.
    let calls = lead.lost_calls();
    let cause = calls
        .iter()
        .filter(|(failure, _)| failure.mode != Mode::Refused)
        .find_map(|(failure, clue)| replay(case, lead, failure, clue))?;
    Some(Found {
        cause,
        way: "this policy stands on the way of its calls".to_owned(),
    })
}

fn replay(case: &Case, lead: &Lead, failure: &Failure, clue: &Clue) -> Option<Draft> {
    let mut caller = match clue.pod.as_ref().and_then(|id| case.cluster.pod(id)) {
        Some(pod) => End {
            namespace: pod.meta.namespace().to_owned(),
            labels: Some(pods::labels(case, pod)),
            name: pod.workload().to_owned(),
        },
        None => {
            let namespace = lead
                .namespaces(case)
                .into_iter()
                .find(|namespace| namespace.ends_with("-operator"))
                .unwrap_or_default();
            End {
                name: "its operator".to_owned(),
                namespace,
                labels: None,
            }
        }
    };
    let service = match case
        .addresses
        .owner(failure.peer.as_ref()?, &caller.namespace)?
    {
        Owner::Service(_)
            if failure.mode == Mode::Unavailable && !clue.message.text.contains("timeout") =>
        {
            return None;
        }
        Owner::Service(service) => service,
        Owner::Route(service) => {
            caller = End {
                namespace: "openshift-ingress".to_owned(),
                labels: None,
                name: "the routers".to_owned(),
            };
            service
        }
        Owner::Node(_) => return None,
    };
    let is_on_the_host = |pod: &model::Pod| {
        pods::spec(case, pod).is_some_and(|spec| spec.get("hostNetwork").is_true())
    };
    let backend = pods_behind(case, &service)
        .into_iter()
        .find(|pod| pod.is_sound() && !is_on_the_host(pod))?;
    let server = End {
        namespace: service.namespace().to_owned(),
        labels: Some(pods::labels(case, backend)),
        name: format!("Service {}", service.key()),
    };
    let ports: Vec<&str> = case
        .fields(&service)?
        .at("spec.ports")
        .items()
        .map(|port| port.get("targetPort").or(port.get("port")).text())
        .collect();
    let policies = denying(case, Direction::Ingress, &server, &caller, &ports)
        .or_else(|| denying(case, Direction::Egress, &caller, &server, &ports))?;
    // The oldest began to isolate the pods. Those that came later only allow something more.
    let (policy, spec) = policies
        .iter()
        .max_by_key(|(policy, _)| case.cluster.age(policy.created()))?;
    let title = format!(
        "NetworkPolicy {} keeps {} from reaching {}",
        policy.id().key(),
        caller.name,
        service.name
    );
    let summary = format!(
        "It selects the pods, and no policy there allows {} to connect to {}. Calls fail: {}.",
        caller.name,
        server.name,
        go_error::innermost(&clue.message.text, 200)
    );
    let draft = Draft::new(&RULE, title, summary)
        .about([policy.id(), service])
        .keyed([&*server.name])
        .places([
            &policy.place(),
            &spec.get("policyTypes").or(spec.get("podSelector")).place(),
        ])
        .quotes([&clue.message])
        .step(format!(
            "Add a NetworkPolicy that allows this connection, or remove this one: `{}`",
            naming::command("delete", &policy.id())
        ))
        .caution(
            "Without the policy its pods are open to all. If a tool manages it, change it there.",
        );
    Some(draft)
}

/// The policies that isolate `own` in this direction, if none of them allows `other`.
fn denying<'c>(
    case: &Case<'c>,
    direction: Direction,
    own: &End,
    other: &End,
    ports: &[&str],
) -> Option<Vec<(Stored<'c>, Field<'c>)>> {
    let (kind, rules, peers) = if direction == Direction::Ingress {
        ("Ingress", "ingress", "from")
    } else {
        ("Egress", "egress", "to")
    };
    let isolates = |spec: Field| {
        let is_of_this_kind = match spec.get("policyTypes").strings() {
            Some(kinds) => kinds.iter().any(|one| one == kind),
            None => direction == Direction::Ingress || spec.get(rules).exists(),
        };
        let selector = Selector::stated(spec.get("podSelector"));
        is_of_this_kind
            && selector.is_none_or(|selector| {
                own.labels
                    .as_ref()
                    .is_some_and(|labels| selector.selects(labels))
            })
    };
    let in_namespace = case
        .fields_of(KIND)
        .filter(|(policy, _)| policy.namespace() == own.namespace);
    let policies: Vec<_> = in_namespace
        .map(|(policy, fields)| (policy, fields.get("spec")))
        .filter(|(_, spec)| isolates(*spec))
        .collect();
    let allows = |rule: Field| {
        let is_its_port = |allowed: Field| {
            let is_number = |port: &str| port.parse::<u16>().is_ok();
            let port = allowed.get("port").text();
            !is_number(port)
                || allowed.get("endPort").exists()
                || ports.iter().any(|own| *own == port || !is_number(own))
        };
        let any_or_none = |list: Field, holds: &dyn Fn(Field) -> bool| {
            list.items().next().is_none() || list.items().any(holds)
        };
        any_or_none(rule.get(peers), &|peer| {
            may_be(case, peer, &own.namespace, other)
        }) && any_or_none(rule.get("ports"), &is_its_port)
    };
    let is_allowed = policies
        .iter()
        .any(|(_, spec)| spec.get(rules).items().any(allows));
    (!policies.is_empty() && !is_allowed).then_some(policies)
}

fn may_be(case: &Case, peer: Field, policy_namespace: &str, other: &End) -> bool {
    let selects = |selector: Field, labels: Option<&[String]>| {
        Selector::stated(selector)
            .zip(labels)
            .is_none_or(|(selector, labels)| selector.selects(labels))
    };
    let namespace = case.fields(&ObjectRef::new(
        KindRef::parse("Namespace"),
        "",
        &other.namespace,
    ));
    let mut namespace_labels = namespace
        .map(|fields| relations::labels(fields.at("metadata.labels")))
        .filter(|labels| !labels.is_empty());
    if other.namespace == "openshift-ingress"
        && let Some(labels) = &mut namespace_labels
    {
        labels.extend(ROUTER_LABELS.map(str::to_owned));
    }
    let is_in_namespace = if peer.get("namespaceSelector").exists() {
        selects(peer.get("namespaceSelector"), namespace_labels.as_deref())
    } else {
        other.namespace == policy_namespace || other.namespace.is_empty()
    };
    peer.get("ipBlock").exists()
        || (is_in_namespace && selects(peer.get("podSelector"), other.labels.as_deref()))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_policy_is_blamed_only_if_no_rule_allows_the_call() {
        let rule_for =
            |app: &str| json!([{"from": [{"podSelector": {"matchLabels": {"app": app}}}]}]);
        for (rules, expected) in [
            (rule_for("web"), &[][..]),
            (rule_for("batch"), &["network-policy-blocks"]),
            (json!([]), &["network-policy-blocks"]),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            lab.application("shop", "web");
            lab.application("shop", "db");
            lab.sound_pod_logging("shop", "web", 0..120, "dial tcp db:8080: i/o timeout");
            let spec = json!({"podSelector": {}, "policyTypes": ["Ingress"], "ingress": rules});
            lab.add(
                lab.object("networking.k8s.io/v1", "NetworkPolicy", "deny", 200)
                    .set("metadata/namespace", "shop")
                    .set("spec", spec),
            );
            lab.has_roots(expected);
        }
    }
}
