//! Where the structure of YAML, JSON or XML text puts credentials, also in the documents within its values.

use std::ops::Range;

use regex::regex;

use super::{assigned, outline, plain_secrets, range_of, structure::Node};

/// How many documents deep one may lie within the values of others.
const DEEPEST: u8 = 4;

/// `is_secret` says that an object which states no kind is a Secret.
pub fn secrets(text: &str, is_secret: bool) -> Vec<Range<usize>> {
    let mut found = in_outline(text, &outline::of_documents(text), is_secret, DEEPEST);
    // An element's value may have a line of its own.
    if text.trim_start().starts_with('<') {
        found.extend(assigned::secrets(text));
    }
    found
}

/// In the JSON that a value holds anywhere.
pub(super) fn in_json(text: &str) -> Vec<Range<usize>> {
    in_outline(text, &outline::of_embedded_json(text), false, DEEPEST)
}

/// In the Secrets and commands that a message or a log line quotes as JSON. Labels give away all else that it may hold.
pub(super) fn in_message(text: &str) -> Vec<Range<usize>> {
    let marker = regex!(r#""(?:Secret\\?"|stringData\\?"|(?:command|args)\\?": ?\[)"#);
    if !marker.is_match(text) {
        return Vec::new();
    }
    let in_line = |line: &str| {
        let found = if line.contains("{\\\"") && !line.contains("{\"") {
            unescaped(line, in_json)
        } else {
            in_json(line)
        };
        shifted(found, range_of(line, text).start)
    };
    let lines = text.lines().filter(|line| marker.is_match(line));
    lines.flat_map(in_line).collect()
}

fn in_outline(text: &str, outline: &Node, is_secret: bool, depth: u8) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    outline.visit_values(is_secret, &mut |value, credential| {
        let start = range_of(value, text).start;
        match (credential, text[..start].bytes().next_back()) {
            (Some(offset), _) => found.push(range_of(value[offset..].trim(), text)),
            _ if depth == 0 => {}
            (None, Some(b'"')) if value.contains('\\') => {
                let within = |plain: &str| {
                    let mut found = in_value(plain, plain.contains('\n'), depth - 1);
                    found.extend(plain_secrets(plain));
                    found
                };
                found.extend(shifted(unescaped(value, within), start));
            }
            (None, before) => {
                // Only a block of several lines starts where its line does.
                let is_block = before == Some(b'\n') && value.starts_with(' ');
                let mut within = in_value(value, is_block, depth - 1);
                if value.contains('\n') {
                    within.extend(plain_secrets(value));
                }
                found.extend(shifted(within, start));
            }
        }
    });
    found
}

fn in_value(value: &str, is_file: bool, depth: u8) -> Vec<Range<usize>> {
    let outline = if is_file {
        outline::of_documents(value)
    } else {
        outline::of_embedded_json(value)
    };
    in_outline(value, &outline, false, depth)
}

fn shifted(ranges: Vec<Range<usize>>, by: usize) -> impl Iterator<Item = Range<usize>> {
    ranges
        .into_iter()
        .map(move |range| range.start + by..range.end + by)
}

/// What `find` finds in a double-quoted text without its escapes, as ranges of `text`.
fn unescaped(text: &str, find: impl Fn(&str) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
    // The origins are the offsets in `text` of each byte of `plain`.
    let (mut plain, mut origins, mut done) = (String::new(), Vec::new(), 0);
    for escape in regex!(r#"\\(?:\r?\n *|u00[0-7][0-9a-fA-F]|[nrt"\\/ ])"#).find_iter(text) {
        plain.push_str(&text[done..escape.start()]);
        origins.extend(done..escape.start());
        done = escape.end();
        let character = match escape.as_str().as_bytes()[1] {
            // YAML goes on in the next line.
            b'\r' | b'\n' => continue,
            b'u' => u8::from_str_radix(&escape.as_str()[4..], 16).unwrap_or(b' '),
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            itself => itself,
        };
        plain.push(character.into());
        origins.push(escape.start());
    }
    plain.push_str(&text[done..]);
    origins.extend(done..=text.len());
    let found = find(&plain).into_iter();
    found
        .map(|range| origins[range.start]..origins[range.end])
        .collect()
}
