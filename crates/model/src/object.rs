//! What all Kubernetes objects have in common.

use crate::text::time::{Seconds, Time};
use serde::{Deserialize, Serialize};

use super::{KindRef, ObjectRef, Place, SourcedText};

/// A moment as the input gives it: absolute in an object, relative in a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct When {
    pub at: Option<Time>,
    pub ago: Option<Seconds>,
}

impl From<Option<Time>> for When {
    fn from(at: Option<Time>) -> Self {
        Self { at, ago: None }
    }
}

impl From<Time> for When {
    fn from(at: Time) -> Self {
        Some(at).into()
    }
}

/// How much of an object the input shows. An empty field proves something only in a `Full` one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fidelity {
    /// Only named in a log line.
    #[default]
    Mentioned,
    /// A table row, or the installer's summary.
    Row,
    /// `oc describe`, or a part of an object.
    Partial,
    Full,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meta {
    pub name: String,
    pub namespace: Option<String>,
    pub created: When,
    pub deleted: Option<Time>,
    /// Orders two copies of one object.
    pub revision: u64,
    pub fidelity: Fidelity,
    pub place: Place,
}

/// The number of the drop or command that added an input. Inputs that were given together share
/// one.
pub type Round = u32;

/// Of two copies of one object, the greater stays: the fuller, then the newer, then the one that was given later, and
/// then the one that sorts last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct CopyRank<'a> {
    pub fidelity: Fidelity,
    pub revision: u64,
    pub round: Round,
    pub path: &'a str,
    pub line: u32,
}

impl Meta {
    pub fn rank(&self, round: Round) -> CopyRank<'_> {
        CopyRank {
            fidelity: self.fidelity,
            revision: self.revision,
            round,
            path: &self.place.path,
            line: self.place.line,
        }
    }

    /// Stands for the name of an object that a paste shows only a part of.
    pub const UNNAMED: &str = "NAME";

    pub fn is_full(&self) -> bool {
        self.fidelity == Fidelity::Full
    }

    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or_default()
    }
}

pub trait Object {
    fn meta(&self) -> &Meta;
    fn meta_mut(&mut self) -> &mut Meta;

    /// Unique within the kind.
    fn key(&self) -> String {
        self.meta().name.clone()
    }
}

/// Implements [`Object`] for a struct with a `meta` field.
macro_rules! object {
    ($kind:ty $(, |$it:ident| $key:expr)?) => {
        impl $crate::Object for $kind {
            fn meta(&self) -> &$crate::Meta {
                &self.meta
            }

            fn meta_mut(&mut self) -> &mut $crate::Meta {
                &mut self.meta
            }

            $(fn key(&self) -> String {
                let $it = self;
                $key
            })?
        }
    };
}
pub(super) use object;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Status {
    True,
    False,
    #[default]
    Unknown,
}

impl Status {
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "True" | "true" => Some(Self::True),
            "False" | "false" => Some(Self::False),
            "Unknown" => Some(Self::Unknown),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Condition {
    pub kind: String,
    pub status: Status,
    pub reason: String,
    pub message: String,
    pub since: When,
    /// Where its message stands in the input, or else its type.
    pub place: Place,
}

impl Condition {
    /// `Reason: message`, as signatures see it.
    pub fn sourced_text(&self) -> SourcedText {
        let parts: Vec<&str> = [&*self.reason, &*self.message]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect();
        SourcedText {
            text: parts.join(": "),
            place: self.place.clone(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    pub fn get(&self, kind: &str) -> Option<&Condition> {
        self.0.iter().find(|condition| condition.kind == kind)
    }

    /// The condition of this kind, if it has this status.
    pub fn when(&self, kind: &str, status: Status) -> Option<&Condition> {
        self.get(kind)
            .filter(|condition| condition.status == status)
    }

    pub fn set(&mut self, condition: Condition) {
        self.0.retain(|old| old.kind != condition.kind);
        self.0.push(condition);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter()
    }
}

/// An event that complains. Status events become transitions, and the rest are not kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Event {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub reason: String,
    pub message: SourcedText,
    pub count: u32,
    pub first: When,
    pub last: When,
}

impl Event {
    /// Reasons of Normal events that can tell of trouble.
    pub const WAITS: [&str; 3] = ["ExternalProvisioning", "FailedBinding", "MachineDeleted"];

    pub fn about(&self) -> ObjectRef {
        ObjectRef::new(KindRef::parse(&self.kind), &self.namespace, &self.name)
    }

    /// A claim that waits for its volume gets only Normal events, four a minute.
    pub fn is_complaint(event_type: &str, reason: &str, count: u32) -> bool {
        // A provisioner is asked every few seconds while it works.
        event_type == "Warning"
            || (Self::WAITS.contains(&reason) && (reason != "ExternalProvisioning" || count >= 40))
    }
}

/// An object of which rules read only whether it fails, such as a Subscription.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Resource {
    pub meta: Meta,
    pub kind: String,
    pub failing: Option<crate::digest::Failing>,
}

object!(Resource, |it| format!(
    "{}/{}/{}",
    it.kind,
    it.meta.namespace(),
    it.meta.name
));
