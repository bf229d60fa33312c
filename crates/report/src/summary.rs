//! The part of a report that a link carries, and what gives way when the link is too long.

use std::collections::BTreeMap;

use model::{Gap, IntoMap, Order};

use super::{Health, Report, comparison::Findings, wording::short_path};
use crate::{Certainty, Finding};

/// The verdict with its chains, and the graph and timeline without their details.
pub(super) fn of(report: &Report) -> Report {
    let mut summary = report.clone();
    (
        summary.input,
        summary.transitions,
        summary.configuration,
        summary.private_names,
    ) = Default::default();
    (summary.excerpts, summary.update_way, summary.review_items) = Default::default();
    // Objects are read from the subjects again, and the list of what was checked says what the areas do.
    findings(&mut summary)
        .for_each(|finding| (finding.objects, finding.areas, finding.error) = Default::default());
    summary
        .checks
        .iter_mut()
        .for_each(|check| check.text.clear());
    if let Some(comparison) = &mut summary.comparison {
        summary.hosts.clear();
        comparison.with_values_as_text();
        for finding in comparison.all_findings() {
            let Finding {
                id,
                rule,
                severity,
                certainty,
                title,
                caused_by,
                ..
            } = std::mem::take(finding);
            *finding = Finding {
                id,
                rule,
                severity,
                certainty,
                title,
                caused_by,
                ..Finding::default()
            };
        }
    }
    summary.timeline.tracks.clear();
    for span in summary
        .timeline
        .lanes
        .iter_mut()
        .flat_map(|lane| &mut lane.spans)
    {
        (span.message, span.path, span.line) = Default::default();
    }
    for host in &mut summary.hosts {
        (host.story, host.csrs) = Default::default();
        host.requests
            .order_by_key(|csr| (csr.kind, std::cmp::Reverse(csr.created)));
        host.requests.dedup_by_key(|csr| csr.kind);
        if host.health == Health::Fine {
            host.requests
                .iter_mut()
                .for_each(|csr| (csr.subject, csr.names, csr.created) = Default::default());
            if let Some(machine) = &mut host.machine_state {
                machine.addresses.clear();
            }
            if let Some(node) = &mut host.node_state {
                node.addresses.clear();
            }
        }
    }
    summary
}

/// One thing that a summary can do without.
pub(super) struct Cut {
    what: &'static str,
    how: fn(&mut Report),
    /// Earlier cuts that this one includes. Their entries in `left_out` are replaced by its own.
    covers: &'static [&'static str],
    /// Whether the finding that the link points at stays whole. No cut removes it.
    spares_focus: bool,
}

const fn cut(what: &'static str, how: fn(&mut Report)) -> Cut {
    Cut {
        what,
        how,
        covers: &[],
        spares_focus: true,
    }
}

const fn hard_cut(what: &'static str, how: fn(&mut Report)) -> Cut {
    Cut {
        spares_focus: false,
        ..cut(what, how)
    }
}

const QUIET_OPERATORS: &str = "the operators that show no failure";
const OLD_TIMELINE: &str = "the older part of the timeline";
const SOME_PINS: &str = "some pins and notes on the case";
const SOME_HOSTS: &str = "some hosts";
const APPROVER_CHECKS: &str = "the approver's checks";

/// The cuts for a verdict, starting with what a reader misses least.
const CUTS: &[Cut] = &[
    cut(QUIET_OPERATORS, |it| {
        it.timeline.lanes.retain(|lane| {
            lane.recovered.is_some() || lane.spans.iter().any(|span| span.state.is_failure())
        })
    }),
    cut(OLD_TIMELINE, |it| last_spans(it, 8)),
    hard_cut(SOME_HOSTS, |it| first_hosts(it, 12, 12)),
    cut("advice on symptoms", drop_passing_advice),
    cut("what else was weighed", |it| {
        findings(it).for_each(|finding| finding.alternatives.clear())
    }),
    cut(OLD_TIMELINE, |it| last_spans(it, 3)),
    cut("some evidence of symptoms", |it| {
        victims(it).for_each(|finding| finding.evidence.truncate(1))
    }),
    cut(APPROVER_CHECKS, |it| {
        it.hosts.iter_mut().for_each(|host| host.checks.clear())
    }),
    hard_cut("the start of each path", |it| {
        findings(it)
            .flat_map(|one| &mut one.evidence)
            .for_each(|one| one.path = short_path(&one.path).to_owned())
    }),
    cut("what is also worth knowing, and past incidents", |it| {
        it.findings
            .retain(|finding| finding.heads_a_chain() || !finding.caused_by.is_empty())
    }),
    cut("the tables", |it| it.tables.clear()),
    cut("the details of symptoms", drop_details_of_symptoms),
    hard_cut(SOME_HOSTS, |it| first_hosts(it, 4, 3)),
    Cut {
        covers: &[QUIET_OPERATORS, OLD_TIMELINE, SOME_HOSTS, APPROVER_CHECKS],
        ..cut("the graph and the timeline", |it| {
            (it.hosts, it.timeline) = Default::default()
        })
    },
    cut("advice on symptoms", |it| victims(it).for_each(drop_advice)),
    cut("what was checked and what the input lacked", |it| {
        it.verdict.checked.clear();
        it.checks.clear();
        it.gaps.retain(Gap::is_misfit);
    }),
    hard_cut(SOME_PINS, |it| first_pins(it, 10, 300)),
    cut("some evidence", drop_some_evidence),
    cut("long commands", drop_long_commands),
    hard_cut(SOME_PINS, |it| first_pins(it, 0, 300)),
    cut("next steps", drop_all_advice),
    cut("symptoms", |it| it.findings.retain(Finding::heads_a_chain)),
    cut("all evidence", drop_all_evidence),
    cut("some root causes", |it| it.findings.truncate(10)),
    cut("some root causes", |it| it.findings.truncate(3)),
    cut("some root causes", |it| it.findings.truncate(1)),
    hard_cut("what the input lacked", |it| it.gaps.clear()),
];

