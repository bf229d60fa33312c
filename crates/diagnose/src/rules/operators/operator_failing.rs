use crate::components::Component;
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Dependency, Target},
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    Condition, Kind, Log, Operator, Status,
    digest::Failing,
    text::{
        self,
        excerpt::clip,
        go_error,
        time::{MINUTE, duration},
        words::shell,
    },
};
use regex::regex;

use crate::rank::needs;

pub(crate) const RULE: Rule = Rule {
    name: "operator-failing",
    explanation: "A ClusterOperator has been unavailable or degraded for 5 minutes. It is usually a victim. If \
        nothing in the input explains it, it stands as a root cause, marked as a symptom, with the command that \
        would tell more.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut contents: BTreeMap<&str, Contents> = BTreeMap::new();
    for log in &case.cluster.logs {
        contents
            .entry(log.source.namespace.as_deref().unwrap_or_default())
            .or_default()
            .logs
            .push(log);
    }
    for resource in crate::join::failing::all(case) {
        contents
            .entry(resource.object.namespace())
            .or_default()
            .resources
            .push(resource);
    }
    let of_operator = |operator: &Operator| {
        let namespaces = case.namespaces.of(&operator.meta.name).iter();
        let own: Vec<&Contents> = namespaces
            .filter_map(|namespace| contents.get(namespace.as_str()))
            .collect();
        draft(case, operator, &own)
    };
    case.cluster
        .operators
        .iter()
        .filter(|operator| operator.failures().next().is_some())
        .map(of_operator)
        .collect()
}

/// What one namespace holds that may give clues.
#[derive(Default)]
struct Contents<'c> {
    logs: Vec<&'c Log>,
    resources: Vec<&'c Failing>,
}

/// All that a failing operator says about its failure.
fn complaint(operator: &Operator) -> String {
    let progressing = operator
        .unavailable()
        .and(operator.conditions.when("Progressing", Status::True));
    operator
        .failures()
        .chain(progressing)
        .map(|condition| condition.sourced_text().text)
        .collect::<Vec<_>>()
        .join("\n")
}

/// What its message names, its own pods, and then what it usually depends on.
pub(crate) fn dependencies_of(case: &Case, operator: &Operator) -> Vec<Dependency> {
    let (name, complaint) = (&operator.meta.name, complaint(operator));
    let cluster = case.cluster;
    let tells_of_nodes = complaint.contains("not ready");
    let named = |word: &str| {
        let node =
            (cluster.nodes.get(word).is_some() || tells_of_nodes).then(|| Target::node(word));
        let pool = (name == "machine-config" && cluster.pools.get(word).is_some())
            .then(|| Target::pool(word));
        let is_ready = cluster.nodes.get(word).is_some_and(|node| node.is_ready());
        let names_a_machine =
            cluster.machines.get(word).is_some() && !is_ready && name != "machine-api";
        // Other operators' names, such as "network", are everyday words.
        let is_an_operator = word != name
            && word.contains('-')
            && complaint.contains(&format!("{word} not ready"))
            && cluster.operators.get(word).is_some();
        [
            node,
            pool,
            names_a_machine.then(|| Target::machine(word)),
            is_an_operator.then(|| Target::operator(word)),
        ]
    };
    let contents = |namespace: String| {
        [
            Target::PodsIn(namespace.clone()),
            Target::ObjectsIn(namespace),
        ]
    };
    let own = case.namespaces.of(name).iter().cloned().flat_map(contents);
    let facts = [
        Dependency {
            on: own.collect(),
            basis: Basis::Shared,
        },
        Dependency {
            on: text::names(&complaint).flat_map(named).flatten().collect(),
            basis: Basis::Named,
        },
    ];
    let with_jobs = if text::holds(&complaint, "job") {
        case.namespaces.of(name)
    } else {
        &[]
    };
    let jobs = with_jobs.iter().cloned().map(Target::JobsIn);
    let jobs = Dependency {
        on: jobs.collect(),
        basis: Basis::Named,
    };
    let clauses: Vec<&str> = complaint.lines().collect();
    facts
        .into_iter()
        .chain([jobs])
        .chain(needs::of_operator(name, &clauses))
        .collect()
}

