//! Whole lines of a file without their credentials. Unlike a quote, each stays one line and is never cut.

use std::{
    borrow::Cow,
    cell::OnceCell,
    io::{self, BufRead},
    ops::Range,
};

use archive::lines;
use model::{
    Order,
    text::{
        self, holds,
        redact::{self, MARK, data_url_holds_one, document, redact, redact_lines_of_file},
    },
};
use regex::regex;

use super::library::Library;

/// A key of 16,384 bits has about 200 lines.
const MOST_KEY_LINES: usize = 250;
/// As much of the line before as can hold the name of a value.
const LEAD: usize = 100;
/// From this size on, a block of a document ends where the next object starts.
const LARGE_BLOCK: usize = 1 << 20;
/// At this size it ends in any case.
const LARGEST_BLOCK: usize = 32 << 20;
/// A larger file is no YAML or JSON that anyone has saved, and is not worth reading from its start.
const LARGEST_DOCUMENT: u64 = 1 << 30;

/// Whole lines of a file, which are masked when they are asked for.
#[derive(Default)]
pub struct SafeBlock<'b> {
    raw: Cow<'b, [u8]>,
    is_log: bool,
    is_of_secrets: bool,
    /// The credentials that the structure of a document marks, in order and apart.
    by_structure: OnceCell<Vec<Range<usize>>>,
}

impl<'b> SafeBlock<'b> {
    /// Unless the file is a log, `raw` must start and end as the blocks of [`blocks_while`] do.
    pub fn new(path: &str, raw: impl Into<Cow<'b, [u8]>>) -> Self {
        Self {
            raw: raw.into(),
            is_log: is_log(path),
            is_of_secrets: path.rsplit('/').take(2).any(|part| holds(part, "secret")),
            by_structure: OnceCell::new(),
        }
    }

    pub(super) fn of_log(raw: &'b [u8]) -> Self {
        Self {
            raw: raw.into(),
            is_log: true,
            ..Self::default()
        }
    }

    pub fn raw(&self) -> &[u8] {
        &self.raw
    }

    /// Whether it is sure that no line has anything to mask. For a log this is far quicker than asking for each.
    pub fn is_harmless(&self) -> bool {
        let first_line = lines::of(&self.raw).next().unwrap_or_default();
        self.is_log
            && armoured(&[], first_line).is_none()
            && matches!(redact(&text::lossy(&self.raw)), Cow::Borrowed(_))
    }

    /// The line at `range`, which is without its end.
    pub fn line(&self, range: Range<usize>) -> Cow<'_, str> {
        let before = &self.raw[..range.start];
        let line = if self.is_log {
            text::lossy(&self.raw[range])
        } else {
            self.masked_by_structure(range)
        };
        match armoured(before, line.as_bytes()) {
            Some(Armoured::Key) => return MARK.into(),
            Some(Armoured::Certificate) => return line,
            None if !self.is_log && is_harmless_data_url(&line) => return line,
            None => {}
        }
        let lead = before[before.len().saturating_sub(LEAD)..].trim_ascii_end();
        let lead = lead
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let both = format!("{}\n{line}", text::lossy(lead));
        let safe = if self.is_log {
            redact(&both)
        } else {
            redact_lines_of_file(&both)
        };
        match safe {
            Cow::Borrowed(_) => line,
            Cow::Owned(safe) => safe
                .split_once('\n')
                .map_or(MARK, |(_, line)| line)
                .to_owned()
                .into(),
        }
    }

    fn masked_by_structure(&self, line: Range<usize>) -> Cow<'_, str> {
        let all = self.by_structure.get_or_init(|| {
            apart(document::secrets(
                &same_length_text(&self.raw),
                self.is_of_secrets,
            ))
        });
        let raw = &self.raw[line.clone()];
        // A value of several lines keeps the indentation of each.
        let words = raw.len() - raw.trim_ascii_start().len()..raw.trim_ascii_end().len();
        let own: Vec<Range<usize>> = all[all.partition_point(|secret| secret.end <= line.start)..]
            .iter()
            .take_while(|secret| secret.start < line.end)
            .map(|secret| {
                secret.start.saturating_sub(line.start).max(words.start)
                    ..(secret.end - line.start).min(words.end)
            })
            .collect();
        if own.is_empty() {
            text::lossy(raw)
        } else {
            redact::replaced(&same_length_text(raw), own)
                .into_owned()
                .into()
        }
    }
}

/// `ranges` in order, with those that overlap joined.
fn apart(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.order_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

/// `bytes` with `?` for each byte that is no UTF-8, so that offsets stay the same.
fn same_length_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text.into()
}

