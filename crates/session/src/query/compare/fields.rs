//! The fields in which two trees differ, without credentials.

use std::collections::{BTreeMap, BTreeSet};

use model::text::{
    diff,
    excerpt::head,
    redact::{MARK, redact, tree::TreeMasker},
};
use report::comparison::FieldChange;
use serde_json::{Map, Value};

/// What may tell the items of a list apart, the likeliest first.
const KEYS: [&[&str]; 14] = [
    &["name"],
    &["type"],
    &["name", "namespace", "resource", "group"],
    &["mountPath"],
    &["path"],
    &["nodeName"],
    &["ip"],
    &["addresses"],
    &["key", "effect"],
    &["type", "address"],
    &["port", "protocol"],
    &["containerPort", "protocol"],
    &["version", "startedTime"],
    &["tag"],
];
/// A longer list is given by the items that differ.
const LONGEST_WHOLE_LIST: usize = 5;
const LONGEST_TEXT: usize = 4000;

/// Credentials are compared too, so that a change to one shows. Its values do not.
pub(super) fn changes(
    mut trees: [Value; 2],
    masker: &mut TreeMasker,
    is_secret: bool,
) -> Vec<FieldChange> {
    let differences = |[old, new]: &[Value; 2]| {
        let mut found = Vec::new();
        walk(String::new(), old, new, &mut found);
        found
    };
    let unmasked = differences(&trees);
    if unmasked.is_empty() {
        return unmasked;
    }
    trees
        .iter_mut()
        .for_each(|tree| masker.mask(tree, is_secret));
    let mut shown = differences(&trees);
    // Lines of a text that differ only in a credential are equal once it is masked.
    let lines = |field: &FieldChange| field.as_diff().lines().count();
    for field in &mut shown {
        let has_more =
            |whole: &FieldChange| whole.path == field.path && lines(whole) > lines(field);
        let is_text = [&field.before, &field.after]
            .iter()
            .all(|side| side.is_null() || side.as_str().is_some_and(|text| text.ends_with('\n')));
        if is_text && unmasked.iter().any(has_more) {
            field.after = format!(
                "{}(and a change in what is {MARK})\n",
                field.after.as_str().unwrap_or_default()
            )
            .into();
        }
    }
    let paths: BTreeSet<String> = shown.iter().map(|field| field.path.clone()).collect();
    let hidden = unmasked
        .iter()
        .map(|field| redact(&field.path).into_owned())
        .filter(|path| !paths.contains(path));
    shown.extend(hidden.map(|path| FieldChange {
        path,
        before: MARK.into(),
        after: MARK.into(),
    }));
    shown
}

fn walk(path: String, old: &Value, new: &Value, found: &mut Vec<FieldChange>) {
    let none = Map::new();
    match (old, new) {
        _ if old == new => {}
        // An absent map counts as empty, so that its first key shows as one added field.
        (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null)
            if old.is_object() == new.is_object() || has_free_keys(&path) =>
        {
            let [old, new] = [old, new].map(|side| side.as_object().unwrap_or(&none));
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                let is_word = key
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
                let path = if is_word {
                    format!("{path}.{key}").trim_start_matches('.').to_owned()
                } else {
                    format!("{path}['{key}']")
                };
                walk(
                    path,
                    old.get(key).unwrap_or(&Value::Null),
                    new.get(key).unwrap_or(&Value::Null),
                    found,
                );
            }
        }
        (Value::Array(old), Value::Array(new)) => lists(path, old, new, found),
        (Value::String(old), Value::String(new)) if old.contains('\n') && new.contains('\n') => {
            let lines = diff::unified(old, new);
            let side = |mark: char| {
                lines
                    .lines()
                    .filter_map(|line| line.strip_prefix(mark))
                    .flat_map(|line| [line, "\n"])
                    .collect::<String>()
            };
            let [before, after] =
                ['-', '+'].map(|mark| Some(side(mark)).filter(|text| !text.is_empty()).into());
            found.push(change(path, &before, &after));
        }
        _ => found.push(change(path, old, new)),
    }
}

/// Whether it is a map to which keys are added freely.
fn has_free_keys(path: &str) -> bool {
    matches!(path, "spec" | "status" | "data")
        || path.ends_with(".labels")
        || path.ends_with(".annotations")
}

fn change(path: String, old: &Value, new: &Value) -> FieldChange {
    let bounded = |value: &Value| match value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
    {
        text if text.len() > LONGEST_TEXT => format!("{}…", head(&text, LONGEST_TEXT)).into(),
        _ => value.clone(),
    };
    FieldChange {
        path,
        before: bounded(old),
        after: bounded(new),
    }
}

