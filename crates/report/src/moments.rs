//! What happened to versions, hosts and containers, and when.

use model::text::time::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Moment {
    pub time: Time,
    /// The end of something that lasted.
    pub until: Option<Time>,
    pub text: String,
    pub is_bad: bool,
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Track {
    pub name: String,
    /// In time order.
    pub moments: Vec<Moment>,
    /// How many older ones are not listed.
    pub left_out: usize,
}