/// Whether the line only gives a file as a `data:` URL, and that file has no credential.
fn is_harmless_data_url(line: &str) -> bool {
    regex!(r#"^[ -]*"?[\w./-]+"?: +["']?(data:[^ "]*?)["']?,?\r?$"#)
        .captures(line)
        .is_some_and(|found| data_url_holds_one(&found[1]) == Some(false))
}

/// Where to start reading `file`, so that `line` can be masked by what comes before it. Both count from 0.
pub fn line_to_read_from(library: &Library, file: usize, line: u64) -> u64 {
    if is_log(library.path(file)) || library.weight(file) > LARGEST_DOCUMENT {
        line.saturating_sub(100)
    } else {
        0
    }
}

/// Like [`lines::blocks_while`], but no block ends within an object, whose lines say what the others hold.
pub fn blocks_while(
    path: &str,
    content: &mut dyn BufRead,
    mut wants_more: impl FnMut(&SafeBlock) -> bool,
) -> io::Result<usize> {
    if is_log(path) {
        return lines::blocks_while(content, |block| wants_more(&SafeBlock::of_log(block)));
    }
    let mut held: Vec<u8> = Vec::new();
    let outcome = lines::blocks_while(content, |block| {
        let start = match held.len() {
            ..LARGE_BLOCK => None,
            LARGEST_BLOCK.. => Some(0),
            _ => ranges(block)
                .find(|line| starts_object(&block[line.clone()]))
                .map(|line| line.start),
        };
        let Some(start) = start else {
            held.extend_from_slice(block);
            return true;
        };
        held.extend_from_slice(&block[..start]);
        let goes_on = wants_more(&SafeBlock::new(path, &held[..]));
        held.clear();
        if goes_on {
            held.extend_from_slice(&block[start..]);
        }
        goes_on
    });
    if !held.is_empty() {
        wants_more(&SafeBlock::new(path, held));
    }
    outcome
}

/// Whether `line` starts a document or an item of a List, or else is part of no object.
fn starts_object(line: &[u8]) -> bool {
    let is_json_item = line.trim_ascii() == b"{" && text::indent(line) <= 8;
    let is_key = || {
        let word = line.split(u8::is_ascii_whitespace).next();
        word.is_some_and(|word| word.ends_with(b":"))
    };
    is_json_item || (line.first().is_some_and(|first| !b" \t\r#".contains(first)) && !is_key())
}

/// Where each line of `block` lies, without its end.
pub fn ranges(block: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'\n', block)
        .scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
}

fn is_log(path: &str) -> bool {
    path.rsplit('/')
        .next()
        .is_some_and(|name| name.contains(".log"))
}

enum Armoured {
    Key,
    Certificate,
}

/// What a line of base64 is part of, going by those before it. If they lead out of sight, it may be a key.
fn armoured(before: &[u8], line: &[u8]) -> Option<Armoured> {
    let last_word = |line: &[u8]| {
        let word = line
            .trim_ascii_end()
            .rsplit(u8::is_ascii_whitespace)
            .next()
            .unwrap_or_default();
        word.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte))
            .then_some(word.len())
    };
    let is_full = |line: &&[u8]| last_word(line).is_some_and(|length| (64..=76).contains(&length));
    if last_word(line).is_none_or(|length| length == 0) {
        return None;
    }
    let mut earlier = before
        .rsplit(|&byte| byte == b'\n')
        .skip(1)
        .take(MOST_KEY_LINES);
    match earlier.find(|line| !is_full(line)) {
        Some(start) if start.trim_ascii_end().ends_with(b"BEGIN CERTIFICATE-----") => {
            (last_word(line) == Some(line.trim_ascii().len())).then_some(Armoured::Certificate)
        }
        Some(start) => {
            let is_key = start.trim_ascii_end().ends_with(b"PRIVATE KEY-----")
                && memchr::memmem::find(start, b"BEGIN").is_some();
            is_key.then_some(Armoured::Key)
        }
        None => {
            (is_full(&line) && line.iter().any(u8::is_ascii_uppercase)).then_some(Armoured::Key)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_a_private_key_is_masked_and_those_of_a_certificate_stay() {
        let body = "q7Lr0xZ2pVb8Kc1uT5yHn3Wd9sEa4JfG".repeat(2);
        for (label, is_masked) in [("RSA PRIVATE KEY", true), ("CERTIFICATE", false)] {
            let block =
                format!("-----BEGIN {label}-----\n{body}\n{body}\nAb3x\n-----END {label}-----\n");
            for start in [block.rfind(&body).unwrap(), block.find("Ab3x").unwrap()] {
                let end = start + block[start..].find('\n').unwrap();
                assert_eq!(
                    SafeBlock::of_log(block.as_bytes()).line(start..end) == MARK,
                    is_masked
                );
            }
        }
    }

    #[test]
    fn no_block_ends_between_a_value_and_what_marks_it() {
        let item = format!(
            "- data:\n    a: /wAB\n  {}: c\n  kind: Secret\n",
            "b".repeat(250)
        );
        let text = format!("items:\n{}", item.repeat(5000));
        let (mut content, mut values) = (
            io::BufReader::with_capacity(777, text.as_bytes()),
            Vec::new(),
        );
        let mut blocks = 0;
        blocks_while("a.yaml", &mut content, |block| {
            let own =
                ranges(block.raw()).filter(|line| block.raw()[line.clone()].ends_with(b"/wAB"));
            values.extend(own.map(|line| block.masked_by_structure(line).into_owned()));
            blocks += 1;
            true
        })
        .unwrap();
        assert!(blocks == 2 && values == vec!["    a: [redacted]"; 5000]);
    }

    #[test]
    fn a_value_is_known_by_its_place_in_yaml() {
        let texts = [
            ("data:\n  a: /wAB\n  b: HERE\nkind: Secret\n", true),
            ("data:\n  b: HERE\nkind: ConfigMap\n", false),
            ("kind: Secret\nstringData:\n  conf: |\n    HERE\n", true),
            ("env:\n- name: DB_PASSWORD\n  value: |\n    HERE\n", true),
            ("env:\n- value: HERE\n  name: DB_PASSWORD\n", true),
            (
                "env:\n- name: DB_PASSWORD\n  value: a\n- name: MODE\n  value: HERE\n",
                false,
            ),
        ];
        for (text, is_masked) in texts {
            let text = text.replace("HERE", "hunter22x");
            let range = ranges(text.as_bytes())
                .find(|range| text[range.clone()].contains("hunter"))
                .unwrap();
            assert_eq!(
                !SafeBlock::new("a.yaml", text.as_bytes())
                    .line(range)
                    .contains("hunter"),
                is_masked,
                "{text}"
            );
        }
    }
}
