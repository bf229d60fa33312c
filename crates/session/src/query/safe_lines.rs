//! Whole lines of a file without their credentials. Unlike a quote, each stays one line and is never cut.

use std::{borrow::Cow, ops::Range};

use archive::lines;
use model::text::{
    self, holds,
    redact::{MARK, redact, redact_in_file},
};

use super::yaml_line;

/// A key of 16,384 bits has about 200 lines.
const MOST_KEY_LINES: usize = 250;
/// As much of the line before as can hold the name of a value.
const LEAD: usize = 100;

/// The line at `range` of `block`, without its end.
pub fn masked<'b>(path: &str, block: &'b [u8], range: Range<usize>) -> Cow<'b, str> {
    let (before, after, line) = (
        &block[..range.start],
        &block[range.end..],
        text::lossy(&block[range]),
    );
    if !is_log(path)
        && let Some(safe) = yaml_line::by_its_place(before, &line, after)
    {
        return safe.into();
    }
    match armoured(before, line.as_bytes()) {
        Some(Armoured::Key) => return MARK.into(),
        Some(Armoured::Certificate) => return line,
        None => {}
    }
    let lead = before
        .trim_ascii_end()
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let both = format!(
        "{}\n{line}",
        text::lossy(&lead[lead.len().saturating_sub(LEAD)..])
    );
    let safe = if is_log(path) {
        redact(&both).into_owned()
    } else {
        redact_in_file(
            &both,
            path.rsplit('/').take(2).any(|part| holds(part, "secret")),
        )
    };
    if safe == both {
        line
    } else {
        safe.split_once('\n')
            .map_or(MARK, |(_, line)| line)
            .to_owned()
            .into()
    }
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

/// Whether [`masked`] would leave every line of a log's block as it is. Far quicker than asking for each.
pub fn is_harmless(block: &[u8]) -> bool {
    let first_line = lines::of(block).next().unwrap_or_default();
    armoured(&[], first_line).is_none() && matches!(redact(&text::lossy(block)), Cow::Borrowed(_))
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
                    masked("a.log", block.as_bytes(), start..end) == MARK,
                    is_masked
                );
            }
        }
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
                !masked("a.yaml", text.as_bytes(), range).contains("hunter"),
                is_masked,
                "{text}"
            );
        }
    }
}
