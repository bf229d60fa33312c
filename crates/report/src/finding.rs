//! A finding, as reports give it.

use model::{
    ObjectRef, Place,
    text::{excerpt, time::Time},
};
use serde::{Deserialize, Serialize};

use crate::fingerprint::{Generaliser, fingerprint};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Error,
    Warning,
    Info,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Finding {
    pub id: String,
    pub rule: String,
    pub severity: Severity,
    pub certainty: Certainty,
    pub title: String,
    pub summary: String,
    pub subjects: Vec<String>,
    pub caused_by: Vec<String>,
    pub evidence: Vec<Evidence>,
    /// For a root cause: the error behind it, whole. A quote has only one line of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Text in backticks is a command.
    pub next_steps: Vec<String>,
    pub cautions: Vec<String>,
    pub since: Option<Time>,
    /// When it ended, if it is of the past.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    /// For a root cause: what else was weighed.
    pub alternatives: Vec<Alternative>,
    /// Both sides of a comparison or a replay. The first row is the header.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<Vec<String>>,
    /// The user's signature pack that named it.
    pub pack: Option<String>,
    pub link: Option<String>,
    /// Equal for the same cause on another cluster, platform or day.
    pub fingerprint: String,
    /// One for each id in `caused_by`.
    pub links: Vec<LinkReason>,
    /// The subjects in full: with the API group where the kind's name does not imply it, and with every namespace.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub objects: Vec<ObjectRef>,
    /// Whether its next steps are still needed once its cause is fixed.
    pub advice_outlasts_cause: bool,
    /// The rows of `checks` that it belongs to.
    pub areas: Vec<Area>,
    /// Whether it is a note on the checklist for the next update.
    pub blocks_update: bool,
    /// What it would do to that update.
    pub obstacle: Option<Obstacle>,
    /// What it is, unless it is a part of the verdict on what fails now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<Topic>,
}

impl Finding {
    /// Whether it names a Node, or is about a Node's kernel.
    pub fn concerns_nodes(&self) -> bool {
        self.areas.contains(&Area::Kernel)
            || self
                .objects
                .iter()
                .any(|one| one.kind.is(model::Kind::Node))
    }

    pub fn is_root_cause(&self) -> bool {
        self.severity != Severity::Info && self.caused_by.is_empty()
    }

    /// Whether it is shown in full: a root cause, an answer to a question, or an item of the review.
    pub fn heads_a_chain(&self) -> bool {
        self.caused_by.is_empty()
            && (self.severity != Severity::Info
                || self.topic.is_some_and(|topic| topic != Topic::Incident))
    }

    /// Whether it is the answer to a question for which nothing was found.
    pub fn says_nothing(&self) -> bool {
        self.rule == "nothing-on-record"
    }

    pub(crate) fn with_period(&self) -> String {
        format!("{}, {}", self.title, self.period().unwrap_or_default())
    }

    pub fn is_remark(&self) -> bool {
        self.severity == Severity::Info && self.topic.is_none()
    }

    /// When it began and ended, as far as that is known: `since …`, `at …` or `from … to …`.
    pub fn period(&self) -> Option<String> {
        Some(
            match (self.since.map(Time::spoken), self.until.map(Time::spoken)) {
                (Some(since), Some(until)) if since == until => format!("at {since}"),
                (Some(since), Some(until)) => {
                    let date = since.split_inclusive(' ').next().unwrap_or_default();
                    format!(
                        "from {} to {}",
                        since.trim_end_matches(" UTC"),
                        until.trim_start_matches(date)
                    )
                }
                (Some(since), None) => format!("since {since}"),
                (None, until) => format!("until {}", until?),
            },
        )
    }

    /// The heading for its alternatives.
    pub fn alternatives_heading(&self) -> &'static str {
        if self.certainty == Certainty::Symptom
            && self.alternatives.iter().all(Alternative::is_open)
        {
            "The cause is one of these"
        } else {
            "Also weighed"
        }
    }

    /// Why it is put under `cause`, as a sentence.
    pub fn reason(&self, cause: &Self) -> Option<&str> {
        Some(
            &self
                .links
                .iter()
                .find(|link| link.cause == cause.id)?
                .reason,
        )
    }

    /// The fingerprint that it gets if it was stored without one.
    pub(crate) fn title_fingerprint(&self) -> String {
        fingerprint(&self.rule, &[Generaliser::default().words(&self.title)])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Evidence {
    pub path: String,
    pub line: u32,
    pub quote: String,
}

/// A cause that was weighed against a root cause, and lost or could not be told from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Alternative {
    pub title: String,
    pub fingerprint: String,
    /// A sentence.
    pub why_not: String,
    pub evidence: Vec<Evidence>,
    /// The command that would tell.
    pub test: Option<String>,
}

impl Alternative {
    /// The `why_not` of one that has not lost.
    pub const OPEN: &str = "The input neither shows this nor rules it out.";

    /// All that it says, on one line.
    pub fn sentence(&self) -> String {
        let why_not = if self.is_open() {
            String::new()
        } else {
            format!(" {}", self.why_not)
        };
        let test = self
            .test
            .as_ref()
            .map(|test| format!(" To tell: `{test}`"))
            .unwrap_or_default();
        format!(
            "{}.{why_not}{test}",
            self.title.trim_end_matches(['.', '…'])
        )
    }

    pub fn is_open(&self) -> bool {
        self.why_not == Self::OPEN
    }
}

impl Evidence {
    const LONGEST_QUOTE: usize = 420;

    /// The line at `place` that shows `focus` best, unless it is blank.
    pub fn of(place: &Place, focus: &str) -> Option<Self> {
        let (line, text) = place.line_showing(focus);
        let quote = excerpt::around(text, focus, Self::LONGEST_QUOTE);
        (!quote.is_empty()).then(|| Self {
            path: place.path.to_string(),
            line,
            quote,
        })
    }
}

impl Certainty {
    /// No surer than `bound`.
    pub fn at_most(self, bound: Self) -> Self {
        self.max(bound)
    }

    pub fn is_sure(self) -> bool {
        self <= Self::Likely
    }
}

/// How sure a finding is that it names a cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    #[default]
    Established,
    Likely,
    Suspected,
    /// It says what is wrong, and not why.
    Symptom,
}

/// The parts of a cluster that a verdict says it has looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    #[default]
    Operators,
    Hosts,
    Pods,
    Workloads,
    Etcd,
    Alerts,
    Network,
    Kernel,
    Api,
    Certificates,
    Changes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    Refuses,
    Stalls,
    Breaks,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct LinkReason {
    pub cause: String,
    pub reason: String,
}

/// The topics of the review are the last five.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    /// A part of the answer to "why".
    Answer,
    /// Something that broke, and is over.
    Incident,
    Support,
    Resilience,
    Capacity,
    Access,
    Insights,
    /// An entry of the checklist for an update.
    Update,
}

impl Topic {
    pub fn is_of_the_review(self) -> bool {
        self >= Self::Support
    }
}

/// A line that may matter, though no finding rests on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Excerpt {
    /// Whose line it is, and how often and since when it comes.
    pub about: String,
    pub evidence: Evidence,
}