fn lists(path: String, old: &[Value], new: &[Value], found: &mut Vec<FieldChange>) {
    let names = |items: &[Value], others: &[Value]| {
        let all = items.iter().map(|item| item["name"].clone());
        all.filter(|name| others.iter().any(|other| other["name"] == *name))
            .collect::<Value>()
    };
    // Init containers run one after the other, so their order counts.
    if path.ends_with("initContainers") && names(old, new) != names(new, old) {
        found.push(change(
            format!("{path}[].name"),
            &names(old, new),
            &names(new, old),
        ));
    }
    if let Some((old, new)) = KEYS
        .iter()
        .find_map(|keys| keyed(old, keys).zip(keyed(new, keys)))
    {
        for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let [old, new] =
                [&old, &new].map(|side| side.get(key).copied().unwrap_or(&Value::Null));
            walk(format!("{path}[{key}]"), old, new, found);
        }
        return;
    }
    let only_in = |own: &'_ [Value], other: &[Value]| {
        let other: BTreeSet<String> = other.iter().map(Value::to_string).collect();
        (0..own.len())
            .filter(|&at| !other.contains(&own[at].to_string()))
            .collect::<Vec<usize>>()
    };
    let (gone, come) = (only_in(old, new), only_in(new, old));
    let has_maps = old.iter().chain(new).any(Value::is_object);
    if has_maps && gone.len() == come.len() {
        gone.into_iter()
            .zip(come)
            .for_each(|(from, to)| walk(format!("{path}[{to}]"), &old[from], &new[to], found));
    } else if (!has_maps && old.len().max(new.len()) <= LONGEST_WHOLE_LIST)
        || gone.len() + come.len() == 0
    {
        found.push(change(path, &old.into(), &new.into()));
    } else {
        let items = |places: Vec<usize>, all: &[Value]| {
            Value::from(
                (!places.is_empty())
                    .then(|| places.iter().map(|&at| all[at].clone()).collect::<Vec<_>>()),
            )
        };
        found.push(change(path + "[]", &items(gone, old), &items(come, new)));
    }
}

/// None unless each item has the first of these keys, and they tell all items apart.
fn keyed<'v>(items: &'v [Value], keys: &[&str]) -> Option<BTreeMap<String, &'v Value>> {
    let word = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let key = |item: &Value| {
        item.get(keys[0]).map(|_| {
            keys.iter()
                .filter_map(|key| item.get(key))
                .map(word)
                .collect::<Vec<_>>()
                .join(" ")
        })
    };
    let all: BTreeMap<String, &Value> = items
        .iter()
        .map(|item| Some((key(item)?, item)))
        .collect::<Option<_>>()?;
    (all.len() == items.len()).then_some(all)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn diff(old: Value, new: Value) -> String {
        changes([old, new], &mut TreeMasker::default(), false)
            .iter()
            .map(FieldChange::as_diff)
            .collect()
    }

    #[test]
    fn an_item_that_is_put_first_is_one_change() {
        let (web, proxy) = (
            json!({"name": "web", "image": "a"}),
            json!({"name": "proxy"}),
        );
        assert_eq!(
            diff(json!({"c": [web]}), json!({"c": [proxy, web]})),
            "+ c[proxy]: {\"name\":\"proxy\"}\n"
        );
        assert_eq!(
            diff(json!({"c": [proxy, web]}), json!({"c": [web, proxy]})),
            ""
        );
        assert_eq!(
            diff(
                json!({"c": [1, 2, 3, 4, 5]}),
                json!({"c": [0, 1, 2, 3, 4, 5]})
            ),
            "+ c[]: [0]\n"
        );
    }

    #[test]
    fn of_a_text_only_the_lines_that_differ_show_and_of_a_credential_only_that_it_does() {
        assert_eq!(
            diff(json!({"a.conf": "x\ny\n"}), json!({"a.conf": "x\nz\n"})),
            "- ['a.conf']:\n-   y\n+ ['a.conf']:\n+   z\n"
        );
        assert_eq!(
            diff(
                json!({"password": "hunter22"}),
                json!({"password": "hunter33"})
            ),
            "- password: [redacted]\n+ password: [redacted]\n"
        );
    }

    #[test]
    fn a_changed_credential_beside_another_line_and_the_order_of_init_containers_show() {
        let changed = diff(
            json!({"c": "port: 1\nx\npassword: hunter22\n"}),
            json!({"c": "port: 2\nx\npassword: hunter33\n"}),
        );
        assert!(
            changed.ends_with("+   port: 2\n+   (and a change in what is [redacted])\n"),
            "{changed}"
        );
        let (a, b) = (json!({"name": "a"}), json!({"name": "b"}));
        assert_eq!(
            diff(
                json!({"initContainers": [a, b]}),
                json!({"initContainers": [b, a]})
            ),
            "- initContainers[].name: [\"a\",\"b\"]\n+ initContainers[].name: [\"b\",\"a\"]\n"
        );
    }
}
