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
/// The lists whose order means nothing, by the name of their field. In any other list, a move is a change.
const SETS: &[&str] = &[
    "accessModes",
    "addresses",
    "apiGroups",
    "conditions",
    "containerStatuses",
    "containers",
    "endpoints",
    "finalizers",
    "generations",
    "imagePullSecrets",
    "matchExpressions",
    "nodeStatuses",
    "nonResourceURLs",
    "notReadyAddresses",
    "ownerReferences",
    "ports",
    "relatedObjects",
    "resourceNames",
    "secrets",
    "subjects",
    "subsets",
    "taints",
    "tolerations",
    "verbs",
    "volumeMounts",
    "volumes",
    "volumesAttached",
    "volumesInUse",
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

/// Long values are cut to the part in which they start to differ.
fn change(path: String, old: &Value, new: &Value) -> FieldChange {
    let (old_text, new_text) = (text_of(old), text_of(new));
    let alike = old_text
        .bytes()
        .zip(new_text.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    // A cut within a word could leave half a host's name, which would get no stand-in.
    let start = head(&old_text, alike.saturating_sub(LONGEST_TEXT / 2))
        .rfind([' ', ',', '"'])
        .unwrap_or(if alike < LONGEST_TEXT {
            0
        } else {
            head(&old_text, alike).len()
        });
    let is_long = old_text.len().max(new_text.len()) > LONGEST_TEXT;
    let bounded = |value: &Value| {
        let text = text_of(value);
        if !is_long || (start == 0 && text.len() <= LONGEST_TEXT) {
            return value.clone();
        }
        let part = head(&text[start..], LONGEST_TEXT);
        let [before, after] = [start > 0, start + part.len() < text.len()]
            .map(|is_cut| if is_cut { "…" } else { "" });
        format!("{before}{part}{after}").into()
    };
    FieldChange {
        path,
        before: bounded(old),
        after: bounded(new),
    }
}

fn lists(path: String, old: &[Value], new: &[Value], found: &mut Vec<FieldChange>) {
    let is_set = path == "status.versions"
        || path
            .rsplit('.')
            .next()
            .is_some_and(|name| SETS.contains(&name));
    if let Some((keys, (old_items, new_items))) = KEYS
        .iter()
        .find_map(|keys| Some((keys, keyed(old, keys).zip(keyed(new, keys))?)))
    {
        let [old_order, new_order] =
            shared_order([old, new], |item| key_of(item, keys).unwrap_or_default());
        if !is_set && old_order != new_order {
            found.push(change(
                format!("{path}[].{}", keys[0]),
                &old_order.into(),
                &new_order.into(),
            ));
        }
        let (old, new) = (old_items, new_items);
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
    let [old_order, new_order] = shared_order([old, new], Value::to_string);
    let has_moves = !is_set && old_order != new_order;
    if is_set && gone.is_empty() && come.is_empty() {
        return;
    }
    if has_maps && !has_moves && (gone == come || (is_set && gone.len() == come.len())) {
        gone.into_iter()
            .zip(come)
            .for_each(|(from, to)| walk(format!("{path}[{to}]"), &old[from], &new[to], found));
    } else if has_moves || (!has_maps && old.len().max(new.len()) <= LONGEST_WHOLE_LIST) {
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

/// For each list, the identities of its items that the other has too, in its own order.
fn shared_order(lists: [&[Value]; 2], identity: impl Fn(&Value) -> String) -> [Vec<String>; 2] {
    let [old, new] = lists.map(|items| items.iter().map(&identity).collect::<Vec<_>>());
    [(&old, &new), (&new, &old)].map(|(own, other)| {
        let other: BTreeSet<&String> = other.iter().collect();
        own.iter()
            .filter(|item| other.contains(item))
            .cloned()
            .collect()
    })
}

fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// None if the item lacks the first of these keys.
fn key_of(item: &Value, keys: &[&str]) -> Option<String> {
    item.get(keys[0])?;
    let words: Vec<String> = keys
        .iter()
        .filter_map(|key| item.get(key))
        .map(text_of)
        .collect();
    Some(words.join(" "))
}

/// None unless each item has the first of these keys, and they tell all items apart.
fn keyed<'v>(items: &'v [Value], keys: &[&str]) -> Option<BTreeMap<String, &'v Value>> {
    let all: BTreeMap<String, &Value> = items
        .iter()
        .map(|item| Some((key_of(item, keys)?, item)))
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
            diff(
                json!({"containers": [proxy, web]}),
                json!({"containers": [web, proxy]})
            ),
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

    #[test]
    fn order_counts_unless_the_list_is_a_set() {
        let [allow, deny] = ["Allow", "Deny"].map(|kind| json!({"type": kind}));
        assert_eq!(
            diff(
                json!({"egress": [allow, deny]}),
                json!({"egress": [deny, allow]})
            ),
            "- egress[].type: [\"Allow\",\"Deny\"]\n+ egress[].type: [\"Deny\",\"Allow\"]\n"
        );
        let [a, b] = [1, 2].map(|to| json!({"to": to}));
        assert_eq!(
            diff(json!({"rules": [a, b]}), json!({"rules": [b, a]})),
            "- rules: [{\"to\":1},{\"to\":2}]\n+ rules: [{\"to\":2},{\"to\":1}]\n"
        );
        assert_eq!(
            diff(
                json!({"verbs": ["get", "list"]}),
                json!({"verbs": ["list", "get"]})
            ),
            ""
        );
    }

    #[test]
    fn a_long_value_shows_where_it_differs() {
        let [old, new] = ["old", "new"].map(|end| json!({"a": "word ".repeat(2000) + end}));
        let changed = diff(old, new);
        assert!(changed.contains("word old\n") && changed.ends_with("word new\n"));
    }
}
