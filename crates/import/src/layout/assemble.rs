//! Decides which collections show one cluster at one time, and merges those.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    objects::{event, mentions, pasted},
    pipeline::facts::{Collected, Collection, Facts},
};
use model::{
    Cluster, Gap, Kind, Layout, Object, Objects, Order, Round, Stamp, Transition, TransitionSource,
    store::Store,
    text::time::{HOUR, Seconds},
};

use super::{
    coverage, distribution, dumps,
    followers::{self, Apart, nearest},
    misfit,
};

/// Image directories of one must-gather finish within this time of each other.
const ONE_RUN: Seconds = 2 * HOUR;

/// One cluster at one time, with what its input lacked.
#[derive(Clone)]
pub struct Gather {
    /// Where it lies in the input.
    pub name: String,
    pub cluster: Cluster,
    pub gaps: Vec<Gap>,
    pub opened: Vec<Opened>,
    /// The inputs that it has files of, even files that gave nothing.
    pub origins: BTreeSet<String>,
    /// The input that started it, if that was kept out of another gather which it does not fit.
    pub kept_apart: Option<String>,
    pub store: Arc<Store>,
    /// The collection that holds the merged objects between two reads.
    pub founder: Option<Collection>,
    /// Whether its time is only that of the user's clock.
    has_outer_time: bool,
}

/// One collection that went into a gather.
#[derive(Clone)]
pub struct Opened {
    pub name: String,
    pub origin: String,
    pub root: String,
    pub layout: Layout,
    pub files: usize,
    pub bytes: u64,
}

pub(super) type Part<'a> = (&'a Collection, &'a Facts);

pub(crate) fn is_inner_insights(path: &str) -> bool {
    path.contains("insights-data/")
}

/// Moves the objects out of their collections and into gathers, the newest first.
pub fn take(collected: &mut Collected) -> Vec<Gather> {
    let (groups, apart) = groups(collected);
    let mut stores: Vec<Vec<(Arc<Store>, Round)>> = vec![Vec::new(); groups.len()];
    for (collection, mut store) in std::mem::take(&mut collected.stores) {
        // Such a file was read as a log only because it came before those that show whose folder it is in.
        if !store.digests.host_logs.is_empty()
            && collection.layout == Layout::Loose
            && collected.hides(&collection.origin, &collection.root)
        {
            Arc::make_mut(&mut store).digests.host_logs.clear();
        }
        let holding = groups.iter().position(|group| group.contains(&collection));
        let members = groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| group.iter().map(move |one| (index, one)));
        if let Some(index) = holding.or_else(|| nearest(members, &collection, &collected.origins)) {
            let round = collected.round_of(&collection);
            stores[index].extend((!is_inner_insights(&collection.root)).then_some((store, round)));
        }
    }
    let parts = groups.iter().zip(stores).zip(damage(collected, &groups));
    let gather = |((group, stores), damage): ((&Vec<Collection>, _), _)| {
        let mut gather = merged(collected, group, stores, damage);
        for one in &apart {
            if group.contains(&one.part) {
                gather.kept_apart = Some(one.part.origin.clone());
            }
            if group.contains(&one.part) || group.contains(&one.from) {
                gather.gaps.push(one.gap.clone());
            }
        }
        gather
    };
    parts.map(gather).collect()
}

