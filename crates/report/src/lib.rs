//! The plain data that is saved, shared and drawn: the report with its forms, and all that the page and its worker exchange.
//!
//! Every field of a stored type has a default, and `migrate` derives what an older release did not store.

pub mod anonymous;
pub mod answer;
pub mod chain;
pub mod checks;
pub mod comparison;
mod configuration;
mod escalation;
pub mod export;
mod failure;
pub mod figure;
mod finding;
pub mod fingerprint;
mod focus;
mod hand_over;
mod hosts;
mod html;
mod inquiry;
#[cfg(feature = "junit")]
pub mod junit;
pub mod layout;
mod markdown;
mod markup;
pub mod messages;
mod migrate;
mod moments;
pub mod notes;
mod outline;
pub mod permalink;
mod plain;
pub mod plain_words;
mod reply;
mod run_failure;
pub mod runs;
pub mod saved;
pub mod sheet;
pub mod signature_draft;
mod summary;
pub mod text;
mod texts;
mod timeline;
pub mod update;
mod verdict;
pub mod wording;

use model::{CiRun, Gap, GapKind, Install, Release, text::time::Time};
use serde::{Deserialize, Serialize};

use checks::{Check, CheckState};
use comparison::Comparison;
pub use configuration::{BundleRow, Configuration, Fact, LeaseRow};
pub use failure::Failure;
pub use finding::{
    Alternative, Area, Certainty, Evidence, Excerpt, Finding, LinkReason, Obstacle, Severity, Topic,
};
pub use focus::{Focus, Selection};
pub use hosts::{
    CheckRow, CsrRow, Health, HostCount, HostRow, MachineCell, NodeCell, Outcome, STEPS, Step,
};
pub use inquiry::{Inquiry, Table, TableRow};
pub use moments::{Moment, Track};
use notes::Notes;
pub use timeline::{Lane, Span, SpanState, Timeline, TransitionRow};
pub use verdict::{State, Verdict};

pub const VERSION: u32 = 1;

