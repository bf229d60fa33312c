//! The report, and its forms: JSON, text, Markdown, HTML and a permalink.
//!
//! Fields are only ever added, and every one has a default, so that stored reports keep opening.

mod anonymous;
pub mod chain;
mod configuration;
pub mod export;
mod failure;
mod hosts;
mod html;
mod markdown;
mod moments;
mod outline;
pub mod permalink;
pub mod saved;
#[cfg(test)]
mod schema;
mod summary;
pub mod text;
mod timeline;
mod verdict;

pub use configuration::{BundleRow, Configuration, Fact, LeaseRow};
pub use failure::Failure;
pub use hosts::{CheckRow, CsrRow, Health, HostRow, MachineCell, NodeCell};
pub use moments::{Moment, Track};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use timeline::{Lane, Span, SpanState, Timeline, TransitionRow};
pub use verdict::{State, Verdict};

use crate::{
    import::Gather,
    model::{Cluster, Gap, Install, Layout},
    rules::{self, Case, Finding, Severity},
    signatures::Signatures,
    text::{excerpt::clip, time::Time},
};

pub const VERSION: u32 = 1;

/// More than this say nothing new.
const MOST_GAPS: usize = 200;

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

pub(crate) fn build(gathers: &[Gather], index: usize, signatures: &Signatures) -> Report {
    let Gather { cluster, gaps, opened, .. } = &gathers[index];
    let case = Case::new(cluster, signatures);
    let findings = rules::diagnose(&case);
    let (transitions, timeline) = timeline::build(cluster);
    let headline = |gather: &Gather, is_reported: bool| {
        let others = (!is_reported).then(|| rules::diagnose(&Case::new(&gather.cluster, signatures)));
        verdict::build(&gather.cluster, others.as_ref().unwrap_or(&findings), &gather.gaps).headline
    };
    let choice = |(at, gather): (usize, &Gather)| Choice {
        number: at + 1,
        source: name(&gather.name),
        cluster: Facts::of(&gather.cluster),
        reported: at == index,
        headline: headline(gather, at == index),
    };
    let opened = opened.iter().map(|one| Opened {
        name: name(&one.name),
        kind: kind(one.layout).to_owned(),
        files: one.files,
        bytes: one.bytes,
    });
    Report {
        version: VERSION,
        verdict: verdict::build(cluster, &findings, gaps),
        cluster: Facts::of(cluster),
        counts: Counts {
            nodes: cluster.nodes.count(),
            machines: cluster.machines.count(),
            csrs: cluster.csrs.count(),
            operators: cluster.operators.count(),
            pods: cluster.pods.count(),
        },
        gaps: bounded(gaps),
        input: Input { opened: opened.collect(), clusters: gathers.iter().enumerate().map(choice).collect() },
        hosts: hosts::build(&case, &findings),
        transitions,
        timeline,
        configuration: configuration::build(cluster),
        private_names: anonymous::names_in(cluster),
        left_out: Vec::new(),
        findings,
    }
}

/// A name from the input, safe to show.
fn name(text: &str) -> String {
    clip(text, 300)
}

fn kind(layout: Layout) -> &'static str {
    match layout {
        Layout::MustGather => "must-gather",
        Layout::Insights => "Insights archive",
        Layout::InstallerBundle => "installer log bundle",
        Layout::CiArtifacts => "CI logs",
        Layout::Loose => "file",
    }
}

fn bounded(gaps: &[Gap]) -> Vec<Gap> {
    let (unreadable, not_collected): (Vec<&Gap>, Vec<&Gap>) =
        gaps.iter().partition(|gap| gap.kind == crate::model::GapKind::Unreadable);
    let more = unreadable.get(MOST_GAPS).map(|gap| Gap {
        kind: gap.kind,
        text: format!("{} more files could not be read.", unreadable.len() - MOST_GAPS),
    });
    let shown = unreadable.iter().take(MOST_GAPS).copied().chain(&more).chain(not_collected);
    shown.map(|gap| Gap { kind: gap.kind, text: clip(&gap.text, 1000) }).collect()
}

impl Facts {
    fn of(cluster: &Cluster) -> Self {
        let infra_id = cluster.infrastructure().and_then(|one| one.infra_id.as_deref());
        Self {
            version: cluster.version_name().map(name).or(cluster.release().map(|release| release.to_string())),
            platform: cluster.platform().map(|platform| name(&platform.0)),
            install: cluster.install(),
            gathered: cluster.now(),
            name: infra_id.or_else(|| cluster.install_config.as_ref()?.name.as_deref()).map(name),
            id: cluster.id.as_deref().map(name),
        }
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
            self.version.as_ref().map(|version| format!("OpenShift {version}")),
            platform.map(str::to_owned),
            install.map(str::to_owned),
            self.gathered.map(|time| format!("gathered {}", time.spoken())),
        ];
        phrases.into_iter().flatten().collect()
    }
}

impl Report {
    /// By way of text, since `serde_json::to_value` would put a second serialiser in the page's download.
    fn to_value(&self) -> Option<Value> {
        serde_json::from_slice(&serde_json::to_vec(self).ok()?).ok()
    }

    /// With `change` applied to every text in it, given the name of its field.
    fn map_texts(&self, change: &mut dyn FnMut(&str, &str) -> String) -> Option<Self> {
        fn visit(value: &mut Value, field: &str, change: &mut dyn FnMut(&str, &str) -> String) {
            match value {
                Value::String(text) => *text = change(field, text),
                Value::Array(items) => items.iter_mut().for_each(|item| visit(item, field, change)),
                Value::Object(fields) => fields.iter_mut().for_each(|(field, value)| visit(value, field, change)),
                _ => {}
            }
        }
        let mut value = self.to_value()?;
        visit(&mut value, "", change);
        serde_json::from_slice(&serde_json::to_vec(&value).ok()?).ok()
    }

    pub fn has_alarm(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity != Severity::Info)
    }

    pub fn notes(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Info)
    }
}