/// For each group, the damage to the containers that it came in.
fn damage(collected: &Collected, groups: &[Vec<Collection>]) -> Vec<Vec<Gap>> {
    let mut gaps = vec![Vec::new(); groups.len()];
    for (name, origin) in collected
        .origins
        .iter()
        .filter(|(_, origin)| !origin.damage.is_empty())
    {
        let is_own = |one: &Collection| one.origin == *name && collected.collections[one].files > 0;
        let those_with = |test: &dyn Fn(&Collection) -> bool| {
            let indices: Vec<usize> = (0..groups.len())
                .filter(|&index| groups[index].iter().any(test))
                .collect();
            (!indices.is_empty()).then_some(indices)
        };
        // An input that gave nothing may have been of any cluster, unless it was added to one.
        let of_origin = those_with(&is_own)
            .or_else(|| those_with(&|one| origin.added_to.as_ref() == Some(one)))
            .unwrap_or_else(|| (0..groups.len()).collect());
        for (path, gap) in &origin.damage {
            let overlaps = |one: &Collection| {
                one.root.starts_with(&format!("{path}!/")) || path.starts_with(&one.root)
            };
            let of_path = (of_origin.len() > 1)
                .then(|| those_with(&|one| is_own(one) && overlaps(one)))
                .flatten();
            of_path
                .as_ref()
                .unwrap_or(&of_origin)
                .iter()
                .for_each(|&index| gaps[index].push(gap.clone()));
        }
    }
    gaps
}

/// Leaves each gather's objects with its first collection, so that later input can join them.
pub(crate) fn give_back(collected: &mut Collected, gathers: Vec<Gather>) {
    for Gather {
        mut cluster,
        store,
        founder,
        has_outer_time,
        ..
    } in gathers
    {
        let Some(founder) = founder else { continue };
        if has_outer_time {
            cluster.stamped = None;
        }
        collected.stores.insert(founder.clone(), store);
        collected.facts_mut(&founder).cluster = cluster;
    }
}

/// The collections of each gather, its founder first, and the inputs that were kept out of a gather.
fn groups(collected: &Collected) -> (Vec<Vec<Collection>>, Vec<Apart>) {
    let collections = &collected.collections;
    let is_hidden =
        |one: &Collection| one.layout == Layout::Loose && collected.hides(&one.origin, &one.root);
    let mut parts: Vec<Part> = collections
        .iter()
        .filter(|(one, _)| !is_hidden(one))
        .collect();
    parts.order_by_key(|(one, facts)| (one.layout, Reverse(facts.cluster.now())));
    let (held, free): (Vec<Part>, Vec<Part>) = parts
        .into_iter()
        .partition(|(_, facts)| facts.holder.is_some());
    let (founders, followers): (Vec<Part>, Vec<Part>) =
        free.into_iter().partition(|part| can_found(*part));
    let mut groups: Vec<Vec<Part>> = Vec::new();
    for part in founders {
        // A single file that came with a collector's output, as CI's JSON does, is of that collection's time.
        let is_collected = collected
            .roots
            .iter()
            .any(|root| root.origin == part.0.origin && collections[root].files > 0);
        let may_join = |first: Part| !is_collected || first.0.origin == part.0.origin;
        match groups
            .iter_mut()
            .find(|group| may_join(group[0]) && is_same_gather(group[0], part))
        {
            Some(group) => group.push(part),
            None => groups.push(vec![part]),
        }
    }
    groups.order_by_key(|group| (is_hosted(group[0].0), Reverse(group[0].1.cluster.now())));
    let apart = followers::place(&mut groups, followers, collected);
    for (collection, facts) in held {
        let holds = |group: &&mut Vec<Part>| {
            group
                .iter()
                .any(|(other, _)| facts.holder.as_ref() == Some(other))
        };
        if let Some(group) = groups.iter_mut().find(holds) {
            group.push((collection, facts));
        }
    }
    groups.retain(|group| group.iter().any(|(_, facts)| facts.files > 0));
    let keys = |group: &Vec<Part>| group.iter().map(|(one, _)| (*one).clone()).collect();
    (groups.iter().map(keys).collect(), apart)
}

/// Whether a collection identifies a cluster, and so can start a gather. Any other joins the nearest gather.
fn can_found((collection, facts): Part) -> bool {
    let cluster = &facts.cluster;
    let has_identity =
        cluster.id.is_some() || (collection.layout != Layout::Loose && !cluster.nodes.is_empty());
    !is_inner_insights(&collection.root)
        && (has_identity
            || (is_hosted(collection) && facts.files > 0 && collection.layout != Layout::Loose))
}

fn is_hosted(collection: &Collection) -> bool {
    collection
        .root
        .split('/')
        .any(|part| part.starts_with("hostedcluster"))
}