/// What `mustsee --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Report {
    pub version: u32,
    pub verdict: Verdict,
    /// What was asked, if this is an answer or a review and not the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    pub cluster: Facts,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
    /// The releases on the way of the next update, and their known risks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub update_way: Vec<Table>,
    /// How many items the review of this cluster has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review_items: Option<usize>,
    /// Abnormal lines that no finding quotes, the most telling first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
    /// What was looked at, a row an area.
    pub checks: Vec<Check>,
    pub gaps: Vec<Gap>,
    pub input: Input,
    pub hosts: Vec<HostRow>,
    /// How many hosts the cluster has, if a shared summary lists only some.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_count: Option<HostCount>,
    pub transitions: Vec<TransitionRow>,
    pub timeline: Timeline,
    pub configuration: Configuration,
    /// Host names and domains that stand anywhere in the input, so that they can be replaced wherever they are quoted.
    /// Other names have `user ` or `issuer ` before them.
    pub private_names: Vec<String>,
    /// What a shared summary lacks so that it fits in a link.
    pub left_out: Vec<String>,
    /// A sentence for the reader if private names were replaced.
    pub stand_ins: Option<String>,
    /// How the Prow run ended, if the input is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<CiRun>,
    /// What a person has pinned, judged and written on the page.
    #[serde(rename = "case", skip_serializing_if = "Notes::is_empty")]
    pub notes: Notes,
    /// If set, this is what is shown and exported. The report then holds only the joined timeline and the names.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub comparison: Option<Box<Comparison>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Facts {
    pub version: Option<String>,
    pub platform: Option<String>,
    pub install: Option<Install>,
    pub gathered: Option<Time>,
    pub name: Option<String>,
    pub id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Counts {
    pub nodes: Option<usize>,
    pub machines: Option<usize>,
    pub csrs: Option<usize>,
    pub operators: Option<usize>,
    pub pods: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Input {
    pub opened: Vec<Opened>,
    /// Every cluster in the input, the newest first.
    pub clusters: Vec<Choice>,
}

impl Input {
    /// The number of the cluster that the report is about.
    pub fn reported_number(&self) -> usize {
        let reported = self.clusters.iter().find(|choice| choice.reported);
        reported.map_or(1, |choice| choice.number)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Opened {
    pub name: String,
    pub kind: String,
    /// Those that were read, and their unpacked size.
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Choice {
    pub number: usize,
    pub source: String,
    pub cluster: Facts,
    pub reported: bool,
    pub headline: String,
}

/// The headings of [`Report::remarks`] and [`Report::incidents`].
pub const REMARKS: &str = "Also worth knowing";
pub const INCIDENTS: &str = "Past incidents";

/// The heading of [`Report::misfits`].
pub const MISFITS: &str = "May be of another cluster";

impl Facts {
    /// The OpenShift release. None on plain Kubernetes.
    pub fn release(&self) -> Option<Release> {
        if self.is_plain_kubernetes() {
            return None;
        }
        Release::parse(self.version.as_deref()?)
    }

    /// Kubernetes writes its versions as `v1.30.2`, and OpenShift without the letter.
    pub fn is_plain_kubernetes(&self) -> bool {
        self.version
            .as_ref()
            .is_some_and(|version| version.starts_with("v1."))
    }

    /// The facts that are known, as short phrases.
    pub fn phrases(&self) -> Vec<String> {
        let install = self.install.map(|install| {
            if install == Install::Ipi {
                "installer-provisioned (IPI)"
            } else {
                "user-provisioned (UPI)"
            }
        });
        let platform = self.platform.as_deref().map(|platform| match platform {
            "VSphere" => "vSphere",
            "BareMetal" => "bare metal",
            "None" => "platform None",
            other => other,
        });
        let phrases = [
            self.name.clone(),
            self.version.as_ref().map(|version| {
                format!(
                    "{} {version}",
                    if self.is_plain_kubernetes() {
                        "Kubernetes"
                    } else {
                        "OpenShift"
                    }
                )
            }),
            platform.map(str::to_owned),
            install.map(str::to_owned),
            self.gathered
                .map(|time| format!("gathered {}", time.spoken())),
        ];
        phrases.into_iter().flatten().collect()
    }
}

/// Whether a gap tells of a damaged archive, which may have held any file.
pub fn is_of_an_archive(gap: &str) -> bool {
    gap.contains(" is truncated: it ends early") || gap.contains(" is corrupt: ")
}

impl Report {
    /// Attaches the CI run. If that failed and no finding says why, its failure becomes one.
    pub fn of_run(mut self, run: Option<CiRun>) -> Self {
        if let Some(failed) = run
            .as_ref()
            .filter(|run| run.has_failed() && !self.has_alarm())
        {
            self.findings
                .insert(0, run_failure::finding(failed, self.has_cluster()));
            if self.verdict.state == State::Healthy {
                self.verdict.headline =
                    "No fault found in the cluster, but the run failed".to_owned();
                self.verdict.state = State::Faulty;
            }
        }
        Self { run, ..self }
    }

    fn has_cluster(&self) -> bool {
        self.counts
            .nodes
            .or(self.counts.operators)
            .is_some_and(|count| count > 0)
    }

    /// What its reader must be told if names were replaced.
    pub fn stand_in_notice(&self) -> Option<&'static str> {
        self.stand_ins.is_some().then_some(anonymous::NOTICE)
    }

    /// One line such as `Failing: Hosts. Fine: etcd, Alerts.`
    pub(crate) fn areas_in_brief(&self) -> String {
        let states = [
            (CheckState::Alarm, false, "Failing"),
            (CheckState::Ok, false, "Fine"),
            (CheckState::NotCollected, true, "Inconclusive"),
            (CheckState::NotCollected, false, "Not collected"),
        ];
        let sentence = |(state, inconclusive, word): (CheckState, bool, &str)| {
            let areas = self
                .checks
                .iter()
                .filter(|check| check.state == state && check.inconclusive == inconclusive)
                .map(|check| checks::presentation(check.area).label);
            Some(areas.collect::<Vec<_>>())
                .filter(|areas| !areas.is_empty())
                .map(|areas| format!("{word}: {}.", areas.join(", ")))
        };
        states
            .into_iter()
            .filter_map(sentence)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// What the input lacks, and how to collect it.
    pub fn lacking(&self) -> Vec<String> {
        let is_gathered = self.counts.operators.is_some() || self.counts.nodes.is_some();
        let of_areas = if is_gathered {
            checks::lacking(&self.checks)
        } else {
            Vec::new()
        };
        self.gaps_of(GapKind::NotCollected)
            .cloned()
            .chain(of_areas)
            .collect()
    }

    /// Counts the hosts of the whole cluster, even where a summary lists only some.
    pub fn host_count(&self) -> HostCount {
        self.host_count
            .unwrap_or_else(|| HostCount::of(&self.hosts))
    }

    pub fn has_alarm(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity != Severity::Info)
    }

    pub fn findings_about(&self, id: &model::ObjectRef) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.objects.iter().any(|subject| subject.may_be(id)))
    }

    /// Notes on input that seems to be of another cluster. They put the whole verdict in doubt, so they go first.
    pub fn misfits(&self) -> impl Iterator<Item = &String> {
        self.gaps
            .iter()
            .filter(|gap| gap.is_misfit())
            .map(|gap| &gap.text)
    }

    /// The gaps of one kind, without the misfits.
    pub fn gaps_of(&self, kind: GapKind) -> impl Iterator<Item = &String> {
        self.gaps
            .iter()
            .filter(move |gap| gap.kind == kind && !gap.is_misfit())
            .map(|gap| &gap.text)
    }

    /// The findings that are worth knowing, and are neither faults nor incidents.
    pub fn remarks(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_remark())
    }

    pub fn incidents(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.topic == Some(Topic::Incident))
    }

    /// The one line that a verdict has of the review.
    pub fn review_line(&self) -> Option<String> {
        let items = self.review_items.filter(|&items| items > 0)?;
        Some(format!(
            "The review has {} on what is risky though it works",
            model::text::words::count(items, "item")
        ))
    }
}
