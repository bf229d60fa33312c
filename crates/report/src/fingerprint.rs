//! Fingerprints: hashes that are equal for one cause on any cluster, and differ between causes.

use std::{collections::BTreeSet, hash::Hasher};

use fnv::FnvHasher;
use model::{
    Cluster, Platform,
    text::{self, go_error},
};
use regex::regex;

/// Stored reports are compared by fingerprint, so a change to the hash or to [`Generaliser`] needs a new version.
const VERSION: &str = "1";
/// The fewest bytes of an error that go into a fingerprint. Its last words alone, such as `not
/// found`, say too little.
const LEAST_OF_AN_ERROR: usize = 24;

/// What tells one rule's findings apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyPart {
    /// The name of a workload, an operator, a kind or a function. It is hashed unchanged.
    Name(String),
    /// This text is hashed without the names and numbers of its cluster.
    Message(String),
}

pub fn fingerprint(rule: &str, key: &[String]) -> String {
    let mut hasher = FnvHasher::default();
    for part in [VERSION, rule]
        .into_iter()
        .chain(key.iter().map(String::as_str))
    {
        hasher.write(part.as_bytes());
        hasher.write_u8(0);
    }
    format!("{:012x}", hasher.finish() >> 16)
}

/// Takes out of a text what belongs to one cluster or one day.
#[derive(Default)]
pub struct Generaliser<'c> {
    /// The names of hosts, pods and the cluster.
    names: BTreeSet<&'c str>,
}

impl<'c> Generaliser<'c> {
    pub fn of(cluster: &'c Cluster) -> Self {
        let nodes = cluster.nodes.iter().map(|node| &node.meta.name);
        let machines = cluster.machines.iter().map(|machine| &machine.meta.name);
        let sets = cluster.machine_sets.iter().map(|set| &set.meta.name);
        let pods = cluster.pods.iter().map(|pod| &pod.meta.name);
        let infra_id = cluster
            .infrastructure()
            .and_then(|one| one.infra_id.as_ref());
        let own_name = cluster
            .install_config
            .as_ref()
            .and_then(|config| config.name.as_ref());
        let objects = nodes
            .chain(machines)
            .chain(sets)
            .chain(pods)
            .chain(infra_id)
            .chain(own_name);
        let asking = cluster.csrs.iter().filter_map(|csr| csr.node_name());
        Self {
            names: objects.map(String::as_str).chain(asking).collect(),
        }
    }

    pub fn key(&self, parts: &[KeyPart]) -> Vec<String> {
        let general = |part: &KeyPart| match part {
            KeyPart::Name(name) if self.names.contains(name.as_str()) => "#".to_owned(),
            KeyPart::Name(name) => name.clone(),
            KeyPart::Message(message) => self.innermost(message),
        };
        parts.iter().map(general).collect()
    }

    /// The cause at the end of a wrapped error. The way there differs between sources and releases.
    fn innermost(&self, message: &str) -> String {
        let whole = self.words(&go_error::innermost(message, 4000));
        let mut tails = whole.rmatch_indices(": ").map(|(at, _)| &whole[at + 2..]);
        tails
            .find(|tail| tail.len() >= LEAST_OF_AN_ERROR)
            .unwrap_or(&whole)
            .to_owned()
    }

    pub fn words(&self, text: &str) -> String {
        let general = regex!(r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?").replace_all(
            text,
            |found: &regex::Captures| {
                if self.is_particular(&found[0]) {
                    "#".to_owned()
                } else {
                    found[0].to_owned()
                }
            },
        );
        // The length of a list of names must not matter: the cause is the same for two hosts as for
        // three.
        regex!(r#"#(?:(?:[ ,"':/]| and )+#)+"#)
            .replace_all(&general, "#")
            .into_owned()
    }

    fn is_particular(&self, word: &str) -> bool {
        let is_host_name = word.contains('.') || text::holds_any(word, &["-worker-", "-master-"]);
        word.contains(|c: char| c.is_ascii_digit())
            || is_host_name
            || self.names.contains(word)
            || Platform::recognise(word).is_some_and(|platform| platform.is(word))
    }
}
