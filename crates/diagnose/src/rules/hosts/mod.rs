//! Rules about hosts that do not become working Nodes. Each host has one blocker, and each blocker one rule.

pub(crate) mod csr_denied;
pub(crate) mod csr_flood;
pub(crate) mod csr_name_mismatch;
pub(crate) mod csr_needs_approval;
pub(crate) mod csr_not_approved;
pub(crate) mod csr_not_signed;
pub(crate) mod csr_refused;
pub(crate) mod csr_window_missed;
pub(crate) mod host_identity;
pub(crate) mod host_never_asked;
pub(crate) mod host_not_registered;
pub(crate) mod instance_powered_off;
pub(crate) mod leftover_machines;
pub(crate) mod machine_error;
pub(crate) mod machine_node_gone;
pub(crate) mod machine_not_created;
pub(crate) mod machine_not_linked;
pub(crate) mod machine_set_short;
pub(crate) mod machine_status_missing;
pub(crate) mod machine_stuck_deleting;
pub(crate) mod machines_replaced;
pub(crate) mod node_certificate_expired;

pub(crate) mod wording;

use crate::components::Component;
use model::{
    Kind, Machine, Order,
    text::time::{MINUTE, Seconds},
};

use crate::{
    Case, Draft,
    join::hosts::{Blocker, Host, Waiting},
    rank::{
        clue::{Bearing, Clue},
        dependency::Target,
    },
    rules::Rule,
    signatures::Source,
};

pub(super) const RULES: &[Rule] = &[
    leftover_machines::RULE,
    machine_error::RULE,
    machine_not_created::RULE,
    machine_status_missing::RULE,
    instance_powered_off::RULE,
    host_never_asked::RULE,
    host_not_registered::RULE,
    machine_not_linked::RULE,
    machine_node_gone::RULE,
    machine_stuck_deleting::RULE,
    machine_set_short::RULE,
    machines_replaced::RULE,
    csr_flood::RULE,
    csr_window_missed::RULE,
    csr_name_mismatch::RULE,
    csr_needs_approval::RULE,
    csr_not_approved::RULE,
    csr_refused::RULE,
    csr_denied::RULE,
    csr_not_signed::RULE,
    host_identity::RULE,
    node_certificate_expired::RULE,
];

const CSR_GRACE: Seconds = 5 * MINUTE;

/// Hosts that make one finding.
type Hosts<'a> = &'a [&'a Host<'a>];

/// That container of the Machine API's pod, or the whole pod.
fn controller(container: &str) -> [Target; 2] {
    [
        Target::Controller(container.to_owned()),
        Target::Part(Component::MACHINE_CONTROLLER),
    ]
}

fn machine_grace(case: &Case) -> Seconds {
    if case.is_on("BareMetal") {
        60 * MINUTE
    } else {
        20 * MINUTE
    }
}

fn machine_age(case: &Case, host: &Host) -> Option<Seconds> {
    case.cluster.age(host.machine?.meta.created)
}

/// The greatest age, or none if any is unknown.
fn oldest(ages: impl Iterator<Item = Option<Seconds>>) -> Option<Seconds> {
    ages.collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// One draft for the hosts whose Machines are past their grace time, and one for those that are merely young.
fn by_machine_age<'a>(
    case: &Case,
    hosts: Vec<&'a Host<'a>>,
    draft: impl Fn(Hosts) -> Draft,
) -> Vec<Draft> {
    by_age(
        hosts,
        |host| machine_age(case, host),
        machine_grace(case),
        draft,
    )
}

/// One draft for all hosts that wait for one reason. It is young only if they all are.
fn while_waiting<'a>(hosts: Vec<&'a Host<'a>>, draft: impl Fn(Hosts) -> Draft) -> Vec<Draft> {
    if hosts.is_empty() {
        return Vec::new();
    }
    let who = wording::some(&hosts, "host");
    let title = format!(
        "{} just asked for a certificate",
        model::text::words::capitalised(&format!("{who} {}", wording::verb(&hosts, "has", "have")))
    );
    let summary = format!(
        "{} {} waited{}.",
        wording::named(&hosts),
        wording::verb(&hosts, "has", "have"),
        wording::waited(&hosts)
    );
    vec![
        about(draft(&hosts), &hosts)
            .observed_as(title, summary)
            .aged(oldest(waits(&hosts).map(|waiting| waiting.age)), CSR_GRACE),
    ]
}

