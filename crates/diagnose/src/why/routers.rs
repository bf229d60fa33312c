use std::collections::{BTreeMap, BTreeSet};

use model::{
    KindRef, ObjectRef, Place,
    text::words::{count, shell},
};
use report::{Certainty, Table};

use super::{Rereader, hops};
use crate::{Case, Draft, rules::Rule};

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
    let unserved: Vec<_> = routes
        .iter()
        .filter(|(_, backends)| backends.iter().any(|backend| backend.servers == 0))
        .collect();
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
        unserved.len()
    );
    hops::push(way, "HAProxy", Some(unserved.is_empty()), found);
    unserved
        .into_iter()
        .take(MOST)
        .map(|(&(namespace, name), backends)| draft(case, namespace, name, backends))
        .collect()
}

fn draft(case: &Case, namespace: &str, name: &str, backends: &[Backend]) -> Draft {
    let route = ObjectRef::new(KindRef::parse("Route.route.openshift.io"), namespace, name);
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
            "Its Service has no ready pod, or none with the Route's target port. That is also so if its application is scaled to zero.".to_owned(),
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
    .warning_if(true)
    .about([route])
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
}
