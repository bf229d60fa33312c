//! A report with all that its released shape has no room for. JSON shows the two as one.

use std::{collections::BTreeMap, ops::Deref};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Configuration, Counts, Facts, HostCount, HostRow, Input, Report, State, Timeline, TransitionRow, Verdict,
    anonymous,
    checks::{self, Check, CheckState},
    comparison::Comparison,
    notes::Notes,
};
use crate::{
    model::{CiRun, Gap, GapKind, ObjectRef},
    rules::{Area, Detail, Finding, LinkReason, Obstacle},
};

/// A [`Report`] whose findings have fingerprints, and whose links have reasons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Analysis {
    pub(super) report: Report,
    /// By the id of each finding.
    pub(super) details: BTreeMap<String, Detail>,
    pub(super) has_stand_ins: bool,
    /// Set once a summary has left out hosts.
    pub(super) host_count: Option<HostCount>,
    /// Empty in a report that was saved before there were any.
    pub(crate) checks: Vec<Check>,
    pub(crate) run: Option<CiRun>,
    pub(crate) notes: Notes,
    /// If set, this is what is shown and exported. The report then holds only the joined timeline and the names.
    pub(crate) comparison: Option<Box<Comparison>>,
}

impl Deref for Analysis {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

/// Each finding gets a fingerprint from its rule and its title, and no link has a reason.
impl From<Report> for Analysis {
    fn from(report: Report) -> Self {
        let derived = |finding: &Finding| (finding.id.clone(), Detail::default().completed_from(finding));
        Self { details: report.findings.iter().map(derived).collect(), report, ..Self::default() }
    }
}

impl Analysis {
    /// `report` has no findings yet.
    pub(crate) fn new(mut report: Report, findings: impl IntoIterator<Item = (Finding, Detail)>) -> Self {
        let mut details = BTreeMap::new();
        for (finding, detail) in findings {
            details.insert(finding.id.clone(), detail);
            report.findings.push(finding);
        }
        Self { report, details, ..Self::default() }
    }

    /// A run that failed is never without a fault, whatever its cluster shows.
    pub(crate) fn of_run(mut self, run: Option<CiRun>) -> Self {
        if run.as_ref().is_some_and(CiRun::has_failed) && self.verdict.state == State::Healthy {
            self.report.verdict.headline = "No fault found in the cluster, but the run failed".to_owned();
        }
        Self { run, ..self }
    }

    pub fn into_report(self) -> Report {
        self.report
    }

    /// Equal for the same cause on another cluster, platform or day. Empty for a finding of another report.
    pub fn fingerprint(&self, finding: &Finding) -> &str {
        self.details.get(&finding.id).map_or("", |detail| &detail.fingerprint)
    }

    /// Why `victim` is put under `cause`, as a sentence.
    pub fn reason(&self, victim: &Finding, cause: &Finding) -> Option<&str> {
        let link = self.details.get(&victim.id)?.links.iter().find(|link| link.cause == cause.id)?;
        Some(&link.reason)
    }

    /// What its reader must be told if names were replaced.
    pub(crate) fn stand_in_notice(&self) -> Option<&'static str> {
        self.has_stand_ins.then_some(anonymous::NOTICE)
    }

    /// The areas that are failing, fine and not collected, each after those words. Without those that have none.
    pub(super) fn areas_in_brief(&self) -> String {
        let states =
            [(CheckState::Alarm, "Failing"), (CheckState::Ok, "Fine"), (CheckState::NotCollected, "Not collected")];
        let sentence = |(state, word): (CheckState, &str)| {
            let areas = self
                .checks
                .iter()
                .filter(|check| check.state == state)
                .map(|check| checks::presentation(check.area).label);
            Some(areas.collect::<Vec<_>>())
                .filter(|areas| !areas.is_empty())
                .map(|areas| format!("{word}: {}.", areas.join(", ")))
        };
        states.into_iter().filter_map(sentence).collect::<Vec<_>>().join(" ")
    }

    /// What the input lacks, and how to collect it.
    pub(crate) fn lacking(&self) -> Vec<String> {
        let is_gathered = self.counts.operators.is_some() || self.counts.nodes.is_some();
        let of_areas = if is_gathered { checks::lacking(&self.checks) } else { Vec::new() };
        self.gaps_of(GapKind::NotCollected).cloned().chain(of_areas).collect()
    }

    /// Of the whole cluster, even where a summary lists only some.
    pub(crate) fn host_count(&self) -> HostCount {
        self.host_count.unwrap_or_else(|| HostCount::of(&self.hosts))
    }

    pub(crate) fn subjects(&self, finding: &Finding) -> &[ObjectRef] {
        self.details.get(&finding.id).map_or(&[], |detail| &detail.objects)
    }

    pub(crate) fn written(&self, finding: &Finding) -> WrittenFinding {
        WrittenFinding { finding: finding.clone(), detail: self.details.get(&finding.id).cloned().unwrap_or_default() }
    }

    pub(crate) fn areas(&self, finding: &Finding) -> &[Area] {
        self.details.get(&finding.id).map_or(&[], |detail| &detail.areas)
    }

