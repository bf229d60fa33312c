//! Replays the machine approver's checks on a Pending CSR, with the limits of the cluster's release.

use std::collections::BTreeMap;

use model::{
    Address, BOOTSTRAPPER, Cluster, Csr, CsrKind, CsrRequest, CsrState, Fidelity, Layout, LogLine,
    Machine, Release,
    text::{
        self,
        time::{HOUR, MINUTE, Seconds},
    },
};
use report::Outcome;
use serde::{Deserialize, Serialize};

const BOOTSTRAPPER_GROUPS: [&str; 3] = [
    "system:authenticated",
    "system:serviceaccounts",
    "system:serviceaccounts:openshift-machine-config-operator",
];

/// In the approver's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    PendingLimit,
    Requester,
    Contents,
    NameIsFree,
    MachineByName,
    MachineIsFree,
    Window,
    MachineByNodeRef,
    DnsNames,
    IpAddresses,
}

/// One check, with the two values that it compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub test: Test,
    pub outcome: Outcome,
    pub asked: String,
    pub known: String,
}

/// Every check, also those after the first failure: they are what will still block.
pub struct Replay {
    pub checks: Vec<Check>,
    /// The approver's own line on this CSR, and the check that it names.
    pub logged: Option<(LogLine, Option<Test>)>,
}

impl Replay {
    pub fn failure(&self, test: Test) -> Option<&Check> {
        self.checks
            .iter()
            .find(|check| check.test == test && check.outcome == Outcome::Failed)
    }

    /// The first failure of the CSR's own making: the Pending limit is the cluster's.
    pub(crate) fn own_failure(&self) -> Option<&Check> {
        self.checks
            .iter()
            .find(|check| check.test != Test::PendingLimit && check.outcome == Outcome::Failed)
    }

    pub fn passes(&self) -> bool {
        self.checks
            .iter()
            .all(|check| check.outcome == Outcome::Passed)
    }
}

/// What the input shows of the approver itself.
#[derive(Clone, Copy)]
pub enum Health<'c> {
    Running,
    NoPod,
    NotReady,
    /// Its configuration switches client approval off, as this line says.
    SwitchedOff(&'c LogLine),
    Unknown,
}

pub struct Approver<'c> {
    switched_off: Option<&'c LogLine>,
    cluster: &'c Cluster,
    release: Release,
    by_dns_name: BTreeMap<String, &'c Machine>,
    by_node_ref: BTreeMap<&'c str, &'c Machine>,
    refusals: BTreeMap<&'c str, &'c LogLine>,
    /// Whether an empty field of a Machine proves anything.
    knows_machines: bool,
    /// Whether the CSRs are all there to count. A table may show only some.
    knows_csrs: bool,
    /// Unapproved CSRs of the last hour.
    pub recent_pending: usize,
    pub pending_limit: usize,
    /// The approver's last word that it has stopped, if it approved nothing after it.
    pub logged_flood: Option<&'c LogLine>,
}

impl<'c> Approver<'c> {
    pub fn new(cluster: &'c Cluster) -> Self {
        let release = cluster.release().unwrap_or(Release(u32::MAX, 0));
        let (machines, nodes) = (
            cluster.machines.iter().count(),
            cluster.nodes.iter().count(),
        );
        let mut approver = Self {
            cluster,
            release,
            by_dns_name: BTreeMap::new(),
            by_node_ref: cluster
                .machines
                .iter()
                .filter_map(|machine| Some((machine.node_ref.as_deref()?, machine)))
                .collect(),
            refusals: BTreeMap::new(),
            knows_machines: (cluster.machines.is_collected() || cluster.is_on("None"))
                && !cluster.machines.has_losses()
                && cluster.machines.iter().all(|one| one.meta.is_full()),
            knows_csrs: cluster.csrs.iter().any(|csr| csr.meta.is_full()),
            recent_pending: 0,
            pending_limit: 100
                + match release {
                    Release(4, ..=1) => 0,
                    Release(4, ..=9) => machines,
                    _ => machines.max(nodes),
                },
            logged_flood: None,
            switched_off: None,
        };
        for machine in cluster.machines.iter() {
            for name in machine.internal_dns() {
                approver
                    .by_dns_name
                    .entry(approver.comparable(name, Release(4, 14)))
                    .or_insert(machine);
            }
        }
        approver.recent_pending = approver.backlog().count();
        approver.read_log();
        approver
    }

