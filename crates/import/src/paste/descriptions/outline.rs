//! `oc describe` output as an indented outline. It is not YAML: keys have spaces, and lists have no marks.

use model::document::limits;
use model::document::{Data, Span, Value};
use regex::regex;

use crate::paste::{
    clean::Line,
    tree::{At, Tree},
};

/// A key with its value, or a line of a table or a list, which has no key.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutlineItem {
    pub key: String,
    pub value: String,
    pub children: Vec<OutlineItem>,
    /// Counted from the start of the block.
    pub first: u32,
    pub last: u32,
}

/// Keys that end a message, whose own lines may look like keys too.
const AFTER_MESSAGE: &[&str] = &[
    "Reason",
    "Status",
    "Type",
    "Severity",
    "Phase",
    "Observed Generation",
    "Exit Code",
    "Events",
    "Last Transition Time",
    "Last Update Time",
    "Extension",
    "Name",
    "Ready",
    "Last State",
    "IP",
    "Error Reason",
    "Last Updated",
    "State",
    "Started",
    "Finished",
    "Restart Count",
];

pub(crate) fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let found = regex!(r"^([A-Za-z][A-Za-z0-9 ./_-]{0,80}):(?:[ \t]+(.*))?$").captures(text)?;
    Some((
        found.get(1)?.as_str(),
        found.get(2).map_or("", |value| value.as_str()),
    ))
}

pub(super) fn parse(lines: &[&Line]) -> OutlineItem {
    let mut open: Vec<(usize, OutlineItem)> = vec![(0, OutlineItem::default())];
    for line in lines.iter().filter(|line| !line.content().is_empty()) {
        let (text, at) = (line.content(), line.number - lines[0].number);
        let last = at + line.raw.lines().count().max(1) as u32 - 1;
        let in_events = open
            .get(1)
            .is_some_and(|(depth, entry)| entry.key == "Events" && line.indent() + 1 > *depth);
        let pair = if in_events { None } else { key_and_value(text) };
        if let Some((_, message)) = open
            .last_mut()
            .filter(|(_, entry)| entry.key.ends_with("Message"))
            && pair.is_none_or(|(key, value)| !AFTER_MESSAGE.contains(&key) && !value.is_empty())
        {
            message.value.push('\n');
            message.value.push_str(text);
            message.last = last;
            continue;
        }
        let depth = line.indent() + 1;
        while open.len() > limits::DOCUMENT_DEPTH
            || open
                .last()
                .is_some_and(|(open_depth, _)| *open_depth >= depth)
        {
            close(&mut open);
        }
        let (key, value) = pair.unwrap_or(("", text));
        open.push((
            depth,
            OutlineItem {
                key: key.to_owned(),
                value: value.to_owned(),
                children: Vec::new(),
                first: at,
                last,
            },
        ));
    }
    while open.len() > 1 {
        close(&mut open);
    }
    open.pop().map(|(_, root)| root).unwrap_or_default()
}

fn close(open: &mut Vec<(usize, OutlineItem)>) {
    if let (Some((_, entry)), Some((_, parent))) = (open.pop(), open.last_mut()) {
        parent.children.push(entry);
    }
}

