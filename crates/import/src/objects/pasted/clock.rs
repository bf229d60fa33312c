//! Works out when a paste was printed, from things of which it shows both the time and the age.

use std::collections::BTreeMap;

use model::{
    Cluster, IntoMap, Kind, Layout, Order,
    document::Field,
    store::pasted::Piece,
    text::time::{HOUR, Seconds, Time},
};

/// Beyond this, `oc` prints an age to the hour or the day.
const LONGEST_EXACT_AGE: Seconds = 8 * HOUR;

/// Takes the pieces of each object. A collector's own clock is left alone.
pub(super) fn derive<'p>(
    cluster: &mut Cluster,
    objects: impl Iterator<Item = &'p Vec<&'p Piece>> + Clone,
) {
    if cluster
        .layouts
        .iter()
        .any(|layout| *layout != Layout::Loose)
    {
        return;
    }
    let events = objects
        .clone()
        .flatten()
        .filter(|piece| piece.kind.is(Kind::Event));
    let scheduled: BTreeMap<&str, Field> = events
        .map(|event| event.tree.root())
        .filter(|event| event.get("reason").text() == "Scheduled")
        .map(|event| {
            (
                event.at("involvedObject.name").text(),
                event.get("lastTimestamp"),
            )
        })
        .into_map();
    let mut estimates: Vec<Time> = Vec::new();
    for pieces in objects {
        let roots = || pieces.iter().map(|piece| piece.tree.root());
        let at = |path: &'static str| roots().map(move |root| root.at(path));
        let created = at("metadata.creationTimestamp");
        if !pieces[0].kind.is(Kind::Pod) {
            estimates.extend(now(created));
            continue;
        }
        // A pod starts when it is scheduled, which is usually when it is created.
        let of_event = scheduled.get(&*pieces[0].name).copied();
        estimates.extend(now(at("status.startTime").chain(of_event).chain(created)));
        let statuses = at("status.containerStatuses").flat_map(Field::items);
        estimates.extend(now(
            statuses.map(|status| status.at("lastState.terminated.finishedAt"))
        ));
    }
    // The commands of a transcript ran at different times, and a pod may have waited long before it started.
    estimates.order();
    cluster.tick(
        estimates
            .get(estimates.len().saturating_sub(1) / 2)
            .copied(),
    );
}

/// `fields` tell of one moment, some by its time and some by its age.
fn now<'f>(fields: impl Iterator<Item = Field<'f>>) -> Option<Time> {
    let all: Vec<_> = fields.map(Field::when).collect();
    let age = all
        .iter()
        .find_map(|when| when.ago)
        .filter(|age| *age < LONGEST_EXACT_AGE)?;
    Some(all.iter().filter_map(|when| when.at).max()?.plus(age))
}