    pub(crate) fn obstacle(&self, finding: &Finding) -> Option<Obstacle> {
        self.details.get(&finding.id).filter(|detail| detail.blocks_update)?.obstacle
    }

    pub(super) fn has_lasting_advice(&self, finding: &Finding) -> bool {
        self.details.get(&finding.id).is_some_and(|detail| detail.advice_outlasts_cause)
    }

    /// Scripts count on an entry for each link, which a shared summary or an older report may lack.
    pub(super) fn with_every_link(mut self) -> Self {
        for finding in &self.report.findings {
            let links = &mut self.details.entry(finding.id.clone()).or_default().links;
            for cause in &finding.caused_by {
                if links.iter().all(|link| link.cause != *cause) {
                    links.push(LinkReason {
                        cause: cause.clone(),
                        reason: "The reason was not stored with this report.".to_owned(),
                    });
                }
            }
        }
        self
    }

    /// Calls `visit` with every text in it, and the name of that text's field.
    pub(super) fn visit_texts(&self, visit: &mut dyn FnMut(&str, &str)) {
        each_text(&mut serde_json::to_value(self).unwrap_or_default(), "", &mut |field, text| visit(field, text));
    }

    /// With `change` applied to every text in it, given the name of its field.
    pub(super) fn map_texts(&self, change: &mut dyn FnMut(&str, &str) -> String) -> Option<Self> {
        let mut value = serde_json::to_value(self).ok()?;
        each_text(&mut value, "", &mut |field, text| *text = change(field, text));
        serde_json::from_value(value).ok()
    }
}

fn each_text(value: &mut Value, field: &str, each: &mut dyn FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => each(field, text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, field, each)),
        Value::Object(fields) => fields.iter_mut().for_each(|(field, value)| each_text(value, field, each)),
        _ => {}
    }
}

/// What `mustsee --json` prints.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Report"))]
#[serde(default)]
pub(super) struct Written {
    version: u32,
    verdict: Verdict,
    cluster: Facts,
    counts: Counts,
    findings: Vec<WrittenFinding>,
    /// What was looked at, a row an area.
    checks: Vec<Check>,
    gaps: Vec<Gap>,
    input: Input,
    hosts: Vec<HostRow>,
    /// How many hosts the cluster has, if a shared summary lists only some.
    #[serde(skip_serializing_if = "Option::is_none")]
    host_count: Option<HostCount>,
    transitions: Vec<TransitionRow>,
    timeline: Timeline,
    configuration: Configuration,
    /// Host names and domains that stand anywhere in the input, so that they can be replaced wherever they are quoted.
    /// Other names have `user ` or `issuer ` before them.
    private_names: Vec<String>,
    /// What a shared summary lacks so that it fits in a link.
    left_out: Vec<String>,
    /// A sentence for the reader if private names were replaced.
    stand_ins: Option<String>,
    /// How the Prow run ended, if the input is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<CiRun>,
    /// What a person has pinned, judged and written on the page.
    #[serde(rename = "case", skip_serializing_if = "Notes::is_empty")]
    notes: Notes,
    /// Only in a link to a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(skip))]
    comparison: Option<Box<Comparison>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Finding"))]
pub(crate) struct WrittenFinding {
    #[serde(flatten)]
    pub finding: Finding,
    #[serde(flatten)]
    pub detail: Detail,
}

impl WrittenFinding {
    /// The fingerprint that it would have got in a report that was saved before there were any.
    pub(crate) fn title_fingerprint(&self) -> String {
        Detail::default().completed_from(&self.finding).fingerprint
    }
}

/// Builds a `Report` from a `Written` or the reverse, moving all that both hold alike.
macro_rules! with_findings {
    ($from:ident => $to:ident, $findings:expr $(, $field:ident)*) => {
        $to {
            version: $from.version,
            verdict: $from.verdict,
            cluster: $from.cluster,
            counts: $from.counts,
            findings: $findings,
            gaps: $from.gaps,
            input: $from.input,
            hosts: $from.hosts,
            transitions: $from.transitions,
            timeline: $from.timeline,
            configuration: $from.configuration,
            private_names: $from.private_names,
            left_out: $from.left_out,
            $($field,)*
        }
    };
}

impl From<Analysis> for Written {
    fn from(analysis: Analysis) -> Self {
        let stand_ins = analysis.stand_in_notice().map(str::to_owned);
        let Analysis { report, mut details, host_count, checks, run, notes, comparison, .. } = analysis;
        let written =
            |finding: Finding| WrittenFinding { detail: details.remove(&finding.id).unwrap_or_default(), finding };
        with_findings!(report => Written, report.findings.into_iter().map(written).collect(), stand_ins, host_count, checks, run, notes, comparison)
    }
}

impl From<Written> for Analysis {
    fn from(written: Written) -> Self {
        let read = |written: WrittenFinding| {
            let detail = written.detail.completed_from(&written.finding);
            (written.finding, detail)
        };
        let analysis = Self::new(with_findings!(written => Report, Vec::new()), written.findings.into_iter().map(read));
        Self {
            has_stand_ins: written.stand_ins.is_some(),
            host_count: written.host_count,
            checks: written.checks,
            run: written.run,
            notes: written.notes,
            comparison: written.comparison,
            ..analysis
        }
    }
}
