//! Puts the pieces of all pastes together, and gives the objects to the store, the digests and the typed cluster.
//!
//! It runs again whenever input is added, and starts from the pieces each time.

mod clock;
mod logs;
mod namespaces;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use model::{
    Cluster, Fidelity, IntoMap, Kind, KindRef, ObjectRef, Order,
    document::{COLUMNS, Field, Kept},
    store::{Store, pasted::Piece},
};

use super::Context;
use crate::{digest, paste::tree::completed};
use namespaces::Namespaces;

/// The kind of a fragment that shows a status, and nothing of whose it is.
pub(crate) const UNKNOWN_KIND: Kind = Kind::Resource("Object");

/// Adds the typed form of a pasted object, if its kind has one.
pub(crate) fn project(cluster: &mut Cluster, kind: &KindRef, object: Field, fidelity: Fidelity) {
    let api_version = match &*kind.group {
        "" => String::new(),
        KindRef::CORE => "v1".to_owned(),
        group => format!("{group}/v1"),
    };
    let typed = if kind.is(UNKNOWN_KIND) {
        Some(UNKNOWN_KIND)
    } else {
        Kind::of_object_in(
            &kind.name,
            &api_version,
            object.at("metadata.namespace").text(),
        )
    };
    let context = Context {
        name: None,
        namespace: None,
        fidelity,
    };
    if let Some(typed) = typed {
        super::add(cluster, typed, object, context);
    }
}

pub(crate) fn settle(cluster: &mut Cluster, store: &mut Store) {
    let pasted = std::mem::take(&mut store.pasted);
    if !(pasted.pieces.is_empty() && pasted.lists.is_empty()) {
        let namespaces = Namespaces::new(&pasted, cluster, store);
        let kinds = stated_kinds(&pasted.pieces);
        let kind_of = |kind: &KindRef| {
            (*kinds
                .get(&kind.name.to_ascii_lowercase())
                .filter(|own| is_same_group(own, kind))
                .unwrap_or(&kind))
            .clone()
        };
        let mut groups: BTreeMap<(KindRef, &str, &str), Vec<&Piece>> = BTreeMap::new();
        for piece in &pasted.pieces {
            let key = (kind_of(&piece.kind), namespaces.of(piece), &*piece.name);
            groups.entry(key).or_default().push(piece);
        }
        for pieces in groups.values_mut() {
            pieces.order_by_key(|piece| rank(piece));
        }
        for list in &pasted.lists {
            let kind = kind_of(&list.kind);
            store.mark_collected(&kind);
            store.mark_complete(&kind, namespaces.of_list(list));
        }
        for event in cluster
            .events
            .iter_mut()
            .filter(|event| event.namespace.is_empty())
        {
            event.namespace = namespaces.of_name(&event.kind, &event.name).to_owned();
        }
        clock::derive(cluster, groups.values());
        let objects = groups.iter().filter_map(|((kind, namespace, _), pieces)| {
            Some((merged(kind, namespace, pieces)?, &pieces[..]))
        });
        enter(cluster, store, objects.collect());
    }
    store.log_sections = logs::settle(cluster, store, &pasted.logs);
    store.pasted = pasted;
}

/// A command's word gives a custom resource's kind only in small letters. Its description spells it out.
fn stated_kinds(pieces: &[Piece]) -> BTreeMap<String, &KindRef> {
    let fuller = pieces.iter().filter(|piece| piece.fidelity > Fidelity::Row);
    fuller
        .map(|piece| (piece.kind.name.to_ascii_lowercase(), &piece.kind))
        .into_map()
}

fn is_same_group(stated: &KindRef, kind: &KindRef) -> bool {
    stated.group.starts_with(&*kind.group)
}

/// As [`model::CopyRank`] orders copies.
fn rank(piece: &Piece) -> (Fidelity, u64, u32, &str, u32) {
    let revision = piece.tree.root().at("metadata.resourceVersion").number();
    (
        piece.fidelity,
        revision.unwrap_or(0),
        piece.round,
        &piece.file.path,
        piece.line,
    )
}

/// The fullest of `pieces`, which is the last, with what only the newest rows show.
fn merged(kind: &KindRef, namespace: &str, pieces: &[&Piece]) -> Option<Piece> {
    /// A table, its wide form and one with labels.
    const MOST_ROWS: usize = 3;
    let (&fullest, lesser) = pieces.split_last()?;
    let newest_row = pieces.iter().rfind(|piece| piece.fidelity == Fidelity::Row);
    let mut tree = fullest.tree.clone();
    let rows = lesser.iter().rev().filter(|piece| {
        piece.fidelity == Fidelity::Row && newest_row.is_some_and(|newest| agree(newest, piece))
    });
    for row in rows.take(MOST_ROWS) {
        tree = Arc::new(if fullest.fidelity == Fidelity::Full {
            let age = row.tree.root().get(COLUMNS).get("AGE").text();
            completed(tree.root(), &[(&format!("{COLUMNS}.AGE"), age)])
        } else {
            Kept::merged(tree.root(), row.tree.root())
        });
    }
    if fullest.namespace != namespace {
        let mut fields = vec![("metadata.namespace", namespace)];
        if kind.is(Kind::Event) {
            fields.push(("involvedObject.namespace", namespace));
        }
        tree = Arc::new(completed(tree.root(), &fields));
    }
    Some(Piece {
        kind: kind.clone(),
        namespace: namespace.to_owned(),
        tree,
        ..fullest.clone()
    })
}

/// Whether two rows show their object in the same state, rather than before and after a change.
fn agree(one: &Piece, other: &Piece) -> bool {
    let theirs = other.tree.root().get(COLUMNS);
    one.tree
        .root()
        .get(COLUMNS)
        .entries()
        .all(|(column, cell)| {
            let its = theirs.get(column);
            ["AGE", "DURATION", "RESTARTS", "SINCE"].contains(&column)
                || !its.exists()
                || its.text() == cell.text()
        })
}

/// Takes each object with the pieces that it was made of.
fn enter(cluster: &mut Cluster, store: &mut Store, objects: Vec<(Piece, &[&Piece])>) {
    // Each piece was projected when it was read. An Event is whole in one piece.
    let changed = || {
        objects.iter().filter(|(object, pieces)| {
            !object.kind.is(Kind::Event)
                && (pieces.len() > 1 || !Arc::ptr_eq(&object.tree, &pieces[0].tree))
        })
    };
    let outdated: BTreeSet<(&str, u32, &str)> = changed()
        .flat_map(|(_, pieces)| pieces.iter())
        .map(|piece| (&*piece.file.path, piece.line, &*piece.name))
        .collect();
    cluster.forget(|meta| outdated.contains(&(&*meta.place.path, meta.place.line, &*meta.name)));
    for (object, _) in changed() {
        project(cluster, &object.kind, object.tree.root(), object.fidelity);
    }

    let earlier: BTreeSet<ObjectRef> = store.pasted_objects().map(|one| one.id()).collect();
    store.replace_pasted(objects.into_iter().map(|(object, _)| object).collect());
    let mut digests = std::mem::take(&mut store.digests);
    digests.failing.retain(|one| !earlier.contains(&one.object));
    digests.held.retain(|one| !earlier.contains(&one.object));
    for stored in store.pasted_objects() {
        let id = stored.id();
        if digest::objects::concerns(&id.kind)
            && let Some(object) = stored.fields()
            && let Some(wanted) =
                digest::objects::Wanted::of(&id, object.to_json().to_string().as_bytes())
        {
            wanted.take(&id, object, &mut digests);
        }
    }
    store.digests = digests;
    store.settle();
}
