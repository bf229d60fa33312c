//! Operator history as a list of transitions, and as lanes of spans.

use serde::{Deserialize, Serialize};

use super::{
    moments::{self, Track},
    name,
};
use crate::{
    evidence::Readings,
    model::{Cluster, Status, TransitionSource},
    text::{excerpt::clip, time::Time},
    timeline::{self, Flip, Stretch},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TransitionRow {
    pub operator: String,
    pub condition: String,
    pub status: Status,
    pub time: Time,
    pub source: TransitionSource,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Timeline {
    pub from: Option<Time>,
    pub to: Option<Time>,
    /// Failing operators first.
    pub lanes: Vec<Lane>,
    /// What happened to things other than operators.
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Lane {
    pub operator: String,
    /// Its worst state at the gather's time.
    pub now: Option<SpanState>,
    /// Nothing is known of it before this.
    pub known_from: Option<Time>,
    /// Where there is none, it was available and neither degraded nor progressing.
    pub spans: Vec<Span>,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SpanState {
    Unavailable,
    Degraded,
    Progressing,
    Unknown,
}

impl SpanState {
    pub fn is_failure(self) -> bool {
        self <= Self::Degraded
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Span {
    pub state: SpanState,
    #[serde(default)]
    pub condition: String,
    pub from: Time,
    pub to: Time,
    #[serde(default)]
    pub message: String,
    pub source: TransitionSource,
    #[serde(default)]
    pub path: String,
    #[serde(default)]
    pub line: u32,
}

pub(crate) fn build(cluster: &Cluster, readings: &Readings) -> (Vec<TransitionRow>, Timeline) {
    let histories = timeline::histories(cluster);
    let mut rows: Vec<TransitionRow> = Vec::new();
    for ((operator, condition), flips) in &histories {
        let operator = name(operator);
        let row = |flip: &Flip| TransitionRow {
            operator: operator.clone(),
            condition: (*condition).to_owned(),
            status: flip.status,
            time: flip.time,
            source: flip.source,
        };
        rows.extend(flips.iter().map(row));
    }
    rows.sort_by_key(|row| row.time);
    let tracks = moments::tracks(cluster, readings);
    let times = || {
        rows.iter().map(|row| row.time).chain(tracks.iter().flat_map(|track| &track.moments).map(|moment| moment.time))
    };
    let (from, to) = (times().min(), times().max().max(cluster.now()));
    let mut lanes: Vec<Lane> = Vec::new();
    for ((operator, condition), flips) in &histories {
        if lanes.last().is_none_or(|lane| lane.operator != name(operator)) {
            lanes.push(Lane { operator: name(operator), now: state_now(cluster, operator), ..Lane::default() });
        }
        if let Some((lane, end)) = lanes.last_mut().zip(to) {
            add_condition(lane, condition, flips, end);
        }
    }
    for lane in &mut lanes {
        mark_late_starts(lane, &histories);
    }
    lanes.sort_by_key(|lane| {
        let failing_since =
            lane.spans.iter().filter(|span| span.state.is_failure() && Some(span.to) == to).map(|span| span.from).min();
        (!lane.now.is_some_and(SpanState::is_failure), failing_since)
    });
    (rows, Timeline { from, to: to.filter(|_| from.is_some()), lanes, tracks })
}

fn state_of(condition: &str, status: Option<Status>) -> Option<SpanState> {
    match (condition, status) {
        ("Available", Some(Status::False)) => Some(SpanState::Unavailable),
        ("Degraded", Some(Status::True)) => Some(SpanState::Degraded),
        ("Progressing", Some(Status::True)) => Some(SpanState::Progressing),
        (_, None | Some(Status::Unknown)) => Some(SpanState::Unknown),
        _ => None,
    }
}

fn state_now(cluster: &Cluster, operator: &str) -> Option<SpanState> {
    let Some(operator) = cluster.operators.get(operator) else { return Some(SpanState::Unknown) };
    if operator.unavailable().is_some() {
        return Some(SpanState::Unavailable);
    }
    timeline::CONDITIONS.iter().filter_map(|kind| state_of(kind, Some(operator.conditions.get(kind)?.status))).min()
}

fn add_condition(lane: &mut Lane, condition: &str, flips: &[Flip], end: Time) {
    lane.known_from = lane.known_from.into_iter().chain(flips.first().map(|flip| flip.time)).min();
    let span = |stretch: Stretch| {
        let flip = stretch.began_with;
        let message = if stretch.status.is_some() {
            clip(flip.message, 400)
        } else {
            format!("{condition} was {:?} at the start. It changed in between, and no source says when.", flip.status)
        };
        Some(Span {
            state: state_of(condition, stretch.status)?,
            condition: condition.to_owned(),
            from: stretch.from,
            to: stretch.to,
            message,
            source: flip.source,
            path: flip.place.path.to_string(),
            line: flip.place.line,
        })
    };
    lane.spans.extend(timeline::stretches(flips, end).filter_map(span));
}

/// A condition whose record starts later than the lane's is unknown until then.
fn mark_late_starts(lane: &mut Lane, histories: &timeline::Histories) {
    for condition in ["Available", "Degraded"] {
        let first = histories.get(&(lane.operator.as_str(), condition)).and_then(|flips| flips.first());
        if let Some((flip, from)) = first.zip(lane.known_from).filter(|(flip, from)| flip.time.since(*from) > 10) {
            let (message, path) =
                (format!("No source says what {condition} was before this."), flip.place.path.to_string());
            lane.spans.push(Span {
                state: SpanState::Unknown,
                condition: condition.to_owned(),
                from,
                to: flip.time,
                message,
                source: flip.source,
                path,
                line: flip.place.line,
            });
        }
    }
    lane.spans.sort_by_key(|span| (span.from, span.state));
}
