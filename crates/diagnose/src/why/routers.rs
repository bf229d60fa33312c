use std::collections::{BTreeMap, BTreeSet};

use model::{
    KindRef, ObjectRef, Place,
    text::words::{count, shell},
};
use report::{Certainty, Table};

use super::{Rereader, answer::note, hops};
use crate::{
    Case, Draft,
    join::workloads::{ROUTE, Workload},
    rules::{Rule, applications::called},
};

pub(super) const RULE: Rule = Rule {
    name: "route-without-server",
    explanation: "In an answer about routes: a router's HAProxy configuration has no server for a Route, so it answers 503.",
    ..Rule::BASE
};

const MOST: usize = 5;

/// One Route in one router's configuration.
struct Backend {
    place: Place,
    servers: usize,
}

/// Adds HAProxy's row to `way`.
pub(super) fn check(case: &Case, rereader: &dyn Rereader, way: &mut Table) -> Vec<Draft> {
    let configs = rereader.files("/haproxy.config");
    let mut routes: BTreeMap<(&str, &str), Vec<Backend>> = BTreeMap::new();
    for (path, text) in &configs {
        let mut open = None;
        for (number, line) in (1..).zip(text.lines()) {
            if let Some(name) = line.strip_prefix("backend ") {
                // As in `be_edge_http:shop:cart`. HAProxy's own backends have no colon.
                open = name
                    .trim()
                    .split_once(':')
                    .and_then(|(_, route)| route.split_once(':'));
                if let Some(route) = open {
                    routes.entry(route).or_default().push(Backend {
                        place: Place::new(path, number, line),
                        servers: 0,
                    });
                }
            } else if line.trim_start().starts_with("server ")
                && let Some(backend) = open.and_then(|route| routes.get_mut(&route)?.last_mut())
            {
                backend.servers += 1;
            }
        }
    }
    if configs.is_empty() {
        hops::push(
            way,
            "HAProxy",
            None,
            "No router's haproxy.config is in the input.".to_owned(),
        );
        return Vec::new();
    }
    let (mut unserved, mut idle) = (Vec::new(), Vec::new());
    for (&(namespace, name), backends) in &routes {
        if backends.iter().all(|backend| backend.servers > 0) {
            continue;
        }
        let route = ObjectRef::new(KindRef::parse(ROUTE), namespace, name);
        match scaled_to_zero(case, &route) {
            Some(workload) => idle.push(idle_draft(route, workload, backends)),
            None => unserved.push(draft(case, route, backends)),
        }
    }
    let uneven = routes
        .values()
        .filter(|backends| {
            backends
                .iter()
                .map(|backend| backend.servers)
                .collect::<BTreeSet<_>>()
                .len()
                > 1
        })
        .count();
    let found = format!(
        "The configurations of {} hold {}. Without a server: {}. With other servers on one router than on another: {uneven}.",
        count(configs.len(), "router pod"),
        count(routes.len(), "Route"),
        unserved.len() + idle.len()
    );
    hops::push(way, "HAProxy", Some(unserved.is_empty()), found);
    unserved.into_iter().chain(idle).take(MOST).collect()
}

/// A workload behind the Route, if none of them is meant to have a pod.
fn scaled_to_zero<'c>(case: &'c Case, route: &ObjectRef) -> Option<&'c Workload<'c>> {
    let namespace = case.topology.namespace(route.namespace())?;
    let service = namespace.service(case.fields(route)?.at("spec.to.name").text())?;
    let largest = namespace.behind(service).max_by_key(|one| one.wanted)?;
    (largest.wanted == 0).then_some(largest)
}

/// It explains a 503, but somebody wanted it so.
fn idle_draft(route: ObjectRef, workload: &Workload, backends: &[Backend]) -> Draft {
    let title = format!(
        "{} answers 503, since {} is scaled to zero",
        called(&route),
        called(&workload.id)
    );
    let step = format!(
        "If it should run, scale it up: `oc -n {} scale {}/{} --replicas=1`",
        shell(route.namespace()),
        workload.id.kind.name.to_lowercase(),
        shell(&workload.id.name)
    );
    note(
        Draft::new(&RULE, title, "The router has no pod to send a request to.")
            .keyed([route.namespace(), &route.name])
            .about([route, workload.id.clone()])
            .places(backends.iter().map(|backend| &backend.place))
            .step(step),
    )
}

fn draft(case: &Case, route: ObjectRef, backends: &[Backend]) -> Draft {
    let (namespace, name) = (route.namespace(), &*route.name);
    let empty: Vec<&Place> = backends
        .iter()
        .filter(|backend| backend.servers == 0)
        .map(|backend| &backend.place)
        .collect();
    let service = case
        .fields(&route)
        .and_then(|fields| fields.at("spec.to.name").string());
    let (summary, step) = if empty.len() == backends.len() {
        let step = format!(
            "Look at the pods behind its Service, and at its port: `oc -n {} get endpoints {}`",
            shell(namespace),
            service.as_deref().map(shell).unwrap_or_default()
        );
        (
            "Its Service has no ready pod, or none with the Route's target port.".to_owned(),
            step,
        )
    } else {
        let step = "Read that router's log for a failed reload: `oc -n openshift-ingress logs -l ingresscontroller.operator.openshift.io/deployment-ingresscontroller`";
        (
            format!(
                "{} of {} routers have one, so only some requests fail.",
                backends.len() - empty.len(),
                backends.len()
            ),
            step.to_owned(),
        )
    };
    Draft::new(
        &RULE,
        format!("The router has no server for Route {namespace}/{name}, and answers 503"),
        summary,
    )
    .certainty(Certainty::Likely)
    .warning()
    .about([route.clone()])
    .keyed([namespace, name])
    .places(empty)
    .step(step)
}

#[cfg(test)]
mod tests {
    use crate::{
        rules::check::*,
        why::{Question, Symptom},
    };

    #[test]
    fn a_backend_without_a_server_is_the_answer() {
        let mut lab = Lab::new("AWS", Ipi);
        let config = "backend be_http:shop:cart\n  server pod:cart-1 10.128.0.5:80\nbackend be_secure:shop:till\n  mode http\nbackend be_sni\n  server fe_sni unix@/a\n";
        lab.file(
            "ingress_controllers/default/router-1/haproxy.config",
            config,
        );
        let answer = lab.why(Question::Symptom(Symptom::in_words("503").unwrap()));
        assert_eq!(
            answer
                .findings
                .iter()
                .map(|one| &*one.title)
                .collect::<Vec<_>>(),
            ["The router has no server for Route shop/till, and answers 503"]
        );
        assert_eq!(answer.findings[0].evidence[0].line, 3);
    }

    #[test]
    fn an_application_that_is_scaled_to_zero_is_named_and_is_no_fault() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(lab.deployment("shop", "till").set("spec/replicas", 0));
        lab.add(lab.service("shop", "till"));
        lab.add(
            lab.object("route.openshift.io/v1", "Route", "till", 3600)
                .set("metadata/namespace", "shop")
                .set("spec/to/name", "till"),
        );
        lab.file(
            "ingress_controllers/default/router-1/haproxy.config",
            "backend be_secure:shop:till\n  mode http\n",
        );
        let answer = lab.why(Question::Symptom(Symptom::in_words("503").unwrap()));
        assert_eq!(
            (&*answer.findings[0].title, answer.findings[0].severity),
            (
                "Route shop/till answers 503, since Deployment shop/till is scaled to zero",
                report::Severity::Info
            )
        );
    }
}