fn by_age<'a>(
    hosts: Vec<&'a Host<'a>>,
    age: impl Fn(&Host) -> Option<Seconds>,
    grace: Seconds,
    draft: impl Fn(Hosts) -> Draft,
) -> Vec<Draft> {
    let (young, old): (Vec<&Host>, Vec<&Host>) = hosts
        .into_iter()
        .partition(|host| age(host).is_some_and(|age| age < grace));
    let of_group = |group: Vec<&Host>| {
        let mut draft =
            about(draft(&group), &group).aged(oldest(group.iter().map(|host| age(host))), grace);
        let is_joining = group
            .iter()
            .all(|host| host.node.is_none() && host.blocker != Some(Blocker::Deleting));
        if draft.is_young() && is_joining {
            let (who, are) = (
                wording::some(&group, "host"),
                wording::verb(&group, "is", "are"),
            );
            let phase = group[0]
                .machine
                .map(|machine| format!(" ({})", machine.phase.label()))
                .unwrap_or_default();
            draft = draft.observed_as(
                format!("{who} {are} still joining{phase}"),
                format!(
                    "{} {are} new, and without a Node so far.",
                    wording::named(&group)
                ),
            );
        }
        draft
    };
    [old, young]
        .into_iter()
        .filter(|group| !group.is_empty())
        .map(of_group)
        .collect()
}

/// Names the hosts as subjects, and says what their absence breaks.
fn about(draft: Draft, hosts: Hosts) -> Draft {
    let missing = hosts.iter().filter(|host| !host.is_ready());
    let parts = missing.clone().map(|host| {
        Target::Part(if host.is_master() {
            Component::MASTERS
        } else {
            Component::WORKERS
        })
    });
    let csrs = waits(hosts).map(|waiting| &waiting.csr.meta.name);
    draft
        .about_named(
            Kind::Machine,
            machines(hosts).map(|machine| &machine.meta.name),
        )
        .about_named(
            Kind::Node,
            hosts.iter().filter_map(|host| Some(&host.node?.meta.name)),
        )
        .about_named(Kind::Csr, csrs)
        .affects(machines(hosts).map(|machine| Target::machine(&machine.meta.name)))
        .affects(missing.filter_map(|host| Some(Target::node(&host.node?.meta.name))))
        .affects_if(
            hosts
                .iter()
                .any(|host| host.blocker != Some(Blocker::Leftover)),
            parts,
        )
}

fn machines<'a>(hosts: Hosts<'a>) -> impl Iterator<Item = &'a Machine> + Clone {
    hosts.iter().filter_map(|host| host.machine)
}

fn waits<'a>(hosts: Hosts<'a>) -> impl Iterator<Item = &'a Waiting<'a>> + Clone {
    hosts.iter().filter_map(|host| host.waiting.as_ref())
}

/// Quotes the approver's refusals where its log has them, and the CSRs.
fn quoting_csrs(draft: Draft, hosts: Hosts) -> Draft {
    let logged = waits(hosts)
        .filter_map(|waiting| waiting.replay.logged.as_ref())
        .map(|(line, _)| &line.message);
    draft
        .quotes(logged.take(2))
        .places(waits(hosts).map(|waiting| &waiting.csr.meta.place).take(2))
}

fn quoting_phases(draft: Draft, hosts: Hosts) -> Draft {
    draft.places(machines(hosts).map(|machine| &machine.phase_place).take(2))
}

/// How long ago a host that once worked stopped doing so. One that never joined has been failing all its life.
fn down_for(case: &Case, host: &Host) -> Option<Seconds> {
    case.cluster.age(host.node?.not_ready()?.since)
}

fn error_clues(host: &Host) -> Vec<Clue> {
    host.errors
        .iter()
        .map(|error| Clue {
            seen: error.seen,
            bearing: if error.is_faint {
                Bearing::Faint
            } else {
                Bearing::Direct
            },
            ..Clue::status(error.message.clone(), Source::Machine)
        })
        .collect()
}

/// Machines that show no sign of life while some unknown host asks to join: probably the same hosts.
fn behind_strange_names<'a>(case: &'a Case) -> Vec<&'a Host<'a>> {
    let strangers = case
        .blocked(Blocker::Mismatch)
        .iter()
        .filter(|host| host.machine.is_none() && host.node.is_none())
        .count();
    let mut silent = case.blocked(Blocker::NeverAsked);
    if case.blocked(Blocker::Nameless).is_empty() {
        // Those with an address are the likelier to have booted.
        silent.order_by_key(|host| {
            (
                host.machine
                    .is_none_or(|machine| machine.internal_ips().next().is_none()),
                std::cmp::Reverse(machine_age(case, host)),
            )
        });
        silent.truncate(strangers);
    }
    silent
}
