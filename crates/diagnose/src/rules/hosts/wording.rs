//! Phrases and advice that several host rules share.

use crate::{
    Case,
    join::hosts::approver::{Check, Test},
    rank::naming,
};
use model::{
    Csr, CsrKind, Meta, When,
    text::{
        time::{MINUTE, Seconds, duration},
        words::{agree, count, list, shell, shell_all},
    },
};
use report::Outcome;

use super::{Hosts, machine_age, machines, oldest, waits};

pub(crate) const DELETING_DESTROYS: &str =
    "Deleting a Machine destroys its {VM} and the disks on it.";
pub(crate) const NEVER_DELETE_MASTERS: &str = "Do not delete the master Machines: the controller finds a {VM} by name and \
    destroys it, even a running one, and you risk the control plane.";
pub(crate) const APPROVE_ONLY_KNOWN: &str =
    "Approving a CSR admits its host to the cluster. Approve only hosts that you know.";
pub(crate) const RENEWALS_NEED_NO_MACHINE: &str = "A serving CSR of an older Node may be a renewal, which the \
    approver grants without a Machine if the kubelet shows a valid certificate with the same names.";
pub(crate) const CONTROLLER_LOG: &str =
    "oc -n openshift-machine-api logs deploy/machine-api-controllers -c machine-controller";
pub(crate) const APPROVER_LOG: &str = "oc -n openshift-cluster-machine-approver logs deploy/machine-approver -c machine-approver-controller";

/// `3 worker Machines`, `1 master Machine`, `2 hosts`.
pub(crate) fn some(hosts: Hosts, noun: &str) -> String {
    let is_known = hosts
        .iter()
        .all(|host| host.machine.is_some() || host.node.is_some());
    let role = match hosts.iter().filter(|host| host.is_master()).count() {
        0 if is_known => "worker ",
        masters if masters == hosts.len() => "master ",
        _ => "",
    };
    if hosts.iter().any(|host| host.name.is_empty()) {
        format!("{noun}s")
    } else {
        count(hosts.len(), &format!("{role}{noun}"))
    }
}

/// `one` or `many`, to agree with [`some`].
pub(crate) fn verb<'a>(hosts: Hosts, one: &'a str, many: &'a str) -> &'a str {
    if hosts.iter().any(|host| host.name.is_empty()) {
        many
    } else {
        agree(hosts.len(), one, many)
    }
}

pub(crate) fn named(hosts: Hosts) -> String {
    let names: Vec<&str> = hosts
        .iter()
        .map(|host| host.name)
        .filter(|name| !name.is_empty())
        .collect();
    match names[..] {
        [] => "Hosts".to_owned(),
        [only] => naming::name_or(only, "The host").to_owned(),
        [first, ..] => list(&names, if first.len() > 30 { 2 } else { 3 }),
    }
}

/// ` for 3 h`, or nothing if the input does not say.
pub(crate) fn for_how_long(case: &Case, hosts: Hosts) -> String {
    lasting(hosts.iter().map(|host| machine_age(case, host)))
}

pub(crate) fn waited(hosts: Hosts) -> String {
    lasting(waits(hosts).map(|waiting| waiting.age))
}

fn lasting(ages: impl Iterator<Item = Option<Seconds>> + Clone) -> String {
    let least = ages.clone().flatten().min().unwrap_or_default();
    oldest(ages)
        .map(|most| {
            format!(
                " for {}{}",
                if least * 5 < most * 4 { "up to " } else { "" },
                duration(most)
            )
        })
        .unwrap_or_default()
}

pub(crate) fn first_machine(hosts: Hosts) -> String {
    machines(hosts)
        .next()
        .map_or(Meta::UNNAMED.to_owned(), |machine| {
            shell(&machine.meta.name)
        })
}

pub(crate) fn describe_machine(hosts: Hosts) -> String {
    format!(
        "oc -n openshift-machine-api describe machines.machine.openshift.io {}",
        first_machine(hosts)
    )
}

/// A step that approves the newest CSR of each host: its kubelet has dropped the keys of the older ones.
/// None if no CSR is fit for that.
pub(crate) fn approve(lead: &str, hosts: Hosts) -> Option<String> {
    let (mut names, mut admitted): (Vec<&str>, Vec<&str>) = Default::default();
    for host in hosts {
        let Some(waiting) = host
            .waiting
            .as_ref()
            .filter(|waiting| !waiting.has_strange_contents())
        else {
            continue;
        };
        if host.name.is_empty() {
            names.extend(newest_unnamed(&host.csrs).map(|csr| &*csr.meta.name));
        } else {
            names.push(&waiting.csr.meta.name);
            admitted.push(host.name);
        }
    }
    let whose = if admitted.len() > 1 {
        format!(" ({})", list(&admitted, 8))
    } else {
        String::new()
    };
    (!names.is_empty()).then(|| {
        format!(
            "{lead}{whose}: `oc adm certificate approve {}`",
            shell_all(&names)
        )
    })
}

