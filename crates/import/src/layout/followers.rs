//! Decides which gather a collection joins when it does not say which cluster it is of.

use std::{cmp::Reverse, collections::BTreeMap};

use model::{Gap, Order};

use super::{
    assemble::{Part, display_name},
    misfit,
    origin::{Origin, Placement},
};
use crate::pipeline::facts::{Collected, Collection};

/// An input is held against this many collections of a gather. Those that identify it come first, and loose files may
/// be thousands.
const MOST_COMPARED: usize = 20;

/// An input that does not fit the gather that it would have joined.
pub(super) struct Apart {
    pub part: Collection,
    /// The first collection of that gather.
    pub from: Collection,
    pub gap: Gap,
}

/// Adds each of `followers` to one of `groups`, or to a new one. The files of one input stay together.
pub(super) fn place<'c>(
    groups: &mut Vec<Vec<Part<'c>>>,
    mut followers: Vec<Part<'c>>,
    collected: &Collected,
) -> Vec<Apart> {
    // What was open when an input was given must have its group by then.
    followers.order_by_key(|(one, _)| collected.round_of(one));
    let mut of_origin: BTreeMap<&str, Vec<Part>> = BTreeMap::new();
    for part in &followers {
        of_origin.entry(&part.0.origin).or_default().push(*part);
    }
    let mut anchors: BTreeMap<&str, Vec<(usize, &Collection)>> = BTreeMap::new();
    for (index, group) in groups.iter().enumerate() {
        for (one, _) in group {
            anchors.entry(&one.origin).or_default().push((index, one));
        }
    }
    let mut apart = Vec::new();
    for part in followers {
        let name = &*part.0.origin;
        let own = anchors.entry(name).or_default();
        let index = nearest(own.iter().copied(), part.0, &collected.origins).unwrap_or_else(|| {
            let origin = collected.origins.get(name);
            let index =
                group_for(&of_origin[name], origin, groups, &mut apart).unwrap_or_else(|| {
                    groups.push(Vec::new());
                    groups.len() - 1
                });
            own.push((index, part.0));
            index
        });
        groups[index].push(part);
    }
    apart
}

/// The group for an input that identifies no cluster: the one that was open, or else the first that it fits. None if
/// it starts its own.
fn group_for(
    parts: &[Part],
    origin: Option<&Origin>,
    groups: &[Vec<Part>],
    apart: &mut Vec<Apart>,
) -> Option<usize> {
    let placement = origin.map(|origin| origin.placement).unwrap_or_default();
    if groups.is_empty() || placement == Placement::Alone {
        return None;
    }
    let was_open = origin
        .and_then(|origin| origin.added_to.as_ref())
        .and_then(|open| {
            groups
                .iter()
                .position(|group| group.iter().any(|(one, _)| *one == open))
        });
    let first = was_open.unwrap_or(0);
    let objection = |group: &[Part]| {
        parts.iter().find_map(|(part, facts)| {
            let difference = group
                .iter()
                .take(MOST_COMPARED)
                .find_map(|(_, known)| misfit::difference(&facts.cluster, &known.cluster, false))?;
            Some(Apart {
                part: (*part).clone(),
                from: group[0].0.clone(),
                gap: misfit::apart(&display_name(part), &group[0].0.origin, &difference),
            })
        })
    };
    if placement == Placement::Forced {
        return Some(first);
    }
    let Some(reason) = objection(&groups[first]) else {
        return Some(first);
    };
    if was_open.is_none()
        && let Some(fitting) = groups.iter().position(|group| objection(group).is_none())
    {
        return Some(fitting);
    }
    apart.push(reason);
    None
}

/// The group that `other` joins, given collections with the index of their group: that of the closest by path, then
/// the one that was open, then the first.
pub(super) fn nearest<'c>(
    members: impl Iterator<Item = (usize, &'c Collection)>,
    other: &Collection,
    origins: &BTreeMap<String, Origin>,
) -> Option<usize> {
    let added_to = origins
        .get(&other.origin)
        .and_then(|origin| origin.added_to.as_ref());
    members
        .min_by_key(|(_, one)| Reverse((closeness(one, other), added_to == Some(one))))
        .map(|(index, _)| index)
}

fn closeness(one: &Collection, other: &Collection) -> (bool, usize) {
    if one.origin != other.origin {
        return (false, 0);
    }
    let pairs = one.root.split('/').zip(other.root.split('/'));
    (true, pairs.take_while(|(a, b)| a == b).count())
}
