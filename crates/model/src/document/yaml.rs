//! YAML to a tree.

use std::{borrow::Cow, collections::BTreeMap};

use super::limits;
use crate::text::indent;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Data, Span, Value};

/// Why a document is not whole. The line counts from 0.
#[derive(Debug)]
pub struct Flaw {
    pub line: u32,
    pub reason: String,
}

impl Flaw {
    /// Whether the document is sound, but past one of the limits.
    pub fn is_limit(&self) -> bool {
        self.reason.contains(" more than ") || self.reason.contains("recursion limit")
    }
}

/// The first document in `text`, as far as it is sound.
pub fn parse(text: &str) -> (Value<'_>, Option<Flaw>) {
    let mut builder = Builder::default();
    let mut flaw = None;
    for event in Parser::new_from_str(text) {
        let step = match event {
            Ok((Event::DocumentEnd | Event::StreamEnd, _)) => break,
            Ok((event, span)) => {
                let first = span.start.line().saturating_sub(1) as u32;
                // A block of text ends where the next key starts.
                let is_block = matches!(
                    event,
                    Event::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded, ..)
                );
                let last =
                    (span.end.line().saturating_sub(1 + usize::from(is_block)) as u32).max(first);
                builder
                    .take(event, Span::Lines(first, last))
                    .map_err(|reason| Flaw {
                        line: first,
                        reason,
                    })
            }
            Err(error) => Err(Flaw {
                line: error.marker().line().saturating_sub(1) as u32,
                reason: error.info().to_owned(),
            }),
        };
        if let Err(found) = step {
            flaw = Some(found);
            break;
        }
    }
    while !builder.open.is_empty() {
        builder.close();
    }
    (
        builder.root.unwrap_or(Value {
            data: Data::Null,
            span: Span::Lines(0, 0),
        }),
        flaw,
    )
}

#[derive(Default)]
struct Builder<'a> {
    open: Vec<Open<'a>>,
    root: Option<Value<'a>>,
    /// Each with the number of values in it.
    anchors: BTreeMap<usize, (Value<'a>, usize)>,
    values: usize,
    aliased: usize,
}

struct Open<'a> {
    value: Value<'a>,
    key: Option<(Cow<'a, str>, Span)>,
    anchor: usize,
    values_before: usize,
}

impl<'a> Builder<'a> {
    fn take(&mut self, event: Event<'a>, span: Span) -> Result<(), String> {
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let data = match style {
                    ScalarStyle::Plain if matches!(&*text, "" | "~" | "null") => Data::Null,
                    ScalarStyle::Plain => Data::plain(text),
                    _ => Data::Text(text),
                };
                self.values += 1;
                self.add(Value { data, span }, anchor, 1);
            }
            Event::SequenceStart(anchor, _) => self.begin(Data::List(Vec::new()), span, anchor),
            Event::MappingStart(anchor, _) => self.begin(Data::Map(Vec::new()), span, anchor),
            Event::SequenceEnd | Event::MappingEnd => self.close(),
            Event::Alias(anchor) => {
                let (value, size) = self.anchors.get(&anchor).cloned().unwrap_or((
                    Value {
                        data: Data::Null,
                        span,
                    },
                    1,
                ));
                self.values += size;
                self.aliased += size;
                self.add(value, 0, size);
            }
            _ => {}
        }
        if self.open.len() > limits::DOCUMENT_DEPTH {
            Err(format!(
                "it is nested more than {} levels deep",
                limits::DOCUMENT_DEPTH
            ))
        } else if self.aliased > limits::ALIASED_VALUES {
            Err(format!(
                "its aliases stand for more than {} values",
                limits::ALIASED_VALUES
            ))
        } else if self.values > limits::VALUES {
            Err(format!("it has more than {} values", limits::VALUES))
        } else {
            Ok(())
        }
    }

    fn begin(&mut self, data: Data<'a>, span: Span, anchor: usize) {
        self.open.push(Open {
            value: Value { data, span },
            key: None,
            anchor,
            values_before: self.values,
        });
        self.values += 1;
    }

    fn close(&mut self) {
        if let Some(Open {
            value,
            anchor,
            values_before,
            ..
        }) = self.open.pop()
        {
            self.add(value, anchor, self.values - values_before);
        }
    }

    fn add(&mut self, mut value: Value<'a>, anchor: usize, size: usize) {
        if anchor != 0 {
            // A long text weighs as much as many values, so that its aliases are bounded too.
            let weight = size + weight_of_text(&value) / 256;
            self.values += weight - size;
            if weight <= limits::ALIASED_VALUES {
                self.anchors.insert(anchor, (value.clone(), weight));
            }
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(value);
            return;
        };
        match (&mut parent.value.data, parent.key.take()) {
            (Data::List(items), _) => items.push(value),
            (Data::Map(entries), Some((key, key_span))) => {
                if !value.data.is_scalar() {
                    value.span = key_span;
                }
                entries.push((key, value));
            }
            _ => {
                parent.key = Some((
                    if let Data::Text(key) | Data::Literal(key) = value.data {
                        key
                    } else {
                        Cow::Borrowed("")
                    },
                    value.span,
                ))
            }
        }
    }
}

fn weight_of_text(value: &Value) -> usize {
    match &value.data {
        Data::Null => 0,
        Data::Text(text) | Data::Literal(text) => text.len(),
        Data::List(items) => items.iter().map(weight_of_text).sum(),
        Data::Map(entries) => entries
            .iter()
            .map(|(key, value)| key.len() + weight_of_text(value))
            .sum(),
    }
}

/// `text` with empty lines in place of the fields `skipped`, so that the other lines keep their numbers.
pub fn pruned(text: &str, skipped: &[&str]) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut skipping_under = None;
    for line in text.split_inclusive('\n') {
        let depth = indent(line.as_bytes());
        let content = line[depth..].trim_ascii_end();
        let is_inside = |key_depth: usize| {
            depth > key_depth
                || content.is_empty()
                || (depth == key_depth && content.starts_with("- "))
        };
        if !skipping_under.is_some_and(is_inside) {
            let key = content
                .strip_suffix(':')
                .or_else(|| content.strip_suffix(": |"));
            skipping_under = key
                .is_some_and(|key| skipped.contains(&key))
                .then_some(depth);
        }
        kept.push_str(if skipping_under.is_some() { "\n" } else { line });
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Source;

    #[test]
    fn pruning_keeps_line_numbers() {
        let text = "metadata:\n  managedFields:\n  - a: 1\n    b: 2\n  name: x\nstatus:\n  message: one\n    two\n";
        let (path, pruned) = ("f".into(), pruned(text, &["managedFields"]));
        let ((value, flaw), source) = (parse(&pruned), Source::new(&path, text, 10));
        let root = source.field(&value);
        assert!(flaw.is_none() && !root.at("metadata.managedFields").exists());
        assert_eq!(root.at("metadata.name").place().line, 14);
        assert_eq!(root.at("status.message").text(), "one two");
        assert_eq!(
            root.at("status.message").place().line_showing("two"),
            (17, "    two")
        );
    }

    #[test]
    fn a_cut_document_gives_what_came_before() {
        let (value, flaw) = parse("kind: Node\nmessage: 'never closed\n");
        let path = "f".into();
        assert_eq!(
            Source::new(&path, "", 1).field(&value).get("kind").text(),
            "Node"
        );
        assert!(flaw.is_some());
    }
}
