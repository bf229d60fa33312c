//! The outline of YAML or JSON text, with each value as a slice of that text.
//!
//! A parser will not do for masking: the text may be cut, broken or no document at all, and its values must still be found.

use std::borrow::Cow;

use super::{MARK, structure::Node};
use crate::text::indent;

/// What lies deeper is taken as part of the level above, so that no text can exhaust the stack.
const DEEPEST: usize = 64;
const LONGEST_KEY: usize = 300;

/// The documents of `text`, as the children of one node.
pub(super) fn of_documents(text: &str) -> Node<'_> {
    let mut documents = Vec::new();
    let (mut open, mut at) = (OpenNodes::default(), 0);
    while at < text.len() {
        let end = line_end(text, at);
        let line = &text[at..end];
        at = if line.starts_with("---") {
            documents.push(std::mem::take(&mut open).finish());
            end
        } else if line.trim().is_empty() || line.trim_start().starts_with('#') {
            end
        } else {
            line_end(text, open.read_line(text, at, end))
        } + 1;
    }
    documents.push(open.finish());
    Node::holding(documents)
}

/// The JSON objects and lists that stand anywhere in `text`, as the children of one node.
pub(super) fn of_embedded_json(text: &str) -> Node<'_> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(offset) = memchr::memchr2(b'{', b'[', &text.as_bytes()[at..]) {
        at += offset + 1;
        if text[at..].trim_start().starts_with('"') {
            let (children, end) = flow(text, at, 0);
            found.push(Node::holding(children));
            at = end;
        }
    }
    Node::holding(found)
}

struct OpenNode<'t> {
    column: usize,
    is_item: bool,
    node: Node<'t>,
}

/// The keys and list items that the next line may lie under, the outermost first.
#[derive(Default)]
struct OpenNodes<'t> {
    root: Node<'t>,
    path: Vec<OpenNode<'t>>,
}

impl<'t> OpenNodes<'t> {
    fn innermost(&mut self) -> &mut Node<'t> {
        self.path
            .last_mut()
            .map_or(&mut self.root, |open| &mut open.node)
    }

    fn close_while(&mut self, is_over: impl Fn(&OpenNode) -> bool) {
        while let Some(open) = self.path.pop_if(|open| is_over(open)) {
            self.innermost().children.push(open.node);
        }
    }

    /// Opens a key, or without one a list item. An item may be in the same column as the key of its list.
    fn open(&mut self, column: usize, key: Option<&'t str>) {
        let is_item = key.is_none();
        self.close_while(|open| {
            open.column > column || (open.column == column && (open.is_item || !is_item))
        });
        if self.path.len() == DEEPEST
            && let Some(open) = self.path.pop()
        {
            self.innermost().children.push(open.node);
        }
        self.path.push(OpenNode {
            column,
            is_item,
            node: Node {
                key,
                ..Node::default()
            },
        });
    }

    fn finish(mut self) -> Node<'t> {
        self.close_while(|_| true);
        self.root
    }

    /// Reads the line from `start` to `end`, and the further lines of its value. Returns where that ends.
    fn read_line(&mut self, text: &'t str, start: usize, end: usize) -> usize {
        let skip_spaces = |at: usize| end - text[at..end].trim_ascii_start().len();
        let (mut at, mut owner) = (skip_spaces(start), None);
        while text[at..end].starts_with("- ") || text[at..end].trim_ascii_end() == "-" {
            self.open(at - start, None);
            (owner, at) = (Some(at - start), skip_spaces(at + 1));
        }
        if let Some((key, length)) = key_of(&text[at..end]) {
            self.open(at - start, Some(key));
            (owner, at) = (Some(at - start), skip_spaces(at + length));
        }
        if at == end {
            return end;
        }
        if owner.is_none() {
            self.close_while(|open| open.column >= at - start);
            // A value may start on the line below its key.
            let waiting = self.path.last();
            owner = waiting
                .filter(|open| open.node.text.is_none() && open.node.children.is_empty())
                .map(|open| open.column);
        }
        let is_json = text[at..].starts_with(['{', '['])
            && text[at + 1..].trim_start().starts_with(['"', '{']);
        let limit = match owner {
            Some(column) => end_of_deeper_lines(text, end, column),
            None if is_json => text.len(),
            None => end,
        };
        let (value, value_end) = value_at(&text[..limit], at, end);
        let holder = self.innermost();
        if owner.is_some() {
            (holder.text, holder.children) = (value.text, value.children);
        } else {
            holder.children.push(value);
        }
        value_end
    }
}

fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// The end of the last line after `end` that is indented beyond `column`.
fn end_of_deeper_lines(text: &str, mut end: usize, column: usize) -> usize {
    let mut at = end + 1;
    while at < text.len() {
        let next_end = line_end(text, at);
        let line = &text.as_bytes()[at..next_end];
        if !line.trim_ascii().is_empty() {
            if indent(line) <= column {
                break;
            }
            end = next_end;
        }
        at = next_end + 1;
    }
    end
}

/// The key with which `line` starts, and its length with the colon.
fn key_of(line: &str) -> Option<(&str, usize)> {
    if line.starts_with(['"', '\'']) {
        let (key, end) = quoted(line, 0);
        return line[end..].starts_with(':').then_some((key, end + 1));
    }
    if line.starts_with(['{', '[']) {
        return None;
    }
    let bytes = line.as_bytes();
    let colon = memchr::memchr_iter(b':', &bytes[..bytes.len().min(LONGEST_KEY)])
        .find(|&at| bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace))?;
    Some((&line[..colon], colon + 1))
}

/// The value from `at` on, and where it ends. `text` ends with the last line that may belong to it.
fn value_at(text: &str, at: usize, first_line_end: usize) -> (Node<'_>, usize) {
    let first_line = text[at..first_line_end].trim_ascii_end();
    let is_block = first_line.starts_with(['|', '>'])
        && first_line[1..]
            .bytes()
            .all(|byte| b"+-123456789".contains(&byte));
    if is_block {
        let lines = text
            .get(first_line_end + 1..)
            .unwrap_or(&text[text.len()..]);
        (leaf(lines), text.len())
    } else if first_line.starts_with(['{', '[']) && !first_line.starts_with(MARK) {
        let (children, end) = flow(text, at + 1, 0);
        (Node::holding(children), end)
    } else if first_line.starts_with(['"', '\'']) {
        let (value, end) = quoted(text, at);
        (leaf(value), end)
    } else {
        (leaf(text[at..].trim_ascii_end()), text.len())
    }
}

fn leaf(text: &str) -> Node<'_> {
    Node {
        text: Some(Cow::Borrowed(text)),
        ..Node::default()
    }
}

/// What stands between the quote at `start` and its match, still escaped, and where the text goes on.
fn quoted(text: &str, start: usize) -> (&str, usize) {
    let (bytes, mut at) = (text.as_bytes(), start + 1);
    let quote = bytes[start];
    while at < bytes.len() {
        let is_escape = match quote {
            b'"' => bytes[at] == b'\\',
            _ => bytes[at..].starts_with(b"''"),
        };
        if !is_escape && bytes[at] == quote {
            return (&text[start + 1..at], at + 1);
        }
        at += 1 + usize::from(is_escape);
    }
    (&text[start + 1..], text.len())
}

/// The children of the object or list whose bracket stands before `at`, and where the text goes on after it.
fn flow(text: &str, mut at: usize, depth: usize) -> (Vec<Node<'_>>, usize) {
    let (bytes, mut children, mut key) = (text.as_bytes(), Vec::new(), None);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'}' | b']' => return (children, at + 1),
            b'{' | b'[' if depth < DEEPEST => {
                let (inner, end) = flow(text, at + 1, depth + 1);
                children.push(Node {
                    key: key.take(),
                    ..Node::holding(inner)
                });
                at = end;
            }
            b',' => (key, at) = (None, at + 1),
            b'{' | b'[' | b':' | b' ' | b'\t' | b'\r' | b'\n' => at += 1,
            _ => {
                let (value, end) = if b"\"'".contains(&byte) {
                    quoted(text, at)
                } else {
                    let is_end = |&end: &usize| {
                        b",]}\n".contains(&bytes[end]) || bytes[end..].starts_with(b": ")
                    };
                    let end = (at + 1..bytes.len()).find(is_end).unwrap_or(bytes.len());
                    (text[at..end].trim_ascii_end(), end)
                };
                if key.is_none() && text[end..].trim_start_matches(' ').starts_with(':') {
                    key = Some(value);
                } else {
                    children.push(Node {
                        key: key.take(),
                        ..leaf(value)
                    });
                }
                at = end;
            }
        }
    }
    (children, text.len())
}
