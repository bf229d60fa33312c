//! Joins the timelines of two gathers of one cluster. The earlier gather supplies the history that
//! the later one no longer holds.

use model::{Order, TransitionSource, text::time::Time};

use crate::{Lane, Report, Span, SpanState, Timeline};

pub(super) fn joined(a: &Report, b: &Report) -> Timeline {
    let (earlier, later) = if a.timeline.to <= b.timeline.to {
        (&a.timeline, &b.timeline)
    } else {
        (&b.timeline, &a.timeline)
    };
    let mut joined = later.clone();
    joined.from = earlier.from.into_iter().chain(later.from).min();
    for old in &earlier.lanes {
        match (
            joined
                .lanes
                .iter_mut()
                .find(|lane| lane.operator == old.operator),
            earlier.to,
        ) {
            (Some(lane), Some(end)) => join(lane, old, end),
            (Some(_), None) => {}
            (None, _) => joined.lanes.push(Lane {
                now: None,
                ..old.clone()
            }),
        }
    }
    for old in &earlier.tracks {
        let Some(track) = joined
            .tracks
            .iter_mut()
            .find(|track| track.name == old.name)
        else {
            joined.tracks.push(old.clone());
            continue;
        };
        track.moments.extend(old.moments.iter().cloned());
        track
            .moments
            .order_by(|a, b| (a.time, &a.text).cmp(&(b.time, &b.text)));
        track
            .moments
            .dedup_by(|a, b| (a.time, &a.text) == (b.time, &b.text));
    }
    joined
}

/// Joins the lanes of one operator. `old` is of the earlier gather, whose timeline ends at `end`.
fn join(lane: &mut Lane, old: &Lane, end: Time) {
    let unknown = |from: Time, to: Time| Span {
        state: SpanState::Unknown,
        condition: String::new(),
        from,
        to,
        message: String::new(),
        source: TransitionSource::Status,
        path: String::new(),
        line: 0,
    };
    for span in lane
        .spans
        .iter_mut()
        .filter(|span| span.state == SpanState::Unknown)
    {
        span.from = span.from.max(end);
    }
    lane.spans
        .retain(|span| span.state != SpanState::Unknown || span.from < span.to);
    lane.spans.extend(
        lane.known_from
            .filter(|known| end < *known)
            .map(|known| unknown(end, known)),
    );
    lane.known_from = lane.known_from.min(old.known_from);
    for span in &old.spans {
        let overlaps =
            |own: &&mut Span| own.state == span.state && own.from <= span.to && span.from <= own.to;
        match lane.spans.iter_mut().find(overlaps) {
            Some(own) => own.from = own.from.min(span.from),
            None => lane.spans.push(span.clone()),
        }
    }
    lane.spans.order_by_key(|span| span.from);
}