fn draft<'c>(case: &Case<'c>, operator: &Operator, own: &[&Contents<'c>]) -> Draft {
    let name = &operator.meta.name;
    let state = match (operator.unavailable(), operator.degraded()) {
        (Some(_), Some(_)) => "unavailable and degraded",
        (Some(_), None) => "unavailable",
        _ => "degraded",
    };
    // The Degraded message usually says why; the Available one only what.
    let telling = operator
        .degraded()
        .into_iter()
        .chain(operator.unavailable())
        .find(|one| !one.message.is_empty());
    let ages: Option<Vec<_>> = operator
        .failures()
        .map(|one| case.cluster.age(one.since))
        .collect();
    let age = ages
        .and_then(|ages| ages.into_iter().max())
        .or_else(|| case.cluster.age(operator.unavailable()?.since));
    let how_long = age
        .map(|age| format!("It has been so for {}. ", duration(age)))
        .unwrap_or_default();
    let says = telling.map_or("The input does not hold its message.".to_owned(), |one| {
        format!("It says: {}", clip(&text::unescape(&one.message), 450))
    });
    let own_logs = own
        .iter()
        .flat_map(|contents| contents.logs.iter().copied());
    let logs = own_logs.filter(|log| {
        name == "etcd"
            || log
                .source
                .pod
                .as_ref()
                .is_some_and(|pod| pod.contains("operator"))
    });
    let of_logs = logs
        .flat_map(|log| {
            case.log_clues(
                log,
                if name == "etcd" {
                    Source::Pod
                } else {
                    Source::Operator
                },
            )
        })
        .filter(|clue| Clue::repeats(&[clue], 3))
        .map(Clue::nearby);
    let own_resources = own
        .iter()
        .flat_map(|contents| contents.resources.iter().copied());
    let of_resources = own_resources
        .filter(|resource| !crate::join::failing::is_often_harmless(&resource.object.kind))
        .flat_map(|resource| &resource.faults)
        .filter(|fault| !fault.is_wait)
        .flat_map(|fault| Clue::parts(fault.message.clone(), Source::Resource));
    let part =
        Component::of_operator(name).filter(|component| component.description().reports_health);
    let title = format!(
        "{} is {state}{}",
        naming::name_or(name, "The operator"),
        telling.map(gist).unwrap_or_default()
    );
    let draft = operator.failures().fold(
        Draft::new(&RULE, title, format!("{how_long}{says}")),
        |draft, one| draft.quote(&one.place, text::excerpt::head(&one.message, 80)),
    );
    draft
        .symptom()
        .keyed([name])
        .keyed_by_error(telling.and_then(|one| one.message.lines().next()))
        .warning_if(operator.unavailable().is_none())
        .about_named(Kind::Operator, [name])
        .clues(
            operator
                .degraded()
                .into_iter()
                .chain(operator.unavailable())
                .flat_map(|one| Clue::condition(one, Source::Operator)),
        )
        .clues(of_resources)
        .clues(of_logs)
        .step(format!(
            "Read its conditions in full: `oc describe clusteroperator {}`",
            shell(name)
        ))
        .step(format!(
            "Look for its failing pods: `oc get pods -A -o wide | grep {}`",
            shell(name.trim_start_matches("openshift-"))
        ))
        .step(
            (!case.has_pod_logs()).then(|| {
                "Or collect everything, and open that here: `oc adm must-gather`".to_owned()
            }),
        )
        .affects([Target::operator(name)])
        .affects_if(operator.unavailable().is_some(), part.map(Target::Part))
        .depends_on(Basis::StaleClaim, [Target::StaleClaim(name.clone())])
        .dependencies(dependencies_of(case, operator))
        .depends_on(Basis::TrueClaim, [Target::TrueClaim(name.clone())])
        .depends_on(
            Basis::LastResort,
            (!case.has_pod_logs()).then_some(Target::Whole(Component::INSTALL)),
        )
        .aged(age, 5 * MINUTE)
}

/// `: the heart of the message`, from its first sub-condition.
fn gist(condition: &Condition) -> String {
    let first = condition.message.lines().next().unwrap_or_default();
    go_error::gist(
        &regex!(r"^[A-Za-z_]*(Degraded|Available): ").replace(first, ""),
        80,
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn fires_after_five_minutes() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.degraded("dns", 3, "the tape is upside down"));
            lab.is_quiet();
            lab.add(lab.degraded("dns", 6, "the tape is upside down"));
            lab.has_root(
                "operator-failing",
                "dns is degraded: the tape is upside down",
            );
        });
    }

    #[test]
    fn a_dependency_holds_only_if_the_message_fits() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.unavailable("ingress", 60, "the tape is upside down"));
            lab.add(lab.degraded("authentication", 50, "its route does not answer"));
            lab.has_roots(&["operator-failing"]);
            lab.add(lab.degraded("authentication", 50, "the template has a typo"));
            lab.has_roots(&["operator-failing", "operator-failing"]);
        });
    }

    #[test]
    fn follows_from_a_crash_in_a_namespace_that_it_relates() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.crashing_pod("openshift-reels", "winder", 9));
            let operator = lab.degraded("tape", 30, "it does not turn");
            lab.add(operator.clone());
            lab.has_roots(&["container-crash-loop", "operator-failing"]);
            lab.add(operator.set(
                "status/relatedObjects",
                json!([{"resource": "namespaces", "name": "openshift-reels"}]),
            ));
            lab.has_roots(&["container-crash-loop"]);
        });
    }

    #[test]
    fn a_reason_among_many_says_where_to_look() {
        with_snapshot(|| {
            let line = "level=error msg=Cluster operator authentication Degraded is True with \
                IngressStateEndpoints_MissingSubsets::OAuthServerRoute_InvalidCanonicalHost: no subsets\n";
            pasted(line, &["oauth-route-not-admitted"]);
        });
    }
}