    /// The CSRs that count towards the limit. A Denied one does: the approver asks only whether it is approved.
    pub fn backlog(&self) -> impl Iterator<Item = &'c Csr> {
        self.cluster.csrs.iter().filter(|csr| {
            matches!(csr.state, CsrState::Pending | CsrState::Denied)
                && self
                    .cluster
                    .age(csr.meta.created)
                    .is_some_and(|age| age < HOUR)
                && self.is_of_a_counted_sort(csr)
        })
    }

    fn is_of_a_counted_sort(&self, csr: &Csr) -> bool {
        let is_for_multus = csr
            .request
            .as_ref()
            .is_some_and(|one| one.common_name.starts_with("system:multus:"));
        match self.release {
            Release(4, ..=10) => true,
            Release(4, ..=13) => csr.is_from_a_kubelet(),
            // A table does not show the subject, so there the signer must do.
            Release(4, ..=15) if csr.request.is_none() => {
                csr.is_from_a_kubelet() && csr.kind().is_some()
            }
            Release(4, ..=15) => csr.is_from_a_kubelet() && !is_for_multus,
            _ => match csr.kind() {
                Some(CsrKind::Client) => csr.username == BOOTSTRAPPER,
                Some(CsrKind::Serving) => csr.username.starts_with("system:node:"),
                None => false,
            },
        }
    }

    fn read_log(&mut self) {
        let logs = self
            .cluster
            .logs
            .iter()
            .filter(|log| log.source.pasted || log.source.is("machine-approver-controller"));
        for line in logs.flat_map(|log| &log.lines) {
            let said = line.message.text.as_str();
            if said.contains("too many recent pending CSRs") {
                self.logged_flood = Some(line);
            } else if said.contains("flow is disabled") {
                self.switched_off = Some(line);
            } else if said.ends_with(" approved") && said.starts_with("CSR ") {
                self.logged_flood = None;
            } else if let Some(name) = text::names(said).find(|word| word.starts_with("csr-")) {
                let known = self.refusals.entry(name).or_insert(line);
                if logged_test(said).is_some() {
                    *known = line;
                }
            }
        }
    }

    pub fn health(&self) -> Health<'c> {
        let pods = || self.cluster.pods.iter();
        let own =
            || pods().filter(|pod| pod.meta.namespace() == "openshift-cluster-machine-approver");
        // A collector that took the Machine API's pods took the approver's too. Insights takes only failing ones.
        let has_all_pods = self.cluster.operators.get("machine-approver").is_some()
            && pods().any(|pod| pod.workload() == "machine-api-operator")
            && !self.cluster.layouts.contains(&Layout::Insights)
            && self.cluster.pods.left_out() == 0;
        match self
            .switched_off
            .filter(|line| self.cluster.line_age(line).is_none_or(|age| age < HOUR))
        {
            Some(line) => Health::SwitchedOff(line),
            None if own().any(|pod| {
                !pod.containers.is_empty() && pod.containers.iter().all(|one| one.ready)
            }) =>
            {
                Health::Running
            }
            None if own().next().is_some() => Health::NotReady,
            None if has_all_pods => Health::NoPod,
            None => Health::Unknown,
        }
    }

    pub(crate) fn is_flooded(&self) -> bool {
        self.recent_pending > self.pending_limit
            || (!self.knows_csrs && self.logged_flood.is_some())
    }

    /// How long after its Machine a client CSR may come.
    pub fn window(&self) -> Seconds {
        if self.release <= Release(4, 1) {
            10 * MINUTE
        } else {
            2 * HOUR
        }
    }

    /// `own` is the Machine that the host seems to have, whether or not the approver would find it.
    pub fn replay(&self, csr: &Csr, kind: CsrKind, own: Option<&Machine>) -> Replay {
        let is_counted = self.cluster.csrs.is_collected() || self.is_flooded();
        let mut checks = vec![check(
            Test::PendingLimit,
            is_counted.then(|| !self.is_flooded()),
            self.recent_pending,
            self.pending_limit,
        )];
        checks.extend(match kind {
            CsrKind::Client => self.client(csr, own),
            CsrKind::Serving => self.serving(csr, own),
        });
        let logged = self
            .refusals
            .get(&*csr.meta.name)
            .map(|line| ((*line).clone(), logged_test(&line.message.text)));
        // The log fills in what the objects leave open.
        for check in checks
            .iter_mut()
            .filter(|check| check.outcome == Outcome::Unknown)
        {
            if logged
                .as_ref()
                .is_some_and(|(_, test)| *test == Some(check.test))
            {
                check.outcome = Outcome::Failed;
            }
        }
        // The approver checks the contents first, so a later refusal in its log shows that they have passed.
        if logged
            .as_ref()
            .and_then(|(_, test)| *test)
            .is_some_and(|test| test > Test::Contents)
        {
            for check in checks
                .iter_mut()
                .filter(|check| check.test == Test::Contents)
            {
                check.outcome = Outcome::Passed;
            }
        }
        Replay { checks, logged }
    }

    fn client(&self, csr: &Csr, own: Option<&Machine>) -> Vec<Check> {
        let name = csr.node_name();
        let has_groups = csr.groups.as_ref().is_none_or(|groups| {
            groups.len() == 3
                && BOOTSTRAPPER_GROUPS
                    .iter()
                    .all(|one| groups.iter().any(|group| group == one))
        });
        let found = name.and_then(|name| {
            self.by_dns_name
                .get(&self.comparable(name, Release(4, 14)))
                .copied()
        });
        let is_decided = name.is_some()
            && (found.is_some()
                || self.knows_machines
                || own.is_some_and(|own| own.meta.is_full()));
        let machine = found.or(own);
        let delay = machine.and_then(|machine| {
            Some(self.cluster.age(machine.meta.created)? - self.cluster.age(csr.meta.created)?)
        });
        let delay = machine
            .and_then(|machine| Some(csr.meta.created.at?.since(machine.meta.created.at?)))
            .or(delay);
        // A table rounds ages down to two figures.
        let earliest = if csr.meta.fidelity == Fidelity::Row {
            -HOUR
        } else {
            -10
        };
        let asked = name.unwrap_or_default();
        vec![
            check(
                Test::Requester,
                Some(csr.username == BOOTSTRAPPER && has_groups),
                requester(csr),
                format!("{BOOTSTRAPPER} in its three groups"),
            ),
            check(
                Test::Contents,
                self.has_sound_contents(csr, CsrKind::Client),
                "",
                "",
            ),
            check(
                Test::NameIsFree,
                (name.is_some() && self.cluster.nodes.is_collected())
                    .then(|| self.cluster.nodes.get(asked).is_none()),
                asked,
                "",
            ),
            check(
                Test::MachineByName,
                is_decided.then_some(found.is_some()),
                asked,
                machine
                    .map(|one| join(one.internal_dns()))
                    .unwrap_or_default(),
            ),
            check(
                Test::MachineIsFree,
                machine.map(|one| !one.is_linked()),
                asked,
                machine
                    .and_then(|one| one.node_ref.as_deref())
                    .unwrap_or_default(),
            ),
            check(
                Test::Window,
                delay.map(|delay| delay > earliest && delay < self.window()),
                delay.map(|delay| delay.to_string()).unwrap_or_default(),
                self.window(),
            ),
        ]
    }

    fn serving(&self, csr: &Csr, own: Option<&Machine>) -> Vec<Check> {
        let name = csr.node_name().unwrap_or_default();
        let in_groups = csr.groups.as_ref().is_none_or(|groups| {
            ["system:nodes", "system:authenticated"]
                .iter()
                .all(|one| groups.iter().any(|group| group == one))
        });
        let found = self
            .by_node_ref
            .get(name)
            .copied()
            .or(own.filter(|own| own.is_linked()));
        let is_decided = found.is_some() || self.knows_machines || own.is_some();
        let compare = |test: Test, asked: Option<&Vec<String>>, kinds: &[&str]| {
            let Some((asked, machine)) =
                asked.zip(found.or(own).filter(|machine| machine.meta.is_full()))
            else {
                return check(test, None, "", "");
            };
            let known: Vec<&str> = Address::of_kinds(&machine.addresses, kinds).collect();
            let is_known = |one: &&String| {
                known.iter().any(|known| {
                    self.comparable(known, Release(4, 11)) == self.comparable(one, Release(4, 11))
                })
            };
            let strange: Vec<&str> = asked
                .iter()
                .filter(|one| !is_known(one))
                .map(String::as_str)
                .collect();
            let shown = if strange.is_empty() {
                asked.join(", ")
            } else {
                strange.join(", ")
            };
            check(test, Some(strange.is_empty()), shown, known.join(", "))
        };
        let request = csr.request.as_ref();
        vec![
            check(
                Test::Requester,
                Some(csr.username.starts_with("system:node:") && in_groups),
                requester(csr),
                "a Node",
            ),
            check(
                Test::Contents,
                self.has_sound_contents(csr, CsrKind::Serving),
                "",
                "",
            ),
            check(
                Test::MachineByNodeRef,
                is_decided.then_some(found.is_some()),
                name,
                found.map_or("", |machine| &machine.meta.name),
            ),
            compare(
                Test::DnsNames,
                request.map(|request| &request.dns_names),
                &["InternalDNS", "ExternalDNS", "Hostname"],
            ),
            compare(
                Test::IpAddresses,
                request.map(|request| &request.ip_addresses),
                &["InternalIP", "ExternalIP"],
            ),
        ]
    }

    /// Whether its subject and usages are a kubelet's. None if the input lacks the request.
    pub(crate) fn has_sound_contents(&self, csr: &Csr, kind: CsrKind) -> Option<bool> {
        if csr
            .usages
            .as_ref()
            .is_some_and(|usages| !self.accepts_usages(usages, kind))
        {
            return Some(false);
        }
        let CsrRequest {
            common_name,
            organizations,
            dns_names,
            ip_addresses,
        } = csr.request.as_ref()?;
        // Part of a description may leave it out.
        let may_be_cut = organizations.is_empty() && !csr.meta.is_full();
        Some(match kind {
            CsrKind::Client => {
                common_name
                    .strip_prefix("system:node:")
                    .is_some_and(|name| !name.is_empty())
                    && (may_be_cut || *organizations == ["system:nodes"])
                    && dns_names.is_empty()
                    && ip_addresses.is_empty()
            }
            CsrKind::Serving => {
                *common_name == csr.username
                    && (may_be_cut || organizations.iter().any(|one| one == "system:nodes"))
            }
        })
    }

    /// Key encipherment is optional from 4.13. Since then, any third usage of a serving CSR passes in its place.
    fn accepts_usages(&self, usages: &[String], kind: CsrKind) -> bool {
        let has = |usage: &str| usages.iter().any(|one| one == usage);
        let is_lenient = self.release >= Release(4, 13);
        let has_right_rest = match usages.len() {
            2 => is_lenient,
            3 => has("key encipherment") || (is_lenient && kind == CsrKind::Serving),
            _ => false,
        };
        let purpose = if kind == CsrKind::Client {
            "client auth"
        } else {
            "server auth"
        };
        has(purpose) && has("digital signature") && has_right_rest
    }

    /// From 4.2, a serving CSR with the names of the kubelet's current certificate needs no Machine.
    pub(crate) fn knows_renewals(&self) -> bool {
        self.release >= Release(4, 2)
    }

    /// `name` as this release compares it. A trailing dot is ignored from 4.14.
    fn comparable(&self, name: &str, ignores_case_from: Release) -> String {
        let name = if self.release >= Release(4, 14) {
            name.trim_end_matches('.')
        } else {
            name
        };
        if self.release >= ignores_case_from {
            name.to_ascii_lowercase()
        } else {
            name.to_owned()
        }
    }
}

