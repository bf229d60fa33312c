//! A quick parser for the block YAML that `oc` writes. It gives up on anything else, and the full parser takes over.
//!
//! The full parser took a third of the time on a small gather.

use std::borrow::Cow;

use super::limits;
use crate::text::indent;

use super::{Data, Span, Value, yaml};

/// Parses `text`, leaving out the fields `skipped`.
pub fn parse<'a>(text: &'a str, skipped: &[&str]) -> Option<Value<'a>> {
    let mut parser = Parser {
        text,
        skipped,
        next: 0,
        number: 0,
        line: None,
        last: 0,
        values: 0,
    };
    parser.advance();
    let root = parser.collection(0)?;
    parser.line.is_none().then_some(root)
}

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    content: &'a str,
    number: u32,
}

struct Parser<'a, 's> {
    text: &'a str,
    skipped: &'s [&'s str],
    /// Where the line after the current one starts, and its number.
    next: usize,
    number: u32,
    line: Option<Line<'a>>,
    /// The number of the line before the current one.
    last: u32,
    values: usize,
}

impl Line<'_> {
    fn is_item(&self) -> bool {
        self.content.starts_with("- ")
    }
}

impl<'a> Parser<'a, '_> {
    fn advance(&mut self) {
        self.last = self.line.take().map_or(0, |line| line.number);
        while self.line.is_none() && self.next < self.text.len() {
            let rest = &self.text[self.next..];
            let end = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
            let indent = indent(rest.as_bytes());
            let content = rest[indent..end].trim_ascii_end();
            self.line = (!content.is_empty()).then_some(Line {
                indent,
                content,
                number: self.number,
            });
            (self.next, self.number) = (self.next + end + 1, self.number + 1);
        }
    }

    fn collection(&mut self, depth: usize) -> Option<Value<'a>> {
        let first = self.line.filter(|_| depth < limits::DOCUMENT_DEPTH)?;
        let data = if first.is_item() {
            self.list(first.indent, depth)?
        } else {
            self.map(first.indent, depth)?
        };
        self.line
            .is_none_or(|line| line.indent <= first.indent)
            .then_some(Value {
                data,
                span: Span::Lines(first.number, first.number),
            })
    }

    fn list(&mut self, indent: usize, depth: usize) -> Option<Data<'a>> {
        let mut items = Vec::new();
        while let Some(line) = self
            .line
            .filter(|line| line.indent == indent && line.is_item())
        {
            let inner = Line {
                indent: indent + 2,
                content: &line.content[2..],
                ..line
            };
            self.line = Some(inner);
            self.count()?;
            items.push(
                if inner.is_item() || key_and_value(inner.content).is_some() {
                    self.collection(depth + 1)?
                } else {
                    self.scalar(inner.content, indent)?
                },
            );
        }
        Some(Data::List(items))
    }

    fn map(&mut self, indent: usize, depth: usize) -> Option<Data<'a>> {
        let mut entries = Vec::with_capacity(8);
        let is_inside =
            |line: Line| line.indent > indent || (line.indent == indent && line.is_item());
        while let Some(line) = self.line.filter(|line| line.indent == indent) {
            let (key, rest) = key_and_value(line.content)?;
            let span = Span::Lines(line.number, line.number);
            self.count()?;
            if rest.is_empty() || (rest == "|" && self.skipped.contains(&key)) {
                self.advance();
                if self.skipped.contains(&key) {
                    while self.line.is_some_and(is_inside) {
                        self.advance();
                    }
                    continue;
                }
                let data = if self.line.is_some_and(is_inside) {
                    self.collection(depth + 1)?.data
                } else {
                    Data::Null
                };
                entries.push((Cow::Borrowed(key), Value { data, span }));
            } else {
                entries.push((Cow::Borrowed(key), self.scalar(rest, indent)?));
            }
        }
        Some(Data::Map(entries))
    }

    fn count(&mut self) -> Option<()> {
        self.values += 2;
        (self.values < limits::VALUES).then_some(())
    }

    /// The value that starts with `start` on the current line, and goes on in the lines deeper than `indent`.
    fn scalar(&mut self, start: &'a str, indent: usize) -> Option<Value<'a>> {
        let first = self.line?.number;
        self.advance();
        while self.line.is_some_and(|line| line.indent > indent) {
            self.advance();
        }
        let span = Span::Lines(first, self.last);
        if let Some(data) = (self.last == first).then(|| on_one_line(start)).flatten() {
            return Some(Value { data, span });
        }
        let offset = |part: &str| part.as_ptr() as usize - self.text.as_ptr() as usize;
        let whole = &self.text[offset(start)
            ..self
                .line
                .map_or(self.text.len(), |line| offset(line.content) - line.indent)];
        if let Some(text) = literal_block(whole) {
            return Some(Value {
                data: Data::Text(text.into()),
                span,
            });
        }
        // A block's stated indentation counts from its key, and an anchor may be needed later.
        let is_block = ["|", "|-", "|+"].contains(&start);
        let (value, flaw) = (is_block || start.starts_with(['"', '\'']) || starts_plain(start))
            .then(|| yaml::parse(whole))?;
        (flaw.is_none() && value.data.is_scalar()).then_some(Value {
            data: value.data,
            span,
        })
    }
}

