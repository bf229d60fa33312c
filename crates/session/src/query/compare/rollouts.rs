//! Folds the pods and Jobs that were replaced by their like.

use std::collections::BTreeMap;

use model::{KindRef, store::Stored, text::excerpt::clip};
use regex::regex;
use report::comparison::Replacement;

use super::side::{Pair, Side};
use crate::query::objects::Objects;

/// What is known of one without comparing it.
struct Life {
    /// The start of the name that it shares with its like.
    family: String,
    uid: String,
}

/// Takes them out of `pairs`. What is left over, as after scaling, stays added or removed.
pub(super) fn fold<'s>(
    kind: &KindRef,
    pairs: &mut Vec<Pair<'s>>,
    sides: [Side<'s, '_>; 2],
) -> Vec<Replacement> {
    if !["Pod", "Job"].contains(&&*kind.name) {
        return Vec::new();
    }
    let [old, new] = [0, 1].map(|side| lives(pairs, side, sides[side].objects));
    let mut families: BTreeMap<(&str, &str), [Vec<usize>; 2]> = BTreeMap::new();
    for (at, lives) in old.iter().zip(&new).enumerate() {
        if matches!(lives, (Some(old), Some(new)) if old.uid == new.uid) {
            continue;
        }
        for (side, life) in [lives.0, lives.1].into_iter().enumerate() {
            if let Some((life, object)) = life.as_ref().zip(pairs[at][side]) {
                families
                    .entry((object.namespace(), &life.family))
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
            .for_each(|own| own.sort_by_key(|&at| pairs[at].iter().any(Option::is_none)));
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

/// None for what nobody would make again.
fn lives(pairs: &[Pair], side: usize, objects: Objects) -> Vec<Option<Life>> {
    let (places, all): (Vec<usize>, Vec<Stored>) = pairs
        .iter()
        .enumerate()
        .filter_map(|(at, pair)| Some((at, pair[side]?)))
        .unzip();
    let mut lives: Vec<Option<Life>> = pairs.iter().map(|_| None).collect();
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
            lives[places[index]] = Some(Life {
                family,
                uid: metadata.get("uid").text().to_owned(),
            });
        },
    );
    lives
}