/// Further cuts for a link that points at a finding, which [`CUTS`] has left whole.
const LAST_CUTS: &[Cut] = &[
    cut("the other findings", |it| it.findings.clear()),
    cut("the details of its causes", |it| {
        findings(it).for_each(|finding| finding.summary.clear())
    }),
    hard_cut("what else was weighed", |it| {
        findings(it).for_each(|finding| finding.alternatives.clear())
    }),
    hard_cut("some evidence", drop_some_evidence),
    hard_cut("long commands", drop_long_commands),
    hard_cut("all evidence", drop_all_evidence),
    hard_cut("next steps", drop_all_advice),
];

const SOME_FIELDS: &str = "some fields";
const SOME_OBJECTS: &str = "some objects";

const CUTS_OF_A_COMPARISON: &[Cut] = &[
    hard_cut(QUIET_OPERATORS, |it| {
        it.timeline.lanes.retain(|lane| {
            lane.recovered.is_some() || lane.spans.iter().any(|span| span.state.is_failure())
        })
    }),
    hard_cut(SOME_FIELDS, |it| first_fields(it, 10)),
    Cut {
        covers: &[QUIET_OPERATORS],
        ..hard_cut("the timeline", |it| it.timeline = Default::default())
    },
    hard_cut(SOME_FIELDS, |it| first_fields(it, 3)),
    hard_cut(SOME_OBJECTS, |it| first_changes(it, 100, 3)),
    hard_cut(SOME_OBJECTS, |it| first_changes(it, 30, 3)),
    Cut {
        covers: &[SOME_FIELDS],
        ..hard_cut("the fields", |it| first_changes(it, 30, 0))
    },
    hard_cut(SOME_PINS, |it| first_pins(it, 10, 300)),
    hard_cut("notes and symptoms", |it| {
        if let Some(comparison) = &mut it.comparison {
            let Findings { new, gone, same } = &mut comparison.findings;
            for list in [new, gone, same] {
                list.retain(Finding::is_root_cause);
            }
        }
    }),
    hard_cut("the end of each list", |it| first_of_each(it, 10)),
    hard_cut(SOME_PINS, |it| first_pins(it, 0, 300)),
    hard_cut("the end of each list", |it| first_of_each(it, 2)),
];

fn first_pins(summary: &mut Report, pins: usize, characters: usize) {
    let notes = &mut summary.notes;
    notes.pins.truncate(pins);
    let texts = notes
        .pins
        .iter_mut()
        .flat_map(|pin| [&mut pin.text, &mut pin.note])
        .chain([&mut notes.own_cause]);
    texts
        .filter(|text| text.len() > characters)
        .for_each(|text| *text = model::text::excerpt::clip(text, characters));
}

fn first_changes(summary: &mut Report, objects: usize, fields: usize) {
    let Some(comparison) = &mut summary.comparison else {
        return;
    };
    comparison.objects.truncate(objects);
    first_fields(summary, fields);
}

fn first_fields(summary: &mut Report, fields: usize) {
    if let Some(comparison) = &mut summary.comparison {
        for object in &mut comparison.objects {
            object.fields.truncate(fields);
        }
    }
}

fn first_of_each(summary: &mut Report, most: usize) {
    let Some(own) = &mut summary.comparison else {
        return;
    };
    [
        &mut own.findings.new,
        &mut own.findings.gone,
        &mut own.findings.same,
    ]
    .into_iter()
    .for_each(|all| all.truncate(most));
    own.overview.truncate(most);
    own.objects.truncate(most);
    own.replaced.truncate(most);
    own.not_compared.truncate(most);
}

