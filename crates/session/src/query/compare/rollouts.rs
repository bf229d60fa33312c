//! Folds the pods and Jobs that were replaced by others of the same owner.

use std::collections::BTreeMap;

use model::{KindRef, Order, store::Stored, text::excerpt::clip};
use regex::regex;
use report::comparison::Replacement;

use super::side::{Pair, Side};
use crate::query::objects::Objects;

/// What is known of a pod or a Job without comparing it.
struct Replica {
    /// The start of its name, which the other replicas share.
    family: String,
    uid: String,
}

/// Takes the replaced pods or Jobs out of `pairs`. What is left over, as after scaling, stays added or removed.
pub(super) fn fold<'s>(
    kind: &KindRef,
    pairs: &mut Vec<Pair<'s>>,
    sides: [Side<'s, '_>; 2],
) -> Vec<Replacement> {
    if !["Pod", "Job"].contains(&&*kind.name) {
        return Vec::new();
    }
    let [old, new] = [0, 1].map(|side| replicas(pairs, side, sides[side].objects));
    let mut families: BTreeMap<(&str, &str), [Vec<usize>; 2]> = BTreeMap::new();
    for (at, replicas) in old.iter().zip(&new).enumerate() {
        if matches!(replicas, (Some(old), Some(new)) if old.uid == new.uid) {
            continue;
        }
        for (side, replica) in [replicas.0, replicas.1].into_iter().enumerate() {
            if let Some((replica, object)) = replica.as_ref().zip(pairs[at][side]) {
                families
                    .entry((object.namespace(), &replica.family))
                    .or_default()[side]
                    .push(at);
            }
        }
    }
    let mut replaced = Vec::new();
    for ((namespace, family), mut members) in families {
        let count = members[0].len().min(members[1].len());
        // Those that kept their name pair up first.
        members
            .iter_mut()
            .for_each(|own| own.order_by_key(|&at| pairs[at].iter().any(Option::is_none)));
        for (side, own) in members.iter().enumerate() {
            own[..count].iter().for_each(|&at| pairs[at][side] = None);
        }
        replaced.extend((count > 0).then(|| Replacement {
            subject: clip(&format!("{}/{namespace}/{family}", kind.name), 400),
            count,
        }));
    }
    replaced
}

/// One side's replica for each pair. None for an object that no controller would make again.
fn replicas(pairs: &[Pair], side: usize, objects: Objects) -> Vec<Option<Replica>> {
    let (places, all): (Vec<usize>, Vec<Stored>) = pairs
        .iter()
        .enumerate()
        .filter_map(|(at, pair)| Some((at, pair[side]?)))
        .unzip();
    let mut replicas: Vec<Option<Replica>> = pairs.iter().map(|_| None).collect();
    objects.read_without(
        &["managedFields", "annotations", "spec", "status"],
        &all,
        &mut |index, object, _| {
            let metadata = object.get("metadata");
            let Some(owner) = metadata.get("ownerReferences").items().next() else {
                return;
            };
            let family = match (owner.get("kind").text(), owner.get("name").text()) {
                // A static pod.
                ("Node", _) => all[index].name().to_owned(),
                ("ReplicaSet" | "ReplicationController", name) => {
                    format!(
                        "{}-*",
                        name.rsplit_once('-').map_or(name, |(start, _)| start)
                    )
                }
                ("Job", name) => format!("{}-*", regex!(r"-[0-9]{6,}$").replace(name, "")),
                (_, name) => format!("{name}-*"),
            };
            replicas[places[index]] = Some(Replica {
                family,
                uid: metadata.get("uid").text().to_owned(),
            });
        },
    );
    replicas
}
