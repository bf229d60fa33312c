use model::{
    ObjectRef,
    document::Field,
    failure::{Failure, Mode},
};
use regex::regex;
use report::Certainty;

use super::{called, of_application};
use crate::{
    Case,
    follow::ports::failed_call,
    join::{
        addresses::service_named,
        workloads::{Namespace, Workload},
    },
    rank::{
        dependency::{Basis, Target},
        draft::Draft,
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "address-unserved",
    explanation: "A workload's variable has the address of a Service that does not exist, or of a port that the Service lacks. Unused \
        variables are common, so it takes a failing call, a workload of that name, or a Service whose name differs by a letter or two.",
    check,
    ..Rule::BASE
};

/// Each is held against every Service and log of its namespace.
const MOST_JUDGED: usize = 50;

struct Called<'c> {
    caller: &'c Workload<'c>,
    variable: Field<'c>,
    service: ObjectRef,
    port: Option<&'c str>,
}

fn check(case: &Case) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (name, namespace) in case
        .topology
        .namespaces()
        .filter(|(name, _)| case.store.is_complete("Service", name))
    {
        let addresses = namespace
            .workloads
            .iter()
            .filter(|workload| workload.wanted > 0)
            .flat_map(addresses);
        for draft in addresses
            .filter(|one| one.service.namespace() == name && !is_served(namespace, one))
            .take(MOST_JUDGED)
            .filter_map(|one| draft(case, namespace, &one))
        {
            // Several workloads lack the same Service.
            match drafts
                .iter_mut()
                .find(|known| known.key == draft.key && known.subjects[0].namespace() == name)
            {
                Some(known) => known.subjects.extend(draft.subjects),
                None => drafts.push(draft),
            }
        }
    }
    drafts
}

/// The Services whose addresses a workload's variables hold.
pub(crate) fn called_by(workload: &Workload) -> Vec<ObjectRef> {
    addresses(workload).map(|address| address.service).collect()
}

fn is_served(namespace: &Namespace, address: &Called) -> bool {
    let has_port = |service: &crate::join::workloads::Service| {
        address
            .port
            .is_none_or(|port| service.ports().any(|own| own.get("port").text() == port))
    };
    namespace
        .service(&address.service.name)
        .is_some_and(has_port)
}

/// The variables that hold `host:port`, a URL, or by their name a host.
fn addresses<'c>(workload: &'c Workload<'c>) -> impl Iterator<Item = Called<'c>> {
    let variables = workload
        .fields
        .at("spec.template.spec.containers")
        .items()
        .flat_map(|container| container.get("env").items());
    variables.filter_map(move |variable| {
        let found = regex!(r"^(?<scheme>[a-z+:]+://)?(?:[^@/]*@)?(?<host>[a-z][a-z0-9.-]*)(?::(?<port>[0-9]{2,5}))?(?:/.*)?$").captures(variable.get("value").text())?;
        let port = found.name("port").map(|port| port.as_str());
        // An image with its tag has the same form, and so may a password.
let name = variable.get("name").text();
let is_an_address = name.ends_with("HOST") || found["host"].contains(".svc") || (port.is_some() && regex!("(ADDR|ADDRESS|ENDPOINT|SERVERS?|SERVICE|UR[IL])$").is_match(name));
if !is_an_address && found.name("scheme").is_none() { return None; }
        Some(Called { caller: workload, variable, service: service_named(&found["host"], workload.id.namespace())?, port })
    })
}

fn draft(case: &Case, namespace: &Namespace, address: &Called) -> Option<Draft> {
    let Called {
        caller,
        variable,
        service,
        port,
    } = address;
    let (name, who) = (variable.get("name").text(), called(&caller.id));
    let is_to_it = |failure: &Failure| {
        let to = failure.peer.as_ref().filter(|peer| {
            service_named(&peer.host, service.namespace()).as_ref() == Some(service)
        });
        let owner = failure
            .peer
            .as_ref()
            .and_then(|peer| case.addresses.owner(peer, service.namespace()));
        (to.is_some() && failure.mode != Mode::Failed)
            || (owner == Some(crate::join::addresses::Owner::Service(service.clone()))
                && failure.mode.is_lost_call())
    };
    let edit = naming::command("edit", &caller.id);
    let (draft, is_plain) = match namespace.service(&service.name) {
        Some(found) => {
            let ports: Vec<&str> = found.ports().map(|one| one.get("port").text()).collect();
            // A headless Service gives the pods' own addresses, with any port.
            let port = port.filter(|port| {
                !ports.contains(port)
                    && !ports.is_empty()
                    && found.spec.get("clusterIP").text() != "None"
                    && found.spec.get("type").text() != "ExternalName"
            })?;
            let title = format!(
                "{who} calls port {port} of Service {}, which has {}",
                service.name,
                ports.join(", ")
            );
            let draft = of_application(
                &RULE,
                title,
                format!("The address is in its variable {name}."),
            )
            .step(format!("Correct the port in {name}: `{edit}`"));
            (
                draft
                    .keyed([&*service.name, port])
                    .places([&found.stored.place()]),
                true,
            )
        }
        None => {
            // `redis-2` is no misspelling of `redis-1`.
            let letters = |name: &str| name.replace(|one: char| one.is_ascii_digit(), "");
            let namesake = namespace
                .workloads
                .iter()
                .find(|workload| workload.id.name == service.name && workload.id != caller.id);
            let is_close = |other: &&str| {
                service.name.len() > 5
                    && letters(other) != letters(&service.name)
                    && strsim::damerau_levenshtein(other, &service.name) <= 2
            };
            let meant = namespace
                .services
                .iter()
                .map(|other| other.stored.name())
                .find(is_close);
            let title = format!("{who} calls Service {}, which does not exist", service.name);
            let draft = of_application(
                &RULE,
                title,
                format!("The address is in its variable {name}."),
            )
            .and(meant.map(|meant| format!("It is probably misspelt, and means {meant}.")))
            .and(
                namesake
                    .map(|workload| format!("{} exists, without a Service.", called(&workload.id))),
            )
            .step(format!("Create the Service, or correct {name}: `{edit}`"))
            .keyed([&*service.name])
            .depends_on_if(
                meant.is_none(),
                Basis::Shared,
                [Target::Absent(service.clone())],
            );
            (
                draft,
                meant.is_some() || namesake.is_some_and(|workload| workload.ready > 0),
            )
        }
    };
    let failed = failed_call(case, service.namespace(), is_to_it);
    (is_plain || failed.is_some()).then(|| {
        draft
            .certainty(if failed.is_some() {
                Certainty::Established
            } else {
                Certainty::Likely
            })
            .about([caller.id.clone()])
            .places([&variable.get("name").place()])
            .quotes(failed.map(|(_, line)| &line.message))
            .affects([
                Target::Object(caller.id.clone()),
                Target::Object(service.clone()),
            ])
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn an_address_counts_if_it_is_nearly_right() {
        let calling = |address: &str| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.application("shop", "catalogue");
            lab.add(lab.deployment("shop", "web").set(
                "spec/template/spec/containers/0/env",
                json!([{"name": "CATALOGUE_ADDR", "value": address}]),
            ));
            lab
        };
        calling("catalogue:8080").is_quiet();
        calling("assistant:80").is_quiet();
        calling("catalogue2:8080").is_quiet();
        calling("http://catalogu:8080/api").has_root("address-unserved", "means catalogue");
        calling("catalogue:8081").has_root(
            "address-unserved",
            "calls port 8081 of Service catalogue, which has 8080",
        );
    }
}
