//! Finds the private names of a report, which are then replaced wherever they stand.

use std::collections::BTreeSet;

use model::{GapKind, Kind, composed_regex};
use regex::regex;

use crate::Report;

/// The words in the names that tools give their files and folders.
const WORDS_OF_FILES: &str = "adm archive artifacts bundle bz2 cluster current data extra gather gz input insights \
    inspect install json local log logs must namespaces openshift pasted previous resources scoped standard stdin tar \
    text tgz txt xz yaml yml zip zst";

/// Among a report's private names, what is no host starts with one of these, and its stand-in does too.
const CLASSES: [&str; 2] = ["user", "issuer"];

pub fn is_persons(user: &str) -> bool {
    !user.starts_with('(')
        && !user.starts_with("system:")
        && ![
            "kube:admin",
            "admin",
            "kubeadmin",
            "cluster-admins",
            "kube-apiserver",
            "kubernetes-admin",
        ]
        .contains(&user)
}

fn classified(name: &str) -> Option<(&'static str, &str)> {
    CLASSES
        .into_iter()
        .find_map(|class| Some((class, name.strip_prefix(class)?.strip_prefix(' ')?)))
}

/// People, their groups and the issuers of certificates, each with its class. A quoted audit line may name more of them.
pub(super) fn others(report: &Report) -> BTreeSet<(&'static str, String)> {
    let stated = report
        .private_names
        .iter()
        .filter_map(|name| classified(name));
    let mut found: BTreeSet<_> = stated
        .map(|(class, name)| (class, name.to_owned()))
        .collect();
    report.visit_texts(&mut |_, text| {
        for names in regex!(r#""(?:username":|groups":\[)((?:"[^"]*",?)+)"#).captures_iter(text) {
            let quoted =
                names[1]
                    .split('"')
                    .skip(1)
                    .step_by(2)
                    .take(if names[0].starts_with(r#""user"#) {
                        1
                    } else {
                        100
                    });
            found.extend(
                quoted
                    .filter(|name| is_persons(name))
                    .map(|name| (CLASSES[0], name.to_owned())),
            );
        }
    });
    found
}

/// Those that the report states as hosts, and those that its texts name in passing.
pub(super) fn hosts(report: &Report) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = stated_hosts(report).map(str::to_owned).collect();
    let told = composed_regex!(concat!(
        r#"(?:(?:[Nn]odes?|[Mm]achines?|[Hh]ost(?:name)?|lookup|[Vv][Mm])[ /:=]+\\?["']?"#,
        r"|[0-9]{2}:[0-9]{2}:[0-9.]{2,9} |@)",
        r"([A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*-?[0-9][A-Za-z0-9-]*)|",
        r"[a-z0-9][a-z0-9-]*-(?:master|worker)-[a-z0-9-]*[0-9][a-z0-9-]*|",
        r#"[Nn]odes?[ =]\\*"([A-Za-z][A-Za-z0-9.-]*)\\*""#
    ));
    let without_domain = composed_regex!(concat!(
        r#"(?-u:://(?:[[:graph:]--[/@"]]*@)?([A-Za-z][\w-]{1,30})(?::[0-9]+(?:$|[/\s"',:)\\])|$|[/\s"',)\\]))|"#,
        r"(?-u:\blookup ([A-Za-z][\w-]+)(?: on |: )|\bdial (?:tcp|udp) ([A-Za-z][\w-]+):[0-9])"
    ));
    // A Service often has its operator's name.
    let is_operator = |name: &str| report.transitions.iter().any(|row| row.operator == name);
    report.visit_texts(&mut |_, text| {
        let of_hosts = |found: &regex::Captures| {
            !found[0].contains("rendered-") && !found[0].contains("sha256")
        };
        for found in told
            .captures_iter(text)
            .filter(of_hosts)
            .chain(without_domain.captures_iter(text))
        {
            let name = found
                .iter()
                .flatten()
                .last()
                .map_or("", |name| name.as_str())
                .trim_end_matches('-');
            let is_known = names
                .iter()
                .any(|known| known.len() > 5 && name.ends_with(known.as_str()));
            if !is_known
                && !is_operator(name)
                && !regex!(r"^(?:[IWEF][0-9]{4}|csr-.*|[0-9]{2}-.*)$").is_match(name)
            {
                names.insert(name.to_owned());
            }
        }
    });
    names
}

fn stated_hosts(report: &Report) -> impl Iterator<Item = &str> {
    let of_hosts = report.hosts.iter().flat_map(|host| {
        let asked = host.requests.iter().flat_map(|csr| {
            csr.names.iter().map(String::as_str).chain(
                csr.subject
                    .as_deref()
                    .and_then(|subject| subject.rsplit(':').next()),
            )
        });
        [
            Some(&host.name),
            host.node.as_ref(),
            host.machine_set.as_ref(),
        ]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .chain(asked)
    });
    let subjects = report.findings.iter().flat_map(|finding| &finding.objects);
    let of_subjects = subjects
        .filter(|subject| {
            ["Node", "Machine", "MachineSet", "BareMetalHost"].contains(&&*subject.kind.name)
        })
        .map(|subject| &*subject.name);
    of_hosts.chain(of_subjects).chain(
        report
            .private_names
            .iter()
            .map(String::as_str)
            .filter(|name| classified(name).is_none()),
    )
}

/// The infrastructure id with which the installer starts a host's name: the cluster's, and five random characters.
pub(super) fn infrastructure_of(host: &str) -> Option<&str> {
    let found = regex!(r"^(.+-([a-z0-9]{5}))-(?:master|worker|infra|bootstrap)(?:$|[-.0-9])")
        .captures(host)?;
    let is_random = found[2].contains(|c: char| c.is_ascii_digit())
        || !found[2].contains(['a', 'e', 'i', 'o', 'u', 'y']);
    if is_random {
        Some(found.get(1)?.as_str())
    } else {
        None
    }
}

/// The files and folders that the input came in, where somebody chose their names.
pub(super) fn inputs(report: &Report) -> BTreeSet<&str> {
    let opened = report.input.opened.iter().map(|one| &*one.name);
    let sources = report.input.clusters.iter().map(|choice| &*choice.source);
    let unreadable = report
        .gaps
        .iter()
        .filter(|gap| gap.kind == GapKind::Unreadable);
    let unopened = unreadable.filter_map(|gap| subject_of(&gap.text).split('/').next());
    // A link keeps no list of its inputs, but its evidence names them.
    let findings = if report.input.opened.is_empty() {
        &report.findings[..]
    } else {
        &[]
    };
    let quoted = findings
        .iter()
        .flat_map(|finding| &finding.evidence)
        .filter_map(|one| one.path.split('/').next());
    let parts = opened
        .chain(sources)
        .flat_map(|path| path.split('/'))
        .chain(unopened)
        .chain(quoted);
    parts
        .map(|part| part.trim_end_matches('!'))
        .filter(|part| !is_usual_file(part))
        .collect()
}

/// The file's name with which a gap's sentence starts.
fn subject_of(gap: &str) -> &str {
    let verb = regex!(r" (?:is|holds|has|cannot|was|ends) ")
        .find(gap)
        .map(|verb| verb.start());
    &gap[..verb.or(gap.find(' ')).unwrap_or(gap.len())]
}

fn is_usual_file(name: &str) -> bool {
    let is_usual = |word: &str| {
        word.len() < 2
            || WORDS_OF_FILES.split(' ').any(|usual| usual == word)
            || Kind::of_word(word, None).is_some()
    };
    name.starts_with("quay-io-openshift-")
        || name.split(|c: char| !c.is_alphanumeric()).all(is_usual)
}
