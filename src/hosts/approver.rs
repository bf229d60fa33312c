//! Replays the machine approver's checks on a Pending CSR, with the limits of the cluster's release.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    model::{Address, BOOTSTRAPPER, Cluster, Csr, CsrKind, Fidelity, Layout, LogLine, Machine, Release},
    text::{
        self,
        time::{HOUR, MINUTE, Seconds},
    },
};

const BOOTSTRAPPER_GROUPS: [&str; 3] =
    ["system:authenticated", "system:serviceaccounts", "system:serviceaccounts:openshift-machine-config-operator"];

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// The input lacks what the check compares.
    Unknown,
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
        self.checks.iter().find(|check| check.test == test && check.outcome == Outcome::Failed)
    }

    /// The first failure of the CSR's own making: the Pending limit is the cluster's.
    pub fn own_failure(&self) -> Option<&Check> {
        self.checks.iter().find(|check| check.test != Test::PendingLimit && check.outcome == Outcome::Failed)
    }

    pub fn passes(&self) -> bool {
        self.checks.iter().all(|check| check.outcome == Outcome::Passed)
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
        let (machines, nodes) = (cluster.machines.iter().count(), cluster.nodes.iter().count());
        let counts = |csr: &&Csr| release < Release(4, 11) || csr.kind().is_some();
        let is_recent = |csr: &&Csr| csr.is_pending() && cluster.age(csr.meta.created).is_some_and(|age| age < HOUR);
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
            recent_pending: cluster.csrs.iter().filter(counts).filter(is_recent).count(),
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
                approver.by_dns_name.entry(approver.comparable(name, Release(4, 14))).or_insert(machine);
            }
        }
        approver.read_log();
        approver
    }

    fn read_log(&mut self) {
        let logs =
            self.cluster.logs.iter().filter(|log| log.source.pasted || log.source.is("machine-approver-controller"));
        for line in logs.flat_map(|log| &log.lines) {
            let said = line.said.text.as_str();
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
        let own = || pods().filter(|pod| pod.meta.namespace() == "openshift-cluster-machine-approver");
        // A collector that took the Machine API's pods took the approver's too. Insights takes only failing ones.
        let has_all_pods = self.cluster.operators.get("machine-approver").is_some()
            && pods().any(|pod| pod.workload() == "machine-api-operator")
            && !self.cluster.layouts.contains(&Layout::Insights);
        match self.switched_off.filter(|line| self.cluster.line_age(line).is_none_or(|age| age < HOUR)) {
            Some(line) => Health::SwitchedOff(line),
            None if own().any(|pod| !pod.containers.is_empty() && pod.containers.iter().all(|one| one.ready)) => {
                Health::Running
            }
            None if own().next().is_some() => Health::NotReady,
            None if has_all_pods => Health::NoPod,
            None => Health::Unknown,
        }
    }

    pub fn is_flooded(&self) -> bool {
        self.recent_pending > self.pending_limit || (!self.knows_csrs && self.logged_flood.is_some())
    }

    /// How long after its Machine a client CSR may come.
    pub fn window(&self) -> Seconds {
        if self.release <= Release(4, 1) { 10 * MINUTE } else { 2 * HOUR }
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
        let logged = self.refusals.get(&*csr.meta.name).map(|line| ((*line).clone(), logged_test(&line.said.text)));
        // The log fills in what the objects leave open.
        for check in checks.iter_mut().filter(|check| check.outcome == Outcome::Unknown) {
            if logged.as_ref().is_some_and(|(_, test)| *test == Some(check.test)) {
                check.outcome = Outcome::Failed;
            }
        }
        Replay { checks, logged }
    }

    fn client(&self, csr: &Csr, own: Option<&Machine>) -> Vec<Check> {
        let name = csr.node_name();
        let has_groups = csr.groups.as_ref().is_none_or(|groups| {
            groups.len() == 3 && BOOTSTRAPPER_GROUPS.iter().all(|one| groups.iter().any(|group| group == one))
        });
        let is_plain = csr.request.as_ref().map(|request| {
            request.organizations == ["system:nodes"]
                && request.dns_names.is_empty()
                && request.ip_addresses.is_empty()
                && self.has_usages(csr, "client auth")
        });
        let found = name.and_then(|name| self.by_dns_name.get(&self.comparable(name, Release(4, 14))).copied());
        let is_decided =
            name.is_some() && (found.is_some() || self.knows_machines || own.is_some_and(|own| own.meta.is_full()));
        let machine = found.or(own);
        let delay = machine
            .and_then(|machine| Some(self.cluster.age(machine.meta.created)? - self.cluster.age(csr.meta.created)?));
        let delay = machine.and_then(|machine| Some(csr.meta.created.at?.since(machine.meta.created.at?))).or(delay);
        // A table rounds ages down to two figures.
        let earliest = if csr.meta.fidelity == Fidelity::Row { -HOUR } else { -10 };
        let asked = name.unwrap_or_default();
        vec![
            check(
                Test::Requester,
                Some(csr.username == BOOTSTRAPPER && has_groups),
                requester(csr),
                format!("{BOOTSTRAPPER} in its three groups"),
            ),
            check(Test::Contents, is_plain, "", ""),
            check(
                Test::NameIsFree,
                name.filter(|_| self.cluster.nodes.is_collected()).map(|name| self.cluster.nodes.get(name).is_none()),
                asked,
                "",
            ),
            check(
                Test::MachineByName,
                is_decided.then_some(found.is_some()),
                asked,
                machine.map(|one| join(one.internal_dns())).unwrap_or_default(),
            ),
            check(
                Test::MachineIsFree,
                machine.map(|one| !one.is_linked()),
                asked,
                machine.and_then(|one| one.node_ref.as_deref()).unwrap_or_default(),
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
            ["system:nodes", "system:authenticated"].iter().all(|one| groups.iter().any(|group| group == one))
        });
        let is_sound = csr.request.as_ref().map(|request| {
            request.common_name == csr.username
                && request.organizations.iter().any(|one| one == "system:nodes")
                && self.has_usages(csr, "server auth")
        });
        let found = self.by_node_ref.get(name).copied().or(own.filter(|own| own.is_linked()));
        let is_decided = found.is_some() || self.knows_machines || own.is_some();
        let compare = |test: Test, asked: Option<&Vec<String>>, kinds: &[&str]| {
            let Some((asked, machine)) = asked.zip(found.or(own).filter(|machine| machine.meta.is_full())) else {
                return check(test, None, "", "");
            };
            let known: Vec<&str> = Address::of_kinds(&machine.addresses, kinds).collect();
            let is_known = |one: &&String| {
                known.iter().any(|known| self.comparable(known, Release(4, 11)) == self.comparable(one, Release(4, 11)))
            };
            let strange: Vec<&str> = asked.iter().filter(|one| !is_known(one)).map(String::as_str).collect();
            let shown = if strange.is_empty() { asked.join(", ") } else { strange.join(", ") };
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
            check(Test::Contents, is_sound, "", ""),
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
            compare(Test::IpAddresses, request.map(|request| &request.ip_addresses), &["InternalIP", "ExternalIP"]),
        ]
    }

    fn has_usages(&self, csr: &Csr, purpose: &str) -> bool {
        let Some(usages) = &csr.usages else { return true };
        let has = |usage: &str| usages.iter().any(|one| one == usage);
        has(purpose) && has("digital signature") && (has("key encipherment") || self.release >= Release(4, 13))
    }

    /// `name` as this release compares it. A trailing dot is ignored from 4.14.
    fn comparable(&self, name: &str, ignores_case_from: Release) -> String {
        let name = if self.release >= Release(4, 14) { name.trim_end_matches('.') } else { name };
        if self.release >= ignores_case_from { name.to_ascii_lowercase() } else { name.to_owned() }
    }
}

