use crate::components::Component;
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::evidence::{
        nodes::{host_in, short},
        probes::Peer,
    },
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::text::words::{agree, list, shell};
use report::Certainty;

use super::{Failing, cut_off_sources, failing, with_checks};

pub(crate) const RULE: Rule = Rule {
    name: "endpoint-unreachable",
    explanation: "The network's checks have been unable to resolve the API's name, or to reach its load balancer or a \
        Service, for 5 minutes. Many sound clusters keep pods from the external load balancer, so one that was \
        never reached is a note.",
    check,
    ..Rule::BASE
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum What {
    Name,
    LoadBalancer,
    Service,
}

fn check(case: &Case) -> Vec<Draft> {
    let cut_off = cut_off_sources(case);
    let mut groups: BTreeMap<What, Vec<Failing>> = BTreeMap::new();
    for (probe, failure) in failing(case)
        .filter(|(probe, _)| probe.peer.node().is_none() && !cut_off.contains(&*probe.source))
    {
        let what = match probe.peer {
            _ if failure.is_dns => What::Name,
            Peer::LoadBalancer { .. } => What::LoadBalancer,
            _ => What::Service,
        };
        groups.entry(what).or_default().push((probe, failure));
    }
    groups
        .into_iter()
        .map(|(what, checks)| draft(case, what, &checks))
        .collect()
}

fn draft(case: &Case, what: What, checks: &[Failing]) -> Draft {
    let (probe, host) = (checks[0].0, host_in(checks[0].0.endpoint));
    let endpoints: Vec<&str> = checks.iter().map(|(probe, _)| probe.endpoint).collect();
    let summary = format!(
        "From a pod on {}, {} {} not answer.",
        short(&probe.source),
        list(&endpoints, 3),
        agree(endpoints.len(), "does", "do")
    );
    let draft = match what {
        What::Name => Draft::new(&RULE, format!("Pods cannot resolve the name {host}"), summary)
            .step(format!(
                "See whether the Node's own DNS servers know it: `oc \
                debug node/{} -- chroot /host getent hosts {}`",
                shell(&probe.source),
                shell(host)
            ))
            .step("If they do, read the cluster's DNS log: `oc -n openshift-dns logs ds/dns-default -c dns`".to_owned())
            .affects([Target::Part(Component::DNS)])
            .depends_on(Basis::Shared, [Target::PodsIn("openshift-dns".to_owned())]),
        What::LoadBalancer => {
            Draft::new(&RULE, format!("The API's load balancer at {host} cannot be reached"), summary)
                .step(
                    "Check that the load balancer is up, lists every master on port 6443, \
                and that no firewall stands between it and the Nodes."
                        .to_owned(),
                )
                .affects([Target::Part(Component::API)])
                .depends_on(Basis::Shared, [Target::PodsIn("openshift-kube-apiserver".to_owned())])
        }
        What::Service => Draft::new(&RULE, format!("Pods cannot reach the Service at {}", probe.endpoint), summary)
            .step(
                "See whether it has endpoints: `oc get endpointslices -A | grep -e apiserver -e network-check`"
                    .to_owned(),
            )
            .affects([Target::Part(Component::NETWORK)]),
    };
    let is_kept_out = |(probe, _): &Failing| {
        probe.peer == Peer::LoadBalancer { is_internal: false } && !probe.has_succeeded
    };
    let draft = draft
        .certainty(Certainty::Likely)
        .warning()
        .keyed([format!("{what:?}")])
        .effect("The check fails")
        .usually_depends_on([
            Target::Whole(Component::NETWORK),
            Target::Whole(Component::API),
            Target::Part(Component::NETWORK),
        ])
        .significance(if checks.iter().all(is_kept_out) {
            Significance::Note
        } else {
            Significance::Fault
        });
    with_checks(case, draft, checks)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn tells_a_name_from_a_load_balancer() {
        on_platforms(Upi, |mut lab| {
            lab.add(
                lab.probe(
                    "worker-a",
                    "load-balancer-api-external",
                    Some((500, "i/o timeout")),
                )
                .set("status/successes", ()),
            );
            assert_eq!(lab.has_roots(&[]).len(), 1);
            let internal = lab.probe(
                "worker-a",
                "load-balancer-api-internal",
                Some((20, "i/o timeout")),
            );
            lab.add(internal.clone());
            lab.has_root("endpoint-unreachable", "load balancer");
            lab.add(internal.set("status/conditions/0/reason", "DNSError"));
            lab.has_root("endpoint-unreachable", "cannot resolve");
        });
    }
}
