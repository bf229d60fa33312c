//! Replaces host names, domains, addresses and cluster ids with stand-ins. One name always gets the same stand-in.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::{Ipv4Addr, Ipv6Addr},
};

use aho_corasick::AhoCorasick;

use super::{Analysis, Report, name};
use crate::{
    model::{Address, Cluster},
    text::regex,
};

/// They are the same on every cluster, and advice needs them.
const PUBLIC_DOMAINS: &[&str] = &[
    "openshift.io",
    "kubernetes.io",
    "k8s.io",
    "x-k8s.io",
    "coreos.com",
    "metal3.io",
    "quay.io",
    "docker.io",
    "redhat.io",
    "access.redhat.com",
    "docs.redhat.com",
    "issues.redhat.com",
    "console.redhat.com",
    "api.openshift.com",
    "docs.openshift.com",
    "github.com",
    "golang.org",
    "svc",
    "cluster.local",
    "localhost.localdomain",
    "example",
];
const LONG_ENDINGS: &[&str] = &[
    "com",
    "net",
    "org",
    "edu",
    "gov",
    "mil",
    "int",
    "biz",
    "info",
    "cloud",
    "dev",
    "app",
    "tech",
    "xyz",
    "online",
    "site",
    "local",
    "localdomain",
    "internal",
    "intra",
    "intranet",
    "lan",
    "corp",
    "lab",
    "labs",
    "home",
    "private",
    "priv",
    "test",
    "testing",
    "prod",
    "arpa",
    "openstacklocal",
    "novalocal",
];
/// Two letters, but no country.
const FILE_ENDINGS: &[&str] = &["go", "sh", "gz", "xz", "md", "py", "id", "ip", "js", "so", "pb"];
/// They say nothing of their owner, and are words in the report's own sentences.
const COMMON_NAMES: &[&str] = &[
    "master",
    "worker",
    "node",
    "host",
    "localhost",
    "localhost.localdomain",
    "bootstrap",
    "cluster",
    "openshift",
    "NAME",
];

/// Every host name and domain that the model knows of.
pub(crate) fn names_in(cluster: &Cluster) -> Vec<String> {
    const KINDS: &[&str] = &["InternalDNS", "ExternalDNS", "Hostname"];
    let of_nodes =
        cluster.nodes.iter().flat_map(|node| Address::of_kinds(&node.addresses, KINDS).chain([&*node.meta.name]));
    let of_machines = cluster
        .machines
        .iter()
        .flat_map(|machine| Address::of_kinds(&machine.addresses, KINDS).chain(machine.node_ref.as_deref()));
    let of_logs = cluster
        .logs
        .iter()
        .flat_map(|log| log.lines.iter().filter_map(|line| line.host.as_deref()).chain(log.source.node.as_deref()));
    let of_pods = cluster.pods.iter().filter_map(|pod| pod.node.as_deref());
    let of_sets = cluster.machine_sets.iter().map(|set| &*set.meta.name);
    let of_install = cluster
        .install_config
        .iter()
        .flat_map(|config| [config.name.as_deref(), config.base_domain.as_deref()])
        .flatten();
    let all: BTreeSet<&str> =
        of_nodes.chain(of_machines).chain(of_logs).chain(of_pods).chain(of_sets).chain(of_install).collect();
    all.into_iter().take(20_000).map(name).collect()
}

pub(crate) fn anonymous(report: &Analysis) -> Analysis {
    let mut names: BTreeSet<String> = known_names(report).map(str::to_owned).collect();
    // A paste may name a host only in passing.
    let told = regex!(concat!(
        r#"(?:(?:[Nn]odes?|[Mm]achines?|[Hh]ost(?:name)?|lookup|[Vv][Mm])[ /:=]+\\?["']?|[0-9]{2}:[0-9]{2}:[0-9.]{2,9} |@)"#,
        r"([A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*-?[0-9][A-Za-z0-9-]*)|",
        r"([a-z0-9][a-z0-9-]*)-(?:master|worker)-[a-z0-9-]*[0-9][a-z0-9-]*|",
        r#"[Nn]odes?[ =]\\*"([A-Za-z][A-Za-z0-9.-]*)\\*""#
    ));
    report.visit_texts(&mut |_, text| {
        for found in
            told.captures_iter(text).filter(|found| !found[0].contains("rendered-") && !found[0].contains("sha256"))
        {
            let whole = found.get(1).or(found.get(3)).map_or(&found[0], |name| name.as_str()).trim_end_matches('-');
            if !regex!(r"^(?:[IWEF][0-9]{4}|csr-.*|[0-9]{2}-.*)$").is_match(whole)
                && !names.iter().any(|known| known.len() > 5 && whole.ends_with(known.as_str()))
            {
                names.insert(whole.to_owned());
            }
        }
    });
    let mut stand_ins = StandIns::new(names, report);
    let is_fixed = |field: &str| {
        [
            "rule",
            "findings",
            "caused_by",
            "cause",
            "fingerprint",
            "link",
            "severity",
            "certainty",
            "state",
            "kind",
            "health",
            "steps",
            "role",
            "outcome",
            "status",
            "version",
            "platform",
            "install",
        ]
        .contains(&field)
    };
    let mut change = |field: &str, text: &str| if is_fixed(field) { text.to_owned() } else { stand_ins.apply(text) };
    // The first round learns the domains, so that the second knows them out of context too.
    report.visit_texts(&mut |field, text| drop(change(field, text)));
    // Failing that, nothing is better than a report that still has the names.
    let mut anonymous = report.map_texts(&mut change).unwrap_or_default();
    anonymous.report.private_names.clear();
    anonymous
}

