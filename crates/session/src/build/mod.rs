//! Puts a diagnosis and the facts around it into a report.

pub(crate) mod answer;
mod checks;
mod configuration;
mod evidence_tracks;
mod hosts;
mod moments;
mod name;
mod private_names;
mod timeline;
mod tracks;
mod verdict;

use diagnose::Case;
use import::Gather;
use model::{
    CiRun, Cluster, Gap, Layout,
    store::Store,
    text::{excerpt::clip, words::list},
};
use report::{Choice, Counts, Facts, Finding, Input, Opened, Report, State, VERSION, Verdict};

use name::name;

/// A report names this many unreadable files, and counts the rest.
const MOST_GAPS: usize = 200;

/// The report on `gather`. `clusters` are all of the input.
pub fn report(
    gather: &Gather,
    case: &Case,
    findings: Vec<Finding>,
    clusters: Vec<Choice>,
) -> Report {
    let Gather {
        cluster,
        gaps,
        opened,
        ..
    } = gather;
    let (transitions, timeline) = timeline::build(cluster, &case.readings);
    let of_whole = clusters
        .iter()
        .find(|choice| choice.reported)
        .map(|choice| choice.headline.to_lowercase());
    let opened = opened.iter().map(|one| Opened {
        name: name(&one.name),
        kind: one.layout.name().to_owned(),
        files: one.files,
        bytes: one.bytes,
    });
    let checks = checks::build(case, &findings, gaps);
    let mut verdict = verdict::build(cluster, &findings, gaps);
    verdict.checked.extend(checks::of_evidence(&checks));
    let is_whole = case.focus.namespaces.is_empty();
    if !is_whole {
        let namespaces: Vec<&String> = case.focus.namespaces.iter().collect();
        let (within, of_whole) = (name(&list(&namespaces, 4)), of_whole.unwrap_or_default());
        verdict.headline += &format!(" (only in {within}; in the whole cluster, {of_whole})");
    }
    Report {
        version: VERSION,
        verdict,
        cluster: facts(cluster, case.store),
        counts: Counts {
            nodes: cluster.nodes.count(),
            machines: cluster.machines.count(),
            csrs: cluster.csrs.count(),
            operators: cluster.operators.count(),
            pods: cluster.pods.count(),
        },
        gaps: bounded(gaps),
        input: Input {
            opened: opened.collect(),
            clusters,
        },
        hosts: hosts::build(case, &findings),
        transitions,
        timeline,
        configuration: configuration::build(cluster, case.store),
        private_names: private_names::names_in(case),
        checks,
        review_items: is_whole.then(|| diagnose::review::review(case).findings.len()),
        update_way: diagnose::update_way(case),
        excerpts: if is_whole {
            diagnose::excerpts(case, &findings)
        } else {
            Vec::new()
        },
        findings: if is_whole {
            [findings, diagnose::why::incidents(case)].concat()
        } else {
            findings
        },
        ..Report::default()
    }
}

/// One of the input's clusters, as a picker offers it.
pub fn choice(number: usize, gather: &Gather, findings: &[Finding], reported: bool) -> Choice {
    let headline = verdict::build(&gather.cluster, findings, &gather.gaps).headline;
    Choice {
        number,
        source: name(&gather.name),
        cluster: facts(&gather.cluster, &gather.store),
        reported,
        headline,
    }
}

fn bounded(gaps: &[Gap]) -> Vec<Gap> {
    let (unreadable, not_collected): (Vec<&Gap>, Vec<&Gap>) = gaps
        .iter()
        .partition(|gap| gap.kind == model::GapKind::Unreadable);
    let more = unreadable.get(MOST_GAPS).map(|gap| Gap {
        kind: gap.kind,
        text: format!(
            "{} more files could not be read.",
            unreadable.len() - MOST_GAPS
        ),
    });
    let shown = unreadable
        .iter()
        .take(MOST_GAPS)
        .copied()
        .chain(&more)
        .chain(not_collected);
    shown
        .map(|gap| Gap {
            kind: gap.kind,
            text: clip(&gap.text, 1000),
        })
        .collect()
}

pub fn facts(cluster: &Cluster, store: &Store) -> Facts {
    let of_kubelet = || {
        cluster
            .nodes
            .iter()
            .find_map(|node| node.kubelet_version.as_deref())
    };
    let version = if cluster.is_plain_kubernetes {
        of_kubelet()
            .or(store.digests.kubernetes_version.as_deref())
            .map(name)
    } else {
        cluster
            .version_name()
            .map(name)
            .or(cluster.release().map(|release| release.to_string()))
    };
    let infra_id = cluster
        .infrastructure()
        .and_then(|one| one.infra_id.as_deref());
    Facts {
        version,
        platform: cluster.platform().map(|platform| name(&platform.0)),
        install: cluster.install(),
        gathered: cluster.now(),
        name: infra_id
            .or_else(|| cluster.install_config.as_ref()?.name.as_deref())
            .map(name),
        id: cluster.id.as_deref().map(name),
    }
}

pub fn is_only_insights(report: &Report) -> bool {
    !report.input.opened.is_empty()
        && report
            .input
            .opened
            .iter()
            .all(|one| one.kind == Layout::Insights.name())
}

/// The report on a CI run that left nothing of a cluster.
pub(crate) fn without_cluster(run: CiRun) -> Report {
    let verdict = Verdict {
        state: State::Partial,
        headline: "The run has no cluster data".to_owned(),
        checked: Vec::new(),
    };
    Report {
        version: VERSION,
        verdict,
        ..Report::default()
    }
    .of_run(Some(run))
}
