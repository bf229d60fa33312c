use std::collections::BTreeMap;

use model::{Address, Kind, Node, text::words::list};

use crate::{
    Case,
    components::Component,
    join::evidence::nodes::short,
    rank::{dependency::Target, draft::Draft},
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "address-duplicate",
    explanation: "Two Nodes have the same InternalIP. If both are Ready they take each other's traffic. If one is not, it is probably \
        the same host under an old name.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut by_address: BTreeMap<&str, Vec<(&Node, &Address)>> = BTreeMap::new();
    for node in case.cluster.nodes.iter() {
        // A cleaned gather gives all Nodes one stand-in.
        let own = node.addresses.iter().find(|one| {
            one.kind == "InternalIP"
                && one
                    .address
                    .parse::<std::net::IpAddr>()
                    .is_ok_and(|ip| !ip.is_loopback())
        });
        if let Some(address) = own {
            by_address
                .entry(&address.address)
                .or_default()
                .push((node, address));
        }
    }
    by_address
        .into_iter()
        .filter(|(_, nodes)| nodes.len() == 2)
        .map(|(address, nodes)| draft(address, &nodes))
        .collect()
}

fn draft(address: &str, nodes: &[(&Node, &Address)]) -> Draft {
    let names: Vec<&str> = nodes.iter().map(|(node, _)| &*node.meta.name).collect();
    let are_ready = nodes.iter().all(|(node, _)| node.is_ready());
    let (summary, step) = if are_ready {
        (
            "Two hosts that share an address take each other's traffic, and the pod network's tunnels to them fail.",
            "Give one of the hosts its own address, in DHCP or in its static configuration.",
        )
    } else {
        (
            "One of them is not Ready. The host has probably come back under another name, or its address was given to a new one.",
            "If the old Node's host is gone or renamed, delete that Node. Otherwise restore the host's name or address.",
        )
    };
    Draft::new(
        &RULE,
        format!(
            "Nodes {} have the same address, {address}",
            list(&names.iter().map(|name| short(name)).collect::<Vec<_>>(), 2)
        ),
        summary,
    )
    .certainty(report::Certainty::Likely)
    .common_if(true)
    .about_named(Kind::Node, &names)
    .places(nodes.iter().map(|(_, address)| &address.place))
    .step(step.to_owned())
    .affects(names.iter().map(|name| Target::node(name)))
    .affects_if(are_ready, [Target::Part(Component::NETWORK)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn it_explains_a_node_that_is_not_ready() {
        let mut lab = Lab::new("None", Upi);
        for (name, ready) in [("old", "Unknown"), ("new", "True")] {
            let node = lab.object("v1", "Node", name, 9000).set(
                "status/addresses",
                json!([{"type": "InternalIP", "address": "192.0.2.7"}]),
            );
            lab.add(node.condition(lab.condition("Ready", ready, 60, "")));
        }
        lab.has_root("address-duplicate", "192.0.2.7");
    }
}
