//! Sorts what happened into the timeline's tracks.

use diagnose::join::evidence::Readings;
use model::{Cluster, text::words::count};
use report::{Moment, Track};

use super::{
    evidence_tracks,
    moments::{filed, in_order, moment, of_machine, of_node},
};

/// A track keeps this many moments, the newest ones.
const MOST_A_TRACK: usize = 2000;

pub(super) fn build(cluster: &Cluster, readings: &Readings) -> Vec<Track> {
    let versions = cluster.versions.iter().flat_map(|version| {
        version.history.iter().map(|update| {
            let text = format!(
                "{} {}",
                update.version,
                if update.completed {
                    "was rolled out"
                } else {
                    "was not rolled out in full"
                }
            );
            Some(Moment {
                until: update.finished.or(cluster.now()),
                ..moment(cluster, update.started, &version.meta.place, false, &text)?
            })
        })
    });
    let restarts = cluster.pods.iter().flat_map(|pod| {
        pod.containers
            .iter()
            .filter(|one| one.restarts > 0)
            .map(|one| {
                let exit = one.exit.as_ref()?;
                let text = format!(
                    "{} of {} last ended ({}), with {} in all",
                    one.name,
                    pod.meta.name,
                    exit.reason.text,
                    count(one.restarts as usize, "restart")
                );
                moment(
                    cluster,
                    exit.finished,
                    &one.restarts_place,
                    !one.ready,
                    &text,
                )
            })
    });
    let all = [
        ("Versions", in_order(versions)),
        (
            "Machines",
            in_order(
                cluster
                    .machines
                    .iter()
                    .flat_map(|machine| of_machine(cluster, machine)),
            ),
        ),
        (
            "CSRs",
            in_order(cluster.csrs.iter().map(|csr| filed(cluster, csr))),
        ),
        (
            "Nodes",
            in_order(cluster.nodes.iter().flat_map(|node| of_node(cluster, node))),
        ),
        ("Container restarts", in_order(restarts)),
    ];
    let track = |(name, mut moments): (&str, Vec<Moment>)| {
        let left_out = moments
            .drain(..moments.len().saturating_sub(MOST_A_TRACK))
            .count();
        (!moments.is_empty()).then(|| Track {
            name: name.to_owned(),
            moments,
            left_out,
        })
    };
    all.into_iter()
        .chain(evidence_tracks::all(cluster, readings))
        .filter_map(track)
        .collect()
}
