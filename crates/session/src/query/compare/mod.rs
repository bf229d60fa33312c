//! Compares the objects of two gathers.

mod fields;
mod normalise;
mod rollouts;
mod setting;
mod side;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    GapKind, Kind, KindRef, ObjectRef, Order,
    store::Stored,
    text::{excerpt::clip, redact::tree::TreeMasker, words::list},
};
use report::{
    Report,
    comparison::{Change, Comparison, Difference, FieldChange, ObjectChange},
};
use serde_json::{Value, json};

use super::{read_error::ReadError, resource::Resource};
use setting::ClusterNames;
use side::Pair;

pub use side::Side;

/// So many objects of each side are in memory at once.
const BATCH: usize = 500;
const MOST_OBJECTS: usize = 50_000;

/// The error is for the user: a file could not be read again.
pub fn compare<'s, 'a>(before: Side<'s, 'a>, after: Side<'s, 'a>) -> Result<Comparison, String> {
    let comparison = Comparison::of_reports(before.report, after.report);
    let setting = (!comparison.is_same_cluster).then(|| ClusterNames::of([before, after]));
    let mut comparer = Comparer {
        sides: [before, after],
        setting,
        comparison,
        masker: TreeMasker::default(),
        lacking: Default::default(),
    };
    let kinds: BTreeSet<&KindRef> = comparer
        .sides
        .iter()
        .flat_map(|side| side.objects.kinds())
        .map(|(kind, _)| kind)
        .collect();
    if comparer
        .sides
        .iter()
        .any(|side| side.objects.kinds().next().is_none())
    {
        comparer.comparison.not_compared.push(
            "No objects: one side has none. A paste and a saved report give only their verdict."
                .to_owned(),
        );
    } else {
        kinds
            .into_iter()
            .filter(|kind| !normalise::always_changes(kind))
            .for_each(|kind| comparer.kind(kind));
        comparer.namespaces();
    }
    match comparer
        .sides
        .iter()
        .filter_map(|side| side.objects.library.take_read_error())
        .find(|read_error| matches!(read_error, ReadError::Gone(_)))
    {
        Some(gone) => Err(gone.to_string()),
        None => Ok(comparer.finish()),
    }
}

struct Comparer<'s, 'a> {
    sides: [Side<'s, 'a>; 2],
    /// Set if the two sides are different clusters.
    setting: Option<ClusterNames>,
    comparison: Comparison,
    masker: TreeMasker,
    /// For each side, the kinds that it has not collected, by namespace.
    lacking: [BTreeMap<String, BTreeSet<String>>; 2],
}