impl OutlineItem {
    pub(super) fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.child(key).is_some()
    }

    /// The lines under the child `key`.
    pub(super) fn under(&self, key: &str) -> &[Self] {
        self.child(key).map_or(&[], |child| &child.children)
    }

    /// The value of the child `key`, made a tree by `read`.
    pub(super) fn read(
        &self,
        key: &str,
        read: impl FnOnce(At, &str) -> Option<Tree>,
    ) -> Option<Tree> {
        let child = self.child(key)?;
        read(child.at(), &child.value)
    }

    fn span(&self) -> Span {
        Span::Lines(self.first, self.last)
    }

    pub(super) fn at(&self) -> At {
        At(self.span())
    }

    /// Its line, for when a colon in it was not the end of a key.
    pub(super) fn line(&self) -> String {
        match (&*self.key, &*self.value) {
            ("", value) => value.to_owned(),
            (key, "") => format!("{key}:"),
            (key, value) => format!("{key}: {value}"),
        }
    }

    /// All lines under it, however deep.
    pub(super) fn descendants(&self) -> Vec<&Self> {
        let with_own = |child| std::iter::once(child).chain(Self::descendants(child));
        self.children.iter().flat_map(with_own).collect()
    }

    /// The values of a list that starts on the key's line and goes on below it.
    pub(super) fn list(&self) -> impl Iterator<Item = (String, &Self)> {
        let first = Some((self.value.clone(), self))
            .filter(|(value, _)| !value.is_empty() && value != "<none>");
        first
            .into_iter()
            .chain(self.children.iter().map(|child| (child.line(), child)))
    }

    /// The list under the child `key`, with each value made a tree by `read`.
    pub(super) fn read_list(
        &self,
        key: &str,
        read: impl Fn(At, &str) -> Option<Tree>,
    ) -> Option<Tree> {
        let all = self.child(key)?;
        all.at()
            .list(all.list().filter_map(|(text, one)| read(one.at(), &text)))
    }

    /// The map under the child `key`, whose lines have `separator` after their keys.
    pub(super) fn read_map(&self, key: &str, separator: char) -> Option<Tree> {
        let all = self.child(key)?;
        let mut entries: Vec<(String, String, At)> = Vec::new();
        let first = all.list().take_while(|(_, line)| std::ptr::eq(*line, all));
        let lines = first.chain(
            all.descendants()
                .into_iter()
                .map(|line| (line.line(), line)),
        );
        for (text, line) in lines {
            let is_key =
                |(name, _): &(&str, &str)| regex!(r"^[A-Za-z0-9][A-Za-z0-9./_-]*$").is_match(name);
            match (
                text.split_once(separator).filter(is_key),
                entries.last_mut(),
            ) {
                // A long value stands on the lines below its key.
                (pair, Some((_, value, at))) if pair.is_none() || !all.is_parent_of(line) => {
                    if value.is_empty() {
                        *at = line.at();
                    } else {
                        value.push('\n');
                    }
                    value.push_str(&text);
                }
                (Some((name, value)), _) => {
                    entries.push((name.to_owned(), value.trim().to_owned(), line.at()))
                }
                (None, _) => {}
            }
        }
        all.at().map(
            entries
                .iter()
                .map(|(name, value, at)| (&**name, &**value, *at)),
        )
    }

    fn is_parent_of(&self, line: &Self) -> bool {
        self.children
            .binary_search_by_key(&line.first, |child| child.first)
            .is_ok()
    }

    /// As the API has it, for a custom resource: `Last Transition Time` becomes `lastTransitionTime`.
    pub(super) fn to_value(&self) -> Value<'static> {
        if self.children.is_empty() {
            let blank = Value {
                data: Data::Null,
                span: self.span(),
            };
            return self.at().text(&self.value).unwrap_or(blank);
        }
        if self.children.iter().all(|child| child.key.is_empty()) {
            return Value {
                data: Data::List(self.children.iter().map(Self::to_value).collect()),
                span: self.span(),
            };
        }
        let mut items: Vec<Value> = Vec::new();
        for (index, child) in self.children.iter().enumerate() {
            // A heading whose lines have lost their indentation would pass for a field of theirs.
            if child.value.is_empty() && child.children.is_empty() {
                continue;
            }
            let key = camel_case(&child.key);
            // Keys are sorted within an item, so `Type` ends one even when the next starts with a new key.
            let after_type =
                index > 0 && self.children[index - 1].key == "Type" && child.key.as_str() < "Type";
            match items.last_mut().map(|item| &mut item.data) {
                Some(Data::Map(entries))
                    if !after_type
                        && entries.len() < 200
                        && entries.iter().all(|(old, _)| *old != key) =>
                {
                    entries.push((key.into(), child.to_value()));
                }
                _ => items.push(Value {
                    data: Data::Map(vec![(key.into(), child.to_value())]),
                    span: child.span(),
                }),
            }
        }
        let data = if items.len() == 1 {
            items.remove(0).data
        } else {
            Data::List(items)
        };
        Value {
            data,
            span: self.span(),
        }
    }
}

pub(super) fn camel_case(key: &str) -> String {
    let (first, rest) = key.split_once(' ').unwrap_or((key, ""));
    first.to_ascii_lowercase() + &rest.replace(' ', "")
}
