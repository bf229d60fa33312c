//! Hosts as the graph draws them.

use model::{
    CsrKind, CsrState,
    text::time::{Seconds, Time},
};
use serde::{Deserialize, Serialize};

use super::moments::Moment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// The subject of an alarm.
    Stuck,
    /// On its way, or away within its grace time.
    Waiting,
    #[default]
    Fine,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct HostRow {
    pub machine: Option<String>,
    pub node: Option<String>,
    pub csrs: Vec<String>,
    /// Empty for CSRs that name no host.
    pub name: String,
    pub role: Option<String>,
    pub machine_set: Option<String>,
    pub health: Health,
    /// The six steps of the join.
    pub steps: Vec<Step>,
    /// Seconds since it last got a step further, if it has stopped.
    pub stopped_for: Option<Seconds>,
    pub machine_state: Option<MachineCell>,
    pub node_state: Option<NodeCell>,
    /// In time order.
    pub story: Vec<Moment>,
    pub requests: Vec<CsrRow>,
    /// How many client and serving CSRs are Pending.
    pub pending: [usize; 2],
    /// The approver's checks on the CSR that it waits for.
    pub checks: Vec<CheckRow>,
    /// The ids of the findings about it.
    pub findings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct MachineCell {
    pub phase: String,
    pub linked: bool,
    pub created: Option<Time>,
    pub instance_state: Option<String>,
    pub addresses: Vec<String>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NodeCell {
    pub ready: bool,
    pub cordoned: bool,
    pub created: Option<Time>,
    pub addresses: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CsrRow {
    #[serde(default)]
    pub name: String,
    pub kind: CsrKind,
    pub state: CsrState,
    pub created: Option<Time>,
    pub approved_by: Option<String>,
    pub subject: Option<String>,
    /// Its DNS names and IP addresses.
    #[serde(default)]
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CheckRow {
    pub check: String,
    pub outcome: Outcome,
    #[serde(default)]
    pub detail: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct HostCount {
    pub all: usize,
    pub stuck: usize,
}

impl HostCount {
    pub(super) fn of(hosts: &[HostRow]) -> Self {
        Self {
            all: hosts.len(),
            stuck: hosts
                .iter()
                .filter(|host| host.health == Health::Stuck)
                .count(),
        }
    }
}

impl HostRow {
    /// None without a Node.
    pub fn node_in_words(&self) -> Option<&'static str> {
        self.node_state
            .as_ref()
            .map(|node| match (node.ready, node.cordoned) {
                (true, false) => "Ready",
                (true, true) => "Ready, cordoned",
                (false, false) => "NotReady",
                (false, true) => "NotReady, cordoned",
            })
    }
}

/// The steps, as things that happen.
pub const STEPS: [&str; 6] = [
    "Instance created",
    "Ignition fetched",
    "Client CSR filed",
    "Node registered",
    "Linked to its Machine",
    "Serving CSR approved",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Done,
    /// The first that has not happened.
    Stopped,
    NotReached,
    /// A host without a Machine has no such step.
    Skipped,
    /// The input does not show it, and nothing says that it failed.
    Unknown,
}

/// How one of the approver's checks came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// The input lacks what the check compares.
    Unknown,
}