fn check(test: Test, passed: Option<bool>, asked: impl ToString, known: impl ToString) -> Check {
    let outcome = passed.map_or(Outcome::Unknown, |passed| if passed { Outcome::Passed } else { Outcome::Failed });
    Check { test, outcome, asked: asked.to_string(), known: known.to_string() }
}

fn join<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

fn requester(csr: &Csr) -> String {
    match &csr.groups {
        Some(groups) => format!("{} in {}", csr.username, text::words::count(groups.len(), "group")),
        None => csr.username.clone(),
    }
}

/// The check that a refusal names, in the wording of any release.
fn logged_test(line: &str) -> Option<Test> {
    const WORDINGS: &[(&str, Test)] = &[
        ("already has node ref", Test::MachineIsFree),
        ("already exists", Test::NameIsFree),
        ("failed to find machine for node", Test::MachineByName),
        ("not in range", Test::Window),
        ("No target machine", Test::MachineByNodeRef),
        ("unable to find machine for node", Test::MachineByNodeRef),
        ("not in machine names", Test::DnsNames),
        ("not in machine addresses", Test::IpAddresses),
        ("valid node bootstrapper", Test::Requester),
        ("has wrong user", Test::Requester),
    ];
    WORDINGS.iter().find(|(fragment, _)| text::holds(line, fragment)).map(|(_, test)| *test)
}