fn known_names(report: &Analysis) -> impl Iterator<Item = &str> {
    let of_hosts = report.hosts.iter().flat_map(|host| {
        let asked = host.requests.iter().flat_map(|csr| {
            csr.names
                .iter()
                .map(String::as_str)
                .chain(csr.subject.as_deref().and_then(|subject| subject.rsplit(':').next()))
        });
        [Some(&host.name), host.node.as_ref(), host.machine_set.as_ref()]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(asked)
    });
    let subjects = report.findings.iter().flat_map(|finding| report.subjects(finding));
    let of_subjects = subjects
        .filter(|subject| ["Node", "Machine", "MachineSet", "BareMetalHost"].contains(&&*subject.kind.name))
        .map(|subject| &*subject.name);
    of_hosts.chain(of_subjects).chain(report.private_names.iter().map(String::as_str))
}

struct StandIns {
    /// Each known name in lower case, with its stand-in.
    names: Vec<(String, String)>,
    finder: Option<AhoCorasick>,
    given: BTreeMap<(&'static str, String), usize>,
    /// The last two labels of each domain that was replaced.
    domains: BTreeSet<String>,
}

impl StandIns {
    fn new(hosts: BTreeSet<String>, report: &Report) -> Self {
        let mut names: BTreeMap<String, String> = BTreeMap::new();
        let clusters =
            std::iter::once(&report.cluster).chain(report.input.clusters.iter().map(|choice| &choice.cluster));
        for (number, name) in (1..).zip(clusters.filter_map(|facts| facts.name.as_ref())) {
            // An infrastructure name is the cluster's with five random characters.
            for name in [Some(&**name), name.rsplit_once('-').map(|(stem, _)| stem)].into_iter().flatten() {
                names.entry(name.to_ascii_lowercase()).or_insert(format!("cluster-{number}"));
            }
        }
        for host in
            hosts.iter().filter(|host| host.parse::<std::net::IpAddr>().is_err()).map(|host| host.to_ascii_lowercase())
        {
            let (short, domain) = host.split_once('.').unwrap_or((&host, ""));
            let role = ["master", "worker"]
                .into_iter()
                .find(|role| short.contains(role))
                .map(|role| format!("{role}-"))
                .unwrap_or_default();
            let number = names.len();
            let stand_in = names.entry(short.to_owned()).or_insert(format!("{role}host-{number}")).clone();
            if !domain.is_empty() {
                let domain_stand_in = if domain.contains('.') {
                    names.entry(domain.to_owned()).or_insert(format!("domain-{number}.example")).clone()
                } else {
                    "example".to_owned()
                };
                names.insert(host.clone(), format!("{stand_in}.{domain_stand_in}"));
            }
        }
        names.retain(|name, _| name.len() > 1 && !COMMON_NAMES.iter().any(|common| common.eq_ignore_ascii_case(name)));
        let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(names.keys()).ok();
        Self { names: names.into_iter().collect(), finder, given: BTreeMap::new(), domains: BTreeSet::new() }
    }

    fn apply(&mut self, text: &str) -> String {
        let text = self.without_names(text);
        let pattern = regex!(concat!(
            r"(?i-u)(?<id>\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)|(?<mac>\b(?:[0-9a-f]{2}[:-]){5}[0-9a-f]{2}\b)|",
            r"(?<v4>(?:[0-9]{1,3}\.){3}[0-9]{1,3}|\bip(?:-[0-9]{1,3}){4})|(?<v6>(?:\b[0-9a-f]{1,4}|:)(?::[0-9a-f]{0,4}){2,7}\b)|",
            r"(?<lead>://|@|lookup )?(?<domain>(?:[a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]*)"
        ));
        pattern
            .replace_all(&text, |found: &regex::Captures| self.stand_in(found).unwrap_or_else(|| found[0].to_owned()))
            .into_owned()
    }

