//! The TOML form of a signature pack. `docs/signatures.md` is its manual.

use crate::components::Component;
use std::collections::BTreeMap;

use report::Certainty;
use serde::Deserialize;

/// Version 2 has added rules over objects, and version 3 the review.
pub(super) const VERSION: u32 = 3;
/// Among the names of a mark, every signature of the pack.
pub(super) const ALL: &str = "*";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pack {
    pub version: u32,
    pub name: String,
    #[serde(default, rename = "signature")]
    pub signatures: Vec<toml::Spanned<Definition>>,
    #[serde(default, rename = "object")]
    pub objects: Vec<toml::Spanned<ObjectDefinition>>,
    /// The names of the signatures that have each mark.
    #[serde(default)]
    pub marks: BTreeMap<Mark, Vec<String>>,
    /// The names of review items that the team does not want.
    #[serde(default)]
    pub switch_off: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Definition {
    pub name: String,
    pub contains: Vec<String>,
    pub pattern: Option<String>,
    pub unless: Vec<String>,
    pub captures: Vec<String>,
    pub sources: Vec<Source>,
    pub containers: Vec<String>,
    pub min_count: u32,
    pub platforms: Vec<String>,
    pub since: Option<String>,
    pub until: Option<String>,
    pub weak: bool,
    pub examples: Vec<String>,
    pub counter_examples: Vec<String>,
    pub title: String,
    pub summary: String,
    pub next_steps: Vec<String>,
    pub cautions: Vec<String>,
    pub link: Option<String>,
    pub certainty: Certainty,
    pub group: Option<String>,
    pub breaks: Vec<Component>,
    pub follows: Vec<Component>,
}

/// "An object of this kind for which this holds is a finding."
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectDefinition {
    pub name: String,
    pub kind: String,
    pub when: toml::Spanned<String>,
    pub title: String,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub next_steps: Vec<String>,
    #[serde(default)]
    pub cautions: Vec<String>,
    pub link: Option<String>,
    #[serde(default)]
    pub severity: Weight,
    /// If set, it is an item of the review and never an alarm. Its severity then only ranks it.
    pub review: Option<report::Topic>,
    /// The first release that it holds for.
    pub since: Option<String>,
    /// It holds only for clusters with at least so many Nodes.
    #[serde(default)]
    pub min_nodes: usize,
    /// The field whose line is quoted.
    pub quote: Option<String>,
    #[serde(default)]
    pub examples: Vec<toml::Spanned<String>>,
    #[serde(default)]
    pub counter_examples: Vec<toml::Spanned<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    Error,
    #[default]
    Warning,
    Info,
    /// A note on the checklist for the next update.
    BlocksUpdate,
}

/// What a rule must know of a signature. A pack lists them in a table of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// The Machine controller cannot use its provider.
    ProviderAccess,
    /// A new Machine logs this for a while, so it gets its full grace time.
    MayPass,
    /// It names no cause of its own, and adds its next steps to a panic in the function that it matches.
    AdvisesOnPanic,
    /// It knows a way to fail rather than a message, and speaks only where no other signature does.
    General,
    /// It knows what fails and not how, so it gives way to a general signature that knows the reason.
    CatchAll,
    /// It is about a call to some server, which adds its own next step if it is a known one.
    CallsPeer,
}

impl Pack {
    /// Each signature with its marks.
    pub(crate) fn into_marked(self) -> impl Iterator<Item = (Definition, Vec<Mark>)> {
        self.signatures
            .into_iter()
            .map(toml::Spanned::into_inner)
            .map(move |definition| {
                let marks = self.marks.iter().filter(|(_, names)| {
                    names
                        .iter()
                        .any(|name| name == ALL || *name == definition.name)
                });
                let marks = marks.map(|(mark, _)| *mark).collect();
                (definition, marks)
            })
    }
}

/// The kind of failing thing that a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Machine,
    Node,
    Pool,
    Operator,
    Pod,
    Version,
    Resource,
    Installer,
}
