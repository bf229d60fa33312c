//! Operator history as a list of transitions, and as lanes of spans.

use model::{Status, TransitionSource, text::time::Time};
use serde::{Deserialize, Serialize};

use super::moments::Track;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TransitionRow {
    pub operator: String,
    pub condition: String,
    pub status: Status,
    pub time: Time,
    pub source: TransitionSource,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Timeline {
    pub from: Option<Time>,
    pub to: Option<Time>,
    /// Failing operators first.
    pub lanes: Vec<Lane>,
    /// What happened to things other than operators.
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Lane {
    pub operator: String,
    /// Its worst state at the gather's time.
    pub now: Option<SpanState>,
    /// Nothing is known of it before this.
    pub known_from: Option<Time>,
    /// When it last came out of a failure, if that was after the install and within the last day. No span may show it.
    pub recovered: Option<Time>,
    /// Where there is none, it was available and neither degraded nor progressing.
    pub spans: Vec<Span>,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SpanState {
    Unavailable,
    Degraded,
    Progressing,
    Unknown,
}

impl SpanState {
    pub fn is_failure(self) -> bool {
        self <= Self::Degraded
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    pub state: SpanState,
    #[serde(default)]
    pub condition: String,
    pub from: Time,
    pub to: Time,
    #[serde(default)]
    pub message: String,
    pub source: TransitionSource,
    #[serde(default)]
    pub path: String,
    #[serde(default)]
    pub line: u32,
}
