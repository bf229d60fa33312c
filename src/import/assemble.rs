//! Decides which collections show one cluster at one time, and merges those.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Collection, Facts, gaps, mentions};
use crate::{
    model::{Cluster, Gap, GapKind, Layout, Stamp, Transition, TransitionSource},
    text::time::{HOUR, Seconds},
};

/// Image directories of one must-gather finish within this time of each other.
const ONE_RUN: Seconds = 2 * HOUR;

/// One cluster at one time, with what its input lacked.
pub struct Gather {
    /// Where it lies in the input.
    pub name: String,
    pub cluster: Cluster,
    pub gaps: Vec<Gap>,
    pub opened: Vec<Opened>,
    pub(super) founder: Option<Collection>,
}

/// One collection that went into a gather.
pub struct Opened {
    pub name: String,
    pub origin: String,
    pub root: String,
    pub layout: Layout,
    pub files: usize,
    pub bytes: u64,
}

type Part<'a> = (&'a Collection, &'a Facts);

pub(crate) fn is_inner_insights(path: &str) -> bool {
    path.contains("insights-data/")
}

/// Whether `path` lies inside `known`, whose other files (HTML, the collector's own log) are no pasted text.
pub(super) fn hides(known: &Collection, all: &BTreeMap<Collection, Facts>, origin: &str, path: &str) -> bool {
    let has_content = || {
        all.iter().any(|(other, facts)| {
            other.layout == known.layout && other.root.starts_with(&known.root) && facts.files > 0
        })
    };
    !matches!(known.layout, Layout::Loose | Layout::CiArtifacts)
        && known.origin == origin
        && path.starts_with(&known.root)
        && has_content()
}

pub(super) fn gathers(
    collections: &BTreeMap<Collection, Facts>,
    container_gaps: &[Gap],
    added_to: &BTreeMap<String, Collection>,
) -> Vec<Gather> {
    let roots: Vec<&Collection> = collections.keys().filter(|one| one.layout != Layout::Loose).collect();
    let is_hidden = |one: &Collection| {
        one.layout == Layout::Loose && roots.iter().any(|root| hides(root, collections, &one.origin, &one.root))
    };
    let mut parts: Vec<Part> = collections.iter().filter(|(one, _)| !is_hidden(one)).collect();
    parts.sort_by_key(|(one, facts)| (one.layout, Reverse(facts.cluster.now())));
    let (founders, followers): (Vec<Part>, Vec<Part>) = parts.into_iter().partition(|part| can_found(*part));
    let mut groups: Vec<Vec<Part>> = Vec::new();
    for part in founders {
        match groups.iter_mut().find(|group| is_same_gather(group[0], part)) {
            Some(group) => group.push(part),
            None => groups.push(vec![part]),
        }
    }
    groups.sort_by_key(|group| (is_hosted(group[0].0), Reverse(group[0].1.cluster.now())));
    if groups.is_empty() {
        groups.push(Vec::new());
    }
    for part in followers {
        let nearest = groups.iter_mut().rev().max_by_key(|group| {
            group.first().map(|founder| (closeness(founder.0, part.0), added_to.get(&part.0.origin) == Some(founder.0)))
        });
        nearest.into_iter().for_each(|group| group.push(part));
    }
    groups
        .iter()
        .filter(|group| group.iter().any(|(_, facts)| facts.files > 0))
        .map(|group| merged(group, container_gaps))
        .collect()
}

/// Whether it stands for a cluster by itself. The rest joins whatever lies nearest.
fn can_found((collection, facts): Part) -> bool {
    let cluster = &facts.cluster;
    let has_identity = cluster.id.is_some() || (collection.layout != Layout::Loose && !cluster.nodes.is_empty());
    !is_inner_insights(&collection.root)
        && (has_identity || (is_hosted(collection) && facts.files > 0 && collection.layout != Layout::Loose))
}

fn is_hosted(collection: &Collection) -> bool {
    collection.root.split('/').any(|part| part.starts_with("hostedcluster"))
}

fn is_same_gather((first, first_facts): Part, (other, other_facts): Part) -> bool {
    let (a, b) = (&first_facts.cluster, &other_facts.cluster);
    let same_cluster = match (&a.id, &b.id) {
        (Some(a), Some(b)) => a == b,
        _ => b.nodes.iter().any(|node| a.nodes.get(&node.meta.name).is_some()),
    };
    let parent = |root: &str| root.trim_end_matches('/').rsplit_once('/').map(|(parent, _)| parent.to_owned());
    let are_siblings =
        first.origin == other.origin && first.layout == other.layout && parent(&first.root) == parent(&other.root);
    let same_run = a.now().zip(b.now()).is_none_or(|(a, b)| a.since(b).abs() < ONE_RUN);
    let is_image = |one: &Collection| one.root.contains("sha256") || one.root.contains("must-gather-");
    let one_lacks_id = a.id.is_none() || b.id.is_none();
    same_cluster
        && (other.layout == Layout::Loose
            || (are_siblings && same_run && (one_lacks_id || is_image(first) || is_image(other))))
}

