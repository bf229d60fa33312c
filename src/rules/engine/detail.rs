//! What is known of a finding beyond [`Finding`], whose released shape can gain no field.

use serde::{Deserialize, Serialize};

use super::{
    finding::Finding,
    fingerprint::{Generaliser, fingerprint},
};
use crate::{model::ObjectRef, rules::Area};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Detail {
    /// Equal for the same cause on another cluster, platform or day.
    pub fingerprint: String,
    /// One for each id in `caused_by`.
    pub links: Vec<LinkReason>,
    /// The subjects in full: with the API group where the kind's name does not imply it, and with every namespace.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub objects: Vec<ObjectRef>,
    /// Whether its next steps are still needed once its cause is fixed.
    pub advice_outlasts_cause: bool,
    /// The rows of `checks` that it belongs to.
    pub areas: Vec<Area>,
    /// Whether it is a note on the checklist for the next update.
    pub blocks_update: bool,
    /// What it would do to that update.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Obstacle {
    Refuses,
    Stalls,
    Breaks,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct LinkReason {
    pub cause: String,
    pub reason: String,
}

impl Detail {
    /// Derives what is absent, as it is from a link and from a report that was saved before there were details.
    pub(crate) fn completed_from(mut self, finding: &Finding) -> Self {
        if self.fingerprint.is_empty() {
            self.fingerprint = fingerprint(&finding.rule, &[Generaliser::default().words(&finding.title)]);
            self.advice_outlasts_cause |= had_lasting_advice(finding);
        }
        if self.objects.len() != finding.subjects.len() {
            self.objects = finding.subjects.iter().map(|subject| ObjectRef::parse(subject)).collect();
        }
        self
    }
}

/// Reports without details hold no sign of it but these.
fn had_lasting_advice(finding: &Finding) -> bool {
    finding.certainty == crate::signatures::Certainty::Established || finding.rule == "csr-refused"
}