impl<'s> Comparer<'s, '_> {
    fn kind(&mut self, kind: &KindRef) {
        let mut pairs: BTreeMap<(&str, String), Pair> = BTreeMap::new();
        let setting = &self.setting;
        for side in 0..self.sides.len() {
            let all = self.sides[side].objects.all(kind).into_iter();
            for object in
                all.filter(|object| setting.is_none() || setting::is_configuration(&object.id()))
            {
                let name = setting
                    .as_ref()
                    .map_or(object.name().to_owned(), |setting| {
                        setting.general(object.name())
                    });
                pairs.entry((object.namespace(), name)).or_default()[side] = Some(object);
            }
        }
        let mut pairs: Vec<Pair> = pairs
            .into_values()
            .filter(|[old, new]| {
                !old.zip(*new)
                    .is_some_and(|(old, new)| old.has_same_text(new))
            })
            .collect();
        self.drop_uncollected(kind, &mut pairs);
        self.comparison
            .replaced
            .extend(rollouts::fold(kind, &mut pairs, self.sides));
        for batch in pairs.chunks(BATCH) {
            let [old, new] = [0, 1].map(|side| self.trees(side, batch));
            batch
                .iter()
                .zip(old.into_iter().zip(new))
                .for_each(|(pair, (old, new))| self.pair(*pair, old, new));
        }
    }

    /// A namespace that only one side has is a difference, though the other may merely not have collected it.
    fn namespaces(&mut self) {
        let [old, new] = self.sides.map(namespaces_of);
        if !self.comparison.is_same_cluster || old.is_empty() || new.is_empty() {
            return;
        }
        for name in old.symmetric_difference(&new) {
            let (before, after) = if old.contains(name) {
                ("there", "deleted, or not collected")
            } else {
                ("absent, or not collected", "there")
            };
            self.comparison.overview.push(Difference {
                topic: "Namespace".to_owned(),
                name: clip(name, 100),
                before: Some(before.to_owned()),
                after: Some(after.to_owned()),
            });
        }
    }

    /// What one side lacks was removed or added only if that side would have had it.
    fn drop_uncollected(&mut self, kind: &KindRef, pairs: &mut Vec<Pair<'s>>) {
        let mut covered: BTreeMap<(usize, &str), bool> = BTreeMap::new();
        pairs.retain(|pair| {
            let (side, object) = match *pair {
                [None, Some(object)] => (0, object),
                [Some(object), None] => (1, object),
                _ => return true,
            };
            let (Side { objects, report }, namespace) = (self.sides[side], object.namespace());
            let covers = |namespace: Option<&str>| {
                objects.covers(
                    &Resource {
                        is_namespaced: namespace.is_some(),
                        ..objects.undefined(kind)
                    },
                    namespace,
                )
            };
            // A Namespace is collected only with all that is in it.
            let is_covered = *covered
                .entry((side, namespace))
                .or_insert_with(|| covers(Some(namespace).filter(|name| !name.is_empty())));
            let is_known = is_covered && &*kind.name != "Namespace" && !is_damaged(report, object);
            if !is_known {
                let place = if &*kind.name == "Namespace" {
                    object.name()
                } else if objects.kinds().any(|(own, _)| own == kind) {
                    namespace
                } else {
                    ""
                };
                self.lacking[side]
                    .entry(place.to_owned())
                    .or_default()
                    .insert(kind.name.to_string());
            }
            is_known
        });
    }

    /// One side's tree for each pair. It is read only if there is something to compare it with, or to decode.
    fn trees(&self, side: usize, pairs: &[Pair<'s>]) -> Vec<Option<Value>> {
        let is_wanted = |pair: &Pair| {
            pair.iter().all(Option::is_some)
                || pair[1].is_some_and(|new| normalise::is_machine_config(&new.id().kind))
        };
        let own = |pair: &Pair<'s>| match *pair {
            [None, Some(new)] if side == 0 => self.predecessor(new),
            _ => pair[side],
        };
        let (places, objects): (Vec<usize>, Vec<Stored>) = pairs
            .iter()
            .enumerate()
            .filter(|(_, pair)| is_wanted(pair))
            .filter_map(|(at, pair)| Some((at, own(pair)?)))
            .unzip();
        let mut trees = vec![None; pairs.len()];
        self.sides[side].objects.read_without(
            &["managedFields"],
            &objects,
            &mut |index, object, _| {
                let mut tree = normalise::tree(&objects[index].id().kind, object);
                if let Some(setting) = &self.setting {
                    setting.generalise(&objects[index].id().kind, &mut tree);
                }
                trees[places[index]] = Some(tree);
            },
        );
        trees
    }

    /// The rendered MachineConfig that the pool of a new one was to have before.
    fn predecessor(&self, new: Stored) -> Option<Stored<'s>> {
        let (pool, _) = new.name().strip_prefix("rendered-")?.rsplit_once('-')?;
        let (objects, mut name) = (self.sides[0].objects, None);
        objects.read(
            objects.find(&ObjectRef::named(Kind::Pool, pool)).as_slice(),
            &mut |_, pool, _| name = pool.at("spec.configuration.name").string(),
        );
        objects.find(&ObjectRef::new(new.id().kind, "", &name?))
    }

    fn pair(&mut self, pair: Pair, old: Option<Value>, new: Option<Value>) {
        let (id, change) = match pair {
            [Some(_), Some(object)] => (object.id(), Change::Changed),
            [None, Some(object)] => (object.id(), Change::Added),
            [Some(object), None] => (object.id(), Change::Removed),
            [None, None] => return,
        };
        let only_spec = |mut tree: Value| json!({"spec": tree["spec"].take()});
        let trees = match (change, old, new) {
            (Change::Changed, Some(old), Some(new)) => Some([old, new]),
            (Change::Added, old, Some(new)) => {
                Some([old.map_or(json!({"spec": {}}), only_spec), only_spec(new)])
            }
            _ => None,
        };
        let fields = trees
            .map(|trees| fields::changes(trees, &mut self.masker, id.kind.is(Kind::Secret)))
            .unwrap_or_default();
        if change != Change::Changed || !fields.is_empty() {
            self.comparison.objects.push(ObjectChange {
                subject: clip(&id.subject(), 400),
                object: clip(&id.to_string(), 500),
                change,
                fields,
            });
        }
    }

    fn finish(mut self) -> Comparison {
        let names = self.comparison.sides().map(|(name, _)| name);
        for (side, mut lacking) in names.into_iter().zip(self.lacking) {
            let mut say = |what: String| {
                self.comparison
                    .not_compared
                    .push(clip(&format!("{side} has not collected {what}."), 1000))
            };
            if let Some(kinds) = lacking.remove("") {
                say(format!(
                    "these kinds, or not all of them: {}",
                    list(&Vec::from_iter(kinds), 30)
                ));
            }
            let (whole, partly): (Vec<_>, Vec<_>) = lacking
                .iter()
                .partition(|(_, kinds)| kinds.contains("Namespace"));
            if !whole.is_empty() {
                say(format!(
                    "these namespaces, or its cluster had none such: {}",
                    list(&Vec::from_iter(whole.iter().map(|(name, _)| name)), 20)
                ));
            }
            if !partly.is_empty() {
                let places = partly
                    .iter()
                    .map(|(name, kinds)| format!("{name} ({})", list(&Vec::from_iter(*kinds), 3)));
                say(format!(
                    "some kinds in {}",
                    list(&Vec::from_iter(places), 10)
                ));
            }
        }
        let objects = &mut self.comparison.objects;
        // What someone has set comes before what merely followed.
        let is_status = |field: &FieldChange| field.path.starts_with("status");
        objects.order_by_key(|object| {
            (
                object.subject.starts_with("Pod/"),
                object.change == Change::Changed && object.fields.iter().all(is_status),
            )
        });
        if objects.len() > MOST_OBJECTS {
            self.comparison.not_compared.push(format!(
                "{} more objects differ than are listed.",
                objects.len() - MOST_OBJECTS
            ));
            objects.truncate(MOST_OBJECTS);
        }
        self.comparison
    }
}

/// Without those that `oc` makes for each gather.
fn namespaces_of(side: Side) -> BTreeSet<String> {
    let objects = side
        .objects
        .kinds()
        .flat_map(|(kind, _)| side.objects.all(kind));
    let names: BTreeSet<&str> = objects
        .map(|object| {
            if &*object.id().kind.name == "Namespace" {
                object.name()
            } else {
                object.namespace()
            }
        })
        .collect();
    let is_lasting = |name: &&str| {
        !name.is_empty()
            && !name.starts_with("openshift-must-gather-")
            && !name.starts_with("openshift-debug-")
    };
    names
        .into_iter()
        .filter(is_lasting)
        .map(str::to_owned)
        .collect()
}

/// Whether the file that would have held `object` could not be read on this side.
fn is_damaged(side: &Report, object: Stored) -> bool {
    let path = &*object.file().path;
    let end = path
        .rmatch_indices('/')
        .nth(2)
        .map_or(path, |(at, _)| &path[at + 1..]);
    report::comparison::damage(side).is_some()
        || side
            .gaps_of(GapKind::Unreadable)
            .any(|gap| gap.contains(end))
}
