//! Tells YAML from JSON, and cuts and parses either.

use std::{
    io::{self, BufRead},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Field, Item, Source, block_yaml, json, json_list, yaml, yaml_list};

/// Bulky, and of no use unless asked for by name.
pub(crate) const BULKY_FIELDS: &[&str] =
    &["managedFields", "openAPIV3Schema", "kubectl.kubernetes.io/last-applied-configuration"];

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    /// Calls `each` with every document. Returns how many were over a size limit.
    pub(crate) fn split(self, content: &mut dyn BufRead, each: &mut dyn FnMut(Item)) -> io::Result<usize> {
        match self {
            Self::Yaml => yaml_list::split(content, each),
            Self::Json => json_list::split(content, each),
        }
    }

    /// Calls `read` with the object in `item`, as far as it is sound and without the fields `skipped`.
    pub(crate) fn with_object<T>(
        self,
        path: &Arc<str>,
        item: &Item,
        skipped: &[&str],
        read: impl FnOnce(Field) -> T,
    ) -> Option<T> {
        let text = item.as_str();
        let value = match self {
            Self::Yaml => block_yaml::parse(&text, skipped).unwrap_or_else(|| yaml::parse(&text).0),
            Self::Json => json::parse_without(&text, skipped).ok()?,
        };
        Source::new(path, &text, item.first_line).field(&value).items().next().map(read)
    }

    /// The syntax of a file that starts like whole objects, perhaps after warnings.
    pub(crate) fn of(head: &[u8]) -> Option<Self> {
        let is_preamble = |line: &[u8]| line.is_empty() || line == b"---" || yaml_list::is_warning(line);
        let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).skip_while(|line| is_preamble(line));
        let first = lines.next()?;
        let holds = |key: &[u8]| memchr::memmem::find(first, key).is_some();
        let is_log_line = holds(b"\"level\":") && holds(b"\"msg\":");
        match first {
            [b'{'] | [b'{', b'"' | b' ' | b'\t' | b'}', ..] | [b'['] | [b'[', b'{', ..] if !is_log_line => {
                Some(Self::Json)
            }
            _ if [&b"apiVersion:"[..], b"kind:", b"items:"].iter().any(|key| first.starts_with(key)) => {
                Some(Self::Yaml)
            }
            _ => None,
        }
    }
}