/// The text under `|` or `|-`, if there is nothing unusual about it. Certificates and scripts are written so.
fn literal_block(whole: &str) -> Option<String> {
    let (start, body) = whole
        .split_once('\n')
        .filter(|(start, body)| ["|", "|-"].contains(start) && body.ends_with('\n'))?;
    let margin = indent(body.as_bytes());
    if margin == 0
        || body[margin..].starts_with('\n')
        || memchr::memchr2(b'\r', 0, body.as_bytes()).is_some()
    {
        return None;
    }
    let mut text = String::with_capacity(body.len());
    for line in body.split_inclusive('\n') {
        text.push_str(if line == "\n" {
            line
        } else {
            line.get(margin..)
                .filter(|_| indent(line.as_bytes()) >= margin)?
        });
    }
    text.truncate(text.trim_end_matches('\n').len() + usize::from(start == "|"));
    Some(text)
}

fn starts_plain(text: &str) -> bool {
    match text.as_bytes() {
        // `managedFields` has keys that are one dot.
        [b'.', b':', ..] => true,
        [b'-', b'-', next, ..] | [b'.' | b'-', next, ..] => next.is_ascii_alphanumeric(),
        [first, ..] => first.is_ascii_alphanumeric() || b"/_$(<".contains(first),
        [] => false,
    }
}

/// Where a plain text ends: at the colon after a key, or at the end. None if it has a comment or a control character.
fn plain_end(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b':' if bytes.get(at + 1).is_none_or(|next| *next == b' ') => return Some(at),
            b'#' | ..b' ' => return None,
            _ => {}
        }
    }
    Some(bytes.len())
}

fn key_and_value(content: &str) -> Option<(&str, &str)> {
    let end = plain_end(content).filter(|&end| end < content.len() && starts_plain(content))?;
    Some((
        content[..end].trim_ascii_end(),
        content[end + 1..].trim_ascii_start(),
    ))
}

fn on_one_line(text: &str) -> Option<Data<'_>> {
    Some(match text.as_bytes() {
        b"{}" => Data::Map(Vec::new()),
        b"[]" => Data::List(Vec::new()),
        b"null" => Data::Null,
        [quote @ (b'"' | b'\''), inside @ .., last]
            if last == quote && memchr::memchr2(*quote, b'\\', inside).is_none() =>
        {
            Data::Text(text[1..text.len() - 1].into())
        }
        _ => Data::plain(
            Some(text)
                .filter(|text| starts_plain(text) && plain_end(text) == Some(text.len()))?
                .into(),
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const OBJECT: &str = "- a: 1\n  b:\n  - x\n  - c: \"q\"\n    d: {}\n    .: {}\n  - - 'it''s'\n  e:\n    f: \
        one\n      two\n\n    g: |-\n      k: v\n\n      end\n    h: null\n    \
        i:\n  j: \"a \\\"b\\\"\n    c\"\n  url: https://a:1/b\n";

    fn plain(value: &Value) -> String {
        match &value.data {
            Data::Null => "null".to_owned(),
            Data::Text(text) => format!("{text:?}"),
            Data::Literal(text) => text.to_string(),
            Data::List(items) => format!("{:?}", items.iter().map(plain).collect::<Vec<_>>()),
            Data::Map(entries) => entries
                .iter()
                .map(|(key, value)| format!("({key} {})", plain(value)))
                .collect(),
        }
    }

    #[test]
    fn whatever_it_takes_it_reads_as_the_full_parser_does() {
        assert!(parse(OBJECT, &[]).is_some());
        let mut random = fastrand::Rng::with_seed(7);
        for edits in (0..20_000).map(|round| round % 3) {
            let mut text = OBJECT.to_owned();
            for _ in 0..edits {
                let at = random.usize(..text.len());
                text.replace_range(
                    at..at + random.usize(..2),
                    random
                        .choice(["", " ", "\n", "- ", ": ", "\"", "'", "#", "|", "x", "\\"])
                        .unwrap(),
                );
            }
            if let (Some(quick), (full, None)) = (parse(&text, &[]), yaml::parse(&text)) {
                assert_eq!(plain(&quick), plain(&full), "{text}");
            }
        }
    }
}