fn check(test: Test, passed: Option<bool>, asked: impl ToString, known: impl ToString) -> Check {
    let outcome = passed.map_or(Outcome::Unknown, |passed| {
        if passed {
            Outcome::Passed
        } else {
            Outcome::Failed
        }
    });
    Check {
        test,
        outcome,
        asked: asked.to_string(),
        known: known.to_string(),
    }
}

fn join<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

fn requester(csr: &Csr) -> String {
    match &csr.groups {
        Some(groups) => format!(
            "{} in {}",
            csr.username,
            text::words::count(groups.len(), "group")
        ),
        None => csr.username.clone(),
    }
}

/// The check that a refusal names, in the wording of any release.
fn logged_test(line: &str) -> Option<Test> {
    const WORDINGS: &[(&str, Test)] = &[
        ("already has node ref", Test::MachineIsFree),
        ("already exists", Test::NameIsFree),
        ("failed to find machine for node", Test::MachineByName),
        (
            "failed to find machine with InternalDNS",
            Test::MachineByName,
        ),
        ("not in range", Test::Window),
        ("No target machine", Test::MachineByNodeRef),
        ("unable to find machine for node", Test::MachineByNodeRef),
        ("not in machine names", Test::DnsNames),
        ("not in machine addresses", Test::IpAddresses),
        ("valid node bootstrapper", Test::Requester),
        ("has wrong user", Test::Requester),
    ];
    WORDINGS
        .iter()
        .find(|(fragment, _)| text::holds(line, fragment))
        .map(|(_, test)| *test)
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::{Meta, When};

    const CLIENT: &str = "kubernetes.io/kube-apiserver-client-kubelet";

    fn of_release(cluster: &Cluster, minor: u32) -> Approver<'_> {
        Approver {
            release: Release(4, minor),
            ..Approver::new(cluster)
        }
    }

    fn csr(signer: &str, username: &str, common_name: &str) -> Csr {
        let organizations = vec!["system:nodes".to_owned()];
        Csr {
            meta: Meta {
                created: When {
                    at: None,
                    ago: Some(MINUTE),
                },
                ..Meta::default()
            },
            signer: Some(signer.to_owned()),
            username: username.to_owned(),
            request: Some(CsrRequest {
                common_name: common_name.to_owned(),
                organizations,
                ..CsrRequest::default()
            }),
            ..Csr::default()
        }
    }

    #[test]
    fn what_counts_towards_the_limit_depends_on_the_release() {
        let counted_in = |csr: Csr| {
            let mut cluster = Cluster::default();
            cluster.csrs.insert(csr);
            let counts = |minor: &u32| of_release(&cluster, *minor).backlog().count() == 1;
            [10, 11, 13, 14, 15, 16]
                .into_iter()
                .filter(counts)
                .collect::<Vec<_>>()
        };
        let (node, other) = ("system:node:a", "kubernetes.io/kube-apiserver-client");
        let joining = csr(CLIENT, BOOTSTRAPPER, node);
        assert_eq!(
            counted_in(Csr {
                state: CsrState::Denied,
                ..joining.clone()
            }),
            [10, 11, 13, 14, 15, 16]
        );
        assert!(
            counted_in(Csr {
                state: CsrState::Approved,
                ..joining
            })
            .is_empty()
        );
        assert_eq!(counted_in(csr(CLIENT, node, node)), [10, 11, 13, 14, 15]);
        assert_eq!(
            counted_in(csr(other, node, "system:multus:a")),
            [10, 11, 13]
        );
        assert_eq!(counted_in(csr(other, "kim", "kim")), [10]);
    }

    #[test]
    fn usages_are_judged_as_the_release_does() {
        let cluster = Cluster::default();
        let accepted = |kind: CsrKind, usages: &str| {
            let usages: Vec<String> = usages
                .split(", ")
                .chain(["digital signature"])
                .map(str::to_owned)
                .collect();
            [12, 13].map(|minor| of_release(&cluster, minor).accepts_usages(&usages, kind))
        };
        assert_eq!(
            accepted(CsrKind::Client, "client auth, key encipherment"),
            [true, true]
        );
        assert_eq!(accepted(CsrKind::Client, "client auth"), [false, true]);
        assert_eq!(
            accepted(CsrKind::Client, "client auth, server auth"),
            [false, false]
        );
        assert_eq!(
            accepted(
                CsrKind::Client,
                "client auth, key encipherment, server auth"
            ),
            [false, false]
        );
        assert_eq!(
            accepted(CsrKind::Serving, "server auth, signing"),
            [false, true]
        );
        assert_eq!(
            accepted(CsrKind::Serving, "server auth, key encipherment, signing"),
            [false, false]
        );
    }
}