fn is_same_gather((first, first_facts): Part, (other, other_facts): Part) -> bool {
    let (a, b) = (&first_facts.cluster, &other_facts.cluster);
    let same_cluster = match (&a.id, &b.id) {
        (Some(a), Some(b)) => a == b,
        _ => b
            .nodes
            .iter()
            .any(|node| a.nodes.get(&node.meta.name).is_some()),
    };
    let parent = |root: &str| {
        root.trim_end_matches('/')
            .rsplit_once('/')
            .map(|(parent, _)| parent.to_owned())
    };
    let are_siblings = first.origin == other.origin
        && first.layout == other.layout
        && parent(&first.root) == parent(&other.root);
    let same_run = a
        .now()
        .zip(b.now())
        .is_none_or(|(a, b)| a.since(b).abs() < ONE_RUN);
    let is_image =
        |one: &Collection| one.root.contains("sha256") || one.root.contains("must-gather-");
    let one_lacks_id = a.id.is_none() || b.id.is_none();
    let are_images =
        || are_siblings && same_run && (one_lacks_id || is_image(first) || is_image(other));
    same_cluster
        && (other.layout == Layout::Loose
            || (are_images() && !are_two_runs((first, a), (other, b))))
}

/// Whether two directories that lie side by side are each a gather, whatever their times say.
fn are_two_runs((first, a): (&Collection, &Cluster), (other, b): (&Collection, &Cluster)) -> bool {
    fn disagree<T: Object>(a: &Objects<T>, b: &Objects<T>) -> bool {
        let has_more =
            |a: &Objects<T>, b: &Objects<T>| a.iter().any(|one| b.get(&one.key()).is_none());
        has_more(a, b) && has_more(b, a)
    }
    // The name of an image's directory starts with its registry.
    let is_named_gather = |one: &Collection| {
        one.root
            .trim_end_matches('/')
            .rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with("must-gather"))
    };
    let both_are_whole = a.shows_all_operators() && b.shows_all_operators();
    both_are_whole
        && (disagree(&a.machines, &b.machines)
            || disagree(&a.nodes, &b.nodes)
            || (is_named_gather(first) && is_named_gather(other)))
}

fn merged(
    collected: &mut Collected,
    group: &[Collection],
    stores: Vec<(Arc<Store>, Round)>,
    damage: Vec<Gap>,
) -> Gather {
    let mut cluster = merged_cluster(collected, group);
    let parts: Vec<Part> = group
        .iter()
        .filter_map(|one| collected.collections.get_key_value(one))
        .collect();
    let mut store = merged_store(stores);
    pasted::settle(&mut cluster, &mut store);
    // The outer timestamp is from the user's clock, so it is the last resort.
    let has_outer_time = cluster.now().is_none();
    if has_outer_time {
        cluster.stamped = parts
            .iter()
            .filter_map(|(_, facts)| facts.cluster.stamped)
            .max();
    }
    cluster.trim_pods(collected.budget.limits.pods);
    settle(&mut cluster);

    let mut gaps: Vec<Gap> = parts
        .iter()
        .flat_map(|(_, facts)| &facts.gaps)
        .cloned()
        .chain(damage)
        .collect();
    gaps.order();
    gaps.dedup();
    gaps.extend(parts.iter().filter_map(|(_, facts)| facts.misfit.clone()));

    let opened: Vec<Opened> = parts
        .iter()
        .filter(|(_, facts)| facts.files > 0)
        .map(|part| opened(*part))
        .collect();
    gaps.extend(collected.budget.gap());
    for (kind, has_losses) in [
        (Kind::Node, cluster.nodes.has_losses()),
        (Kind::Machine, cluster.machines.has_losses()),
    ] {
        if has_losses {
            store.mark_incomplete(&kind.into());
        }
    }
    cluster.is_openshift = distribution::shows_openshift(&cluster, &store);
    cluster.is_plain_kubernetes =
        !cluster.is_openshift && distribution::shows_other(&cluster, &store);
    gaps.extend(coverage::not_collected(&cluster));
    let name = opened
        .first()
        .map(|first| first.name.clone())
        .unwrap_or_default();
    let founder = holder_among(&collected.collections, group).cloned();
    Gather {
        name,
        cluster,
        gaps,
        opened,
        origins: group.iter().map(|one| one.origin.clone()).collect(),
        kept_apart: None,
        store: Arc::new(store),
        founder,
        has_outer_time,
    }
}

