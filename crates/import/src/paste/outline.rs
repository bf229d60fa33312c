//! `oc describe` output as an indented outline. It is not YAML: keys have spaces, and lists have no marks.

use model::document::limits;
use model::document::{Data, Span, Value};
use regex::regex;

use super::clean::Line;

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

pub(super) fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let found = regex!(r"^([A-Za-z][A-Za-z0-9 ./_-]{0,80}):(?:[ \t]+(.*))?$").captures(text)?;
    Some((
        found.get(1)?.as_str(),
        found.get(2).map_or("", |value| value.as_str()),
    ))
}

pub(super) fn parse(lines: &[Line]) -> OutlineItem {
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

    pub(super) fn span(&self) -> Span {
        Span::Lines(self.first, self.last)
    }

    pub(super) fn text(&self, text: &str) -> Value<'static> {
        let data = if matches!(text, "<none>" | "<nil>") {
            Data::Null
        } else {
            Data::Text(text.to_owned().into())
        };
        Value {
            data,
            span: self.span(),
        }
    }

    /// The values of a list that starts on the key's line and goes on below it.
    pub(super) fn list(&self) -> impl Iterator<Item = (String, &Self)> {
        let whole = |entry: &Self| {
            if entry.key.is_empty() {
                entry.value.clone()
            } else {
                format!("{}: {}", entry.key, entry.value)
            }
        };
        let first = Some((self.value.clone(), self))
            .filter(|(value, _)| !value.is_empty() && value != "<none>");
        first
            .into_iter()
            .chain(self.children.iter().map(move |child| (whole(child), child)))
    }

    /// As the API has it, for a custom resource: `Last Transition Time` becomes `lastTransitionTime`.
    pub(super) fn to_value(&self) -> Value<'static> {
        if self.children.is_empty() {
            return self.text(&self.value);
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

fn camel_case(key: &str) -> String {
    let (first, rest) = key.split_once(' ').unwrap_or((key, ""));
    first.to_ascii_lowercase() + &rest.replace(' ', "")
}
