//! The part of a report that a link carries, and what gives way when the link is too long.

use super::{Analysis, Health, Report, text::short_path};
use crate::{
    rules::{Finding, Severity},
    signatures::Certainty,
};

/// The verdict with its chains, and the graph and timeline without their details.
pub(super) fn of(analysis: &Analysis) -> Analysis {
    let Analysis { report, mut details, has_stand_ins } = analysis.clone();
    // They are read from the subjects again.
    details.values_mut().for_each(|detail| detail.objects.clear());
    Analysis { report: of_report(report), details, has_stand_ins }
}

fn of_report(report: Report) -> Report {
    let Report { version, verdict, cluster, counts, findings, gaps, hosts, timeline, left_out, .. } = report;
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

/// One thing that a summary can do without.
pub(super) struct Cut {
    what: &'static str,
    how: fn(&mut Analysis),
    /// What earlier cuts left out of the same part, which then needs no word of its own.
    covers: &'static [&'static str],
    /// Whether the finding that the link points at stays whole.
    spares_focus: bool,
}

const fn cut(what: &'static str, how: fn(&mut Analysis)) -> Cut {
    Cut { what, how, covers: &[], spares_focus: true }
}

const fn hard_cut(what: &'static str, how: fn(&mut Analysis)) -> Cut {
    Cut { spares_focus: false, ..cut(what, how) }
}

const QUIET_OPERATORS: &str = "the operators that never failed";
const OLD_TIMELINE: &str = "the older part of the timeline";
const SOME_HOSTS: &str = "some hosts";
const APPROVER_CHECKS: &str = "the approver's checks";

/// The least missed goes first.
pub(super) const CUTS: &[Cut] = &[
    cut(QUIET_OPERATORS, |it| {
        it.report.timeline.lanes.retain(|lane| lane.spans.iter().any(|span| span.state.is_failure()))
    }),
    cut(OLD_TIMELINE, |it| last_spans(&mut it.report, 8)),
    cut(SOME_HOSTS, |it| first_hosts(&mut it.report, 12, 12)),
    cut("advice on symptoms", drop_passing_advice),
    cut(OLD_TIMELINE, |it| last_spans(&mut it.report, 3)),
    cut("some evidence of symptoms", |it| victims(it).for_each(|finding| finding.evidence.truncate(1))),
    cut(APPROVER_CHECKS, |it| it.report.hosts.iter_mut().for_each(|host| host.checks.clear())),
    cut("the start of each path", |it| {
        findings(it).flat_map(|one| &mut one.evidence).for_each(|one| one.path = short_path(&one.path).to_owned())
    }),
    cut("notes", |it| it.report.findings.retain(|finding| finding.severity != Severity::Info)),
    cut("the details of symptoms", drop_details_of_symptoms),
    cut(SOME_HOSTS, |it| first_hosts(&mut it.report, 4, 3)),
    Cut {
        covers: &[QUIET_OPERATORS, OLD_TIMELINE, SOME_HOSTS, APPROVER_CHECKS],
        ..cut("the graph and the timeline", |it| (it.report.hosts, it.report.timeline) = Default::default())
    },
    cut("advice on symptoms", |it| victims(it).for_each(drop_advice)),
    cut("what was checked and what the input lacked", |it| {
        (it.report.verdict.checked, it.report.gaps) = Default::default()
    }),
    cut("some evidence", |it| findings(it).for_each(|finding| finding.evidence.truncate(1))),
    cut("long commands", |it| findings(it).flat_map(|one| &mut one.next_steps).for_each(drop_long_command)),
    hard_cut("next steps", |it| findings(it).for_each(drop_advice)),
    hard_cut("symptoms", |it| it.report.findings.retain(Finding::is_root_cause)),
    hard_cut("all evidence", |it| findings(it).for_each(|one| (one.evidence, one.subjects) = Default::default())),
    hard_cut("some root causes", |it| it.report.findings.truncate(10)),
    hard_cut("some root causes", |it| it.report.findings.truncate(3)),
    hard_cut("some root causes", |it| it.report.findings.truncate(1)),
];

impl Cut {
    /// Returns whether there was anything to leave out.
    pub(super) fn apply(&self, summary: &mut Analysis, focus: Option<&str>) -> bool {
        let before = summary.clone();
        (self.how)(summary);
        let is_spared = |finding: &Finding| self.spares_focus && Some(&*finding.id) == focus;
        let whole = before.findings.iter().find(|finding| is_spared(finding));
        if let Some((kept, whole)) = summary.report.findings.iter_mut().find(|finding| is_spared(finding)).zip(whole) {
            kept.clone_from(whole);
            summary.details.extend(before.details.get(&whole.id).map(|detail| (whole.id.clone(), detail.clone())));
        }
        let has_cut = *summary != before;
        if has_cut && summary.left_out.iter().all(|said| said != self.what) {
            summary.report.left_out.retain(|said| !self.covers.contains(&said.as_str()));
            summary.report.left_out.push(self.what.to_owned());
        }
        has_cut
    }
}

fn findings(summary: &mut Analysis) -> impl Iterator<Item = &mut Finding> {
    summary.report.findings.iter_mut()
}

fn first_hosts(report: &mut Report, most_hosts: usize, most_subjects: usize) {
    report.hosts.truncate(most_hosts);
    report.findings.iter_mut().for_each(|finding| finding.subjects.truncate(most_subjects));
}

fn drop_passing_advice(summary: &mut Analysis) {
    let is_passing =
        |finding: &Finding| finding.certainty == Certainty::Symptom && !summary.has_lasting_advice(finding);
    let passing: Vec<String> =
        summary.findings.iter().filter(|one| is_passing(one)).map(|one| one.id.clone()).collect();
    victims(summary).filter(|victim| passing.contains(&victim.id)).for_each(drop_advice);
}

fn drop_details_of_symptoms(summary: &mut Analysis) {
    victims(summary).for_each(|one| (one.summary, one.evidence, one.subjects, one.since) = Default::default());
    for detail in summary.details.values_mut().filter(|detail| !detail.links.is_empty()) {
        (detail.fingerprint, detail.links) = Default::default();
    }
}

fn victims(summary: &mut Analysis) -> impl Iterator<Item = &mut Finding> {
    findings(summary).filter(|finding| !finding.caused_by.is_empty())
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
