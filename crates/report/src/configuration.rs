//! All that ConfigMaps tell about a cluster. It is all there is when `configmaps.json` comes alone.

use model::text::time::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Configuration {
    pub facts: Vec<Fact>,
    /// Without credentials.
    pub cloud_config: Option<String>,
    pub leases: Vec<LeaseRow>,
    /// The soonest to expire first. Copies of one bundle are one row.
    pub bundles: Vec<BundleRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fact {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LeaseRow {
    pub name: String,
    pub holder: String,
    pub renewed: Option<Time>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BundleRow {
    pub name: String,
    pub copies: usize,
    pub certificates: usize,
    pub first_expiry: Option<Time>,
    pub last_expiry: Option<Time>,
}
