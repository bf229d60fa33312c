//! Who an object is, read with as little parsing as can be.

use archive::lines;
use memchr::memmem;
use model::document::{Field, Item, Role};

/// Each part is empty if the object does not state it.
#[derive(Default)]
pub(super) struct Identity<'a> {
    pub kind: &'a str,
    pub api_version: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub revision: &'a str,
}

impl<'a> Identity<'a> {
    pub(super) fn of(object: Field<'a>) -> Self {
        // Insights writes CSRs with Go's field names.
        let metadata = object.get("metadata").or(object.get("ObjectMeta"));
        // It cuts an operator's configuration down to its type, name and spec.
        let is_cut_down =
            !metadata.exists() && object.get("apiVersion").exists() && object.get("spec").exists();
        Self {
            kind: object.get("kind").text(),
            api_version: object.get("apiVersion").text(),
            namespace: metadata.get("namespace").text(),
            name: if is_cut_down { object } else { metadata }
                .get("name")
                .text(),
            revision: metadata.get("resourceVersion").text(),
        }
    }

    /// From block YAML, by indentation alone. None if that finds no name, so that it takes a parse.
    pub(super) fn peek(item: &Item<'a>) -> Option<Self> {
        let column = if item.role == Role::InList {
            model::text::indent(item.text) + 2
        } else {
            0
        };
        let own = |key: &str| value(from_key(item.text, column, key)?, key);
        let (kind, api_version) = (
            own("kind").unwrap_or_default(),
            own("apiVersion").unwrap_or_default(),
        );
        let mut identity = Self {
            kind,
            api_version,
            ..Self::default()
        };
        let metadata =
            lines::of(from_key(item.text, column, "metadata").unwrap_or_default()).skip(1);
        for line in metadata.take_while(|line| line.get(column).is_none_or(u8::is_ascii_whitespace))
        {
            let Some(field @ [b'n' | b'r', ..]) =
                line.get(column + 2..).filter(|_| line[column + 1] == b' ')
            else {
                continue;
            };
            identity.name = value(field, "name").unwrap_or(identity.name);
            identity.namespace = value(field, "namespace").unwrap_or(identity.namespace);
            identity.revision = value(field, "resourceVersion").unwrap_or(identity.revision);
        }
        (!identity.name.is_empty() || item.role == Role::List).then_some(identity)
    }
}

/// The text from one of an object's own keys on.
fn from_key<'t>(text: &'t [u8], column: usize, key: &str) -> Option<&'t [u8]> {
    let on_first_line = text.get(column..).filter(|rest| value(rest, key).is_some());
    on_first_line.or_else(|| {
        let at = memmem::find(text, format!("\n{:column$}{key}:", "").as_bytes())?;
        Some(&text[at + 1 + column..])
    })
}

/// The rest of the first line of `text`, if that starts with `key`.
fn value<'t>(text: &'t [u8], key: &str) -> Option<&'t str> {
    let rest = text.strip_prefix(key.as_bytes())?.strip_prefix(b":")?;
    let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
    Some(
        std::str::from_utf8(line.trim_ascii())
            .ok()?
            .trim_matches(['"', '\'']),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_objects_own_keys_count() {
        let text = "- apiVersion: apps/v1\n  data:\n    kind: no\n  kind: Tape\n  metadata:\n    labels:\n      name: no\n\n    \
            name: \"7\"\n    namespace: b\n    ownerReferences:\n    - name: \
                no\n    resourceVersion: '12'\n  spec:\n    name: no\n";
        let found = Identity::peek(&Item::whole(text.as_bytes(), 1, Role::InList)).unwrap();
        assert_eq!(
            [
                found.api_version,
                found.kind,
                found.namespace,
                found.name,
                found.revision
            ],
            ["apps/v1", "Tape", "b", "7", "12"]
        );
    }
}
