//! The one thing that keeps each host from being a working Node.

use model::{
    BOOTSTRAPPER, Cluster, CsrKind, CsrState, Install, Machine, Phase,
    text::time::{HOUR, MINUTE, Seconds},
};

use super::{
    Host, Waiting,
    approver::{Approver, Health, Test},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    /// A Machine from the installer's manifests, on a cluster whose hosts were made by hand.
    Leftover,
    Deleting,
    /// Its controller reports an error.
    MachineError,
    /// No instance, and no error either.
    NoInstance,
    /// The host exists, but its Machine has no addresses by which to know it.
    NoStatus,
    PoweredOff,
    /// An instance, and no CSR.
    NeverAsked,
    /// Its client CSR was approved, and no Node came.
    NotRegistered,
    NotLinked,
    /// Someone denied its CSR.
    Denied,
    /// Its CSR waits for kube-controller-manager, which signs certificates and approves renewals.
    Unsigned,
    /// Its Machine names a Node that does not exist.
    NodeGone,
    Flood,
    WindowMissed,
    /// Its CSR asks for a name or address that its Machine lacks, or that no Machine has.
    Mismatch,
    /// It calls itself `localhost`.
    Nameless,
    /// Its Node lost its certificate and asks for a new one.
    CertificateExpired,
    /// Another host asks for the name of a working Node.
    NameTaken,
    /// There is no Machine to vouch for it.
    NeedsApproval,
    /// Its CSR fails no check that can be replayed, or one that no other blocker covers.
    Unapproved,
}

/// What is true of the cluster as a whole.
struct Setting<'c> {
    /// Whether the input lists every Node, so that one that it lacks is gone.
    has_node_list: bool,
    cluster: &'c Cluster,
    /// A table of CSRs shows kubelets asking, but not which.
    has_unnamed_requests: bool,
    has_silent_machines: bool,
    /// A host that asked before this cannot be one of theirs.
    oldest_silent_machine: Option<Seconds>,
    is_approver_down: bool,
    has_unready_nodes: bool,
    has_only_idle_masters: bool,
    /// Nothing shows that a host without a Machine in the input really has none.
    may_hide_machines: bool,
}

pub(crate) fn classify(
    cluster: &Cluster,
    approver: &Approver,
    hosts: &mut [Host],
    has_node_list: bool,
) {
    let machines = || cluster.machines.iter();
    let mut setting = Setting {
        has_node_list,
        cluster,
        has_unnamed_requests: hosts.iter().any(|host| {
            host.name.is_empty()
                && host
                    .waiting
                    .as_ref()
                    .is_some_and(|waiting| !waiting.has_strange_contents())
        }),
        has_silent_machines: false,
        oldest_silent_machine: None,
        is_approver_down: !matches!(approver.health(), Health::Running | Health::Unknown),
        has_unready_nodes: cluster.nodes.iter().any(|node| node.not_ready().is_some()),
        has_only_idle_masters: machines()
            .all(|machine| machine.is_master() && has_no_instance(machine)),
        may_hide_machines: !machines().any(|machine| machine.meta.is_full())
            && cluster.install() != Some(Install::Upi)
            && !cluster.is_on("None"),
    };
    let is_silent = |host: &&Host| {
        host.node.is_none()
            && host.csrs.is_empty()
            && host.machine.is_some_and(|machine| {
                machine.phase == Phase::Provisioned && !machine.is_powered_off()
            })
    };
    setting.has_silent_machines = hosts.iter().any(|host| is_silent(&host));
    setting.oldest_silent_machine = hosts
        .iter()
        .filter(is_silent)
        .filter_map(|host| cluster.age(host.machine?.meta.created))
        .max();
    let stopped_approver = match approver.health() {
        Health::NoPod | Health::NotReady => Some(Blocker::Unapproved),
        _ => approver.is_flooded().then_some(Blocker::Flood),
    };
    for host in hosts {
        host.blocker = match host.machine {
            Some(machine) => setting.with_machine(host, machine),
            None => host
                .waiting
                .as_ref()
                .map(|waiting| setting.without_machine(host, waiting)),
        };
        if matches!(host.blocker, None | Some(Blocker::NotRegistered)) && is_unsigned(host) {
            host.blocker = Some(Blocker::Unsigned);
        }
        // The window closed only because nothing answered in time.
        if host.blocker == Some(Blocker::WindowMissed) && setting.is_approver_down {
            host.blocker = Some(Blocker::Unapproved);
        }
        // A renewal needs nothing of a Machine, only an approver that answers.
        if matches!(
            host.blocker,
            Some(Blocker::NeedsApproval | Blocker::Mismatch)
        ) && host.may_be_renewing(cluster, approver)
        {
            host.blocker = stopped_approver.or(host.blocker);
        }
    }
}

