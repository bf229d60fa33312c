//! Turns the operators' histories into transitions and lanes.

use diagnose::join::{
    evidence::Readings,
    timeline::{self, Flip, Stretch},
};
use model::{
    Cluster, Order, Status,
    text::{
        excerpt::clip,
        time::{DAY, HOUR, Time},
    },
};
use report::{Lane, Span, SpanState, Timeline, TransitionRow};

use super::{name::name, tracks};

pub(super) fn build(cluster: &Cluster, readings: &Readings) -> (Vec<TransitionRow>, Timeline) {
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
    rows.order_by_key(|row| row.time);
    let tracks = tracks::build(cluster, readings);
    let times = || {
        rows.iter().map(|row| row.time).chain(
            tracks
                .iter()
                .flat_map(|track| &track.moments)
                .map(|moment| moment.time),
        )
    };
    let (from, to) = (times().min(), times().max().max(cluster.now()));
    let mut lanes: Vec<Lane> = Vec::new();
    for ((operator, condition), flips) in &histories {
        if lanes
            .last()
            .is_none_or(|lane| lane.operator != name(operator))
        {
            lanes.push(Lane {
                operator: name(operator),
                now: state_now(cluster, operator),
                recovered: recovered(cluster, operator),
                ..Lane::default()
            });
        }
        if let Some((lane, end)) = lanes.last_mut().zip(to) {
            add_condition(lane, condition, flips, end);
        }
    }
    for lane in &mut lanes {
        mark_late_starts(lane, &histories);
    }
    lanes.order_by_key(|lane| {
        let failing_since = lane
            .spans
            .iter()
            .filter(|span| span.state.is_failure() && Some(span.to) == to)
            .map(|span| span.from)
            .min();
        (!lane.now.is_some_and(SpanState::is_failure), failing_since)
    });
    (
        rows,
        Timeline {
            from,
            to: if from.is_some() { to } else { None },
            lanes,
            tracks,
        },
    )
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
    let Some(operator) = cluster.operators.get(operator) else {
        return Some(SpanState::Unknown);
    };
    if operator.unavailable().is_some() {
        return Some(SpanState::Unavailable);
    }
    timeline::CONDITIONS
        .iter()
        .filter_map(|kind| state_of(kind, Some(operator.conditions.get(kind)?.status)))
        .min()
}

/// A condition that has turned good was bad before, though no source may have recorded that.
fn recovered(cluster: &Cluster, operator: &str) -> Option<Time> {
    let operator = cluster.operators.get(operator)?;
    // Every operator starts out unavailable.
    let installed = cluster
        .version()
        .and_then(|version| version.history.last()?.finished)
        .or(operator.meta.created.at.map(|created| created.plus(HOUR)))?;
    let now = cluster.now()?;
    [("Available", Status::True), ("Degraded", Status::False)]
        .into_iter()
        .filter_map(|(condition, good)| {
            cluster.time(operator.conditions.when(condition, good)?.since)
        })
        .filter(|&time| time > installed && now.since(time) < DAY)
        .max()
}

fn add_condition(lane: &mut Lane, condition: &str, flips: &[Flip], end: Time) {
    lane.known_from = lane
        .known_from
        .into_iter()
        .chain(flips.first().map(|flip| flip.time))
        .min();
    let span = |stretch: Stretch| {
        let flip = stretch.began_with;
        let message = if stretch.status.is_some() {
            clip(flip.message, 400)
        } else {
            format!(
                "{condition} was {:?} at the start. It changed in between, and no source says when.",
                flip.status
            )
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
    lane.spans
        .extend(timeline::stretches(flips, end).filter_map(span));
}

/// A condition whose record starts later than the lane's is unknown until then.
fn mark_late_starts(lane: &mut Lane, histories: &timeline::Histories) {
    for condition in ["Available", "Degraded"] {
        let first = histories
            .get(&(lane.operator.as_str(), condition))
            .and_then(|flips| flips.first());
        if let Some((flip, from)) = first
            .zip(lane.known_from)
            .filter(|(flip, from)| flip.time.since(*from) > 10)
        {
            let (message, path) = (
                format!("No source says what {condition} was before this."),
                flip.place.path.to_string(),
            );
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
    lane.spans.order_by_key(|span| (span.from, span.state));
}
