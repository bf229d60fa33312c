//! Nodes and the pools that configure them.

use crate::text::time::Time;
use serde::{Deserialize, Serialize};

use super::{Address, Condition, Conditions, Meta, SourcedText, Status, object::object};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    pub meta: Meta,
    pub roles: Vec<String>,
    pub conditions: Conditions,
    pub heartbeat: Option<Time>,
    pub cordoned: bool,
    pub cordoned_since: Option<Time>,
    /// Whether a taint keeps ordinary pods off a master. Unknown in a table.
    pub master_taint: Option<bool>,
    pub provider_id: Option<String>,
    pub addresses: Vec<Address>,
    /// The Machine that nodelink named.
    pub machine: Option<String>,
    pub kubelet_version: Option<String>,
    pub config: ConfigState,
}

object!(Node);

/// What the machine-config daemon wrote on its Node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ConfigState {
    pub state: Option<SourcedText>,
    pub reason: Option<SourcedText>,
    pub current: Option<String>,
    pub desired: Option<String>,
}

impl ConfigState {
    pub fn is_degraded(&self) -> bool {
        self.state
            .as_ref()
            .is_some_and(|state| state.text == "Degraded" || state.text == "Unreconcilable")
    }

    /// The pool named in `rendered-<pool>-<hash>`.
    pub fn pool(&self) -> Option<&str> {
        Some(
            self.desired
                .as_ref()
                .or(self.current.as_ref())?
                .strip_prefix("rendered-")?
                .rsplit_once('-')?
                .0,
        )
    }
}

impl Node {
    pub fn is_master(&self) -> bool {
        self.roles
            .iter()
            .any(|role| role == "master" || role == "control-plane")
    }

    pub fn is_ready(&self) -> bool {
        self.conditions.when("Ready", Status::True).is_some()
    }

    pub fn not_ready(&self) -> Option<&Condition> {
        self.conditions
            .get("Ready")
            .filter(|ready| ready.status != Status::True)
    }

    /// A table shows an update only as a cordon.
    pub fn is_updating(&self) -> bool {
        self.config.current != self.config.desired
            || self.config.state.as_ref().map_or(self.cordoned, |state| {
                state.text == "Working" || state.text == "Rebooting"
            })
    }

    pub fn takes_workloads(&self) -> bool {
        let is_for_workloads = !self.is_master()
            || self.master_taint.map_or(
                self.roles.len() > 1 && self.roles.iter().any(|role| role == "worker"),
                |taint| !taint,
            );
        is_for_workloads && self.is_ready() && !self.cordoned
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pool {
    pub meta: Meta,
    pub conditions: Conditions,
    pub paused: Option<SourcedText>,
    pub machines: Option<u32>,
    pub updated: Option<u32>,
}

object!(Pool);

impl Pool {
    pub fn failures(&self) -> impl Iterator<Item = &Condition> {
        self.conditions
            .iter()
            .filter(|one| one.kind.ends_with("Degraded") && one.status == Status::True)
    }

    pub fn is_degraded(&self) -> bool {
        self.failures().next().is_some()
    }
}
