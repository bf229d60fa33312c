//! Finds the namespace of a piece that states none, as the rows of `get pods` do not.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Cluster, Kind, KindRef, KnownKind,
    store::{
        File, Store, made_up,
        pasted::{Pasted, Piece, WholeList},
    },
};

/// The origin, path and line of a table.
type Table<'p> = (&'p str, &'p str, u32);

/// Each answer is empty where the input does not tell, or tells of several.
pub(super) struct Namespaces<'p> {
    /// By name, and then by the name of the kind in small letters.
    by_name: BTreeMap<&'p str, BTreeMap<String, String>>,
    by_table: BTreeMap<Table<'p>, String>,
    /// The one in which commands without `-n` ran.
    current: String,
    /// The kinds that already have a table of the current namespace. Another of theirs must be of another namespace.
    listed: BTreeSet<&'p KindRef>,
}

fn table<'p>(file: &'p File, line: u32) -> Table<'p> {
    (&file.origin, &file.path, line)
}

fn is_namespaced(kind: &KindRef) -> bool {
    !made_up::is_made_up(kind) && KnownKind::of(kind).is_none_or(|known| known.is_namespaced)
}

/// The kind and name by which a piece is looked up. An Event is where its object is.
fn subject(piece: &Piece) -> (&str, &str) {
    if !piece.kind.is(Kind::Event) {
        return (&piece.kind.name, &piece.name);
    }
    let about = piece.tree.root().get("involvedObject");
    (about.get("kind").text(), about.get("name").text())
}

fn only<'n>(all: impl Iterator<Item = &'n str>) -> &'n str {
    let all: BTreeSet<&str> = all.filter(|namespace| !namespace.is_empty()).collect();
    match all.first() {
        Some(only) if all.len() == 1 => only,
        _ => "",
    }
}

impl<'p> Namespaces<'p> {
    pub(super) fn new(pasted: &'p Pasted, cluster: &Cluster, store: &Store) -> Self {
        let unplaced = || {
            pasted
                .pieces
                .iter()
                .filter(|piece| piece.namespace.is_empty())
        };
        let mut found = Self {
            by_name: unplaced()
                .map(|piece| (subject(piece).1, BTreeMap::new()))
                .collect(),
            by_table: BTreeMap::new(),
            current: String::new(),
            listed: BTreeSet::new(),
        };
        for piece in &pasted.pieces {
            let (kind, name) = subject(piece);
            found.learn(kind, name, &piece.namespace);
            for pod in piece.tree.root().at("status.nonTerminatedPods").items() {
                found.learn("Pod", pod.get("name").text(), pod.get("namespace").text());
            }
        }
        for pod in cluster.pods.iter().filter(|pod| pod.meta.is_full()) {
            found.learn("Pod", &pod.meta.name, pod.meta.namespace());
        }
        for kind in unplaced().map(|piece| &piece.kind).collect::<BTreeSet<_>>() {
            let all = store.all(kind).into_iter().flatten();
            for stored in all.filter(|one| one.document().is_some() && one.fields().is_some()) {
                found.learn(&kind.name, stored.name(), stored.namespace());
            }
        }

        let mut rows: BTreeMap<Table, Vec<&Piece>> = BTreeMap::new();
        for piece in unplaced() {
            if let Some(line) = piece.table {
                rows.entry(table(&piece.file, line))
                    .or_default()
                    .push(piece);
            }
        }
        for (&table, rows) in &rows {
            let of_rows = rows
                .iter()
                .map(|row| found.of_name(subject(row).0, subject(row).1));
            let namespace = only(of_rows).to_owned();
            if !namespace.is_empty() {
                found.by_table.insert(table, namespace);
                found.listed.insert(&rows[0].kind);
            }
        }
        let stated = only(pasted.current_namespaces.iter().map(String::as_str));
        found.current = match stated {
            "" => only(found.by_table.values().map(String::as_str)),
            stated => stated,
        }
        .to_owned();
        // A description without a namespace is where the row of its object is.
        for (&table, rows) in &rows {
            let namespace = found.of_table(&rows[0].kind, table).to_owned();
            for row in rows.iter().filter(|row| is_namespaced(&row.kind)) {
                if found.of_name(subject(row).0, subject(row).1).is_empty() {
                    found.learn(subject(row).0, subject(row).1, &namespace);
                }
            }
        }
        found
    }

    fn learn(&mut self, kind: &str, name: &str, namespace: &str) {
        if let Some(kinds) = self.by_name.get_mut(name)
            && !namespace.is_empty()
        {
            let known = kinds
                .entry(kind.to_ascii_lowercase())
                .or_insert_with(|| namespace.to_owned());
            if known != namespace {
                known.clear();
            }
        }
    }

    pub(super) fn of_name(&self, kind: &str, name: &str) -> &str {
        let known = self
            .by_name
            .get(name)
            .and_then(|kinds| kinds.get(&kind.to_ascii_lowercase()));
        known.map_or("", String::as_str)
    }

    pub(super) fn of<'a>(&'a self, piece: &'a Piece) -> &'a str {
        if !piece.namespace.is_empty() || !is_namespaced(&piece.kind) {
            return &piece.namespace;
        }
        let (kind, name) = subject(piece);
        match (self.of_name(kind, name), piece.table) {
            ("", Some(line)) => self.of_table(&piece.kind, table(&piece.file, line)),
            (namespace, _) => namespace,
        }
    }

    pub(super) fn of_list<'a>(&'a self, list: &'a WholeList) -> &'a str {
        if !list.namespace.is_empty() || !is_namespaced(&list.kind) {
            return &list.namespace;
        }
        self.of_table(&list.kind, table(&list.file, list.table))
    }

    fn of_table<'a>(&'a self, kind: &KindRef, table: Table<'a>) -> &'a str {
        let by_table: &BTreeMap<Table<'a>, String> = &self.by_table;
        match by_table.get(&table) {
            Some(namespace) => namespace,
            // A kind that is not known may have no namespace at all.
            None if self.listed.contains(kind) || KnownKind::of(kind).is_none() => "",
            None => &self.current,
        }
    }
}
