//! The fields that set one object apart from others that work.

use std::collections::{BTreeMap, BTreeSet};

use model::{IntoMap, Place, document::Field};

pub(crate) struct Difference {
    pub path: String,
    pub own: String,
    pub others: String,
    pub place: Place,
}

/// Each value in `tree` with its path. An item that has a name is known by that, and any other by its index.
pub(super) fn leaves<'c>(path: &str, tree: Field<'c>) -> Vec<(String, Field<'c>)> {
    if tree.is_map() {
        return tree
            .entries()
            .flat_map(|(key, value)| leaves(format!("{path}.{key}").trim_start_matches('.'), value))
            .collect();
    }
    if !tree.is_list() {
        return if tree.text().is_empty() {
            Vec::new()
        } else {
            vec![(path.to_owned(), tree)]
        };
    }
    let of_item = |(index, item): (usize, Field<'c>)| match item.get("name").string() {
        _ if !item.is_map() => leaves(path, item),
        Some(name) => leaves(&format!("{path}[{name}]"), item),
        None => leaves(&format!("{path}[{index}]"), item),
    };
    tree.items().enumerate().flat_map(of_item).collect()
}

pub(super) fn without_indices(path: &str) -> String {
    regex::regex!(r"\[[^\]]*\]")
        .replace_all(path, "")
        .into_owned()
}

/// A list of plain values counts as a set.
fn values(tree: Field) -> BTreeMap<String, (String, Place)> {
    let mut sets: BTreeMap<String, (BTreeSet<&str>, Place)> = BTreeMap::new();
    for (path, field) in leaves("", tree) {
        sets.entry(path)
            .or_insert_with(|| (BTreeSet::new(), field.place()))
            .0
            .insert(field.text());
    }
    sets.into_iter()
        .map(|(path, (set, place))| (path, (Vec::from_iter(set).join(", "), place)))
        .into_map()
}

/// The fields in which `others` all agree, and `own` does not. A field in which they differ, such as a zone, tells nothing.
pub(crate) fn of(own: Field, others: &[Field]) -> Vec<Difference> {
    const UNSET: &str = "not set";
    let own_values = values(own);
    let others: Vec<_> = others.iter().map(|other| values(*other)).collect();
    let paths: BTreeSet<&String> = own_values
        .keys()
        .chain(others.iter().flat_map(BTreeMap::keys))
        .collect();
    let difference = |path: &String| {
        let theirs: BTreeSet<&str> = others
            .iter()
            .map(|other| other.get(path).map_or(UNSET, |(value, _)| value))
            .collect();
        let (value, place) = own_values
            .get(path)
            .cloned()
            .unwrap_or_else(|| (UNSET.to_owned(), own.place()));
        let agreed = theirs
            .first()
            .filter(|agreed| theirs.len() == 1 && **agreed != value)?;
        Some(Difference {
            path: path.clone(),
            own: value,
            others: (*agreed).to_owned(),
            place,
        })
    };
    paths.into_iter().filter_map(difference).collect()
}

impl Difference {
    /// Variables and arguments often hold credentials, which a cell without its key would not be known for.
    pub(super) fn may_be_secret(&self) -> bool {
        ["env[", "args", "command"]
            .iter()
            .any(|part| self.path.contains(part))
    }

    /// The last key of its path.
    pub(crate) fn name(&self) -> &str {
        let path = self
            .path
            .trim_end_matches(".value")
            .trim_end_matches(".name");
        path.rsplit('.').next().unwrap_or(path)
    }
}

/// A header and a row for each difference.
pub(crate) fn table(differences: &[Difference], own: &str, others: &str) -> Vec<Vec<String>> {
    const MOST_ROWS: usize = 8;
    let row = |one: &Difference| {
        let [own, others] = if one.may_be_secret() {
            ["one value", "another"]
        } else {
            [&*one.own, &one.others]
        };
        vec![one.path.clone(), own.to_owned(), others.to_owned()]
    };
    [["Field", own, others].map(str::to_owned).to_vec()]
        .into_iter()
        .chain(differences.iter().take(MOST_ROWS).map(row))
        .collect()
}
