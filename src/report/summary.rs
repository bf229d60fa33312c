//! The part of a report that a link carries, and what gives way when the link is too long.

use super::{Health, Report, text::short_path};
use crate::{
    rules::{Finding, Severity},
    signatures::Certainty,
};

/// The verdict with its chains, and the graph and timeline without their details.
pub fn summary(report: &Report) -> Report {
    let Report { version, verdict, cluster, counts, findings, gaps, hosts, timeline, left_out, .. } = report.clone();
    let mut summary =
        Report { version, verdict, cluster, counts, findings, gaps, hosts, timeline, left_out, ..Report::default() };
    summary.timeline.tracks.clear();
    for span in summary.timeline.lanes.iter_mut().flat_map(|lane| &mut lane.spans) {
        (span.message, span.path, span.line) = Default::default();
    }
    for host in &mut summary.hosts {
        (host.story, host.csrs) = Default::default();
        host.requests.sort_by_key(|csr| (csr.kind, std::cmp::Reverse(csr.created)));
        host.requests.dedup_by_key(|csr| csr.kind);
        if host.health == Health::Fine {
            host.requests.iter_mut().for_each(|csr| (csr.subject, csr.names, csr.created) = Default::default());
            host.machine_state.iter_mut().for_each(|machine| machine.addresses.clear());
            host.node_state.iter_mut().for_each(|node| node.addresses.clear());
        }
    }
    summary
}

/// What is left out, and how. The least missed goes first.
pub(crate) type Cut = (&'static str, fn(&mut Report));

pub(crate) const CUTS: &[Cut] = &[
    ("the operators that never failed", |report| {
        report.timeline.lanes.retain(|lane| lane.spans.iter().any(|span| span.state.is_failure()))
    }),
    ("the older part of the timeline", |report| last_spans(report, 8)),
    ("some hosts", |report| {
        report.hosts.truncate(12);
        report.findings.iter_mut().for_each(|finding| finding.subjects.truncate(12));
    }),
    ("advice on symptoms", |report| {
        victims(report)
            .filter(|one| one.certainty == Certainty::Symptom && one.rule != "csr-refused")
            .for_each(drop_advice)
    }),
    ("the older part of the timeline", |report| last_spans(report, 3)),
    ("some evidence of symptoms", |report| victims(report).for_each(|finding| finding.evidence.truncate(1))),
    ("the approver's checks", |report| report.hosts.iter_mut().for_each(|host| host.checks.clear())),
    ("the start of each path", |report| {
        report
            .findings
            .iter_mut()
            .flat_map(|one| &mut one.evidence)
            .for_each(|one| one.path = short_path(&one.path).to_owned())
    }),
    ("notes", |report| report.findings.retain(|finding| finding.severity != Severity::Info)),
    ("the details of symptoms", |report| {
        victims(report).for_each(|one| (one.summary, one.evidence, one.subjects, one.since) = Default::default())
    }),
    ("some hosts", |report| {
        report.hosts.truncate(4);
        report.findings.iter_mut().for_each(|finding| finding.subjects.truncate(3));
    }),
    ("the graph and the timeline", |report| {
        if !report.hosts.is_empty() || !report.timeline.lanes.is_empty() {
            report
                .left_out
                .retain(|what| !["timeline", "hosts", "checks", "operators"].iter().any(|part| what.contains(part)));
        }
        (report.hosts, report.timeline) = Default::default();
    }),
    ("advice on symptoms", |report| victims(report).for_each(drop_advice)),
    ("what was checked and what the input lacked", |report| (report.verdict.checked, report.gaps) = Default::default()),
    ("some evidence", |report| report.findings.iter_mut().for_each(|finding| finding.evidence.truncate(1))),
    ("long commands", |report| {
        report.findings.iter_mut().for_each(|one| one.next_steps.iter_mut().for_each(drop_long_command))
    }),
    ("next steps", |report| report.findings.iter_mut().for_each(drop_advice)),
    ("symptoms", |report| report.findings.retain(Finding::is_root_cause)),
    ("all evidence", |report| {
        report.findings.iter_mut().for_each(|one| (one.evidence, one.subjects) = Default::default())
    }),
    ("some root causes", |report| report.findings.truncate(10)),
    ("some root causes", |report| report.findings.truncate(3)),
    ("some root causes", |report| report.findings.truncate(1)),
];

fn victims(report: &mut Report) -> impl Iterator<Item = &mut Finding> {
    report.findings.iter_mut().filter(|finding| !finding.caused_by.is_empty())
}

/// A command never goes without its caution.
fn drop_advice(finding: &mut Finding) {
    (finding.next_steps, finding.cautions) = Default::default();
}

/// Half a command could do harm, so it goes whole.
fn drop_long_command(step: &mut String) {
    if let Some((prose, _)) = step.split_once('`').filter(|(_, commands)| commands.len() > 200) {
        *step = format!("{prose}(the command is in the full report)");
    }
}

fn last_spans(report: &mut Report, most: usize) {
    for lane in report.timeline.lanes.iter_mut().filter(|lane| lane.spans.len() > most) {
        // Those that end last hold the present state. What came before them now counts as unknown.
        lane.spans.sort_by_key(|span| span.to);
        lane.known_from = lane.spans.drain(..lane.spans.len() - most).map(|span| span.to).max();
    }
}
