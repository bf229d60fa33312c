//! What a finding can depend on, and on what grounds.

use crate::components::Component;
use std::sync::Arc;

use crate::join::relations::Relation;
use model::{Kind, ObjectRef, Place};
use regex::regex;

/// What one finding can break and another can depend on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Object(ObjectRef),
    PodsIn(String),
    /// Anything else in a namespace. Its operator depends on it.
    ObjectsIn(String),
    /// One container of the Machine API's pod, which does several jobs.
    Controller(String),
    /// A ConfigMap or Secret of this name, in whatever namespace.
    Config(String),
    /// What this operator claims is missing, if it is there and if it is not.
    StaleClaim(String),
    TrueClaim(String),
    /// The Jobs of a namespace. Its operator depends on them where it says so.
    JobsIn(String),
    /// An object that should exist and does not.
    Absent(ObjectRef),
    /// A change of this object, which need not be a fault, and a change of anything that a pool's config is made from.
    Changed(ObjectRef),
    NodeSettings,
    /// This line of a log that is given alone, and any line of such a log.
    Line(Arc<str>, u32),
    LoneLog,
    /// The disks of this Node.
    Disk(String),
    /// The API servers' time, which one client can use up.
    ApiCapacity,
    /// An admission webhook that cannot be called.
    Webhook(String),
    /// The API group that an APIService serves.
    AggregatedApi(String),
    /// Some Node that is not a master.
    AnyNode,
    /// Not one Node takes ordinary pods.
    NoWorkers,
    Part(Component),
    /// A part, broken by a named cause that reaches all of it, rather than by one failing object.
    Whole(Component),
}

impl Target {
    pub(crate) fn line(place: &Place) -> Self {
        Self::Line(place.path.clone(), place.line)
    }

    /// The webhook that an error says could not be called.
    pub(crate) fn webhook_in(error: &str) -> Option<Self> {
        let called =
            regex!(r#"failed calling (?:admission )?webhook \\*"([^"\\]+)"#).captures(error)?;
        Some(Self::Webhook(called[1].to_owned()))
    }

    pub(crate) fn machine(name: &str) -> Self {
        Self::Object(ObjectRef::named(Kind::Machine, name))
    }

    pub(crate) fn node(name: &str) -> Self {
        Self::Object(ObjectRef::named(Kind::Node, name))
    }

    pub(crate) fn pool(name: &str) -> Self {
        Self::Object(ObjectRef::named(Kind::Pool, name))
    }

    pub(crate) fn operator(name: &str) -> Self {
        Self::Object(ObjectRef::named(Kind::Operator, name))
    }
}

/// The grounds for a dependency, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// The input refutes what the victim says, so whatever else it says is out of date too.
    StaleClaim,
    /// Both findings are about the target.
    Shared,
    /// A field of the victim's object points at the target.
    Related(Relation),
    /// The victim's message names the target.
    Named,
    /// Such a victim usually fails with the target. The nearest target explains most, and has its own causes further down.
    Usual {
        distance: usize,
    },
    /// The victim misses an object that is indeed absent, as many are until something else works.
    TrueClaim,
    LastResort,
}

impl Basis {
    /// What a rule knows its own victims to need.
    pub(crate) const DIRECT: Self = Self::Usual { distance: 0 };

    /// The three kinds of fact are tried together: one being true does not make another false.
    pub(crate) fn turn(self) -> Self {
        match self {
            Self::Related(_) | Self::Named => Self::Shared,
            other => other,
        }
    }

    pub(crate) fn is_guess(self) -> bool {
        matches!(self, Self::Usual { .. } | Self::LastResort)
    }
}

/// Targets of which any one would explain a draft.
#[derive(Clone, Debug)]
pub(crate) struct Dependency {
    pub on: Vec<Target>,
    pub basis: Basis,
}

/// Why one draft is put under another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CauseLink {
    /// The index of the other draft.
    pub cause: usize,
    pub via: Via,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    Dependency(Target, Basis),
    /// The cause explains these words of the victim.
    Message(String),
    /// The victims have this in common, such as `the webhook a.example.com`.
    Common(String),
    /// The cause was found by following the victim. This clause says how.
    Followed(String),
    /// The cause is a change that came this long before the victim began.
    Change(String),
}
