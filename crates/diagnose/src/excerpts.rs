//! The abnormal lines that no finding quotes. Whoever doubts the verdict starts from these.

use std::{cmp::Reverse, collections::BTreeSet};

use model::{
    Order, SourcedText,
    text::{
        excerpt::clip,
        go_error,
        time::{DAY, duration},
        words::{count, grouped},
    },
};
use report::{Evidence, Excerpt, Finding};

use crate::{
    Case,
    case::RECENT,
    join::{evidence::alerts::Urgency, failing, repeats},
};

const MOST_OF_A_SOURCE: usize = 5;

/// The most telling first: errors that have an onset, failing objects, Warnings, alerts and changes.
pub fn excerpts(case: &Case, findings: &[Finding]) -> Vec<Excerpt> {
    let mut quoted: BTreeSet<String> = findings
        .iter()
        .flat_map(|one| &one.evidence)
        .map(|one| go_error::normalised(&one.quote))
        .collect();
    let mut all = Vec::new();
    for lines in [
        errors(case),
        objects(case),
        warnings(case),
        alerts(case),
        changes(case),
    ] {
        let excerpts = lines.into_iter().filter_map(|(about, line)| {
            let evidence = Evidence::of(&line.place, &go_error::innermost(&line.text, 120))?;
            quoted
                .insert(go_error::normalised(&evidence.quote))
                .then(|| Excerpt {
                    about: clip(&about, 200),
                    evidence,
                })
        });
        all.extend(excerpts.take(MOST_OF_A_SOURCE));
    }
    all
}

/// Lines, each after what it is.
type Lines = Vec<(String, SourcedText)>;

fn errors(case: &Case) -> Lines {
    let mut all = repeats::in_logs(case, case.cluster.logs.iter());
    all.order_by_key(|one| {
        Reverse((
            one.has_onset,
            one.is_grave(),
            one.failure.mode.is_reason(),
            one.count,
        ))
    });
    let line = |one: &repeats::Repeating| {
        let since = one
            .age
            .map(|age| format!(" for {}", duration(age)))
            .unwrap_or_default();
        let onset = if one.has_onset {
            ", after a time without it"
        } else {
            ""
        };
        (
            format!(
                "{} times in {}{since}{onset}",
                grouped(one.count),
                count(one.lines.len(), "log")
            ),
            one.lines[0].1.message.clone(),
        )
    };
    all.iter().take(4 * MOST_OF_A_SOURCE).map(line).collect()
}

fn objects(case: &Case) -> Lines {
    let all = failing::all(case).into_iter().take(4 * MOST_OF_A_SOURCE);
    all.map(|one| {
        (
            format!("The status of {}", one.object.subject()),
            failing::most_telling(one).message.clone(),
        )
    })
    .collect()
}

fn warnings(case: &Case) -> Lines {
    let is_current = |event: &&model::Event| {
        case.cluster.age(event.last).is_none_or(|age| age < RECENT) && !case.has_passed(event)
    };
    let current = case
        .cluster
        .events
        .iter()
        .rev()
        .filter(is_current)
        .take(20 * MOST_OF_A_SOURCE);
    current
        .map(|event| {
            (
                format!(
                    "Event {} of {}, {}",
                    event.reason,
                    event.about().subject(),
                    count(event.count as usize, "time")
                ),
                event.message.clone(),
            )
        })
        .collect()
}

fn alerts(case: &Case) -> Lines {
    let firing = case
        .readings
        .alerts
        .iter()
        .flatten()
        .filter(|alert| alert.is_firing() && alert.urgency != Urgency::Lower);
    firing
        .take(4 * MOST_OF_A_SOURCE)
        .map(|alert| {
            (
                format!("The alert {} fires", alert.name),
                alert.message.clone(),
            )
        })
        .collect()
}

fn changes(case: &Case) -> Lines {
    let recent = case
        .readings
        .changes
        .iter()
        .filter(|change| case.age_of(change.time).is_some_and(|age| age < DAY));
    let by_people = recent
        .filter(|change| change.user.is_some() || change.tool.is_some())
        .take(MOST_OF_A_SOURCE);
    by_people
        .map(|change| {
            (
                format!("{} at {}", change.sentence(), change.time.spoken()),
                SourcedText {
                    text: String::new(),
                    place: change.place.clone(),
                },
            )
        })
        .collect()
}
