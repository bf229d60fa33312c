//! Puts a diagnosis and the facts around it into a report.

use super::{
    Analysis, Choice, Counts, Facts, Input, Opened, Report, State, VERSION, Verdict, anonymous, checks, configuration,
    hosts, name, timeline, verdict,
};
use crate::{
    import::Gather,
    model::{CiRun, Dump, Gap, Layout},
    rules::{Case, Detail, Finding},
    text::{excerpt::clip, words::list},
};

/// More than this say nothing new.
const MOST_GAPS: usize = 200;

/// The report on `gather`. `clusters` are all of the input.
pub(crate) fn analysis(
    gather: &Gather,
    case: &Case,
    findings: Vec<(Finding, Detail)>,
    clusters: Vec<Choice>,
) -> Analysis {
    let Gather { cluster, gaps, opened, dumps, .. } = gather;
    let (transitions, timeline) = timeline::build(cluster, &case.readings);
    let of_whole = clusters.iter().find(|choice| choice.reported).map(|choice| choice.headline.to_lowercase());
    let opened = opened.iter().zip(dumps).map(|(one, dump)| Opened {
        name: name(&one.name),
        kind: dump.map_or(kind(one.layout), Dump::name).to_owned(),
        files: one.files,
        bytes: one.bytes,
    });
    let report = Report {
        version: VERSION,
        cluster: Facts::of(cluster, case.store),
        counts: Counts {
            nodes: cluster.nodes.count(),
            machines: cluster.machines.count(),
            csrs: cluster.csrs.count(),
            operators: cluster.operators.count(),
            pods: cluster.pods.count(),
        },
        gaps: bounded(gaps),
        input: Input { opened: opened.collect(), clusters },
        hosts: hosts::build(case, &findings),
        transitions,
        timeline,
        configuration: configuration::build(cluster),
        private_names: anonymous::names_in(case),
        ..Report::default()
    };
    let checks = checks::build(case, &findings);
    let mut analysis = Analysis::new(report, findings);
    analysis.report.verdict = verdict::build(cluster, case.store, &analysis.findings, gaps);
    if !case.focus.namespaces.is_empty() {
        let namespaces: Vec<&String> = case.focus.namespaces.iter().collect();
        let (within, of_whole) = (name(&list(&namespaces, 4)), of_whole.unwrap_or_default());
        analysis.report.verdict.headline += &format!(" (only in {within}; in the whole cluster, {of_whole})");
    }
    analysis.report.verdict.checked.extend(checks::of_evidence(&checks));
    Analysis { checks, ..analysis }
}

/// One of the input's clusters, as a picker offers it.
pub(crate) fn choice(number: usize, gather: &Gather, findings: &[Finding], reported: bool) -> Choice {
    let headline = verdict::build(&gather.cluster, &gather.store, findings, &gather.gaps).headline;
    Choice {
        number,
        source: name(&gather.name),
        cluster: Facts::of(&gather.cluster, &gather.store),
        reported,
        headline,
    }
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

#[cfg(feature = "cli")]
impl Analysis {
    pub(crate) fn is_only_insights(&self) -> bool {
        !self.input.opened.is_empty() && self.input.opened.iter().all(|one| one.kind == kind(Layout::Insights))
    }
}

/// The report on a CI run that left nothing of a cluster.
pub(crate) fn without_cluster(run: CiRun) -> Analysis {
    let verdict =
        Verdict { state: State::Partial, headline: "The run has no cluster data".to_owned(), checked: Vec::new() };
    Analysis::from(Report { version: VERSION, verdict, ..Report::default() }).of_run(Some(run))
}
