//! Replays how the nodelink controller finds a Node's Machine: by provider ID, then by address, never by name.

use std::collections::BTreeMap;

use model::{Address, Cluster, Machine, Node};

pub enum Match<'c> {
    One(&'c Machine),
    /// Two matches link nothing.
    Several(Vec<&'c Machine>),
    None,
}

#[derive(Default)]
pub(crate) struct Nodelink<'c> {
    by_provider_id: BTreeMap<&'c str, Vec<&'c Machine>>,
    by_address: BTreeMap<&'c str, Vec<&'c Machine>>,
}

impl<'c> Nodelink<'c> {
    pub(crate) fn new(cluster: &'c Cluster) -> Self {
        let mut nodelink = Self::default();
        for machine in cluster.machines.iter() {
            // Insights masks provider IDs with x.
            if let Some(id) = machine
                .provider_id
                .as_deref()
                .filter(|id| !id.contains("xxxx"))
            {
                nodelink.by_provider_id.entry(id).or_default().push(machine);
            }
            for address in machine.internal_ips() {
                let machines = nodelink.by_address.entry(address).or_default();
                if machines
                    .last()
                    .is_none_or(|last| last.meta.name != machine.meta.name)
                {
                    machines.push(machine);
                }
            }
        }
        nodelink
    }

    pub(crate) fn replay(&self, node: &Node) -> Match<'c> {
        let by_id = node
            .provider_id
            .as_deref()
            .and_then(|id| self.by_provider_id.get(id));
        match by_id
            .or_else(|| self.by_address.get(first_address(node)?))
            .map(Vec::as_slice)
        {
            None | Some([]) => Match::None,
            Some([machine]) => Match::One(machine),
            Some(machines) => Match::Several(machines.to_vec()),
        }
    }
}

/// The only address of a Node that nodelink looks at.
pub(crate) fn first_address(node: &Node) -> Option<&str> {
    Address::of_kinds(&node.addresses, &["InternalIP"]).next()
}
