//! What is equal for one cause on any cluster, and differs between causes.

use std::{collections::BTreeSet, hash::Hasher};

use fnv::FnvHasher;

use crate::{
    model::{Cluster, Platform},
    text::{self, go_error, regex},
};

/// Stored reports are compared by fingerprint, so a change to the hash or to [`Generaliser`] needs a new version.
const VERSION: &str = "1";
/// An error's last words alone, such as `not found`, say too little.
const LEAST_OF_AN_ERROR: usize = 24;

/// What tells one rule's findings apart.
#[derive(Clone, Debug)]
pub(crate) enum KeyPart {
    /// Of a workload, an operator, a kind or a function. It counts as it is.
    Name(String),
    /// It counts without the names and numbers of its cluster.
    Message(String),
}

pub(crate) fn fingerprint(rule: &str, key: &[String]) -> String {
    let mut hasher = FnvHasher::default();
    for part in [VERSION, rule].into_iter().chain(key.iter().map(String::as_str)) {
        hasher.write(part.as_bytes());
        hasher.write_u8(0);
    }
    format!("{:012x}", hasher.finish() >> 16)
}

/// Takes out of a text what belongs to one cluster or one day.
#[derive(Default)]
pub(crate) struct Generaliser<'c> {
    /// Those of hosts, pods and the cluster.
    names: BTreeSet<&'c str>,
}

impl<'c> Generaliser<'c> {
    pub(crate) fn of(cluster: &'c Cluster) -> Self {
        let nodes = cluster.nodes.iter().map(|node| &node.meta.name);
        let machines = cluster.machines.iter().map(|machine| &machine.meta.name);
        let sets = cluster.machine_sets.iter().map(|set| &set.meta.name);
        let pods = cluster.pods.iter().map(|pod| &pod.meta.name);
        let infra_id = cluster.infrastructure().and_then(|one| one.infra_id.as_ref());
        let own_name = cluster.install_config.as_ref().and_then(|config| config.name.as_ref());
        let objects = nodes.chain(machines).chain(sets).chain(pods).chain(infra_id).chain(own_name);
        let asking = cluster.csrs.iter().filter_map(|csr| csr.node_name());
        Self { names: objects.map(String::as_str).chain(asking).collect() }
    }

    pub(crate) fn key(&self, parts: &[KeyPart]) -> Vec<String> {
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
        tails.find(|tail| tail.len() >= LEAST_OF_AN_ERROR).unwrap_or(&whole).to_owned()
    }

    pub(crate) fn words(&self, text: &str) -> String {
        let general =
            regex!(r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?").replace_all(text, |found: &regex::Captures| {
                if self.is_particular(&found[0]) { "#".to_owned() } else { found[0].to_owned() }
            });
        // Three hosts fail as two do.
        regex!(r#"#(?:(?:[ ,"':/]| and )+#)+"#).replace_all(&general, "#").into_owned()
    }

    fn is_particular(&self, word: &str) -> bool {
        let is_host_name = word.contains('.') || text::holds_any(word, &["-worker-", "-master-"]);
        word.contains(|c: char| c.is_ascii_digit())
            || is_host_name
            || self.names.contains(word)
            || Platform::recognise(word).is_some_and(|platform| platform.is(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Input, Selection, rules::check::*, text::time::Time};

    fn of_root(lab: &Lab) -> String {
        let mut engine = Engine::default();
        engine.read(&[Input::from_bytes("gather", lab.tar())], &|_| {});
        let analysis = engine.analyse(&Selection::Newest).unwrap();
        assert!(analysis.findings[0].is_root_cause());
        analysis.fingerprint(&analysis.findings[0]).to_owned()
    }

    #[test]
    fn the_hash_never_changes() {
        assert_eq!(fingerprint("container-panic", &["dns".to_owned()]), "ce8e38a42b2e");
    }

    #[test]
    fn one_cause_is_the_same_on_other_hosts_platforms_and_days() {
        let stuck = |mut lab: Lab, hosts: &[&str], error: &str| {
            for host in hosts {
                lab.add(lab.machine(host, 40));
                lab.controller_error(host, 3, &error.replace("HOST", &lab.host(host)));
            }
            of_root(&lab)
        };
        let elsewhere = || Lab::named("zoo", Time(1_600_000_000), "GCP", Ipi);
        let strike = stuck(Lab::new("AWS", Ipi), &["worker-c"], "AWS rack a.example.com of HOST is on strike");
        assert_eq!(strike, stuck(elsewhere(), &["lion", "zebra"], "GCP rack bb.example.org of HOST is on strike"));
        assert_ne!(strike, stuck(elsewhere(), &["lion"], "GCP rack bb.example.org of HOST is on fire"));
    }

    #[test]
    fn panics_differ_by_function_and_not_by_line() {
        let panic_in = |platform: &str, function: &str, line: u32| {
            let mut lab = Lab::new(platform, Ipi);
            let frame =
                format!("github.com/openshift/dns/pkg/zone.{function}(0x1)\n\t/src/pkg/zone/zone.go:{line} +0x1");
            let trace = format!("panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\n{frame}\n");
            lab.raw_log(["openshift-dns", "dns", "dns"], "previous", &trace);
            lab.add(lab.crashing_pod("openshift-dns", "dns", line));
            of_root(&lab)
        };
        assert_eq!(panic_in("AWS", "merge", 12), panic_in("Azure", "merge", 31));
        assert_ne!(panic_in("AWS", "merge", 12), panic_in("AWS", "split", 12));
    }
}
