//! Finds the Node that a short name or an address means.

use std::collections::BTreeMap;

use model::store::{Reads, Store};

pub(super) const READS: &[Reads] = &[(
    "Node",
    &[
        "status.addresses",
        "status.nodeInfo.containerRuntimeVersion",
    ],
)];

pub struct NodeNames<'s>(BTreeMap<&'s str, &'s str>);

impl<'s> NodeNames<'s> {
    pub(super) fn new(store: &'s Store) -> Self {
        let mut names = BTreeMap::new();
        for (node, fields) in store.fields_of("Node") {
            let addresses = fields
                .at("status.addresses")
                .items()
                .map(|address| address.get("address").text());
            for alias in addresses.chain([short(node.name())]) {
                names.entry(alias).or_insert(node.name());
            }
            names.insert(node.name(), node.name());
        }
        Self(names)
    }

    /// `host` may be a URL, or have a port. A journal cuts a long name short.
    pub fn find(&self, host: &str) -> Option<&'s str> {
        let host = host_in(host);
        let is_address = host.parse::<std::net::IpAddr>().is_ok();
        let alias = if is_address || self.0.contains_key(host) {
            host
        } else {
            short(host)
        };
        self.0.get(alias).copied()
    }

    /// The same, or else the host as it was given.
    pub fn name(&self, host: &str) -> String {
        self.find(host).unwrap_or(host_in(host)).to_owned()
    }
}

/// Without its domain.
pub fn short(name: &str) -> &str {
    let is_address = name.starts_with(|c: char| c.is_ascii_digit());
    if is_address {
        return name;
    }
    name.split_once('.').map_or(name, |(short, _)| short)
}

/// Without a scheme, a port or a path.
pub(crate) fn host_in(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next().unwrap_or(rest);
    match authority.rsplit_once(':') {
        Some((host, _)) if host.ends_with(']') || !host.contains(':') => {
            host.trim_matches(['[', ']'])
        }
        _ => authority,
    }
}
