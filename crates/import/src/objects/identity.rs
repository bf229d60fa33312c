//! An object's kind and name: from its tree, or from a peek at its YAML that spares most objects a parse.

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
}

/// Reads single-line values of block YAML by their indentation alone.
pub(super) struct Peek<'a> {
    text: &'a [u8],
    /// The column of the object's own keys.
    column: usize,
    pub identity: Identity<'a>,
    /// The offset of the key `metadata.name`, if the identity has a name.
    pub name_offset: usize,
}

impl<'a> Peek<'a> {
    pub(super) fn of(item: &Item<'a>) -> Self {
        let column = match item.role {
            Role::InList => model::text::indent(item.text) + "- ".len(),
            Role::Alone | Role::List => 0,
        };
        let mut peek = Self {
            text: item.text,
            column,
            identity: Identity::default(),
            name_offset: 0,
        };
        peek.identity.kind = peek.at("kind").unwrap_or_default();
        peek.identity.api_version = peek.at("apiVersion").unwrap_or_default();
        for (offset, field) in peek.fields_of("metadata") {
            if let Some(name) = value(field, "name") {
                (peek.identity.name, peek.name_offset) = (name, offset);
            } else if let Some(namespace) = value(field, "namespace") {
                peek.identity.namespace = namespace;
            } else if let Some(revision) = value(field, "resourceVersion") {
                peek.identity.revision = revision;
            }
        }
        peek
    }

    /// The value at `key` or `parent.key`.
    pub(super) fn at(&self, path: &str) -> Option<&'a str> {
        match path.split_once('.') {
            Some((parent, key)) => self
                .fields_of(parent)
                .find_map(|(_, field)| value(field, key)),
            None => value(&self.text[self.offset_of(path)?..], path),
        }
    }

    /// Where one of the object's own keys starts.
    fn offset_of(&self, key: &str) -> Option<usize> {
        let column = self.column;
        if value(self.text.get(column..)?, key).is_some() {
            return Some(column);
        }
        let line_end = memmem::find(self.text, format!("\n{:column$}{key}:", "").as_bytes())?;
        Some(line_end + 1 + column)
    }

    /// The lines under `parent`, each from the column of its direct children on, and with that offset.
    fn fields_of(&self, parent: &str) -> impl Iterator<Item = (usize, &'a [u8])> + use<'a> {
        let (column, inner) = (self.column, self.column + 2);
        let mut end = self.offset_of(parent).unwrap_or(self.text.len());
        lines::of(&self.text[end..])
            .map(move |line| {
                end += line.len();
                (end - line.len(), line)
            })
            .skip(1)
            .take_while(move |(_, line)| line.get(column).is_none_or(u8::is_ascii_whitespace))
            .filter(move |(_, line)| line.get(inner - 1) == Some(&b' '))
            .map(move |(start, line)| (start + inner, &line[inner..]))
    }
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
        let peek = Peek::of(&Item::whole(text.as_bytes(), 1, Role::InList));
        assert!(text[peek.name_offset..].starts_with("name: \"7\""));
        assert_eq!(
            (peek.at("data.kind"), peek.at("data.name")),
            (Some("no"), None)
        );
        let found = peek.identity;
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