/// CSRs that name no host cannot be told apart, but each kubelet files one every 15 minutes. So those of the last 15
/// minutes are the newest of each.
fn newest_unnamed<'c>(csrs: &[&'c Csr]) -> impl Iterator<Item = &'c Csr> {
    let filed = |csr: &Csr| {
        let When { at, ago } = csr.meta.created;
        at.map(|time| time.0).or(ago.map(|ago| -ago))
    };
    // One whose request is known and names no host is no kubelet's.
    let unnamed = csrs
        .iter()
        .copied()
        .rev()
        .filter(|csr| csr.is_pending() && csr.request.is_none());
    let newest = unnamed.clone().filter_map(filed).max();
    unnamed
        .filter(move |csr| {
            filed(csr)
                .zip(newest)
                .is_none_or(|(own, newest)| newest - own < 15 * MINUTE)
        })
        .take(50)
}

pub(crate) fn approve_newer(hosts: Hosts) -> String {
    let serving = if waits(hosts).any(|waiting| waiting.kind == CsrKind::Client) {
        ", and each new Node then files a serving CSR"
    } else {
        ""
    };
    format!(
        "A waiting kubelet files a new CSR every 15 minutes{serving}. List what is \
            Pending now: `oc get csr --sort-by=.metadata.creationTimestamp`"
    )
}

/// What the check compares, and how it came out, with both values.
pub fn describe_check(check: &Check) -> (&'static str, String) {
    let Check { asked, known, .. } = check;
    let seconds = |text: &str| text.parse::<i64>().ok();
    let or = |text: &str, fallback: &str| {
        if text.is_empty() {
            fallback.to_owned()
        } else {
            text.to_owned()
        }
    };
    let label = match check.test {
        Test::PendingLimit => "Pending CSRs are under the limit",
        Test::Requester => "It comes from the right account",
        Test::Contents => "Its subject and usages are a kubelet's",
        Test::NameIsFree => "No Node has that name yet",
        Test::MachineByName => "A Machine has that InternalDNS name",
        Test::MachineIsFree => "That Machine has no Node yet",
        Test::Window => "It came soon after its Machine",
        Test::MachineByNodeRef => "A Machine is linked to that Node",
        Test::DnsNames => "Its DNS names are the Machine's",
        Test::IpAddresses => "Its IP addresses are the Machine's",
    };
    let detail = match (check.test, check.outcome) {
        (_, Outcome::Unknown) => "the input does not show this".to_owned(),
        (Test::PendingLimit, _) => {
            format!("{asked} CSRs of the last hour are unapproved; the limit is {known}")
        }
        (Test::Requester, Outcome::Failed) => {
            format!("it comes from {asked}; the approver wants {known}")
        }
        (Test::Requester, _) => asked.clone(),
        (Test::Contents, Outcome::Failed) => {
            "its organisation, names or key usages are not those that a kubelet asks for".to_owned()
        }
        (Test::NameIsFree, Outcome::Failed) => format!("Node {asked} already exists"),
        (Test::MachineByName, Outcome::Failed) if known.is_empty() => {
            format!("the CSR asks for {asked}; no Machine has that InternalDNS address")
        }
        (Test::MachineByName, _) => {
            format!("the CSR asks for {asked}; the Machine's InternalDNS is {known}")
        }
        (Test::MachineIsFree, Outcome::Failed) => {
            format!("the Machine is already linked to {}", or(known, "a Node"))
        }
        (Test::Window, _) => match (
            seconds(asked),
            seconds(known).map(duration).unwrap_or_default(),
        ) {
            (Some(delay @ ..0), _) => {
                format!("the CSR came {} before its Machine", duration(-delay))
            }
            (Some(delay), window) => {
                format!(
                    "the CSR came {} after its Machine; the window is {window}",
                    duration(delay)
                )
            }
            (None, window) => format!("the CSR came outside the window of {window}"),
        },
        (Test::MachineByNodeRef, Outcome::Failed) => {
            format!("no Machine has {asked} as its nodeRef")
        }
        (Test::MachineByNodeRef, _) => known.clone(),
        (Test::DnsNames | Test::IpAddresses, Outcome::Failed) if asked.is_empty() => {
            "the approver's log says that they are not".to_owned()
        }
        (Test::DnsNames | Test::IpAddresses, _) => {
            format!(
                "the CSR asks for {}; the Machine has {}",
                or(asked, "none"),
                or(known, "none")
            )
        }
        (Test::Contents | Test::NameIsFree | Test::MachineIsFree, Outcome::Passed) => String::new(),
    };
    (label, detail)
}

/// A sentence on the hosts whose approval window has closed while they waited.
pub(crate) fn window_closed(case: &Case, hosts: Hosts) -> Option<String> {
    let is_late = |host: &&&crate::join::hosts::Host| {
        host.node.is_none()
            && machine_age(case, host).is_some_and(|age| age > case.approver.window())
    };
    let late = hosts
        .iter()
        .filter(is_late)
        .filter(|host| host.waiting.is_some())
        .count();
    let whom = if late == hosts.len() {
        String::new()
    } else {
        format!(" for {late} of them")
    };
    (late > 0).then(|| {
        format!(
            "The approval window of {} has closed meanwhile{whom}, so \
        after the fix the CSRs still need approval by hand.",
            duration(case.approver.window())
        )
    })
}
