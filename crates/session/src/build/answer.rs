//! Puts an answer or a review into a report.

use diagnose::why::{Answer, Question};
use model::{
    GapKind,
    text::{
        excerpt::clip,
        time::{MINUTE, Time},
        words::count,
    },
};
use report::{Certainty, Finding, Report, State, VERSION, Verdict};

/// `verdict` is the report on the same gather. Without a question, it is the review.
pub(crate) fn report(
    verdict: &Report,
    question: Option<&Question>,
    Answer { findings, tables }: Answer,
) -> Report {
    let fails_now = findings.iter().any(Finding::is_root_cause);
    let state = match verdict.verdict.state {
        _ if fails_now => State::Faulty,
        State::Healthy => State::Healthy,
        _ => State::Partial,
    };
    let headline = if question.is_some() {
        of_answer(&findings, verdict.cluster.gathered)
    } else {
        of_review(verdict, &findings)
    };
    Report {
        version: VERSION,
        verdict: Verdict {
            state,
            headline,
            checked: Vec::new(),
        },
        question: Some(clip(
            &question.map_or("What is risky, though it works?".to_owned(), worded),
            300,
        )),
        cluster: verdict.cluster.clone(),
        counts: verdict.counts.clone(),
        gaps: verdict
            .gaps
            .iter()
            .filter(|gap| {
                gap.kind == GapKind::Unreadable
                    || (question.is_some() && verdict.verdict.state == State::Partial)
            })
            .cloned()
            .collect(),
        private_names: verdict.private_names.clone(),
        findings,
        tables,
        ..Report::default()
    }
}

fn worded(question: &Question) -> String {
    match question {
        Question::Object(object) => format!(
            "What happened to {} {}, and why?",
            object.kind.name,
            object.key()
        ),
        Question::Time(from, to) if to.since(*from) < 60 => {
            format!("What happened at {}?", from.spoken())
        }
        Question::Time(from, to) => {
            format!("What happened from {} to {}?", from.spoken(), to.spoken())
        }
        Question::Symptom(symptom) => symptom.question.clone(),
    }
}

fn of_answer(findings: &[Finding], now: Option<Time>) -> String {
    let has_just_begun = |one: &Finding| {
        one.until.is_none()
            && one
                .since
                .zip(now)
                .is_some_and(|(since, now)| now.since(since) < 30 * MINUTE)
    };
    let is_on_record = findings.first().is_some_and(|first| !first.says_nothing());
    match findings.first() {
        Some(first) if first.is_root_cause() && first.certainty == Certainty::Symptom => {
            "It fails now, and the cause is not in the input"
        }
        Some(first) if first.is_root_cause() => "It fails now",
        _ if is_on_record && findings.iter().any(has_just_begun) => {
            "This is still going on, and is no fault so far"
        }
        Some(first) if first.until.is_some() => "This happened, and is over",
        _ => "No fault found for this question",
    }
    .to_owned()
}

fn of_review(verdict: &Report, findings: &[Finding]) -> String {
    let items = if findings.is_empty() {
        "Nothing to review in what was read".to_owned()
    } else {
        format!(
            "{} to review, the worst first",
            count(findings.len(), "item")
        )
    };
    if verdict.has_alarm() {
        format!("{items}. The cluster also has a fault, which the verdict names")
    } else {
        items
    }
}