fn holder_among<'g>(
    all: &BTreeMap<Collection, Facts>,
    group: &'g [Collection],
) -> Option<&'g Collection> {
    let with_files = || group.iter().filter(|one| all[*one].files > 0);
    with_files()
        .find(|one| !is_inner_insights(&one.root))
        .or_else(|| with_files().next())
}

fn merged_cluster(collected: &mut Collected, group: &[Collection]) -> Cluster {
    let holder = holder_among(&collected.collections, group).cloned();
    let (older, own): (Vec<&Collection>, Vec<&Collection>) =
        group.iter().partition(|one| is_inner_insights(&one.root));
    let mut cluster = Cluster::default();
    for collection in own.into_iter().chain(older) {
        let round = collected.round_of(collection);
        let Some(facts) = collected
            .collections
            .get_mut(collection)
            .filter(|facts| facts.files > 0)
        else {
            continue;
        };
        let mut part = std::mem::take(&mut facts.cluster);
        // Audit logs are often gathered later, and do not make the objects older.
        if cluster.now().is_some()
            && part.last_tick.is_none()
            && part.pods.is_empty()
            && part.nodes.is_empty()
        {
            part.stamped = None;
        }
        facts.holder = holder.clone().filter(|holder| holder != collection);
        if is_inner_insights(&collection.root) {
            if cluster.operators.is_collected() {
                cluster.transitions.extend(history(&part));
            }
            continue;
        }
        if let Some(known) = &facts.holder {
            let came_together = known.origin == collection.origin;
            if let Some(difference) = misfit::difference(&part, &cluster, came_together) {
                let known = if came_together {
                    display_name(known)
                } else {
                    known.origin.clone()
                };
                facts.misfit = Some(misfit::gap(&display_name(collection), &known, &difference));
            }
        }
        cluster.merge(part, round);
    }
    cluster
}

fn merged_store(stores: Vec<(Arc<Store>, Round)>) -> Store {
    let mut all = Store::new();
    stores
        .into_iter()
        .for_each(|(store, round)| all.merge(Arc::unwrap_or_clone(store), round));
    all.settle();
    all
}

fn opened((collection, facts): Part) -> Opened {
    let Collection {
        origin,
        root,
        layout,
    } = collection.clone();
    Opened {
        name: display_name(collection),
        origin,
        root,
        layout,
        files: facts.files,
        bytes: facts.bytes,
    }
}

pub(super) fn display_name(collection: &Collection) -> String {
    let root = collection
        .root
        .trim_start_matches("./")
        .trim_end_matches(['/', '!']);
    if root.starts_with(&collection.origin) || collection.origin.starts_with(&format!("{root} (")) {
        root.to_owned()
    } else {
        format!("{}/{root}", collection.origin)
            .trim_end_matches('/')
            .to_owned()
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
    cluster
        .events
        .order_by(|a, b| (a.last.at, &a.message.place).cmp(&(b.last.at, &b.message.place)));
    event::drop_copies(&mut cluster.events);
    dumps::hypershift::correct_names(cluster);
    dumps::number_runs(
        cluster
            .logs
            .iter_mut()
            .map(|log| (&*log.path, &mut log.source)),
    );
    cluster.logs.order_by(|a, b| a.order().cmp(&b.order()));
    // A heartbeat may be minutes old, and nothing happened after the gather.
    if cluster.last_tick.is_some() {
        let of_operators = cluster
            .operators
            .iter()
            .flat_map(|one| one.conditions.iter());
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
