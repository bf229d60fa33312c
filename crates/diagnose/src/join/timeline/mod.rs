//! Each operator's history, merged from its conditions, events, logs and CI's intervals.
//!
//! No source is complete. A stretch is known only if the transitions around it agree on it.

use std::collections::BTreeMap;

use model::{
    Cluster, Order, Place, Status, TransitionSource,
    text::time::{Seconds, Time},
};

pub const CONDITIONS: [&str; 3] = ["Available", "Degraded", "Progressing"];

/// Two sources report one flip within this time of each other.
const SAME_FLIP: Seconds = 20;

#[derive(Clone, Debug)]
pub struct Flip<'c> {
    pub time: Time,
    pub status: Status,
    from: Option<Status>,
    pub message: &'c str,
    pub source: TransitionSource,
    pub place: &'c Place,
}

/// The flips of each operator and condition, oldest first.
pub type Histories<'c> = BTreeMap<(&'c str, &'c str), Vec<Flip<'c>>>;

pub fn histories(cluster: &Cluster) -> Histories<'_> {
    let mut all = Histories::new();
    let now = cluster.now();
    for operator in cluster.operators.iter() {
        for condition in operator
            .conditions
            .iter()
            .filter(|one| CONDITIONS.contains(&&*one.kind))
        {
            let (status, message, place) =
                (condition.status, &*condition.message, &condition.place);
            let flip = cluster.time(condition.since).map(|time| Flip {
                time,
                status,
                from: None,
                message,
                source: TransitionSource::Status,
                place,
            });
            all.entry((&operator.meta.name, &condition.kind))
                .or_default()
                .extend(flip);
        }
    }
    for one in cluster
        .transitions
        .iter()
        .filter(|one| CONDITIONS.contains(&&*one.condition))
    {
        let Some(time) = one.time.resolve(now) else {
            continue;
        };
        let is_cut_end =
            one.source == TransitionSource::Interval && one.from.is_some() && Some(time) == now;
        if !is_cut_end {
            let flip = Flip {
                time,
                status: one.status,
                from: one.from,
                message: &one.message,
                source: one.source,
                place: &one.place,
            };
            all.entry((&one.operator, &one.condition))
                .or_default()
                .push(flip);
        }
    }
    all.values_mut().for_each(merge);
    all
}

/// Keeps one report of each flip: that of the most exact source, with what the others add.
fn merge(flips: &mut Vec<Flip>) {
    flips.order_by_key(|flip| (flip.time, flip.source, flip.place, flip.status));
    let mut merged: Vec<Flip> = Vec::with_capacity(flips.len());
    for flip in flips.drain(..) {
        let recent = merged
            .iter_mut()
            .rev()
            .take_while(|old| flip.time.since(old.time) <= SAME_FLIP)
            .enumerate();
        // A flip and its reverse may lie between two reports of one flip, but only within seconds.
        let mut same = recent.filter(|(back, old)| {
            old.status == flip.status && (*back == 0 || flip.time.since(old.time) <= 2)
        });
        match same.next() {
            Some((_, old)) => {
                let (from, message) = (
                    old.from.or(flip.from),
                    if old.message.is_empty() {
                        flip.message
                    } else {
                        old.message
                    },
                );
                if flip.source < old.source {
                    *old = flip;
                }
                (old.from, old.message) = (
                    from,
                    if old.message.is_empty() {
                        message
                    } else {
                        old.message
                    },
                );
            }
            None => merged.push(flip),
        }
    }
    // The object's own condition is the last word on its second.
    merged.order_by_key(|flip| (flip.time, flip.source == TransitionSource::Status));
    *flips = merged;
}

/// A stretch of one condition.
#[derive(Clone, Debug)]
pub struct Stretch<'a, 'c> {
    pub from: Time,
    pub to: Time,
    /// None if a flip within it went unrecorded.
    pub status: Option<Status>,
    pub began_with: &'a Flip<'c>,
}

/// The stretches from the first flip to `end`.
pub fn stretches<'a, 'c>(
    flips: &'a [Flip<'c>],
    end: Time,
) -> impl Iterator<Item = Stretch<'a, 'c>> {
    flips.iter().enumerate().map(move |(index, flip)| {
        let next = flips.get(index + 1);
        let agrees = next.is_none_or(|next| {
            next.status != flip.status && next.from.is_none_or(|from| from == flip.status)
        });
        Stretch {
            from: flip.time,
            to: next.map_or(end.max(flip.time), |next| next.time),
            status: agrees.then_some(flip.status),
            began_with: flip,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flip(place: &Place, second: i64, status: Status, source: TransitionSource) -> Flip<'_> {
        Flip {
            time: Time(second),
            status,
            from: None,
            message: "",
            source,
            place,
        }
    }

    #[test]
    fn two_reports_of_one_flip_keep_the_exact_time() {
        let place = Place::default();
        let mut flips = vec![
            flip(&place, 103, Status::True, TransitionSource::Log),
            flip(&place, 100, Status::True, TransitionSource::Status),
        ];
        merge(&mut flips);
        assert_eq!(
            flips
                .iter()
                .map(|flip| (flip.time.0, flip.source))
                .collect::<Vec<_>>(),
            [(100, TransitionSource::Status)]
        );
    }

    #[test]
    fn a_missed_flip_leaves_its_stretch_unknown() {
        let place = Place::default();
        let flips = [(0, Status::True), (100, Status::True), (200, Status::False)]
            .map(|(second, status)| flip(&place, second, status, TransitionSource::Event));
        let known: Vec<_> = stretches(&flips, Time(300))
            .map(|stretch| stretch.status)
            .collect();
        assert_eq!(known, [None, Some(Status::True), Some(Status::False)]);
    }
}
