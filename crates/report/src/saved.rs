//! Opens a report that was saved as JSON. Like a link, it is untrusted input.

use model::text::excerpt::is_unprintable;
use regex::regex;
use serde::Deserialize;

use super::{Failure, VERSION, comparison::Comparison};
use crate::{Report, migrate::migrate};

/// How many bytes at a file's start are looked at to tell a report from other JSON.
pub const HEAD: usize = 32 << 10;
pub const LARGEST: u64 = 128 << 20;
const MOST_FINDINGS: usize = 1000;
const MOST_HOSTS: usize = 50_000;
/// Bounds memory: every field has a default, so the two bytes `{}` can grow to a kilobyte or two.
const MOST_OBJECTS: usize = 300_000;
const VALUES_AN_OBJECT: usize = 16;

/// The JSON in `text`, without a shell prompt or a code fence that was copied with it.
fn json_in(text: &str) -> Option<&str> {
    let start = regex!(r"^(?:\s*(?:```|[^\n{]{0,80}[$%#] ).*\n)*\s*\{")
        .find(text)?
        .end()
        - 1;
    let json = text[start..].trim_end_matches(|c: char| c == '`' || c.is_whitespace());
    let before_prompt = json
        .rsplit_once('\n')
        .filter(|(_, last)| last.ends_with(['$', '%', '#']));
    Some(before_prompt.map_or(json, |(json, _)| json))
}

/// Whether `head` starts a saved report or comparison. It goes by the names of fields, since a tool
/// on the way may have sorted or indented them.
pub fn is_start_of_one(head: &str) -> bool {
    let Some(json) = json_in(head) else {
        return false;
    };
    let own_field =
        regex!(r#""(verdict|gathered|private_names|caused_by|machine_state|lanes)"\s*:"#);
    let is_top_field = |name: &str| {
        serde_json::to_value(Report::default()).is_ok_and(|all| all.get(name).is_some())
    };
    is_a_comparison(json)
        || (json.split('"').nth(1).is_some_and(is_top_field) && own_field.is_match(json))
}

fn is_a_comparison(json: &str) -> bool {
    regex!(r#"^\{\s*"comparison"\s*:\s*[0-9]"#).is_match(json)
}

pub fn open(name: &str, text: &str) -> Result<Report, Failure> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let failure = |problem: &str| {
        Failure::new(
            format!("{name} is a saved report, but {problem}."),
            "Ask for it again, or open the gather itself.",
        )
    };
    let oversized = || failure("far larger than any that mustsee writes");
    if text.len() as u64 > LARGEST {
        return Err(oversized());
    }
    let json = json_in(text).unwrap_or(text);
    if is_a_comparison(json) {
        if count_marks(json.as_bytes()).0 > MOST_OBJECTS {
            return Err(oversized());
        }
        let opened = Comparison::open(json.as_bytes())
            .ok_or_else(|| failure("damaged, or from a newer mustsee than this one"))?;
        return accepted(&opened).ok_or_else(oversized);
    }
    let json = json.as_bytes();
    if serde_json::from_slice(json).is_ok_and(|Versioned { version }| version > VERSION) {
        return Err(failure("from a newer mustsee than this one"));
    }
    let report = parse(json, MOST_OBJECTS).map_err(|fault| match fault {
        Fault::Damaged { line } => failure(&format!("damaged at line {line}")),
        Fault::Oversized => oversized(),
    })?;
    accepted(&report).ok_or_else(oversized)
}

pub(super) enum Fault {
    Damaged { line: usize },
    Oversized,
}

/// Parses a report, after checking by a count that it will not take too much memory.
pub(super) fn parse(json: &[u8], most_objects: usize) -> Result<Report, Fault> {
    let (objects, commas) = count_marks(json);
    if objects > most_objects || commas > most_objects * VALUES_AN_OBJECT {
        return Err(Fault::Oversized);
    }
    let report: Report =
        serde_json::from_slice(json).map_err(|error| Fault::Damaged { line: error.line() })?;
    if report.hosts.len() > MOST_HOSTS {
        Err(Fault::Oversized)
    } else {
        Ok(report)
    }
}

/// The objects and the commas outside of strings. A list counts as an object where it can stand for one: in a list.
fn count_marks(json: &[u8]) -> (usize, usize) {
    let (mut objects, mut commas) = (0, 0);
    let (mut in_string, mut is_escaped, mut previous) = (false, false, b' ');
    for &byte in json.iter().filter(|byte| !byte.is_ascii_whitespace()) {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' => objects += 1,
            b'[' if previous != b':' => objects += 1,
            b',' => commas += 1,
            _ => {}
        }
        previous = byte;
    }
    (objects, commas)
}

/// The last step of opening any report, case, comparison or link. It migrates, and removes control
/// characters and links other than `https://`. None if the report is oversized.
pub(super) fn accepted(report: &Report) -> Option<Report> {
    let mut printable = |field: &str, text: &str| {
        text.replace(
            |c| {
                is_unprintable(c)
                    && c != '\t'
                    && (c != '\n'
                        || !["cloud_config", "before", "after", "note", "own_cause"]
                            .contains(&field))
            },
            " ",
        )
    };
    let mut report = report.map_texts(&mut printable).filter(|report| {
        report.findings.len() <= MOST_FINDINGS && report.timeline.lanes.len() <= MOST_FINDINGS
    })?;
    for finding in &mut report.findings {
        finding.link.take_if(|link| !link.starts_with("https://"));
    }
    migrate(&mut report);
    Some(report)
}
