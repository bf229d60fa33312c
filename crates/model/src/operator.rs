//! ClusterOperators, their history, and ClusterVersion.

use crate::text::time::Time;
use serde::{Deserialize, Serialize};

use super::{Condition, Conditions, Meta, Place, Status, object::object};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Operator {
    pub meta: Meta,
    pub conditions: Conditions,
    pub version: Option<String>,
    pub related_namespaces: Vec<String>,
}

object!(Operator);

impl Operator {
    pub fn unavailable(&self) -> Option<&Condition> {
        self.conditions
            .get("Available")
            .filter(|available| available.status != Status::True)
    }

    pub fn degraded(&self) -> Option<&Condition> {
        // Before 4.1 was released, Degraded was called Failing.
        self.conditions
            .when("Degraded", Status::True)
            .or(self.conditions.when("Failing", Status::True))
    }

    pub fn failures(&self) -> impl Iterator<Item = &Condition> {
        self.unavailable().into_iter().chain(self.degraded())
    }
}

/// In order of trust: an object's own time is exact, a log line's a little late.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TransitionSource {
    Status,
    Insights,
    Interval,
    Event,
    Log,
}

/// One source's word that an operator's condition changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transition {
    pub operator: String,
    pub condition: String,
    pub status: Status,
    /// The status before, where the source gives it.
    pub from: Option<Status>,
    pub time: super::Stamp,
    pub message: String,
    pub source: TransitionSource,
    pub place: Place,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClusterVersion {
    pub meta: Meta,
    pub cluster_id: Option<String>,
    pub desired: Option<String>,
    /// How many components it has been told to leave alone.
    pub overrides: usize,
    pub conditions: Conditions,
    /// Newest first.
    pub history: Vec<Update>,
}

object!(ClusterVersion);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Update {
    pub version: String,
    pub completed: bool,
    pub started: Option<Time>,
    pub finished: Option<Time>,
}

impl ClusterVersion {
    pub fn is_installing(&self) -> bool {
        !self.history.is_empty() && self.history.iter().all(|update| !update.completed)
    }

    /// The update under way, on a cluster whose install once finished.
    pub fn upgrade(&self) -> Option<&Update> {
        self.history
            .first()
            .filter(|newest| !newest.completed && !self.is_installing())
    }
}
