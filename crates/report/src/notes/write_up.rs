//! A case as a letter to the cluster's owner, and as a bug report.
use model::{
    GapKind,
    text::{
        excerpt::clip,
        time::Time,
        words::{count, list},
    },
};

use super::{Judged, PinKind};
use crate::{
    Certainty, Finding, Report, Severity, markdown, markup, outline, plain, plain_words,
    wording::label,
};

const MOST_CAUSES: usize = 3;

/// The confirmed findings, or else the root causes that nobody has ruled out.
fn causes(report: &Report) -> Vec<&Finding> {
    let confirmed: Vec<&Finding> = report
        .findings
        .iter()
        .filter(|one| report.judged(one) == Some(Judged::Confirmed))
        .collect();
    let unjudged = report
        .findings
        .iter()
        .filter(|one| one.is_root_cause() && report.judged(one).is_none());
    if confirmed.is_empty() {
        unjudged.collect()
    } else {
        confirmed
    }
}

fn without_a_cause(report: &Report) -> &str {
    if report.has_alarm() {
        "The cause is not known yet."
    } else {
        &report.verdict.headline
    }
}

/// Plain text: what happened, what to do, and what to send next.
pub fn for_the_owner(report: &Report) -> String {
    let mut causes = causes(report);
    let more = causes.split_off(causes.len().min(MOST_CAUSES)).len();
    plain::written(|out| {
        out.heading(3, "What happened");
        if let Some(notice) = report.stand_in_notice() {
            out.paragraph(notice);
        }
        report
            .notes
            .own_cause
            .lines()
            .for_each(|line| out.paragraph(line));
        for cause in &causes {
            let standing = report
                .judged(cause)
                .map_or(label(cause), |_| "Confirmed cause");
            let since = cause
                .since
                .map(|since| format!(" It began {}.", since.spoken()))
                .unwrap_or_default();
            out.paragraph(&format!(
                "{standing}: {}. {}{since}",
                cause.title,
                plain_words::summary(cause)
            ));
            let subjects: Vec<String> = cause
                .objects
                .iter()
                .map(|one| format!("{} {}", one.kind.name, one.key()))
                .collect();
            if !subjects.is_empty() {
                out.paragraph(&format!("It concerns {}.", list(&subjects, 4)));
            }
        }
        if more > 0 {
            out.paragraph(&format!(
                "The full report has {}.",
                count(more, "more cause")
            ));
        }
        if causes.is_empty() && report.notes.own_cause.is_empty() {
            out.paragraph(without_a_cause(report));
        }
        let steps: Vec<String> = causes
            .iter()
            .flat_map(|cause| cause.next_steps.iter().cloned())
            .collect();
        if !steps.is_empty() {
            out.heading(3, "What to do");
            causes
                .iter()
                .flat_map(|cause| &cause.cautions)
                .for_each(|caution| out.caution(caution));
            out.steps(&steps);
        }
        out.heading(3, "What to send next");
        let again = if steps.is_empty() {
            "If the trouble goes on, a new `oc adm must-gather`."
        } else {
            "If the trouble goes on, the output of these steps and a new `oc adm must-gather`."
        };
        // What was not collected matters only while the cause is open.
        let is_open = causes
            .iter()
            .all(|cause| cause.certainty == Certainty::Symptom);
        let lacking = report
            .gaps_of(GapKind::NotCollected)
            .take(if is_open { 3 } else { 0 })
            .map(String::as_str);
        out.list(
            &lacking
                .chain([again])
                .map(|line| (0, line))
                .collect::<Vec<_>>(),
        );
    })
}

/// Markdown: the environment, the order of events, and the whole report with its notes.
pub fn for_a_bug(report: &Report) -> String {
    let began = report
        .findings
        .iter()
        .filter(|one| one.severity != Severity::Info)
        .filter_map(|one| Some((one.since?, one.title.clone())));
    let pinned = report
        .notes
        .pins
        .iter()
        .filter(|pin| pin.kind != PinKind::Finding);
    let pinned = pinned.filter_map(|pin| {
        Some((
            pin.time?,
            clip(
                if pin.note.is_empty() {
                    &pin.text
                } else {
                    &pin.note
                },
                200,
            ),
        ))
    });
    let mut moments: Vec<(Time, String)> = began.chain(pinned).collect();
    moments.sort();
    markdown::written(|out| {
        let of_findings = || {
            causes(report)
                .first()
                .map_or(without_a_cause(report), |cause| &cause.title)
        };
        out.heading(
            1,
            &clip(
                report
                    .notes
                    .own_cause
                    .lines()
                    .next()
                    .unwrap_or_else(of_findings),
                160,
            ),
        );
        let counts = [
            (report.counts.nodes, "Node"),
            (report.counts.machines, "Machine"),
            (report.counts.operators, "operator"),
        ];
        let counts = counts
            .into_iter()
            .filter_map(|(number, noun)| Some(count(number?, noun)));
        let facts: Vec<String> = report.cluster.phrases().into_iter().chain(counts).collect();
        markup::section(
            out,
            2,
            "Environment",
            facts.iter().map(|fact| (0, &**fact)).collect(),
        );
        if !moments.is_empty() {
            out.heading(2, "Order of events");
            out.table(
                &["Time (UTC)", "What"],
                &moments
                    .into_iter()
                    .map(|(time, what)| vec![time.tabular(), what])
                    .collect::<Vec<_>>(),
            );
        }
        outline::write(report, out);
    })
}
