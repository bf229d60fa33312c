//! What a gather lacks, as a line of the report.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    Unreadable,
    NotCollected,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Gap {
    pub kind: GapKind,
    pub text: String,
}

impl Gap {
    /// Ends each note on input that seems to be of another cluster. Stored reports have no other mark of such a note.
    pub const MISFIT_ADVICE: &str = "If it is from another cluster, open it alone.";

    /// The same for input that was kept out of the cluster.
    pub const APART_ADVICE: &str = "If they are of one cluster, join them under Input on the page, or give both in one folder.";

    pub fn is_misfit(&self) -> bool {
        self.text.ends_with(Self::MISFIT_ADVICE) || self.text.ends_with(Self::APART_ADVICE)
    }
}
