//! Machines and MachineSets.

use serde::{Deserialize, Serialize};

use super::{Conditions, Meta, Place, SourcedText, object::object};

/// Where a cluster's own Cluster API Machines are. Those in other namespaces are the hosts of other clusters.
pub const CLUSTER_API: &str = "openshift-cluster-api";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    /// The input does not say.
    #[default]
    Unknown,
    /// The controller has written none.
    Absent,
    Provisioning,
    Provisioned,
    Running,
    Failed,
    Deleting,
}

impl Phase {
    pub fn parse(text: &str) -> Self {
        match text {
            "" | "<none>" => Self::Absent,
            "Provisioning" | "Pending" => Self::Provisioning,
            "Provisioned" => Self::Provisioned,
            "Running" | "Updating" => Self::Running,
            "Failed" => Self::Failed,
            "Deleting" | "Deleted" => Self::Deleting,
            _ => Self::Unknown,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Unknown => "not running",
            Self::Absent => "without a phase",
            Self::Provisioning => "Provisioning",
            Self::Provisioned => "Provisioned",
            Self::Running => "Running",
            Self::Failed => "Failed",
            Self::Deleting => "Deleting",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Address {
    pub kind: String,
    pub address: String,
    pub place: Place,
}

impl Address {
    /// The addresses of any of these kinds, in order.
    pub fn of_kinds<'a>(all: &'a [Self], kinds: &'a [&str]) -> impl Iterator<Item = &'a str> {
        all.iter()
            .filter(|one| kinds.contains(&one.kind.as_str()))
            .map(|one| one.address.as_str())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machine {
    pub meta: Meta,
    pub role: Option<String>,
    pub machine_set: Option<String>,
    pub phase: Phase,
    /// Where its phase stands in the input, or else its name.
    pub phase_place: Place,
    pub provider_id: Option<String>,
    /// The kind of its provider spec, such as `AWSMachineProviderConfig`.
    pub provider_kind: Option<String>,
    pub addresses: Vec<Address>,
    pub node_ref: Option<String>,
    pub error: Option<SourcedText>,
    pub instance_state: Option<SourcedText>,
    /// The Machine's own conditions, and those of its provider's status.
    pub conditions: Conditions,
}

object!(Machine);

impl Machine {
    pub fn is_master(&self) -> bool {
        match &self.role {
            Some(role) => role == "master" || role == "control-plane",
            None => ["-master-", "-control-plane-"]
                .iter()
                .any(|part| self.meta.name.contains(part)),
        }
    }

    pub fn internal_dns(&self) -> impl Iterator<Item = &str> {
        Address::of_kinds(&self.addresses, &["InternalDNS"])
    }

    pub fn internal_ips(&self) -> impl Iterator<Item = &str> {
        Address::of_kinds(&self.addresses, &["InternalIP"])
    }

    pub fn is_linked(&self) -> bool {
        self.node_ref.is_some() || self.phase == Phase::Running
    }

    pub fn is_powered_off(&self) -> bool {
        const OFF: &[&str] = &[
            "deallocated",
            "down",
            "error",
            "off",
            "paused",
            "poweredoff",
            "shutoff",
            "shutting-down",
            "stopped",
            "stopping",
            "suspended",
            "terminated",
            "deallocating",
            "shelved",
            "shelved_offloaded",
            "not_responding",
        ];
        self.instance_state
            .as_ref()
            .is_some_and(|state| OFF.iter().any(|off| off.eq_ignore_ascii_case(&state.text)))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MachineSet {
    pub meta: Meta,
    pub desired: Option<u32>,
    pub desired_place: Place,
    pub current: Option<u32>,
    pub error: Option<SourcedText>,
}

object!(MachineSet);