/// The cuts for a link that points at the finding `focus`, in their order.
pub(super) fn cuts(
    summary: &Report,
    focus: Option<&str>,
) -> impl Iterator<Item = &'static Cut> + use<> {
    let has_focus = summary
        .findings
        .iter()
        .any(|finding| Some(&*finding.id) == focus);
    if summary.comparison.is_some() {
        CUTS_OF_A_COMPARISON
    } else {
        CUTS
    }
    .iter()
    .chain(if has_focus { LAST_CUTS } else { &[] })
}

/// The ids of `focus` and of its causes up to a root, without which it has no place in the verdict.
fn chain_to<'f>(findings: &'f [Finding], focus: &str) -> Vec<&'f str> {
    let find = |id: &str| findings.iter().find(|finding| finding.id == id);
    let upwards = std::iter::successors(find(focus), |finding| {
        finding.caused_by.iter().find_map(|id| find(id))
    });
    // A shared link is untrusted, and its causes may form a cycle.
    upwards
        .take(findings.len())
        .map(|finding| &*finding.id)
        .collect()
}

impl Cut {
    /// Puts back what was taken of `focus`, and of the chain that leads to it.
    fn spare(&self, focus: &str, before: &Report, summary: &mut Report) {
        let chain = chain_to(&before.findings, focus);
        let mut left: BTreeMap<String, Finding> = summary
            .findings
            .drain(..)
            .map(|finding| (finding.id.clone(), finding))
            .into_map();
        for whole in &before.findings {
            let is_spared = self.spares_focus && whole.id == focus;
            let after_cut = left.remove(&whole.id);
            let kept = if is_spared { None } else { after_cut };
            summary
                .findings
                .extend(kept.or_else(|| chain.contains(&&*whole.id).then(|| whole.clone())));
        }
    }

    /// Returns whether there was anything to leave out.
    pub(super) fn apply(&self, summary: &mut Report, focus: Option<&str>) -> bool {
        let before = summary.clone();
        (self.how)(summary);
        if let Some(focus) = focus {
            self.spare(focus, &before, summary);
        }
        let has_cut = *summary != before;
        if has_cut && summary.left_out.iter().all(|listed| listed != self.what) {
            summary
                .left_out
                .retain(|listed| !self.covers.contains(&listed.as_str()));
            summary.left_out.push(self.what.to_owned());
        }
        has_cut
    }
}

fn findings(summary: &mut Report) -> impl Iterator<Item = &mut Finding> {
    summary.findings.iter_mut()
}

fn first_hosts(summary: &mut Report, most_hosts: usize, most_subjects: usize) {
    if summary.hosts.len() > most_hosts {
        summary.host_count = Some(summary.host_count());
        summary.hosts.truncate(most_hosts);
    }
    findings(summary).for_each(|finding| finding.subjects.truncate(most_subjects));
}

fn drop_some_evidence(summary: &mut Report) {
    for finding in findings(summary) {
        finding.evidence.truncate(1);
        finding.table.clear();
    }
}

fn drop_all_evidence(summary: &mut Report) {
    findings(summary).for_each(|one| (one.evidence, one.subjects) = Default::default());
}

fn drop_long_commands(summary: &mut Report) {
    findings(summary)
        .flat_map(|one| &mut one.next_steps)
        .for_each(drop_long_command);
}

fn drop_all_advice(summary: &mut Report) {
    findings(summary).for_each(drop_advice);
}

fn drop_passing_advice(summary: &mut Report) {
    let is_passing = |finding: &Finding| {
        finding.certainty == Certainty::Symptom && !finding.advice_outlasts_cause
    };
    victims(summary)
        .filter(|victim| is_passing(victim))
        .for_each(drop_advice);
}

fn drop_details_of_symptoms(summary: &mut Report) {
    for victim in victims(summary) {
        (
            victim.summary,
            victim.evidence,
            victim.subjects,
            victim.since,
        ) = Default::default();
        (victim.fingerprint, victim.links) = Default::default();
    }
}

fn victims(summary: &mut Report) -> impl Iterator<Item = &mut Finding> {
    findings(summary).filter(|finding| !finding.caused_by.is_empty())
}

/// Drops steps and cautions together, so that no command is shown without its caution.
fn drop_advice(finding: &mut Finding) {
    (finding.next_steps, finding.cautions) = Default::default();
}

/// Replaces a long command with a remark. It is not shortened, since half a command could do harm.
fn drop_long_command(step: &mut String) {
    if let Some((prose, _)) = step
        .split_once('`')
        .filter(|(_, commands)| commands.len() > 200)
    {
        *step = format!("{prose}(the command is in the full report)");
    }
}

fn last_spans(report: &mut Report, most: usize) {
    for lane in report
        .timeline
        .lanes
        .iter_mut()
        .filter(|lane| lane.spans.len() > most)
    {
        // Those that end last hold the present state. What came before them now counts as unknown.
        lane.spans.order_by_key(|span| span.to);
        lane.known_from = lane
            .spans
            .drain(..lane.spans.len() - most)
            .map(|span| span.to)
            .max();
    }
}