    fn without_names(&self, text: &str) -> String {
        let is_word =
            |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric);
        // A long name is itself wherever it stands, also after the `n` of an escaped line end.
        let hits = self
            .finder
            .iter()
            .flat_map(|finder| finder.find_overlapping_iter(text))
            .filter(|hit| hit.len() > 12 || !(is_word(hit.start().checked_sub(1)) || is_word(Some(hit.end()))));
        let mut hits: Vec<(usize, usize, &str)> =
            hits.map(|hit| (hit.start(), hit.end(), &*self.names[hit.pattern().as_usize()].1)).collect();
        // A quote may be cut inside a name.
        for cut in
            regex!(r"[A-Za-z0-9.-]{5,}…|…[A-Za-z0-9.-]{5,}").find_iter(if text.contains('…') { text } else { "" })
        {
            if self.names.iter().any(|(name, _)| name.contains(&cut.as_str().trim_matches('…').to_ascii_lowercase()))
            {
                hits.push((cut.start(), cut.end(), "…"));
            }
        }
        hits.sort_by_key(|&(start, end, _)| (start, std::cmp::Reverse(end)));
        let (mut changed, mut done) = (String::new(), 0);
        for (start, end, stand_in) in hits {
            if start >= done {
                changed.push_str(&text[done..start]);
                changed.push_str(stand_in);
            }
            done = done.max(end);
        }
        changed + &text[done..]
    }

    fn number(&mut self, class: &'static str, text: &str) -> usize {
        let next = self.given.len() + 1;
        *self.given.entry((class, text.to_ascii_lowercase())).or_insert(next)
    }

    fn stand_in(&mut self, found: &regex::Captures) -> Option<String> {
        let text = &found[0];
        Some(match ["id", "mac", "v4", "v6"].into_iter().find(|class| found.name(class).is_some()) {
            Some("id") => format!("00000000-0000-0000-0000-{:012}", self.number("id", text)),
            Some("mac") => {
                let [.., high, low] = self.number("mac", text).to_be_bytes();
                format!("02:00:00:00:{high:02x}:{low:02x}")
            }
            Some("v4") => {
                let address: Ipv4Addr = text
                    .trim_start_matches("ip-")
                    .replace('-', ".")
                    .parse()
                    .ok()
                    .filter(|address: &Ipv4Addr| !address.is_loopback() && !address.is_unspecified())?;
                // A range that is set aside for benchmarks.
                Ipv4Addr::from(u32::from(Ipv4Addr::new(198, 18, 0, 0)) + self.number("v4", &address.to_string()) as u32)
                    .to_string()
            }
            Some(_) => {
                let address = text
                    .parse::<Ipv6Addr>()
                    .ok()
                    .filter(|address| !address.is_loopback() && !address.is_unspecified())?;
                format!("2001:db8::{:x}", self.number("v6", &address.to_string()))
            }
            None => format!(
                "{}{}",
                found.name("lead").map_or("", |lead| lead.as_str()),
                self.domain(&found["domain"], found.name("lead").is_some())?
            ),
        })
    }

    fn domain(&mut self, name: &str, is_surely_one: bool) -> Option<String> {
        let lower = name.to_ascii_lowercase();
        let ending = name.rsplit('.').next()?;
        if ["yaml", "json", "log", "txt", "gz", "tar", "zip", "crt"].contains(&ending) {
            return Some(format!(
                "{}.{ending}",
                self.domain(name.rsplit_once('.').filter(|(stem, _)| stem.contains('.'))?.0, false)?
            ));
        }
        let is_public = PUBLIC_DOMAINS
            .iter()
            .any(|public| lower.strip_suffix(public).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')));
        let is_country = ending.len() == 2
            && ending.bytes().all(|byte| byte.is_ascii_lowercase())
            && !FILE_ENDINGS.contains(&ending);
        // What tells the API from the routers stays.
        let (role, rest) = ["api.", "api-int.", "apps."]
            .iter()
            .find_map(|role| {
                lower
                    .split_once(role)
                    .filter(|(before, rest)| rest.contains('.') && (before.is_empty() || before.ends_with('.')))
                    .map(|(before, rest)| (format!("{before}{role}"), rest))
            })
            .unwrap_or((String::new(), &lower));
        let registered = &lower[lower.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot + 1)..];
        let is_domain = self.domains.contains(registered)
            || is_surely_one
            || is_country
            || !role.is_empty()
            || LONG_ENDINGS.contains(&&*ending.to_ascii_lowercase());
        let has_own_start = lower.ends_with(".example")
            && !regex!(r"^(?:(?:[a-z-]*host|domain|cluster)-[0-9]+\.)+example$").is_match(rest);
        if is_domain && !is_public {
            self.domains.insert(registered.to_owned());
        }
        (is_domain && !is_public || has_own_start)
            .then(|| format!("{role}site-{}.example", self.number("domain", rest)))
    }
}
