//! The report, and its forms: JSON, text, Markdown, HTML and a permalink.
//!
//! Fields are only ever added, and every one has a default, so that stored reports keep opening.

mod analysis;
pub(crate) mod anonymous;
pub(crate) mod build;
pub mod chain;
pub(crate) mod checks;
pub(crate) mod comparison;
mod configuration;
mod evidence_tracks;
pub mod export;
mod failure;
mod hosts;
mod html;
#[cfg(feature = "cli")]
pub(crate) mod junit;
mod markdown;
mod moments;
pub(crate) mod notes;
mod outline;
pub mod permalink;
mod plain;
pub(crate) mod plain_words;
pub(crate) mod received;
pub(crate) mod runs;
pub mod saved;
#[cfg(test)]
mod schema;
mod summary;
pub mod text;
mod timeline;
pub(crate) mod update;
mod verdict;

pub use analysis::Analysis;
pub(crate) use analysis::WrittenFinding;
pub use configuration::{BundleRow, Configuration, Fact, LeaseRow};
pub use failure::Failure;
pub(crate) use hosts::HostCount;
pub use hosts::{CheckRow, CsrRow, Health, HostRow, MachineCell, NodeCell};
pub use moments::{Moment, Track};
use serde::{Deserialize, Serialize};

pub use timeline::{Lane, Span, SpanState, Timeline, TransitionRow};
pub use verdict::{State, Verdict};

use crate::{
    import::misfit::is_misfit,
    model::{Cluster, Gap, GapKind, Install, Release},
    rules::{Finding, Severity},
    store::Store,
    text::{excerpt::clip, time::Time},
};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Report {
    pub version: u32,
    pub verdict: Verdict,
    pub cluster: Facts,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    pub input: Input,
    pub hosts: Vec<HostRow>,
    pub transitions: Vec<TransitionRow>,
    pub timeline: Timeline,
    pub configuration: Configuration,
    /// Host names and domains that stand anywhere in the input, so that they can be replaced wherever they are quoted.
    /// Other names have `user ` or `issuer ` before them.
    pub private_names: Vec<String>,
    /// What a shared summary lacks so that it fits in a link.
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Counts {
    pub nodes: Option<usize>,
    pub machines: Option<usize>,
    pub csrs: Option<usize>,
    pub operators: Option<usize>,
    pub pods: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Input {
    pub opened: Vec<Opened>,
    /// Every cluster in the input, the newest first.
    pub clusters: Vec<Choice>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Opened {
    pub name: String,
    pub kind: String,
    /// Those that were read, and their unpacked size.
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Choice {
    pub number: usize,
    pub source: String,
    pub cluster: Facts,
    pub reported: bool,
    pub headline: String,
}

/// The heading of [`Report::misfits`].
pub(crate) const MISFITS: &str = "May be of another cluster";

/// A name from the input, safe to show.
fn name(text: &str) -> String {
    clip(text, 300)
}

impl Facts {
    pub(crate) fn of(cluster: &Cluster, store: &Store) -> Self {
        let of_kubelet = || cluster.nodes.iter().find_map(|node| node.kubelet_version.as_deref());
        let version = if store.is_plain_kubernetes {
            of_kubelet().or(store.digests.kubernetes_version.as_deref()).map(name)
        } else {
            cluster.version_name().map(name).or(cluster.release().map(|release| release.to_string()))
        };
        let infra_id = cluster.infrastructure().and_then(|one| one.infra_id.as_deref());
        Self {
            version,
            platform: cluster.platform().map(|platform| name(&platform.0)),
            install: cluster.install(),
            gathered: cluster.now(),
            name: infra_id.or_else(|| cluster.install_config.as_ref()?.name.as_deref()).map(name),
            id: cluster.id.as_deref().map(name),
        }
    }

    /// What notes are kept under. Two gathers of one cluster are one case.
    pub(crate) fn case_name(&self) -> &str {
        self.id.as_deref().or(self.name.as_deref()).unwrap_or_default()
    }

    /// Of OpenShift.
    pub(crate) fn release(&self) -> Option<Release> {
        self.version.as_deref().filter(|_| !self.is_plain_kubernetes()).and_then(Release::parse)
    }

    /// Kubernetes writes its versions as `v1.30.2`, and OpenShift without the letter.
    pub(crate) fn is_plain_kubernetes(&self) -> bool {
        self.version.as_ref().is_some_and(|version| version.starts_with("v1."))
    }

    /// The facts that are known, as short phrases.
    pub fn phrases(&self) -> Vec<String> {
        let install = self.install.map(|install| {
            if install == Install::Ipi { "installer-provisioned (IPI)" } else { "user-provisioned (UPI)" }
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
                format!("{} {version}", if self.is_plain_kubernetes() { "Kubernetes" } else { "OpenShift" })
            }),
            platform.map(str::to_owned),
            install.map(str::to_owned),
            self.gathered.map(|time| format!("gathered {}", time.spoken())),
        ];
        phrases.into_iter().flatten().collect()
    }
}

impl Report {
    pub fn has_alarm(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity != Severity::Info)
    }

    /// Notes on input that seems to be of another cluster. They put the whole verdict in doubt, so they go first.
    pub(crate) fn misfits(&self) -> impl Iterator<Item = &String> {
        self.gaps.iter().filter(|gap| is_misfit(gap)).map(|gap| &gap.text)
    }

    /// The gaps of one kind, without the misfits.
    pub(crate) fn gaps_of(&self, kind: GapKind) -> impl Iterator<Item = &String> {
        self.gaps.iter().filter(move |gap| gap.kind == kind && !is_misfit(gap)).map(|gap| &gap.text)
    }

    pub fn notes(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Info)
    }
}
