//! Replays a namespace's EgressFirewall for a call that leaves the cluster and gets no answer.

use std::net::IpAddr;

use ipnet::IpNet;
use model::{
    document::Field,
    failure::{Address, Mode},
    text::go_error,
};

use super::{Found, lead::Lead};
use crate::{
    Case,
    rank::{
        draft::{Draft, Significance},
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "egress-firewall-blocks",
    explanation: "A pod's calls to a server outside the cluster time out, and the first rule of its namespace's EgressFirewall that \
        fits the server denies it.",
    reads: &[(KINDS[0], &["spec.egress"]), (KINDS[1], &["spec.egress"])],
    ..Rule::BASE
};

/// OVN's, and that of OpenShift SDN.
const KINDS: [&str; 2] = [
    "EgressFirewall.k8s.ovn.org",
    "EgressNetworkPolicy.network.openshift.io",
];

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let namespace = lead.pods.first()?.meta.namespace();
    let (firewall, fields) = KINDS
        .into_iter()
        .flat_map(|kind| case.fields_of(kind))
        .find(|(one, _)| one.namespace() == namespace)?;
    let (failure, clue) = lead
        .lost_calls()
        .into_iter()
        .find(|(failure, _)| failure.mode == Mode::TimedOut)?;
    let peer = failure.peer?;
    if case.addresses.is_of_a_pod(&peer.host) || case.addresses.owner(&peer, namespace).is_some() {
        return None;
    }
    let dialled = regex::regex!(r"dial tcp ([0-9.]+):").captures(&clue.message.text);
    let address = dialled
        .map_or(peer.host.parse(), |found| found[1].parse())
        .ok()?;
    let rule = fields
        .at("spec.egress")
        .items()
        .find(|rule| may_fit(*rule, &peer, address))?;
    let range = rule.at("to.cidrSelector");
    if rule.get("type").text() != "Deny" || !range.exists() || rule.get("ports").exists() {
        return None;
    }
    let id = firewall.id();
    let title = format!(
        "{} {} denies the calls of its pods to {peer}",
        id.kind.name,
        id.key()
    );
    let summary = format!(
        "Its first rule that fits {address} denies {}. Calls fail: {}.",
        range.text(),
        go_error::innermost(&clue.message.text, 250)
    );
    let cause = Draft::new(&RULE, title, summary)
        .significance(Significance::Common)
        .places([&range.place()])
        .quotes([&clue.message])
        .step(format!(
            "Put a rule that allows this server before it: `{}`",
            naming::command("edit", &id)
        ))
        .about([id]);
    Some(Found {
        cause,
        way: "this firewall stands on the way of its calls".to_owned(),
    })
}

/// A rule by name may fit a call of which only the address is known.
fn may_fit(rule: Field, peer: &Address, address: IpAddr) -> bool {
    match rule.at("to.dnsName").string() {
        Some(name) => {
            peer.host.parse::<IpAddr>().is_ok() || peer.host.ends_with(name.trim_start_matches('*'))
        }
        None => rule
            .at("to.cidrSelector")
            .text()
            .parse::<IpNet>()
            .is_ok_and(|range| range.contains(&address)),
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_first_rule_that_fits_decides() {
        for (allowed, root) in [
            ("10.0.0.0/16", "egress-firewall-blocks"),
            ("192.0.2.0/24", "application-crashing"),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            let rules = json!([{"type": "Allow", "to": {"cidrSelector": allowed}}, {"type": "Deny", "to": {"cidrSelector": "0.0.0.0/0"}}]);
            lab.add(
                lab.object("k8s.ovn.org/v1", "EgressFirewall", "default", 900)
                    .set("metadata/namespace", "shop")
                    .set("spec/egress", rules),
            );
            lab.add(lab.crashing_pod("shop", "cart", 8).of_deployment("cart"));
            lab.log(
                ["shop", "cart", "cart"],
                2,
                'E',
                "dial tcp 192.0.2.7:5432: i/o timeout",
            );
            lab.has_root(root, "192.0.2.7");
        }
    }
}
