//! Tells YAML from JSON, and parses either.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Data, Field, Item, Source, Span, Value, block_yaml, json,
    yaml::{self, Flaw},
};

/// Bulky, and of no use unless asked for by name.
pub const BULKY_FIELDS: &[&str] = &[
    "managedFields",
    "openAPIV3Schema",
    "kubectl.kubernetes.io/last-applied-configuration",
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    /// Calls `read` with the object in `item`, as far as it is sound and without the fields `skipped`.
    pub fn with_object<T>(
        self,
        path: &Arc<str>,
        item: &Item,
        skipped: &[&str],
        read: impl FnOnce(Field) -> T,
    ) -> Option<T> {
        self.with_tree(path, item, skipped, |root, _| root.items().next().map(read))
    }

    /// Parses `item`, and calls `read` with its root and its first flaw. The fields `skipped` may be left out.
    ///
    /// Flawed YAML gives what came before the flaw, and flawed JSON gives nothing.
    pub fn with_tree<T>(
        self,
        path: &Arc<str>,
        item: &Item,
        skipped: &[&str],
        read: impl FnOnce(Field, Option<Flaw>) -> T,
    ) -> T {
        let text = item.as_str();
        let nothing = Value {
            data: Data::Null,
            span: Span::Offset(0),
        };
        let (value, flaw) = match self {
            Self::Yaml => match block_yaml::parse(&text, skipped) {
                Some(value) => (value, None),
                None => yaml::parse(&text),
            },
            Self::Json => match json::parse_without(&text, skipped) {
                Ok(value) => (value, None),
                Err(flaw) => (nothing, Some(flaw)),
            },
        };
        read(
            Source::new(path, &text, item.first_line).field(&value),
            flaw,
        )
    }

    /// The syntax of a file that starts like whole objects, perhaps after warnings.
    pub fn of(head: &[u8]) -> Option<Self> {
        let is_preamble = |line: &[u8]| line.is_empty() || line == b"---" || is_warning(line);
        let mut lines = head
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .skip_while(|line| is_preamble(line));
        let first = lines.next()?;
        let holds = |key: &[u8]| memchr::memmem::find(first, key).is_some();
        let is_log_line = holds(b"\"level\":") && holds(b"\"msg\":");
        match first {
            [b'{'] | [b'{', b'"' | b' ' | b'\t' | b'}', ..] | [b'['] | [b'[', b'{', ..]
                if !is_log_line =>
            {
                Some(Self::Json)
            }
            _ if [&b"apiVersion:"[..], b"kind:", b"items:"]
                .iter()
                .any(|key| first.starts_with(key)) =>
            {
                Some(Self::Yaml)
            }
            _ => None,
        }
    }
}

/// What `oc` prints on standard error before its output.
pub fn is_warning(line: &[u8]) -> bool {
    matches!(
        line,
        [
            b'W' | b'I' | b'E',
            b'0'..=b'1',
            b'0'..=b'9',
            b'0'..=b'3',
            ..
        ]
    ) || line
        .get(..8)
        .is_some_and(|start| start.eq_ignore_ascii_case(b"warning:"))
}