fn closeness(founder: &Collection, other: &Collection) -> (bool, usize) {
    let shared = founder.root.split('/').zip(other.root.split('/')).take_while(|(a, b)| a == b).count();
    let same_origin = founder.origin == other.origin;
    (same_origin, if same_origin { shared } else { 0 })
}

fn merged(parts: &[Part], container_gaps: &[Gap]) -> Gather {
    let mut cluster = Cluster::default();
    let has_own_operators =
        parts.iter().any(|(one, facts)| !is_inner_insights(&one.root) && facts.cluster.operators.is_collected());
    for (collection, facts) in parts.iter().filter(|(_, facts)| facts.files > 0) {
        if is_inner_insights(&collection.root) {
            cluster.transitions.extend(history(&facts.cluster).filter(|_| has_own_operators));
        } else {
            cluster.absorb(&facts.cluster);
        }
    }
    // The outer timestamp is from the user's clock, so it is the last resort.
    if cluster.now().is_none() {
        cluster.stamped = parts.iter().filter_map(|(_, facts)| facts.cluster.stamped).max();
    }
    settle(&mut cluster);
    let mut all_gaps: Vec<Gap> =
        parts.iter().flat_map(|(_, facts)| &facts.gaps).chain(container_gaps).cloned().collect();
    all_gaps.sort();
    all_gaps.dedup();
    all_gaps.extend(strangers(parts));
    all_gaps.extend(gaps::not_collected(&cluster));
    let opened = parts.iter().filter(|(_, facts)| facts.files > 0);
    let opened: Vec<Opened> = opened
        .map(|(one, facts)| Opened {
            name: display_name(one),
            origin: one.origin.clone(),
            root: one.root.clone(),
            layout: one.layout,
            files: facts.files,
            bytes: facts.bytes,
        })
        .collect();
    Gather {
        name: opened.first().map(|first| first.name.clone()).unwrap_or_default(),
        cluster,
        gaps: all_gaps,
        opened,
        founder: parts.first().map(|(one, _)| (*one).clone()),
    }
}

/// Files without a cluster id join in any case, so those that do not seem to belong are named.
fn strangers<'a>(parts: &'a [Part]) -> impl Iterator<Item = Gap> + 'a {
    let mut with_nodes =
        parts.iter().filter(|(one, facts)| !facts.cluster.nodes.is_empty() && !is_inner_insights(&one.root));
    let first = with_nodes.next();
    with_nodes.filter_map(move |(one, facts)| {
let (known, known_facts) = first?;
facts.cluster.nodes.iter().all(|node| known_facts.cluster.nodes.get(&node.meta.name).is_none()).then(|| Gap { kind: GapKind::NotCollected,
text: format!("{} has no cluster id and shares no Node with {}, but was read as part of it. If it is from another cluster, open it alone.", display_name(one), display_name(known)) }) })
}

fn display_name(collection: &Collection) -> String {
    let root = collection.root.trim_start_matches("./").trim_end_matches(['/', '!']);
    if root.starts_with(&collection.origin) || collection.origin.starts_with(&format!("{root} (")) {
        root.to_owned()
    } else {
        format!("{}/{root}", collection.origin).trim_end_matches('/').to_owned()
    }
}

fn history(older: &Cluster) -> impl Iterator<Item = Transition> {
    older.operators.iter().flat_map(|operator| {
        operator.conditions.iter().filter_map(|condition| {
            Some(Transition {
                operator: operator.meta.name.clone(),
                condition: condition.kind.clone(),
                status: condition.status,
                from: None,
                time: Stamp::Exact(condition.since.at?),
                message: condition.message.clone(),
                source: TransitionSource::Insights,
                place: condition.place.without_text(),
            })
        })
    })
}

/// Makes the result independent of the order of members, and fills in what one source tells of another.
fn settle(cluster: &mut Cluster) {
    cluster.events.sort_by(|a, b| (a.last.at, &a.message.place).cmp(&(b.last.at, &b.message.place)));
    cluster.logs.sort_by(|a, b| a.order().cmp(&b.order()));
    // A heartbeat may be minutes old, and nothing happened after the gather.
    if cluster.last_tick.is_some() {
        let of_operators = cluster.operators.iter().flat_map(|one| one.conditions.iter());
        let conditions = of_operators
            .chain(cluster.nodes.iter().flat_map(|one| one.conditions.iter()))
            .chain(cluster.pools.iter().flat_map(|one| one.conditions.iter()));
        let newest = conditions
            .map(|one| one.since.at)
            .chain(cluster.csrs.iter().map(|one| one.meta.created.at))
            .max()
            .flatten();
        cluster.tick(newest);
    }
    mentions::add(cluster);
}