/// A kubelet that asks again did not get what was approved before.
fn is_unsigned(host: &Host) -> bool {
    host.csrs
        .iter()
        .rev()
        .take_while(|csr| csr.is_unsigned)
        .count()
        > usize::from(host.node.is_some())
}

fn has_no_instance(machine: &Machine) -> bool {
    !machine.is_linked()
        && machine.addresses.is_empty()
        && matches!(
            machine.phase,
            Phase::Unknown | Phase::Absent | Phase::Provisioning | Phase::Failed
        )
}

impl Setting<'_> {
    fn with_machine(&self, host: &Host, machine: &Machine) -> Option<Blocker> {
        let has_error = host.errors.iter().any(|error| !error.is_faint);
        let waiting = host.waiting.as_ref();
        let lacks_addresses = machine.addresses.is_empty() && machine.meta.is_full();
        Some(match machine.phase {
            _ if self.is_leftover(host, machine) => Blocker::Leftover,
            Phase::Deleting => Blocker::Deleting,
            Phase::Failed => Blocker::MachineError,
            _ if machine.is_linked() => return self.linked(host, machine),
            // With the name that it needs, a host is past its Machine's errors.
            _ if waiting.is_some_and(|waiting| waiting.kind == CsrKind::Client)
                && machine.internal_dns().next().is_some() =>
            {
                by_checks(host, waiting?)
            }
            _ if has_error && (host.node.is_none() || machine.addresses.is_empty()) => {
                Blocker::MachineError
            }
            _ if lacks_addresses && (host.node.is_some() || waiting.is_some()) => Blocker::NoStatus,
            _ if host.node.is_some() => Blocker::NotLinked,
            _ if waiting.is_some() => by_checks(host, waiting?),
            _ if host
                .csrs
                .last()
                .is_some_and(|csr| csr.state == CsrState::Approved) =>
            {
                Blocker::NotRegistered
            }
            _ if host
                .csrs
                .last()
                .is_some_and(|csr| csr.state == CsrState::Denied) =>
            {
                Blocker::Denied
            }
            _ if machine.is_powered_off() => Blocker::PoweredOff,
            Phase::Provisioned if self.has_unnamed_requests => Blocker::Unapproved,
            Phase::Provisioned => Blocker::NeverAsked,
            // Before 4.3 no Machine had a phase.
            Phase::Absent if !machine.addresses.is_empty() => Blocker::NeverAsked,
            Phase::Unknown => return None,
            _ => Blocker::NoInstance,
        })
    }

    fn linked(&self, host: &Host, machine: &Machine) -> Option<Blocker> {
        let has_all_nodes = self.has_node_list && !self.cluster.nodes.has_losses();
        match &host.waiting {
            _ if machine.is_powered_off() && !host.is_ready() => Some(Blocker::PoweredOff),
            Some(waiting) => Some(by_checks(host, waiting)),
            None => (host.node.is_none()
                && machine.node_ref.is_some()
                && has_all_nodes
                && self.cluster.nodes.iter().count() > 1)
                .then_some(Blocker::NodeGone),
        }
    }

    fn without_machine(&self, host: &Host, waiting: &Waiting) -> Blocker {
        match by_checks(host, waiting) {
            blocker @ (Blocker::Nameless
            | Blocker::CertificateExpired
            | Blocker::NameTaken
            | Blocker::Unsigned) => blocker,
            _ if waiting.has_strange_contents() => Blocker::Unapproved,
            // No limit matters to a host that the approver would refuse anyway.
            Blocker::Flood if host.name.is_empty() || self.may_hide_machines => Blocker::Flood,
            blocker @ Blocker::WindowMissed => blocker,
            _ if waiting.kind == CsrKind::Serving
                && waiting
                    .replay
                    .own_failure()
                    .is_some_and(|check| check.test >= Test::DnsNames) =>
            {
                Blocker::Mismatch
            }
            _ if host.name.is_empty() && self.has_silent_machines => Blocker::Unapproved,
            _ if host.name.is_empty() && self.has_unready_nodes => Blocker::CertificateExpired,
            _ if !waiting.csr.is_from_a_kubelet() => Blocker::Unapproved,
            _ if host.node.is_none()
                && self.has_silent_machines
                && waiting
                    .age
                    .zip(self.oldest_silent_machine)
                    .is_none_or(|(asking, machine)| asking <= machine) =>
            {
                Blocker::Mismatch
            }
            _ => Blocker::NeedsApproval,
        }
    }

    fn is_leftover(&self, host: &Host, machine: &Machine) -> bool {
        let cluster = self.cluster;
        if !has_no_instance(machine) || machine.provider_id.is_some() {
            return false;
        }
        let age = cluster.age(machine.meta.created);
        let cluster_age = || {
            cluster
                .nodes
                .iter()
                .filter_map(|node| cluster.age(node.meta.created))
                .max()
        };
        let lacks_installer_template = host
            .errors
            .iter()
            .any(|error| error.message.text.contains("-rhcos' not found"));
        match cluster.install() {
            Some(Install::Ipi) => false,
            Some(Install::Upi) => {
                let is_from_install = |age: Option<Seconds>, within: Seconds| {
                    age.zip(cluster_age())
                        .is_some_and(|(age, cluster_age)| cluster_age - age < within)
                };
                let set = machine
                    .machine_set
                    .as_ref()
                    .and_then(|name| cluster.machine_sets.get(name));
                let has_working_sibling = || {
                    cluster
                        .machines
                        .iter()
                        .any(|one| one.is_linked() && one.machine_set == machine.machine_set)
                };
                machine.is_master()
                    || (is_from_install(age, HOUR)
                        && set.is_none_or(|set| {
                            is_from_install(cluster.age(set.meta.created), 10 * MINUTE)
                        })
                        && !has_working_sibling())
            }
            // An installer that made the hosts would have made worker Machines too.
            None if !self.has_only_idle_masters => false,
            None => {
                lacks_installer_template
                    || (cluster.machines.count() > Some(1)
                        && host.node.is_none()
                        && age.is_none_or(|age| age > HOUR))
            }
        }
    }
}

fn by_checks(host: &Host, waiting: &Waiting) -> Blocker {
    let asked = waiting.csr.node_name().unwrap_or_default();
    let is_bootstrapping = waiting.csr.username == BOOTSTRAPPER;
    let replay = &waiting.replay;
    if ["localhost", "fedora"].contains(&asked.split('.').next().unwrap_or_default()) {
        return Blocker::Nameless;
    }
    if waiting.kind == CsrKind::Client && waiting.csr.username.starts_with("system:node:") {
        return Blocker::Unsigned;
    }
    if waiting.has_strange_contents() {
        return Blocker::Unapproved;
    }
    if is_bootstrapping && replay.failure(Test::NameIsFree).is_some() {
        return if host.is_ready() {
            Blocker::NameTaken
        } else {
            Blocker::CertificateExpired
        };
    }
    // A missed window outlasts a flood, but while the flood lasts it is what stops everyone.
    if replay.failure(Test::PendingLimit).is_some() {
        return Blocker::Flood;
    }
    match replay.own_failure().map(|check| check.test) {
        Some(Test::Window) => Blocker::WindowMissed,
        Some(Test::MachineByName | Test::DnsNames | Test::IpAddresses)
            if host.machine.is_some() || waiting.kind == CsrKind::Serving =>
        {
            Blocker::Mismatch
        }
        Some(Test::MachineIsFree) => Blocker::NodeGone,
        _ => Blocker::Unapproved,
    }
}
